"""Whether Kalapaniikki's content is fair to strong players."""

import tempfile
from pathlib import Path
from typing import Any

from publish import groups, longline, rate, table, write
from train_expert import trained

from longline import Network, evaluate, make

PAGE, GAME, GAMES, SEARCH_GAMES = "study-packing.md", "kalapaniikki", 18_000, 1200


def self_play(bot: str | Path, games: int, **config: Any) -> list[str]:
    """Returns the wins by turn, the share of the days at the rarest lake, and the purchases of a player's game."""
    with tempfile.TemporaryDirectory() as folder:
        longline("arena", GAME, bot, "--games", games * config["players"], "--out", f"{folder}/g", **config)
        report = longline("report", f"{folder}/g")
    wins = [group["means"]["won"] for group in groups(report, "seats", "turn").values()]
    lake = min(group["share"]["mean"] for group in groups(report, "days", "lake").values())
    trades = {kind: group["rows"] for kind, group in groups(report, "market", "kind").items()}
    seats = sum(group["rows"] for group in groups(report, "seats", "turn").values())
    bought = [f"{trades.get(kind, 0) / seats:.2f}" for kind in ("gear", "slot")]
    return ["<br>".join(rate(won["mean"], won["ci95"]) for won in wins), f"{lake:.0%}", *bought]


def without_shopping(network: Network, **config: object) -> str:
    """Returns how often the network wins against itself if it may buy nothing."""
    with make(GAME, config=config) as env:
        assert env.game_spec.menu
        purchases = [i for i, choice in enumerate(env.game_spec.menu["choices"]) if " the best " in choice]
    arguments = network.arguments()
    arguments["layers"][-1][1][purchases] -= 1e4
    result = evaluate(Network(**arguments), GAME, config=config, opponents=network, games=GAMES)
    return rate(result.win_rate, result.ci95)


def row(label: str, path: str | Path, players: int, **config: object) -> list[str]:
    config["players"] = players
    network = Network.load(path) if isinstance(path, Path) else Network.expert(GAME, config, path)
    return [str(players), label, *self_play(path, GAMES, **config), without_shopping(network, **config)]


if __name__ == "__main__":
    rows = []
    for players in 2, 3:
        rows += [
            row("`expert`", "expert", players),
            row("another seed", trained(f"{GAME}-{players}", 1), players),
            [str(players), "search", *self_play("mcts:net=expert,sims=100", SEARCH_GAMES, players=players), ""],
            row("`expert-1`, on the first content", "expert-1", players, content="first"),
        ]
    head = ["players", "in every seat", "wins, in turn order", "days at the rarest lake", "gear bought", "slots bought"]
    write(PAGE, "fairness", table([*head, "wins if it may not shop"], rows))
