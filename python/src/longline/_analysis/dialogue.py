"""Commands in which Python's functions play. cmd/longline/dialogue.go describes the lines."""

import json
import os
import subprocess
import sys
import tempfile
from base64 import b64decode
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any

import numpy as np

from longline._client.binary import BINARY, Config, complaints, plain
from longline._client.errors import LonglineError
from longline._client.frames import unpack_masks
from longline._client.spec import Array, Spec, read_spec
from longline._players.network import Network, is_bot

Answer = Callable[[dict[str, Any], Spec, Array, Array], Any]
"""Takes a request, the game, and the request's observations and masks."""


def converse(
    command: str,
    flags: dict[str, Any],
    players: Sequence[Any],
    answer: Answer,
    interrupted: Callable[[KeyboardInterrupt, dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """Runs the command with the players as its `bots`, and returns its last line.

    After Ctrl-C, `interrupted` is given the result so far, if the command has one.
    """
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as errors:
        bots = [_bot(player, Path(folder, f"{i}.safetensors")) for i, player in enumerate(players)]
        # In a session of its own, it misses the terminal's Ctrl-C. A second signal would end it before it has saved.
        host = subprocess.Popen([BINARY, command], stdin=PIPE, stdout=PIPE, stderr=errors, start_new_session=True)
        try:
            last = _answer_all(host, flags | {"bots": bots}, answer)
        except BaseException as error:
            host.terminate()
            rest = _finish(host).splitlines()
            if isinstance(error, KeyboardInterrupt) and interrupted and rest and b'"result"' in rest[-1]:
                interrupted(error, json.loads(rest[-1]))
            raise
        _finish(host)
        complaints(last.get("code", "invalid_request"), host.returncode, log.read_bytes())
    return last


def _finish(host: Any) -> bytes:
    """Waits for the command to end, and returns what it had still to say."""
    with host.stdout:
        rest: bytes = host.stdout.read()
    with suppress(BrokenPipeError):  # an answer that it did not read
        host.stdin.close()
    host.wait()
    return rest


def config_flags(config: Config) -> dict[str, Any]:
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


def _answer_all(host: Any, flags: dict[str, Any], answer: Answer) -> dict[str, Any]:
    def send(message: Any) -> None:
        with suppress(BrokenPipeError):  # it has ended, and its log says why
            host.stdin.write(json.dumps(message, default=plain).encode() + b"\n")
            host.stdin.flush()

    send(flags)
    line: dict[str, Any] = {}
    shown = ""
    for text in host.stdout:
        if not text.endswith(b"\n"):  # it was killed in mid-line
            break
        line = json.loads(text)
        if "spec" in line:
            spec = read_spec(line["spec"])
        if sys.stderr and sys.stderr.isatty() and (shown or "progress" in line) and "obs" not in line:
            shown = f"{line['progress']:.0%} done" if "progress" in line else ""
            print(f"\r{shown:9}\r", end="", file=sys.stderr, flush=True)
        if "obs" in line:
            obs = np.frombuffer(b64decode(line["obs"]), np.uint8).reshape(-1, spec.obs_size).copy()
            bits = np.frombuffer(b64decode(line["masks"]), np.uint8).reshape(len(obs), -1)
            send(answer(line, spec, obs, unpack_masks(bits, len(spec.actions))))
    return line
