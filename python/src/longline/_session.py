"""One batch, on one server or split over several. Every adapter is built on it."""

import json
from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from longline._binary import Config, read_config
from longline._client import decode
from longline._errors import LonglineError
from longline._frame import Frame, as_actions, check_actions, join
from longline._remote import Remote
from longline._spec import Array, Spec

Seed = int | Sequence[int | None] | Array | None


class Session:
    """The HTTP interface as methods. docs/python.md describes the arguments."""

    spec: Spec
    num_envs: int
    _rows: list[slice]
    _autoreset: str
    _reuse: bool
    _strict: bool
    _unused_seed: Seed

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        config: Config = None,
        opponents: str | Sequence[str] | None = None,
        seat: int = 0,
        seed: Seed = None,
        autoreset: str = "next_step",
        on_illegal: str = "error",
        record: int = 0,
        extras: Sequence[str] = (),
        url: str | Sequence[str] | None = None,
        token: str | None = None,
        timeout: float = 60,
        copy: bool = True,
    ) -> None:
        if not isinstance(num_envs, Integral) or num_envs < 1:
            raise LonglineError("invalid_request", f"num_envs is {num_envs!r}, but must be a whole number from 1")
        urls: list[str | None] = [url] if url is None or isinstance(url, str) else [*url[:num_envs]]
        if not urls:
            raise LonglineError("invalid_request", "url is an empty list")
        self.num_envs, self._reuse, self._autoreset = int(num_envs), not copy, autoreset
        self._strict = str(on_illegal).lower() == "error"
        self._rows = [slice(*ends) for ends in pairwise(num_envs * i // len(urls) for i in range(len(urls) + 1))]
        body = {"game": game, "config": read_config(game, config), "opponents": opponents, "seat": seat}
        body |= {"autoreset": autoreset, "on_illegal": on_illegal, "record": record, "extras": extras}
        self._remotes: list[Remote] = []
        self._unused_seed = seed  # the first reset deals these games again, unless they were played
        self._last: tuple[Array, Array] | None = None  # mask and live rows, kept only when split
        try:
            for rows, part, address in zip(self._rows, self._split_seed(seed), urls, strict=True):
                own = {**body, "num_envs": rows.stop - rows.start, "seed": part}
                self._remotes.append(Remote(own, address, token, timeout))
            self.spec = self._remotes[0].spec
            if any(remote.spec != self.spec for remote in self._remotes):
                raise LonglineError("bad_reply", f"the servers play different versions of {game}")
        except BaseException:
            self.close()
            raise

    def _split_seed(self, seed: Any) -> list[Any]:
        if seed is None:
            return [None] * len(self._rows)
        seed = seed.tolist() if hasattr(seed, "tolist") else seed
        many = isinstance(seed, list | tuple | range)
        for one in seed if many else [seed]:
            if one is not None and not (isinstance(one, Integral) and 0 <= int(one) < 2**64):
                raise LonglineError("invalid_request", f"seed {one!r} must be a whole number from 0 to 2**64-1")
        if not many:
            return [(seed + rows.start) % 2**64 for rows in self._rows]
        if len(seed) != self.num_envs:
            raise LonglineError("invalid_request", f"seed has {len(seed)} entries, but there are {self.num_envs} envs")
        return [list(seed[rows]) for rows in self._rows]

    def _join(self, frames: list[Frame]) -> Frame:
        if len(frames) == 1:
            return frames[0]
        frame = join(frames)
        self._last = frame.mask.copy(), ~frame.done | (self._autoreset == "same_step")
        return frame

    def reset(self, seed: Seed = None, only: Array | None = None) -> Frame:
        seed, self._unused_seed = self._unused_seed if seed is None else seed, None
        parts = zip(self._remotes, self._split_seed(seed), self._rows, strict=True)
        return self._join([remote.reset({"seed": own, "only": _tensor(only, rows)}) for remote, own, rows in parts])

    def step(self, actions: Any, only: Array | None = None) -> Frame:
        self.send(actions, only)
        return self.receive()

    def send(self, actions: Any, only: Array | None = None) -> None:
        """Starts a step on every server."""
        actions, self._unused_seed = as_actions(actions, self.num_envs), None
        if len(self._remotes) > 1:
            if self._last is None:
                self.catch_up()
            assert self._last is not None
            mask, live = self._last
            check_actions(self.spec, actions, mask, live if only is None else live & only, self._strict)
        for remote, rows in zip(self._remotes, self._rows, strict=True):
            remote.send("step", {"actions": _tensor(actions, rows), "only": _tensor(only, rows)})

    def receive(self) -> Frame:
        """Finishes the step."""
        if len(self._remotes) == 1:
            return self._remotes[0].receive(self._reuse)
        # No server's seq moves on unless all answer, so a failed step can be repeated whole.
        before = [remote.seq for remote in self._remotes]
        try:
            return self._join([remote.receive(True) for remote in self._remotes])
        except BaseException:
            for remote, seq in zip(self._remotes, before, strict=True):
                remote.rewind(seq)
            raise

    def catch_up(self) -> Frame:
        return self._join([remote.catch_up() for remote in self._remotes])

    def view(self, player: int) -> Frame:
        return join([remote.view(player) for remote in self._remotes])

    def suggest(self, bot: str) -> Array:
        tensors = (decode(remote.get("suggest", bot=bot))["actions"] for remote in self._remotes)
        return np.concatenate([np.frombuffer(t["data"], t["dtype"]) for t in tensors], dtype=np.int64)

    def render(self, env: int, player: int | None, kind: str) -> bytes:
        for remote, rows in zip(self._remotes, self._rows, strict=True):
            if rows.start <= env < rows.stop:
                return bytes(remote.get("render", env=env - rows.start, player=player, format=kind))
        raise LonglineError("invalid_request", f"env is {env}, but must be from 0 to {self.num_envs - 1}")

    def transcripts(self) -> list[dict[str, Any]]:
        return [json.loads(line) for remote in self._remotes for line in bytes(remote.get("transcripts")).splitlines()]

    def close(self) -> None:
        for remote in self._remotes:
            remote.close()


# Looking a name up is far quicker than asking a dtype for it.
_DTYPES = {np.dtype(code): np.dtype(code).name for code in "?bBhHiIqQ"}


def _tensor(array: Array | None, rows: slice) -> dict[str, Any] | None:
    if array is None:
        return None
    part = array[rows] if array.dtype in _DTYPES else array[rows].astype(np.int64)
    return {"dtype": _DTYPES[part.dtype], "shape": part.shape, "data": part.tobytes()}
