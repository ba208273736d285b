"""Measures Backpack and its solver. Name some of the parts to redo only those.

If ORLIB names the OR-Library's ngcutap.txt, its first twelve problems are solved too.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from publish import DOCS, run_parts, table, write
from timing import apart, compare

import longline
from longline._client.binary import BINARY

PAGE, ENVS = "backpack.md", 4096
Problem = tuple[int, int, list[list[int]]]
"""A sheet's length and width, and each kind's length, width, least and most copies, and value."""


def cpu_time(call: Callable[[], Any]) -> tuple[Any, float]:
    def used() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    start = used()
    return call(), used() - start


def random_problem(rng: Random, length: int, width: int, kinds: int) -> Problem:
    """A piece has up to a quarter of the sheet, up to three copies, and is worth 1 to 3 for each square."""
    pieces = []
    for _ in range(kinds):
        area, across = rng.uniform(0, length * width / 4), rng.randint(1, length)
        down = min(max(round(area / across), 1), width)
        pieces.append([across, down, 0, rng.randint(1, 3), round(across * down * rng.uniform(1, 3))])
    return length, width, pieces


def published(path: str) -> list[Problem]:
    numbers, problems = map(int, Path(path).read_text("ascii").split()[1:]), []
    for _ in range(12):
        kinds, length, width = next(numbers), next(numbers), next(numbers)
        problems.append((length, width, [[next(numbers) for _ in range(5)] for _ in range(kinds)]))
    return problems


def ours(problem: Problem) -> int:
    length, width, pieces = problem
    numbers = [1, len(pieces), length, width, *(number for piece in pieces for number in piece)]
    text = " ".join(map(str, numbers))
    best = json.loads(subprocess.check_output([BINARY, "solve", "--json", "--budget=0", "-"], input=text, text=True))
    assert best["proved"]
    return int(best["value"])


def cp_sat(problem: Problem) -> int:
    """Optional intervals that may not overlap, with a bound on their area, and copies taken in order."""
    from ortools.sat.python import cp_model

    length, width, pieces = problem
    model = cp_model.CpModel()
    xs: list[Any] = []
    ys: list[Any] = []
    taken: list[tuple[Any, int, int]] = []
    for across, down, _, most, value in pieces:
        for copy in range(most):
            used = model.new_bool_var("")
            for intervals, side, size in (xs, length, across), (ys, width, down):
                start = model.new_int_var(0, side - size, "")
                intervals.append(model.new_optional_fixed_size_interval_var(start, size, used, ""))
            if copy:
                model.add_implication(used, taken[-1][0])
            taken.append((used, across * down, value))
    model.add_no_overlap_2d(xs, ys)
    model.add(sum(used * area for used, area, _ in taken) <= length * width)
    model.maximize(sum(used * value for used, _, value in taken))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    return round(float(solver.objective_value))


def rectangles() -> None:
    sizes = [(*sheet, kinds) for sheet in [(10, 10), (15, 10), (20, 20), (30, 30)] for kinds in (5, 7, 10)]
    sets = {"the OR-Library's": published(os.environ["ORLIB"])} if "ORLIB" in os.environ else {}
    rng = Random(0)
    sets["random, of those sizes"] = [random_problem(rng, *size) for size in sizes * 10]
    cp_sat(random_problem(rng, 5, 5, 1))  # imports it
    rows = []
    for name, problems in sets.items():
        runs = [[cpu_time(partial(solve, problem)) for solve in (ours, cp_sat)] for problem in problems]
        assert all(one[0] == other[0] for one, other in runs), "the two disagree"
        seconds = [[time for _, time in own] for own in zip(*runs, strict=True)]
        rows.append([name, len(problems), *(f"{sum(own):.2f} ({max(own):.2f})" for own in seconds)])
    write(PAGE, "rectangles", table(["problems", "how many", "Longline", "CP-SAT"], rows))


def counting() -> None:
    pentominoes = json.loads(
        subprocess.check_output(
            [BINARY, "games", "backpack", "--json", f"--set=instances={DOCS / 'samples' / 'pentominoes.yaml'}"]
        )
    )["config"]["instances"][0]["pieces"]
    puzzles = {
        "6 by 10": {"board": ["#" * 10] * 6, "pieces": pentominoes},
        "8 by 8, with the 2 by 2 square": {"board": ["#" * 8] * 8, "pieces": [*pentominoes, {"shape": ["##", "##"]}]},
    }
    rows = []
    for name, puzzle in puzzles.items():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "puzzle.json")).write_text(json.dumps(puzzle), "utf-8")
            count = partial(subprocess.check_output, [BINARY, "solve", "--count", "--json", path])
            rounds = [cpu_time(count) for _ in range(5)]
        (ways,) = {json.loads(printed)["count"] for printed, _ in rounds}
        rows.append([name, f"{ways:,}", f"{median(time for _, time in rounds):.2f}"])
    write(PAGE, "counting", table(["the twelve pentominoes on", "ways", "seconds"], rows))


def stepping() -> None:
    def square(source: str, side: int, **more: Any) -> dict[str, Any]:
        return {"source": source, "width": side, "height": side, **more}

    cases = {
        "`day`": {},
        "`planted`, 5 by 5": square("planted", 5),
        "`random`, 8 by 8, online": square("random", 8, lookahead=0),
        "`random`, 10 by 10, online": square("random", 10, lookahead=0),
    }
    with ExitStack() as stack:
        timers = [stack.enter_context(apart(["longline_vector", "backpack", ENVS, True, c])) for c in cases.values()]
        rates = [f"{timing.steps_per_second:,.0f}" for timing in compare(timers, 21, 0.1)]
    print(table(["config", "steps a second"], zip(cases, rates, strict=True)))


def growth() -> None:
    rows = []
    for side in 8, 16, 32:
        bars = [{"shape": ["#" * (side // 2)] * (side // 4), "count": 4}, {"shape": ["##.", ".##"], "count": 28}]
        config = {"lookahead": 0, "instances": {"board": ["#" * side] * side, "pieces": bars}}
        with (
            apart(["longline_vector", "backpack", 256, False, config]) as timer,
            longline.make("backpack", config=config) as env,
        ):
            timing, frame = compare([timer], 11, 0.1)[0], env.game_spec.obs_size + len(env.game_spec.actions)
        nanoseconds = 1e9 / timing.steps_per_second
        rows.append(
            [
                f"{side} by {side}",
                f"{timing.actions:,}",
                f"{nanoseconds / timing.actions:.2f}",
                f"{frame / timing.actions:.2f}",
            ]
        )
    print(
        table(["board", "actions", "ns a step, for each action", "bytes of a frame, likewise"], rows),
    )


if __name__ == "__main__":
    run_parts(sys.argv[1:], rectangles, counting, stepping, growth)
