"""Frames, and the actions that answer them."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from longline._client.errors import LonglineError
from longline._client.spec import Array, Spec

ENV, ENDED = 0, 1
"""The first two columns of a row of events."""
RESIGN = -32768
"""Stands in place of an action, and forfeits the game."""
RENAMED = {"mask": "action_mask", "reward": "rewards"}


class Frame(dict[str, Array]):
    """The columns that the server sent, extras among them, by their names in `info`. The mask is unpacked, as int8.

    If it has the column "guests", it is no frame yet, but has a row for each env in which a guest is to move.
    """

    __slots__ = ("place", "seq")
    seq: int
    place: Any
    """Where it leads the batch's caller."""

    @property
    def done(self) -> Array:
        done: Array = self["terminated"] | self["truncated"]
        return done


class _Tensor(msgspec.Struct, gc=False):
    dtype: str = ""  # empty for the extras, which are a map of tensors
    shape: tuple[int, ...] = ()
    data: memoryview = memoryview(b"")  # into the reply, not a copy


class _Extras(msgspec.Struct, gc=False):
    extras: dict[str, _Tensor | list[str]]


_decode = msgspec.msgpack.Decoder(dict[str, int | str | _Tensor]).decode
_decode_extras = msgspec.msgpack.Decoder(_Extras).decode


def read_frame(body: memoryview, actions: int, copy_obs: bool) -> Frame:
    """Decodes a reply. All but the observations are copies, which are aligned and do not keep the reply."""
    fields: dict[str, Any] = _decode(body)
    frame = Frame()
    frame.seq = fields.pop("seq")
    if fields.pop("extras", None) is not None:
        fields |= _decode_extras(body).extras
    for name, tensor in fields.items():
        if type(tensor) is list:
            frame[name] = np.array(tensor, object)
            continue
        column: Array = np.ndarray(tensor.shape, "int8" if name == "mask" else tensor.dtype, tensor.data)
        if name == "mask_bits":
            frame["action_mask"] = unpack_masks(column, actions)
        else:
            frame[RENAMED.get(name, name)] = column.copy() if copy_obs or name != "obs" else column
    return frame


def read_tensors(body: memoryview) -> dict[str, Array]:
    """Returns those of any other reply, as views of it."""
    return {name: np.ndarray(t.shape, t.dtype, t.data) for name, t in _decode(body).items() if isinstance(t, _Tensor)}


def unpack_masks(bits: Array, actions: int) -> Array:
    if actions == 8 * bits.shape[1]:  # all rows as one are twice as fast as row by row
        return np.unpackbits(bits, bitorder="little").view(np.int8).reshape(-1, actions)
    return np.unpackbits(bits, 1, actions, "little").view(np.int8)


def join(frames: Sequence[Frame]) -> Frame:
    """Puts the frames of several servers one under the other."""
    joined = Frame({name: np.concatenate([frame[name] for frame in frames]) for name in frames[0]})
    if "events" in joined:
        firsts = np.cumsum([0, *(len(frame["obs"]) for frame in frames[:-1])], dtype=np.int16)
        joined["events"][:, ENV] += np.repeat(firsts, [len(frame["events"]) for frame in frames])
    return joined


def pick(frame: Frame, rows: Array) -> Frame:
    """Returns the rows that are true, with the events of their episodes under way."""
    picked = Frame({name: column[rows] for name, column in frame.items() if name != "events"})
    if (events := frame.get("events")) is not None:
        picked["events"] = events = events[rows[events[:, ENV]] & (events[:, ENDED] == 0)]
        events[:, ENV] = (rows.cumsum() - 1)[events[:, ENV]]
    return picked


def win_shares(winners: Array, players: int) -> Array:
    """Returns each seat's part of the win, from the winners' bits."""
    won = winners[..., None] >> np.arange(players) & 1
    parts: Array = won / np.maximum(won.sum(-1, keepdims=True), 1)
    return parts


def as_actions(actions: Any, num_envs: int) -> Array:
    """Returns one integer per env, or says which entry is not one."""
    if type(actions) is np.ndarray and actions.shape == (num_envs,) and actions.dtype.kind in "iu":
        return actions
    items = actions.tolist() if hasattr(actions, "tolist") else actions
    if not isinstance(items, Sequence) or len(items) != num_envs:
        given = f"has {len(items)} entries" if isinstance(items, Sequence) else f"is {items!r}"
        raise LonglineError("invalid_request", f"actions {given}, but there are {num_envs} envs")
    items = [item.tolist() if hasattr(item, "tolist") else item for item in items]
    wrong = [i for i, a in enumerate(items) if not isinstance(a, int) or isinstance(a, bool) or abs(a) >> 63]
    if wrong:
        i = next((i for i in wrong if not (isinstance(items[i], float) and items[i].is_integer())), wrong[0])
        raise LonglineError("invalid_action", f"env {i}: the action is {items[i]!r}, but must be an action's index")
    return np.array(items, np.int64)


def check_actions(spec: Spec, actions: Array, mask: Array, live: Array, strict: bool) -> None:
    """Refuses what a server would, for a step that must reach several or none."""
    live = live & (actions != RESIGN)
    outside = live & ((actions < 0) | (actions >= len(spec.actions)))
    if outside.any():
        i, last = outside.argmax(), len(spec.actions) - 1
        raise LonglineError("invalid_action", f"env {i}: action {actions[i]} is out of range: actions are 0 to {last}")
    illegal = live & (mask[np.arange(len(mask)), np.where(live, actions, 0)] == 0)
    if strict and illegal.any():
        i = illegal.argmax()
        named, legal = f"{actions[i]} ({spec.actions[actions[i]]})", ", ".join(spec.legal(mask[i])[:16])
        raise LonglineError("illegal_action", f"env {i}: action {named} is illegal now; the legal ones are {legal}")
