"""Stable-Baselines3's vector interface, ready for MaskablePPO."""

from typing import Any

import numpy as np
from gymnasium import spaces

from longline._base import METADATA, Adapter
from longline._errors import extra
from longline._frame import Frame
from longline._spec import Array

with extra("sb3"):
    from stable_baselines3.common.vec_env import VecEnv

__all__ = ["make_vec"]


class _VecEnv(Adapter, VecEnv):
    def __init__(self, game: str, num_envs: int, **options: Any) -> None:
        self._open(game, num_envs, options, autoreset="same_step")
        VecEnv.__init__(self, num_envs, self._observe.space, spaces.Discrete(len(self.game_spec.actions)))
        self.metadata = dict(METADATA)
        self._show(self._session.catch_up())

    def reset(self) -> Any:
        frame = self._session.reset(self._seeds if any(seed is not None for seed in self._seeds) else None)
        self._reset_seeds()
        return self._show(frame)

    def step_async(self, actions: Array) -> None:
        self._session.send(actions)

    def step_wait(self) -> Any:
        frame = self._session.receive()
        assert frame.final_obs is not None
        reward, done = frame.reward[np.arange(self.num_envs), self._player], frame.done
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": cut} for cut in frame.truncated.tolist()]
        for i, row in zip(np.flatnonzero(done), frame.final_obs, strict=True):
            infos[i] |= {"terminal_observation": self._observe.final(row), "score": frame.score[i]}
            infos[i] |= {name: column[i] for name, column in frame.extras.items()}
        return self._show(frame), reward, done, infos

    def _show(self, frame: Frame) -> Any:
        self._masks, self._player = frame.mask.astype(bool), frame.player.copy()
        return self._observe(frame.obs, frame.mask)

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
        self._session.close()


def make_vec(game: str, num_envs: int = 1, *, scaled: bool = True, **options: Any) -> _VecEnv:
    """Returns an SB3 `VecEnv`. Observations are scaled unless told otherwise, since SB3 would not scale them."""
    return _VecEnv(game, num_envs, scaled=scaled, **options)
