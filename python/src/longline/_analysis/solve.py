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
    """Returns what `longline solve --json` prints, for an instance or a file's path.

    `number` is the command's `--instance`, which counts from 1, and `budget` is in nodes.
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
