"""How well the bots of the game boxes pack. Give the folder that has the public benchmarks' files."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any

from publish import table, write

import longline

BOTS = "lowest-corner", "heuristic", "mcts"
ONLINE_GAMES = {"mcts": 400}


def processor_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def packed(files: list[Path], bot: str, **config: Any) -> tuple[list[Any], str]:
    """Returns the packings of all instances of the files, and the time of one core for each."""
    start = processor_seconds()
    with ThreadPoolExecutor(2) as pool:
        packings = [one for part in pool.map(lambda file: longline.pack(file, bot, config), files) for one in part]
    return packings, f"{1000 * (processor_seconds() - start) / len(packings):,.1f} ms"


def online(bot: str) -> str:
    games, start = ONLINE_GAMES.get(bot, 10_000), processor_seconds()
    (result,) = longline.arena("boxes", {bot: bot}, games=games)["bots"]
    fill, error = result["mean_score"] / 100, (result["score_ci95"][1] - result["mean_score"]) / 100
    return f"{fill:.1f}% ± {error:.1f}, in {1000 * (processor_seconds() - start) / games:,.1f} ms"


def main(folder: Path) -> None:
    flat, solid = (
        [folder / name.format(n) for n in numbers]
        for name, numbers in (("Class_0{}.2bp", "13579"), ("thpack{}.txt", "1357"))
    )
    rows = []
    for bot in BOTS:
        sheets, sheet_time = packed(flat, bot, goal="bins", turn="never")
        loads, load_time = packed(solid, bot, drop=False)
        bins, fill = sum(one["bins"] for one in sheets), mean(one["fill"] for one in loads)
        rows.append(
            [
                f"`{bot}`",
                online(bot),
                f"{bins:,}, in {sheet_time}",
                f"{fill:.1%}, in {load_time}",
            ]
        )
    rows.append(["the best published", "86.0%", "5,540", "96.5%"])
    write(
        "boxes.md",
        "strength",
        table(["bot", "the default config, filled", "`.2bp`, bins in all", "`thpack`, filled"], rows),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    main(**vars(parser.parse_args()))
