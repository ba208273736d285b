"""How far packers are from the optimum, and whether Kalapaniikki's content is fair. Name parts to redo only those."""

import json
import os
import re
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from publish import ROOT, amount, dots, figure, groups, longline, rate, run_parts, save, table, train, write

from longline import evaluate, make, make_vec

PAGE = "study-packing.md"
PACKER, GAMES, SEARCH_GAMES = ROOT / "python" / "examples" / "packer.py", 4000, 200
BOTS = ["random", "bottom-left", "heuristic", "mcts:sims=300", "optimal"]
CONTENTS = {"default": "content.json", "balanced": "balanced.json"}

Points = dict[str, tuple[float, Sequence[float]]]


def gaps(lookahead: int | str, scratch: Path) -> Points:
    points: Points = {}
    for bot in BOTS:
        result = evaluate(bot, "backpack", games=4000, config={"lookahead": lookahead, "split": "test"})
        assert result.gap is not None
        assert result.gap_ci95 is not None
        points[bot] = result.gap, result.gap_ci95
    splits = "--config", json.dumps({"lookahead": lookahead, "split": "train"}), "--test-config", '{"split": "test"}'
    printed = train(scratch / str(lookahead), "--game", "backpack", "--minutes", 1.5, *splits)
    gap, low, high = map(float, re.findall(r"([\d.]+) below the optimum \(([\d.]+) to ([\d.]+)\)", printed)[0])
    return points | {"PPO": (gap, (low, high))}


def fairness(file: str, players: int, scratch: Path) -> tuple[Points, list[str]]:
    """Returns the win rate by turn, and a row of the table."""
    config, games = {"content": ROOT / "env" / "kalapaniikki" / file, "players": players}, scratch / "games.jsonl"
    longline("arena", "kalapaniikki", "heuristic", "--games", 8000 * players, "--out", games, **config)
    report = longline("report", games)
    wins = {turn: group["means"]["won"] for turn, group in groups(report, "seats", "turn").items()}
    turns: Points = {f"player {turn + 1} of {players}": (won["mean"], won["ci95"]) for turn, won in wins.items()}
    lake = min((group["share"] for group in groups(report, "days", "lake").values()), key=lambda share: share["mean"])
    miser = longline("arena", "kalapaniikki", "heuristic:shop=0", "heuristic", "--games", 240_000, **config)["bots"][0]
    by_turn = "<br>".join(rate(*point) for point in turns.values())
    return turns, [by_turn, rate(lake["mean"], lake["ci95"]), rate(miser["win_rate"], miser["ci95"])]


def days() -> None:
    with tempfile.TemporaryDirectory() as folder:
        packing = {"offline": gaps("all", Path(folder)), "online": gaps(0, Path(folder))}
    rows = [[f"`{bot}`", *(amount(*points[bot]) for points in packing.values())] for bot in packing["online"]]
    write(PAGE, "gaps", table(["packer", "offline", "online"], rows))


def scores(player: Any, config: dict[str, Any], games: int) -> Any:
    """Returns what the player packs of each test instance, or with None the optimum."""
    extras = ["optimum"] * (player is None)
    options = {"config": config | {"split": "test"}, "autoreset": "disabled", "extras": extras, "timeout": None}
    with closing(make_vec("backpack", games, **options)) as envs:
        (obs, info), live = envs.reset(seed=2026), np.ones(games, bool)
        while player is not None and live.any():
            actions = np.zeros(games, np.int64) if callable(player) else envs.suggest(player)
            if callable(player):
                actions[live] = player(obs[live], info["action_mask"][live])
            obs, _, over, _, info = envs.step(actions)
            live = ~over
    return info["optimum"] if player is None else info["score"][:, 0]


def agents(offline: bool, config: dict[str, Any]) -> dict[str, Any]:
    """Trains the two seeds at once, each on one core."""
    packer = runpy.run_path(str(PACKER))
    flags = ["--offline", "--minutes=5"] if offline else ["--minutes=15"]

    def trained(seed: int) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            command = [
                sys.executable,
                str(PACKER),
                *flags,
                f"--seed={seed}",
                "--test-games=2",
                f"--out={folder}/net.pt",
            ]
            subprocess.run(command, check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
            network = packer["Network"]()
            network.load_state_dict(torch.load(f"{folder}/net.pt"))
        return network

    with ThreadPoolExecutor(2) as pool:
        networks = {f"agent, seed {seed}": network for seed, network in enumerate(pool.map(trained, range(2)))}
    torch.manual_seed(0)
    with make("backpack", config=config) as env:
        networks = {"agent, untrained": packer["Network"](), **networks}
    return {name: packer["Packer"](env.game_spec, network) for name, network in networks.items()}


def large() -> None:
    columns: dict[str, dict[str, list[str]]] = {}
    for name in "online", "offline":
        config = runpy.run_path(str(PACKER))["config_of"](10, name == "offline")
        bots = {f"`{bot}`": bot for bot in ["random", "bottom-left", "best-fit", "contact", "heuristic", "mcts"]}
        usual, columns[name] = scores("heuristic", config, GAMES), {}
        for label, player in (bots | agents(name == "offline", config) | {"the optimum": None}).items():
            own = scores(player, config, SEARCH_GAMES if player == "mcts" else GAMES)
            if player is None:
                print(f"{(own < 0).sum()} of the optima were not proved")
                own = np.maximum(own, usual)  # an optimum that was not proved is at least that
            gain = own - usual[: len(own)].astype(float)
            error = 1.96 * gain.std(ddof=1) / len(gain) ** 0.5
            columns[name][label] = [f"{own.mean():.2f}", f"{gain.mean():+.2f} ± {error:.2f}" if error else ""]
    rows = [[label, *cells, *columns["offline"][label]] for label, cells in columns["online"].items()]
    write(PAGE, "large", table(["packer", "online", "more than `heuristic`", "offline", "more than `heuristic`"], rows))


def balance() -> None:
    seats: dict[str, Points] = {name: {} for name in CONTENTS}
    rows = []
    for (name, file), players in product(CONTENTS.items(), (2, 3)):
        with tempfile.TemporaryDirectory() as folder:
            turns, row = fairness(file, players, Path(folder))
        for key, (mean, interval) in turns.items():
            seats[name][key] = 100 * (mean - 1 / players), [100 * (end - 1 / players) for end in interval]
        rows.append([name, str(players), *row])
    head = ["content", "players", "wins, in turn order", "days at the rarest lake", "a bot that never shops wins"]
    write(PAGE, "fairness", table(head, rows))
    (axes,) = figure(1, width=6)
    dots(axes, seats, title="Advantage by turn order", xlabel="points of win rate beyond an even share")
    axes.axvspan(-3, 3, color="#eef2f5", zorder=0)
    save(axes, "packing.png")


if __name__ == "__main__":
    run_parts(sys.argv[1:], large, days, balance)
