"""Stable-Baselines3's vector interface, ready for MaskablePPO."""

from typing import Any

import numpy as np
from gymnasium import spaces

from longline import _pickles
from longline._base import METADATA, Adapter
from longline._errors import extra
from longline._frames import Frame
from longline._place import whole
from longline._spec import Array

with extra("sb3"):
    from stable_baselines3.common.vec_env import VecEnv

__all__ = ["make_vec"]


class _VecEnv(Adapter, VecEnv):
    _derived = ("_masks",)

    def __init__(self, game: str, num_envs: int, **options: Any) -> None:
        self._open(game, num_envs, options, autoreset="same_step")
        VecEnv.__init__(self, num_envs, self._batch.observer.space, spaces.Discrete(len(self.game_spec.actions)))
        self.metadata = dict(METADATA)
        self._resume()

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.blank, (__name__,), self.__getstate__()

    @whole
    def reset(self) -> Any:
        frame = self._batch.reset(self._at, self._seeds if any(seed is not None for seed in self._seeds) else None)
        self._reset_seeds()
        return self._show(frame)

    @whole
    def step(self, actions: Array) -> Any:
        return self._stepped(self._batch.step(self._at, actions))

    @whole
    def step_async(self, actions: Array) -> None:
        self._at = self._batch.step_async(self._at, actions)

    @whole
    def step_wait(self) -> Any:
        return self._stepped(self._batch.step_wait(self._at))

    def _stepped(self, frame: Frame) -> Any:
        reward, done = frame["rewards"].take(self._at.movers), frame.done
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": cut} for cut in frame["truncated"].tolist()]
        for i, row in zip(np.flatnonzero(done), frame["final_obs"], strict=True):
            infos[i] |= {"terminal_observation": self._batch.observer.final(row), "score": frame["score"][i]}
            infos[i] |= {name: frame[name][i] for name in self.game_spec.extras if name in frame}
        return self._show(frame), reward, done, infos

    def _show(self, frame: Frame) -> Any:
        self._at, self._masks = frame.place, frame["action_mask"].astype(bool)
        return self._batch.observer(frame["obs"], frame["action_mask"])

    def action_masks(self) -> Array:
        """Returns the last frame's masks, without asking the server."""
        return self._masks

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        result = getattr(self, method_name)(*args, **kwargs)
        by_env = isinstance(result, np.ndarray)
        return [result[i] if by_env else result for i in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return [self._render(i) for i in range(self.num_envs)]

    def close(self) -> None:
        self._batch.close()


_pickles.KINDS[__name__] = globals()["_VecEnv"] = _VecEnv  # the second is its name in pickles of version 1


def make_vec(game: str, num_envs: int = 1, *, scaled: bool = True, **options: Any) -> _VecEnv:
    """Returns an SB3 `VecEnv`. Observations are scaled unless told otherwise, since SB3 would not scale them."""
    return _VecEnv(game, num_envs, scaled=scaled, **options)
