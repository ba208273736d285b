"""Measures forks, the search example that is built on them, and NashConv. Name some of the parts to redo only those."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import mean, median
from time import perf_counter
from typing import Any

import numpy as np
from publish import ROOT, command, rate, run_parts, table, write

import longline

PAGE, ENVS = "auction.md", 4096


def timed(call: Any, *args: Any, **options: Any) -> tuple[Any, float]:
    start = perf_counter()
    return call(*args, **options), 1000 * (perf_counter() - start)


def fork_and_step(env: longline.Env, rng: np.random.Generator) -> list[float]:
    forks, fork = timed(env.fork, ENVS, redraw=True, autoreset="next_step")
    (_, info), observe = timed(forks.observe)
    steps = []
    for _ in range(101):
        (*_, info), step = timed(forks.step, longline.random_actions(info["action_mask"], rng))
        steps.append(step)
    forks.close()
    later = mean(steps[4:])
    return [fork, observe, steps[0], later, fork / later, (fork + sum(steps[:4]) - 4 * later) / later]


def forks() -> None:
    rows, rng = [], np.random.default_rng(0)
    for players in 2, 4:
        env, rounds = longline.make("fleet", config={"players": players}, opponents=None), []
        for seed in range(31):  # from the first move to late in a game
            env.reset(seed=seed)
            for _ in range(2 * players * seed):
                env.step(env.suggest())
            rounds.append(fork_and_step(env, rng))
        rows.append([players, *(f"{median(column):.1f}" for column in zip(*rounds, strict=True))])
    head = [
        "players",
        "fork, ms",
        "`observe`, ms",
        "first step, ms",
        "later steps, ms",
        "fork, in steps",
        "with set-up",
    ]
    print(table(head, rows))


def search() -> None:
    def play(seed: int) -> tuple[float, float]:
        example = ROOT / "python" / "examples" / "search.py"
        printed = subprocess.check_output([sys.executable, example, f"--games={games}", f"--seed={seed}"], text=True)
        won, pace = re.findall(r"won ([\d.]+) of \d+, at (\d+) ms", printed)[-1]
        return float(won), float(pace)

    games = 30
    with ThreadPoolExecutor(2) as pool:  # so each has one core
        wins, paces = zip(*pool.map(play, range(2)), strict=True)
    results = {"win_rate": [[min(max(sum(wins) - i, 0), 1)] for i in range(2 * games)]}
    found = json.loads(subprocess.check_output(command("estimate"), input=json.dumps(results), text=True))["win_rate"]
    row = [2 * games, rate(found["mean"], found["ci95"]), f"{mean(paces):.0f}"]
    print(table(["games", "wins against `heuristic`", "ms a move"], [row]))


def nash_conv() -> None:
    players = {
        "`random`": "random",
        "`heuristic`": "heuristic",
        "a function that bids half its value": lambda obs, mask: obs[:, 0] // 2 + 1,
    }
    cases = [
        (2, 100, 1, 0),
        (3, 100, 1, 0),
        (3, 64, 1, 1),
        (3, 64, 1, 2),
        (4, 64, 1, 1),
        (3, 10, 2, 1),
        (3, 10, 2, 2),
        (3, 32, 2, 1),
    ]
    rows = []
    for *sizes, which in cases:
        config, name = dict(zip(("players", "values", "lots"), sizes, strict=True)), [*players][which]
        rows.append([*sizes, name, f"{timed(longline.nash_conv, players[name], 'auction', config)[1] / 1000:.2f}"])
    write(PAGE, "nash_conv", table(["players", "values", "lots", "all play as", "seconds"], rows))


if __name__ == "__main__":
    run_parts(sys.argv[1:], forks, search, nash_conv)
