"""Batches whose episodes Python runs: with functions as opponents, or with a limit on their steps."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from longline import _events
from longline._arguments import Seed, plain_seed
from longline._batch import Batch
from longline._errors import LonglineError
from longline._frames import Frame, check_actions
from longline._place import Call, Place
from longline._policy import Asker
from longline._spec import Array

_OF_THE_NEW_EPISODE = "obs", "action_mask", "player", "state", "events"


class HostedBatch(Batch):
    """Gives the frames that a server gives with bots and autoreset, though Python does some of that.

    The server plays without autoreset. Python's opponents play in its self-play, where `only` moves the envs in which
    it is their turn. So one call here is many there, and it notes each part in its `Call` as that is done.
    """

    _reads_frames = True

    def __init__(
        self,
        shards: Any,
        scaled: bool,
        dict_obs: bool,
        opponents: Sequence[Any],
        autoreset: str,
        max_steps: int | None,
        networks: dict[str, bytes],
        unasked_events: bool,
        stored: bool = False,
    ) -> None:
        """`opponents` is empty if Python plays none. With `unasked_events`, that extra is for them alone.

        Opponents that were `stored` go on, whatever content they were trained on.
        """
        super().__init__(shards, scaled, dict_obs, True, networks)
        self.unasked_events = unasked_events
        self.extras = [name for name in self.extras if name != "events" or not unasked_events]
        self.autoreset, self.max_steps = autoreset, max_steps
        self._seat, others = self._options["seat"], self.spec.players - 1
        self.names = [one if isinstance(one, str) else getattr(one, "__name__", "policy") for one in opponents]
        try:
            if len(opponents) not in (0, 1, others):
                advice = f"give one, or one for each of the {others} other seats"
                raise LonglineError("invalid_request", f"opponents has {len(opponents)} entries: {advice}")
            self.opponents = [self._spell(one, stored) if isinstance(one, str) else one for one in opponents]
        except BaseException:
            self.close()
            raise
        self._askers = [one if isinstance(one, str) else Asker(one, self.observer) for one in self.opponents]
        seats = [seat for seat in range(others + 1) if seat != self._seat]
        self._seats = [seats] if len(opponents) == 1 else [[seat] for seat in seats[: len(opponents)]]

    def _spell(self, bot: str, stored: bool) -> str:
        """Checks a bot's name, and returns it with all its parameters."""
        return str(self.shards[0].suggest(bot, self.networks, stored="true" if stored else None)["bot"])

    def options(self) -> dict[str, Any]:
        options = super().options() | {"autoreset": self.autoreset, "max_episode_steps": self.max_steps}
        return options | ({"opponents": self.opponents} if self.opponents else {})

    def first_place(self, seed: Any) -> Place:
        at = super().first_place(seed)
        at.owed = np.zeros((self.num_envs, self.spec.players), np.float32)
        at.ended, at.steps = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, np.int64)
        at.asked = np.zeros(at.owed.shape, bool)
        at.heard = _events.NONE if "events" in self.extras else None
        return at

    def reset(self, at: Place, seed: Seed = None, only: Array | None = None, instance: Any = None) -> Frame:
        only = np.ones(self.num_envs, bool) if only is None else only
        before = replace(_afresh(reached(at)), seed=at.seed, astray=False)
        call = at.begin("reset", (plain_seed(seed), only.tolist(), np.asarray(instance, object).tolist()))
        start = call.done.setdefault("start", before)
        return self._as_seen(call, "dealt", self._deal(call, start, seed, only, instance))

    def catch_up(self, at: Place) -> Frame:
        """What an interrupted call had earned is paid with the next step."""
        now, before = super().catch_up(at), reached(at)
        if now.place.seqs <= before.seqs:  # the frame's rewards are counted already
            now["rewards"] = np.zeros_like(before.owed)
        elif before is at:
            before = _afresh(at)
        before = replace(before, counted=before.counted and now.place.seqs <= before.seqs)
        at.call = call = Call("observe", None, now.place.seqs, {}, before)
        frame = self._as_seen(call, "seen", self._play(call, "observe", lambda: now, before))
        frame.place.seed = at.seed
        return frame

    def _begin_step(self, at: Place, actions: Any, only: Array | None = None) -> Call:
        """An env that has run out of steps is still in play on the server, so it is left out."""
        stepped = only if not self.max_steps else ~at.ended if only is None else only & ~at.ended
        call = super()._begin_step(at, actions, stepped)
        call.only = only
        return call

    def _finish_step(self, at: Place, call: Call) -> Frame:
        only = np.ones(self.num_envs, bool) if call.only is None else call.only
        before = replace(_afresh(at), steps=at.steps + (only & ~at.ended))
        played = self._play(call, "step", lambda: Batch._finish_step(self, at, call), before)
        reward = np.where(only[:, None], played.place.owed, np.float32(0))
        ended = at.ended | only & (played.done | self._out_of_steps(before))
        paid = self._ending(call, _moved(played, owed=played.place.owed - reward, ended=ended), ended & ~at.ended)
        if self.autoreset == "next_step" and (at.ended & only).any():
            paid = self._deal(call, paid.place, None, at.ended & only)
        frame = self._as_seen(call, "stepped", paid)
        frame["rewards"] = reward
        if self.autoreset == "same_step":
            frame["final_obs"] = frame["obs"][ended]
            if ended.any():
                new = self._as_seen(call, "dealt", self._deal(call, paid.place, None, ended))
                frame.update({name: new[name] for name in _OF_THE_NEW_EPISODE if name in new})
                frame.place = new.place
        return frame

    def _ending(self, call: Call, frame: Frame, envs: Array) -> Frame:
        """Gives the caller the last events of the episodes that have just ended in those envs."""
        if frame.place.heard is None or not envs.any():
            return frame
        parts, others = [frame.place.heard], envs & (frame["player"] != self._seat)
        if self.opponents and others.any():
            parts.append(_events.of(self._own_view(call, "ending", frame)["events"], others))
        return _moved(frame, heard=_events.ending(_events.merged(parts), envs))

    def _own_view(self, call: Call, part: str, frame: Frame) -> Frame:
        if part not in call.done:
            call.done[part] = self.view(frame.place, self._seat)
        view: Frame = call.done[part]
        return view

    def _out_of_steps(self, at: Place) -> Any:
        return at.steps >= (self.max_steps or np.inf)

    def _deal(self, call: Call, at: Place, seed: Seed, only: Array, instance: Any = None) -> Frame:
        start = call.done.setdefault("before the deal", replace(at, call=None))
        owed = np.where(only[:, None], np.float32(0), at.owed)
        dealt = replace(at, owed=owed, ended=at.ended & ~only, steps=at.steps * ~only, asked=at.asked & ~only[:, None])
        dealt.counted = False
        return self._play(call, "deal", lambda: Batch.reset(self, start, seed, only, instance), dealt)

    def _play(self, call: Call, part: str, first: Callable[[], Frame], before: Place) -> Frame:
        """Makes the first request of a part, and then plays the opponents until it is the caller's turn everywhere."""
        if part not in call.done:
            call.done[part] = self._following(first(), before)
            call.reached = call.done[part].place
        while True:
            frame: Frame = call.done[part]
            at, moving = frame.place, (frame["player"] != self._seat) & ~frame.done
            if not (self.opponents and moving.any()):
                return frame
            move = at.call or Batch._begin_step(self, at, self._ask(frame, moving), moving)
            self._send(move)
            asked = at.asked | moving[:, None] & (frame["player"][:, None] == np.arange(self.spec.players))
            call.done[part] = self._following(
                Batch._finish_step(self, at, move), replace(at, asked=asked, counted=False)
            )
            call.reached = call.done[part].place

    def _following(self, frame: Frame, before: Place) -> Frame:
        """Carries on what Python keeps count of, to the place of a server's frame."""
        heard = before.heard
        if heard is not None and not before.counted:
            events = frame["events"]
            if self.opponents:  # the caller has had the end of its last episode already
                events = _events.of(events, frame["player"] == self._seat)
                events = events[(events[:, _events.ENDED] == 0) | frame.done[events[:, _events.ENV]]]
            heard = _events.merged([heard, events])
        kept = {"ended": before.ended, "steps": before.steps, "asked": before.asked}
        return _moved(frame, owed=before.owed + frame["rewards"], heard=heard, counted=True, **kept)

    def _ask(self, frame: Frame, moving: Array) -> Array:
        actions = np.zeros(self.num_envs, np.int64)
        for opponent, seats in zip(self._askers, self._seats, strict=True):
            rows = np.flatnonzero(moving & np.isin(frame["player"], seats))
            if len(rows) and isinstance(opponent, str):
                actions[rows] = self.suggest(frame.place, opponent, stored="true")[rows]
            elif len(rows) and isinstance(opponent, Asker):
                movers = frame["player"][rows]
                ids = rows + self.num_envs * np.searchsorted(seats, movers)  # no two seats share a memory
                first = ~frame.place.asked[rows, movers]
                events = _events.for_function(frame["events"], rows) if "events" in opponent.wanted else None
                busy, self.busy = self.busy, False  # it may ask this env something
                actions[rows] = opponent(frame["obs"][rows], frame["action_mask"][rows], ids, first, events)
                self.busy = busy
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
            frame["obs"] = self._own_view(call, part, frame)["obs"]
            frame["player"] = np.full_like(played["player"], self._seat)
            frame.place.movers = frame["player"].copy()
        frame["rewards"] = np.zeros_like(played["rewards"])
        frame.pop("events", None)
        if played.place.heard is not None:
            frame["events"] = played.place.heard.copy()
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


def _afresh(at: Place) -> Place:
    """Returns the place as a new call sets out from it."""
    return replace(at, heard=None if at.heard is None else _events.NONE, counted=False)


def _moved(frame: Frame, **changes: Any) -> Frame:
    """Returns the same columns at a changed place."""
    other = Frame(frame)
    other.place = replace(frame.place, **changes)
    return other
