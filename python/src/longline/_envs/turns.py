"""Lets one call at a time use an env, and undoes a call that does not return."""

import os
import threading
import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from longline._client.errors import LonglineError

Method = TypeVar("Method", bound=Callable[..., Any])
_BUSY = """this env is in the middle of another call, which a signal's handler has cut into: \
use it after that call, or raise an exception to end it"""


class Turns:
    """A batch's locks. Another thread waits for them, but a signal's handler cannot, and gets an error."""

    def __init__(self) -> None:
        self.changing, self.talking, self.busy = threading.RLock(), threading.RLock(), False
        _all.add(self)

    def call_user_code(self, work: Callable[..., Any], *args: Any) -> Any:
        """Does the user's work amid a call. Meanwhile any thread may ask the env something."""
        if not self.busy:
            return work(*args)
        try:
            self.busy = False
            self.talking.release()
            return work(*args)
        finally:
            self.talking.acquire()
            self.busy = True


def locked(method: Method) -> Method:
    """Locks a method that only asks the servers something."""

    @wraps(method)
    def in_turn(self: Any, /, *args: Any, **options: Any) -> Any:
        turns = self._batch.turns
        with turns.talking:
            if turns.busy:
                raise LonglineError("busy", _BUSY)
            try:
                turns.busy = True
                return method(self, *args, **options)
            finally:
                turns.busy = False

    return cast(Method, in_turn)


def atomic(method: Method) -> Method:
    """Locks a method that steps or resets. If it raises, the adapter's attributes and place are restored."""

    @wraps(method)
    def guarded(self: Any, /, *args: Any, **options: Any) -> Any:
        batch, before = self._batch, None
        turns = batch.turns
        try:
            with turns.changing, turns.talking:
                if turns.busy:
                    raise LonglineError("busy", _BUSY)
                try:
                    before, turns.busy = (self.__dict__.copy(), batch.at), True
                    return method(self, *args, **options)
                finally:
                    turns.busy = False
        except BaseException:
            if before:
                batch.at = before[1]
                self.__dict__.update(before[0])
            raise

    return cast(Method, guarded)


def _in_child() -> None:
    """The threads that held the locks are gone."""
    for turns in [*_all]:
        Turns.__init__(turns)


_all: "weakref.WeakSet[Turns]" = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_in_child)
