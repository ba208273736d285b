"""Python functions that play."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from longline._frames import as_actions
from longline._observer import Observer
from longline._spec import Array

Policy = Callable[..., Any]
"""Takes a batch of observations and their masks, and returns one action for each.

If it has the keyword parameters `env_ids` or `first`, it is told whose each row is, and which begin an episode.
"""


class Asker:
    """Calls a policy with what it asks for."""

    def __init__(self, policy: Policy, observer: Observer) -> None:
        self._policy, self._observer = policy, observer
        try:
            parameters = list(inspect.signature(policy).parameters.values())
        except (TypeError, ValueError):  # some built-in functions have no signature
            parameters = []
        self._wanted = {
            p.name
            for i, p in enumerate(parameters)
            if p.kind == p.KEYWORD_ONLY or (i >= 2 and p.kind == p.POSITIONAL_OR_KEYWORD)
        }

    def __call__(self, obs: Array, mask: Array, env_ids: Array, first: Array) -> Array:
        told = {name: rows for name, rows in (("env_ids", env_ids), ("first", first)) if name in self._wanted}
        return as_actions(self._policy(self._observer(obs, mask), mask, **told), len(mask))


def random_actions(mask: Array, rng: np.random.Generator | int | None = None) -> Array:
    """Returns a uniformly random legal action for each row of a batch of masks."""
    mask = np.asarray(mask)
    width = mask.shape[-1]
    legal = np.flatnonzero(mask != 0)
    starts = np.searchsorted(legal, np.arange(0, mask.size + 1, width))
    chosen = np.random.default_rng(rng).integers(starts[:-1], starts[1:])
    actions: Array = (legal[chosen] % width).reshape(mask.shape[:-1])
    return actions
