"""Chooses random legal actions, quickly enough not to hold up a batch."""

import numpy as np

from longline._client.errors import LonglineError
from longline._client.spec import Array

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], 1)
_ONES = _BITS.sum(1, dtype=np.uint8).tobytes()  # by byte: how many of its bits are set
_PLACES = np.argsort(1 - _BITS, 1, kind="stable")  # by byte: where those are


def random_actions(mask: Array, rng: np.random.Generator | int | None = None) -> Array:
    """Returns a uniformly random legal action for each row of `mask`. `rng` is a NumPy generator or a seed."""
    mask = np.asarray(mask)
    legal = (mask if mask.dtype == np.int8 else mask != 0).reshape(-1, width := mask.shape[-1])
    # A row for each eight actions and a column for each env, since NumPy is slow along short rows.
    packed = (np.packbits(legal, 1) if width % 8 else np.packbits(legal).reshape(-1, width // 8)).T.copy()
    counts = np.frombuffer(packed.tobytes().translate(_ONES), np.uint8).reshape(packed.shape)
    ends, span = counts.astype(small := np.min_scalar_type(width)), 1
    while span < len(ends):  # a cumsum
        ends[span:], span = ends[span:] + ends[:-span], 2 * span
    if not ends[-1].all():
        row = "the mask" if mask.ndim == 1 else f"row {ends[-1].argmin()} of the masks"
        raise LonglineError("invalid_request", f"{row} has no legal action, as that of a seat that is not to move")
    nth = (np.random.default_rng(rng).random(len(legal)) * ends[-1]).astype(small)
    byte = (ends <= nth).sum(0, dtype=small).astype(np.int64)
    at = byte * len(legal) + np.arange(len(legal))
    place = _PLACES.take(8 * packed.take(at).astype(np.int64) + (nth + counts.take(at) - ends.take(at)))
    actions: Array = (8 * byte + place).reshape(mask.shape[:-1])
    return actions
