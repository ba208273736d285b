"""How well a policy plays, with error bars."""

import json
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from longline._client.binary import run
from longline._client.errors import LonglineError, warn
from longline._client.frames import Frame, pick, win_shares
from longline._client.numbers import whole_number
from longline._client.spec import Array, Spec, has_winners
from longline._envs.advice import suggest
from longline._envs.batch import Batch
from longline._envs.create import Opponents, check_options, create
from longline._players.functions import Driver, Policy, extras_for, plays_from_menu
from longline._players.network import Bot, bot_name

_PURPOSE = int.from_bytes(b"evaluate", "big")  # keeps these deals apart from any training run's
_USUAL_GAMES = 1000


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` has found. It prints as a sentence. Intervals are 95%, and are taken over deals or instances.

    Attributes:
        games, forfeits: How many games were played, and how many of them the player forfeited.
        win_rate, ci95: The share of the games that it won, where a win that k players share counts 1/k.
        by_seat, by_seat_ci95: The win rate from each seat.
        mean_score, score_ci95: Its score.
        reward, mean_reward, reward_ci95: What the config pays for, and the sum of the player's rewards in a game.
        gap, gap_ci95: How far its score is below the optimum, in a game that knows one.
    """

    games: int
    win_rate: float
    """A win shared by k counts 1/k, and a truncated or forfeited game 0. It is NaN for a game that has no winners."""
    ci95: tuple[float, float]
    mean_score: float
    score_ci95: tuple[float, float]
    by_seat: tuple[float, ...]
    """The win rate from each seat."""
    gap: float | None = None
    """The optimum less the score, where the game has an optimum and every one was proved."""
    gap_ci95: tuple[float, float] | None = None
    by_seat_ci95: tuple[tuple[float, float], ...] = ()
    reward: str = "win"
    """What the config pays for."""
    mean_reward: float | None = None
    reward_ci95: tuple[float, float] | None = None
    forfeits: int = 0
    """The games that the player has lost by resigning, or by an illegal move."""

    def __str__(self) -> str:
        parts = [f"mean score {self.mean_score:.2f} ({self.score_ci95[0]:.2f} to {self.score_ci95[1]:.2f})"]
        if not np.isnan(self.win_rate):  # what the reward pays for comes first
            wins = f"wins {self.win_rate:.1%} ({self.ci95[0]:.1%} to {self.ci95[1]:.1%})"
            parts.insert(self.reward == "score", wins)
        differs = self.reward == "score" and self.mean_reward != self.mean_score  # as by an auction's risk
        if differs and (ends := self.reward_ci95):
            parts.insert(0, f"mean reward {self.mean_reward:.2f} ({ends[0]:.2f} to {ends[1]:.2f})")
        if self.gap_ci95 is not None:
            parts.append(f"{self.gap:.3f} below the optimum ({self.gap_ci95[0]:.3f} to {self.gap_ci95[1]:.3f})")
        parts.append(f"over {self.games} games")
        if self.forfeits:
            parts.append(f"{self.forfeits} of them forfeited")
        return ", ".join(parts)


def evaluate(
    policy: Policy | Bot,
    game: str,
    *,
    opponents: Opponents = "random",
    games: int | None = None,
    seed: int = 0,
    config: Any = None,
    scaled: bool = False,
    dict_obs: bool = False,
    **options: Any,
) -> Evaluation:
    """Rates one player against fixed opponents, from every seat of each deal, and returns an `Evaluation`.

    Args:
        policy: A bot's name, a network, or a function from a batch of observations and masks to actions.
        game: A name from `longline games`.
        opponents: Such a player for every other seat, or a list with one for each.
        games: How many to play. The default is 1,000, or each of the config's instances once.
        seed: Decides the deals, which are never those of a training run.
        config: The game's settings that differ from its defaults, or the path of a file with them.
        scaled: Gives functions their observations as floats from 0 to 1.
        dict_obs: Gives them a dict with the observations and the masks.
        **options: The on_illegal, url, token and timeout of `make_vec`.
    """
    check_options(options, without=["seat", "autoreset", "extras", "record", "render_mode", "max_episode_steps"])
    if opponents is None:
        raise LonglineError("invalid_request", "evaluate needs opponents")
    games, seed = None if games is None else whole_number("games", games, 1), whole_number("seed", seed, 0)
    with closing(create(game, config=config, opponents=None, **options)) as probe:
        spec = probe.spec
    deals, instances = _plan(spec, games)
    seeds = np.random.SeedSequence([seed, _PURPOSE]).generate_state(deals, np.uint64)
    options |= {"config": spec.config, "autoreset": "disabled", "scaled": scaled, "dict_obs": dict_obs}
    options["extras"] = ["winners", *{"optimum"}.intersection(spec.extras), *extras_for(policy)]
    wins, scores, rewards, forfeits = np.zeros((4, deals, spec.players))
    for seat in range(spec.players):
        rotated = opponents
        if isinstance(opponents, list | tuple) and len(opponents) > 1:  # the same order round the table
            rotated = [*opponents[len(opponents) - seat :], *opponents[: len(opponents) - seat]]
        with closing(create(game, deals, opponents=rotated, seat=seat, **options)) as batch:
            frame, returns = _play(policy, batch, batch.reset(batch.at, seeds, None, instances))
        wins[:, seat] = win_shares(frame["winners"], spec.players)[:, seat]
        scores[:, seat], rewards[:, seat] = frame["score"][:, seat], returns[:, seat]
        forfeits[:, seat] = frame["illegal"] & (wins[:, seat] == 0)

    samples = {"win_rate": wins, "score": scores, "reward": rewards}
    samples |= {f"seat_{seat}_rate": wins[:, seat] for seat in range(spec.players)}
    if unproved := int((frame["optimum"] < 0).sum()) if "optimum" in frame else 0:
        warn(f"there is no gap, since the solver could not prove {unproved} of the {deals} optima within --max-nodes")
    elif "optimum" in frame:
        samples["gap"] = frame["optimum"][:, None] - scores
    ci95 = _intervals(samples, min(len(spec.instances), deals) if len(spec.instances) > 1 else deals)
    if not has_winners(spec):
        wins[:] = np.nan
        ci95 |= {name: (np.nan, np.nan) for name in ci95 if name.endswith("_rate")}
    return Evaluation(
        games=wins.size,
        win_rate=float(wins.mean()),
        ci95=ci95["win_rate"],
        mean_score=float(scores.mean()),
        score_ci95=ci95["score"],
        by_seat=tuple(wins.mean(0).tolist()),
        by_seat_ci95=tuple(ci95[f"seat_{seat}_rate"] for seat in range(spec.players)),
        gap=float(samples["gap"].mean()) if "gap" in samples else None,
        gap_ci95=ci95.get("gap"),
        reward=spec.config.get("reward", "score"),
        mean_reward=float(rewards.mean()),
        reward_ci95=ci95["reward"],
        forfeits=int(forfeits.sum()),
    )


def _plan(spec: Spec, games: int | None) -> tuple[int, Array | None]:
    """Returns how many deals there are, and each one's instance if the config has its own. The arena does the same."""
    deals = -(-(games or _USUAL_GAMES) // spec.players)
    if not spec.instances:
        return max(deals, 2), None  # one gives no interval
    instances = spec.instances[: deals if games else None]
    repeated = np.repeat(instances, -(-deals // len(instances)) if games else 1)
    return len(repeated), repeated


def _play(policy: Policy | Bot, batch: Batch, frame: Frame) -> tuple[Frame, Array]:
    """Plays every env to its end. Returns the last frame, and each seat's rewards."""
    name = "" if callable(policy) else bot_name(policy, batch.networks)  # a file is read once
    driver, first = Driver(policy, batch.observer) if callable(policy) and not plays_from_menu(policy) else None, True
    returns = np.zeros(frame["rewards"].shape)
    while (live := ~frame.done).any():
        if driver is None:
            actions = suggest(batch, frame.place, name or policy)
        else:
            actions, rows = np.zeros(batch.num_envs, np.int64), pick(frame, live)
            rows["first"] = np.full(len(rows["obs"]), first)
            actions[live] = driver(rows, np.flatnonzero(live))
        frame, first = batch.step(frame.place, actions), False
        returns += frame["rewards"]
    return frame, returns


def _intervals(samples: dict[str, Array], clusters: int) -> dict[str, tuple[float, float]]:
    """Returns the arena's 95% intervals. Each sample is split into `clusters` independent groups."""
    text = json.dumps({name: values.reshape(clusters, -1).tolist() for name, values in samples.items()})
    found = {name: one["ci95"] for name, one in json.loads(run("internal", "estimate", stdin=text)).items()}
    return {name: (-np.inf, np.inf) if low is None else (low, high) for name, (low, high) in found.items()}
