"""Python functions that play."""

import inspect
import sys
from collections.abc import Callable
from typing import Any

from longline._client.errors import LonglineError
from longline._client.frames import Frame, as_actions
from longline._client.spec import Array
from longline._players.observer import Observer

Policy = Callable[..., Any]
"""Takes a batch of observations and their masks, and returns one action for each.

It is also told what its keyword parameters ask for. `env_ids` says whose each row is, `first` which rows begin an
episode, and `events` what their seats have seen since they were last asked. `prompts` has each row in words, and
`game_spec` is the game's `Spec`.
"""

MEMORY = {"env_ids", "first", "events"}
"""The keywords of a function that follows whole games."""


def keywords(policy: Policy) -> set[str]:
    """Returns which of those keywords it has."""
    try:
        parameters = list(inspect.signature(policy).parameters.values())
    except (TypeError, ValueError):  # some built-in functions have no signature
        return set()
    inner = inspect.unwrap(policy)
    if hasattr(inner, "forward") and any(p.kind == p.VAR_KEYWORD for p in parameters):  # as a PyTorch module has
        return keywords(inner.forward)
    return {*MEMORY, "prompts", "game_spec"} & {
        p.name
        for i, p in enumerate(parameters)
        if p.kind == p.KEYWORD_ONLY or (i >= 2 and p.kind == p.POSITIONAL_OR_KEYWORD)
    }


def extras_for(*players: Any) -> list[str]:
    """Returns the extras that the functions among the players need."""
    return sorted({"events", "prompts"} & {name for one in players if callable(one) for name in keywords(one)})


def plays_from_menu(player: Any) -> bool:
    """Such a function takes a menu's features and offers, and returns choices."""
    return getattr(player, "plays_from_menu", False) is True


def _takes_one_argument(function: Policy) -> bool:
    parameters = (
        inspect.signature(function, follow_wrapped=False).parameters.values() if inspect.isfunction(function) else ()
    )
    return [p.kind for p in parameters] == [inspect.Parameter.POSITIONAL_OR_KEYWORD]


class Driver:
    """Calls a function with what it asks for. Opponents, `evaluate` and `arena` all go through it."""

    def __init__(self, function: Policy, observer: Observer) -> None:
        if plays_from_menu(function):
            raise LonglineError("invalid_request", "a module that plays from a menu cannot be seated as an opponent")
        if _takes_one_argument(function):
            problem = "a player takes observations and masks, but this function takes one argument"
            raise LonglineError("invalid_request", f"{problem}: if that is prompts, wrap it in longline.text.player")
        self._function, self._observer, self._wanted = function, observer, keywords(function)

    def __call__(self, rows: Frame, env_ids: Array) -> Array:
        """The rows have the columns "obs", "action_mask" and "first", and the extras that the function needs."""
        known = {"env_ids": env_ids, "game_spec": self._observer.spec}
        told = {name: known[name] if name in known else rows[name] for name in self._wanted}
        mask = rows["action_mask"]
        try:
            actions = self._function(self._observer(rows["obs"], mask), mask, **told)
        except (AttributeError, TypeError) as error:
            if hasattr(self._function, "forward") and sys.version_info >= (3, 11):
                error.add_note("longline: this module was given NumPy arrays. For tensors, use longline.as_player.")
            raise
        return as_actions(actions, len(mask))
