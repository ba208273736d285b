"""What any player makes of a batch's positions. Nothing here changes an env."""

from dataclasses import dataclass

import numpy as np

from longline._client.errors import LonglineError
from longline._client.frames import RESIGN, Frame, as_actions, check_actions, join
from longline._client.spec import Array
from longline._envs.batch import Batch
from longline._envs.place import Place
from longline._players.functions import Driver, Policy, keywords, plays_from_menu
from longline._players.network import Bot

Player = Bot | Policy


@dataclass(frozen=True, eq=False)
class Analysis:
    """A player's view of N envs with A actions. For a single env, the arrays have no axis N."""

    action: Array
    """[N]: what `suggest` gives."""
    probabilities: Array
    """[N,A]: the chance of each action. A search's are its improved policy."""
    value: Array
    """[N]: what the seat to move has yet to gain, or NaN if the player cannot say. A network has its own scale."""
    action_values: Array | None = None
    """[N,A]: a search's value of each action, or NaN where it has not tried the action."""
    visits: Array | None = None
    """[N,A]: how often a search has simulated each action."""


def suggest(batch: Batch, at: Place, player: Player) -> Array:
    if callable(player):
        return _of_function(batch, at, player, only_actions=True).action
    return batch.ask(at, "suggest", player)["actions"]


def probabilities(batch: Batch, at: Place, player: Player) -> Array:
    if callable(player):
        return _of_function(batch, at, player).probabilities
    return batch.ask(at, "suggest", player, probabilities="true")["probabilities"]


def analyze(batch: Batch, at: Place, player: Player) -> Analysis:
    return _of_function(batch, at, player) if callable(player) else Analysis(**batch.ask(at, "analyze", player))


def _of_function(batch: Batch, at: Place, function: Policy, only_actions: bool = False) -> Analysis:
    """A function is sure of its action, unless it can `weigh` them all, as a module's player can."""
    if memory := keywords(function) & {"first", "events"}:
        problem = f"the function takes {min(memory)}, which only a player that follows whole games can be told"
        raise LonglineError("invalid_request", f"{problem}: seat it as an opponent, or call it yourself")
    if "prompts" in keywords(function) and "prompts" not in batch.created["extras"]:
        raise LonglineError("invalid_request", 'the function takes prompts, so the env needs extras=["prompts"]')
    batch.play_opening_opponents(at)
    frames = [shard.observe(seq=seq) for shard, seq in batch.each(at)]
    if any("guests" in frame for frame in frames):
        raise LonglineError("invalid_request", "an opponent is to move: repeat the interrupted call first")
    frame = join(frames)
    legal = frame["action_mask"]  # a game that max_episode_steps has cut short still has moves, as it has for a bot
    live = ~frame.done | legal[:, 1:].any(1) | (batch.created["autoreset"] == "same_step")
    a = Analysis(np.zeros(len(live), np.int64), np.zeros(legal.shape, np.float32), np.full(len(live), np.nan, "f"))
    a.probabilities[~live, 0], rows = 1, np.flatnonzero(live)
    if not len(rows):
        return a
    if plays_from_menu(function):
        obs, stand_for = (array[rows] for array in batch.menu(at))
        mask = stand_for >= 0
        a.action[rows] = stand_for[
            range(len(rows)), as_actions(batch.turns.call_user_code(function, obs, mask), len(rows))
        ]
    else:
        obs, mask = frame["obs"][rows], legal[rows]
        stand_for = np.broadcast_to(np.arange(mask.shape[1]), mask.shape)
        own = Frame({name: frame[name][rows] for name in ("obs", "action_mask", "prompts") if name in frame})
        a.action[rows] = batch.turns.call_user_code(Driver(function, batch.observer), own, rows)
    check_actions(batch.spec, a.action, legal, live, strict=True)
    if only_actions or not hasattr(function, "weigh"):
        rows = rows[a.action[rows] != RESIGN]
        a.probabilities[rows, a.action[rows]] = 1
        return a
    chances, a.value[rows] = batch.turns.call_user_code(function.weigh, obs, mask)
    row, choice = mask.nonzero()
    a.probabilities[rows[row], stand_for[row, choice]] = chances[row, choice]
    return a
