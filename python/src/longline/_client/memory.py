"""Shared memory that can become this process's own, at the same address, so that arrays over it stay valid."""

import ctypes
import mmap
import os
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from longline._client.spec import Array

_MAP_FIXED, _MREMAP_MAYMOVE_FIXED = 0x10, 3


@cache
def _libc() -> ctypes.CDLL:
    libc, pointer, size, flags = ctypes.CDLL(None, use_errno=True), ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
    libc.mmap.argtypes, libc.mmap.restype = [pointer, size, flags, flags, flags, ctypes.c_long], ctypes.c_ssize_t
    libc.mremap.argtypes, libc.mremap.restype = [pointer, size, size, flags, pointer], ctypes.c_ssize_t
    libc.munmap.argtypes = [pointer, size]
    return libc


def _checked(result: Any) -> int:
    if result == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


class Memory:
    """A file's pages. They are unmapped with the last array that is over `bytes`."""

    def __init__(self, file: int, size: int) -> None:
        # Python's own mapping of the file would hold it open, and with it all its pages.
        self.bytes = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
        self._address, self._size = np.frombuffer(self.bytes, np.uint8).ctypes.data, size
        self._map(self._address, mmap.MAP_SHARED | _MAP_FIXED, file)

    def _map(self, address: int | None, flags: int, file: int) -> int:
        return _checked(_libc().mmap(address, self._size, mmap.PROT_READ | mmap.PROT_WRITE, flags, file, 0))

    def copy(self, arrays: Iterable[Array]) -> int:
        """Returns a private copy of just these arrays, to `adopt` or `discard`. Its other pages take no memory."""
        copy = self._map(None, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1)
        for array in arrays:
            ctypes.memmove(copy + array.ctypes.data - self._address, array.ctypes.data, array.nbytes)
        return copy

    def adopt(self, copy: int) -> None:
        """Puts the copy in the file's place. It takes one step, so another thread never reads anything else."""
        _checked(_libc().mremap(copy, self._size, self._size, _MREMAP_MAYMOVE_FIXED, self._address))

    def discard(self, copy: int) -> None:
        _libc().munmap(copy, self._size)
