"""PettingZoo's turn-based (AEC) interface."""

from typing import Any

from gymnasium import spaces

from longline import _pickles
from longline._base import METADATA, Adapter
from longline._errors import extra
from longline._frames import Frame
from longline._place import whole

with extra("pettingzoo"):
    from pettingzoo import AECEnv

__all__ = ["env"]


class _TurnEnv(Adapter, AECEnv):  # type: ignore[type-arg,unused-ignore]
    _derived = ("_frame",)

    def __init__(self, game: str, **options: Any) -> None:
        self._open(game, 1, options, opponents=None, seat=0, autoreset="disabled", dict_obs=True)
        self.metadata = {**METADATA, "name": f"{self.game_spec.game}_v0", "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(self.game_spec.players)]
        self.observation_spaces = dict.fromkeys(self.possible_agents, self._batch.observer.space)
        self.action_spaces = {agent: spaces.Discrete(len(self.game_spec.actions)) for agent in self.possible_agents}
        self._begin(self._batch.catch_up(self._at))

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.blank, (__name__,), self.__getstate__()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @whole
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(self._batch.reset(self._at, seed))

    def _begin(self, frame: Frame) -> None:
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._accept(frame)

    @whole
    def step(self, action: Any) -> None:
        if self._frame.done[0]:
            for name in "agents", "rewards", "_cumulative_rewards", "terminations", "truncations", "infos":
                setattr(self, name, getattr(self, name).copy())  # PettingZoo changes them in place
            self._was_dead_step(action)
            return
        frame = self._batch.step(self._at, [action])
        self._cumulative_rewards = self._cumulative_rewards | {self.agent_selection: 0.0}
        self._accept(frame)
        self._accumulate_rewards()

    def _show(self, frame: Frame) -> None:
        self._at, self._frame = frame.place, frame

    def _accept(self, frame: Frame) -> None:
        self._show(frame)
        self.agent_selection = self.agents[frame["player"][0]]
        self.rewards = dict(zip(self.agents, frame["rewards"][0].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(frame["terminated"][0]))
        self.truncations = dict.fromkeys(self.agents, bool(frame["truncated"][0]))
        self.infos = {agent: {"score": int(score)} for agent, score in zip(self.agents, frame["score"][0], strict=True)}

    def observe(self, agent: str) -> Any:
        seat = self.possible_agents.index(agent)
        own = seat == self._frame["player"][0]
        frame = self._frame if own else self._batch.view(self._at, seat)
        return self._batch.observer(frame["obs"][0].copy(), frame["action_mask"][0] * bool(own and not frame.done[0]))

    def render(self) -> Any:
        return self._render(0)

    def close(self) -> None:
        self._batch.close()


_pickles.KINDS[__name__] = globals()["_TurnEnv"] = _TurnEnv  # the second is its name in pickles of version 1


def env(game: str, **options: Any) -> _TurnEnv:
    """Returns a game whose agents are `player_0`, `player_1` and so on. docs/python.md lists the options."""
    return _TurnEnv(game, **options)
