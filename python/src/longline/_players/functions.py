"""Python functions that play."""

import inspect
from collections.abc import Callable
from typing import Any

from longline._client.errors import LonglineError
from longline._client.frames import Frame, as_actions
from longline._client.spec import Array
from longline._players.observer import Observer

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
    inner = inspect.unwrap(policy)
    if hasattr(inner, "forward") and any(p.kind == p.VAR_KEYWORD for p in parameters):  # as a PyTorch module has
        return keywords(inner.forward)
    return {"env_ids", "first", "events"} & {
        p.name
        for i, p in enumerate(parameters)
        if p.kind == p.KEYWORD_ONLY or (i >= 2 and p.kind == p.POSITIONAL_OR_KEYWORD)
    }


def listens(player: Any) -> bool:
    return callable(player) and "events" in keywords(player)


def plays_from_menu(player: Any) -> bool:
    """Such a function takes a menu's features and offers, and returns choices."""
    return getattr(player, "plays_from_menu", False) is True


class Driver:
    """Calls a function with what it asks for. Opponents, `evaluate` and `arena` all go through it."""

    def __init__(self, function: Policy, observer: Observer) -> None:
        if plays_from_menu(function):
            raise LonglineError("invalid_request", "a module that plays from a menu cannot be seated as an opponent")
        self._function, self._observer, self._wanted = function, observer, keywords(function)

    def __call__(self, rows: Frame, env_ids: Array) -> Array:
        """The rows have the columns "obs", "action_mask", "first", and "events" if the function listens."""
        told = {name: env_ids if name == "env_ids" else rows[name] for name in self._wanted}
        mask = rows["action_mask"]
        return as_actions(self._function(self._observer(rows["obs"], mask), mask, **told), len(mask))
