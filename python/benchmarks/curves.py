"""Trains the PPO example on Fleet and Kalapaniikki, and plots how it learns."""

import re
import tempfile
from pathlib import Path

from publish import figure, save, table, train, write
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

RUNS = {
    "fleet": ["--seed 0", "--seed 1", "--seed 2", "--best-response heuristic --minutes 3"],
    "kalapaniikki": ["--seed 0"],
}


def main() -> None:
    rows, panels = [], figure(len(RUNS), height=2.8)
    for (game, runs), axes in zip(RUNS.items(), panels, strict=True):
        for flags in runs:
            with tempfile.TemporaryDirectory() as folder:
                printed = train(Path(folder), "--game", game, *flags.split())
                points = EventAccumulator(folder).Reload().Scalars("against_heuristic")
            seconds = [point.wall_time - points[0].wall_time for point in points]
            axes.plot(seconds, [point.value for point in points], label=flags.split(" --")[0], linewidth=1)
            steps, waiting = re.findall(r"([\d,]+) steps, .*; ([\d.]+%) of the time", printed)[0]
            wins = re.findall(r"against heuristic: wins (.*?\))", printed)[0]
            rows.append([f"`{game}`", f"`{flags}`", steps, wins, waiting])
        axes.set(title=game, xlabel="seconds", ylabel="wins against heuristic", ylim=(0, 1.02))
        axes.legend(frameon=False)
    head = ["game", "flags", "steps", "wins against `heuristic`", "time waiting for envs"]
    write("training.md", "results", table(head, rows))
    save(panels[0], "learning.png")


if __name__ == "__main__":
    main()
