"""Lets a person play in the browser against any players, Python functions among them."""

import time
import webbrowser
from contextlib import suppress
from typing import Any

from longline._client.binary import Config
from longline._client.errors import LonglineError
from longline._client.server import Server
from longline._envs.create import Opponents
from longline._envs.single import make

_NAME = "a game from Python"  # by which the page knows that it must keep to this session
_PAUSE = 0.02  # seconds between two looks at whether a function is to move


def play(
    game: str,
    *,
    opponents: Opponents = "heuristic",
    config: Config = None,
    seed: int | None = None,
    scaled: bool = False,
    dict_obs: bool = False,
    browser: bool = True,
) -> None:
    """Prints the address of a page on which you play the game, and serves it until you press Ctrl-C.

    Args:
        game: A name from `longline games`.
        opponents: A bot, a network or a function, or a list with one for each other seat.
        config: The keys that differ from the game's defaults, or the path of a file.
        seed: Decides the first game's deal.
        scaled: Gives the functions their observations as floats from 0 to 1.
        dict_obs: Gives them a dict with the observations and the masks.
        browser: Opens the page too.
    """
    if opponents is None:
        raise LonglineError("invalid_request", "play needs opponents")
    server = Server(port=True)  # its own, since the page's token opens all of a server's sessions
    options: dict[str, Any] = {"opponents": opponents, "config": config, "seed": seed, "scaled": scaled}
    options |= {"dict_obs": dict_obs, "url": server.url, "token": server.token, "name": _NAME}
    with suppress(KeyboardInterrupt), make(game, record=1, extras=["events"], **options) as env:
        address = f"{server.url}/#play/{env.session_id}?token={server.token}"
        print(f"Play at {address}\nPress Ctrl-C to stop.", flush=True)
        if browser:
            webbrowser.open(address)
        while True:
            time.sleep(_PAUSE)
            try:
                env.observe()  # which has the functions move, if the person's step waits for them
            except LonglineError as error:
                if error.code != "seq_conflict":  # a second tab may have dealt again meanwhile
                    raise
