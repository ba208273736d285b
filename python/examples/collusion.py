"""Two Q-learners with the same fixed value bid against each other again and again. Do they learn to bid low?

The setting is that of Banchio and Skrzypacz, "Artificial Intelligence and Auction Design". Each env is another pair.
"""

import argparse

import numpy as np

import longline

VALUE = 20
RATE, DISCOUNT = 0.05, 0.99


def learned_bids(auction: str, pairs: int, rounds: int, seed: int) -> np.ndarray:
    """Returns the bid that each learner ends up preferring, by seat and pair."""
    config = {"format": auction, "values": VALUE, "ranges": [[VALUE, VALUE]] * 2, "reserve": 1, "overbid": False}
    envs = longline.make_vec("auction", pairs, config=config, opponents=None, autoreset="same_step", copy=False)
    envs.reset(seed=seed)
    rng, lowest = np.random.default_rng(seed), envs.game_spec.action("bid 1")
    # They start out hopeful, so that they try every bid. A row is one learner, and a column a bid from 1 on.
    q, rows = np.full((2 * pairs, VALUE - 1), VALUE / (1 - DISCOUNT)), np.arange(2 * pairs)
    for done in range(rounds):
        choices = q.argmax(1)
        best = q[rows, choices]
        exploring = rng.random(2 * pairs) < 0.025 * np.exp(-0.0002 * done)
        choices[exploring] = rng.integers(VALUE - 1, size=exploring.sum())
        envs.step(lowest + choices[:pairs])
        rewards = envs.step(lowest + choices[pairs:])[4]["rewards"].T.ravel()
        q[rows, choices] += RATE * (rewards + DISCOUNT * best - q[rows, choices])
    envs.close()
    bids: np.ndarray = 1 + q.argmax(1).reshape(2, pairs)
    return bids


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=500_000)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    for auction in "first_price", "second_price":
        bids = learned_bids(auction, **vars(flags))
        price = bids.max(0) if auction == "first_price" else bids.min(0)
        low = (price <= VALUE / 2).mean()
        print(f"{auction}: the mean price is {price.mean():.1f}, and {low:.0%} of the pairs pay half the value or less")
