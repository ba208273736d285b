"""Resets and steps through memory that is shared with the bundled server. api/local describes the signals."""

import json
import os
import select
import socket
import struct
import sys
import threading
from contextlib import ExitStack, suppress
from time import perf_counter
from typing import Any

import numpy as np

from longline._buffers import Column, Coming, Plan
from longline._client import encode
from longline._errors import LonglineError
from longline._frames import Frame
from longline._memory import Memory
from longline._spec import Array

_VERBS, _PLAIN_STEP = {"step": 0, "reset": 1}, 2
_SIGNAL, _TICKET, _REPLY = struct.Struct("<IQB"), struct.Struct("<I"), struct.Struct("<II")
_LONGEST_REPLY = 1 << 16
_LONGEST_POLL = 100e-6  # seconds


class Link:
    """One session's memory. Failures raise OSError, after which the same request can go by HTTP."""

    def __init__(self, signals: socket.socket, replies: socket.socket, file: int) -> None:
        layout = json.loads(replies.recv(_LONGEST_REPLY))
        self._memory: Memory | None = Memory(file, layout["size"])
        memory = self._memory.bytes
        self._body = memoryview(memory)[: layout["body"]]
        self._done = memoryview(memory)[layout["done"] :][: _REPLY.size].cast("I")
        self._columns = [Column(column, memory) for column in layout["columns"]]
        self._actions: Array = np.ndarray(self._columns[0].shape[:1], np.int64, memory)
        self._plans = [Plan(self._columns, reuse) for reuse in (False, True)]
        self._signals, self._replies, self._poller, self._owner = signals, replies, select.poll(), os.getpid()
        self._poller.register(replies, select.POLLIN)
        self._reply = bytearray(_LONGEST_REPLY)
        self._coming: Coming | None = None
        self._ticket, self._waiting, self._eager = 0, False, False
        self._may_poll = len(os.sched_getaffinity(0)) > 1
        _links.add(self)

    def send(self, verb: str, body: dict[str, Any], reuse: bool) -> None:
        """With `reuse`, the frame overwrites the last that was asked for so."""
        self.settle()
        data, room = encode(body), self._body
        if len(data) > len(room):
            raise BrokenPipeError("the link is closed, or has no room for this request")
        room[: len(data)] = data
        self._signal(_VERBS[verb], len(data), reuse)

    def send_actions(self, actions: Array, seq: int, reuse: bool) -> Frame:
        """Sends a step of all envs. Returns its frame, whose arrays are filled once `receive` has returned it."""
        self.settle()
        self._actions[...] = actions
        return self._signal(_PLAIN_STEP, seq, reuse).placed(seq + 1)

    def _signal(self, verb: int, size_or_seq: int, reuse: bool) -> Coming:
        plan, self._coming = self._plans[reuse], None  # or the buffers of an unfinished frame would look held
        for i, column in plan.lenders:
            plan.buffers[i] = column.unheld()
        self._waiting, self._ticket = True, (self._ticket + 1) % 2**32
        self._signals.send(_SIGNAL.pack(self._ticket, size_or_seq, verb) + plan.buffers, socket.MSG_NOSIGNAL)
        coming = Coming(plan)
        self._coming = coming if self._columns else None  # a signal handler may have closed the link
        return coming

    def receive(self) -> Frame:
        coming, (finished, size) = self._coming, self._wait()  # a signal handler may close the link meanwhile
        assert coming is not None
        self._coming = None
        if size > _REPLY.size:
            raise LonglineError(**json.loads(self._reply[_REPLY.size : size]))
        return coming.fill(finished)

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

    def copy_held(self) -> tuple[Memory, int] | None:
        """Returns the memory, and a private copy of the arrays in it that somebody holds."""
        held = [array for column in self._columns for array in column.held()]
        return (self._memory, self._memory.copy(held)) if self._memory and held else None

    def close(self) -> None:
        """What is still held becomes private, so that it keeps no more memory than its own."""
        if self._owner == os.getpid() and (held := self.copy_held()):
            Memory.adopt(*held)
        for end in (self._signals, self._replies):
            if self._owner == os.getpid():
                with suppress(OSError):  # a forked child's copy of the socket would keep it open
                    end.shutdown(socket.SHUT_RDWR)
            end.close()
        _links.discard(self)
        self._waiting, self._columns, self._coming, self._memory = False, [], None, None
        # All that is over the memory gives way to something that a call under way can still use.
        self._actions = np.empty_like(self._actions)
        self._body, self._done = memoryview(b""), memoryview(bytes(_REPLY.size)).cast("I")
        self._plans = [Plan([], False)] * 2


def wanted() -> bool:
    transport = os.environ.get("LONGLINE_TRANSPORT", "").strip().lower()
    if transport not in ("", "local", "http"):
        raise LonglineError("invalid_request", f"LONGLINE_TRANSPORT is {transport!r}, but must be local or http")
    return transport != "http" and sys.platform == "linux"


def connect(url: str, path: str, scaled: bool) -> Link | None:
    """Returns the link of the session at that path, if one can be had."""
    if not url.startswith("unix:"):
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
_for_child = threading.local()


def _before_fork() -> None:
    """The child gets its own copy of the arrays that are held, as it does of any other."""
    _for_child.copies = [held for link in _links.copy() if (held := link.copy_held())]


def _in_parent() -> None:
    for memory, copy in vars(_for_child).pop("copies", ()):
        memory.discard(copy)


def _in_child() -> None:
    for memory, copy in vars(_for_child).pop("copies", ()):
        memory.adopt(copy)
    for link in _links.copy():
        link.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_in_parent, after_in_child=_in_child)
