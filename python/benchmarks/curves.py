"""Trains the PPO example on Fleet and Kalapaniikki, and plots how it learns."""

import re
import tempfile
from pathlib import Path

from publish import ORANGE, figure, save, table, train, write
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

RUNS = {
    "fleet": [],
    "kalapaniikki": ["--config", '{"players": 2, "reward": "score"}', "--gamma", "0.99", "--minutes", "2"],
}


def main() -> None:
    rows, panels = [], figure(len(RUNS), height=2.8)
    for (game, options), axes in zip(RUNS.items(), panels, strict=True):
        with tempfile.TemporaryDirectory() as folder:
            printed = train(Path(folder), "--game", game, *options)
            points = EventAccumulator(folder).Reload().Scalars("lead_rate")
        seconds = [point.wall_time - points[0].wall_time for point in points]
        axes.plot(seconds, [point.value for point in points], color=ORANGE, linewidth=1)
        axes.set(title=game, xlabel="seconds", ylabel="games ended in the lead", ylim=(0, 1.02))
        steps, waiting = re.findall(r"([\d,]+) steps, .*; ([\d.]+%) of the time", printed)[0]
        wins = re.findall(r"against \w+: wins (.*?\))", printed)
        rows.append([f"`{game}`", f"{seconds[-1] / 60:.0f} min", steps, *wins, waiting])
    head = ["game", "trained", "steps", "wins against `random`", "against `heuristic`", "time waiting for envs"]
    write("training.md", "results", table(head, rows))
    save(panels[0], "learning.png")


if __name__ == "__main__":
    main()
