"""Measures shared memory beside HTTP and the batch alone."""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from statistics import median
from unittest.mock import patch

from publish import longline, run_parts, table, train, write
from timing import Timer, Timing, apart, compare

from longline import _server, make_vec

PAGE, ENVS = "performance.md", 4096
CASES = [
    (game, envs, copy)
    for game in ("fleet", "kalapaniikki")
    for envs, copy in ((1, True), (64, True), (ENVS, True), (ENVS, False))
]


def batch_alone(game: str, envs: int, threads: int = 2) -> Timer:
    def timer(seconds: float) -> Timing:
        flags = "--layers=batch", f"--envs={envs}", f"--threads={threads}", f"--seconds={seconds}"
        return Timing(longline("bench", game, *flags)["results"][0]["steps_per_second"], 0, 0, 0, 0)

    return timer


def together(*timers: Timer) -> Timer:
    def timer(seconds: float) -> Timing:
        with ThreadPoolExecutor(len(timers)) as pool:
            timings: list[Timing] = [*pool.map(lambda one: one(seconds), timers)]
        return Timing(sum(t.steps_per_second for t in timings), *timings[0][1:])

    return timer


def ways() -> None:
    rows = []
    for game, envs, copy in CASES:
        with ExitStack() as stack:
            recipe = ["longline_vector", game, envs, copy]
            timers = [stack.enter_context(apart(recipe, LONGLINE_TRANSPORT=way)) for way in ("http", "local")]
            timings = compare([*timers, batch_alone(game, envs)], 31, 0.1)
        rows.append([f"`{game}`", f"{envs:,}", f"`{copy}`", *(f"{t.steps_per_second:,.0f}" for t in timings)])
    write(PAGE, "ways", table(["game", "envs", "`copy`", "HTTP", "shared memory", "batch alone"], rows))


def training() -> None:
    def rate(transport: str) -> int:
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, LONGLINE_TRANSPORT=transport):
            printed = train(Path(folder), "--minutes", 0.2, "--test-games", 2)
        return int(re.findall(r"([\d,]+) a second", printed)[0].replace(",", ""))

    rounds = [[rate("http"), rate("local")] for _ in range(5)]
    ratios = [local / http for http, local in rounds]
    row = [f"{median(rates):,}" for rates in zip(*rounds, strict=True)]
    row.append(f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
    write(PAGE, "training", table(["HTTP", "shared memory", "ratio (least to most)"], [row]))


def memory() -> None:
    envs = make_vec("fleet", ENVS, opponents=None)
    processes, rows = (os.getpid(), _server.shared().process.pid), []
    for before, millions in pairwise((0, 1, 100, 200)):
        for _ in range((millions - before) * 10**6 // ENVS):
            envs.step(envs.suggest("random"))
        sizes = [int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024 for pid in processes]
        rows.append([f"{millions} million steps", *(f"{size:.1f}" for size in sizes)])
    write(PAGE, "memory", table(["resident MiB after", "Python", "the server"], rows))


if __name__ == "__main__":
    os.environ.pop("LONGLINE_TRANSPORT", None)
    run_parts(sys.argv[1:], memory, ways, training)
