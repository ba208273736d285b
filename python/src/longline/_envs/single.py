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
from longline._envs.turns import atomic, locked
from longline._envs.vector import VectorEnv, forked


class Env(GymnasiumAdapter, gymnasium.Env[Any, Any], made_by="longline.make"):
    """One game. `longline.make` describes the arguments."""

    metadata = METADATA
    _derived = ("_mask",)

    def __init__(self, game: str, **options: Any) -> None:
        self._open(game, 1, options, autoreset="disabled")
        self.observation_space = self._batch.observer.space
        self.action_space = gymnasium.spaces.Discrete(len(self.game_spec.actions))
        self._resume()

    @atomic
    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Deals the game of that `seed`, and returns its observation and info. `options` may choose an "instance"."""
        return self._reset(seed, options)

    def _reset(self, seed: int | None, options: dict[str, Any] | None) -> tuple[Any, dict[str, Any]]:
        (instance,) = read_options(options, "instance")
        frame = self._batch.reset(self._batch.at, seed, None, instance)
        super().reset(seed=None if seed is None else int(seed))
        return self._show(frame)

    @locked
    def fork(self, copies: int = 1, *, redraw: bool = False, seed: Seed = None, **options: Any) -> VectorEnv:
        """Returns a vector env of copies, for a search to play on in. Its `observe` gives their observations.

        Args:
            copies: How many to make.
            redraw: Shuffles again all that the seat to move cannot see. Otherwise a copy has its source's future.
            seed: Decides that shuffle. Copy i gets seed + i, or a list gives each its own.
            **options: Those of `make_vec` that are to differ, but for config, record, url, token and timeout.
        """
        return forked(self, np.zeros(whole_number("copies", copies, 1, 1 << 24), np.int64), redraw, seed, options)

    @atomic
    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Takes `action`, which is an index, and returns (observation, reward, terminated, truncated, info)."""
        return self._step([action])

    def _step(self, actions: Any, only: Array | None = None) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        frame = self._batch.step(self._batch.at, actions, only)
        reward = frame["rewards"].item(self._batch.at.movers.item())
        obs, info = self._show(frame)
        return obs, reward, frame["terminated"].item(), frame["truncated"].item(), info

    def _show(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        self._batch.at = frame.place
        self._mask: Array = frame["action_mask"][0] != 0
        return self._obs_and_info(frame)

    def _obs_and_info(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        info: dict[str, Any] = {name: rows if name == "events" else rows[0] for name, rows in columns(frame).items()}
        # Gymnasium would batch NumPy's bool as an object, and TorchRL cannot read Python's. Both take an array.
        info["illegal"] = frame["illegal"].reshape(()) if "torchrl" in sys.modules else frame["illegal"].item()
        return self._batch.observer(frame["obs"][0], info["action_mask"]), info

    def action_masks(self) -> Array:
        """Returns the legal actions as bools, as MaskablePPO asks for them."""
        return self._mask

    @locked
    def suggest(self, bot: Player = "heuristic") -> int:
        """Returns the action that `bot`, a bot's name, a network or a function, would take."""
        return int(advice.suggest(self._batch, self._batch.at, bot)[0])

    @locked
    def probabilities(self, network: Player) -> Array:
        """Returns the chance that `network`, or any other player, gives each action."""
        chances: Array = advice.probabilities(self._batch, self._batch.at, network)[0]
        return chances

    @locked
    def analyze(self, player: Player) -> Analysis:
        """Returns what `player`, a bot, a network or a function, thinks of the position, as an `Analysis`."""
        parts = vars(advice.analyze(self._batch, self._batch.at, player))
        return Analysis(**{name: rows[0] for name, rows in parts.items() if rows is not None})

    @locked
    def menu(self) -> tuple[Array, Array]:
        """Returns the features, and the action that each choice stands for or -1. It changes nothing."""
        features, actions = self._batch.menu(self._batch.at)
        return features[0], actions[0]

    def render(self) -> Any:
        """Returns a text or an RGB array, as `render_mode` says."""
        return self._render(0)

    def close(self) -> None:
        """Ends the session on the server."""
        self._batch.close()


def make(game: str, **options: Any) -> Env:
    """Returns one game as a `gymnasium.Env`.

    Args:
        game: A name from `longline games`, such as "fleet".
        **options: Those of `longline.make_vec`, such as config, opponents and seed, but not autoreset.
    """
    return Env(game, **options)
