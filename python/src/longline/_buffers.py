"""Which buffers of the shared memory a frame goes to, and how its arrays come from them."""

import mmap
import sys
from typing import Any

import numpy as np

from longline._frames import RENAMED, Frame, always_copied
from longline._place import Place
from longline._spec import Array

_WORTH_LENDING = 1 << 14  # bytes; less is quicker to copy
_COPIED, _REUSED, _LENT = 0, 1, (2, 3)  # what a column's buffers are for


class Column:
    """One column's buffers."""

    def __init__(self, layout: dict[str, Any], memory: mmap.mmap) -> None:
        self.name: str = RENAMED.get(layout["name"], layout["name"])
        self.finished: bool = layout["finished"]
        scaled = (self.name, layout["dtype"]) == ("obs", "float32")  # which over HTTP are a new array each time
        self.fresh = scaled or always_copied(layout["name"], bool(layout["group"]))
        self.shape, self.dtype = tuple(layout["shape"]), np.dtype(layout["dtype"])
        self.buffers = [np.ndarray(self.shape, self.dtype, memory, at) for at in layout["offsets"]]
        # Users keep rewards for long, and would soon hold all their buffers.
        self.lends = not self.finished and self.name != "paid" and self.buffers[0].nbytes >= _WORTH_LENDING
        self._unlent = self._references(-1)

    def _references(self, buffer: int) -> int:
        """Every view of a buffer refers to it, and so does every view of a view."""
        return sys.getrefcount(self.buffers[buffer])

    def unheld(self) -> int:
        """Returns a buffer that nobody holds, to lend. If there is none, it is the one to copy from."""
        for buffer in _LENT:
            if self._references(buffer) == self._unlent:
                return buffer
        return _COPIED

    def held(self) -> list[Array]:
        """Returns the buffers that somebody refers to."""
        return [self.buffers[i] for i in range(len(self.buffers)) if self._references(i) > self._unlent]


class Plan:
    """Which buffer each column goes to. That of a lender is chosen anew for each frame."""

    def __init__(self, columns: list[Column], reuse: bool) -> None:
        self.columns = columns
        self.buffers = bytearray(_REUSED if reuse and not column.fresh else _COPIED for column in columns)
        self.lenders = [(i, column) for i, column in enumerate(columns) if column.lends and self.buffers[i] != _REUSED]


class Coming:
    """A frame whose arrays are made while the server works, so that only small copies are left for afterwards."""

    __slots__ = ("copies", "finals", "frame")

    def __init__(self, plan: Plan) -> None:
        frame, copies, finals = Frame(), [], []
        for column, buffer in zip(plan.columns, plan.buffers):  # noqa: B905 - a keyword would slow each step
            source = column.buffers[buffer]
            if buffer != _COPIED:
                frame[column.name] = source.view()
            elif column.finished:
                finals.append((column.name, source))
            else:
                frame[column.name] = copy = np.empty(column.shape, column.dtype)
                copies.append((copy, source))
        frame.paid = frame.pop("paid")
        self.frame, self.copies, self.finals = frame, copies, finals

    def placed(self, seq: int) -> Frame:
        """Returns the frame with its place, which has its own copy of the seats."""
        player = self.frame["player"]
        self.frame.place = Place((seq,), movers := np.empty(player.shape, player.dtype))
        self.copies.append((movers, player))
        return self.frame

    def fill(self, finished: int) -> Frame:
        for copy, source in self.copies:
            copy[...] = source
        for name, source in self.finals:
            self.frame[name] = source[:finished].copy()
        return self.frame
