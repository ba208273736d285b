"""The functions that are a batch's opponents. The server seats each as a guest, and asks for its moves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from longline._client.frames import Frame, pick
from longline._client.spec import Array
from longline._players.functions import Driver, Policy
from longline._players.observer import Observer

GUEST = "guest"


class Guests:
    def __init__(self, functions: Sequence[Policy | None], others: list[int], envs: int, observer: Observer) -> None:
        """`functions` has an entry for each opponent, which is None for a bot. `others` are their seats."""
        tables = [others] if len(functions) == 1 else [[seat] for seat in others]
        self._seated = [(one, seats) for one, seats in zip(functions, tables, strict=False) if one is not None]
        self._drivers = [Driver(function, observer) for function, _ in self._seated]
        self._driver_of, self._first_id = np.zeros((2, len(others) + 1), np.int64)
        for i, (_, seats) in enumerate(self._seated):  # no two of a function's seats share a memory
            self._driver_of[seats], self._first_id[seats] = i, envs * np.arange(len(seats))

    def answer(self, rows: Frame) -> Array:
        """Returns an action for each row."""
        ids = self._first_id[rows["player"]] + rows["guests"]
        if len(self._drivers) == 1:
            return self._drivers[0](rows, ids)
        actions, drivers = np.zeros(len(ids), np.int64), self._driver_of[rows["player"]]
        for i, driver in enumerate(self._drivers):
            if (own := drivers == i).any():
                actions[own] = driver(pick(rows, own), ids[own])
        return actions

    def name_in(self, transcript: dict[str, Any]) -> dict[str, Any]:
        for function, seats in self._seated:
            for seat in seats:
                transcript["agents"][seat] = getattr(function, "__name__", "policy")
        return transcript
