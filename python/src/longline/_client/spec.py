"""What a game looks like from outside."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from longline._client.errors import LonglineError

Array = NDArray[Any]


@dataclass(frozen=True)
class Spec:
    """A game as it is configured. Every env has one, as `game_spec`.

    Attributes:
        game, players, config: The game's name, its number of seats, and all its settings.
        rules: The goal, the course of play and the meaning of each kind of move, in words.
        actions: The name of each action, by its index.
        obs_size, fields: The bytes of an observation, and the name, offset, shape, max and doc of each part of it.
        max_score: No score is further from 0.
        extras: The names of the game's own extras.
        version: Rises whenever the same seed and actions would give other results.
        menu, state, events: Describe the game's menu for networks, and the extras "state" and "events".
    """

    game: str
    version: int
    players: int
    obs_size: int
    max_score: int
    extras: list[str]
    config: dict[str, Any] = field(repr=False)
    actions: list[str] = field(repr=False)
    fields: list[dict[str, Any]] = field(repr=False)
    menu: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """The `choices` and `fields` of the game's menu for networks, if it has one."""
    state: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The `size` and `fields` of the extra "state"."""
    events: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The `columns` of the extra "events", and its `kinds`, with their `texts` and `names`."""
    content_hash: str | None = field(default=None, repr=False, compare=False)
    """Stands for the config's `content`, in a game that has one. A `Network` can record it."""
    instances: Sequence[int] = field(default=(), repr=False, compare=False)
    """The indices of the config's own instances that it deals."""
    rules: str = field(default="", repr=False, compare=False)
    """The goal, the course of play and the meaning of each kind of move, in words."""

    def action(self, name: str) -> int:
        """Returns the index of the action with that `name`, such as "bid 5"."""
        if name not in self.actions:
            raise LonglineError("invalid_action", f"{self.game} has no action {name!r}; `actions` lists them")
        return self.actions.index(name)

    def legal(self, mask: Array) -> list[str]:
        """Returns the names of the actions that one env's `mask` allows."""
        if np.shape(mask) != (len(self.actions),):
            raise LonglineError("invalid_request", f"give one env's mask, not an array of shape {np.shape(mask)}")
        return [self.actions[action] for action in np.flatnonzero(mask)]

    def unpack(self, obs: Array | dict[str, Array]) -> dict[str, Array]:
        """Returns the parts of `obs`, one observation or a batch of them, by their fields' names.

        They are views of the same bytes, which overflow at 256. Use `astype(int)` before you calculate with them.
        """
        return _unpack(obs["observation"] if isinstance(obs, dict) else obs, self.fields)

    def unpack_state(self, state: Array) -> dict[str, Array]:
        """Returns the parts of `state`, which is the extra of that name, by names such as "seat1_hand"."""
        return _unpack(state, self.state["fields"])

    @property
    def high(self) -> Array:
        """The most that each byte of an observation can be."""
        return highest_of(self.fields)


def highest_of(fields: list[dict[str, Any]]) -> Array:
    return np.repeat([f["max"] for f in fields], [prod(f["shape"]) for f in fields]).astype(np.uint8)


def _unpack(rows: Array, fields: list[dict[str, Any]]) -> dict[str, Array]:
    return {
        f["name"]: rows[..., f["offset"] : f["offset"] + prod(f["shape"])].reshape(*rows.shape[:-1], *f["shape"])
        for f in fields
    }


def read_spec(reply: dict[str, Any]) -> Spec:
    """Keeps the keys that this release knows: a later server may send more."""
    return Spec(**{f.name: reply[f.name] for f in fields(Spec) if f.name in reply})


def has_winners(spec: Spec) -> bool:
    """A game that can be won or lost offers the reward "win". In any other, only the score counts."""
    return "reward" in spec.config
