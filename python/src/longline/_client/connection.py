"""HTTP/1.1 for one request at a time on one connection.

The usual reply, with a length and nothing else of note, is read here: through http.client, a step of one env
takes 2.3 times as long, and it cannot read into NumPy's memory. Every other reply is left to http.client.
"""

import http.client
import io
import re
import socket
import ssl
from typing import Any, cast
from urllib.parse import urlsplit

import numpy as np

from longline._client.errors import LonglineError

_HEAD_ROOM, _HEAD_END = 1 << 16, b"\r\n\r\n"
_USUAL = re.compile(rb"HTTP/1\.1 (?:204 |20[012] .*\r\ncontent-length: *(\d+)(?:\r|$))", re.IGNORECASE | re.DOTALL)
_UNUSUAL = re.compile(rb"\n(?:transfer-encoding|connection: *(?!keep-alive)\S|[ \t])|[^\r]\n", re.IGNORECASE)


class Connection:
    """Connects when first used, and again after `close`. Failures raise OSError."""

    def __init__(self, url: str, timeout: float | None) -> None:
        self._timeout = timeout
        self._socket: socket.socket | None = None
        self._inbox = bytearray(_HEAD_ROOM)
        self._inbox_view = memoryview(self._inbox)
        self._room = memoryview(bytearray())
        self._address: str | tuple[str, int] = url.removeprefix("unix:")
        self._secure, self._last = False, (bytearray(b"none yet" + _HEAD_END), 0)
        self.host, self.prefix = "localhost", ""
        if url.startswith("unix:"):
            return
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            self._secure = parts.scheme == "https"
            self._address = (parts.hostname or "", parts.port or (443 if self._secure else 80))
            valid = parts.scheme in ("http", "https") and parts.hostname and not re.search(r"[\s@?#]", url)
        except ValueError:
            valid = False
        if not valid:
            raise LonglineError("invalid_request", "url must be http://HOST:PORT, https://HOST:PORT or unix:PATH")
        self.host, self.prefix = parts.netloc, parts.path.rstrip("/")

    def _connect(self) -> socket.socket:
        if isinstance(self._address, str):
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.settimeout(self._timeout)
            self._socket.connect(self._address)
            return self._socket
        self._socket = socket.create_connection(self._address, self._timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._secure:
            self._socket = ssl.create_default_context().wrap_socket(self._socket, server_hostname=self._address[0])
        return self._socket

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()
            self._socket = None

    def send(self, request: bytes) -> None:
        sock = self._socket or self._connect()
        try:
            sock.sendall(request)
        except (BrokenPipeError, ConnectionResetError):
            return  # the server may have refused a body halfway, and `receive` finds out

    def receive(self, reuse: bool) -> tuple[bytearray, memoryview]:
        """Returns head and body. With `reuse`, bodies share memory."""
        inbox, filled = self._inbox, self._read(self._inbox_view)
        if not inbox.startswith(self._last[0], 0, filled):  # one step's head is mostly that of the step before
            head = inbox[: max(inbox.find(_HEAD_END, 0, filled), 0)]
            usual = _USUAL.match(head)
            if usual is None or _UNUSUAL.search(head):
                return self._receive_any(bytes(inbox[:filled]))
            self._last = head + _HEAD_END, int(usual[1] or 0)
        head, size = self._last
        start = len(head)
        filled = min(filled - start, size)
        if reuse and len(self._room) < size:
            self._room = np.empty(size + size // 8, np.uint8).data
        body = self._room[:size] if reuse else np.empty(size, np.uint8).data
        body[:filled] = self._inbox_view[start : start + filled]
        while filled < size:
            filled += self._read(body[filled:])
        return head, body

    def _read(self, into: memoryview) -> int:
        count = self._socket.recv_into(into) if self._socket else 0
        if count == 0:
            raise ConnectionResetError("the connection was closed")
        return count

    def _receive_any(self, start: bytes) -> tuple[bytearray, memoryview]:
        assert self._socket is not None
        rest = _Rest(start, self._socket)
        source = cast(socket.socket, _SharedBuffer(rest))
        try:
            while True:
                reply = http.client.HTTPResponse(source)
                reply.begin()
                if reply.status >= 200:  # interim replies, such as 103, come first
                    break
            body = bytearray(reply.read())
        except http.client.IncompleteRead:
            raise ConnectionResetError("the connection was closed") from None
        except (http.client.HTTPException, ValueError):
            if b"HTTP/1.1 200".startswith(start[:12]) and rest.ended:
                raise ConnectionResetError("the connection was closed") from None
            raise LonglineError("bad_reply", f"{self.host} does not speak HTTP") from None
        if reply.will_close:
            self.close()
        if rest.ended and not re.search(rb"\n\r?\n", rest.first):
            raise ConnectionResetError("the connection was closed")  # amid the head, which http.client lets pass
        lines = [f"HTTP/1.1 {reply.status} {reply.reason}", *(f"{name}: {value}" for name, value in reply.getheaders())]
        return bytearray("\r\n".join(lines), "latin-1"), memoryview(body)


class _SharedBuffer(io.BufferedReader):
    """Stands in for a socket whose replies all read from one buffer."""

    def makefile(self, mode: str) -> "_SharedBuffer":
        return self

    def close(self) -> None:
        """An interim reply must leave what it has buffered to the next."""


class _Rest(io.RawIOBase):
    """Reads a socket from a few bytes back."""

    def __init__(self, start: bytes, sock: socket.socket) -> None:
        self.first, self.ended, self._unread, self._socket = start, False, io.BytesIO(start), sock

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._unread.readinto(buffer):
            return count
        count = self._socket.recv_into(buffer)
        self.first += bytes(buffer[: min(count, max(_HEAD_ROOM - len(self.first), 0))])
        self.ended = count == 0
        return count
