"""A run's figures: in a file, for TensorBoard, on a progress bar and in a plot."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from matplotlib.figure import Figure
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from longline._client.files import write_whole
from longline._training.folder import HISTORY, PLOT
from longline._training.run import Figures

_PANELS = "entropy", "kl", "value_loss", "explained_variance", "score"


class Log:
    def __init__(self, folder: Path, steps: int, done: float, quiet: bool) -> None:
        """Forgets the figures beyond so many steps, which a killed run has written after its last checkpoint."""
        self._folder, path = folder, folder / HISTORY
        self.history: list[Figures] = []
        for line in path.read_bytes().splitlines() if path.exists() else []:
            with suppress(ValueError):  # a kill may leave half a line
                self.history += [figures] if (figures := json.loads(line))["steps"] <= steps else []
        write_whole(path, "".join(f"{json.dumps(one)}\n" for one in self.history).encode())
        self._file = path.open("a", buffering=1)
        self._board = SummaryWriter(str(folder), purge_step=steps + 1)
        self._strength: Figures = {}
        shape, pause = "{l_bar}{bar}| {remaining} left{postfix}", 0.5 if sys.stderr.isatty() else 10
        self._bar = tqdm(initial=done, total=1, bar_format=shape, mininterval=pause, smoothing=0, disable=quiet)

    def add(self, figures: Figures, done: float) -> None:
        self.history.append(figures)
        print(json.dumps(figures), file=self._file)
        for name in figures.keys() - {"steps"}:
            self._board.add_scalar(name, figures[name], figures["steps"])
        self._strength |= {name: figures[name] for name in figures if "_against_" in name or name == "score"}
        rate = tqdm.format_sizeof(figures["steps_per_second"], " steps/s")
        self._bar.set_postfix_str(", ".join([rate, *_in_words(self._strength)]), refresh=False)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        self._bar.close()
        self._board.close()
        self._file.close()

    def plot(self) -> None:
        rated = sorted({name for figures in self.history for name in figures if "_against_" in name})
        panels = ({"strength": rated} if rated else {}) | {name: [name] for name in _PANELS}
        figure = Figure(figsize=(11, 6), layout="constrained")
        for i, (title, names) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(2, 3, i, title=title.replace("_", " "), xlabel="seconds")
            for name in names:
                points = [one for one in self.history if name in one]
                seconds, values = ([one[key] for one in points] for key in ("seconds", name))
                axes.plot(seconds, values, ".-" if len(points) < 50 else "-", label=name.replace("_", " "), linewidth=1)
            if names is rated:
                axes.legend(frameon=False)
        figure.savefig(self._folder / PLOT, dpi=100)


def _in_words(strength: Figures) -> list[str]:
    """Returns the results against bots, or the score in a game without opponents."""
    words = []
    for name, value in strength.items():
        measure, _, rival = name.partition("_against_")
        if rival:
            words.append(f"{value:.0%} vs {rival}" if measure == "wins" else f"score {value:.2f} vs {rival}")
    return words or [f"score {value:.2f}" for value in strength.values()]
