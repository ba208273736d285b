"""An agent with a memory: it reads the bids of earlier games from the events, and learns what it takes to win.

It plays the first-price auction. Its observation starts afresh with each game, so only events can teach it how its
rivals bid.
"""

import argparse
from typing import Any

import numpy as np

import longline


class Memory:
    """Counts, for each env, how often each amount has been the rival's answer."""

    def __init__(self, spec: longline.Spec, envs: int) -> None:
        self.spec, self.column = spec, {name: i for i, name in enumerate(spec.events["columns"])}
        self.answers = np.full((envs, len(spec.actions)), 0.1)  # by action: a pass, and then each bid

    def read(self, events: Any, seat: int) -> None:
        env, kind, who, amount = (events[:, self.column[name]] for name in ("env", "kind", "seat", "amount"))
        bids, passes = (kind == self.spec.events["kinds"].index(name) for name in ("bid", "pass"))
        theirs = (bids | passes) & (who != seat)
        np.add.at(self.answers, (env[theirs], np.where(bids, amount + 1, 0)[theirs]), 1)

    def bid(self, obs: Any) -> Any:
        """Returns the bid that would have earned most against the answers so far."""
        shares = self.answers / self.answers.sum(1, keepdims=True)
        wins = (shares.cumsum(1) - shares / 2)[:, 1:]  # half of the ties
        gains = self.spec.unpack(obs)["value"] - np.arange(wins.shape[1])
        return (wins * gains).argmax(1) + self.spec.action("bid 0")


def timid(obs: Any, mask: Any) -> Any:
    return 1 + obs[:, 0] // 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50, help="in each env")
    games, count = parser.parse_args().games, 2000
    for name, rival in ("timid", timid), ("heuristic", "heuristic"), ("truthful", "truthful"):
        envs = longline.make_vec("auction", count, opponents=rival, extras=["events"], autoreset="same_step")
        memory, (obs, _), earned = Memory(envs.game_spec, count), envs.reset(seed=0), []
        for _ in range(games):  # a game is one step
            obs, reward, _, _, info = envs.step(memory.bid(obs))
            memory.read(info["events"], seat=0)
            earned.append(reward.mean())
        print(
            f"Against {name}, it earns {earned[0]:.2f} in its first game, and {np.mean(earned[-10:]):.2f} by the end."
        )
        envs.close()


if __name__ == "__main__":
    main()
