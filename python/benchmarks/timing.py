"""Times contestants. As a script it holds one, named by JSON, and times a round for each line that it reads."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import contestants


class Timing(NamedTuple):
    steps_per_second: float
    call_us: float
    choose_ns: float
    """For each step."""
    actions: int
    obs_bytes: int

    @property
    def whole_loop(self) -> float:
        """The steps a second with the choice of actions."""
        return 1 / (1 / self.steps_per_second + self.choose_ns / 1e9)


Timer = Callable[[float], Timing]
"""Times a round of so many seconds."""


def here(c: contestants.Contestant) -> Timer:
    def timer(seconds: float, most_calls: float = float("inf")) -> Timing:
        steps = calls = 0
        choosing = stepping = 0.0
        while steps == 0 or (choosing + stepping < seconds and calls < most_calls):
            start = perf_counter()
            actions = c.choose()
            middle = perf_counter()
            steps += c.step(actions)
            choosing, stepping, calls = choosing + middle - start, stepping + perf_counter() - middle, calls + 1
        return Timing(
            steps / stepping, 1e6 * stepping / calls, 1e9 * choosing / steps, int(c.actions), int(c.obs_bytes)
        )

    c.step(c.choose())  # compiles
    timer(2, 200)  # spreads the envs over the course of a game
    return timer


@contextmanager
def apart(recipe: Sequence[Any], **environment: str) -> Iterator[Timer]:
    """Holds a contestant in a process of its own. The recipe is the name of its function, and the arguments."""
    command = [sys.executable, __file__, json.dumps(recipe)]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, env=os.environ | environment) as process:

        def timer(seconds: float) -> Timing:
            assert process.stdout is not None
            print(seconds, file=process.stdin, flush=True)
            return Timing(*json.loads(process.stdout.readline()))

        timer(0)
        yield timer


def together(*timers: Timer) -> Timer:
    def timer(seconds: float) -> Timing:
        with ThreadPoolExecutor(len(timers)) as pool:
            timings: list[Timing] = [*pool.map(lambda one: one(seconds), timers)]
        first = timings[0]
        rate = sum(t.steps_per_second for t in timings)
        return first._replace(steps_per_second=rate, choose_ns=first.choose_ns / len(timers))

    return timer


def compare(timers: Sequence[Timer], rounds: int, seconds: float) -> list[Timing]:
    """Returns medians over rounds by turns, so that a slow spell of the machine falls on all alike."""
    results = zip(*([timer(seconds) for timer in timers] for _ in range(rounds)), strict=True)
    return [Timing._make(map(median, zip(*own, strict=True))) for own in results]


def build(kind: str, *args: Any) -> contestants.Contestant:
    made: contestants.Contestant = getattr(contestants, kind)(*args)
    return made


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):  # some peers greet
        own = here(build(*json.loads(sys.argv[1])))
    for line in sys.stdin:
        print(json.dumps(own(float(line))), flush=True)
