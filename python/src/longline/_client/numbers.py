"""Numbers as users give them: Python's, NumPy's, or a tensor of one."""

import operator
from numbers import Real
from typing import Any

from longline._client.errors import LonglineError


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """Returns a Python int, whose arithmetic cannot overflow."""
    try:
        number = operator.index(value)
    except TypeError:
        number = least - 1
    if number < least or (most is not None and number > most):
        allowed = f"from {least}" if most is None else f"from {least} to {most}"
        raise LonglineError("invalid_request", f"{name} is {value!r}, but must be a whole number {allowed}")
    return number


def seconds(name: str, value: Any) -> float | None:
    if value is None:
        return None
    try:
        number = -1.0 if isinstance(value, str) else float(value)
    except (TypeError, ValueError):
        number = -1.0
    if not number >= 0:
        raise LonglineError("invalid_request", f"{name} is {value!r}, but must be a number of seconds")
    return min(number, 1e9)  # what a socket takes


def check_temperature(temperature: Any) -> float:
    if not (isinstance(temperature, Real) and 0 <= float(temperature) <= 1000):
        raise LonglineError("invalid_request", f"temperature is {temperature!r}, but must be a number from 0 to 1000")
    return float(temperature)
