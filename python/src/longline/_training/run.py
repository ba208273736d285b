"""`longline.train`, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from longline._analysis.evaluate import Evaluation
from longline._client.errors import extra
from longline._client.spec import Spec

Figures = dict[str, float]
Model = Callable[[Spec], Any]
Callback = Callable[[Figures], Any]


@dataclass(frozen=True)
class Run:
    """What `train` has made."""

    player: Any
    """A `Network`. With `model`, it is a function that plays with your module, which is its attribute `module`."""
    folder: Path
    history: list[Figures] = field(repr=False)
    """The figures of each update."""
    results: dict[str, Evaluation]
    """The final test, by opponent."""


def train(
    game: str | None = None, *, model: Model | None = None, callback: Callback | None = None, **settings: Any
) -> Run:
    """Trains a player by PPO, and saves it in a folder. It needs the extra `train`.

    Args:
        game: A name from `longline games`. The default is Fleet, or the game of the run that is resumed.
        model: Makes your own PyTorch module from the game's `Spec`. The module takes a batch of observations (uint8)
            and of masks (bool), and returns logits and values.
        callback: Is given the figures of each update, and ends the run by returning False.
        settings: A keyword for each flag of `longline train --help`, such as `config`, `steps`, `minutes`, `seed`,
            `out`, `device`, `opponents` and `resume`. A config may be a dict, and a player a `Network` or a function.
    """
    with extra("train"):
        from longline._training.start import run_trainer

    return run_trainer(settings | {"game": game}, model, callback)
