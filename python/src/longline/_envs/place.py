"""The client's state for a batch, and how far its next call has come.

The state is committed only when a call returns, so an interrupted call can be repeated. The repeat sends the requests
that have no reply yet again, with the same seq, and a server applies each of those once.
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
    """The seq of the last frame from each server."""
    movers: Any = None
    """Each env's seat to move, or None until a frame has been seen."""
    seed: Any = None
    """What a first reset without a seed uses. It is FRESH if none was given, and None after a step or reset."""
    legal: tuple[Array, Array] | None = None
    """The masks, and the envs that take an action, for a split batch to check actions against."""
    copied_mid_call: bool = False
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
