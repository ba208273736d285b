"""How well a policy plays, with error bars."""

from contextlib import closing
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from longline._errors import LonglineError
from longline._frame import as_actions
from longline._opponents import Opponents, open_session
from longline._options import check_options
from longline._policy import Policy
from longline._session import Session
from longline._spec import Array

_PURPOSE = int.from_bytes(b"evaluate", "big")  # keeps these deals apart from any training run's


@dataclass(frozen=True)
class Evaluation:
    """Means over all games, and 95% intervals taken over deals."""

    games: int
    win_rate: float
    """A win shared by k counts 1/k, and a truncated or forfeited game 0."""
    ci95: tuple[float, float]
    mean_score: float
    score_ci95: tuple[float, float]
    by_seat: tuple[float, ...]
    """The win rate from each seat."""
    gap: float | None = None
    """The optimum less the score, where the game knows its optimum."""
    gap_ci95: tuple[float, float] | None = None

    def __str__(self) -> str:
        text = f"mean score {self.mean_score:.2f} ({self.score_ci95[0]:.2f} to {self.score_ci95[1]:.2f})"
        if self.gap_ci95 is None:
            text = f"wins {self.win_rate:.1%} ({self.ci95[0]:.1%} to {self.ci95[1]:.1%}), {text}"
        else:
            text += f", {self.gap:.3f} below the optimum ({self.gap_ci95[0]:.3f} to {self.gap_ci95[1]:.3f})"
        return f"{text}, over {self.games} games"


def evaluate(
    policy: Policy | str,
    game: str,
    *,
    opponents: Opponents = "random",
    games: int = 1000,
    seed: int = 0,
    config: Any = None,
    scaled: bool = False,
    dict_obs: bool = False,
    **options: Any,
) -> Evaluation:
    """Plays a policy, or a bot by name, from every seat of each deal. docs/research.md lists the options."""
    check_options(options, without=["seat", "autoreset", "extras", "record", "render_mode"])
    if opponents is None:
        raise LonglineError("invalid_request", "evaluate needs opponents")
    for name, value, least in ("games", games, 1), ("seed", seed, 0):
        if not isinstance(value, Integral) or value < least:
            raise LonglineError("invalid_request", f"{name} is {value!r}, but must be a whole number from {least}")
    with closing(Session(game, config=config, **options)) as probe:
        spec = probe.spec
    # Only the win reward tells who won a tie on points.
    config = {**spec.config, "reward": "win"} if "reward" in spec.config else spec.config
    deals, players = max(-(-games // spec.players), 2), spec.players
    seeds = np.random.SeedSequence([seed, _PURPOSE]).generate_state(deals, np.uint64)
    options |= {"config": config, "seed": seeds, "autoreset": "disabled"}
    options["extras"] = [name for name in spec.extras if name == "optimum"]
    wins, scores = np.zeros((2, deals, players))
    for seat in range(players):
        rotated = opponents
        if isinstance(opponents, list | tuple) and len(opponents) > 1:  # the same order round the table
            rotated = [*opponents[len(opponents) - seat :], *opponents[: len(opponents) - seat]]
        session, observe = open_session(game, deals, rotated, scaled, dict_obs, seat=seat, **options)
        with closing(session):
            frame, returns = session.catch_up(), np.zeros((deals, players))
            while len(live := np.flatnonzero(~frame.done)):
                if isinstance(policy, str):
                    actions = session.suggest(policy)
                else:
                    actions, mask = np.zeros(deals, np.int64), frame.mask[live]
                    actions[live] = as_actions(policy(observe(frame.obs[live], mask), mask), len(live))
                frame = session.step(actions)
                returns += frame.reward
        winners = (returns >= 0) & frame.terminated[:, None]
        wins[:, seat] = winners[:, seat] / np.maximum(winners.sum(1), 1)
        scores[:, seat] = frame.score[:, seat]

    gap, gap_ci95 = None, None
    if "optimum" in frame.extras:
        if (frame.extras["optimum"] < 0).any():
            raise LonglineError("limit_exceeded", "the solver could not prove every optimum within --max-nodes")
        gaps = frame.extras["optimum"] - scores[:, 0]
        gap, gap_ci95 = float(gaps.mean()), _interval(gaps)
    return Evaluation(
        games=deals * players,
        win_rate=float(wins.mean()),
        ci95=_rate_interval(wins.mean(1), players),
        mean_score=float(scores.mean()),
        score_ci95=_interval(scores.mean(1)),
        by_seat=tuple(wins.mean(0).tolist()),
        gap=gap,
        gap_ci95=gap_ci95,
    )


def _student(freedom: int) -> float:
    """Student's t for a 95% interval. The series in 1/freedom is within 0.01 from 3 up."""
    series = 1.95996 + 2.37227 / freedom + 2.8225 / freedom**2 + 2.55585 / freedom**3 + 1.58953 / freedom**4
    return {1: 12.7062, 2: 4.3027}.get(freedom, series)


def _interval(values: Array) -> tuple[float, float]:
    half = _student(len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values))
    return float(values.mean() - half), float(values.mean() + half)


def _rate_interval(rates: Array, games_per_deal: int) -> tuple[float, float]:
    """Wilson's interval, for as many independent games as would give the variance seen over deals."""
    p, variance, t = float(rates.mean()), float(rates.var(ddof=1)), _student(len(rates) - 1)
    n = len(rates) * (p * (1 - p) / variance if variance > 1e-12 else games_per_deal)
    centre, half, scale = p + t * t / (2 * n), t * (p * (1 - p) / n + t * t / (4 * n * n)) ** 0.5, 1 + t * t / n
    return min(max((centre - half) / scale, 0), p), max(min((centre + half) / scale, 1), p)
