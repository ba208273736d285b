"""Trains by self-play under each format of the game `auction`, and sets what is learned beside theory."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

from publish import BLUE, ORANGE, ROOT, figure, groups, save, table, train, write
from publish import longline as command

from longline import nash_conv

PAGE, FORMATS, SEEDS = "study-equilibria.md", ["first_price", "second_price", "all_pay", "english"], range(3)
SECONDS, EVERY = 60, 4


def config(auction: str) -> dict[str, Any]:
    return {"format": auction, "overbid": False}


def agent(auction: str, seed: int) -> Path:
    """Returns the folder of a run. One that is there already is kept."""
    out = ROOT / "runs" / "study-equilibria" / f"{auction}-{seed}"
    if not (out / "curves.png").exists():  # which is written last
        flags = "--seed", seed, "--minutes", SECONDS / 60, "--save-every", EVERY, "--test-games", 0
        train(out, "--game", "auction", "--config", json.dumps(config(auction)), *flags, threads=1)
    return out


def self_play(player: object, auction: str) -> tuple[dict[int, float], Any]:
    """Returns the mean bid by value, and the means of the lots that were sold."""
    with tempfile.TemporaryDirectory() as folder:
        games = Path(folder, "games.jsonl")
        command("arena", "auction", player, "--games=20000", f"--out={games}", format=auction, overbid="false")
        report = command("report", games)
    bids = {value: group["means"]["bid"]["mean"] for value, group in groups(report, "bids", "value").items()}
    return bids, groups(report, "lots", "lot")[1]["means"]


def main() -> None:
    with ThreadPoolExecutor(2) as pool:
        runs = dict(zip(keys := [*product(FORMATS, SEEDS)], pool.map(lambda key: agent(*key), keys), strict=True))
    rows, bidding, learning = [], figure(len(FORMATS), height=2.6), figure(len(FORMATS), height=2.6)
    for auction, bid_axes, curve_axes in zip(FORMATS, bidding, learning, strict=True):
        players: dict[str, Any] = {f"seed {seed}": runs[auction, seed] / "network.safetensors" for seed in SEEDS}
        for name, player in (players | {"theory": "heuristic"}).items():
            learned, (bids, lots) = name in players, self_play(player, auction)
            style = {"color": BLUE, "linewidth": 1} if learned else {"color": ORANGE, "linestyle": "--"}
            bid_axes.plot([*bids], [*bids.values()], label={"seed 0": "three seeds", "theory": name}.get(name), **style)
            gap = nash_conv(player, "auction", config(auction))
            sampled = f"{nash_conv(f'{player}:temperature=1', 'auction', config(auction)):.3f}" if learned else ""
            outcomes = f"{lots['revenue']['mean']:.2f}", f"{lots['efficient']['mean']:.0%}"
            rows.append([f"`{auction}`", name, f"{gap:.3f}", sampled, *outcomes])
            if learned:
                pasts = sorted(Path(player).parent.glob("past-*"), key=lambda path: int(path.stem.partition("-")[2]))
                gaps = [*(nash_conv(past, "auction", config(auction)) for past in pasts), gap]
                curve_axes.plot([min(EVERY * i, SECONDS) for i in range(len(gaps))], gaps, **style)
            else:
                curve_axes.axhline(gap, **style)
        bid_axes.set(title=auction, xlabel="value", ylim=(-0.3, 9.5))
        curve_axes.set(title=auction, xlabel="seconds", ylim=(-0.001, 3))
        curve_axes.set_yscale("symlog", linthresh=0.01)
    bidding[0].set(ylabel="highest bid, on average")
    bidding[0].legend(frameon=False)
    learning[0].set(ylabel="NashConv")
    save(bidding[0], "equilibrium-bids.png")
    save(learning[0], "equilibrium-learning.png")
    head = ["format", "player", "NashConv", "when it samples", "revenue", "to the highest value"]
    write(PAGE, "results", table(head, rows))


if __name__ == "__main__":
    main()
