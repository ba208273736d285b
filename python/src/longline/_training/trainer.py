"""A run from its start to its end: it plays, learns, measures and saves, again and again."""

import json
import shlex
import sys
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any

import torch

from longline._client.files import write_whole
from longline._players.network import Network
from longline._training import folder as folders
from longline._training import rating
from longline._training.actors import Actors
from longline._training.agent import Agent
from longline._training.checkpoints import Checkpoint, Progress, save_checkpoint, save_policy
from longline._training.experience import Experience
from longline._training.learner import Learner
from longline._training.log import Log
from longline._training.process import exit_on_termination
from longline._training.run import Callback, Figures, Run
from longline._training.settings import Settings, to_store
from longline._training.task import Task

_RATING_SHARE = 0.05  # of the time, at most


class Trainer:
    def __init__(
        self,
        settings: Settings,
        task: Task,
        agent: Agent,
        learner: Learner,
        actors: Actors,
        progress: Progress,
        folder: Path,
    ) -> None:
        self._settings, self._task, self._agent, self._learner = settings, task, agent, learner
        self._actors, self._progress, self._folder = actors, progress, folder
        self._saved_steps = progress.steps
        self._next_rating = progress.seconds
        self._next_save = progress.seconds + settings.save_every if progress.steps else 0

    def run(self, first: Experience | None, callback: Callback | None) -> Run:
        """`first` is a new run's first rollout."""
        settings, task, folder, progress = self._settings, self._task, self._folder, self._progress
        if first:  # so that it can be resumed from its first moment
            self._save_checkpoint()
        write_whole(folder / folders.CONFIG, json.dumps(task.config_to_keep).encode())
        self._say(f"The run's folder is {folder}.")
        if progress.steps and self._done() == 1:
            self._say("The run is at its end already. To go on, give it more --minutes or --steps.")
        try:
            with exit_on_termination(), closing(Log(folder, progress.steps, self._done(), settings.quiet)) as log:
                self._learn(first, log, callback)
        except BaseException:
            self._save_if_sound()
            self._say(f"Stopped. {self._saved_steps:,} steps are saved. To go on:\n  {self._resuming()}", sys.stderr)
            raise
        self._save_if_sound()
        return self._finish(log)

    def _done(self, more_steps: int = 0) -> float:
        """Returns the share of the run that is over. A new run learns from its first rollout, however slow."""
        settings, progress = self._settings, self._progress
        seconds = progress.seconds if progress.steps else 0
        spent = seconds if settings.steps is None else progress.steps + more_steps
        budget = 60 * settings.minutes if settings.steps is None else settings.steps
        return spent / budget if spent < budget else 1

    def _learn(self, first: Experience | None, log: Log, callback: Callback | None) -> None:
        settings, progress, wait = self._settings, self._progress, (lambda: first) if first else None
        began, steps = perf_counter() - progress.seconds, settings.num_envs * settings.rollout
        while (done := self._done()) < 1:
            experience = (wait or self._actors.start(self._agent, done, progress.imitating))()
            then = self._done(steps)
            progress.imitating &= then < settings.imitate
            wait = self._actors.start(self._agent, then, progress.imitating) if then < 1 else None
            losses = self._learner.update(experience, done)
            progress.steps += steps
            progress.seconds = perf_counter() - began
            figures = {"steps": progress.steps, "seconds": progress.seconds}
            figures |= {"steps_per_second": progress.steps / progress.seconds, **experience.figures, **losses}
            figures |= self._rate_if_due()
            if save := progress.seconds >= self._next_save:
                figures["checkpoint"] = progress.saves + 1
            log.add(figures, self._done())
            if save:
                self._save_if_sound()
            if callback and (go_on := callback(figures.copy())) is not None and not go_on:
                return

    def _rate_if_due(self) -> Figures:
        progress, began = self._progress, perf_counter()
        if progress.seconds < self._next_rating and self._done() < 1:
            return {}
        figures = rating.strength(self._agent.player(), self._task, self._settings, progress.steps)
        self._next_rating = progress.seconds + max(self._settings.save_every, (perf_counter() - began) / _RATING_SHARE)
        return figures

    def _save_if_sound(self) -> None:
        """Saves what has been learned since the last time, unless that has ruined the weights."""
        progress, finite = self._progress, all(torch.isfinite(one).all() for one in self._agent.module.parameters())
        if progress.steps == self._saved_steps or self._learner.ruined or not finite:
            return
        progress.saves += 1
        self._save_player(folders.PAST.format(progress.saves), folders.NETWORK)
        self._save_checkpoint()
        self._saved_steps, self._next_save = progress.steps, progress.seconds + self._settings.save_every

    def _save_player(self, *networks: str) -> None:
        """Saves policy.pt, and any network under those names."""
        if isinstance(player := self._agent.player(), Network):
            for name in networks:
                player.save(self._folder / name)
        save_policy(self._folder / folders.POLICY, self._agent.policy())

    def _save_checkpoint(self) -> None:
        checkpoint = Checkpoint(
            policy=self._agent.policy(),
            settings=to_store(self._settings),
            progress=self._progress,
            optimizer=self._learner.optimizer.state_dict(),
            pool=self._actors.pool,
            config=self._task.spec.config,
            test_config=self._task.test_config,
            shaped=self._task.shaped,
            players=self._task.players,
        )
        save_checkpoint(self._folder / folders.CHECKPOINT, checkpoint)

    def _resuming(self) -> str:
        if self._agent.kind is None:
            return f"longline.train(resume={str(self._folder)!r}, model=...)"
        servers = ["--url", *self._settings.url] if self._settings.url else []
        return shlex.join(["longline", "train", "--resume", str(self._folder), *servers])

    def _finish(self, log: Log) -> Run:
        folder, progress, player = self._folder, self._progress, self._agent.player()
        has_network = isinstance(player, Network)
        self._save_player(folders.NETWORK)
        log.plot()
        if progress.steps:
            self._say(f"{progress.steps:,} steps, {progress.steps / progress.seconds:,.0f} a second.")
        self._say(f"Saved {folders.POLICY}{f' and {folders.NETWORK}' * has_network} in {folder}.")
        # The test may be on other content, where a network that records its own would be refused.
        results = rating.final_test(self._agent.player(content=None), self._task, self._settings)
        verdict = rating.verdict(results, self._task, self._settings)
        for line in *verdict, *rating.next_steps(folder, self._task, has_network):
            self._say(line)
        return Run(player, folder, log.history, results)

    def _say(self, text: str, file: Any = None) -> None:
        if not self._settings.quiet:
            print(text, file=file, flush=True)
