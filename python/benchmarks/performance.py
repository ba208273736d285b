"""Measures Longline, the no-op server and the peers in one run, and writes docs/performance.md."""

import subprocess
import sys
from importlib.metadata import version
from typing import Any

import numpy as np
import puffer
from publish import BLUE, GREY, ORANGE, command, figure, longline, save, table, write
from timing import Timing, apart, build, compare, here, together

from longline import make_vec

PAGE, ENVS = "performance.md", 4096
TRIAD = "PufferLib Triple Triad"
NOOP_ROWS = {"fleet": 220, "kalapaniikki": 480}
ENVPOOL = "TicTacToe-v1 ConnectFour-v1 Othello-v1 Hex-v1 Go9x9-v1 AnimalShogi-v1 Backgammon-v1 Tetris-v0 BinPack-v2"
PGX = "tic_tac_toe connect_four sparrow_mahjong othello hex go_9x9 animal_shogi backgammon gardner_chess"
# Each peer has one or more ways to be run, and the fastest counts.
PEERS: dict[str, list[list[Any]]] = {
    **{f"EnvPool {task}": [["envpool", task, ENVS, way] for way in (False, True)] for task in ENVPOOL.split()},
    **{f"Pgx {game}": [["pgx", game, ENVS]] for game in PGX.split()},
    **{f"OpenSpiel {game}": [["open_spiel", game]] for game in ("hearts", "othello", "connect_four")},
    **{
        f"PettingZoo {game}": [["pettingzoo", game]]
        for game in ("connect_four.connect_four", "rlcard_envs.texas_holdem")
    },
}


def time_peer(ways: list[list[Any]]) -> Timing:
    timings = []
    for way in ways:
        with apart(way) as timer:
            timings += compare([timer], 3, 0.25)
    return max(timings)


def time_ours(source: str) -> dict[str, Timing]:
    """Times PufferLib by turns with them, since it is the one peer that comes close."""
    recipes: dict[str, list[Any]] = {}
    for game, row in NOOP_ROWS.items():
        recipes[f"no-op server, {row} bytes"] = ["noop", row, ENVS]
        recipes[f"Longline {game}"] = ["longline_vector", game, ENVS, True]
    timers = {name: here(build(*recipe)) for name, recipe in recipes.items()}
    with apart(["triple_triad", source, ENVS, 0]) as one, apart(["triple_triad", source, ENVS, 0]) as other:
        timers |= {TRIAD: one, f"{TRIAD}, two independent processes": together(one, other)}
        return dict(zip(timers, compare([*timers.values()], 31, 0.1), strict=True))


def memory(game: str) -> tuple[float, float]:
    """Returns a server's resident bytes for each env, and its growth over 100 million steps."""
    envs, flags = 65_536, ["--addr=127.0.0.1:0", "--exit-with-parent", "--log-level=error"]
    with subprocess.Popen(command("serve", *flags), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        url = server.stdout.readline().split()[-1]
        vector = make_vec(game, envs, opponents=None, url=url, copy=False)
        sizes = []
        for step in range(100 + 10**8 // envs + 1):
            vector.step(vector.suggest("random"))
            if step % 100 == 99 or step > 100 + 10**8 // envs - 1:
                sizes.append(1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])))
        vector.close()
    return max(sizes) / envs, sizes[-1] / sizes[0]


def ratios(game: str, ours: dict[str, Timing], peers: dict[str, Timing]) -> list[str]:
    own, noop = ours[f"Longline {game}"], ours[f"no-op server, {NOOP_ROWS[game]} bytes"]
    rate, (per_env, growth) = own.steps_per_second, memory(game)
    return [
        f"{rate / noop.steps_per_second:.2f}",
        f"{rate / max(t.steps_per_second for t in peers.values() if t.actions >= 50):.2f}",
        f"{rate / max(t.steps_per_second for t in peers.values()):.2f}",
        f"{own.whole_loop / max(t.whole_loop for t in peers.values()):.2f}",
        f"{per_env:,.0f}",
        f"{growth:.2f}",
    ]


RATIOS = [
    "its rate, divided by the no-op server's",
    "its rate, divided by that of the fastest peer with 50 or more actions",
    "its rate, divided by that of the fastest peer in one process",
    "the same for the whole loop",
    "the server's memory for each of 65,536 envs, in bytes",
    "its memory after 100 million steps, divided by that before",
]


def plot(timings: dict[str, Timing]) -> None:
    (axes,) = figure(1, 8, 0.21 * len(timings) + 0.7)
    colors = [ORANGE if "Longline" in name else GREY if "no-op" in name else BLUE for name in timings]
    bars = axes.barh(list(timings), np.array([t.steps_per_second for t in timings.values()]) / 1e6, color=colors)
    axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.set(xlabel="million steps a second, from Python", ylim=(len(timings), -1))
    save(axes, "performance.png")


def main() -> None:
    peers = {name.partition(" ")[0] + " " + name.split()[1].split(".")[-1]: time_peer(w) for name, w in PEERS.items()}
    source = str(puffer.build())
    peers[f"{TRIAD}, vectorised"] = time_peer([["triple_triad", source, ENVS, 2, h] for h in (False, True)])
    ours = time_ours(source)
    peers[TRIAD] = ours[TRIAD]
    everyone = ours | peers
    everyone = dict(sorted(everyone.items(), key=lambda item: -item[1].steps_per_second))
    rows = [
        [name, f"{t.steps_per_second:,.0f}", f"{t.whole_loop:,.0f}", t.actions or "", f"{t.obs_bytes:,}"]
        for name, t in everyone.items()
    ]
    write(PAGE, "rates", table(["", "steps a second", "the whole loop", "actions", "observation, bytes"], rows))
    plot(everyone)
    columns = [ratios(game, ours, peers) for game in NOOP_ROWS]
    write(PAGE, "ratios", table(["", "Fleet", "Kalapaniikki"], zip(RATIOS, *columns, strict=True)))
    machine = longline("bench", "fleet", "--layers=engine", "--seconds=0.01")["machine"]
    packages = ", ".join(f"{name} {version(name)}" for name in ("envpool", "pgx", "jax", "open-spiel", "pettingzoo"))
    packages += f", pufferlib {puffer.VERSION}"
    system = f"{machine['cores']} cores of an {machine['cpu']}, {machine['os']}, {machine['go']}"
    write(PAGE, "machine", f"Measured on {system}, Python {sys.version.split()[0]}, {packages}.")


if __name__ == "__main__":
    main()
