"""Python functions that play."""

from collections.abc import Callable
from typing import Any

import numpy as np

from longline._spec import Array

Policy = Callable[[Any, Array], Any]
"""Takes a batch of observations and their masks, and returns one action for each."""


def random_actions(mask: Array, rng: np.random.Generator | int | None = None) -> Array:
    """Returns a uniformly random legal action for each row of a batch of masks."""
    mask = np.asarray(mask)
    width = mask.shape[-1]
    legal = np.flatnonzero(mask != 0)
    starts = np.searchsorted(legal, np.arange(0, mask.size + 1, width))
    chosen = np.random.default_rng(rng).integers(starts[:-1], starts[1:])
    actions: Array = (legal[chosen] % width).reshape(mask.shape[:-1])
    return actions
