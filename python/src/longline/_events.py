"""Rows of events. Each frame has them in the order of their envs."""

from collections.abc import Iterable

import numpy as np

from longline._spec import Array

ENV, ENDED = 0, 1
NONE = np.zeros((0, 6), np.int16)
MOST_ENVS = 1 << 15


def of(events: Array, envs: Array) -> Array:
    """Returns the rows of the envs that are true."""
    rows: Array = events[envs[events[:, ENV]]]
    return rows


def merged(parts: Iterable[Array]) -> Array:
    """Puts the rows of several frames in one."""
    events = np.concatenate([*parts])
    return events[np.argsort(events[:, ENV], kind="stable")]


def ending(events: Array, envs: Array) -> Array:
    """Marks the rows of the envs that are true as of an episode that is over."""
    events = events.copy()
    events[:, ENDED] |= envs[events[:, ENV]]
    return events


def picked(events: Array, envs: Array) -> Array:
    """Returns the rows of each env in the list, under its place in that list."""
    starts, stops = (np.searchsorted(events[:, ENV], envs, side) for side in ("left", "right"))
    counts = stops - starts
    rows: Array = events[np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())]
    rows[:, ENV] = np.repeat(np.arange(len(envs)), counts)
    return rows


def for_function(events: Array, envs: Array) -> Array:
    """Returns what a function that is asked about these envs is told: nothing of an episode that is over."""
    return picked(events[events[:, ENDED] == 0], envs)
