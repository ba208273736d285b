"""The part of a batch that one server plays."""

import secrets
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import urlencode

import msgspec

from longline._client import link
from longline._client.client import Client, decode
from longline._client.errors import LonglineError
from longline._client.frames import Frame, read_frame, read_tensors
from longline._client.spec import Array, Spec, read_spec

_SMALL_FRAME = 1 << 15  # bytes of observations
_FORK_CALLS_BY_HTTP = 3  # shared memory takes longer to set up than these, and many forks end sooner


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
        self.url, self.timeout, linked = url, timeout, url is None and link.wanted()
        self._client = client = Client(url, token, timeout)
        key = f"Idempotency-Key: {secrets.token_hex(16)}\r\n"
        try:
            self.created = created = decode(self._sending(files, lambda: client.call("POST", route, body, key)))
        except BaseException:
            client.close()
            raise
        self.spec: Spec = spec or read_spec(created.pop("spec"))
        self._path = f"/v1/envs/{created['id']}"
        self._small = created["num_envs"] * self.spec.obs_size < _SMALL_FRAME
        query = "" if self._small else "?mask=bits"  # unpacking a few rows takes longer than receiving them
        self._heads = {verb: client.head("POST", f"{self._path}/{verb}{query}") for verb in ("reset", "step", "guests")}
        self._closers = closers = ExitStack()
        closers.callback(client.close, self._path)
        self.close = weakref.finalize(self, closers.close)
        self._link: link.Link | None = None
        self._scaled, self._until_link = scaled, (_FORK_CALLS_BY_HTTP if source else 0) if linked else -1
        self._connect_if_due()

    def _connect_if_due(self) -> None:
        if self._until_link == 0 and self.close.alive:
            self._link = link.connect(self._client.url, self._path, len(self.spec.actions), self._scaled)
            if self._link:
                self._closers.callback(self._link.close)
        self._until_link -= 1

    def forked(self, body: dict[str, Any], seq: int | None) -> tuple[Any, ...]:
        """Returns the arguments of a shard that is a fork of this one."""
        self._settle()
        route = f"{self._path}/fork?spec=false{'' if seq is None else f'&seq={seq}'}"
        return body, self.url, None, self.timeout, (route, self.spec)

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

    def ask(self, route: str, bot: str, files: dict[str, bytes], **query: Any) -> dict[str, Array]:
        return read_tensors(self._sending(_named(files, bot), lambda: self.get(route, bot=bot, **query)))

    def rollout(self, body: dict[str, Any], files: dict[str, bytes]) -> dict[str, Array]:
        self._settle()
        needed = _named(files, f"{body['player']} {body['teacher']}")
        return read_tensors(self._sending(needed, lambda: self._client.call("POST", f"{self._path}/rollout", body)))

    def send(self, verb: str, body: dict[str, Any], reuse: bool) -> None:
        """Begins a reset, a step or the guests' answer. With `reuse`, the last such observations may be overwritten."""
        self._sent = verb, body
        if self._until_link >= 0:
            self._connect_if_due()
        if self._link:
            self._client.abandon()
            try:
                return self._link.send(verb, body, reuse)
            except OSError:
                self._unlink()
        return self._client.send(self._heads[verb], body)

    def _unlink(self) -> None:
        """Leaves it to HTTP to go on, or to say why it cannot."""
        broken, self._link = self._link, None
        if broken:
            broken.close()

    def receive(self, reuse: bool) -> Frame:
        if self._link:
            try:
                if frame := self._link.receive():
                    return frame
            except OSError:
                self._unlink()
            verb, body = self._sent
            self._client.send(self._heads[verb], body)  # if the server has taken it, it knows the repeat
        frame = read_frame(self._client.receive(reuse), len(self.spec.actions), self._small and not reuse)
        if reuse and "guests" in frame:
            frame["obs"] = frame["obs"].copy()
        return frame

    def observe(self, **query: Any) -> Frame:
        return read_frame(self.get("observe", mask="bits", **query), len(self.spec.actions), False)

    def seq(self) -> int:
        return self.observe().seq

    def get(self, route: str, **query: Any) -> memoryview:
        self._settle()
        given = {name: value for name, value in query.items() if value is not None}
        return self._client.call("GET", f"{self._path}/{route}?{urlencode(given)}")


def _named(files: dict[str, bytes], bots: str) -> dict[str, bytes]:
    """Returns the networks that these bots use."""
    return {name: file for name, file in files.items() if name in bots}
