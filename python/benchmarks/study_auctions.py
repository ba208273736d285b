"""Prices and winners under Fleet's three auction formats, and what shading and jump bids gain."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from publish import PLAIN_PPO, ROOT, amount, dots, figure, groups, longline, rate, save, table, train, write

PAGE = "study-auctions.md"
FORMATS = ["english", "first_price", "second_price"]
DEVIATIONS = ["shade=0", "shade=0.25", "shade=0.5", "shade=0.75", "shade=1", "jump=2", "jump=3", "jump=5"]


def by_turn(auction: str, shade: float) -> list[str]:
    """Returns each place's win rate, for two seeds."""
    arena = "arena", "fleet", f"heuristic:shade={shade}", "--games", 40_000
    runs = [longline(*arena, "--seed", seed, players=4, auction=auction)["bots"][0]["by_turn"] for seed in (0, 1)]
    return [f"{100 * first:.1f}, {100 * second:.1f}" for first, second in zip(*runs, strict=True)]


def agent(auction: str, seed: int) -> Path:
    """Returns a network that was trained by self-play under the format. One that is there already is kept."""
    out = ROOT / "runs" / "study-auctions" / f"{auction}-{seed}"
    if not (out / "curves.png").exists():  # which is written last
        config = json.dumps({"players": 4, "auction": auction})
        sizes = "--hidden", 256, 256, "--num-envs", 2048, "--minibatch", 2048
        flags = *sizes, "--seed", seed, "--minutes", 5, "--test-games", 0
        train(out, "--config", config, *PLAIN_PPO, *flags, threads=1)
    return out / "network.safetensors"


def trained() -> None:
    runs = [(auction, seed) for auction in FORMATS for seed in (0, 1)]
    rows: list[list[object]] = []
    mixed: list[list[object]] = []
    with ThreadPoolExecutor(2) as pool:
        agents = dict(zip(runs, pool.map(lambda run: agent(*run), runs), strict=True))
    for (auction, seed), path in agents.items():
        config: dict[str, object] = {"players": 4, "auction": auction}
        own = longline("arena", "fleet", path, "heuristic", "--games", 4000, **config)["bots"][0]
        for player, to in (path, rows), (f"{path}:temperature=1", mixed):
            with tempfile.TemporaryDirectory() as folder:
                games = Path(folder) / "games.jsonl"
                result = longline("arena", "fleet", player, "--games", 10_000, "--out", games, **config)
                (lots,) = groups(longline("report", games), "lots", "agent").values()
            places = (f"{100 * share:.1f}" for share in result["bots"][0]["by_turn"])
            to.append([f"`{auction}`", seed, f"{lots['means']['price']['mean']:.2f}", *places])
        rows[-1].append(rate(own["win_rate"], own["ci95"]))
    head = ["format", "seed", "price, $", "first", "second", "third", "fourth"]
    write(PAGE, "trained", table([*head, "against three `heuristic`"], rows))
    write(PAGE, "sampling", table(head, mixed))


def main() -> None:
    trained()
    prices, rows = {}, []
    for auction in FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            games = Path(folder) / "games.jsonl"
            longline("arena", "fleet", "heuristic", "--games", 16_000, "--out", games, players=4, auction=auction)
            report = longline("report", games)
        by_license = groups(report, "lots", "license").items()
        prices[auction] = {key: (g["means"]["price"]["mean"], g["means"]["price"]["ci95"]) for key, g in by_license}
        lots = groups(report, "lots", "agent")["heuristic"]
        money = [amount(lots["means"][column]["mean"], lots["means"][column]["ci95"]) for column in ("price", "lost")]
        rows.append([f"`{auction}`", f"{lots['rows'] / report['games']:.1f}", *money])
    write(PAGE, "prices", table(["format", "lots a game", "price, $", "lost to no change, $"], rows))

    rows = [[f"`shade={shade}`", f"`{auction}`", *by_turn(auction, shade)] for shade in (0, 0.5) for auction in FORMATS]
    write(PAGE, "winners", table(["all play", "format", "first", "second", "third", "fourth"], rows))

    gains: dict[str, dict[str, tuple[float, list[float]]]] = {auction: {} for auction in FORMATS}
    for auction in FORMATS:
        for change in DEVIATIONS if auction == "english" else DEVIATIONS[:5]:
            bots = f"heuristic:{change}", "heuristic"
            own = longline("arena", "fleet", *bots, "--games", 40_000, players=4, auction=auction)["bots"][0]
            gains[auction][change] = own["win_rate"], own["ci95"]
    rows = [[f"`{d}`", *(rate(*gains[a][d]) if d in gains[a] else "" for a in FORMATS)] for d in DEVIATIONS]
    write(PAGE, "deviations", table(["one bot plays", *(f"`{auction}`" for auction in FORMATS)], rows))

    left, right = figure(2, height=3.6)
    dots(left, prices, title="Price by license", xlabel="dollars")
    dots(right, gains, title="One deviator against three", xlabel="win rate")
    right.set_yticks(range(len(DEVIATIONS)), DEVIATIONS)
    right.axvline(0.25, color="black", linewidth=0.6)
    save(left, "auctions.png")


if __name__ == "__main__":
    main()
