"""The Gymnasium env."""

import sys
from typing import Any

import gymnasium
import numpy as np

from longline._client.frames import Frame
from longline._client.numbers import whole_number
from longline._client.spec import Array
from longline._envs import advice
from longline._envs.adapter import METADATA, GymnasiumAdapter, columns, read_options
from longline._envs.advice import Analysis, Player
from longline._envs.arguments import Seed
from longline._envs.turns import alone, whole
from longline._envs.vector import VectorEnv, forked


class Env(GymnasiumAdapter, gymnasium.Env[Any, Any], made_by="longline.make"):
    """One game. It takes the options of `make_vec`, but for `autoreset`."""

    metadata = METADATA
    _derived = ("_mask",)

    def __init__(self, game: str, **options: Any) -> None:
        self._open(game, 1, options, autoreset="disabled")
        self.observation_space = self._batch.observer.space
        self.action_space = gymnasium.spaces.Discrete(len(self.game_spec.actions))
        self._resume()

    @whole
    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        return self._reset(seed, options)

    def _reset(self, seed: int | None, options: dict[str, Any] | None) -> tuple[Any, dict[str, Any]]:
        (instance,) = read_options(options, "instance")
        frame = self._batch.reset(self._batch.at, seed, None, instance)
        super().reset(seed=None if seed is None else int(seed))
        return self._show(frame)

    @alone
    def fork(self, copies: int = 1, *, redraw: bool = False, seed: Seed = None, **options: Any) -> VectorEnv:
        """Returns so many copies of this env. docs/analysis.md describes the arguments."""
        return forked(self, np.zeros(whole_number("copies", copies, 1, 1 << 24), np.int64), redraw, seed, options)

    @whole
    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return self._step([action])

    def _step(self, actions: Any, only: Array | None = None) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        frame = self._batch.step(self._batch.at, actions, only)
        reward = frame["rewards"].item(self._batch.at.movers.item())
        obs, info = self._show(frame)
        return obs, reward, frame["terminated"].item(), frame["truncated"].item(), info

    def _show(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        self._batch.at = frame.place
        self._mask: Array = frame["action_mask"][0] != 0
        return self._spell(frame)

    def _spell(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        info: dict[str, Any] = {name: rows if name == "events" else rows[0] for name, rows in columns(frame).items()}
        # Gymnasium would batch NumPy's bool as an object, and TorchRL cannot read Python's. Both take an array.
        info["illegal"] = frame["illegal"].reshape(()) if "torchrl" in sys.modules else frame["illegal"].item()
        return self._batch.observer(frame["obs"][0], info["action_mask"]), info

    def action_masks(self) -> Array:
        """Returns the legal actions as bools, as MaskablePPO asks for them."""
        return self._mask

    @alone
    def suggest(self, bot: Player = "heuristic") -> int:
        """Returns the action that a bot, a network or a function would take. It changes nothing."""
        return int(advice.suggest(self._batch, self._batch.at, bot)[0])

    @alone
    def probabilities(self, network: Player) -> Array:
        """Returns a network's chance of each action, or any other player's. It changes nothing."""
        chances: Array = advice.probabilities(self._batch, self._batch.at, network)[0]
        return chances

    @alone
    def analyze(self, player: Player) -> Analysis:
        """Returns a player's action, with each action's probability and the position's value. It changes nothing."""
        parts = vars(advice.analyze(self._batch, self._batch.at, player))
        return Analysis(**{name: rows[0] for name, rows in parts.items() if rows is not None})

    @alone
    def menu(self) -> tuple[Array, Array]:
        """Returns the features, and the action that each choice stands for or -1. It changes nothing."""
        features, actions = self._batch.menu(self._batch.at)
        return features[0], actions[0]

    def render(self) -> Any:
        return self._render(0)

    def close(self) -> None:
        self._batch.close()


def make(game: str, **options: Any) -> Env:
    """Returns one game as a `gymnasium.Env`. docs/python.md lists the options."""
    return Env(game, **options)
