"""Measures training through shared memory beside HTTP, and the memory of a long run."""

import os
import re
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median
from unittest.mock import patch

from publish import run_parts, table, train

from longline import make_vec
from longline._client import server

ENVS = 4096


def training() -> None:
    def rate(transport: str) -> int:
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, LONGLINE_TRANSPORT=transport):
            printed = train(Path(folder), "--minutes", 0.2, "--test-games", 2)
        return int(re.findall(r"([\d,]+) a second", printed)[0].replace(",", ""))

    rounds = [[rate("http"), rate("local")] for _ in range(5)]
    ratios = [local / http for http, local in rounds]
    row = [f"{median(rates):,}" for rates in zip(*rounds, strict=True)]
    row.append(f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
    print(table(["HTTP", "shared memory", "ratio (least to most)"], [row]))


def memory() -> None:
    envs = make_vec("fleet", ENVS, opponents=None)
    processes, rows = (os.getpid(), server.shared().process.pid), []
    for before, millions in pairwise((0, 1, 100, 200)):
        for _ in range((millions - before) * 10**6 // ENVS):
            envs.step(envs.suggest("random"))
        sizes = [int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024 for pid in processes]
        rows.append([f"{millions} million steps", *(f"{size:.1f}" for size in sizes)])
    print(table(["resident MiB after", "Python", "the server"], rows))


if __name__ == "__main__":
    os.environ.pop("LONGLINE_TRANSPORT", None)
    run_parts(sys.argv[1:], memory, training)
