"""The exact solver for packing."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from longline._client.binary import plain, run
from longline._client.numbers import whole_number


def solve(
    instance: Mapping[str, Any] | str | os.PathLike[str],
    count: bool = False,
    *,
    number: int | None = None,
    budget: int | None = None,
) -> dict[str, Any]:
    """Returns the best packing of a Backpack instance, with its `value`, `placements`, `board`, `bound` and `proved`.

    Args:
        instance: A dict with a "board" and "pieces", or the path of a file.
        count: Returns the `count` of the ways to place all the pieces instead.
        number: Takes this instance of the file, counted from 1.
        budget: The most nodes to search. If they do not suffice, `proved` is false.
    """
    flags = ["--count"] if count else []
    if number is not None:
        flags.append(f"--instance={whole_number('number', number, 1)}")
    if budget is not None:
        flags.append(f"--budget={whole_number('budget', budget, 0)}")
    if isinstance(instance, str | os.PathLike):
        path, stdin = str(Path(instance).expanduser()), ""
    else:
        path, stdin = "-", json.dumps(instance, default=plain)
    solution: dict[str, Any] = json.loads(run("invalid_config", "solve", "--json", *flags, "--", path, stdin=stdin))
    return solution
