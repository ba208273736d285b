"""Times the envs that play in words, and writes that table of docs/text.md."""

import numpy as np
from contestants import Contestant
from publish import table, write
from timing import compare, here

import longline.text

GAMES, ENVS = ("fleet", "fleet-auction", "kalapaniikki", "backpack", "boxes", "auction"), 1024


def contestant(game: str) -> Contestant:
    """Its replies are random legal moves, in a sentence and Markdown, so that each must be searched."""
    envs, rng = longline.text.make_vec(game, ENVS, autoreset="same_step"), np.random.default_rng(0)
    _, info = envs.reset(seed=0)

    def choose() -> list[str]:
        draws = rng.integers(1 << 30, size=ENVS).tolist()
        return [
            f"Let me see.\nI play **{moves[n % len(moves)]}**." for moves, n in zip(info["legal"], draws, strict=True)
        ]

    def step(replies: list[str]) -> int:
        info.update(envs.step(replies)[4])
        return ENVS

    return Contestant(choose, step, 0, 0)


if __name__ == "__main__":
    timings = compare([here(contestant(game)) for game in GAMES], 9, 0.2)
    write("text.md", "rates", table([f"`{g}`" for g in GAMES], [[f"{t.steps_per_second:,.0f}" for t in timings]]))
