"""Where a caller stands in a batch, and how far its next call has come.

A call leads from one place to a new one, and the adapter moves there only as the call returns. So a call that is
interrupted leaves the caller where it was. Made again, it sends the requests that have no reply yet, with the same
seq, and a server applies each of those once.
"""

from dataclasses import dataclass
from typing import Any

from longline._client.frames import Frame
from longline._client.spec import Array

FRESH = "fresh"
"""Stands for the seed of an env that was never seeded, reset or stepped. Each copy of it draws its own."""

Request = tuple[str, dict[str, Any]]
"""A route and its body."""


@dataclass(slots=True)
class Call:
    requests: list[Request]
    """The first for each server. They tell a repeated call from another."""
    parts: list[Request | Frame | None]
    """For each server: the request that is under way, or its last frame, or None if its guests are to be asked."""


@dataclass(slots=True)
class Place:
    seqs: list[int]
    """Each server's."""
    movers: Any = None
    """Each env's seat to move, or None until a frame has been seen."""
    seed: Any = None
    """Of the first games, which the first reset deals again unless they were played. Else FRESH or None."""
    legal: tuple[Array, Array] | None = None
    """The masks, and the envs that take an action, for a split batch to check actions against."""
    astray: bool = False
    """This is a copy that was made amid an interrupted call, which it cannot repeat."""
    call: Call | None = None
    """The call that has set out from here, and has not returned."""
    under_way: bool = False
    """Between step_async and step_wait."""

    def begin(self, requests: list[Request]) -> Call:
        """Returns the call that was interrupted, if this is it again, and else a new one."""
        self.under_way = False
        if self.call is None or self.call.requests != requests:
            self.call = Call(requests, [*requests])
        return self.call
