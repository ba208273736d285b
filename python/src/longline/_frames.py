"""Frames, and the actions that answer them."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, cast

import msgspec
import numpy as np

from longline._errors import LonglineError
from longline._events import ENV
from longline._place import Place
from longline._spec import Array, Spec


class Frame(dict[str, Array]):
    """The columns that the server sent, extras among them, by their names in `info`. The mask is unpacked, as int8."""

    __slots__ = ("paid", "place")
    paid: Array
    """The reward of each env's seat that moved. Only a frame from shared memory has it."""
    place: Place

    @property
    def done(self) -> Array:
        done: Array = self["terminated"] | self["truncated"]
        return done


class _Tensor(msgspec.Struct, gc=False):
    dtype: str = ""  # empty for the extras, which are a map of tensors
    shape: tuple[int, ...] = ()
    data: memoryview = memoryview(b"")  # into the reply, not a copy


class _Extras(msgspec.Struct, gc=False):
    extras: dict[str, _Tensor]


RENAMED = {"mask": "action_mask", "reward": "rewards"}
_decode = msgspec.msgpack.Decoder(dict[str, int | _Tensor]).decode
_decode_extras = msgspec.msgpack.Decoder(_Extras).decode


def always_copied(column: str, extra: bool) -> bool:
    """Tells the columns that no step overwrites, even with `copy=False`."""
    return extra or column in ("mask", "final_obs", "paid")


class FrameReader:
    """Decodes replies. One that arrives in the same memory as the last has the same layout, and so the same views."""

    def __init__(self, actions: int) -> None:
        self._actions = actions
        self._body: memoryview | None = None
        self._ragged = False

    def _lay_out(self, body: memoryview) -> None:
        self._body, fields = None, _decode(body)
        self.seq = cast(int, fields["seq"])  # not read again from the same memory
        tensors = {name: value for name, value in fields.items() if isinstance(value, _Tensor) and value.dtype}
        extras = _decode_extras(body).extras if "extras" in fields else {}
        if "mask" in tensors:
            tensors["mask"].dtype = "int8"
        views = {name: np.ndarray(t.shape, t.dtype, t.data) for name, t in (tensors | extras).items()}
        self._obs, self._bits = views.pop("obs"), views.pop("mask_bits", None)
        self._rest = [(RENAMED.get(name, name), v, always_copied(name, name in extras)) for name, v in views.items()]
        self._body, self._ragged = body, "events" in extras  # then two layouts may have one size

    def read(self, body: memoryview, copy_obs: bool, copy_rest: bool) -> Frame:
        """A copy is aligned, and keeping it does not keep the whole reply."""
        if body is not self._body or self._ragged:
            self._lay_out(body)
        frame = Frame()
        frame["obs"] = self._obs.copy() if copy_obs else self._obs
        if self._bits is not None and self._actions % 8 == 0:  # all rows as one are twice as fast as row by row
            frame["action_mask"] = np.unpackbits(self._bits, bitorder="little").view(np.int8).reshape(-1, self._actions)
        elif self._bits is not None:
            frame["action_mask"] = np.unpackbits(self._bits, 1, self._actions, "little").view(np.int8)
        for name, view, fresh in self._rest:
            frame[name] = view.copy() if copy_rest or fresh else view
        return frame


def join(frames: Sequence[Frame]) -> Frame:
    """Puts the frames of several servers one under the other."""
    joined = Frame({name: np.concatenate([frame[name] for frame in frames]) for name in frames[0]})
    if "events" in joined:
        firsts = np.cumsum([0, *(len(frame["obs"]) for frame in frames[:-1])], dtype=np.int16)
        joined["events"][:, ENV] += np.repeat(firsts, [len(frame["events"]) for frame in frames])
    return joined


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
