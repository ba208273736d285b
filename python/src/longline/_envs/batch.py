"""One batch, on one server or split over several. Every adapter is built on it."""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, cast

import numpy as np

from longline._client.errors import LonglineError
from longline._client.frames import Frame, as_actions, check_actions, join, read_tensors
from longline._client.numbers import whole_number
from longline._client.shard import Shard
from longline._client.spec import Array
from longline._envs.arguments import Seed, each_instance, split_seed, tensor
from longline._envs.guests import Guests
from longline._envs.place import FRESH, Call, Place, Request
from longline._envs.turns import Turns
from longline._players.functions import Policy
from longline._players.network import Bot, bot_name
from longline._players.observer import Observer

_REFUSALS = ("invalid_action", "illegal_action")
_MOST_ENVS_WITH_EVENTS = 1 << 15


class Batch:
    """The HTTP interface as methods. Each starts from a `Place`, and a frame has the place that it leads to."""

    def __init__(
        self,
        shards: Iterable[tuple[Any, ...]],
        networks: dict[str, bytes],
        functions: Sequence[Policy | None],
        *,
        scaled: bool,
        dict_obs: bool,
        copy: bool,
        hidden: Sequence[str],
    ) -> None:
        """Takes the arguments of each `Shard`, and the opponents that are networks, as files, or functions.

        The `hidden` extras are only there for the functions.
        """
        self.networks, self.functions, self.copy, self.hidden = networks, functions, copy, hidden
        self.shards: list[Shard] = []
        shards = list(shards)
        try:
            for arguments in shards:  # frames that are joined must all be alike, so only a lone server scales them
                self.shards.append(Shard(*arguments, files=networks, scaled=scaled and len(shards) == 1))
            self.spec, self.created = self.shards[0].spec, self.shards[0].created
            ends = [*accumulate((shard.created["num_envs"] for shard in self.shards), initial=0)]
            if any(shard.spec != self.spec for shard in self.shards[1:]):
                raise LonglineError("bad_reply", f"the servers play different versions of {self.spec.game}")
            if "events" in self.created["extras"] and ends[-1] > _MOST_ENVS_WITH_EVENTS:
                raise LonglineError("limit_exceeded", f"the extra events takes at most {_MOST_ENVS_WITH_EVENTS} envs")
        except BaseException:
            self.close()
            raise
        self.rows, self.num_envs = [slice(*pair) for pair in pairwise(ends)], int(ends[-1])
        self.extras: list[str] = [name for name in self.created["extras"] if name not in hidden]
        self.observer, self.turns = Observer(self.spec, scaled, dict_obs), Turns()
        others = [seat for seat in range(self.spec.players) if seat != self.created["seat"]]
        self._guests = Guests(functions, others, self.num_envs, self.observer) if functions else None
        self._first_seats = np.arange(0, self.num_envs * self.spec.players, self.spec.players)
        self.at = Place([shard.created["seq"] for shard in self.shards])
        """Where the adapter that holds this batch stands."""

    def step(self, at: Place, actions: Any, only: Array | None = None) -> Frame:
        call = self._begin_step(at, actions, only)
        self._send(call, reuse := not (self.copy or self.observer.scaled))
        return self._finish(at, call, reuse)

    def step_async(self, at: Place, actions: Any, only: Array | None = None) -> Place:
        self._send(self._begin_step(at, actions, only), False)
        return replace(at, under_way=True, seed=None)

    def step_wait(self, at: Place) -> Frame:
        sent, at.under_way = at.under_way, False
        if at.call is None or not any(verb == "step" for verb, _ in at.call.requests):
            raise LonglineError("invalid_request", "no step is under way: call step_async first")
        if not sent:  # an earlier wait was interrupted, and may have lost the reply
            self._send(at.call, False)
        return self._finish(at, at.call, False)

    def reset(self, at: Place, seed: Seed = None, only: Array | None = None, instance: Any = None) -> Frame:
        if seed is None and at.seed == FRESH:
            at.seed = secrets.randbits(64)  # kept, so that a repeat asks for the same
        seeds, chosen = split_seed(at.seed if seed is None else seed, self.rows), each_instance(instance, self.num_envs)
        bodies = [{"only": tensor(only, rows), "instance": tensor(chosen, rows)} for rows in self.rows]
        call = at.begin([("reset", body | {"seed": seeds[i], "seq": at.seqs[i]}) for i, body in enumerate(bodies)])
        self._send(call, False)
        return self._finish(at, call, False)

    def catch_up(self, at: Place) -> Frame:
        """Fetches each server's current frame. If one waits for guests, a reset of no env finishes that step."""
        at.under_way, call = False, Call([], [])
        for shard, rows in zip(self.shards, self.rows, strict=True):
            frame, none = shard.observe(), tensor(np.zeros(self.num_envs, bool), rows)
            call.parts.append(("reset", {"only": none, "seq": frame.seq}) if "guests" in frame else frame)
        if at.call is None or any(isinstance(part, tuple) for part in call.parts):  # that step cannot be repeated
            at.call = call
        self._send(call, False)
        frame = self._finish(at, call, False)
        frame.place.seed = at.seed
        return frame

    def rewards_of_movers(self, at: Place, frame: Frame) -> Array:
        """Returns what a step's frame pays the seats that were to move at that place."""
        rewards: Array = frame["rewards"].take(self._first_seats + at.movers)
        return rewards

    def _begin_step(self, at: Place, actions: Any, only: Array | None) -> Call:
        if at.under_way or at.copied_mid_call:
            refuse_to_step(at)
        actions = as_actions(actions, self.num_envs)
        if at.movers is None:
            self.fetch_first_frame(at)
        if at.legal is not None:
            (mask, live), strict = at.legal, self.created["on_illegal"] == "error"
            check_actions(self.spec, actions, mask, live if only is None else live & only, strict)
        requests: list[Request] = []
        for i, rows in enumerate(self.rows):
            requests.append(("step", body := {"actions": tensor(actions, rows), "seq": at.seqs[i]}))
            if only is not None:
                body["only"] = tensor(only, rows)
        return at.begin(requests)

    def fetch_first_frame(self, at: Place) -> None:
        now = self.catch_up(at).place
        at.seqs, at.legal, at.call, at.movers = now.seqs, now.legal, None, now.movers

    def play_opening_opponents(self, at: Place) -> None:
        """In a new batch, functions may have to move before it is the caller's turn."""
        if self.functions and at.movers is None and at.call is None:
            self.fetch_first_frame(at)

    def _send(self, call: Call, reuse: bool) -> None:
        for i, part in enumerate(call.parts):
            if isinstance(part, tuple):
                self.shards[i].send(part[0], part[1], reuse)

    def _finish(self, at: Place, call: Call, reuse: bool) -> Frame:
        """Takes the servers' replies, and answers for the guests until every server has given its frame."""
        while True:
            asking = {}
            for i, part in enumerate(call.parts):
                if type(part) is not Frame:
                    reply = self.shards[i].observe() if part is None else self._receive(at, call, i, reuse)
                    if "guests" in reply:
                        asking[i] = reply
                    call.parts[i] = None if i in asking else reply
            if not asking:
                return self._arrive(cast("list[Frame]", call.parts))
            answers = self.turns.call_user_code(self._answer, asking)
            call.parts = [answers.get(i, part) for i, part in enumerate(call.parts)]
            self._send(call, reuse)

    def _receive(self, at: Place, call: Call, i: int, reuse: bool) -> Frame:
        try:
            return self.shards[i].receive(reuse)
        except LonglineError as error:
            verb, body = cast(Request, call.parts[i])
            if error.code in _REFUSALS and verb == "guests":
                call.parts[i], (env, _, problem) = None, error.message.removeprefix("env ").partition(":")
                problem = f"env {self.rows[i].start + int(env)}:{problem}"
                raise LonglineError(error.code, f"{problem}; repeat the call, or reset") from None
            if error.code in _REFUSALS:
                at.call = None  # there is nothing to go on with
            if error.code != "seq_conflict":
                raise
            if verb != "reset":
                advice = "if a call was interrupted, go on with observe() or reset()"
                raise LonglineError(error.code, f"{error.message}; {advice}") from None
        call.parts[i] = verb, (body := body | {"seq": self.shards[i].seq()})  # an interrupted call moved it on
        self.shards[i].send(verb, body, reuse)
        return self._receive(at, call, i, reuse)

    def _answer(self, asking: dict[int, Frame]) -> dict[int, Request]:
        if self._guests is None:
            raise LonglineError("invalid_request", 'an opponent is "guest": in Python, give a function in its place')
        for i, rows in asking.items():
            rows["guests"] += self.rows[i].start
        frames, answers, first = [*asking.values()], {}, 0
        actions = self._guests.answer(frames[0] if len(frames) == 1 else join(frames))
        for i, rows in asking.items():
            own = slice(first, first := first + len(rows["guests"]))
            answers[i] = "guests", {"actions": tensor(actions, own), "seq": rows.seq}
        return answers

    def _arrive(self, frames: list[Frame]) -> Frame:
        if len(frames) == 1:
            (frame,) = frames
            frame.place = Place([frame.seq], frame["player"].astype(np.intp))
        else:
            frame = join(frames)
            legal = frame["action_mask"].copy(), ~frame.done | (self.created["autoreset"] == "same_step")
            frame.place = Place([one.seq for one in frames], frame["player"].astype(np.intp), legal=legal)
        return self._without_hidden(frame) if self.hidden else frame

    def _without_hidden(self, frame: Frame) -> Frame:
        for name in self.hidden:
            frame.pop(name, None)
            frame.pop(f"final_{name}", None)
        return frame

    def each(self, at: Place) -> Iterator[tuple[Shard, int | None]]:
        """Yields each shard and its seq, for a request that changes nothing.

        The seq is None, and so is not checked, for a server that an unfinished call may have moved on.
        """
        refuse_under_way(at)
        for shard, seq in zip(self.shards, at.seqs, strict=True):
            yield shard, None if at.call and shard.seq() >= seq else seq

    def has_moved_on(self, at: Place) -> bool:
        """Tells whether a server has taken some of an interrupted call."""
        return at.copied_mid_call or (at.call is not None and [shard.seq() for shard in self.shards] != at.seqs)

    def get(self, at: Place, route: str, **query: Any) -> list[memoryview]:
        return [shard.get(route, seq=seq, **query) for shard, seq in self.each(at)]

    def view(self, at: Place, player: int) -> Frame:
        player = whole_number("player", player, 0, self.spec.players - 1)
        return self._without_hidden(join([shard.observe(seq=seq, player=player) for shard, seq in self.each(at)]))

    def ask(self, at: Place, route: str, bot: Bot, **query: str) -> dict[str, Array]:
        """Returns the tensors of a route that asks a bot."""
        self.play_opening_opponents(at)
        files = self.networks.copy()
        name = bot_name(bot, files)
        replies = [shard.ask(route, name, files, seq=seq, **query) for shard, seq in self.each(at)]
        return {
            key: _joined([reply[key] for reply in replies], np.float32 if first.dtype.kind == "f" else np.int64)
            for key, first in replies[0].items()
        }

    def menu(self, at: Place) -> tuple[Array, Array]:
        self.play_opening_opponents(at)
        replies = [read_tensors(reply) for reply in self.get(at, "menu")]
        return _joined([r["features"] for r in replies], np.uint8), _joined([r["actions"] for r in replies], np.int64)

    def render(self, at: Place, env: int, player: int | None, kind: str) -> bytes:
        env = whole_number("env", env, 0, self.num_envs - 1)
        player = None if player is None else whole_number("player", player, 0, self.spec.players - 1)
        (shard, seq), rows = next(part for part in zip(self.each(at), self.rows, strict=True) if env < part[1].stop)
        return bytes(shard.get("render", env=env - rows.start, player=player, format=kind, seq=seq))

    def transcripts(self, at: Place) -> list[dict[str, Any]]:
        games = [json.loads(line) for reply in self.get(at, "transcripts") for line in bytes(reply).splitlines()]
        return [self._guests.name_in(game) for game in games] if self._guests else games

    def close(self) -> None:
        for shard in self.shards:
            shard.close()


def _joined(parts: list[Array], dtype: type) -> Array:
    joined = parts[0] if len(parts) == 1 else np.concatenate(parts)
    return joined.astype(dtype, copy=not joined.flags.aligned)


def refuse_under_way(at: Place) -> None:
    if at.under_way:
        raise LonglineError("invalid_request", "a step is under way: call step_wait first")


def refuse_to_step(at: Place) -> None:
    refuse_under_way(at)
    if at.copied_mid_call:
        problem = "this env was copied amid an interrupted call, and is part of the way through it"
        raise LonglineError("seq_conflict", f"{problem}: call observe() or reset() first")
