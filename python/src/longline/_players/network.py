"""Trained networks, which the server plays itself."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from longline._client.binary import Config, plain, read_config, run
from longline._client.errors import LonglineError
from longline._client.files import write_whole
from longline._client.numbers import whole_number
from longline._client.spec import Array, highest_of

UNRECORDED = "unrecorded"
"""The content of a network from before networks recorded theirs."""

_VERSION = 2
_MAX_SIZE = 64 << 20
_PATH = re.compile(r"(\s*mcts\s*:(?:.*?,)??\s*net\s*=\s*)?(.*\.safetensors)([:,].*)?", re.IGNORECASE | re.DOTALL)


class Network:
    """A stack of dense layers that the server plays. It stands wherever a bot's name does.

    Args:
        game: The name of the game that it plays.
        layers: Pairs of a weight [outputs, inputs] and a bias, as arrays or tensors. The last layer has an output for
            each action, and may have one more for the value.
        input: How it takes the observation's bytes: "raw", "scaled" by their maxima, or as their "log1p".
        mask_input: The mask follows the observation among its inputs.
        activation: "relu" or "tanh", which follows every layer but the last.
        menu: It plays from the game's menu, and not from its observations and actions.
        points_per_win: Above 0, it says that the value is the seat's share of the win less an even share, plus the
            lead that the seat has yet to gain divided by this number. A search can then use the value.
        content: The `game_spec.content_hash` of the cards that it was trained on. It is then refused on any others.
    """

    def __init__(
        self,
        game: str,
        layers: Iterable[tuple[Any, Any]],
        input: str = "raw",
        mask_input: bool = False,
        activation: str = "relu",
        *,
        menu: bool = False,
        points_per_win: int = 0,
        content: str | None = None,
    ) -> None:
        choices = ("input", input, ("raw", "scaled", "log1p")), ("activation", activation, ("relu", "tanh"))
        for name, value, allowed in choices:
            if value not in allowed:
                raise LonglineError("invalid_network", f"{name} is {value!r}, but must be one of {', '.join(allowed)}")
        kind = {"game": game, "input": input, "mask_input": bool(mask_input), "activation": activation}
        kind |= {"menu": bool(menu), "points_per_win": whole_number("points_per_win", points_per_win, 0)}
        if not (content is None or isinstance(content, str)):
            raise LonglineError("invalid_network", "content must be the `content_hash` of a game's spec")
        kind |= {"content": content} if content else {}
        header: dict[str, Any] = {"__metadata__": {"longline": json.dumps({"version": _VERSION, **kind})}}
        data = bytearray()
        for i, pair in enumerate(layers):
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise LonglineError("invalid_network", f"layers[{i}] must be a pair of a weight and a bias")
            weight = _as_floats(pair[0])
            bias = np.zeros(weight.shape[:1], "<f4") if pair[1] is None else _as_floats(pair[1])
            for part, numbers in ("weight", weight), ("bias", bias):
                name, ends = f"layers.{i}.{part}", [len(data), len(data) + numbers.nbytes]
                if not np.isfinite(numbers).all():
                    raise LonglineError("invalid_network", f"{name} holds a NaN or an infinity")
                header[name] = {"dtype": "F32", "shape": numbers.shape, "data_offsets": ends}
                data += numbers.tobytes()
        text = json.dumps(header).encode()
        text += b" " * (-len(text) % 8)
        self._file = len(text).to_bytes(8, "little") + text + data

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Network":
        """Reads the safetensors file at `path`. Its layers are checked when it first plays."""
        try:
            with Path(path).expanduser().open("rb") as file:
                data = file.read(_MAX_SIZE + 1)
        except OSError as error:
            raise LonglineError("invalid_network", f"cannot read {os.fspath(path)!r}: {error.strerror}") from None
        if len(data) > _MAX_SIZE:
            raise LonglineError("limit_exceeded", f"{os.fspath(path)!r} is over the limit of 64 MiB for a network")
        if data[8:9] != b"{":
            raise LonglineError("invalid_network", f"{os.fspath(path)!r} is not a safetensors file")
        return cls._of(data)

    @classmethod
    def expert(cls, game: str, config: Config = None, name: str = "expert") -> "Network":
        """Returns the shipped network of that `name`, such as "expert-1", for the `game` with this `config`."""
        return cls._of(run("unknown_bot", "expert", "--config=-", "--", game, name, stdin=_config_text(game, config)))

    @classmethod
    def _of(cls, file: bytes) -> "Network":
        network = cls.__new__(cls)
        network._file = file
        return network

    def arguments(self) -> dict[str, Any]:
        """Returns those that make this network again, with the layers as float32 arrays."""
        try:
            size = int.from_bytes(self._file[:8], "little")
            header, data = json.loads(self._file[8 : 8 + size]), self._file[8 + size :]
            kind = json.loads(header.pop("__metadata__")["longline"])
            names = [(f"layers.{i}.weight", f"layers.{i}.bias") for i in range(len(header) // 2)]
            layers = [(_tensor(header[weight], data), _tensor(header[bias], data)) for weight, bias in names]
            version = kind.pop("version")
        except (AttributeError, LookupError, TypeError, ValueError):
            raise LonglineError("invalid_network", "the network's file is damaged, or is not Longline's") from None
        if version not in range(1, _VERSION + 1):
            raise LonglineError("invalid_network", f"it has version {version}, and this release reads 1 to {_VERSION}")
        defaults = {"input": "raw", "mask_input": False, "activation": "relu", "menu": False, "points_per_win": 0}
        return {**defaults, **kind, **({"content": UNRECORDED} if version == 1 else {}), "layers": layers}

    def module(self, config: Config = None) -> Any:
        """Returns the same player as a PyTorch module, from (obs, mask) to (logits, value).

        A network whose input is "scaled" needs the `config` of its game, unless that is the default.
        """
        from longline._training.modules import NetworkModule  # only its callers have PyTorch

        own, high = self.arguments(), None
        if own["input"] == "scaled":
            text = _config_text(own["game"], config)
            spec = json.loads(run("invalid_config", "games", "--json", "--config=-", "--", own["game"], stdin=text))
            high = highest_of((spec["spec"]["menu"] if own["menu"] else spec["spec"])["fields"])
        return NetworkModule(own, high)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a safetensors file to `path` in one step, so that a reader never sees half of it."""
        write_whole(path, self._file)

    def __getstate__(self) -> dict[str, bytes]:
        """Its pickle is its file."""
        return {"safetensors": self._file}

    def __setstate__(self, state: dict[str, bytes]) -> None:
        self._file = state["safetensors"]


def _tensor(entry: dict[str, Any], data: bytes) -> Array:
    start, end = entry["data_offsets"]
    numbers = np.frombuffer(data[start:end], {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}[entry["dtype"]])
    if entry["dtype"] == "BF16":  # the top half of a float32
        numbers = (numbers.astype("<u4") << 16).view("<f4")
    return numbers.astype(np.float32).reshape(entry["shape"])


def _as_floats(numbers: Any) -> Array:
    if hasattr(numbers, "detach"):  # PyTorch's, perhaps of a type that NumPy lacks
        numbers = numbers.detach().cpu().float().numpy()
    return np.asarray(numbers, "<f4")


@dataclass(frozen=True)
class PackedBot:
    """A bot whose networks have been read, so that it no longer depends on any file."""

    name: str
    files: dict[str, bytes]

    @classmethod
    def of(cls, bot: "Bot") -> "PackedBot":
        files: dict[str, bytes] = {}
        return cls(bot_name(bot, files), files)


Bot = str | os.PathLike[str] | Network | PackedBot


def is_bot(player: Any) -> bool:
    return isinstance(player, str | os.PathLike | Network | PackedBot)


def bot_name(bot: Bot, files: dict[str, bytes]) -> str:
    """Returns what a server calls the bot. If that is a network, its file is added to `files`."""
    before = after = ""
    if not is_bot(bot):
        raise LonglineError("invalid_request", f"the bot is {bot!r}, but must be a name, a path or a Network")
    if isinstance(bot, PackedBot):
        files |= bot.files
        return bot.name
    if not isinstance(bot, Network):
        if path := _PATH.fullmatch(os.fspath(bot)):
            before, bot, after = path[1] or "", Network.load(path[2]), path[3] or ""
        elif isinstance(bot, str):
            return bot
        else:
            bot = Network.load(bot)
    name = "net-" + hashlib.sha256(bot._file).hexdigest()[:24]
    files[name] = bot._file
    return before + name + after


def _config_text(game: str, config: Config) -> str:
    return json.dumps(read_config(game, config) or {}, default=plain)
