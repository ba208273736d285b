"""Sets a run up. Every mistake shows here, before anything is written."""

from contextlib import ExitStack, closing
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from longline._envs.single import make
from longline._players.network import UNRECORDED, Network
from longline._training import folder as folders
from longline._training.actors import Actors
from longline._training.agent import Agent, choose_device, dense_agent, new_network, own_agent, read_start
from longline._training.checkpoints import Policy, Progress, load_checkpoint
from longline._training.learner import Learner
from longline._training.process import torch_for_training
from longline._training.rating import check_fit
from longline._training.run import Callback, Model, Run
from longline._training.settings import Settings, as_flags, for_new_run, for_resumed_run, refusal
from longline._training.task import Task, read_task
from longline._training.trainer import Trainer

_ROLLOUT_BYTES = 1 << 28  # on a large board, fewer envs are played by default


def run_trainer(keywords: dict[str, Any], model: Model | None, callback: Callback | None) -> Run:
    given, objects = as_flags(keywords)
    if not (callback is None or callable(callback)):
        raise refusal(f"callback is {callback!r}, but must be a function")
    with ExitStack() as stack:
        if "resume" in given:
            stack.enter_context(folders.locked(folder := folders.to_resume(given["resume"])))
            saved = load_checkpoint(folder / folders.CHECKPOINT)
            settings, progress = for_resumed_run(given, saved.settings), saved.progress
        else:
            saved, settings = None, for_new_run(given, model is not None)
            progress = Progress(imitating=settings.imitate > 0)
            folders.results_to_replace(settings)
        task, device = read_task(settings, given, objects, saved), choose_device(settings.device)
        if not saved and "num_envs" not in given:
            each = (settings.rollout + 1) * (task.spec.obs_size + len(task.spec.actions))
            settings = replace(settings, num_envs=max(min(settings.num_envs, _ROLLOUT_BYTES // each), 1))
        rng = np.random.default_rng([settings.seed, progress.steps])
        shares_cores = device.type == "cpu" and model is None and not settings.url
        stack.enter_context(torch_for_training(int(rng.integers(2**62)), shares_cores))

        start: Network | Policy | None = saved.policy if saved else None
        if settings.init and not saved:
            start = read_start(objects.get(settings.init, settings.init), task.spec)
        agent, settings = (
            (own_agent(model, task.spec, start), settings) if model else _dense(start, task, settings, given)
        )
        agent.module.to(device).eval()
        check_fit(agent.player(content=None), task)
        actors = stack.enter_context(closing(Actors(task, settings, saved.pool if saved else [], rng)))

        if not settings.quiet:
            print(f"Training on {device}. The reward is {task.reward_in_words}.", flush=True)
        first = None
        if not saved:  # only a rollout shows that it is too large, or that the user's module is at fault
            began, first = perf_counter(), actors.start(agent, 0, progress.imitating)()
            progress.seconds = perf_counter() - began
            folder = stack.enter_context(folders.for_new_run(settings))
        learner = Learner(agent, settings, device, saved.optimizer if saved else None)
        return Trainer(settings, task, agent, learner, actors, progress, folder).run(first, callback)


def _dense(
    start: Network | Policy | None, task: Task, settings: Settings, given: dict[str, Any]
) -> tuple[Agent, Settings]:
    """Returns the trainer's own kind of agent. The settings take over its shape, and the meaning of its value."""
    network = start.network(task.spec.game) if isinstance(start, Policy) else start or new_network(task.spec, settings)
    kind = network.arguments()
    hidden = tuple(len(bias) for _, bias in kind["layers"][:-1])
    if given.get("hidden", hidden) != hidden or (settings.no_menu and kind["menu"]):
        raise refusal(f"{settings.init} has the layers {[*hidden]}{' and a menu' * kind['menu']}, against your flags")
    points = given.get("points_per_win") or kind["points_per_win"] or settings.points_per_win
    agent = dense_agent(network, task.spec, points if task.shaped and settings.gamma == 1 else 0)
    if kind.get("content") == UNRECORDED:  # it is refused if the default content has changed under it
        with make(task.spec.game, config=task.spec.config) as env:
            env.suggest(agent.player(content=UNRECORDED))
    return agent, replace(settings, hidden=hidden, points_per_win=points)
