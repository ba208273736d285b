"""Requests to one server: encoding, errors and retries."""

import math
import os
import re
import ssl
import time
from contextlib import suppress
from typing import Any

import msgspec

from longline._client import server
from longline._client.binary import plain
from longline._client.connection import Connection
from longline._client.errors import LonglineError

_PROTOCOL = b"1"
_PROTOCOL_HEADER = re.compile(rb"\r\nlongline-protocol: *(\S+)", re.IGNORECASE)
_GATEWAY_DOWN = (b"502", b"503", b"504")
_CLOSED = Connection("unix:", 0)
_encode = msgspec.msgpack.Encoder(enc_hook=plain).encode

# Tokens stay here by address, so that a copy of an env can connect and no pickle holds one.
_tokens: dict[str, str] = {}


class Client:
    """One connection to a server, or with no url to the bundled one.

    Every request that it is given must be safe to repeat.
    """

    def __init__(self, url: str | None, token: str | None, timeout: float | None) -> None:
        self._server = None
        if url is None:
            self._server = server.shared()
            url, token = self._server.url, self._server.token
        elif token:
            _tokens[url] = token
        else:
            token = _tokens.get(url) or os.environ.get("LONGLINE_TOKEN")
        self.url, self._timeout = url, timeout
        self._connection = self._server.connection() if self._server else Connection(url, timeout)
        self._headers = f"Host: {self._connection.host}\r\nAccept: application/msgpack\r\n"
        if not self._server:
            self._headers += "Accept-Encoding: identity\r\n"  # or a proxy may compress
        if token:
            if not token.strip().isprintable():
                raise LonglineError("invalid_request", "the token has a control character in it")
            self._headers += f"Authorization: Bearer {token.strip()}\r\n"
        self._owner = os.getpid()
        self._answered = False
        self._pending = b""
        self._failure: OSError | None = None

    def head(self, method: str, path: str, headers: str = "") -> bytes:
        """Returns the part of a request that comes before its body's length."""
        line = f"{method} {self._connection.prefix}{path} HTTP/1.1\r\n"
        return f"{line}{self._headers}{headers}Content-Type: application/msgpack\r\nContent-Length: ".encode()

    def call(self, method: str, path: str, body: Any = None, headers: str = "") -> memoryview:
        self.send(self.head(method, path, headers), body)
        return self.receive()

    def send(self, head: bytes, body: Any) -> None:
        if self._owner != os.getpid():
            raise LonglineError("closed", "this env is closed, or belongs to the process that this one was forked from")
        data = b"" if body is None else encode(body)
        self.abandon()
        self._pending = b"%b%d\r\n\r\n%b" % (head, len(data), data)
        self._transmit()

    def abandon(self) -> None:
        """Hangs up on a call that was interrupted, so that the server stops it and its reply is never read."""
        if self._pending:
            self._connection.close()
            self._pending = b""

    def _transmit(self) -> None:
        try:
            self._failure = None
            self._connection.send(self._pending)
        except OSError as error:
            self._failure = error

    def receive(self, reuse: bool = False) -> memoryview:
        """Returns the reply's body, asking again until the deadline if the connection fails."""
        deadline, pause = None, 0.0
        while True:
            if self._failure is None:
                try:
                    head, body = self._connection.receive(reuse)
                    if self._answered and head.startswith((b"HTTP/1.1 200", b"HTTP/1.1 202")):
                        self._pending = b""
                        return body
                    return self._examine(head, body)
                except OSError as error:
                    self._failure = error
            self._connection.close()
            deadline = deadline or time.monotonic() + (math.inf if self._timeout is None else self._timeout)
            self._give_up_if_hopeless(deadline)
            time.sleep(pause)
            pause = min(2 * pause + 0.005, 0.5)
            self._transmit()

    def _give_up_if_hopeless(self, deadline: float) -> None:
        if self._server and self._server.process.poll() is not None:
            problem = f"the bundled server has stopped, with exit code {self._server.process.returncode}"
        elif not self._answered and not isinstance(self._failure, ConnectionResetError):
            problem = f"cannot reach a Longline server at {self.url}: {self._failure}"
        elif isinstance(self._failure, ssl.SSLCertVerificationError):
            problem = f"no answer from {self.url}: {self._failure}"
        elif time.monotonic() > deadline:
            problem = f"no answer from {self.url} within {self._timeout:g} s: {self._failure}"
        else:
            return
        raise LonglineError("connection_failed", problem)

    def _examine(self, head: bytearray, body: memoryview) -> memoryview:
        status, protocol = head[9:12], _PROTOCOL_HEADER.search(head)
        if protocol is None:
            answer = f"{self.url} answered {head.splitlines()[0][9:80].decode(errors='replace')!r}"
            if status in _GATEWAY_DOWN:
                raise ConnectionResetError(answer)  # so it is asked again
            if status == b"413":
                advice = "a proxy in front of the server limits the request's size (client_max_body_size in nginx)"
                raise LonglineError("limit_exceeded", f"{answer}: {advice}")
            raise LonglineError("bad_reply", f"{answer}, which is not a Longline server's reply")
        if protocol[1] != _PROTOCOL:
            theirs = protocol[1][:20].decode(errors="replace")
            raise LonglineError("bad_reply", f"{self.url} speaks protocol {theirs}, and this package protocol 1")
        self._answered = True
        if status.startswith(b"2"):
            self._pending = b""
            return body
        # The request stays pending, so the next one gets a new connection: this one may be closing.
        raise LonglineError(**decode(body)["error"])

    def close(self, delete: str | None = None) -> None:
        """Lets go of the server, after one brief try to delete a path."""
        if delete and self._owner == os.getpid():
            if not self._server:
                self._connection.close()
                self._connection = Connection(self.url, 2)
            self._timeout = 0
            with suppress(LonglineError):  # it is gone already, or will expire
                self.call("DELETE", delete)
        if self._server and self._owner == os.getpid() and not self._pending:
            self._server.keep(self._connection)
            self._connection = _CLOSED
        self._connection.close()
        self._server, self._owner = None, -1


def encode(body: Any) -> bytes:
    try:
        return _encode(body)
    except OverflowError:
        raise LonglineError("invalid_request", "a whole number is outside -2**63 to 2**64-1") from None


def decode(body: memoryview) -> Any:
    try:
        return msgspec.msgpack.decode(body)
    except msgspec.DecodeError as error:
        raise LonglineError("bad_reply", f"the server's reply is not msgpack: {error}") from None
