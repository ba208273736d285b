"""Just enough HTTP/1.1 for one request at a time on one connection.

http.client spends several times a whole one-env step on headers, and cannot read into NumPy's memory.
"""

import re
import socket
import ssl
from urllib.parse import urlsplit

import numpy as np

from longline._errors import LonglineError

_HEAD_ROOM = 1 << 16
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
_CHUNKED = re.compile(rb"\r\ntransfer-encoding: *chunked", re.IGNORECASE)


class Connection:
    """Connects when first used, and again after `close`. Failures raise OSError."""

    def __init__(self, url: str, timeout: float | None) -> None:
        self._timeout = timeout
        self._socket: socket.socket | None = None
        self._inbox = bytearray(_HEAD_ROOM)
        self._inbox_view = memoryview(self._inbox)
        self._room = self._reused = memoryview(bytearray())
        self._address: str | tuple[str, int] = url.removeprefix("unix:")
        self._secure, self._last = False, (bytearray(), 0)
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
        """Returns head and body. With `reuse`, bodies share memory, and are one object while their size holds."""
        inbox, filled, end = self._inbox, 0, -1
        while end < 0:
            filled += self._read(self._inbox_view[filled:])
            end = inbox.find(b"\r\n\r\n", 0, filled)
            if (filled >= 5 and not inbox.startswith(b"HTTP/")) or (end < 0 and filled == _HEAD_ROOM):
                raise LonglineError("bad_reply", f"{self.host} does not speak HTTP")
        head, early = inbox[:end], self._inbox_view[end + 4 : filled]
        if head != self._last[0]:  # one step's head is mostly that of the step before
            if (length := _LENGTH.search(head)) is None:
                return head, memoryview(self._read_unsized(head, bytearray(early)))
            self._last = head, int(length[1])
        size = self._last[1]
        filled = min(len(early), size)
        if not reuse:
            body = np.empty(size, np.uint8).data
        elif len(body := self._reused) != size:
            if len(self._room) < size:
                self._room = np.empty(size + size // 8, np.uint8).data
            body = self._reused = self._room[:size]
        body[:filled] = early[:filled]
        while filled < size:
            filled += self._read(body[filled:])
        return head, body

    def _read(self, into: memoryview) -> int:
        count = self._socket.recv_into(into) if self._socket else 0
        if count == 0:
            raise ConnectionResetError("the connection was closed")
        return count

    def _read_unsized(self, head: bytearray, raw: bytearray) -> bytearray:
        body = bytearray()
        if not _CHUNKED.search(head):
            if head[9:12] != b"204":
                self.close()  # no Longline server sends this, so only the head matters
            return body
        while True:
            line, found, _ = raw[:64].partition(b"\r\n")
            size = int(line.split(b";")[0], 16) if found else 0
            end = len(line) + 2 + size + 2
            if not found or len(raw) < end:
                raw += self._inbox_view[: self._read(self._inbox_view)]
            elif size == 0:
                return body
            else:
                body += raw[len(line) + 2 : end - 2]
                del raw[:end]
