"""How far packers are from the optimum. Name parts to redo only those."""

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
from pathlib import Path
from typing import Any

import numpy as np
import torch
from publish import ROOT, amount, run_parts, table, train, write

from longline import evaluate, make, make_vec

PAGE = "study-packing.md"
PACKER, GAMES, SEARCH_GAMES = ROOT / "python" / "examples" / "packer.py", 4000, 200
BOTS = ["random", "bottom-left", "heuristic", "mcts:sims=300", "optimal"]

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


if __name__ == "__main__":
    run_parts(sys.argv[1:], large, days)
