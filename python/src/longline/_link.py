"""Resets and steps through memory that is shared with the bundled server. api/local describes the signals."""

import json
import mmap
import os
import select
import socket
import struct
import sys
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from time import perf_counter
from typing import Any

import numpy as np

from longline._client import encode
from longline._errors import LonglineError
from longline._frames import RENAMED, Frame, always_copied
from longline._spec import Array

_VERBS = {"step": 0, "reset": 1}
_SIGNAL, _TICKET, _REPLY = struct.Struct("<IIB"), struct.Struct("<I"), struct.Struct("<II")
_LONGEST_REPLY = 1 << 16
_LONGEST_POLL = 100e-6  # seconds
_WORTH_LENDING = 1 << 14  # bytes; less is quicker to copy
_MOST_MAPPINGS = 48  # each holds a descriptor until its last array goes
_COPIED, _REUSED, _LENT = 0, 1, (2, 3)  # what a column's buffers are for

Take = Callable[[], Array]


class _Column:
    """One column's buffers."""

    def __init__(self, layout: dict[str, Any], memory: mmap.mmap) -> None:
        self.name: str = RENAMED.get(layout["name"], layout["name"])
        self.finished: bool = layout["finished"]
        scaled = (self.name, layout["dtype"]) == ("obs", "float32")  # which over HTTP are a new array each time
        self.fresh = scaled or always_copied(layout["name"], bool(layout["group"]))
        self.buffers = [np.ndarray(layout["shape"], layout["dtype"], memory, at) for at in layout["offsets"]]
        # Users keep rewards for long, and a lent array keeps the whole memory.
        self.lends = not self.finished and self.name != "paid" and self.buffers[0].nbytes >= _WORTH_LENDING
        self._retired: dict[int, Array] = {}
        self._unlent = self._references(-1)

    def _references(self, buffer: int) -> int:
        """Every view of a buffer refers to it, and so does every view of a view."""
        return sys.getrefcount(self.buffers[buffer])

    def lend(self) -> tuple[int, Take]:
        """Returns a buffer that nobody holds, and how to hand it out. If there is none, it is a copy."""
        for buffer in _LENT:
            if self._references(buffer) == self._unlent:
                return buffer, self.buffers[buffer].view
        return _COPIED, self.buffers[_COPIED].copy

    def retire(self) -> None:
        """Never lends again the buffers that are held now."""
        self._retired |= {b: self.buffers[b] for b in _LENT if self.lends and self._references(b) > self._unlent}


class _Plan:
    """Where a frame's columns go, and how each is then taken."""

    def __init__(self, columns: list[_Column], reuse: bool) -> None:
        self.buffers, self.takes, self.lenders = bytearray(), dict[str, Take](), list[tuple[int, _Column]]()
        for i, column in enumerate(columns):
            reused = reuse and not column.fresh
            self.buffers.append(_REUSED if reused else _COPIED)
            buffer = column.buffers[self.buffers[-1]]
            self.takes[column.name] = buffer.view if reused or column.finished else buffer.copy
            self.lenders += [(i, column)] if column.lends and not reused else []


class Link:
    """One session's memory. Failures raise OSError, after which the same request can go by HTTP."""

    def __init__(self, signals: socket.socket, replies: socket.socket, file: int) -> None:
        layout = json.loads(replies.recv(_LONGEST_REPLY))
        memory = mmap.mmap(file, layout["size"])  # never closed: it goes with the last array that is over it
        _mappings.add(memory)
        self._body = memoryview(memory)[: layout["body"]]
        self._done = memoryview(memory)[layout["done"] :][: _REPLY.size].cast("I")
        self._columns = [_Column(column, memory) for column in layout["columns"]]
        self._finished = [column.name for column in self._columns if column.finished]
        self._plans = [_Plan(self._columns, reuse) for reuse in (False, True)]
        self._signals, self._replies, self._poller, self._owner = signals, replies, select.poll(), os.getpid()
        self._poller.register(replies, select.POLLIN)
        self._reply = bytearray(_LONGEST_REPLY)
        self._takes: dict[str, Take] = {}
        self._ticket, self._waiting, self._eager = 0, False, False
        self._may_poll = len(os.sched_getaffinity(0)) > 1
        _links.add(self)

    def send(self, verb: str, body: dict[str, Any], reuse: bool) -> None:
        """With `reuse`, the frame overwrites the last that was asked for so."""
        self.settle()
        data, plan = encode(body), self._plans[reuse]
        if len(data) > len(self._body):
            raise BrokenPipeError("the link is closed, or has no room for this request")
        self._body[: len(data)] = data
        self._takes = plan.takes.copy() if plan.lenders else plan.takes
        for i, column in plan.lenders:
            plan.buffers[i], self._takes[column.name] = column.lend()
        self._waiting, self._ticket = True, (self._ticket + 1) % 2**32
        self._signals.send(_SIGNAL.pack(self._ticket, len(data), _VERBS[verb]) + plan.buffers, socket.MSG_NOSIGNAL)

    def receive(self) -> Frame:
        takes, (finished, size) = self._takes, self._wait()  # a signal handler may close the link meanwhile
        if size > _REPLY.size:
            raise LonglineError(**json.loads(self._reply[_REPLY.size : size]))
        frame = Frame({name: take() for name, take in takes.items()})
        frame.paid, self._takes = frame.pop("paid"), {}  # the takes refer to the buffers
        for name in self._finished:
            frame[name] = frame[name][:finished].copy()
        return frame

    def settle(self) -> None:
        """Waits until the server is done with a request that was interrupted, if there is one."""
        if self._waiting:
            self._ask_again()
            self._wait()

    def _ask_again(self) -> None:
        self._ticket = (self._ticket + 1) % 2**32
        self._signals.send(_TICKET.pack(self._ticket), socket.MSG_NOSIGNAL)

    def _wait(self) -> tuple[int, int]:
        """Returns the finished rows and the size of the last signal's reply. After a quick one, it polls first."""
        start = perf_counter()
        while self._eager and not self._poller.poll(0) and perf_counter() - start < _LONGEST_POLL:
            os.sched_yield()
        while self._waiting and (size := self._replies.recv_into(self._reply)):
            ticket, finished = _REPLY.unpack_from(self._reply)
            if ticket != self._ticket:
                continue
            if size == _TICKET.size:
                if not self._ends_soon():
                    self._ask_again()
                    continue
                finished = self._done[1]
            self._waiting, self._eager = False, self._may_poll and perf_counter() - start < _LONGEST_POLL
            return finished, size
        raise ConnectionResetError("no reply will come")

    def _ends_soon(self) -> bool:
        """Watches the memory for the end of a request that is nearly done."""
        start = perf_counter()
        while self._done[0] != self._ticket:
            if perf_counter() - start > _LONGEST_POLL:
                return False
            os.sched_yield()
        return True

    def close(self) -> None:
        for end in (self._signals, self._replies):
            if self._owner == os.getpid():
                with suppress(OSError):  # a forked child's copy of the socket would keep it open
                    end.shutdown(socket.SHUT_RDWR)
            end.close()
        _links.discard(self)
        self._waiting, self._columns, self._takes = False, [], {}
        self._body, self._done = memoryview(b""), memoryview(bytes(_REPLY.size)).cast("I")
        self._plans = [_Plan([], False)] * 2


def wanted() -> bool:
    transport = os.environ.get("LONGLINE_TRANSPORT", "").strip().lower()
    if transport not in ("", "local", "http"):
        raise LonglineError("invalid_request", f"LONGLINE_TRANSPORT is {transport!r}, but must be local or http")
    return transport != "http" and sys.platform == "linux"


def connect(url: str, path: str, scaled: bool) -> Link | None:
    """Returns the link of the session at that path, if one can be had."""
    if not url.startswith("unix:") or len(_mappings) >= _MOST_MAPPINGS:
        return None
    with suppress(OSError), socket.socket(socket.AF_UNIX) as http, ExitStack() as stack:
        http.settimeout(None)
        http.connect(url.removeprefix("unix:"))
        http.sendall(f"POST {path}/link{'?scaled' * scaled} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        files = socket.recv_fds(http, _LONGEST_REPLY, 3)[1]
        for file in files:
            stack.callback(os.close, file)
        if len(files) == 3:
            with ExitStack() as unless_linked:
                # Unlike the originals, no child inherits these.
                signals, replies = (unless_linked.enter_context(socket.socket(fileno=os.dup(f))) for f in files[:2])
                signals.settimeout(None)
                replies.settimeout(None)
                link = Link(signals, replies, files[2])
                unless_linked.pop_all()
                return link
    return None


_links: set[Link] = set()
_mappings: "weakref.WeakSet[mmap.mmap]" = weakref.WeakSet()


def _before_fork() -> None:
    """The child will hold what the parent holds now, and the parent cannot tell when it lets go."""
    for link in _links.copy():
        for column in link._columns:
            column.retire()


def _in_child() -> None:
    for link in _links.copy():
        link.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
