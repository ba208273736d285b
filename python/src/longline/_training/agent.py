"""The module that learns: the trainer's dense network, or the user's own."""

import copy
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from longline._client.errors import LonglineError
from longline._client.spec import Spec
from longline._players.network import Network, PackedBot
from longline._training.checkpoints import Policy, Weights, load_policy
from longline._training.folder import CHECKPOINT
from longline._training.modules import ModulePlayer
from longline._training.run import Model
from longline._training.settings import Settings, refusal


@dataclass(frozen=True)
class Agent:
    module: nn.Module
    kind: dict[str, Any] | None
    """The arguments of its `Network` beside the layers. It is None for the user's own module."""

    def policy(self) -> Policy:
        weights = {name: tensor.to("cpu", copy=True) for name, tensor in self.module.state_dict().items()}
        return Policy(weights, self.kind)

    def player(self, **changes: Any) -> Network | ModulePlayer:
        """Returns it as it plays now, taking its likeliest action. The changes are to a network's kind."""
        if self.kind is None:
            return ModulePlayer(self.module)
        return Policy(self.module.state_dict(), self.kind | changes).network(self.kind["game"])

    def past_self(self, weights: Weights) -> PackedBot | ModulePlayer:
        """Returns a player with those weights, which samples its actions."""
        if self.kind is None:
            module = copy.deepcopy(self.module).eval()
            module.load_state_dict(weights)
            return ModulePlayer(module, temperature=1)
        packed = PackedBot.of(Policy(weights, self.kind).network(self.kind["game"]))
        return replace(packed, name=f"{packed.name}:temperature=1")


def choose_device(name: str | None) -> torch.device:
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    found = [kind for kind, count in counts.items() if count]
    allowed = found + [f"{kind}:{i}" for kind in found for i in range(counts[kind])]
    if name is not None and name.lower() not in allowed:
        raise refusal(f"--device is {name!r}, but PyTorch finds only {', '.join(found)} here")
    return torch.device(found[0] if name is None else name.lower())


def read_start(init: Any, spec: Spec) -> Network | Policy:
    """Returns what `init` stands for."""
    if isinstance(init, Network):
        return init
    if isinstance(init, ModulePlayer):
        return Agent(init.module, None).policy()
    if not isinstance(init, str):
        raise refusal(f"init is {init!r}, but must be a network, a policy.pt, expert or the player of a run")
    if re.fullmatch(r"expert(-\d+)?", name := init.strip().lower()):
        return _expert(name, spec)
    if (path := Path(init).expanduser()).is_dir():
        return load_policy(path / CHECKPOINT)
    if not (path.suffix or path.exists()):
        raise refusal(f"--init is {init!r}, but must be expert, a file or a run's folder; --imitate copies heuristic")
    return Network.load(path) if path.suffix.lower() == ".safetensors" else load_policy(path)


def _expert(name: str, spec: Spec) -> Network:
    """Returns the one for the config's content, or else for one that ships, since it may go on to learn another."""
    usual = {"players": spec.players} if "players" in spec.config else {}
    for config in spec.config, usual, usual | {"content": "first"}:
        with suppress(LonglineError):
            return Network.expert(spec.game, config, name)
    return Network.expert(spec.game, usual, name)  # which says why there is none


def own_agent(model: Model, spec: Spec, start: Network | Policy | None) -> Agent:
    module = None if isinstance(model, nn.Module) or not callable(model) else model(spec)
    if not isinstance(module, nn.Module) or not any(one.requires_grad for one in module.parameters()):
        raise refusal("model must be a class or a function that makes a PyTorch module with weights from a game's spec")
    if isinstance(start, Network) or (start and start.kind):
        raise refusal("the weights to start from are those of a dense network, so they cannot go with a model")
    try:
        if start:
            module.load_state_dict(start.weights)
    except RuntimeError as error:
        raise refusal(f"the weights to start from do not fit the model: {error}") from None
    return Agent(module, None)


def dense_agent(network: Network, spec: Spec, points_per_win: int) -> Agent:
    """Returns an agent that plays as the network does. `points_per_win` says what its value is to mean."""
    kind = network.arguments()
    kind.update(game=spec.game, points_per_win=points_per_win, content=spec.content_hash)
    *hidden, (weight, bias) = layers = kind.pop("layers")
    if kind["menu"] and not spec.menu:
        raise refusal(f"the network to start from plays from a menu, but {spec.game} has none")
    obs_size, choices = _sizes(spec, kind["menu"])
    inputs, wanted = layers[0][0].shape[1], obs_size + choices * kind["mask_input"]
    if inputs != wanted or len(bias) - choices not in (0, 1):
        problem = f"the network to start from has {inputs} inputs and {len(bias)} outputs"
        raise refusal(f"{problem}, but {spec.game} for {spec.players} needs {wanted} and {choices + 1}")
    if len(bias) == choices:  # it has yet to get a value
        layers = [*hidden, (np.pad(weight, ((0, 1), (0, 0))), np.pad(bias, (0, 1)))]
    return Agent(Network(**kind, layers=layers).module(spec.config), kind)


def new_network(spec: Spec, settings: Settings) -> Network:
    """Returns one that plays at random. The mask is an input too: where a piece fits says much about the board."""
    menu = bool(spec.menu) and not settings.no_menu
    obs_size, choices = _sizes(spec, menu)
    sizes = [obs_size + choices, *settings.hidden]
    layers = [nn.Linear(before, after) for before, after in pairwise(sizes)]
    head = np.zeros((choices + 1, sizes[-1])), None
    return Network(spec.game, [*((one.weight, one.bias) for one in layers), head], "log1p", True, menu=menu)


def _sizes(spec: Spec, menu: bool) -> tuple[int, int]:
    if menu and spec.menu:
        return spec.menu["obs_size"], len(spec.menu["choices"])
    return spec.obs_size, len(spec.actions)
