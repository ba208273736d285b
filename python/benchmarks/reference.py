"""Makes the docs' tables that come from the code. With --check, it only says whether they are current."""

import re
import subprocess
import sys
from collections.abc import Iterator

from publish import DOCS, command, filled, longline, table

from longline._training.settings import AGAINST_SEARCH, FINE_TUNING, OWN_MODEL, RECIPES, Settings, flag


def game_tables(game: str) -> Iterator[tuple[str, str, str]]:
    blocks = subprocess.check_output(command("games", game), encoding="utf-8").strip().split("\n\n")[1:]
    for name, block in zip(["config", "bots", "actions", "fields"], blocks, strict=True):
        head, *lines = block.splitlines()
        starts = [column.start() for column in re.finditer(r"\S+( \S+)*", head)]
        ends = [*starts[1:], None]
        rows = [[line[a:b].strip() for a, b in zip(starts, ends, strict=True)] for line in [head, *lines]]
        if f"<!-- {name} -->" in (DOCS / f"{game}.md").read_text("utf-8"):  # the pages leave some to the command
            # Each other seat's fields repeat the viewer's.
            yield f"{game}.md", name, table(rows[0], [row for row in rows[1:] if not re.match("p[1-9]_", row[0])])


def flag_table() -> tuple[str, str, str]:
    text = subprocess.check_output(command("serve", "--help"), encoding="utf-8")
    flags = re.findall(r"(--[\w-]+\S*)\s+(.*?)\s+\(\$LONGLINE_\w+\)", text.split("--version")[1], re.DOTALL)
    rows = [[f"`{name}`", " ".join(meaning.split())] for name, meaning in flags]
    return "server.md", "flags", table(["flag, with its default", "meaning"], rows)


def trainer_table() -> tuple[str, str, str]:
    columns = {f"`{game}`": recipe for game, recipe in RECIPES.items()}
    columns |= {"own model": OWN_MODEL, "`--init`": FINE_TUNING, "against `mcts`": AGAINST_SEARCH}
    rows = [
        [f"`{flag(name)}`", *(str(value).strip("()").replace(",", "") for value in (usual, *cells))]
        for name, usual in vars(Settings()).items()
        if {*(cells := [recipe.get(name, "") for recipe in columns.values()])} != {""}
    ]
    return "training.md", "settings", table(["flag", "`fleet`", *columns], rows)


def main() -> None:
    games = [game["name"] for game in longline("games")["games"] if (DOCS / f"{game['name']}.md").exists()]
    tables = [*(t for game in games for t in game_tables(game)), flag_table(), trainer_table()]
    for page, name, text in tables:
        if (current := filled(page, name, text)) != (DOCS / page).read_text("utf-8"):
            if "--check" in sys.argv:
                sys.exit(f"the {name} table of docs/{page} is out of date: run `make docs`")
            (DOCS / page).write_text(current, "utf-8")
    print(f"{len(tables)} tables are current")


if __name__ == "__main__":
    main()
