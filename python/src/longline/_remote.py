"""One batch on one server."""

import secrets
import weakref
from typing import Any
from urllib.parse import urlencode

from longline._client import Client, decode
from longline._errors import LonglineError
from longline._frame import Frame, FrameReader
from longline._spec import read_spec


class Remote:
    """Numbers each reset and step, so that the client may repeat it. Pickles as a snapshot."""

    def __init__(self, body: dict[str, Any], url: str | None, token: str | None, timeout: float) -> None:
        self._url, self._timeout = url, timeout
        self._client = client = Client(url, token, timeout)
        try:
            created = decode(client.call("POST", "/v1/envs", body, f"Idempotency-Key: {secrets.token_hex(16)}\r\n"))
        except BaseException:
            client.close()
            raise
        self.spec = read_spec(created["spec"])
        self.num_envs: int = created["num_envs"]
        self.seq: int = created["seq"]
        self._path = f"/v1/envs/{created['id']}"
        self._heads = {verb: client.head("POST", f"{self._path}/{verb}?mask=bits") for verb in ("reset", "step")}
        self._reader = FrameReader(len(self.spec.actions))
        self._waiting = False  # for the reply to a reset or step
        self._small = self.num_envs * self.spec.obs_size < 1 << 15
        self.close = weakref.finalize(self, client.close, self._path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Remote, (decode(self.get("snapshot")), self._url, None, self._timeout)

    def send(self, verb: str, body: dict[str, Any]) -> None:
        body["seq"] = self.seq
        self._client.send(self._heads[verb], body)
        self._waiting = True

    def rewind(self, seq: int) -> None:
        """Forgets a step, which can then be asked for again."""
        self.seq, self._waiting = seq, False

    def receive(self, reuse: bool) -> Frame:
        """Finishes a reset or step. A small frame is quicker to copy from known views than to decode."""
        if not self._waiting:
            raise LonglineError("invalid_request", "no step is under way: call step_async first")
        self._waiting = False
        frame = self._reader.read(self._client.receive(reuse or self._small), self._small and not reuse, not reuse)
        self.seq += 1
        return frame

    def reset(self, body: dict[str, Any]) -> Frame:
        """Resets even if an interrupted call has moved the server on, but not if the server is behind."""
        for _ in range(2):  # an interrupted step may land between the two requests
            try:
                self.send("reset", body)
                return self.receive(False)
            except LonglineError as error:
                if error.code != "seq_conflict":
                    raise
            self.catch_up()
        self.send("reset", body)
        return self.receive(False)

    def catch_up(self) -> Frame:
        """Goes on from the server's frame, whichever that is."""
        self._waiting = False
        frame, self.seq = self._read_once(self._client.call("GET", f"{self._path}/observe?mask=bits"))
        return frame

    def view(self, player: int) -> Frame:
        return self._read_once(self.get("observe", player=player, mask="bits"))[0]

    def _read_once(self, body: memoryview) -> tuple[Frame, int]:
        reader = FrameReader(len(self.spec.actions))
        return reader.read(body, False, True), reader.seq

    def get(self, route: str, **query: Any) -> memoryview:
        if self._waiting:
            raise LonglineError("invalid_request", "a step is under way: call step_wait first")
        given = {name: value for name, value in query.items() if value is not None}
        return self._client.call("GET", f"{self._path}/{route}?{urlencode({**given, 'seq': self.seq})}")
