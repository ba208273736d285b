"""Measures every bot at every game."""

import os

from publish import amount, longline, rate, table, write


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def duel(game: str, bot: str, rival: str, games: int) -> list[str]:
    before = cpu_seconds()
    own = longline("arena", game, bot, rival, "--games", games, "--seed", 2026)["bots"][0]
    effort = f"{1000 * (cpu_seconds() - before) / games:.2f}"
    wins, score = rate(own["win_rate"], own["ci95"]), amount(own["mean_score"], own["score_ci95"])
    return [f"`{game}`", f"`{bot}`", f"`{rival}`", f"{games:,}", wins, score, effort]


def main() -> None:
    rows = []
    for game in "fleet", "fleet-auction", "kalapaniikki":
        rows.append(duel(game, "heuristic", "random", 20_000))
        rows.append(duel(game, "mcts", "heuristic", 200 if game == "fleet-auction" else 1000))
    write("players.md", "duels", table(["game", "bot", "against", "games", "wins", "score", "CPU ms a game"], rows))

    bots, rows = ["random", "bottom-left", "heuristic", "mcts:sims=300", "optimal"], []
    for source in "day", "planted", "random":
        result = longline("arena", "backpack", *bots, "--games", 2000 * len(bots), "--seed", 2026, source=source)
        rows.append([f"`{source}`", *(amount(bot["mean_score"], bot["score_ci95"]) for bot in result["bots"])])
    write("backpack.md", "packers", table(["source", *(f"`{bot}`" for bot in bots)], rows))


if __name__ == "__main__":
    main()
