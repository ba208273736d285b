"""Turns rollouts into the moves to learn from, each with its credit."""

from dataclasses import dataclass

import numpy as np

from longline._analysis.advantages import advantages
from longline._client.frames import win_shares
from longline._client.spec import Array, has_winners
from longline._envs.rollout import Rollout
from longline._training.run import Figures
from longline._training.settings import Settings
from longline._training.task import Task


@dataclass(frozen=True)
class Experience:
    moves: dict[str, Array]
    """A row for each move: `obs`, `mask`, `action`, `log_prob`, `advantage`, the value's `target`, and a `weight`."""
    imitating: bool
    """The actions are the teacher's. The network chose the moves, as in DAgger."""
    figures: Figures


def experience_of(
    rollouts: list[Rollout], own: int, task: Task, settings: Settings, rng: np.random.Generator
) -> Experience:
    """The first `own` rollouts are those whose results are reported."""
    imitating, figures = hasattr(rollouts[0], "taught"), _results(rollouts[:own], task, settings)
    parts = [_moves(one, task, settings, 1 if imitating else settings.keep, rng) for one in rollouts]
    moves = parts[0] if len(parts) == 1 else {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    if len(weight := moves["weight"]):
        (mean, unexplained), (_, variance) = (_moments(moves[name], weight) for name in ("advantage", "target"))
        moves["advantage"] = (moves["advantage"] - mean) / (unexplained**0.5 + 1e-8)
        figures |= {"explained_variance": 1 - unexplained / variance} if variance else {}
    return Experience(moves, imitating, figures | ({"imitating": 1} if imitating else {}))


def _moments(values: Array, weights: Array) -> tuple[float, float]:
    mean = float(np.average(values, weights=weights))
    return mean, float(np.average(np.square(values - mean, dtype=float), weights=weights))


def shaped_rewards(rollout: Rollout, points_per_win: int) -> Array:
    """Returns the margins in units of a win, and for each game that was won, a seat's part less an even one."""
    rewards: Array = rollout.rewards / np.float32(points_per_win)
    won, players = rollout.winners != 0, rewards.shape[2]
    rewards[won] += win_shares(rollout.winners[won], players).astype(np.float32) - 1 / players
    return rewards


def _moves(r: Rollout, task: Task, settings: Settings, keep: float, rng: np.random.Generator) -> dict[str, Array]:
    rewards = shaped_rewards(r, settings.points_per_win) if task.shaped else r.rewards / task.unit
    # Running out of days is part of the game and in the observation, so a truncated game is not bootstrapped.
    advantage = advantages(rewards, r.value, r.player, r.done, settings.gamma, settings.lam, r.free)
    action = getattr(r, "taught", r.action)
    rows = np.flatnonzero(r.free[:-1] & (action >= 0))  # a forced move teaches nothing
    kept, weight = sample(advantage.ravel()[rows], keep, rng)
    tracks = {"obs": r.obs, "mask": r.mask, "action": action, "log_prob": r.log_prob}
    tracks |= {"advantage": advantage, "target": r.value[:-1] + advantage}
    moves = {name: track.reshape(-1, *track.shape[2:]).take(rows[kept], 0) for name, track in tracks.items()}
    return moves | {"weight": weight}


def sample(advantage: Array, keep: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Draws about that share of the moves, and mostly those with large advantages, which make most of the gradient.

    Returns their indices, and weights that undo the preference, so that the gradient is the same on average.
    """
    size = np.abs(advantage)
    if keep == 1 or not size.any():
        return np.arange(len(size)), np.ones_like(size)
    chance = np.minimum(keep * (0.1 + 0.9 * size / size.mean()), 1)
    kept = np.flatnonzero(rng.random(len(size), np.float32) < chance)
    return kept, 1 / chance[kept]


def _results(rollouts: list[Rollout], task: Task, settings: Settings) -> Figures:
    """Returns the means of the games that have ended: the learner's seat's, or in self-play those of all seats."""
    scores, wins = [], []
    for r in rollouts:
        seats = r.player[0, 0] if settings.opponent else slice(None)
        scores.append(r.score[r.done][:, seats])
        wins.append(win_shares(r.winners[r.done], task.spec.players)[:, seats].astype(np.float32))
    if not (games := sum(map(len, scores))):
        return {}
    figures = {"games": games, "score": float(np.concatenate(scores).mean())}
    if settings.opponent and has_winners(task.spec):
        figures["wins"] = float(np.concatenate(wins).mean())
    return figures
