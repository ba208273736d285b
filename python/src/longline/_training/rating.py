"""Measures a player on deals that training never saw, and says what to do with it."""

import shlex
from pathlib import Path
from typing import Any

from longline._analysis.evaluate import Evaluation, evaluate
from longline._client.errors import LonglineError
from longline._envs.single import make
from longline._training.folder import CONFIG, NETWORK, PLOT
from longline._training.run import Figures
from longline._training.settings import Settings, refusal
from longline._training.task import Task

_QUICK_GAMES = 1000


def strength(player: Any, task: Task, settings: Settings, seed: int) -> Figures:
    """Returns a quick result against each yardstick, in what the config pays for."""
    figures, games = {}, min(settings.test_games, _QUICK_GAMES)
    for bot in task.yardsticks if games else []:
        result = evaluate(player, task.spec.game, opponents=bot, config=task.spec.config, games=games, seed=seed)
        name, figure = ("score", result.mean_reward) if result.reward == "score" else ("wins", result.win_rate)
        figures[f"{name}_against_{bot}"] = figure or 0.0
    return figures


def check_fit(player: Any, task: Task) -> None:
    """Refuses a final test that the player could not play."""
    try:
        with make(task.spec.game, config=task.test_config) as env:
            env.suggest(player)
    except LonglineError as error:
        if error.code == "invalid_network":
            raise refusal(f"--test-config changes the game's sizes, so that {error.message}") from None
        raise


def final_test(player: Any, task: Task, settings: Settings) -> dict[str, Evaluation]:
    options: dict[str, Any] = {"config": task.test_config, "games": settings.test_games, "seed": settings.seed}
    rivals = task.rivals if settings.test_games else []
    return {name: evaluate(player, task.spec.game, opponents=task.players[name], **options) for name in rivals}


def verdict(results: dict[str, Evaluation], task: Task, settings: Settings) -> list[str]:
    lines = []
    for name, result in results.items():
        players, rival = len(result.by_seat), task.players[name]
        lines.append(f"On new deals{f' against {name}' if players > 1 else ''}: {result}")
        if name != settings.best_response:
            continue
        edge = f"{100 * max(result.ci95[0] - 1 / players, 0):.1f} points of win rate"
        if result.reward == "score":  # which has no even share, so the rival plays itself
            options: dict[str, Any] = {"opponents": rival, "config": task.test_config, "games": settings.test_games}
            usual = evaluate(rival[0] if isinstance(rival, list) else rival, task.spec.game, **options)
            assert result.reward_ci95
            assert usual.reward_ci95
            edge = f"{max(result.reward_ci95[0] - usual.reward_ci95[1], 0):.2f} of mean reward"
        lines.append(f"{name} can be exploited for at least {edge} (95% bound).")
    return lines


def next_steps(folder: Path, task: Task, has_network: bool) -> list[str]:
    game, network, config = task.spec.game, str(folder / NETWORK), ["--config", str(folder / CONFIG)]
    commands = {f"The curves are in {folder / PLOT}. To explore them:": ["tensorboard", "--logdir", str(folder)]}
    if has_network:
        commands["To rate the player:"] = [
            "longline",
            "arena",
            game,
            network,
            *(task.yardsticks or ["heuristic"]),
            *config,
        ]
    if has_network and task.spec.players > 1:
        commands["To play against it:"] = ["longline", "play", game, "--opponents", network, *config]
    return [f"{purpose}\n  {shlex.join(command)}" for purpose, command in commands.items()]
