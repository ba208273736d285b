"""Flat Monte Carlo search on forks: try each legal action in many redrawn worlds, and let a bot play on."""

import argparse
import time
from contextlib import closing
from typing import Any

import numpy as np

import longline


def choose(env: longline.Env, info: dict[str, Any], playouts: int, rng: np.random.Generator) -> int:
    legal, seat = np.flatnonzero(info["action_mask"]), info["player"]
    worlds = max(playouts // len(legal), 1)
    # Every action meets the same worlds and the same luck, so their differences stand out from the noise.
    seeds = np.tile(rng.integers(2**63, size=worlds), len(legal))
    with closing(env.fork(len(seeds), redraw=True, seed=seeds, opponents="heuristic", copy=False)) as forks:
        _, _, terminated, truncated, info = forks.step(legal.repeat(worlds))
        while not (terminated | truncated).all():
            _, _, terminated, truncated, info = forks.step(forks.suggest("heuristic"))
        rivals = np.delete(info["score"], seat, 1).max(1, initial=0)
        leads = (info["score"][:, seat] - rivals).reshape(len(legal), worlds)
    return int(legal[leads.mean(1).argmax()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--game", default="fleet", help="a game for two")
    parser.add_argument("--opponent", default="heuristic", help="a bot or a network")
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--playouts", type=int, default=1024, help="for each move")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    env = longline.make(args.game, config={"players": 2, "reward": "win"}, opponents=args.opponent)
    rng, won, moves, start = np.random.default_rng(args.seed), 0.0, 0, time.perf_counter()
    for game in range(1, args.games + 1):
        (_, info), over = env.reset(seed=int(rng.integers(2**63))), False
        while not over:
            _, reward, terminated, truncated, info = env.step(choose(env, info, args.playouts, rng))
            over, moves = terminated or truncated, moves + 1
        won += (reward + 1) / 2 * terminated
        pace = 1000 * (time.perf_counter() - start) / moves
        print(f"{info['score'][0]} to {info['score'][1]}: won {won:g} of {game}, at {pace:.0f} ms a move", flush=True)


if __name__ == "__main__":
    main()
