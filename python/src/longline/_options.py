"""Checks the keyword options that the adapters pass along."""

from collections.abc import Iterable, Mapping
from typing import Any

from longline._errors import LonglineError

# fmt: off
_OPTIONS = [
    "config", "opponents", "seat", "seed", "autoreset", "on_illegal", "scaled", "dict_obs", "extras", "record",
    "render_mode", "copy", "url", "token", "timeout",
]
# fmt: on


def check_options(options: Mapping[str, Any], without: Iterable[str] = ()) -> None:
    allowed = [name for name in _OPTIONS if name not in without]
    for name in options:
        if name not in allowed:
            advice = "" if name in _OPTIONS else "; a game's own settings go in config={...}"
            raise LonglineError("invalid_request", f"{name} is no option here: there are {', '.join(allowed)}{advice}")
