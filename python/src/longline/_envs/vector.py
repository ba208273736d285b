"""The Gymnasium vector env."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from longline._client.errors import LonglineError, warn
from longline._client.frames import Frame
from longline._client.numbers import check_temperature, whole_number
from longline._client.spec import Array
from longline._envs import advice
from longline._envs import rollout as rollouts
from longline._envs.adapter import METADATA, Adapter, GymnasiumAdapter, columns, read_options
from longline._envs.advice import Analysis, Player
from longline._envs.arguments import Seed, plain_seed
from longline._envs.fork import fork
from longline._envs.place import Place
from longline._envs.rollout import Rollout
from longline._envs.turns import atomic, locked
from longline._players.network import Bot, is_bot

_MODES = {mode.name.lower(): mode for mode in AutoresetMode}

Step = tuple[Any, Array, Array, Array, dict[str, Any]]


class VectorEnv(GymnasiumAdapter, gymnasium.vector.VectorEnv[Any, Any, Any], made_by="longline.make_vec"):
    """Many games that are stepped as one. `longline.make_vec` describes the arguments."""

    metadata = METADATA
    _derived = ("_everywhere",)

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        autoreset: str | AutoresetMode = "next_step",
        autoreset_mode: str | AutoresetMode | None = None,
        **options: Any,
    ) -> None:
        asked = autoreset_mode or autoreset  # the server's name, and Gymnasium's
        if autoreset_mode and autoreset != "next_step" and _name_of(autoreset) != _name_of(autoreset_mode):
            warn(f"autoreset={autoreset!r} is ignored, since autoreset_mode is {autoreset_mode!r}")
        self._open(game, num_envs, options | {"autoreset": _known_name(asked)})
        self._set_up()

    def _set_up(self) -> None:
        self.num_envs = self._batch.num_envs
        self.autoreset_mode = _MODES[self._batch.created["autoreset"]]
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self._resume()

    # These are made when they are first used, since that takes longer than a fork.
    @cached_property
    def single_observation_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return self._batch.observer.space

    @cached_property
    def single_action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return gymnasium.spaces.Discrete(len(self.game_spec.actions))

    @cached_property
    def observation_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_observation_space, self.num_envs)

    @cached_property
    def action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return batch_space(self.single_action_space, self.num_envs)

    def _resume(self) -> None:
        self._everywhere = np.ones(self.num_envs, bool)  # no frame is fetched here, since the first step fetches one

    @atomic
    def reset(self, *, seed: Seed = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Deals new games, and returns their observations and info.

        Args:
            seed: Env i gets seed + i, or a list gives each env its own.
            options: "reset_mask" has a bool for each env, and resets only those. "instance" chooses among the config's
                `instances`, by one index for all envs or a list.
        """
        only, instance = read_options(options, "reset_mask", "instance")
        return self._reset(seed, self._some("reset_mask", only), instance)

    def _reset(self, seed: Seed, only: Array | None, instance: Any) -> tuple[Any, dict[str, Any]]:
        frame = self._batch.reset(self._batch.at, seed, only, instance)
        if isinstance(seed := plain_seed(seed), int):
            super().reset(seed=seed)
        return self._show(frame)

    def _some(self, name: str, envs: Any) -> Array | None:
        only = None if envs is None else np.array(envs)
        if only is not None and (only.shape != (self.num_envs,) or only.dtype != bool):
            raise LonglineError("invalid_request", f"{name} must be {self.num_envs} bools")
        return only

    @locked
    def fork(self, indices: Any = None, *, redraw: bool = False, seed: Seed = None, **options: Any) -> "VectorEnv":
        """Returns a new vector env of copies, for a search to play on in. Its `observe` gives their observations.

        Args:
            indices: The envs to copy, in any order and with repeats. By default all are copied.
            redraw: Shuffles again all that the seat to move cannot see. Otherwise a copy has its source's future.
            seed: Decides that shuffle. Copy i gets seed + i, or a list gives each its own.
            **options: Those of `make_vec` that are to differ, but for config, record, url, token and timeout.
        """
        return forked(self, indices, redraw, seed, options)

    @atomic
    def step(self, actions: Any, only: Any = None) -> Step:
        """Takes an action in each env, and returns (observations, rewards, terminated, truncated, info).

        Args:
            actions: An action's index for each env. `longline.RESIGN` forfeits that game.
            only: A bool for each env. Those where it is false stay as they are, and pay 0.
        """
        at = self._batch.at
        return self._stepped(at, self._batch.step(at, actions, None if only is None else self._some("only", only)))

    @atomic
    def step_async(self, actions: Any, only: Any = None) -> None:
        """Starts a step with the `actions` and `only` of `step`. The server works on it until `step_wait`."""
        self._batch.at = self._batch.step_async(self._batch.at, actions, self._some("only", only))

    @atomic
    def step_wait(self) -> Step:
        """Returns what `step` would have."""
        at = self._batch.at
        return self._stepped(at, self._batch.step_wait(at))

    def rollout(self, player: Any, steps: int, temperature: float = 1, teacher: Bot | None = None) -> Rollout:
        """Plays many steps of every env, and returns them as a `Rollout`. It needs autoreset="same_step".

        Args:
            player: The bot, network, PyTorch module or function that takes your seats.
            steps: How many steps each env takes.
            temperature: At 1 a network or module samples its actions, and at 0 it takes the likeliest.
            teacher: A bot or network whose own choices are returned as `taught`.
        """
        steps, temperature = whole_number("steps", steps, 1), check_temperature(temperature)
        if is_bot(player) and not self._batch.functions:
            return Rollout(**self._roll(player, steps, temperature, teacher))
        if not (is_bot(player) or callable(player)):
            problem = f"the player is {player!r}, but must be a bot, a PyTorch module or a function"
            raise LonglineError("invalid_request", problem)

        module = player.module if hasattr(player, "weigh") else player  # that of as_player
        if not (is_bot(player) or hasattr(module, "forward")) and temperature != 1:
            raise LonglineError("invalid_request", "a function has no temperature: only a network or a module has")

        def look() -> rollouts.Tracks:
            if is_bot(player):
                return self._roll(player, 0, temperature, teacher)
            if hasattr(module, "forward"):
                return rollouts.with_module(self._roll("random", 0, 1, teacher), module, temperature, self.menu)
            actions = self.suggest(player)[None]
            return self._roll("random", 0, 1, teacher) | {"action": actions, "played": actions}

        return Rollout(**rollouts.drive(look, self.step, steps))

    @atomic
    def _roll(self, player: Bot, steps: int, temperature: float, teacher: Bot | None) -> rollouts.Tracks:
        return rollouts.ask(self._batch, player, steps, temperature, teacher)

    def _stepped(self, at: Place, frame: Frame) -> Step:
        obs, info = self._show(frame)
        if len(frame.get("final_obs", ())):
            info |= self._finals(frame, at.movers)
        return obs, self._batch.rewards_of_movers(at, frame), frame["terminated"], frame["truncated"], info

    def _obs_and_info(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        return self._batch.observer(frame["obs"], frame["action_mask"]), with_flags(columns(frame), self._everywhere)

    def _finals(self, frame: Frame, movers: Array) -> dict[str, Any]:
        """Returns Gymnasium's `final_obs` and `final_info`."""
        done, final_obs = frame.done, np.empty(self.num_envs, object)  # which is full of None
        rows = np.flatnonzero(done)
        final_obs[rows] = np.fromiter(self._final_observations(frame), object, len(rows))
        final = {"action_mask": np.zeros(frame["action_mask"].shape, np.int8)}
        final["action_mask"][rows, 0] = 1
        for name, column in columns(frame).items():
            if name not in ("action_mask", "state", "events", "prompts", "final_prompts"):
                final[name] = np.zeros(column.shape, column.dtype)
                final[name][rows] = (movers if name == "player" else column)[rows]
        return with_flags({"final_obs": final_obs, "final_info": with_flags(final, done)}, done)

    def _final_observations(self, frame: Frame) -> Iterable[Any]:
        return self._batch.observer.finals(frame["final_obs"])

    @locked
    def suggest(self, bot: Player = "heuristic") -> Array:
        """Returns the action that `bot`, a bot's name, a network or a function, would take in each env."""
        return advice.suggest(self._batch, self._batch.at, bot)

    @locked
    def probabilities(self, network: Player) -> Array:
        """Returns the chance that `network`, or any other player, gives each action in each env."""
        return advice.probabilities(self._batch, self._batch.at, network)

    @locked
    def analyze(self, player: Player) -> Analysis:
        """Returns what `player`, a bot, a network or a function, thinks of each position, as an `Analysis`."""
        return advice.analyze(self._batch, self._batch.at, player)

    @locked
    def menu(self) -> tuple[Array, Array]:
        """Returns each env's features, and the action that each choice stands for or -1. It changes nothing."""
        return self._batch.menu(self._batch.at)

    def render(self) -> Any:
        """Returns a text or an RGB array for each env, as `render_mode` says."""
        return tuple(map(self._render, range(self.num_envs))) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        """Ends the session on the server. `close` calls it, and any `kwargs` are ignored."""
        if hasattr(self, "_batch"):
            self._batch.close()


def _name_of(asked: str | AutoresetMode) -> str | None:
    return next((name for name, mode in _MODES.items() if asked in (name, mode, mode.value)), None)


def _known_name(asked: str | AutoresetMode) -> str:
    name = _name_of(asked)
    if name is None:
        raise LonglineError("invalid_request", f"autoreset is {asked!r}, but must be one of {', '.join(_MODES)}")
    return name


def forked(source: Adapter, indices: Any, redraw: bool, seed: Seed, options: dict[str, Any]) -> VectorEnv:
    envs: VectorEnv = object.__new__(source._fork_class or VectorEnv)
    if "extras" in options:
        options["extras"] = source._extras(options["extras"])
    envs._set_render_mode(options.pop("render_mode", source.render_mode))
    modes = options.pop("autoreset_mode", None), options.pop("autoreset", None)
    if asked := modes[0] or modes[1]:
        options["autoreset"] = _known_name(asked)
    envs._batch = fork(source._batch, indices, redraw, seed, options)
    envs.game_spec = envs._batch.spec
    envs._set_up()
    return envs


def with_flags(info: dict[str, Any], present: Array) -> dict[str, Any]:
    """Adds Gymnasium's `_key` for each key: the envs that have it."""
    info.update({"_" + key: present.copy() for key in info})
    return info


def make_vec(game: str, num_envs: int = 1, **options: Any) -> VectorEnv:
    """Returns many games as one `gymnasium.vector.VectorEnv`.

    Each step's `info` has `action_mask` (1 where an action is legal), `player` (whose view the observation is), every
    seat's `rewards` and `score`, and `illegal` (the episode was forfeited).

    Args:
        game: A name from `longline games`, such as "fleet".
        num_envs: How many games are played at once.
        **options: Any of the following.

            config: A dict of the game's settings that differ from its defaults, or the path of a file with them.
            opponents: A bot's name ("random" by default), a `Network` or its path, a function of (obs, mask), or a
                list with one of those for each other seat. With None, you play every seat.
            seat: Your seat among the opponents, from 0.
            seed: Decides the first games. Env i gets seed + i, or a list gives each env its own.
            autoreset: When a finished game is dealt again: "next_step" (the default), "same_step" or "disabled".
            max_episode_steps: Truncates an episode after so many of your steps.
            on_illegal: With "error", the default, an illegal action refuses the step. With "forfeit" it loses the game.
            scaled: Gives observations as float32 from 0 to 1, and not as uint8.
            dict_obs: Gives observations as a dict with "observation" and "action_mask".
            extras: More keys for `info`: "winners", "events", "state", "prompts", or those of `game_spec.extras`.
            record: How many finished games to keep for `transcripts()`.
            name: What the server's page calls this run.
            render_mode: "ansi" or "rgb_array".
            copy: With False, a step may overwrite the observations that the one before returned.
            url: A server's address, or a list of several that share the envs. By default the package starts its own.
            token: That server's token. By default it is the variable LONGLINE_TOKEN.
            timeout: Seconds to wait for that server.
    """
    return VectorEnv(game, num_envs, **options)
