"""The files policy.pt and checkpoint.pt, in all their versions."""

import io
import pickle
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from longline._client.errors import LonglineError
from longline._client.files import write_whole
from longline._players.network import UNRECORDED, Network, PackedBot

VERSION = 2

_EXPERT = re.compile(r"(^|\bnet\s*=)\s*expert(?=\s*($|[:,]))", re.IGNORECASE)

Weights = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Policy:
    """A player's weights."""

    weights: Weights
    kind: dict[str, Any] | None
    """The arguments of its `Network` beside the layers. It is None for the user's own module."""

    def network(self, game: str) -> Network:
        """The game is for version 1, which does not name it."""
        if self.kind is None:
            problem = "these are the weights of a PyTorch module, which only longline.train(model=...) can use"
            raise LonglineError("invalid_network", problem)
        tensors = [*self.weights.values()]
        return Network(**{"game": game, **self.kind}, layers=zip(tensors[::2], tensors[1::2], strict=True))


@dataclass
class Progress:
    """How far a run has come."""

    steps: int = 0
    seconds: float = 0
    saves: int = 0
    imitating: bool = False
    """Once this is false it stays so, however much longer the run is made."""


@dataclass(frozen=True)
class Checkpoint:
    """All that a run needs to go on, wherever it is moved."""

    policy: Policy
    settings: dict[str, Any]
    progress: Progress
    optimizer: dict[str, Any]
    pool: list[Weights] = field(default_factory=list)
    config: dict[str, Any] | None = None
    test_config: dict[str, Any] | None = None
    shaped: bool = False
    players: dict[str, Any] = field(default_factory=dict)


def save_policy(path: Path, policy: Policy) -> None:
    _save(path, vars(policy))


def save_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    """Leaves out the opponents that are functions."""
    players = {}
    for name, player in checkpoint.players.items():
        seated = player if isinstance(player, list) else [player]
        if all(isinstance(one, PackedBot) for one in seated):
            players[name] = [vars(one) for one in seated]
    plain = vars(checkpoint) | vars(checkpoint.policy) | {"progress": vars(checkpoint.progress), "players": players}
    del plain["policy"]
    _save(path, plain)


def load_policy(path: str | Path) -> Policy:
    """Reads a policy.pt, or the policy in a checkpoint.pt."""
    return _policy(_load(Path(path).expanduser()))


def load_checkpoint(path: Path) -> Checkpoint:
    saved = _load(path)
    try:
        policy = _policy(saved)
        if saved["version"] == 1:
            return _checkpoint_v1(saved, policy)
        rest = {name: value for name, value in saved.items() if name not in ("version", "weights", "kind")}
        rest["players"] = {name: [PackedBot(**one) for one in seated] for name, seated in saved["players"].items()}
        rest["progress"] = Progress(**saved["progress"])
        return Checkpoint(policy, **rest)
    except (KeyError, TypeError):
        raise LonglineError("invalid_request", f"{path} is not a checkpoint of Longline's trainer") from None


def _policy(saved: dict[str, Any]) -> Policy:
    kind_v1 = {"input": "log1p", "mask_input": True, "menu": saved.get("menu", False), "content": UNRECORDED}
    return Policy(saved["weights"], kind_v1 if saved["version"] == 1 else saved["kind"])


def _checkpoint_v1(saved: dict[str, Any], policy: Policy) -> Checkpoint:
    flags, (steps, seconds, saves) = saved["flags"], saved["progress"]
    settings = {"optimizer": "adam", "weight_decay": 0, "keep": 1} | flags
    settings |= {"game": flags["game"].lower(), "hidden": saved["sizes"][2]}
    for role in "opponents", "best_response":
        settings[role] = flags.get(role) and _EXPERT.sub(r"\1expert-1", flags[role])
    settings["test_against"] = [_EXPERT.sub(r"\1expert-1", name) for name in flags["test_against"]]
    imitating = seconds < 60 * flags["minutes"] * flags["imitate"]
    return Checkpoint(policy, settings, Progress(steps, seconds, saves, imitating), saved["optimizer"])


def _save(path: Path, contents: dict[str, Any]) -> None:
    torch.save({"version": VERSION, **contents}, file := io.BytesIO())
    write_whole(path, file.getvalue())


def _load(path: Path) -> dict[str, Any]:
    try:
        file = io.BytesIO(path.read_bytes())
    except OSError as error:
        raise LonglineError("invalid_request", f"cannot read {path}: {error.strerror}") from None
    try:
        saved = {"version": 1, **torch.load(file, "cpu", weights_only=True)}
    except (pickle.UnpicklingError, EOFError, LookupError, RuntimeError, TypeError, ValueError):
        saved = {}
    if not isinstance(saved.get("weights"), dict):
        raise LonglineError("invalid_request", f"{path} is damaged, or was not written by Longline's trainer")
    if saved["version"] not in range(1, VERSION + 1):
        raise LonglineError("invalid_request", f"{path} has version {saved['version']}, which is of a later release")
    return saved
