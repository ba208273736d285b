"""Times contestants. As a script it times one, named by JSON, in a process of its own."""

import json
import sys
from dataclasses import asdict, dataclass
from statistics import median
from time import perf_counter
from typing import Any

import contestants


@dataclass
class Timing:
    """Medians over the rounds."""

    steps_per_second: float
    call_us: float
    choose_ns: float
    """For each step."""
    actions: int
    obs_bytes: int


def _round(c: contestants.Contestant, seconds: float, most_calls: float = float("inf")) -> tuple[float, float, float]:
    steps = calls = 0
    choosing = stepping = 0.0
    while steps == 0 or (choosing + stepping < seconds and calls < most_calls):
        start = perf_counter()
        actions = c.choose()
        middle = perf_counter()
        steps += c.step(actions)
        choosing, stepping, calls = choosing + middle - start, stepping + perf_counter() - middle, calls + 1
    return steps / stepping, 1e6 * stepping / calls, 1e9 * choosing / steps


def compare(entries: list[contestants.Contestant], rounds: int, seconds: float) -> list[Timing]:
    """Times the contestants by turns, so that a slow spell of the machine falls on all alike."""
    for c in entries:
        c.step(c.choose())  # compiles
        _round(c, 10 * seconds, 200)  # spreads the envs over the course of a game
    results = zip(*([_round(c, seconds) for c in entries] for _ in range(rounds)), strict=True)
    timings = []
    for c, own in zip(entries, results, strict=True):
        rate, call, choose = map(median, zip(*own, strict=True))
        timings.append(Timing(rate, call, choose, int(c.actions), int(c.obs_bytes)))
    return timings


def build(kind: str, *args: Any) -> contestants.Contestant:
    made: contestants.Contestant = getattr(contestants, kind)(*args)
    return made


if __name__ == "__main__":
    seconds, *recipe = json.loads(sys.argv[1])
    print(json.dumps(asdict(compare([build(*recipe)], 3, seconds)[0])))
