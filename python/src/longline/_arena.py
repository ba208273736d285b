"""Tournaments. The command plays them, and asks Python for the moves of its functions."""

import json
import os
import subprocess
import tempfile
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from longline._binary import BINARY, Config, complaints, plain
from longline._errors import LonglineError
from longline._frames import check_actions
from longline._network import Bot, Network, is_bot
from longline._numbers import whole_number
from longline._observer import Observer
from longline._policy import Asker, Policy
from longline._spec import Spec, read_spec


class Standings(dict[str, Any]):
    """What `longline arena --json` prints. As text, it is the command's tables."""

    table = ""

    def __str__(self) -> str:
        return self.table


def arena(
    game: str,
    players: Mapping[str, Bot | Policy],
    *,
    games: int = 1000,
    seed: int = 0,
    config: Config = None,
    out: str | os.PathLike[str] | None = None,
    scaled: bool = False,
    dict_obs: bool = False,
) -> Standings:
    """Plays the tournament of `longline arena` between bots, networks and functions, given by name."""
    if not isinstance(players, Mapping) or not players:
        raise LonglineError("invalid_request", "players must be a dict, with a bot, network or function for each name")
    flags: dict[str, Any] = {"game": game, "names": [str(name) for name in players], **_config_flags(config)}
    flags |= {"games": whole_number("games", games, 1, 2**62), "seed": whole_number("seed", seed, 0, 2**64 - 1)}
    if out is not None and os.fspath(out) in ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"):
        raise LonglineError("invalid_request", f"out is {os.fspath(out)!r}, but must be a file")
    flags["out"] = "" if out is None else str(Path(out).expanduser().absolute())
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as errors:
        flags["bots"] = [_bot(player, Path(folder, f"{i}.safetensors")) for i, player in enumerate(players.values())]
        with subprocess.Popen([BINARY, "host"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as host:
            try:
                last = _converse(host, flags, players, scaled, dict_obs)
            except BaseException:
                host.terminate()
                raise
        complaints(last.get("code", "invalid_request"), host.returncode, log.read_bytes())
    standings = Standings(last["result"])
    standings.table = last["table"]
    return standings


def _config_flags(config: Config) -> dict[str, Any]:
    if config is None or isinstance(config, Mapping):
        return {"set": [f"{key}={json.dumps(value, default=plain)}" for key, value in (config or {}).items()]}
    if not isinstance(config, str | os.PathLike):
        raise LonglineError("invalid_config", f"config is {config!r}, but must be a dict or a file's path")
    return {"config": str(Path(config).expanduser().absolute())}


def _bot(player: Any, spare: Path) -> str:
    """Returns what the command calls the player. A `Network` is saved at the spare path."""
    if isinstance(player, os.PathLike) and ".safetensors" not in os.fspath(player).lower():
        player = Network.load(player)
    if isinstance(player, Network):
        player.save(spare)
        return str(spare)
    if not (callable(player) or (is_bot(player) and player)):
        raise LonglineError("invalid_request", f"a player is {player!r}, but must be a bot, a network or a function")
    return "" if callable(player) else os.path.expanduser(player)  # noqa: PTH111 (a bot's name is no path)


def _converse(host: Any, flags: dict[str, Any], players: Mapping[str, Any], scaled: bool, dict_obs: bool) -> Any:
    """Answers the command until it ends, and returns its last line."""

    def send(message: Any) -> None:
        with suppress(BrokenPipeError):  # it has ended, and its log says why
            host.stdin.write(json.dumps(message, default=plain).encode() + b"\n")
            host.stdin.flush()

    send(flags)
    line: dict[str, Any] = {}
    for line in map(json.loads, host.stdout):
        if "spec" in line:
            spec = read_spec(line["spec"])
            observer = Observer(spec, scaled, dict_obs)
            guests = [(name, Asker(one, observer) if callable(one) else None) for name, one in players.items()]
        elif "ids" in line:
            send(_answer(line, spec, *guests[line["guest"]]))
    return line


def _answer(line: dict[str, Any], spec: Spec, name: str, ask: Any) -> Any:
    ids = np.array(line["ids"])
    obs, bits = (np.frombuffer(b64decode(line[key]), np.uint8).reshape(len(ids), -1) for key in ("obs", "masks"))
    mask = np.unpackbits(bits, 1, len(spec.actions), "little").view(np.int8)
    actions = ask(obs.copy(), mask.copy(), ids, np.array(line["first"]))
    try:
        check_actions(spec, actions, mask, np.ones(len(ids), bool), strict=True)
    except LonglineError as error:
        raise LonglineError(error.code, f"on a move of {name!r}, {error.message}") from None
    return actions
