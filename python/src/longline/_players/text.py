"""A player that is asked in words."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from longline._client.errors import LonglineError
from longline._client.frames import RESIGN
from longline._client.spec import Array, Spec
from longline._players.replies import MOST_TRIES, complaint, reader_of


class TextPlayer:
    """What `longline.text.player` returns. Its counts run over all the games that it has played."""

    def __init__(self, function: Callable[[list[str]], Sequence[str]]) -> None:
        self._function, self.__name__ = function, getattr(function, "__name__", "text")
        self.replies = 0
        """How many replies the function has given."""
        self.unreadable = 0
        """How many of those named no legal move."""
        self.forfeits = 0
        """How many games it has lost by three unreadable replies in a row."""

    def __call__(self, obs: Any, mask: Array, *, prompts: Array, game_spec: Spec) -> Array:
        reader, actions = reader_of(tuple(game_spec.actions)), np.full(len(mask), RESIGN)
        asking = dict.fromkeys(range(len(mask)), "")  # by row, the complaint about its last reply
        for tries in range(1, MOST_TRIES + 1):
            replies = self._function([f"{game_spec.rules}\n{before}{prompts[row]}" for row, before in asking.items()])
            rows, asking = [*asking], {}
            for row, reply in zip(rows, as_replies(replies, len(rows)), strict=True):
                if isinstance(found := reader.read(reply, mask[row]), str):
                    asking[row] = complaint(found, tries)
                else:
                    actions[row] = found
            self.replies, self.unreadable = self.replies + len(rows), self.unreadable + len(asking)
            if not asking:
                break
        self.forfeits += len(asking)
        return actions

    def __str__(self) -> str:
        return f"{self.unreadable} of {self.replies} replies were unreadable, and {self.forfeits} games were forfeited"


def as_replies(replies: Any, count: int) -> Sequence[Any]:
    """Returns one reply for each prompt, or says what is wrong."""
    if isinstance(replies, str | bytes) or not isinstance(replies, Sequence | np.ndarray):
        raise LonglineError("invalid_request", f"give a list of {count} replies, and not {replies!r:.80}")
    if len(replies) != count:
        raise LonglineError("invalid_request", f"there are {len(replies)} replies to {count} prompts")
    return [*replies]
