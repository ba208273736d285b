"""Where a caller stands in a batch, and how far its next call has come.

A call leads from one place to a new one, and the adapter moves there only as the call returns. So a call that is
interrupted leaves the caller where it was. Made again, it sends the same requests at the same seq, which a server
applies once, and skips the parts that its `Call` has as done.
"""

from dataclasses import dataclass
from typing import Any

from longline._spec import Array

FRESH = "fresh"
"""Stands for the seed of an env that was never seeded, reset or stepped. Each copy of it draws its own."""


@dataclass(slots=True)
class Call:
    verb: str
    request: Any
    """Tells a repeated call from another."""
    seqs: tuple[int, ...]
    """Where the call last knew the servers to be."""
    done: dict[str, Any]
    """The results of its parts so far, by the part's name, where a call is several requests."""
    reached: "Place | None" = None
    """The place after the latest of them."""
    only: Array | None = None
    """The envs that the caller has asked to step, unless it is all."""


@dataclass
class Place:
    seqs: tuple[int, ...]
    """Each server's."""
    movers: Any = None
    """Each env's seat to move, or None until a frame has been seen."""
    seed: Any = None
    """Of the first games, which the first reset deals again unless they were played. Else FRESH or None."""
    legal: tuple[Array, Array] | None = None
    """The masks, and the envs that take an action, for a split batch to check actions against."""
    owed: Any = None
    """Rewards that were earned while Python played the opponents, and are in no frame yet."""
    ended: Any = None
    """The envs whose end the caller has been told of, where Python plays the opponents."""
    steps: Any = None
    """The caller's steps in each episode, likewise."""
    asked: Any = None
    """By env and seat: the opponent has moved in this episode, likewise."""
    heard: Any = None
    """The caller's events since its last frame but one, likewise, if it has asked for them."""
    counted: bool = False
    """`heard` has those of the servers' frame already."""
    astray: bool = False
    """This is a copy that was made amid an interrupted call, which it cannot repeat."""
    call: Call | None = None
    bare_step: Array | None = None
    """The actions of a step that was sent without a `Call`, and has not returned."""
    under_way: bool = False
    """Between step_async and step_wait."""

    @property
    def interrupted(self) -> bool:
        """A call has set out from here, and the servers may have taken it."""
        return self.call is not None or self.bare_step is not None

    def begin(self, verb: str, request: Any) -> Call:
        """Returns the call that was interrupted, if this is it again, and else a new one."""
        self.under_way, self.bare_step = False, None
        if self.call is None or (self.call.verb, self.call.request) != (verb, request):
            self.call = Call(verb, request, self.seqs, {})
        return self.call
