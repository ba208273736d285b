"""Games in words, for language models. Observations are prompts, and actions are replies."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NoReturn

import gymnasium
import numpy as np

from longline._client.errors import LonglineError
from longline._client.frames import RESIGN, Frame
from longline._client.spec import Array
from longline._envs import advice
from longline._envs.adapter import GymnasiumAdapter, columns, read_options
from longline._envs.advice import Player
from longline._envs.arguments import Seed
from longline._envs.create import list_extras
from longline._envs.dialogue import Dialogue, follow, legal_names
from longline._envs.single import Env
from longline._envs.turns import atomic, locked
from longline._envs.vector import Step, VectorEnv, with_flags
from longline._players.text import TextPlayer

__all__ = ["AnyText", "TextEnv", "TextPlayer", "TextVectorEnv", "make", "make_vec", "player"]


class AnyText(gymnasium.spaces.Text):
    """The space of all strings. Its samples are short and random, and so name no move."""

    def __init__(self) -> None:
        super().__init__(max_length=16, min_length=0)

    def contains(self, x: Any) -> bool:
        """Tells whether `x` is a string."""
        return isinstance(x, str)


class _InWords(GymnasiumAdapter):
    """What the two text envs share."""

    _dialogue: Dialogue | None = None

    def _extras(self, extras: Any) -> list[Any]:
        return list_extras(extras, also=["prompts"])

    def _read_replies(self, replies: Any, only: Array | None = None) -> tuple[Array, Array]:
        """Returns the actions, and the envs that take them."""
        if self._dialogue is None:
            self._show(self._batch.catch_up(self._batch.at))
        assert self._dialogue is not None
        self._dialogue, actions, moving = self._dialogue.read(self.game_spec, replies, only)
        return actions, moving

    def _restart(self, only: Array | None) -> None:
        self._dialogue = self._dialogue and self._dialogue.leave(only)

    def _show(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        deals_at_once = self._batch.created["autoreset"] == "same_step"
        self._dialogue = now = follow(self._dialogue, frame, deals_at_once)
        ended = frame.done & deals_at_once
        frame["prompts"], frame["unreadable"] = now.observations(frame["prompts"], ~ended), now.unreadable()
        if deals_at_once:
            frame["final_prompts"] = now.observations(frame["final_prompts"], ended)
        return super()._show(frame)

    def _words(self, frame: Frame) -> tuple[Array, dict[str, Array]]:
        """Returns the frame's observations and info, with a row for each env."""
        info = {"unreadable": np.zeros(len(frame["prompts"]), bool), **columns(frame)}
        info["legal"] = legal_names(self.game_spec.actions, frame["action_mask"])
        info.pop("final_prompts", None)
        return info.pop("prompts"), info

    def _suggestions(self, bot: Player) -> list[str]:
        actions = advice.suggest(self._batch, self._batch.at, bot)
        return ["" if action == RESIGN else self.game_spec.actions[action] for action in actions.tolist()]

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_dialogue": self._dialogue and tuple(self._dialogue)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"_dialogue": state["_dialogue"] and Dialogue(*state["_dialogue"])})


class TextEnv(_InWords, Env, made_by="longline.text.make"):
    """One game in words. `longline.text.make` describes it."""

    def __init__(self, game: str, **options: Any) -> None:
        super().__init__(game, **options)
        self.observation_space, self.action_space = AnyText(), AnyText()

    @atomic
    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Deals a new game, and returns its first prompt and info. `seed` and `options` are as for `Env.reset`."""
        self._restart(None)
        return self._reset(seed, options)

    @atomic
    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Plays the move that `action`, a reply in words, names. An unreadable one moves nothing, and pays 0."""
        return self._step(*self._read_replies([action]))

    def _obs_and_info(self, frame: Frame) -> tuple[str, dict[str, Any]]:
        prompts, info = self._words(frame)
        own = {name: rows if name == "events" else rows[0] for name, rows in info.items()}
        return prompts[0], own | {"illegal": bool(own["illegal"]), "unreadable": bool(own["unreadable"])}

    @locked
    def suggest(self, bot: Player = "heuristic") -> str:  # type: ignore[override]
        """Returns the name of the move that `bot`, a bot's name, a network or a function, would make."""
        return self._suggestions(bot)[0]


class TextVectorEnv(_InWords, VectorEnv, made_by="longline.text.make_vec"):
    """Many games in words, stepped as one. `longline.text.make_vec` describes it."""

    @cached_property
    def single_observation_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return AnyText()

    @cached_property
    def single_action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return AnyText()

    @atomic
    def reset(self, *, seed: Seed = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Deals new games, and returns their prompts and info. `seed` and `options` are as for `VectorEnv.reset`."""
        only, instance = read_options(options, "reset_mask", "instance")
        self._restart(only := self._some("reset_mask", only))
        return self._reset(seed, only, instance)

    @atomic
    def step(self, actions: Iterable[str], only: Any = None) -> Step:
        """Plays the moves that `actions`, one reply for each env, name. With `only`, it reads where that is true."""
        heard = self._read_replies(actions, self._some("only", only))
        at = self._batch.at
        return self._stepped(at, self._batch.step(at, *heard))

    @atomic
    def step_async(self, actions: Iterable[str], only: Any = None) -> None:
        """Starts a step with the `actions` and `only` of `step`. The server works on it until `step_wait`."""
        heard = self._read_replies(actions, self._some("only", only))
        self._batch.at = self._batch.step_async(self._batch.at, *heard)

    def _obs_and_info(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        prompts, info = self._words(frame)
        return tuple(prompts.tolist()), with_flags(info, self._everywhere)

    def _final_observations(self, frame: Frame) -> Iterable[Any]:
        final: Array = frame["final_prompts"][frame.done]
        return final

    @locked
    def suggest(self, bot: Player = "heuristic") -> list[str]:  # type: ignore[override]
        """Returns the names of the moves that `bot`, a bot's name, a network or a function, would make."""
        return self._suggestions(bot)

    def rollout(self, *args: Any, **options: Any) -> NoReturn:
        """Is refused with any `args` and `options`, since a rollout holds only numbers."""
        raise LonglineError("invalid_request", "a rollout holds only numbers: make the envs with longline.make_vec")


def make(game: str, **options: Any) -> TextEnv:
    """Returns one game as a `gymnasium.Env` whose observations and actions are strings.

    An observation says what has happened since the seat's last turn, the position, and the legal moves. The rules are
    in `env.game_spec.rules`. A reply's move is in its last line that names one. If there is none, or it is not legal,
    nothing moves, `info["unreadable"]` is true, and the next observation says why. The third in a row forfeits.
    `info["legal"]` lists every legal move.

    Args:
        game: A name from `longline games`.
        **options: Those of `longline.make`.
    """
    return TextEnv(game, **options)


def make_vec(game: str, num_envs: int = 1, **options: Any) -> TextVectorEnv:
    """Returns many games as `make` does one. Observations are a tuple of strings, and `step` takes a list of replies.

    Args:
        game: A name from `longline games`.
        num_envs: How many games are played at once.
        **options: Those of `longline.make_vec`.
    """
    return TextVectorEnv(game, num_envs, **options)


def player(function: Callable[[list[str]], Sequence[str]]) -> TextPlayer:
    """Returns a player for `evaluate`, `arena`, `pack`, `play` or `opponents` that asks a language model.

    It asks again after an unreadable reply, and the third in a row forfeits the game. Its attributes `replies`,
    `unreadable` and `forfeits` count those.

    Args:
        function: Takes a list of prompts, and returns as many replies. Each prompt stands by itself: it has the rules,
            and then the observation.
    """
    if not callable(function):
        raise LonglineError("invalid_request", f"player takes a function, and not {function!r:.80}")
    return TextPlayer(function)


_InWords._fork_class = TextVectorEnv
TextPlayer.__module__ = __name__  # so that pickles name nothing private
