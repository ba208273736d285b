"""How well a policy plays, with error bars."""

import json
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from longline import _events
from longline._binary import run
from longline._create import Opponents, check_options, create
from longline._errors import LonglineError, warn
from longline._network import Bot, bot_name
from longline._numbers import whole_number
from longline._policy import Asker, Policy, listens
from longline._spec import has_winners

_PURPOSE = int.from_bytes(b"evaluate", "big")  # keeps these deals apart from any training run's


@dataclass(frozen=True)
class Evaluation:
    """Means over all games, and 95% intervals taken over deals."""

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

    def __str__(self) -> str:
        text = f"mean score {self.mean_score:.2f} ({self.score_ci95[0]:.2f} to {self.score_ci95[1]:.2f})"
        if self.gap_ci95 is None and not np.isnan(self.win_rate):
            text = f"wins {self.win_rate:.1%} ({self.ci95[0]:.1%} to {self.ci95[1]:.1%}), {text}"
        if self.gap_ci95 is not None:
            text += f", {self.gap:.3f} below the optimum ({self.gap_ci95[0]:.3f} to {self.gap_ci95[1]:.3f})"
        return f"{text}, over {self.games} games"


def evaluate(
    policy: Policy | Bot,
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
    """Plays a policy, a bot or a network from every seat of each deal. docs/research.md lists the options."""
    check_options(options, without=["seat", "autoreset", "extras", "record", "render_mode", "max_episode_steps"])
    if opponents is None:
        raise LonglineError("invalid_request", "evaluate needs opponents")
    games, seed = whole_number("games", games, 1), whole_number("seed", seed, 0)
    with closing(create(game, config=config, opponents=None, **options)) as probe:
        spec = probe.spec
    # Only the win reward tells who won a tie on points.
    config = {**spec.config, "reward": "win"} if has_winners(spec) else spec.config
    deals, players = max(-(-games // spec.players), 2), spec.players
    seeds = np.random.SeedSequence([seed, _PURPOSE]).generate_state(deals, np.uint64)
    options |= {"config": config, "seed": seeds, "autoreset": "disabled"}
    options["extras"] = [name for name in spec.extras if name == "optimum"] + ["events"] * listens(policy)
    wins, scores = np.zeros((2, deals, players))
    for seat in range(players):
        rotated = opponents
        if isinstance(opponents, list | tuple) and len(opponents) > 1:  # the same order round the table
            rotated = [*opponents[len(opponents) - seat :], *opponents[: len(opponents) - seat]]
        batch = create(game, deals, opponents=rotated, scaled=scaled, dict_obs=dict_obs, seat=seat, **options)
        with closing(batch):
            name = "" if callable(policy) else bot_name(policy, batch.networks)  # a file is read once
            ask, first = Asker(policy, batch.observer) if callable(policy) else None, True
            frame, returns = batch.catch_up(batch.at), np.zeros((deals, players))
            while len(live := np.flatnonzero(~frame.done)):
                if ask is None:
                    actions = batch.suggest(frame.place, name)
                else:
                    actions, mask = np.zeros(deals, np.int64), frame["action_mask"][live]
                    events = _events.for_function(frame["events"], live) if "events" in frame else None
                    actions[live] = ask(frame["obs"][live], mask, live.copy(), np.full(len(live), first), events)
                frame, first = batch.step(frame.place, actions), False
                returns += frame["rewards"]
        winners = (returns >= 0) & frame["terminated"][:, None]
        wins[:, seat] = winners[:, seat] / np.maximum(winners.sum(1), 1)
        scores[:, seat] = frame["score"][:, seat]

    samples = {"win_rate": wins, "score": scores}
    if unproved := int((frame["optimum"] < 0).sum()) if "optimum" in frame else 0:
        warn(f"there is no gap, since the solver could not prove {unproved} of the {deals} optima within --max-nodes")
    elif "optimum" in frame:
        samples["gap"] = frame["optimum"][:, None] - scores
    by_deal = json.dumps({name: values.tolist() for name, values in samples.items()})
    found = json.loads(run("internal", "estimate", stdin=by_deal))  # with the arena's own formulas
    if not has_winners(spec):
        wins[:], found["win_rate"]["ci95"] = np.nan, [np.nan, np.nan]
    gap = found.get("gap")
    return Evaluation(
        games=deals * players,
        win_rate=float(wins.mean()),
        ci95=tuple(found["win_rate"]["ci95"]),
        mean_score=float(scores.mean()),
        score_ci95=tuple(found["score"]["ci95"]),
        by_seat=tuple(wins.mean(0).tolist()),
        gap=gap and float(gap["mean"]),
        gap_ci95=gap and tuple(gap["ci95"]),
    )
