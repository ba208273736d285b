"""Python policies as opponents."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from longline._errors import LonglineError
from longline._frame import Frame, as_actions, check_actions
from longline._observation import Observer
from longline._policy import Policy
from longline._session import Seed, Session
from longline._spec import Array

Opponents = str | Policy | Sequence[str | Policy] | None


def open_session(
    game: str, num_envs: int, opponents: Any, scaled: bool, dict_obs: bool, **options: Any
) -> tuple[Session, Observer]:
    """Returns a session in which the caller meets these opponents, and the way that it sees."""
    listed = opponents if isinstance(opponents, list | tuple) else [opponents]
    if opponents is not None and not (listed and all(isinstance(one, str) or callable(one) for one in listed)):
        raise LonglineError("invalid_request", f"opponents is {opponents!r}: give bots' names or functions, or None")
    if any(callable(opponent) for opponent in listed):
        hosted = HostedSession(game, num_envs, listed, scaled, dict_obs, **options)
        return hosted, hosted.observer
    session = Session(game, num_envs, opponents=opponents, **options)
    return session, Observer(session.spec, scaled, dict_obs)


class HostedSession(Session):
    """Gives the frames that a server gives with bots, though Python plays the other seats.

    The server plays self-play without autoreset, and `only` moves the envs in which it is an opponent's turn.
    """

    def __init__(
        self,
        game: str,
        num_envs: int,
        opponents: Sequence[str | Policy],
        scaled: bool,
        dict_obs: bool,
        autoreset: str = "next_step",
        **options: Any,
    ) -> None:
        options["copy"] = True  # one frame here is made of several from the server
        super().__init__(game, num_envs, autoreset="disabled", **options)
        self.observer = Observer(self.spec, scaled, dict_obs)
        self._mode, self._seat, others = autoreset, options.get("seat", 0), self.spec.players - 1
        if len(opponents) not in (1, others):
            self.close()
            problem = f"opponents has {len(opponents)} entries: give one, or one for each of the {others} other seats"
            raise LonglineError("invalid_request", problem)
        seats = [seat for seat in range(others + 1) if seat != self._seat]
        self._sides = [(one, seats if len(opponents) == 1 else seats[i : i + 1]) for i, one in enumerate(opponents)]
        self._owed = np.zeros((num_envs, others + 1), np.float32)  # earned, and not yet in a frame
        self._ended = np.zeros(num_envs, bool)  # the caller has been told
        self._sent = self._ended
        try:
            for opponent in opponents:
                if isinstance(opponent, str):
                    self.suggest(opponent)  # checks the name
        except LonglineError:
            self.close()
            raise

    def reset(self, seed: Seed = None, only: Array | None = None) -> Frame:
        frame = self._deal(seed, np.ones(self.num_envs, bool) if only is None else only)
        return self._finish(frame, np.zeros_like(self._owed))

    def catch_up(self) -> Frame:
        frame = super().catch_up()
        frame.reward[:] = 0
        return self._finish(self._play_opponents(frame), np.zeros_like(self._owed))

    def send(self, actions: Any, only: Array | None = None) -> None:
        super().send(actions, only)
        self._sent = np.ones(self.num_envs, bool) if only is None else only

    def receive(self) -> Frame:
        frame = self._play_opponents(super().receive())
        reward = np.where(self._sent[:, None], self._owed, 0).astype(np.float32)
        self._owed -= reward
        waiting = self._ended & self._sent
        self._ended |= frame.done & self._sent
        if self._mode == "next_step" and waiting.any():
            frame = self._deal(None, waiting)
        frame = self._finish(frame, reward)
        if self._mode == "same_step":
            frame.final_obs = frame.obs[self._ended]
            if self._ended.any():
                new = self._finish(self._deal(None, self._ended.copy()), reward)
                frame.obs, frame.mask = new.obs, new.mask
        return frame

    def transcripts(self) -> list[dict[str, Any]]:
        games = super().transcripts()
        for game in games:
            for opponent, seats in self._sides:
                name = opponent if isinstance(opponent, str) else getattr(opponent, "__name__", "policy")
                for seat in seats:
                    game["agents"][seat] = name
        return games

    def _deal(self, seed: Seed, only: Array) -> Frame:
        frame = super().reset(seed, only)
        self._owed[only], self._ended[only] = 0, False
        return self._play_opponents(frame)

    def _play_opponents(self, frame: Frame) -> Frame:
        while True:
            self._owed += frame.reward
            moving = (frame.player != self._seat) & ~frame.done
            if not moving.any():
                return frame
            actions = np.zeros(self.num_envs, np.int64)
            for opponent, seats in self._sides:
                rows = np.flatnonzero(moving & np.isin(frame.player, seats))
                if isinstance(opponent, str):
                    actions[rows] = self.suggest(opponent)[rows]
                elif len(rows):
                    mask = frame.mask[rows]
                    actions[rows] = as_actions(opponent(self.observer(frame.obs[rows], mask), mask), len(rows))
            try:
                # Under "forfeit" too: an opponent's slip must not pass for the caller's win.
                check_actions(self.spec, actions, frame.mask, moving, strict=True)
                super().send(actions, moving)
                frame = super().receive()
            except LonglineError as error:
                raise LonglineError(error.code, f"on an opponent's move, {error.message}; reset to go on") from None

    def _finish(self, frame: Frame, reward: Array) -> Frame:
        if (frame.player != self._seat).any():  # an opponent made a game's last move
            frame.obs, frame.player[:] = self.view(self._seat).obs, self._seat
        frame.reward = reward
        for flags in frame.terminated, frame.truncated, frame.illegal:
            flags &= self._ended
        return frame
