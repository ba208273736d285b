"""Packs boxes into containers."""

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from longline._analysis.arena import guests_answer
from longline._analysis.dialogue import config_flags, converse
from longline._client.binary import Config, plain
from longline._client.numbers import whole_number
from longline._players.functions import Policy, extras_for
from longline._players.network import Bot


def pack(
    instances: Mapping[str, Any] | Sequence[Mapping[str, Any]] | str | os.PathLike[str],
    player: Bot | Policy = "mcts",
    config: Config = None,
    *,
    number: int | None = None,
    picture: str | os.PathLike[str] | None = None,
    scaled: bool = False,
    dict_obs: bool = False,
) -> list[dict[str, Any]]:
    """Returns a packing of each instance, as `longline pack --json` prints it.

    Args:
        instances: An instance of the game boxes, a list of them, or the path of a CSV, JSON, YAML, .2bp or thpack file.
        player: The bot, network or function that packs.
        config: The game's other keys, such as {"goal": "bins"}. Unless it says otherwise, the order is free and all
            items are in view.
        number: Take only this instance, counted from 1.
        picture: Draw the packing of a single instance into this .png or .svg file.
        scaled: Give a function its observations scaled to run from 0 to 1.
        dict_obs: Give it a dict with the observation and the mask.
    """
    flags: dict[str, Any] = {"names": ["player"], "extras": [extras_for(player)], **config_flags(config)}
    flags["instance"] = None if number is None else whole_number("number", number, 1, 2**31)
    flags["picture"] = "" if picture is None else str(Path(picture).expanduser().absolute())
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(instances, str | os.PathLike):
            file = Path(instances).expanduser().absolute()
        else:
            (file := Path(folder, "instances.json")).write_text(json.dumps(instances, default=plain))
        last = converse("host-pack", flags | {"file": str(file)}, [player], guests_answer([player], scaled, dict_obs))
    packings: list[dict[str, Any]] = last["result"]
    return packings
