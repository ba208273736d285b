"""`advantages` equals its definition, written out slowly."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import longline


def slowly(rewards, values, player, done, gamma, lam, free):
    def of(t, env):
        """Follows the seat to its next move, or to the end."""
        if t == len(rewards) or not free[t, env]:
            return 0
        seat, paid = player[t, env], 0
        for later in range(t + 1, len(rewards) + 1):
            paid += rewards[later - 1, env, seat]
            if done[later - 1, env]:
                return paid - values[t, env]
            if free[later, env] and player[later, env] == seat:
                return paid + gamma * values[later, env] - values[t, env] + gamma * lam * of(later, env)
        return 0

    return [[of(t, env) for env in range(rewards.shape[1])] for t in range(len(rewards))]


@pytest.mark.parametrize("seed", range(20))
def test_it_equals_a_slow_reference(seed):
    rng = np.random.default_rng(seed)
    steps, envs, seats = rng.integers(1, [25, 6, 5])
    rewards, done = rng.normal(size=(steps, envs, seats)), rng.random((steps, envs)) < 0.15
    player, free = rng.integers(seats, size=(steps + 1, envs), dtype=np.int8), rng.random((steps + 1, envs)) < 0.7
    values = np.where(free, rng.normal(size=free.shape), np.nan)
    got = longline.advantages(rewards, values, player, done, *(rates := rng.uniform(0.5, 1, 2)), free)
    assert got.dtype == np.float32
    assert_allclose(got, slowly(rewards, values, player, done, *rates, free), atol=1e-4, equal_nan=False)


def test_by_default_every_row_is_a_move_and_lambda_is_0_95():
    got = longline.advantages([[[0]], [[1]]], [[0], [0], [9]], [[0]] * 3, [[False], [True]])
    assert_allclose(got, [[0.95], [1]])


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"rewards": np.zeros((2, 3))}, r"must be \[T,N,P\]"),
        ({"values": np.zeros((2, 3))}, r"values has the shape \(2, 3\), but the rewards need \(3, 3\)"),
        ({"done": np.zeros((3, 3))}, "done has the shape"),
        ({"player": np.full((3, 3), 2)}, "from 0 to 1"),
        ({"gamma": np.ones((3, 3), bool)}, "gamma is an array"),
        ({"lam": 95}, "lam is 95"),
    ],
)
def test_arrays_that_do_not_fit_are_named(wrong, words):
    right = {"rewards": np.zeros((2, 3, 2)), "values": np.zeros((3, 3)), "player": np.zeros((3, 3), int)}
    with pytest.raises(longline.LonglineError, match=words):
        longline.advantages(**right | {"done": np.zeros((2, 3))} | wrong)
