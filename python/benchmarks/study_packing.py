"""How far packers are from the optimum, and whether Kalapaniikki's content is fair."""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from publish import ROOT, amount, dots, figure, groups, longline, rate, save, table, train, write

from longline import evaluate

PAGE = "study-packing.md"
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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        packing = {"offline": gaps("all", Path(folder)), "online": gaps(0, Path(folder))}
        rows = [[f"`{bot}`", *(amount(*points[bot]) for points in packing.values())] for bot in packing["online"]]
        write(PAGE, "gaps", table(["packer", "offline", "online"], rows))

        seats: dict[str, Points] = {name: {} for name in CONTENTS}
        rows = []
        for name, file in CONTENTS.items():
            for players in 2, 3:
                turns, row = fairness(file, players, Path(folder))
                for key, (mean, interval) in turns.items():
                    seats[name][key] = 100 * (mean - 1 / players), [100 * (end - 1 / players) for end in interval]
                rows.append([name, str(players), *row])
    head = ["content", "players", "wins, in turn order", "days at the rarest lake", "a bot that never shops wins"]
    write(PAGE, "fairness", table(head, rows))

    left, right = figure(2)
    dots(left, packing, title="Gap to the optimum", xlabel="fish a day")
    dots(right, seats, title="Advantage by turn order", xlabel="points of win rate beyond an even share")
    right.axvspan(-3, 3, color="#eef2f5", zorder=0)
    save(left, "packing.png")


if __name__ == "__main__":
    main()
