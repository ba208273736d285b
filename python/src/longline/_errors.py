"""The package's one exception, and the message for a missing extra."""

from collections.abc import Iterator
from contextlib import contextmanager


class LonglineError(Exception):
    """A refused request, or a server that cannot be reached.

    `code` is a stable word: one of the server's, or `connection_failed`, `bad_reply` or `closed`.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Turns a failed import into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"pip install './python[{name}]' in a clone of Longline"
        raise ModuleNotFoundError(f"{error.name} is missing: install the extra longline[{name}] ({advice})") from None
