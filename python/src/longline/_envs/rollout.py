"""Many steps of every env at once, with all that a learner needs."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Any

import numpy as np

from longline._client.errors import LonglineError
from longline._client.frames import ENV
from longline._client.spec import Array
from longline._envs.batch import Batch, refuse_to_step
from longline._envs.place import Place
from longline._players.network import Bot, bot_name

Tracks = dict[str, Any]
"""Arrays by moment and env. `events` is a list instead, with an array for each moment."""

_POSITIONS = "obs", "mask", "player", "value", "free", "state", "events"
_CHOICES = "action", "played", "log_prob", "taught"


class Rollout(SimpleNamespace):
    """T steps of N envs with P seats. An array with T + 1 rows ends with where the envs now stand.

    Attributes:
        obs, mask: [T+1,N,...] What the seat to move saw, as bytes, and its legal actions, as bools.
        player: [T+1,N] The seat to move.
        free: [T+1,N] Whether that seat had a choice.
        value: [T+1,N] The network's value for that seat. It is 0 without a choice, and for a player that has none.
        action, log_prob: [T,N] The choice, and the logarithm of its probability.
        played: [T,N] The game's action. It differs from `action` for a network that plays from a menu.
        taught: [T,N] What the teacher would have chosen, if there is one, or -1 if the menu does not offer that.
        rewards, score: [T,N,P] Those of every seat.
        terminated, truncated, done: [T,N] Whether the step ended the episode.
        winners: [T,N] Bit i is set if seat i has just won.

    For a network that plays from a menu, `obs`, `mask`, `action` and `taught` are the menu's.
    """

    @property
    def done(self) -> Array:
        done: Array = self.terminated | self.truncated
        return done


def ask(batch: Batch, player: Bot, steps: int, temperature: float, teacher: Bot | None) -> Tracks:
    """Has the servers play, all at once. With 0 steps nothing moves, and each array has one time step."""
    refuse_to_step(at := batch.at)
    if at.movers is None and at.call is None:
        batch.fetch_first_frame(at)
    files = batch.networks.copy()
    body = {"player": bot_name(player, files), "steps": steps, "temperature": temperature}
    body["teacher"] = None if teacher is None else bot_name(teacher, files)
    bodies = [body | {"seq": seq} for seq in at.seqs]
    requests = [("rollout", one) for one in bodies]
    if at.call and at.call.requests != requests and batch.has_moved_on(at):
        problem = "an earlier call has failed after it moved some envs"
        raise LonglineError("seq_conflict", f"{problem}: go on with observe() or reset()")
    if steps:
        at.begin(requests)
    if len(bodies) == 1:
        parts = [batch.shards[0].rollout(bodies[0], files)]
    else:
        with ThreadPoolExecutor(len(bodies)) as pool:
            parts = [*pool.map(lambda shard, one: shard.rollout(one, files), batch.shards, bodies)]
    if steps:
        batch.at = batch.catch_up(Place([seq + steps for seq in at.seqs])).place
    return _joined(parts, batch)


def _joined(parts: list[dict[str, Array]], batch: Batch) -> Tracks:
    events = []
    for part, rows in zip(parts, batch.rows, strict=True):
        if "events" in part:
            own = part.pop("events").copy()
            own[:, ENV] += rows.start
            events.append(np.split(own, part.pop("event_counts").cumsum()[:-1]))
    tracks: Tracks = {}
    for name, first in parts[0].items():
        track = first if len(parts) == 1 else np.concatenate([part[name] for part in parts], 1)
        kind = np.int64 if name in ("action", "played", "taught") else track.dtype
        tracks["rewards" if name == "reward" else name] = track.astype(kind, copy=not track.flags.aligned)
    if "events" in batch.extras:
        tracks["events"] = [np.concatenate(moment) for moment in zip(*events, strict=True)]
    return tracks


def drive(look: Callable[[], Tracks], step: Callable[[Array], Any], steps: int) -> Tracks:
    """Takes the steps one by one. `look` gives a rollout of 0 steps, before each step and after the last."""
    looks = [look()]
    for _ in range(steps):
        step(looks[-1]["played"][0])
        looks.append(look())
    tracks: Tracks = {}
    for name in looks[0]:
        used = looks if name in _POSITIONS else looks[:-1] if name in _CHOICES else looks[1:]
        tracks[name] = (list if name == "events" else np.stack)([one[name][0] for one in used])
    return tracks


def with_module(look: Tracks, module: Any, temperature: float, menu: Callable[[], tuple[Array, Array]]) -> Tracks:
    """Returns a rollout of 0 steps with the module's actions, log-probabilities and values."""
    from longline._training.modules import choose  # only its callers have PyTorch

    obs, mask = look["obs"][0], look["mask"][0]
    stand_for = np.broadcast_to(np.arange(mask.shape[1]), mask.shape)
    if getattr(module, "menu", False):
        obs, stand_for = menu()
        mask = stand_for >= 0
    own = choose(module, obs, mask, temperature) | {"obs": obs, "mask": mask, "free": mask.sum(1) > 1}
    own["played"] = np.take_along_axis(stand_for, own["action"][:, None], 1)[:, 0]
    own["value"] = np.where(own["free"], own["value"], np.float32(0))
    if not np.isfinite(own["value"]).all():
        raise LonglineError("invalid_request", "the module's values hold a NaN or an infinity")
    if "taught" in look:
        same = stand_for == look["taught"][0][:, None]
        own["taught"] = np.where(same.any(1), same.argmax(1), -1)
    return look | {name: array[None] for name, array in own.items()}
