"""Python policies as opponents."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from longline._batch import Batch, Seed, plain_seed
from longline._client import decode
from longline._errors import LonglineError
from longline._frames import Frame, as_actions, check_actions
from longline._place import Call, Place
from longline._spec import Array


class HostedBatch(Batch):
    """Gives the frames that a server gives with bots, though Python plays the other seats.

    The server plays self-play without autoreset, and `only` moves the envs in which it is an opponent's turn. So one
    call here is many there, and it notes each part in its `Call` as that is done.
    """

    def __init__(self, shards: Any, scaled: bool, dict_obs: bool, opponents: Sequence[Any], autoreset: str) -> None:
        super().__init__(shards, scaled, dict_obs, copy=True)
        self.autoreset, self._seat, others = autoreset, self._options["seat"], self.spec.players - 1
        self.names = [one if isinstance(one, str) else getattr(one, "__name__", "policy") for one in opponents]
        try:
            if len(opponents) not in (1, others):
                advice = f"give one, or one for each of the {others} other seats"
                raise LonglineError("invalid_request", f"opponents has {len(opponents)} entries: {advice}")
            self.opponents = [self._spell(one) if isinstance(one, str) else one for one in opponents]
        except BaseException:
            self.close()
            raise
        seats = [seat for seat in range(others + 1) if seat != self._seat]
        self._seats = [seats] if len(opponents) == 1 else [[seat] for seat in seats]

    def _spell(self, bot: str) -> str:
        """Checks a bot's name, and returns it with all its parameters."""
        return str(decode(self.shards[0].get("suggest", bot=bot)).get("bot", bot))

    def first_place(self, seed: Any) -> Place:
        owed, ended = np.zeros((self.num_envs, self.spec.players), np.float32), np.zeros(self.num_envs, bool)
        return replace(super().first_place(seed), owed=owed, ended=ended)

    def reset(self, at: Place, seed: Seed = None, only: Array | None = None) -> Frame:
        only = np.ones(self.num_envs, bool) if only is None else only
        call = at.begin("reset", (plain_seed(seed), only.tolist()))
        return self._as_seen(call, "dealt", self._deal(call, at, seed, only))

    def catch_up(self, at: Place) -> Frame:
        """A step that was interrupted after it had moved a server is finished, as it would be with bots."""
        now = super().catch_up(at)
        if at.call is not None and at.call.verb == "step" and now.place.seqs != at.seqs:
            with suppress(LonglineError):  # a server has lost it, or it was refused
                return self.step_wait(at)
            now = super().catch_up(at)
        if at.call is not None and at.call.verb == "observe" and "observe" in at.call.done:
            at.owed = at.call.done["observe"].place.owed  # what an interrupted try has earned
        at.call, now["rewards"] = Call("observe", None, now.place.seqs, {}), np.zeros_like(at.owed)
        frame = self._as_seen(at.call, "seen", self._play(at.call, "observe", lambda: now, at.owed, at.ended))
        frame.place.seed = at.seed
        return frame

    def _finish_step(self, at: Place, call: Call) -> Frame:
        played = self._play(call, "step", lambda: Batch._finish_step(self, at, call), at.owed, at.ended)
        reward, ended = played.place.owed, at.ended | played.done
        paid = _moved(played, owed=np.zeros_like(reward), ended=ended)
        if self.autoreset == "next_step" and at.ended.any():
            paid = self._deal(call, paid.place, None, at.ended)
        frame = self._as_seen(call, "stepped", paid)
        frame["rewards"] = reward.copy()
        if self.autoreset == "same_step":
            frame["final_obs"] = frame["obs"][ended]
            if ended.any():
                new = self._as_seen(call, "dealt", self._deal(call, paid.place, None, ended))
                frame["obs"], frame["action_mask"], frame.place = new["obs"], new["action_mask"], new.place
        return frame

    def _deal(self, call: Call, at: Place, seed: Seed, only: Array) -> Frame:
        start = call.done.setdefault("before the deal", replace(at, call=None))
        owed = np.where(only[:, None], np.float32(0), at.owed)
        return self._play(call, "deal", lambda: Batch.reset(self, start, seed, only), owed, at.ended & ~only)

    def _play(self, call: Call, part: str, first: Callable[[], Frame], owed: Any, ended: Any) -> Frame:
        """Makes the first request of a part, and then plays the opponents until it is the caller's turn everywhere."""
        if part not in call.done:
            reply = first()
            call.done[part] = _moved(reply, owed=owed + reply["rewards"], ended=ended)
        while True:
            frame: Frame = call.done[part]
            at, moving = frame.place, (frame["player"] != self._seat) & ~frame.done
            if not moving.any():
                return frame
            call.seqs = at.seqs  # for an opponent that asks this env something
            move = at.call or self._begin_step(at, self._ask(frame, moving), moving)
            self._send(move)
            frame = Batch._finish_step(self, at, move)
            call.done[part] = _moved(frame, owed=at.owed + frame["rewards"], ended=ended)

    def _ask(self, frame: Frame, moving: Array) -> Array:
        actions = np.zeros(self.num_envs, np.int64)
        for opponent, seats in zip(self.opponents, self._seats, strict=True):
            rows = np.flatnonzero(moving & np.isin(frame["player"], seats))
            if len(rows) and isinstance(opponent, str):
                actions[rows] = self.suggest(frame.place, opponent)[rows]
            elif len(rows) and callable(opponent):
                mask = frame["action_mask"][rows]
                actions[rows] = as_actions(opponent(self.observer(frame["obs"][rows], mask), mask), len(rows))
        try:
            # Under "forfeit" too: an opponent's slip must not pass for the caller's win.
            check_actions(self.spec, actions, frame["action_mask"], moving, strict=True)
        except LonglineError as error:
            raise LonglineError(error.code, f"on an opponent's move, {error.message}; reset to go on") from None
        return actions

    def _as_seen(self, call: Call, part: str, played: Frame) -> Frame:
        """Returns the frame as the caller's seat has it, with no reward."""
        frame = _moved(played, movers=self._first_seats + self._seat)
        if (played["player"] != self._seat).any():  # an opponent made a game's last move
            if part not in call.done:
                call.done[part] = self.view(frame.place, self._seat)["obs"]
            frame["obs"] = call.done[part]
        frame["player"], frame["rewards"] = np.full_like(played["player"], self._seat), np.zeros_like(played["rewards"])
        for name in "terminated", "truncated", "illegal":
            frame[name] = played[name] & frame.place.ended
        return frame

    def transcripts(self, at: Place) -> list[dict[str, Any]]:
        games = super().transcripts(at)
        for game in games:
            for name, seats in zip(self.names, self._seats, strict=True):
                for seat in seats:
                    game["agents"][seat] = name
        return games


def _moved(frame: Frame, **changes: Any) -> Frame:
    """Returns the same columns at a changed place."""
    other = Frame(frame)
    other.place = replace(frame.place, **changes)
    return other
