"""Python functions that play."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from longline._errors import LonglineError
from longline._frames import as_actions
from longline._observer import Observer
from longline._spec import Array

Policy = Callable[..., Any]
"""Takes a batch of observations and their masks, and returns one action for each.

If it has the keyword parameters `env_ids`, `first` or `events`, it is told whose each row is, which begin an episode,
and what their seats have seen since they were last asked.
"""


def keywords(policy: Policy) -> set[str]:
    """Returns which of those three it has."""
    try:
        parameters = list(inspect.signature(policy).parameters.values())
    except (TypeError, ValueError):  # some built-in functions have no signature
        return set()
    if hasattr(policy, "forward") and any(p.kind == p.VAR_KEYWORD for p in parameters):  # as a PyTorch module has
        return keywords(policy.forward)
    return {"env_ids", "first", "events"} & {
        p.name
        for i, p in enumerate(parameters)
        if p.kind == p.KEYWORD_ONLY or (i >= 2 and p.kind == p.POSITIONAL_OR_KEYWORD)
    }


def listens(player: Any) -> bool:
    return callable(player) and "events" in keywords(player)


class Asker:
    """Calls a policy with what it asks for."""

    def __init__(self, policy: Policy, observer: Observer) -> None:
        self._policy, self._observer, self.wanted = policy, observer, keywords(policy)

    def __call__(self, obs: Array, mask: Array, env_ids: Array, first: Array, events: Array | None) -> Array:
        told = {"env_ids": env_ids, "first": first, "events": events}
        actions = self._policy(self._observer(obs, mask), mask, **{name: told[name] for name in self.wanted})
        return as_actions(actions, len(mask))


def random_actions(mask: Array, rng: np.random.Generator | int | None = None) -> Array:
    """Returns a uniformly random legal action for each row of a batch of masks."""
    mask = np.asarray(mask)
    width = mask.shape[-1]
    legal = np.flatnonzero(mask != 0)
    starts = np.searchsorted(legal, np.arange(0, mask.size + 1, width))
    if (empty := starts[:-1] == starts[1:]).any():
        row = "the mask" if mask.ndim == 1 else f"row {empty.argmax()} of the masks"
        raise LonglineError("invalid_request", f"{row} has no legal action, as that of a seat that is not to move")
    chosen = np.random.default_rng(rng).integers(starts[:-1], starts[1:])
    actions: Array = (legal[chosen] % width).reshape(mask.shape[:-1])
    return actions
