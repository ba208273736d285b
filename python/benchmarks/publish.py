"""Runs the command, and writes tables and plots into the docs."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
ORANGE, BLUE, GREY = "#d9730d", "#16344d", "#9aa8b4"


def command(*args: object) -> list[str]:
    return [sys.executable, "-m", "longline", *map(str, args)]


def longline(*args: object, **config: object) -> Any:
    """Returns what a subcommand prints as JSON. Keyword arguments are config keys."""
    settings = [f"--set={key}={value}" for key, value in config.items()]
    return json.loads(subprocess.check_output(command(*args, *settings, "--json")))


def train(out: Path, *args: object, threads: int | None = None, resume: bool = False) -> str:
    """Runs `longline train`, and returns what it prints. Any run in the folder is resumed, or else replaced."""
    if resume and (out / "curves.png").exists():  # which a run writes at its end
        return ""
    args = ("--resume", out) if resume and (out / "checkpoint.pt").exists() else ("--out", out, "--overwrite", *args)
    environment = os.environ | dict.fromkeys(["OMP_NUM_THREADS", "LONGLINE_THREADS"] if threads else [], str(threads))
    return subprocess.check_output(command("train", *args), text=True, env=environment)


def run_parts(names: Sequence[str], *parts: Callable[[], None]) -> None:
    """Runs the parts that are named, or else all."""
    known = {part.__name__: part for part in parts}
    if unknown := set(names) - set(known):
        sys.exit(f"there is no part {unknown.pop()}: the parts are {', '.join(known)}")
    for name in names or known:
        known[name]()


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [head, ["---"] * len(head), *rows])


def rate(mean: float, interval: Sequence[float]) -> str:
    return f"{mean:.1%} ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})"


def amount(mean: float, interval: Sequence[float]) -> str:
    return f"{mean:.2f} ± {interval[1] - mean:.2f}"


def groups(report: Any, table_name: str, by: str) -> dict[Any, Any]:
    """Returns one summary of `longline report`, by key."""
    summary = next(s for s in report["summaries"] if (s["table"], s["by"]) == (table_name, by))
    return {group["key"]: group for group in summary["groups"]}


def filled(page: str, name: str, text: str) -> str:
    """Returns a page with the text between `<!-- name -->` and `<!-- end -->`."""
    pattern = re.compile(rf"(<!-- {re.escape(name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    result, count = pattern.subn(lambda found: f"{found[1]}\n{text}\n\n{found[2]}", (DOCS / page).read_text("utf-8"))
    if count != 1:
        raise LookupError(f"{page} has no place for {name!r}")
    return result


def write(page: str, name: str, text: str) -> None:
    print(text, end="\n\n", flush=True)
    (DOCS / page).write_text(filled(page, name, text), "utf-8")


def figure(panels: int, width: float = 10, height: float = 3.2, rows: int = 1) -> Any:
    """Returns the axes of a new figure, row after row."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "font.size": 9})
    return plt.subplots(rows, panels // rows, figsize=(width, height), layout="constrained", squeeze=False)[1].ravel()


def dots(axes: Any, series: Mapping[str, Mapping[Any, tuple[float, Sequence[float]]]], **labels: str) -> None:
    """Plots means with their intervals: a color for each series, and a row for each key."""
    for i, ((name, points), color) in enumerate(zip(series.items(), [BLUE, ORANGE, GREY], strict=False)):
        rows = [row + 0.22 * (i - (len(series) - 1) / 2) for row in range(len(points))]
        errors = list(zip(*((mean - low, high - mean) for mean, (low, high) in points.values()), strict=True))
        axes.errorbar([mean for mean, _ in points.values()], rows, xerr=errors, fmt="o", ms=4, color=color, label=name)
        axes.set_yticks(range(len(points)), [str(key) for key in points])
    axes.invert_yaxis()
    axes.grid(axis="x", color="#e4e9ed")
    axes.legend(frameon=False)
    axes.set(**labels)


def save(axes: Any, name: str) -> None:
    axes.figure.savefig(DOCS / "images" / name, dpi=110)
