"""Batches whose episodes Python runs: with functions as opponents, or with a limit on their steps."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from longline._batch import Batch, Seed, plain_seed
from longline._errors import LonglineError
from longline._frames import Frame, check_actions
from longline._place import Call, Place
from longline._policy import Asker
from longline._spec import Array


class HostedBatch(Batch):
    """Gives the frames that a server gives with bots and autoreset, though Python does some of that.

    The server plays without autoreset. Python's opponents play in its self-play, where `only` moves the envs in which
    it is their turn. So one call here is many there, and it notes each part in its `Call` as that is done.
    """

    def __init__(
        self,
        shards: Any,
        scaled: bool,
        dict_obs: bool,
        opponents: Sequence[Any],
        autoreset: str,
        max_steps: int | None,
        networks: dict[str, bytes],
    ) -> None:
        """`opponents` is empty if Python plays none."""
        super().__init__(shards, scaled, dict_obs, True, networks)
        self.autoreset, self.max_steps = autoreset, max_steps
        self._seat, others = self._options["seat"], self.spec.players - 1
        self.names = [one if isinstance(one, str) else getattr(one, "__name__", "policy") for one in opponents]
        try:
            if len(opponents) not in (0, 1, others):
                advice = f"give one, or one for each of the {others} other seats"
                raise LonglineError("invalid_request", f"opponents has {len(opponents)} entries: {advice}")
            self.opponents = [self._spell(one) if isinstance(one, str) else one for one in opponents]
        except BaseException:
            self.close()
            raise
        self._askers = [one if isinstance(one, str) else Asker(one, self.observer) for one in self.opponents]
        seats = [seat for seat in range(others + 1) if seat != self._seat]
        self._seats = [seats] if len(opponents) == 1 else [[seat] for seat in seats[: len(opponents)]]

    def _spell(self, bot: str) -> str:
        """Checks a bot's name, and returns it with all its parameters."""
        return str(self.shards[0].suggest(bot, self.networks).get("bot", bot))

    def first_place(self, seed: Any) -> Place:
        at = super().first_place(seed)
        at.owed = np.zeros((self.num_envs, self.spec.players), np.float32)
        at.ended, at.steps = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, np.int64)
        at.asked = np.zeros(at.owed.shape, bool)
        return at

    def reset(self, at: Place, seed: Seed = None, only: Array | None = None) -> Frame:
        only = np.ones(self.num_envs, bool) if only is None else only
        before = replace(reached(at), seed=at.seed, astray=False)
        call = at.begin("reset", (plain_seed(seed), only.tolist()))
        return self._as_seen(call, "dealt", self._deal(call, call.done.setdefault("start", before), seed, only))

    def catch_up(self, at: Place) -> Frame:
        """What an interrupted call had earned is paid with the next step."""
        now, before = super().catch_up(at), reached(at)
        if now.place.seqs <= before.seqs:  # the frame's rewards are counted already
            now["rewards"] = np.zeros_like(before.owed)
        at.call = call = Call("observe", None, now.place.seqs, {}, before)
        frame = self._as_seen(call, "seen", self._play(call, "observe", lambda: now, before))
        frame.place.seed = at.seed
        return frame

    def _begin_step(self, at: Place, actions: Any, only: Array | None = None) -> Call:
        """An env that has run out of steps is still in play on the server, so it is left out."""
        return super()._begin_step(at, actions, ~at.ended if only is None and self.max_steps else only)

    def _finish_step(self, at: Place, call: Call) -> Frame:
        before = replace(at, steps=at.steps + ~at.ended)
        played = self._play(call, "step", lambda: Batch._finish_step(self, at, call), before)
        reward, ended = played.place.owed, at.ended | played.done | self._out_of_steps(before)
        paid = _moved(played, owed=np.zeros_like(reward), ended=ended)
        if self.autoreset == "next_step" and at.ended.any():
            paid = self._deal(call, paid.place, None, at.ended)
        frame = self._as_seen(call, "stepped", paid)
        frame["rewards"] = reward.copy()
        if self.autoreset == "same_step":
            frame["final_obs"] = frame["obs"][ended]
            if ended.any():
                new = self._as_seen(call, "dealt", self._deal(call, paid.place, None, ended))
                frame.update({name: new[name] for name in ("obs", "action_mask", "player")})
                frame.place = new.place
        return frame

    def _out_of_steps(self, at: Place) -> Any:
        return at.steps >= (self.max_steps or np.inf)

    def _deal(self, call: Call, at: Place, seed: Seed, only: Array) -> Frame:
        start = call.done.setdefault("before the deal", replace(at, call=None))
        owed = np.where(only[:, None], np.float32(0), at.owed)
        dealt = replace(at, owed=owed, ended=at.ended & ~only, steps=at.steps * ~only, asked=at.asked & ~only[:, None])
        return self._play(call, "deal", lambda: Batch.reset(self, start, seed, only), dealt)

    def _play(self, call: Call, part: str, first: Callable[[], Frame], before: Place) -> Frame:
        """Makes the first request of a part, and then plays the opponents until it is the caller's turn everywhere."""
        if part not in call.done:
            call.done[part] = _following(first(), before)
            call.reached = call.done[part].place
        while True:
            frame: Frame = call.done[part]
            at, moving = frame.place, (frame["player"] != self._seat) & ~frame.done
            call.seqs = max(call.seqs, at.seqs)  # for an opponent that asks this env something
            if not (self.opponents and moving.any()):
                return frame
            move = at.call or self._begin_step(at, self._ask(frame, moving), moving)
            self._send(move)
            asked = at.asked | moving[:, None] & (frame["player"][:, None] == np.arange(self.spec.players))
            call.done[part] = _following(Batch._finish_step(self, at, move), replace(at, asked=asked))
            call.reached = call.done[part].place

    def _ask(self, frame: Frame, moving: Array) -> Array:
        actions = np.zeros(self.num_envs, np.int64)
        for opponent, seats in zip(self._askers, self._seats, strict=True):
            rows = np.flatnonzero(moving & np.isin(frame["player"], seats))
            if len(rows) and isinstance(opponent, str):
                actions[rows] = self.suggest(frame.place, opponent)[rows]
            elif len(rows) and isinstance(opponent, Asker):
                movers = frame["player"][rows]
                ids = rows + self.num_envs * np.searchsorted(seats, movers)  # no two seats share a memory
                first = ~frame.place.asked[rows, movers]
                actions[rows] = opponent(frame["obs"][rows], frame["action_mask"][rows], ids, first)
        try:
            # Under "forfeit" too: an opponent's slip must not pass for the caller's win.
            check_actions(self.spec, actions, frame["action_mask"], moving, strict=True)
        except LonglineError as error:
            problem = f"on an opponent's move, {error.message}; repeat the call, or reset"
            raise LonglineError(error.code, problem) from None
        return actions

    def _as_seen(self, call: Call, part: str, played: Frame) -> Frame:
        """Returns the frame as the caller's seat has it, with no reward."""
        frame = _moved(played)
        if self.opponents and (played["player"] != self._seat).any():  # an opponent made a game's last move
            if part not in call.done:
                call.done[part] = self.view(frame.place, self._seat)["obs"]
            frame["obs"], frame["player"] = call.done[part], np.full_like(played["player"], self._seat)
            frame.place.mover_indices = self._first_seats + self._seat
        frame["rewards"] = np.zeros_like(played["rewards"])
        frame["truncated"] = played["truncated"] | self._out_of_steps(played.place)
        for name in "terminated", "truncated", "illegal":
            frame[name] = frame[name] & frame.place.ended
        return frame

    def transcripts(self, at: Place) -> list[dict[str, Any]]:
        games = super().transcripts(at)
        for game in games:
            for name, seats in zip(self.names, self._seats, strict=True):
                for seat in seats:
                    game["agents"][seat] = name
        return games


def reached(at: Place) -> Place:
    """Returns the furthest that a call from the place has come."""
    return (at.call and at.call.reached) or at


def _following(frame: Frame, before: Place) -> Frame:
    """Carries on what Python keeps count of, to the place of a server's frame."""
    owed = before.owed + frame["rewards"]
    return _moved(frame, owed=owed, ended=before.ended, steps=before.steps, asked=before.asked)


def _moved(frame: Frame, **changes: Any) -> Frame:
    """Returns the same columns at a changed place."""
    other = Frame(frame)
    other.place = replace(frame.place, **changes)
    return other
