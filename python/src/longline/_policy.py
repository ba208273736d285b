"""Python functions that play."""

from collections.abc import Callable
from typing import Any

import numpy as np

from longline._spec import Array

Policy = Callable[[Any, Array], Any]
"""Takes a batch of observations and their masks, and returns one action for each."""


def random_actions(mask: Array, rng: np.random.Generator | None = None) -> Array:
    """Returns a uniformly random legal action for each row of a batch of masks."""
    mask = np.asarray(mask)
    counts = np.count_nonzero(mask, axis=-1)
    legal = np.flatnonzero(mask != 0)
    chosen = np.cumsum(counts).reshape(np.shape(counts)) - 1 - (rng or np.random.default_rng()).integers(counts)
    actions: Array = legal[chosen] % mask.shape[-1]
    return actions
