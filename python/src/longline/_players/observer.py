"""The forms that an observation can take."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from longline._client.spec import Array, Spec


class Observer:
    """Turns rows of bytes into observations: as they are, scaled to [0, 1], or in a dict with the mask."""

    def __init__(self, spec: Spec, scaled: bool, dict_obs: bool) -> None:
        self.scaled, self.dict_obs = scaled, dict_obs
        self._high = spec.high.astype(np.float32) if scaled else None
        self.spec = spec
        self._finished_mask = np.eye(1, len(spec.actions), dtype=np.int8)[0]

    @cached_property
    def space(self) -> spaces.Space[Any]:
        spec = self.spec
        box = (
            spaces.Box(0, 1, (spec.obs_size,), np.float32) if self.scaled else spaces.Box(0, spec.high, dtype=np.uint8)
        )
        if not self.dict_obs:
            return box
        return spaces.Dict({"observation": box, "action_mask": spaces.Box(0, 1, (len(spec.actions),), np.int8)})

    def __call__(self, obs: Array, mask: Array) -> Any:
        if self._high is not None and obs.dtype.char == "B":  # or else the server has scaled them
            obs = obs / self._high
        return {"observation": obs, "action_mask": mask.copy()} if self.dict_obs else obs

    def finals(self, rows: Array) -> Iterable[Any]:
        """Returns the last observation of each of some episodes."""
        if self.dict_obs:
            return [self(row, self._finished_mask) for row in rows]
        each: Iterable[Any] = self(rows, self._finished_mask)
        return each
