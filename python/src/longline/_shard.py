"""The part of a batch that one server plays."""

import secrets
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import urlencode

import msgspec

from longline import _link
from longline._client import Client, decode
from longline._errors import LonglineError
from longline._frames import Frame, FrameReader
from longline._link import Link
from longline._spec import Spec, read_spec

_SMALL_FRAME = 1 << 15  # bytes of observations


class Shard:
    """One session, which is deleted with this object."""

    def __init__(
        self,
        body: dict[str, Any],
        url: str | None,
        token: str | None,
        timeout: float,
        source: "tuple[str, Spec] | None" = None,
        *,
        files: dict[str, bytes],
        scaled: bool,
    ) -> None:
        """`files` has the networks that the body may name. A fork has its route and its spec as `source`.

        With `scaled`, the frames that come through shared memory have their observations scaled.
        """
        route, spec = source or ("/v1/envs", None)
        self.url, self.timeout, linked = url, timeout, url is None and _link.wanted()
        self._client = client = Client(url, token, timeout)
        key = f"Idempotency-Key: {secrets.token_hex(16)}\r\n"
        try:
            fields = decode(self._sending(files, lambda: client.call("POST", route, body, key)), dict[str, msgspec.Raw])
        except BaseException:
            client.close()
            raise
        self.created = created = {name: decode(value) for name, value in fields.items() if name != "spec"}
        self.spec: Spec = spec or read_spec(decode(fields["spec"]))
        self._path = f"/v1/envs/{created['id']}"
        self._small = created["num_envs"] * self.spec.obs_size < _SMALL_FRAME
        query = "" if self._small else "?mask=bits"  # unpacking a few rows takes longer than receiving them
        self._heads = {verb: client.head("POST", f"{self._path}/{verb}{query}") for verb in ("reset", "step")}
        self._reader = FrameReader(len(self.spec.actions))
        self._closers = closers = ExitStack()
        closers.callback(client.close, self._path)
        self.close = weakref.finalize(self, closers.close)
        self._link: Link | None = None
        self._may_link, self._scaled = linked, scaled
        if not source:  # a link takes longer than a fork, which may never be stepped
            self._connect()

    def _connect(self) -> None:
        if self._may_link and self.close.alive:
            self._may_link, self._link = False, _link.connect(self._client.url, self._path, self._scaled)
            if self._link:
                self._closers.callback(self._link.close)

    def link(self) -> Link | None:
        """Returns the shared memory, ready for a request, if there is any."""
        if self._may_link:
            self._connect()
        if self._link:
            self._client.abandon()
        return self._link

    def forked(self, body: dict[str, Any], seq: int | None) -> tuple[Any, ...]:
        """Returns the arguments of a shard that is a fork of this one."""
        self._settle()
        return (
            body,
            self.url,
            None,
            self.timeout,
            (f"{self._path}/fork{'' if seq is None else f'?seq={seq}'}", self.spec),
        )

    def watch(self) -> str:
        view = f"/#watch/{self.created['id']}"
        if self.url is None:
            page = decode(self._client.call("POST", "/viewer/watch"))
            return f"{page['url']}{view}?token={page['token']}"
        if self.url.startswith("unix:"):
            raise LonglineError("invalid_request", f"no browser can reach {self.url}: give that server a port")
        return ("" if "://" in self.url else "http://") + self.url.rstrip("/") + view

    def _settle(self) -> None:
        """Waits for the link, whose request could else be overtaken."""
        if self._link:
            with suppress(OSError):
                self._link.settle()

    def _sending(self, files: dict[str, bytes], request: Callable[[], memoryview]) -> memoryview:
        """Sends networks only once the server says that it lacks one."""
        try:
            return request()
        except LonglineError as error:
            if error.code != "unknown_bot" or not files:
                raise
        for file in files.values():
            self._client.call("POST", "/v1/networks", msgspec.Raw(file))
        return request()

    def suggest(self, bot: str, files: dict[str, bytes], **query: Any) -> Any:
        needed = {name: file for name, file in files.items() if name in bot}
        return decode(self._sending(needed, lambda: self.get("suggest", bot=bot, **query)))

    def send(self, verb: str, body: dict[str, Any], reuse: bool = False) -> None:
        """With `reuse`, the arrays of the last such frame may be overwritten from now on."""
        self._sent = verb, body
        if link := self.link():
            try:
                return link.send(verb, body, reuse)
            except OSError:
                self._unlink()
        return self._client.send(self._heads[verb], body)

    def _unlink(self) -> None:
        """Leaves it to HTTP to go on, or to say why it cannot."""
        link, self._link = self._link, None
        if link:
            link.close()

    def receive(self, reuse: bool) -> Frame:
        """Finishes a reset or step. A small frame is quicker to copy from known views than to decode."""
        if self._link:
            try:
                return self._link.receive()
            except OSError:
                self._unlink()
            self.send(*self._sent)
        return self._reader.read(self._client.receive(reuse or self._small), self._small and not reuse, not reuse)

    def observe(self, **query: Any) -> tuple[Frame, int]:
        """Returns the server's frame, and its seq."""
        reader = FrameReader(len(self.spec.actions))
        return reader.read(self.get("observe", mask="bits", **query), False, True), reader.seq

    def get(self, route: str, **query: Any) -> memoryview:
        self._settle()
        given = {name: value for name, value in query.items() if value is not None}
        return self._client.call("GET", f"{self._path}/{route}?{urlencode(given)}")
