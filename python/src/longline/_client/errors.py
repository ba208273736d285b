"""The package's one exception, its warnings, and the message for a missing extra."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class LonglineError(Exception):
    """A refused request, or a server that cannot be reached.

    `code` is a stable word: one of the server's, or `connection_failed`, `bad_reply`, `busy` or `closed`.
    """

    def __init__(self, code: "str | LonglineError", message: str | None = None) -> None:
        # Libraries raise an error again as type(error)(error), or with a message of their own alone.
        if isinstance(code, LonglineError):
            message, code = code.message, code.code
        elif message is None:
            code, message = "invalid_request", code
        super().__init__(code, message)
        self.code: str = code
        self.message: str = message

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"


class UnknownOptionError(LonglineError, TypeError):
    """Also what Python raises for a keyword that a function lacks, which is how TorchRL finds out what to leave out."""


def warn(message: str) -> None:
    """Warns at the first line outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and str(frame.f_globals.get("__package__")).split(".")[0] == "longline":
        level, frame = level + 1, frame.f_back
    warnings.warn(f"longline: {message}", stacklevel=level)


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Turns a failed import into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"pip install './python[{name}]' in a clone of Longline, or with the wheel's path for ./python"
        raise ModuleNotFoundError(f"{error.name} is missing: install the extra longline[{name}] ({advice})") from None
