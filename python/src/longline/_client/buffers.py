"""The buffers in shared memory that a frame's column can go to."""

import mmap
import sys
from typing import Any

import numpy as np

from longline._client.frames import RENAMED
from longline._client.spec import Array

_WORTH_LENDING = 1 << 14  # bytes; less is quicker to copy
COPIED, REUSED, _LENT = 0, 1, (2, 3)  # what each buffer is for


class Column:
    def __init__(self, layout: dict[str, Any], memory: mmap.mmap) -> None:
        self.name: str = RENAMED.get(layout["name"], layout["name"])
        self.buffers = [np.ndarray(layout["shape"], layout["dtype"], memory, at) for at in layout["offsets"]]
        self.lends = self.buffers[0].nbytes >= _WORTH_LENDING
        self._unheld = self._references(0)

    def _references(self, buffer: int) -> int:
        """Every view of a buffer refers to it, and so does every view of a view."""
        return sys.getrefcount(self.buffers[buffer])

    def free(self) -> int:
        """Returns a buffer that nobody holds, to lend. If there is none, it is the one to copy from."""
        for buffer in _LENT:
            if self._references(buffer) == self._unheld:
                return buffer
        return COPIED

    def held(self) -> list[Array]:
        """Returns the buffers that somebody refers to."""
        return [self.buffers[i] for i in range(len(self.buffers)) if self._references(i) > self._unheld]
