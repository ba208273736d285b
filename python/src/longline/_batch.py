"""One batch, on one server or split over several. Every adapter is built on it."""

import json
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import numpy as np

from longline._arguments import Seed, each_instance, split_seed, tensor
from longline._client import decode
from longline._errors import LonglineError
from longline._events import MOST_ENVS
from longline._frames import Frame, as_actions, check_actions, join
from longline._network import Bot, bot_name
from longline._numbers import whole_number
from longline._observer import Observer
from longline._place import FRESH, Call, Place
from longline._shard import Shard
from longline._spec import Array

T = TypeVar("T")
_REFUSALS = ("invalid_action", "illegal_action")


class Batch:
    """The HTTP interface as methods. Each starts from a `Place`, and a frame has the place that it leads to."""

    at: Place
    """Where the adapter that holds this batch stands."""
    _reads_frames = False
    """Whether it makes its own frames from the servers', and so needs those whole, with observations as bytes."""

    def __init__(
        self, shards: Iterable[tuple[Any, ...]], scaled: bool, dict_obs: bool, copy: bool, networks: dict[str, bytes]
    ) -> None:
        """Takes the arguments of each `Shard`, and the files of the opponents that are networks."""
        self.networks = networks
        self.turn, self.busy = threading.RLock(), False
        self.shards: list[Shard] = []
        shards = list(shards)
        # Only frames that reach the adapter as they come can be scaled by the server, or made ahead.
        passed_on = len(shards) == 1 and not self._reads_frames
        try:
            for arguments in shards:
                self.shards.append(Shard(*arguments, files=networks, scaled=scaled and passed_on))
            self.spec, self._options = self.shards[0].spec, self.shards[0].created
            if any(shard.spec != self.spec for shard in self.shards[1:]):
                raise LonglineError("bad_reply", f"the servers play different versions of {self.spec.game}")
            if "events" in self._options["extras"] and sum(s.created["num_envs"] for s in self.shards) > MOST_ENVS:
                raise LonglineError("limit_exceeded", f"the extra events takes at most {MOST_ENVS} envs")
        except BaseException:
            self.close()
            raise
        ends = accumulate((shard.created["num_envs"] for shard in self.shards), initial=0)
        self.rows = [slice(start, stop) for start, stop in pairwise(ends)]
        self.num_envs: int = self.rows[-1].stop
        self._lone = self.shards[0] if passed_on else None
        self.extras: list[str] = self._options["extras"]
        self._first_seats = np.arange(self.num_envs) * self.spec.players
        self.observer, self.copy = Observer(self.spec, scaled, dict_obs), copy

    def options(self) -> dict[str, Any]:
        """Returns those that a fork takes over."""
        options = {name: self._options[name] for name in ("seat", "autoreset", "on_illegal")}
        options |= {"opponents": self._options["opponents"] or None, "extras": self.extras, "copy": self.copy}
        return options | {"scaled": self.observer.scaled, "dict_obs": self.observer.dict_obs}

    def first_place(self, seed: Any) -> Place:
        return Place(tuple(shard.created["seq"] for shard in self.shards), seed=seed)

    def _arrive(self, frames: list[Frame], seqs: tuple[int, ...]) -> Frame:
        frame = frames[0] if len(frames) == 1 else join(frames)
        frame.place = Place(seqs, frame["player"].copy())
        if len(frames) > 1:
            live = ~frame.done | (self._options["autoreset"] == "same_step")
            frame.place.legal = frame["action_mask"].copy(), live
        return frame

    def catch_up(self, at: Place) -> Frame:
        """Goes on from the servers' frame, whichever that is."""
        at.under_way = False
        frames, seqs = zip(*(shard.observe() for shard in self.shards), strict=True)
        frame = self._arrive(list(frames), seqs)
        frame.place.seed = at.seed
        return frame

    def reset(self, at: Place, seed: Seed = None, only: Array | None = None, instance: Any = None) -> Frame:
        if seed is None and at.seed == FRESH:
            at.seed = secrets.randbits(64)  # kept, so that a repeat asks for the same
        seeds = split_seed(at.seed if seed is None else seed, self.rows)
        bodies = [{"seed": own, "only": tensor(only, r)} for own, r in zip(seeds, self.rows, strict=True)]
        if (instances := each_instance(instance, self.num_envs)) is not None:
            bodies = [body | {"instance": tensor(instances, r)} for body, r in zip(bodies, self.rows, strict=True)]
        call = at.begin("reset", bodies)
        frames = [self._reset_shard(call, i) for i in range(len(self.shards))]
        return self._arrive(frames, tuple(seq + 1 for seq in call.seqs))

    def _reset_shard(self, call: Call, i: int, tries: int = 3) -> Frame:
        """Resets even if an interrupted call has moved the server on, but not if the server is behind."""
        try:
            self.shards[i].send("reset", call.request[i] | {"seq": call.seqs[i]})
            return self.shards[i].receive(False)
        except LonglineError as error:
            if error.code != "seq_conflict" or tries == 1:
                raise
        call.seqs = (*call.seqs[:i], self.shards[i].observe()[1], *call.seqs[i + 1 :])
        return self._reset_shard(call, i, tries - 1)

    def step(self, at: Place, actions: Any, only: Array | None = None) -> Frame:
        if only is None and (stepped := self.step_directly(at, actions, lambda _: None)):
            return stepped[0]
        return self.finish(at, self.start(at, actions, only))

    def step_directly(self, at: Place, actions: Any, meanwhile: Callable[[Frame], T]) -> tuple[Frame, T] | None:
        """Steps all envs through shared memory, with no request to build. Returns None if `start` has to do it.

        `meanwhile` gets the frame while the server works, and must not read its arrays. Its result is returned too.
        """
        link = self._lone and self._lone.link()
        if not link or at.call or at.movers is None:
            return None
        actions = as_actions(actions, self.num_envs)
        if actions.dtype.char in "LQ":  # a uint64 may not fit an int64
            return None
        at.bare_step = actions.copy()
        try:
            made = meanwhile(link.send_actions(actions, at.seqs[0], not self.copy))
            return link.receive(), made
        except OSError:
            return None  # if the server has taken the step, it knows the repeat
        except LonglineError as error:
            if error.code in _REFUSALS:
                at.bare_step = None
            raise

    def start(self, at: Place, actions: Any, only: Array | None) -> Call:
        """The first half of `step`. The servers work from here until `finish`."""
        call = self._begin_step(at, actions, only)
        self._send(call, not self.copy)
        return call

    def mover_indices(self, at: Place) -> Array:
        """Returns where each env's seat to move is in a flat array by env and seat."""
        indices: Array = self._first_seats + at.movers
        return indices

    def paid(self, at: Place, frame: Frame) -> Array:
        """Returns what a step's frame pays the seats that were to move at that place."""
        return frame.paid if hasattr(frame, "paid") else frame["rewards"].take(self.mover_indices(at))

    def step_async(self, at: Place, actions: Any, only: Array | None = None) -> Place:
        self._send(self._begin_step(at, actions, only))
        return replace(at, under_way=True, seed=None)

    def step_wait(self, at: Place) -> Frame:
        sent, at.under_way = at.under_way, False
        if at.bare_step is not None:
            self._begin_step(at, at.bare_step)
        if at.call is None or at.call.verb != "step":
            raise LonglineError("invalid_request", "no step is under way: call step_async first")
        if not sent:  # an earlier wait was interrupted, and may have lost the reply
            self._send(at.call)
        return self.finish(at, at.call)

    def finish(self, at: Place, call: Call) -> Frame:
        try:
            return self._finish_step(at, call)
        except LonglineError as error:
            if error.code in _REFUSALS and not call.done:
                at.call = None  # it was refused, so there is nothing to go on with
            raise

    def _begin_step(self, at: Place, actions: Any, only: Array | None = None) -> Call:
        if at.astray:
            problem = "this env was copied amid an interrupted call, and is part of the way through it"
            raise LonglineError("seq_conflict", f"{problem}: call observe() or reset() first")
        actions = as_actions(actions, self.num_envs)
        if at.movers is None:
            vars(at).update(vars(self.catch_up(at).place))  # in place, so that no repeat looks again
        if at.legal is not None:
            (mask, live), strict = at.legal, self._options["on_illegal"] == "error"
            check_actions(self.spec, actions, mask, live if only is None else live & only, strict)
        bodies = []
        for i, rows in enumerate(self.rows):
            bodies.append({"actions": tensor(actions, rows), "only": tensor(only, rows), "seq": at.seqs[i]})
        return at.begin("step", bodies)

    def _send(self, call: Call, reuse: bool = False) -> None:
        if not call.done:
            for i, shard in enumerate(self.shards):
                shard.send("step", call.request[i], reuse)

    def _finish_step(self, at: Place, call: Call) -> Frame:
        if len(self.shards) == 1:
            return self._arrive([self.shards[0].receive(not self.copy)], (at.seqs[0] + 1,))
        return self._arrive([shard.receive(True) for shard in self.shards], tuple(seq + 1 for seq in at.seqs))

    def seqs_to_look_at(self, at: Place) -> Sequence[int | None]:
        """Returns each server's seq, for a request that changes nothing. One may be ahead after an interrupted call."""
        refuse_under_way(at)
        if not at.interrupted:
            return at.seqs
        return [seq if shard.observe()[1] < seq else None for shard, seq in zip(self.shards, at.seqs, strict=True)]

    def has_moved_on(self, at: Place) -> bool:
        """Tells whether a server has taken some of an interrupted call."""
        return at.astray or (at.interrupted and tuple(shard.observe()[1] for shard in self.shards) != at.seqs)

    def _each(self, at: Place) -> Iterator[tuple[Shard, int | None]]:
        return zip(self.shards, self.seqs_to_look_at(at), strict=True)

    def get(self, at: Place, route: str, **query: Any) -> list[memoryview]:
        return [shard.get(route, seq=seq, **query) for shard, seq in self._each(at)]

    def view(self, at: Place, player: int) -> Frame:
        player = whole_number("player", player, 0, self.spec.players - 1)
        return join([shard.observe(seq=seq, player=player)[0] for shard, seq in self._each(at)])

    def seen_by(self, at: Place, player: int) -> Frame:
        """Returns a view for the user, with the extras that were asked for."""
        frame = self.view(at, player)
        if "events" not in self.extras:
            frame.pop("events", None)
        return frame

    def suggest(self, at: Place, bot: Bot, what: str = "actions", **query: Any) -> Array:
        """Returns the bot's "actions", or a network's "probabilities"."""
        files = self.networks.copy()
        name, weighed = bot_name(bot, files), "true" if what == "probabilities" else None
        query["probabilities"] = weighed
        tensors = [shard.suggest(name, files, seq=seq, **query)[what] for shard, seq in self._each(at)]
        return _joined(tensors, np.float32 if weighed else np.int64)

    def menu(self, at: Place) -> tuple[Array, Array]:
        replies = [decode(reply) for reply in self.get(at, "menu")]
        return _joined([r["features"] for r in replies], np.uint8), _joined([r["actions"] for r in replies], np.int64)

    def render(self, at: Place, env: int, player: int | None, kind: str) -> bytes:
        env = whole_number("env", env, 0, self.num_envs - 1)
        player = None if player is None else whole_number("player", player, 0, self.spec.players - 1)
        parts = zip(self._each(at), self.rows, strict=True)
        (shard, seq), rows = next(part for part in parts if env < part[1].stop)
        return bytes(shard.get("render", env=env - rows.start, player=player, format=kind, seq=seq))

    def transcripts(self, at: Place) -> list[dict[str, Any]]:
        return [json.loads(line) for reply in self.get(at, "transcripts") for line in bytes(reply).splitlines()]

    def close(self) -> None:
        for shard in self.shards:
            shard.close()


def _joined(tensors: list[dict[str, Any]], dtype: type) -> Array:
    return np.concatenate([np.ndarray(t["shape"], t["dtype"], t["data"]) for t in tensors], dtype=dtype)


def refuse_under_way(at: Place) -> None:
    if at.under_way:
        raise LonglineError("invalid_request", "a step is under way: call step_wait first")
