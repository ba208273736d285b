"""Stable-Baselines3's vector interface, ready for MaskablePPO."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium import spaces

from longline._client.errors import LonglineError, extra, warn
from longline._client.frames import ENV, Frame
from longline._client.numbers import whole_number
from longline._client.spec import Array, has_winners
from longline._envs.adapter import METADATA, Adapter, read_options
from longline._envs.arguments import plain_seed
from longline._envs.turns import atomic

with extra("sb3"):
    from stable_baselines3.common.vec_env import VecEnv

    from longline._players.sb3_model import network

__all__ = ["make_vec", "network"]
_EACH_STEP = {"state", "events", "prompts", "final_prompts"}  # the other extras come with the end of an episode


class _VecEnv(Adapter, VecEnv, made_by="longline.sb3.make_vec"):
    _derived = ("_masks",)

    def __init__(self, game: str, num_envs: int, **options: Any) -> None:
        extras = options.get("extras") or []
        extras = [extras] if isinstance(extras, str) else [*extras]
        options |= {"copy": True}  # SB3 keeps an observation past the next step
        options["extras"] = [*dict.fromkeys([*extras, "winners"])]
        self._open(game, num_envs, options, autoreset="same_step")
        actions = spaces.Discrete(len(self.game_spec.actions))
        VecEnv.__init__(self, self._batch.num_envs, self._batch.observer.space, actions)
        self.metadata = dict(METADATA)
        self._resume()

    def seed(self, seed: Any = None) -> Any:
        return super().seed(plain_seed(seed))

    @atomic
    def reset(self) -> Any:
        (chosen,) = read_options({name: True for options in self._options for name in options}, "instance")
        instances = [options.get("instance") for options in self._options] if chosen else None
        seeds = self._seeds if any(s is not None for s in self._seeds) else None
        frame = self._batch.reset(self._batch.at, seeds, None, instances)
        self._reset_seeds()
        self._reset_options()
        return self._show(frame)

    @atomic
    def step(self, actions: Array) -> Any:
        return self._batch.turns.call_user_code(super().step, actions)

    @atomic
    def step_async(self, actions: Array) -> None:
        self._batch.at = self._batch.step_async(self._batch.at, actions)

    @atomic
    def step_wait(self) -> Any:
        at = self._batch.at
        frame = self._batch.step_wait(at)
        reward = self._batch.rewards_of_movers(at, frame)
        done, cut = frame.done, frame["truncated"] & ~frame["terminated"]
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": one} for one in cut.tolist()]
        ended = np.flatnonzero(done)
        finals = {"terminal_observation": self._batch.observer.finals(frame["final_obs"])}
        finals["illegal"] = frame["illegal"][ended].tolist()
        finals |= {name: frame[name][ended] for name in ("score", *self._batch.extras) if name not in _EACH_STEP}
        if has_winners(self.game_spec) and "winners" in frame:  # a pickle of version 1 has none
            finals["is_success"] = (frame["winners"][ended] >> at.movers[ended] & 1 == 1).tolist()
        for name, column in finals.items():
            for i, value in zip(ended.tolist(), column, strict=True):
                infos[i][name] = value
        for name in _EACH_STEP & frame.keys():
            for info, value in zip(infos, self._by_env(name, frame[name]), strict=True):
                info[name] = value
        return self._show(frame), reward, done, infos

    def _by_env(self, name: str, column: Array) -> Iterable[Array]:
        if name != "events":
            return column
        ends = np.searchsorted(column[:, ENV], np.arange(self.num_envs + 1)).tolist()
        return [column[first:last] for first, last in pairwise(ends)]

    def _show(self, frame: Frame) -> Any:
        self._batch.at, self._masks = frame.place, frame["action_mask"].astype(bool)
        return self._batch.observer(frame["obs"], frame["action_mask"])

    def action_masks(self) -> Array:
        """Returns the last frame's masks, without asking the server."""
        return self._masks

    def _get_indices(self, indices: Any) -> list[int]:
        if indices is None:
            return list(range(self.num_envs))
        n, listed = self.num_envs, indices if np.iterable(indices) else [indices]
        return [whole_number("an index", i, -n, n - 1) % n for i in listed]

    def _refuse_some(self, what: str, indices: Any) -> None:
        if len(set(self._get_indices(indices))) < self.num_envs:
            raise LonglineError(
                "invalid_request", f"{what} acts on the whole batch, so it cannot take only some indices"
            )

    @atomic
    def _reset_some(self, rows: list[int], seed: Any = None, options: Any = None) -> Any:
        (instance,) = read_options(options, "instance")
        only, seeds = np.isin(np.arange(self.num_envs), rows), None if seed is None else [seed] * self.num_envs
        return self._show(self._batch.reset(self._batch.at, seeds, only, instance))

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        rows = self._get_indices(indices)
        if method_name == "render":
            return [self._render(i) for i in rows]
        if method_name == "draw" and len(args) < 2 and "env" not in kwargs:
            draw: Any = self.draw
            return [draw(*args, env=i, **kwargs) for i in rows]
        if method_name == "reset" and (indices is not None or kwargs):
            result = self._reset_some(rows, *args, **kwargs)
        else:
            if method_name not in ("action_masks", "draw"):
                self._refuse_some(method_name, rows)
            result = getattr(self, method_name)(*args, **kwargs)
        if method_name == "reset" and isinstance(result, dict):
            return [{name: column[i] for name, column in result.items()} for i in rows]
        return [result[i] if isinstance(result, np.ndarray) else result for i in rows]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        self._refuse_some("set_attr", indices)
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        if self.render_mode != "rgb_array":
            warn(f"get_images gives images only with render_mode='rgb_array', not {self.render_mode!r}")
        return [self._render(i) for i in range(self.num_envs)]

    def close(self) -> None:
        self._batch.close()


globals()["_VecEnv"] = _VecEnv  # pickles of version 1 use this name, whatever the class is called


def make_vec(game: str, num_envs: int = 1, *, scaled: bool = True, **options: Any) -> _VecEnv:
    """Returns many games as a Stable-Baselines3 `VecEnv`, which has the `action_masks` that MaskablePPO asks for.

    Args:
        game: A name from `longline games`.
        num_envs: How many games are played at once.
        scaled: Gives observations as floats from 0 to 1. It is the default here, since SB3 would not scale them.
        **options: Those of `longline.make_vec`, but not autoreset.
    """
    return _VecEnv(game, num_envs, scaled=scaled, **options)
