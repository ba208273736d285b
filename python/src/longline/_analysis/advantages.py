"""Generalised advantage estimation for games in which several seats take turns."""

from numbers import Real
from typing import Any

import numpy as np

from longline._client.errors import LonglineError
from longline._client.spec import Array


def advantages(
    rewards: Any, values: Any, player: Any, done: Any, gamma: float = 1, lam: float = 0.95, free: Any = None
) -> Array:
    """Returns the advantage of each move as float32[T,N], by generalised advantage estimation (GAE).

    A move is credited with all that its seat is paid until that seat's next move or the episode's end. If neither
    lies within the arrays, the move gets 0.

    Args:
        rewards: [T,N,P] What each of T steps in N envs paid each of P seats.
        values: [T+1,N] The value for the seat to move.
        player: [T+1,N] The seat to move.
        done: [T,N] Whether the step ended the episode.
        gamma: The discount for each move of a seat.
        lam: GAE's lambda, which also counts once for each move of a seat.
        free: [T+1,N] Whether the seat had a choice. A row without one counts as no move, and gets 0.
    """
    rewards, values, player = np.asarray(rewards, np.float32), np.asarray(values, np.float32), np.asarray(player)
    done, free = np.asarray(done, bool), np.ones(values.shape, bool) if free is None else np.asarray(free, bool)
    _check(rewards, values, player, done, free, gamma, lam)
    steps, envs, seats = rewards.shape
    movers = np.arange(envs) * seats + player.astype(np.intp)  # where each row's seat is among all the seats
    # By seat: the return from now until its next move and beyond, and whether that is known.
    ahead, known = np.zeros((envs, seats), np.float32), np.zeros((envs, seats), bool)
    result = np.zeros((steps + 1, envs), np.float32)
    for t in range(steps, -1, -1):
        if t < steps:
            ahead[done[t]], known[done[t]] = 0, True
            ahead += rewards[t]
            result[t] = np.where(free[t] & known.take(movers[t]), ahead.take(movers[t]) - values[t], 0)
        moved = movers[t][free[t]]
        ahead.put(moved, (gamma * (values[t] + lam * result[t]))[free[t]])
        known.put(moved, True)
    return result[:-1]


def _check(rewards: Array, values: Array, player: Array, done: Array, free: Array, gamma: float, lam: float) -> None:
    if rewards.ndim != 3:
        problem = f"rewards has the shape {rewards.shape}, but must be [T,N,P]"
        raise LonglineError("invalid_request", f'{problem}: every seat\'s, as in info["rewards"]')
    steps, envs, seats = rewards.shape
    for name, array in ("values", values), ("player", player), ("done", done), ("free", free):
        if array.shape != (shape := (steps + (name != "done"), envs)):
            raise LonglineError("invalid_request", f"{name} has the shape {array.shape}, but the rewards need {shape}")
    if player.dtype.kind not in "iu" or ((player < 0) | (player >= seats)).any():
        raise LonglineError("invalid_request", f"player must hold seats, which are whole numbers from 0 to {seats - 1}")
    for name, rate in ("gamma", gamma), ("lam", lam):
        if not (isinstance(rate, Real) and 0 <= float(rate) <= 1):
            given = "an array" if np.ndim(rate) else rate
            raise LonglineError("invalid_request", f"{name} is {given}, but must be a number from 0 to 1")
