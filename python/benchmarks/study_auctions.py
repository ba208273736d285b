"""Prices and winners under Fleet's three auction formats, and what other bids gain against strong players."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from publish import ROOT, dots, figure, groups, longline, rate, save, table, train, write

from longline import Network, as_player, evaluate, make

PAGE, SEEDS, GAMES = "study-auctions.md", (0, 1), 10_000
FORMATS = ["english", "first_price", "second_price"]
CHANGES = {"english": (1, 2), "first_price": (-1, 1), "second_price": (-1, 1)}


def agent(auction: str, seed: int) -> Path:
    """Returns the expert after more self-play under the format. An earlier run is taken up where it stopped."""
    out = ROOT / "runs" / "study-auctions" / f"{auction}-{seed}"
    game = "--set", "players=4", "--set", f"auction={auction}"
    flags = "--init", "expert", "--steps", "60e6", "--lr", 2e-3, "--entropy", 0.08, "--seed", seed, "--test-games", 0
    train(out, *game, *flags, threads=1, resume=True)
    return out / "network.safetensors"


def self_play(player: object, auction: str) -> tuple[float, dict[str, Any], list[float]]:
    """Returns the mean price, the price of each license with its interval, and each place's wins."""
    with tempfile.TemporaryDirectory() as folder:
        games = Path(folder) / "games.jsonl"
        result = longline("arena", "fleet", player, "--games", 2 * GAMES, "--out", games, players=4, auction=auction)
        report = longline("report", games)
    (lots,) = groups(report, "lots", "agent").values()
    prices = {key: group["means"]["price"] for key, group in groups(report, "lots", "license").items()}
    by_license = {key: (price["mean"], price["ci95"]) for key, price in prices.items()}
    return lots["means"]["price"]["mean"], by_license, result["bots"][0]["by_turn"]


def with_changed_bids(path: Path, config: dict[str, Any], dollars: int) -> str:
    """Returns how often the network wins against three of itself, if it bids so much more wherever it may."""
    with make("fleet", config=config) as env:
        is_bid = np.array([name.startswith("bid ") for name in env.game_spec.actions])
    usual = as_player(Network.load(path).module())

    def play(obs: Any, mask: Any) -> Any:
        actions = usual(obs, mask)
        changed = (actions + dollars).clip(0, len(is_bid) - 1)
        return np.where(
            is_bid[actions] & is_bid[changed] & (mask[np.arange(len(mask)), changed] != 0), changed, actions
        )

    return f"{100 * evaluate(play, 'fleet', config=config, opponents=path, games=GAMES).win_rate:.1f}"


def main() -> None:
    with ThreadPoolExecutor(2) as pool:
        agents = dict(zip(runs := [*product(FORMATS, SEEDS)], pool.map(lambda run: agent(*run), runs), strict=True))
    rows, changes = [], []
    licenses: dict[str, Any] = {}
    for auction in FORMATS:
        config: dict[str, Any] = {"players": 4, "auction": auction}
        players: dict[str, Any] = {f"seed {seed}": agents[auction, seed] for seed in SEEDS}
        for label, player in (players | {"`expert`": "expert", "`heuristic`": "heuristic"}).items():
            price, by_license, places = self_play(player, auction)
            licenses.setdefault(auction, by_license)
            own = evaluate(player, "fleet", config=config, opponents="expert", games=4000)
            strength = "" if player == "expert" else rate(own.win_rate, own.ci95)
            rows.append([f"`{auction}`", label, f"{price:.2f}", *(f"{100 * one:.1f}" for one in places), strength])
        for dollars in CHANGES[auction]:
            wins = [with_changed_bids(path, config, dollars) for path in players.values()]
            changes.append([f"`{auction}`", f"${abs(dollars)} {'more' if dollars > 0 else 'less'}", *wins])
    head = ["format", "in every seat", "price, $", "first", "second", "third", "fourth", "against three `expert`"]
    write(PAGE, "formats", table(head, rows))
    write(PAGE, "deviations", table(["format", "one player bids", *(f"seed {seed}" for seed in SEEDS)], changes))
    (axes,) = figure(1, width=6, height=3.6)
    dots(axes, licenses, title="Price by license", xlabel="dollars")
    save(axes, "auctions.png")


if __name__ == "__main__":
    main()
