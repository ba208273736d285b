"""Plots strength against time for `longline train`, and beside it for Stable-Baselines3's MaskablePPO."""

import tempfile
from contextlib import closing
from time import perf_counter
from typing import Any

import numpy as np
import torch
from publish import BLUE, ORANGE, figure, rate, save, table, write
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import longline
import longline.sb3

SECONDS, EVERY, GAMES = 288, 15, 10_000
BOTS = "heuristic", "expert-1"
# Kalapaniikki's expert-1 needs the first content.
CONFIGS: dict[str, dict[str, Any]] = {
    "fleet": {"players": 2},
    "kalapaniikki": {"players": 2, "content": "first"},
}
RUNS = [("fleet", 0), ("fleet", 1), ("kalapaniikki", 0)]

History = list[dict[str, float]]


def rated(player: Any, game: str, games: int) -> dict[str, longline.Evaluation]:
    options: dict[str, Any] = {"config": CONFIGS[game], "games": games, "scaled": callable(player)}
    return {bot: longline.evaluate(player, game, opponents=bot, **options) for bot in BOTS}


def ours(game: str, seed: int) -> tuple[Any, History]:
    with tempfile.TemporaryDirectory() as folder:
        run = longline.train(game, config=CONFIGS[game], minutes=SECONDS / 60, seed=seed, out=folder, save_every=EVERY)
    return run.player, run.history


def maskable_ppo(game: str, seed: int) -> tuple[Any, History]:
    """It has no self-play, so it learns against `heuristic`. Its clock stops while it is rated."""
    config = CONFIGS[game] | {"reward": "margin"}
    history: History = []
    began = perf_counter()

    def play(obs: Any, mask: Any) -> Any:
        return model.predict(envs.normalize_obs(obs), action_masks=mask, deterministic=True)[0]

    def go_on(*_: Any) -> bool:
        nonlocal began
        if (seconds := perf_counter() - began) >= min(EVERY * len(history), SECONDS):
            wins = {f"wins_against_{bot}": result.win_rate for bot, result in rated(play, game, 1000).items()}
            history.append({"seconds": seconds, "steps": model.num_timesteps, **wins})
            began = perf_counter() - seconds
        return seconds < SECONDS

    def falling(_: float) -> float:
        return 4e-3 * max(1 - (perf_counter() - began) / SECONDS, 0)

    with closing(VecNormalize(longline.sb3.make_vec(game, 512, config=config, opponents="heuristic"), gamma=1)) as envs:
        tuned: dict[str, Any] = {"n_steps": 32, "batch_size": 2048, "n_epochs": 2, "gae_lambda": 0.9, "ent_coef": 0.03}
        layers = {"net_arch": [128, 128], "activation_fn": torch.nn.ReLU}
        model = MaskablePPO("MlpPolicy", envs, falling, gamma=1, policy_kwargs=layers, seed=seed, device="cpu", **tuned)
        model.learn(np.iinfo(np.int64).max, go_on)
    return play, history


def main() -> None:
    trainers = {"longline train": (ours, RUNS, BLUE), "MaskablePPO": (maskable_ppo, RUNS[:1], ORANGE)}
    titles = [("fleet", "heuristic"), ("fleet", "expert-1"), ("kalapaniikki", "expert-1")]
    rows, panels = [], figure(len(titles), height=2.8)
    for name, (learn, runs, color) in trainers.items():
        for game, seed in runs:
            player, history = learn(game, seed)
            wins = [rate(result.win_rate, result.ci95) for result in rated(player, game, GAMES).values()]
            rows.append([f"`{game}`", name, seed, f"{history[-1]['steps'] / 1e6:.0f}", *wins])
            for (shown, bot), axes in zip(titles, panels, strict=True):
                points = [(one["seconds"], one[key]) for one in history if (key := f"wins_against_{bot}") in one]
                if shown == game:
                    axes.plot(*zip(*points, strict=True), color=color, linewidth=1, label=None if seed else name)
    for (game, bot), axes in zip(titles, panels, strict=True):
        axes.set(title=f"{game}: wins against {bot}", xlabel="seconds", ylim=(0, 1.02 if bot == "heuristic" else 0.65))
        axes.grid(axis="y", color="#e4e9ed")
    panels[0].legend(frameon=False)
    head = ["game", "trainer", "seed", "million steps", *(f"wins against `{bot}`" for bot in BOTS)]
    write("training.md", "results", table(head, rows))
    save(panels[0], "learning.png")


if __name__ == "__main__":
    main()
