"""Requests through memory that is shared with the bundled server. api/local describes the signals."""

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

from longline._client.buffers import COPIED, REUSED, Column
from longline._client.client import encode
from longline._client.errors import LonglineError
from longline._client.frames import Frame, read_frame
from longline._client.memory import Memory

_VERBS = {"step": 0, "reset": 1, "guests": 2}
_SIGNAL, _TICKET, _REPLY = struct.Struct("<IIB"), struct.Struct("<I"), struct.Struct("<II")
_LONGEST_REPLY = 1 << 16
_LONGEST_SPIN, _LOST_CORE, _REST_FACTOR, _CREDIT = 100e-6, 10e-6, 20, 0.4  # as in the server's pace.Spin


class Link:
    """One session's memory. Failures raise OSError, after which the same request can go by HTTP."""

    def __init__(self, signals: socket.socket, replies: socket.socket, file: int, actions: int) -> None:
        layout = json.loads(replies.recv(_LONGEST_REPLY))
        self._memory: Memory | None = Memory(file, layout["size"])
        self._message = memoryview(self._memory.bytes)[: layout["message"]]
        self._columns = [Column(column, self._memory.bytes) for column in layout["columns"]]
        self._lenders = [(i, column) for i, column in enumerate(self._columns) if column.lends]
        self._buffers, self._reply = bytearray(len(self._columns)), bytearray(_LONGEST_REPLY)
        self._signals, self._replies, self._poller, self._owner = signals, replies, select.poll(), os.getpid()
        self._poller.register(replies, select.POLLIN)
        self._actions, self._ticket, self._seq, self._waiting = actions, 0, 0, False
        self._spin_from = 0.0 if layout["spin"] else float("inf")
        _links.add(self)

    def send(self, verb: str, body: dict[str, Any], reuse: bool) -> None:
        """With `reuse`, the observations go into one fixed buffer, which the next such request overwrites."""
        if self._waiting:
            self.settle()
        data, buffers = encode(body), self._buffers
        if len(data) > len(self._message):
            raise BrokenPipeError("the link is closed, or has no room for this request")
        self._message[: len(data)] = data
        buffers[-1] = COPIED
        for i, column in self._lenders:
            buffers[i] = column.free()
        if reuse:
            buffers[-1] = REUSED
        self._waiting, self._ticket, self._seq = True, (self._ticket + 1) % 2**32, body["seq"] + 1
        self._signals.send(_SIGNAL.pack(self._ticket, len(data), _VERBS[verb]) + buffers, socket.MSG_NOSIGNAL)

    def receive(self) -> Frame | None:
        """Returns None if the reply is too large for the memory."""
        if (size := self._wait()) > _REPLY.size:
            raise LonglineError(**json.loads(self._reply[_REPLY.size : size]))
        if (size := _REPLY.unpack_from(self._reply)[1]) > len(self._message):
            return None
        message = read_frame(self._message[:size], self._actions, True) if size else None
        frame = message if message and "guests" in message else self._frame(message)
        if self._memory is None:
            raise ConnectionResetError("a signal's handler has closed the link")
        return frame

    def _frame(self, message: Frame | None) -> Frame:
        frame = Frame()
        for column, buffer in zip(self._columns, self._buffers):  # noqa: B905 - a keyword would slow each step
            source = column.buffers[buffer]
            frame[column.name] = source.copy() if buffer == COPIED else source.view()
        if message:
            frame.update(message)
        frame.seq = self._seq
        return frame

    def settle(self) -> None:
        """Waits until the server is done with a request that was interrupted, if there is one."""
        if self._waiting:
            self._ticket = (self._ticket + 1) % 2**32
            self._signals.send(_TICKET.pack(self._ticket), socket.MSG_NOSIGNAL)
            self._wait()

    def _wait(self) -> int:
        """Returns the size of the last signal's reply. It spins first: to be woken takes longer than a small step."""
        start = now = perf_counter()
        while now >= self._spin_from and now - start < _LONGEST_SPIN and not self._poller.poll(0):
            os.sched_yield()
            before, now = now, perf_counter()
            if (lost := now - before) > _LOST_CORE:
                self._spin_from = min(max(self._spin_from, now - _CREDIT) + _REST_FACTOR * lost, now + _CREDIT)
        while self._waiting and (size := self._replies.recv_into(self._reply)):
            if _TICKET.unpack_from(self._reply)[0] == self._ticket:
                self._waiting = False
                return size
        raise ConnectionResetError("no reply will come")

    def copy_held(self) -> tuple[Memory, int] | None:
        """Returns the memory, and a private copy of the arrays in it that somebody holds."""
        held = [array for column in self._columns for array in column.held()]
        return (self._memory, self._memory.copy(held)) if self._memory and held else None

    def close(self) -> None:
        """Copies the arrays that the user still holds into private memory, so that the shared memory can be freed."""
        if self._owner == os.getpid() and (held := self.copy_held()):
            Memory.adopt(*held)
        for end in (self._signals, self._replies):
            if self._owner == os.getpid():
                with suppress(OSError):  # a forked child's copy of the socket would keep it open
                    end.shutdown(socket.SHUT_RDWR)
            end.close()
        _links.discard(self)
        self._waiting, self._columns, self._lenders, self._memory = False, [], [], None
        self._message = memoryview(b"")


def wanted() -> bool:
    transport = os.environ.get("LONGLINE_TRANSPORT", "").strip().lower()
    if transport not in ("", "local", "http"):
        raise LonglineError("invalid_request", f"LONGLINE_TRANSPORT is {transport!r}, but must be local or http")
    return transport != "http" and sys.platform == "linux"


def connect(url: str, path: str, actions: int, scaled: bool) -> Link | None:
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
                link = Link(signals, replies, files[2], actions)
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
