"""Sets the game boxes beside Jumanji's BinPack-v2 and EnvPool's copy of it: their speed, and their spaces."""

import sys
from collections import Counter
from typing import Any

import contestants
import numpy as np
from publish import run_parts, table, write
from timing import apart, compare

import longline

PAGE, ENVS, INSTANCES = "boxes.md", 4096, 100
CONTAINER = [5870, 2330, 2200]
RULES = {"order": "free", "lookahead": "all", "turn": "never", "drop": False}
FULL = "Jumanji's list is full, and has lost a space"
NARROW = "Jumanji also keeps spaces that are too narrow for every item"


def speed() -> None:
    """EnvPool's own instance has only two items, so it is given one of Jumanji's."""
    items = contestants.bin_pack_instance()
    ours = [
        "longline_vector",
        "boxes",
        ENVS,
        True,
        RULES | {"source": "cut", "container": CONTAINER, "items": 20, "spaces": 40},
    ]
    with (
        apart(ours) as own,
        apart(["jumanji_bin_pack", 256]) as jumanji,
        apart(["envpool", "BinPack-v2", ENVS, False, items]) as pool,
    ):
        timings = compare([own, jumanji, pool], 7, 1)
    rates = [timings[0].steps_per_second / 2, *(one.steps_per_second for one in timings[1:])]  # ours picks, then places
    names = "Longline", "Jumanji", "EnvPool"
    rows = [[name, f"{rate:,.0f}", f"{rates[0] / rate:.0f}"] for name, rate in zip(names, rates, strict=True)]
    write(PAGE, "peers", table(["", "items placed a second", "Longline is so many times as fast"], rows))


def our_spaces(env: Any, obs: Any) -> list[tuple[int, ...]]:
    seen = {name: field.astype(int) for name, field in env.game_spec.unpack(obs).items()}
    corners, extents = (seen[name] + 256 * seen[f"{name}_high"] for name in ("corners", "extents"))
    return [(*corner, *(corner + extent)) for corner, extent in zip(corners, extents, strict=True) if extent.all()]


def their_spaces(state: Any) -> list[tuple[int, ...]]:
    return [
        tuple(row) for row in np.stack([getattr(state.ems, end) for end in ("x1", "y1", "z1", "x2", "y2", "z2")], 1)
    ]


def spaces() -> None:
    """Makes the same random moves in both, for as long as Jumanji's list has room."""
    import jax
    import jumanji

    theirs, rng, found = jumanji.make("BinPack-v2"), np.random.default_rng(0), Counter[str]()
    reset, step = jax.jit(theirs.reset), jax.jit(theirs.step)
    for seed in range(INSTANCES):
        state, _ = jax.device_get(reset(jax.random.PRNGKey(seed)))
        sizes, left = np.stack([*state.items], 1), [*np.flatnonzero(state.items_mask)]
        instance = {"container": CONTAINER, "items": [{"size": sizes[item]} for item in left]}
        shortest = sizes[left].min(0)
        with longline.make("boxes", config=RULES | {"instances": instance, "spaces": 256}) as env:
            obs, _ = env.reset()
            while state.action_mask.any():
                space, item = rng.choice(np.argwhere(state.action_mask))
                own = our_spaces(env, obs).index(their_spaces(state)[state.sorted_ems_indexes[space]])
                env.step(env.game_spec.action(f"pick {left.index(item)}"))
                obs, *_ = env.step(env.game_spec.action(f"place {own} 0"))
                left.remove(item)
                state, _ = jax.device_get(step(state, np.array([space, item])))
                listed = {one for one, used in zip(their_spaces(state), state.ems_mask, strict=True) if used}
                useful = {one for one in listed if (np.subtract(one[3:], one[:3]) >= shortest).all()}
                if useful != set(our_spaces(env, obs)):
                    found[FULL if state.ems_mask.all() else "another difference"] += 1
                    break
                found["the same spaces" if listed == useful else NARROW] += 1
    write(
        PAGE, "spaces", table(["after a move", "moves"], [[what, f"{count:,}"] for what, count in found.most_common()])
    )


if __name__ == "__main__":
    run_parts(sys.argv[1:], speed, spaces)
