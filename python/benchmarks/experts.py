"""Measures the shipped networks. Name some of the parts to redo only those."""

import re
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

import numpy as np
import torch
from contestants import longline_vector
from publish import longline as command
from publish import rate, run_parts, table, train, write

import longline

PAGE, SEED = "players.md", 2026
SEARCH = "mcts:net=expert"


def duel(game: str, players: int, bot: str, rival: str, games: int) -> list[str]:
    own = command("arena", game, bot, rival, "--games", games, "--seed", SEED, players=players)["bots"][0]
    return [f"`{game}`", str(players), f"`{bot}`", f"`{rival}`", f"{games:,}", rate(own["win_rate"], own["ci95"])]


def write_duels(name: str, duels: list[tuple[str, int, str, str, int]]) -> None:
    write(PAGE, name, table(["game", "players", "one", "the others", "games", "wins"], [duel(*d) for d in duels]))


def strength() -> None:
    duels = [
        ("fleet", players, "expert", rival, 24_000) for rival in ("expert-1", "heuristic") for players in (2, 3, 4)
    ]
    duels += [("kalapaniikki", players, "expert", "heuristic", 24_000) for players in (2, 3)]
    write_duels("strength", [*duels, ("fleet", 2, "expert", "mcts", 200), ("kalapaniikki", 2, "expert", "mcts", 800)])


def search() -> None:
    write_duels("search", [(game, 2, SEARCH, "expert", 600) for game in ("fleet", "kalapaniikki")])


def thinking() -> None:
    rows = []
    for game in "fleet", "kalapaniikki":
        seconds = []
        with closing(longline.make_vec(game, config={"players": 2}, opponents="expert")) as envs:
            envs.reset(seed=SEED)
            for _ in range(1000):
                start, actions = perf_counter(), envs.suggest(SEARCH)
                seconds.append(perf_counter() - start)
                envs.step(actions)
        rows.append([f"`{game}`", *(f"{1000 * s:.1f}" for s in (np.mean(seconds), np.quantile(seconds, 0.99)))])
    print(table(["game", "ms a move, on average", "99th percentile"], rows))


def best_responses() -> None:
    rows = []
    for bot in "expert", "expert-1":
        with tempfile.TemporaryDirectory() as folder:
            printed = train(
                Path(folder), "--best-response", bot, "--init", bot, "--minutes", 15, "--test-games", 20_000
            )
        rows.append([f"`{bot}`", *re.findall(r"([\d,]+) steps,.*: wins (.*?\))", printed, re.DOTALL)[0]])
    write(PAGE, "responses", table(["against", "steps", "the best response wins"], rows))


def in_pytorch(layers: Any, obs: Any, mask: Any) -> Any:
    legal = torch.from_numpy(mask).float()
    x = torch.cat([torch.from_numpy(obs).float().log1p_(), legal], 1)
    for i, (weight, bias) in enumerate(layers):
        x = torch.nn.functional.linear(x.relu_() if i else x, torch.from_numpy(weight), torch.from_numpy(bias))
    return (x[:, :-1] + (legal - 1) * 1e4).argmax(1).numpy()


def stepping() -> None:
    network = longline.Network.expert("fleet", {"players": 2})
    rivals = network, partial(in_pytorch, network.arguments()["layers"])
    entries = [longline_vector("fleet", 4096, True, config={"players": 2}, opponents=rival) for rival in rivals]
    seconds, steps = np.zeros(2), np.zeros(2)
    for _ in range(20):  # by turns, and through the same games: a network has more to do as it grows rich
        for i, entry in enumerate(entries):
            sleep(0.3)  # PyTorch's threads spin for a while after their work
            for _ in range(10):
                actions, start = entry.choose(), perf_counter()
                steps[i] += entry.step(actions)
                seconds[i] += perf_counter() - start
    ours, theirs = steps / seconds
    row = [f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}"]
    write("own-model.md", "stepping", table(["in the server", "as a PyTorch function", "ratio"], [row]))


if __name__ == "__main__":
    run_parts(sys.argv[1:], strength, search, thinking, best_responses, stepping)
