"""Tournaments. The command plays them, and asks Python for the moves of its functions."""

import os
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from longline._analysis.dialogue import Answer, config_flags, converse
from longline._client.binary import Config
from longline._client.errors import LonglineError
from longline._client.frames import Frame
from longline._client.numbers import whole_number
from longline._client.spec import Array, Spec
from longline._players.functions import Driver, Policy, extras_for
from longline._players.network import Bot
from longline._players.observer import Observer


class Standings(dict[str, Any]):
    """What `longline arena --json` prints. As text, it is the command's tables."""

    table = ""

    def __str__(self) -> str:
        return self.table


def arena(
    game: str,
    players: Mapping[str, Bot | Policy],
    *,
    games: int | None = None,
    seed: int = 0,
    config: Config = None,
    out: str | os.PathLike[str] | None = None,
    scaled: bool = False,
    dict_obs: bool = False,
) -> Standings:
    """Plays a tournament in which all players meet the same deals from every seat, and returns its `Standings`.

    After Ctrl-C, the results so far are the attribute `standings` of the KeyboardInterrupt.

    Args:
        game: A name from `longline games`.
        players: A dict with a bot's name, a network or a function for each name that the results are to show.
        games: How many to play. The default is 1,000, or each of the config's instances once.
        seed: Decides the deals.
        config: The game's settings that differ from its defaults, or the path of a file with them.
        out: A file for the games' transcripts. It is gzipped if its name ends in .gz.
        scaled: Gives functions their observations as floats from 0 to 1.
        dict_obs: Gives them a dict with the observations and the masks.
    """
    if not isinstance(players, Mapping) or not players:
        raise LonglineError("invalid_request", "players must be a dict, with a bot, network or function for each name")
    flags: dict[str, Any] = {"game": game, "names": [str(name) for name in players], **config_flags(config)}
    flags["games"] = None if games is None else whole_number("games", games, 1, 2**62)
    flags["seed"] = whole_number("seed", seed, 0, 2**64 - 1)
    if out is not None and os.fspath(out) in ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"):
        raise LonglineError("invalid_request", f"out is {os.fspath(out)!r}, but must be a file")
    flags["out"] = "" if out is None else str(Path(out).expanduser().absolute())
    flags["extras"] = [extras_for(player) for player in players.values()]

    answer = guests_answer([*players.values()], scaled, dict_obs)
    return _standings(converse("host", flags, [*players.values()], answer, _keep_standings))


def guests_answer(players: list[Any], scaled: bool, dict_obs: bool) -> Answer:
    """Returns what asks those of the players that are functions for their moves."""

    def answer(line: dict[str, Any], spec: Spec, obs: Array, mask: Array) -> Array:
        player = players[line["guest"]]
        assert callable(player)
        events = np.frombuffer(b64decode(line.get("events", "")), np.int16).reshape(-1, len(spec.events["columns"]))
        rows = Frame(obs=obs, action_mask=mask, first=np.array(line["first"]), events=events.copy())
        rows["prompts"] = np.array(line.get("prompts", ()), object)
        return Driver(player, Observer(spec, scaled, dict_obs))(rows, np.array(line["ids"]))

    return answer


def _standings(line: dict[str, Any]) -> Standings:
    standings = Standings(line["result"])
    standings.table = line["table"]
    return standings


def _keep_standings(interrupt: KeyboardInterrupt, line: dict[str, Any]) -> None:
    vars(interrupt)["standings"] = _standings(line)
    interrupt.args = (f"the whole deals so far:\n{line['table']}",)
