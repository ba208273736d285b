"""PettingZoo's turn-based (AEC) interface."""

from typing import Any

from gymnasium import spaces

from longline._base import METADATA, Adapter
from longline._errors import extra
from longline._frame import Frame

with extra("pettingzoo"):
    from pettingzoo import AECEnv

__all__ = ["env"]


class _TurnEnv(Adapter, AECEnv):  # type: ignore[type-arg,unused-ignore]
    def __init__(self, game: str, **options: Any) -> None:
        self._open(game, 1, options, opponents=None, seat=0, autoreset="disabled", dict_obs=True)
        self.metadata = {**METADATA, "name": f"{self.game_spec.game}_v0", "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(self.game_spec.players)]
        self.observation_spaces = dict.fromkeys(self.possible_agents, self._observe.space)
        self.action_spaces = {agent: spaces.Discrete(len(self.game_spec.actions)) for agent in self.possible_agents}
        self._begin(self._session.catch_up())

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(self._session.reset(seed))

    def _begin(self, frame: Frame) -> None:
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._accept(frame)

    def step(self, action: Any) -> None:
        if self._frame.done[0]:
            self._was_dead_step(action)
            return
        frame = self._session.step([action])
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accept(frame)
        self._accumulate_rewards()

    def _accept(self, frame: Frame) -> None:
        self._frame = frame
        self.agent_selection = self.agents[frame.player[0]]
        self.rewards = dict(zip(self.agents, frame.reward[0].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(frame.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(frame.truncated[0]))
        self.infos = {agent: {"score": int(score)} for agent, score in zip(self.agents, frame.score[0], strict=True)}

    def observe(self, agent: str) -> Any:
        seat = self.possible_agents.index(agent)
        own = seat == self._frame.player[0]
        frame = self._frame if own else self._session.view(seat)
        return self._observe(frame.obs[0].copy(), frame.mask[0] * bool(own and not frame.done[0]))

    def render(self) -> Any:
        return self._render(0)

    def close(self) -> None:
        self._session.close()


def env(game: str, **options: Any) -> _TurnEnv:
    """Returns a game whose agents are `player_0`, `player_1` and so on. docs/python.md lists the options."""
    return _TurnEnv(game, **options)
