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
from publish import PLAIN_PPO, rate, run_parts, table, train, write
from publish import longline as command

import longline

PAGE, SEED = "experts.md", 2026
SEARCH = "mcts:net=expert"


def duel(game: str, players: int, bot: str, rival: str, games: int) -> list[str]:
    own = command("arena", game, bot, rival, "--games", games, "--seed", SEED, players=players)["bots"][0]
    return [f"`{game}`", str(players), f"`{bot}`", f"`{rival}`", f"{games:,}", rate(own["win_rate"], own["ci95"])]


def write_duels(name: str, duels: list[tuple[str, int, str, str, int]]) -> None:
    write(PAGE, name, table(["game", "players", "one", "the others", "games", "wins"], [duel(*d) for d in duels]))


def strength() -> None:
    tables = [("fleet", 2), ("fleet", 3), ("fleet", 4), ("kalapaniikki", 2), ("kalapaniikki", 3)]
    duels = [(game, players, "expert", "heuristic", 60_000) for game, players in tables]
    write_duels("strength", [*duels, ("fleet", 2, "expert", "mcts", 400), ("kalapaniikki", 2, "expert", "mcts", 400)])


def search() -> None:
    write_duels("search", [("fleet", 2, SEARCH, "expert", 1000), ("kalapaniikki", 2, SEARCH, "mcts", 1000)])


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
    write(PAGE, "thinking", table(["game", "ms a move, on average", "99th percentile"], rows))


def respond(network: longline.Network, threads: int | None) -> list[str]:
    flags = "--minutes", 15, "--minibatch", 8192, "--lr", 6e-4, "--entropy", 0.012, "--test-games", 20_000
    with tempfile.TemporaryDirectory() as folder:
        network.save(path := Path(folder, "player.safetensors"))
        printed = train(Path(folder), "--best-response", path, "--init", path, *PLAIN_PPO, *flags, threads=threads)
    return [*re.findall(r"([\d,]+) steps,.*: wins (.*?\))", printed, re.DOTALL)[0]]


def best_responses() -> None:
    """The early checkpoint shows that the run finds a weakness where there is one, even on one core."""
    with tempfile.TemporaryDirectory() as folder:
        train(Path(folder), *PLAIN_PPO, "--hidden", 256, 256, 256, "--minibatch", 2048, "--minutes", 1, threads=1)
        early = longline.Network.load(Path(folder, "network.safetensors"))
    expert = longline.Network.expert("fleet", {"players": 2})
    rows = [["`expert`", *respond(expert, None)], ["a checkpoint after one minute", *respond(early, 1)]]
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
    write("networks.md", "stepping", table(["in the server", "as a PyTorch function", "ratio"], [row]))


if __name__ == "__main__":
    run_parts(sys.argv[1:], strength, search, thinking, best_responses, stepping)
