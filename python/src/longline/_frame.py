"""Frames, and the actions that answer them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

import msgspec
import numpy as np

from longline._errors import LonglineError
from longline._spec import Array, Spec


@dataclass(slots=True)
class Frame:
    """One row per env, as in the HTTP interface. The mask is int8."""

    obs: Array
    mask: Array
    player: Array
    reward: Array
    score: Array
    terminated: Array
    truncated: Array
    illegal: Array
    final_obs: Array | None
    extras: dict[str, Array]

    @property
    def done(self) -> Array:
        done: Array = self.terminated | self.truncated
        return done


class _Tensor(msgspec.Struct, gc=False):
    dtype: str
    shape: tuple[int, ...]
    data: memoryview  # into the reply, not a copy


class _Reply(msgspec.Struct, gc=False):
    obs: _Tensor
    mask_bits: _Tensor
    player: _Tensor
    reward: _Tensor
    score: _Tensor
    terminated: _Tensor
    truncated: _Tensor
    illegal: _Tensor
    seq: int
    final_obs: _Tensor | None = None
    extras: dict[str, _Tensor] = {}


_decode = msgspec.msgpack.Decoder(_Reply).decode
_copy = np.ndarray.copy


def _view(tensor: _Tensor) -> Array:
    return np.ndarray(tensor.shape, tensor.dtype, tensor.data)


class FrameReader:
    """Decodes replies. One that arrives in the same memory as the last has the same layout, and so the same views."""

    def __init__(self, actions: int) -> None:
        self._actions = actions
        self._body: memoryview | None = None

    def read(self, body: memoryview, copy_obs: bool, copy_rest: bool) -> Frame:
        """A copy is aligned, and keeping it does not keep the whole reply."""
        if body is not self._body:
            r = _decode(body)
            self.seq: int = r.seq  # of this reply; not read again from the same memory
            self._body, self._obs, self._bits = body, _view(r.obs), _view(r.mask_bits)
            self._columns = [_view(t) for t in (r.player, r.reward, r.score, r.terminated, r.truncated, r.illegal)]
            self._final_obs = None if r.final_obs is None else _view(r.final_obs)
            self._extras = {name: _view(tensor) for name, tensor in r.extras.items()}
        if self._actions % 8 == 0:  # all rows as one are twice as fast as row by row
            mask = np.unpackbits(self._bits, None, None, "little")
        else:
            mask = np.unpackbits(self._bits, 1, self._actions, "little")
        player, reward, score, terminated, truncated, illegal = (
            map(_copy, self._columns) if copy_rest else self._columns
        )
        return Frame(
            self._obs.copy() if copy_obs else self._obs,
            np.ndarray((len(player), self._actions), np.int8, mask),
            player,
            reward,
            score,
            terminated,
            truncated,
            illegal,
            None if self._final_obs is None else self._final_obs.copy(),
            {name: column.copy() for name, column in self._extras.items()} if self._extras else {},
        )


def join(frames: Sequence[Frame]) -> Frame:
    """Puts the frames of several servers one under the other."""

    def column(parts: list[Any]) -> Any:
        if isinstance(parts[0], dict):
            return {name: column([part[name] for part in parts]) for name in parts[0]}
        return None if parts[0] is None else np.concatenate(parts)

    return Frame(*(column([getattr(frame, f.name) for frame in frames]) for f in fields(Frame)))


def as_actions(actions: Any, num_envs: int) -> Array:
    """Returns one integer per env, or says which entry is not one."""
    if type(actions) is np.ndarray and actions.shape == (num_envs,) and actions.dtype.kind in "iu":
        return actions
    items = actions.tolist() if hasattr(actions, "tolist") else actions
    if not isinstance(items, Sequence) or len(items) != num_envs:
        given = f"has {len(items)} entries" if isinstance(items, Sequence) else f"is {items!r}"
        raise LonglineError("invalid_request", f"actions {given}, but there are {num_envs} envs")
    items = [item.tolist() if hasattr(item, "tolist") else item for item in items]
    wrong = [i for i, a in enumerate(items) if not isinstance(a, Integral) or isinstance(a, bool) or abs(int(a)) >> 63]
    if wrong:
        i = next((i for i in wrong if not (isinstance(items[i], float) and items[i].is_integer())), wrong[0])
        raise LonglineError("invalid_action", f"env {i}: the action is {items[i]!r}, but must be an action's index")
    return np.array(items, np.int64)


def check_actions(spec: Spec, actions: Array, mask: Array, live: Array, strict: bool) -> None:
    """Refuses what a server would, for a step that must reach several or none."""
    outside = live & ((actions < 0) | (actions >= len(spec.actions)))
    if outside.any():
        i, last = outside.argmax(), len(spec.actions) - 1
        raise LonglineError("invalid_action", f"env {i}: action {actions[i]} is out of range: actions are 0 to {last}")
    illegal = live & (mask[np.arange(len(mask)), np.where(live, actions, 0)] == 0)
    if strict and illegal.any():
        i = illegal.argmax()
        named, legal = f"{actions[i]} ({spec.actions[actions[i]]})", ", ".join(spec.legal(mask[i])[:16])
        raise LonglineError("illegal_action", f"env {i}: action {named} is illegal now; the legal ones are {legal}")
