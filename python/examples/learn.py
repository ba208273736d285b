"""Learns two-player Fleet with NumPy alone: a linear policy, trained by REINFORCE with Adam."""

import argparse
import time

import numpy as np
from numpy.typing import NDArray

import longline

Floats = NDArray[np.float32]


def play(envs: longline.VectorEnv, weights: Floats, rng: np.random.Generator) -> tuple[Floats, Floats, int]:
    """Plays one game in each env. Returns the policy gradient, each game's result and the steps taken."""
    obs, info = envs.reset()
    live = np.arange(envs.num_envs)
    results = np.zeros(envs.num_envs, np.float32)
    history = []
    while len(live):
        features = np.log1p(obs[live], dtype=np.float32)
        logits = np.where(info["action_mask"][live], features @ weights, -np.inf)
        chances = np.exp(logits - logits.max(1, keepdims=True))
        totals = chances.cumsum(1)
        chosen = (totals <= rng.random((len(live), 1)) * totals[:, -1:]).sum(1)
        slope = -chances / totals[:, -1:]  # of the chosen action's log-probability, by logit
        slope[np.arange(len(live)), chosen] += 1
        history.append((live, features, slope))

        actions = np.zeros(envs.num_envs, np.int64)  # a finished env ignores its action
        actions[live] = chosen
        obs, reward, terminated, truncated, info = envs.step(actions)
        results += reward
        live = np.flatnonzero(~(terminated | truncated))

    advantage = results - results.mean()
    gradient = np.zeros_like(weights)
    for rows, features, slope in history:
        gradient += features.T @ (slope * advantage[rows, None])
    return gradient, results, sum(len(rows) for rows, _, _ in history)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    # Runs seeded 0 and 1 would share nearly all their envs, so the envs' seed is drawn from the run's.
    rng = np.random.default_rng(args.seed)
    envs = longline.make_vec(
        "fleet", 512, opponents="random", config={"players": 2}, autoreset="disabled", seed=rng.integers(2**63)
    )
    weights = np.zeros((envs.game_spec.obs_size, len(envs.game_spec.actions)), np.float32)
    momentum, variance = np.zeros_like(weights), np.zeros_like(weights)

    print("Learning two-player Fleet against a random opponent.")
    start, steps, updates, next_line = time.perf_counter(), 0, 0, 0.0
    while next_line <= args.seconds:
        gradient, results, taken = play(envs, weights, rng)
        steps, updates = steps + taken, updates + 1
        momentum += 0.1 * (gradient - momentum)
        variance += 0.01 * (gradient**2 - variance)
        weights += 0.005 * momentum / (1 - 0.9**updates) / (np.sqrt(variance / (1 - 0.99**updates)) + 1e-6)

        if (elapsed := time.perf_counter() - start) >= next_line:
            next_line += args.seconds / 16
            wins = float(results.mean() + 1) / 2
            bar = "#" * round(30 * wins)
            print(f"{elapsed:5.1f} s  win rate {wins:6.1%} |{bar:<30}| {steps / elapsed:9,.0f} steps/s", flush=True)
    envs.close()


if __name__ == "__main__":
    main()
