"""PettingZoo's turn-based (AEC) interface."""

from typing import Any

import numpy as np
from gymnasium import spaces

from longline._client.errors import extra
from longline._client.frames import ENDED, Frame
from longline._envs.adapter import METADATA, RENDER_MODES, Adapter, read_options
from longline._envs.turns import atomic, locked

with extra("pettingzoo"):
    from pettingzoo import AECEnv

__all__ = ["env"]


class _TurnEnv(Adapter, AECEnv, made_by="longline.pettingzoo.env"):  # type: ignore[type-arg,unused-ignore]
    _derived = ("_frame",)
    _render_modes = [*RENDER_MODES, "human"]  # noqa: RUF012

    def __init__(self, game: str, **options: Any) -> None:
        fixed = {"opponents": None, "seat": 0, "autoreset": "disabled", "max_episode_steps": None}
        self._open(game, 1, {"dict_obs": True, **options}, **fixed)
        self.metadata = {**METADATA, "render_modes": self._render_modes.copy(), "is_parallelizable": False}
        self.metadata["name"] = f"{self.game_spec.game}_v0"
        self.possible_agents = [f"player_{seat}" for seat in range(self.game_spec.players)]
        self.observation_spaces = dict.fromkeys(self.possible_agents, self._batch.observer.space)
        self.action_spaces = {agent: spaces.Discrete(len(self.game_spec.actions)) for agent in self.possible_agents}
        self._begin(self._batch.catch_up(self._batch.at))

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @atomic
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        (instance,) = read_options(options, "instance")
        self._begin(self._batch.reset(self._batch.at, seed, None, instance))
        if self.render_mode == "human":
            self._batch.turns.call_user_code(self.render)

    def _begin(self, frame: Frame) -> None:
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._accept(frame)

    @atomic
    def step(self, action: Any) -> None:
        if self._frame.done[0]:
            for name in "agents", "rewards", "_cumulative_rewards", "terminations", "truncations", "infos":
                setattr(self, name, getattr(self, name).copy())  # PettingZoo changes them in place
            self._was_dead_step(action)
            return
        frame = self._batch.step(self._batch.at, [action])
        self._cumulative_rewards = self._cumulative_rewards | {self.agent_selection: 0.0}
        self._accept(frame)
        self._accumulate_rewards()
        if self.render_mode == "human":
            self._batch.turns.call_user_code(self.render)

    def _show(self, frame: Frame) -> None:
        self._batch.at, self._frame = frame.place, frame

    def _accept(self, frame: Frame) -> None:
        self._show(frame)
        self.agent_selection = self.agents[frame["player"][0]]
        self.rewards = dict(zip(self.agents, frame["rewards"][0].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(frame["terminated"][0]))
        self.truncations = dict.fromkeys(self.agents, bool(frame["truncated"][0]))
        self.infos = {agent: {"score": frame["score"].item(0, seat)} for seat, agent in enumerate(self.agents)}
        for seat, agent in enumerate(self.agents):
            self.infos[agent] |= {name: self._extra(name, seat) for name in self._batch.extras}
            if not self._batch.observer.dict_obs:
                self.infos[agent]["action_mask"] = self._mask(seat)

    def _extra(self, name: str, seat: int) -> Any:
        frame = self._frame
        if name == "prompts" and seat != frame["player"][0]:  # the frame's has the mover's secrets
            frame = self._batch.view(self._batch.at, seat)
        if name != "events":
            return frame[name][0] if name == "state" else frame[name].item(0)
        if seat == frame["player"][0]:  # the end of its last episode came with that episode
            return frame[name][(frame[name][:, ENDED] == 0) | frame.done[0]]
        return self._batch.view(self._batch.at, seat)[name] if frame.done[0] else frame[name][:0]

    @locked
    def state(self) -> Any:
        """Returns all that any seat knows: each seat's observation, as bytes, in the order of the seats."""
        if "state" in self._frame:
            return self._frame["state"][0].copy()
        views = [self._batch.view(self._batch.at, seat) for seat in range(self.game_spec.players)]
        return np.concatenate([view["obs"][0] for view in views])

    @property
    def state_space(self) -> spaces.Box:
        return spaces.Box(0, np.tile(self.game_spec.high, self.game_spec.players), dtype=np.uint8)

    def _mask(self, seat: int) -> Any:
        frame = self._frame
        return frame["action_mask"][0] * bool(seat == frame["player"][0] and not frame.done[0])

    @locked
    def observe(self, agent: str) -> Any:
        seat = self.possible_agents.index(agent)
        frame = self._frame if seat == self._frame["player"][0] else self._batch.view(self._batch.at, seat)
        return self._batch.observer(frame["obs"][0].copy(), self._mask(seat))

    def render(self) -> Any:
        return print(self.draw()) if self.render_mode == "human" else self._render(0)

    def close(self) -> None:
        self._batch.close()


globals()["_TurnEnv"] = _TurnEnv  # pickles of version 1 use this name, whatever the class is called


def env(game: str, **options: Any) -> _TurnEnv:
    """Returns a game as a PettingZoo AEC env, whose agents are `player_0`, `player_1` and so on.

    Args:
        game: A name from `longline games`.
        **options: Those of `longline.make`, but not opponents, seat or max_episode_steps. dict_obs is on by default.
    """
    return _TurnEnv(game, **options)
