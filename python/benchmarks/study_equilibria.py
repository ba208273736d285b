"""Trains by self-play in the standard settings of the game `auction`, and sets what is learned beside theory."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from publish import BLUE, ORANGE, ROOT, figure, save, table, train, write

import longline

PAGE, SEEDS, STEPS, DEALS = "study-auctions.md", range(3), 20_000_000, 50_000
SETTINGS: dict[str, dict[str, Any]] = {
    "first price": {},
    "risk aversion": {"risk": 0.5},
    "reserve": {"reserve": 16},
    "unequal ranges": {"values": 64, "ranges": [[1, 32], [1, 64]]},
    "all pay": {"format": "all_pay"},
    "wallet": {"model": "wallet", "format": "second_price"},
    "mineral rights": {"model": "mineral", "format": "second_price", "players": 3},
    "two lots": {"players": 3, "lots": 2, "reveal": "price"},
}


def config_of(setting: str) -> dict[str, Any]:
    return {"values": 32} | SETTINGS[setting]


def agent(setting: str, seed: int) -> Path:
    """Returns the network of a run. An earlier one is taken up where it stopped."""
    out = ROOT / "runs" / "study-equilibria" / f"{setting.replace(' ', '-')}-{seed}"
    flags = "--config", json.dumps(config_of(setting)), "--seed", seed, "--steps", STEPS, "--test-games", 0
    train(out, "--game", "auction", *flags, threads=1, resume=True)
    return out / "network.safetensors"


def self_play(player: Any, setting: str) -> tuple[list[Any], float]:
    """Returns the mean bid by value, for each seat and lot, and the seller's revenue. A pass is drawn as -1."""
    config = config_of(setting)
    with closing(longline.make_vec("auction", DEALS, config=config, opponents=None, autoreset="disabled")) as envs:
        spec, (obs, info), moves = envs.game_spec, envs.reset(seed=0), []
        live = np.ones(DEALS, bool)
        while live.any():
            seen, actions = spec.unpack(obs), envs.suggest(player)
            moves.append(np.stack([info["player"], seen["lot"][:, 0], seen["value"][:, 0], actions - 1])[:, live])
            obs, _, over, _, info = envs.step(actions)
            live = ~over
    seats, lots, values, bids = np.concatenate(moves, 1)
    curves = []
    for seat, lot in product(range(spec.players), range(spec.config["lots"])):
        own = (seats == seat) & (lots == lot)
        drawn = np.unique(values[own])
        curves.append((drawn, [bids[own & (values == value)].mean() for value in drawn]))
    paid = bids.clip(0).sum() if config.get("format") == "all_pay" else spec.unpack(obs)["price"].sum()
    return curves, paid / DEALS


def nash_convs(players: list[Any], config: dict[str, Any]) -> str:
    try:
        return ", ".join(f"{longline.nash_conv(player, 'auction', config):.3f}" for player in players)
    except longline.LonglineError as error:
        if error.code != "limit_exceeded":
            raise
        return "over the limit"


def main() -> None:
    with ThreadPoolExecutor(2) as pool:
        runs = dict(zip(keys := [*product(SETTINGS, SEEDS)], pool.map(lambda key: agent(*key), keys), strict=True))
    rows, panels = [], figure(len(SETTINGS), height=5.2, rows=2)
    for setting, axes in zip(SETTINGS, panels, strict=True):
        config, learned, revenues = config_of(setting), [runs[setting, seed] for seed in SEEDS], []
        for player in *learned, "heuristic":
            curves, revenue = self_play(player, setting)
            revenues.append(f"{revenue:.1f}")
            style = {"color": ORANGE, "linestyle": "--"} if player == "heuristic" else {"color": BLUE, "alpha": 0.45}
            for i, curve in enumerate(curves):
                label = None if i else {learned[0]: "learned", "heuristic": "textbook"}.get(player)
                axes.plot(*curve, label=label, linewidth=1, **style)
        axes.set(title=setting, xlabel="signal" if "model" in config else "value", ylabel="bid")
        players: list[list[Any]] = [learned, [f"{path}:temperature=1" for path in learned], ["heuristic"]]
        gaps = [nash_convs(some, config) for some in players]
        rows.append([setting, f"`{json.dumps(SETTINGS[setting])}`", *gaps, ", ".join(revenues[:-1]), revenues[-1]])
    panels[0].legend(frameon=False)
    save(panels[0], "equilibrium-bids.png")
    head = [
        "setting",
        "config",
        "NashConv, by seed",
        "NashConv if it samples its actions",
        "textbook's NashConv",
        "revenue, by seed",
        "textbook's revenue",
    ]
    write(PAGE, "results", table(head, rows))


if __name__ == "__main__":
    main()
