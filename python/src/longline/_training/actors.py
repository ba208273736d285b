"""Plays the games that the learner learns from."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from longline._envs.vector import VectorEnv
from longline._training.agent import Agent
from longline._training.checkpoints import Weights
from longline._training.experience import Experience, experience_of
from longline._training.settings import Settings, searches
from longline._training.task import Task

_PAST_SELVES = 20  # checkpoints that join the pool, evenly spaced over the run


class Actors:
    """Groups of envs: those of self-play, and one for each opponent and each seat that the learner has against it."""

    def __init__(self, task: Task, settings: Settings, pool: list[Weights], rng: np.random.Generator) -> None:
        self._task, self._settings, self._rng, self.pool = task, settings, rng, pool
        self._thread = ThreadPoolExecutor(1)
        self._groups: dict[str, list[VectorEnv]] = {}
        self._pooled, self._era = int(settings.pool * settings.num_envs), -1
        sparring = int(settings.spar * settings.num_envs) if task.spec.players > 1 else 0
        own = task.players[settings.opponent] if settings.opponent else None
        seated = own if isinstance(own, list) else [own]
        self._slow = any(callable(one) or (one and searches(one.name)) for one in seated)
        self._seat("own", own, settings.num_envs - sparring - self._pooled)
        self._seat("sparring", "heuristic", sparring)

    def _seat(self, group: str, opponents: Any, count: int) -> None:
        for envs in self._groups.pop(group, []):
            envs.close()
        seats = 1 if opponents is None else self._task.spec.players
        options = {"config": self._task.training_config, "opponents": opponents, "url": self._settings.url or None}
        # A rollout against a search may take many minutes.
        # The envs' seeds are drawn, since seeds s and s+1 give nearly the same envs.
        options |= {"autoreset": "same_step", "timeout": 3600}
        self._groups[group] = [
            VectorEnv(self._task.spec.game, size, seat=seat, seed=int(self._rng.integers(2**62)), **options)
            for seat in range(seats)
            if (size := (count + seat) // seats)
        ]

    def start(self, agent: Agent, done: float, imitating: bool) -> Callable[[], Experience]:
        """Begins a rollout of every env, and returns a function that waits for it. `done` is the share of the run.

        The servers play a copy of a network, and so go on while it learns. The user's module plays only when it is
        waited for. So does a network against a function or a search, which takes long and may have to be interrupted.
        """
        if self._pooled and self._era != (era := int(done * _PAST_SELVES)):
            self._era = era
            self.pool = [*self.pool[era % 2 :], agent.policy().weights]  # which keeps the later half
            self._seat("pooled", agent.past_self(self.pool[self._rng.integers(len(self.pool))]), self._pooled)
        if agent.kind is None:
            return partial(self._play, agent.module, imitating)
        if self._slow:
            return lambda: self._play(agent.player(), imitating)
        return self._thread.submit(self._play, agent.player(), imitating).result

    def _play(self, player: Any, imitating: bool) -> Experience:
        teacher = "heuristic" if imitating else None
        every = [envs for group in self._groups.values() for envs in group]
        rollouts = [envs.rollout(player, self._settings.rollout, teacher=teacher) for envs in every]
        return experience_of(rollouts, len(self._groups["own"]), self._task, self._settings, self._rng)

    def close(self) -> None:
        self._thread.shutdown()
        for group in self._groups.values():
            for envs in group:
                envs.close()
