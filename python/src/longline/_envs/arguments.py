"""The seeds, instances and arrays of a reset or step, as each server's request has them."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from longline._client.errors import LonglineError
from longline._client.numbers import whole_number
from longline._client.spec import Array

Seed = int | Sequence[int | None] | Array | None


def each_instance(instance: Any, num_envs: int) -> Array | None:
    """Returns the index for each env, or -1 where any will do."""
    if instance is None:
        return None
    given = np.asarray(instance, object)
    indices = [-1 if one is None else whole_number("instance", one, -1, 2**31) for one in given.flat]
    if given.shape not in ((), (num_envs,)):
        raise LonglineError("invalid_request", f"instance must be one index, or one for each of the {num_envs} envs")
    return np.resize(np.array(indices, np.int64), num_envs)


def plain_seed(seed: Any) -> Any:
    """Returns None, an int or a list of them, or says what is wrong with the seed."""
    seed = seed.tolist() if hasattr(seed, "tolist") else seed
    return [_one_seed(one) for one in seed] if isinstance(seed, list | tuple | range) else _one_seed(seed)


def _one_seed(seed: Any) -> int | None:
    seed = seed.tolist() if hasattr(seed, "tolist") else seed
    if seed is not None and not (isinstance(seed, Integral) and 0 <= int(seed) < 2**64):
        raise LonglineError("invalid_request", f"seed {seed!r} must be a whole number from 0 to 2**64-1")
    return None if seed is None else int(seed)


def split_seed(seed: Any, rows: list[slice]) -> list[Any]:
    """Returns each server's part of a seed."""
    seed = plain_seed(seed)
    if not isinstance(seed, list):
        return [None if seed is None else (seed + r.start) % 2**64 for r in rows]
    if len(seed) != rows[-1].stop:
        raise LonglineError("invalid_request", f"seed has {len(seed)} entries, but there are {rows[-1].stop} envs")
    return [seed[r] for r in rows]


# Looking a name up is far quicker than asking a dtype for it.
_DTYPES = {np.dtype(code): np.dtype(code).name for code in "?bBhHiIqQ"}


def tensor(array: Array | None, rows: slice) -> dict[str, Any] | None:
    if array is None:
        return None
    part = array[rows]
    if (dtype := _DTYPES.get(part.dtype)) is None:
        part, dtype = part.astype(part.dtype.newbyteorder("=")), part.dtype.name
    return {"dtype": dtype, "shape": part.shape, "data": part.tobytes()}
