import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from longline._client.binary import BINARY

ROOT = Path(__file__).parents[2]
GAMES = ["fleet", "fleet-auction", "kalapaniikki", "backpack", "boxes", "auction"]
MODES = ["next_step", "same_step", "disabled"]
# Short games, so that a few hundred steps see several episodes.
SHORT = {
    "fleet": {"players": 2, "reward": "score"},
    "fleet-auction": {"players": 3},
    "kalapaniikki": {"players": 2, "max_days": 4, "target_vp": 1, "reward": "margin"},
    "backpack": {},
    "boxes": {"items": 6, "goal": "bins", "container": [4, 4, 4], "order": "free", "lookahead": 1, "spaces": 8},
    "auction": {"players": 3, "lots": 2, "format": "english"},
}
# Settings of the trainer for a run of eight updates.
TINY = {"num_envs": 64, "rollout": 16, "hidden": [16], "steps": 8192, "test_games": 0, "quiet": True}


def highest(obs, mask):
    return mask.shape[-1] - 1 - mask[..., ::-1].argmax(-1)


def listening(obs, mask, events):
    """Plays by how many events it is told of."""
    return scatter(np.bincount(events[:, 0], minlength=len(obs))[:, None], mask)


def remembering(obs, mask, env_ids, first):
    """Plays by whose row it is, and by whether that begins an episode."""
    return scatter((env_ids + 50 * first + obs.sum(1))[:, None], mask)


def scatter(obs, mask):
    """Looks random, but depends on the observation alone."""
    order = (np.arange(mask.shape[-1]) * 7919 + obs.sum(-1, dtype=np.int64, keepdims=True) * 104729) % 257
    return np.where(mask, order, -1).argmax(-1)


def trace(envs, steps, seed=0, between=lambda step: None):
    """Resets unless the seed is None, and returns all that `steps` steps give."""
    obs, info = envs.observe() if seed is None else envs.reset(seed=seed)
    frames = [(obs, info["action_mask"])]
    for step in range(steps):
        between(step)
        obs, reward, terminated, truncated, info = envs.step(scatter(obs, info["action_mask"]))
        finals = [row for row in info.get("final_obs", []) if row is not None]
        frames.append((obs, reward, terminated, truncated, info["action_mask"], info["score"], info["rewards"], finals))
    return frames


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def longline_says(*args, **options):
    return run(BINARY, *args, **options)


def run_example(name, *args, **options):
    return run(sys.executable, ROOT / "python" / "examples" / name, *args, **options)


def eventually(holds, seconds=10):
    """Whether it holds once in that time. It may not hold again: even an idle server runs now and then."""
    deadline = time.monotonic() + seconds
    while not (held := holds()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return held
