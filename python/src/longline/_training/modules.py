"""PyTorch modules as players: from (obs, mask) to (logits, value)."""

from typing import Any

import numpy as np

from longline._client.errors import LonglineError, extra
from longline._client.spec import Array

with extra("train"):
    import torch
    from torch import Tensor, nn

ILLEGAL = -1e9  # a logit whose chance is 0, and which unlike -inf leaves an entropy finite


class NetworkModule(nn.Module):
    """A `Network`'s player. It takes the observations as bytes, or those of the menu if `menu` is set."""

    def __init__(self, network: dict[str, Any], high: Array | None) -> None:
        """Takes the network's arguments, and what its observations are divided by if they are scaled."""
        super().__init__()
        self.menu, self.input, self.mask_input = network["menu"], network["input"], network["mask_input"]
        self.register_buffer("high", None if high is None else torch.tensor(high).float(), persistent=False)
        self.outputs = len(network["layers"][-1][1])
        layers: list[nn.Module] = []
        for weight, bias in network["layers"]:
            layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")  # which draws no random numbers
            layer.weight, layer.bias = nn.Parameter(torch.tensor(weight)), nn.Parameter(torch.tensor(bias))
            layers += [layer, nn.Tanh() if network["activation"] == "tanh" else nn.ReLU()]
        self.layers = nn.Sequential(*layers[:-1])

    def forward(self, obs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        if not isinstance(obs, Tensor):
            raise LonglineError("invalid_request", "a module takes tensors: to seat or ask it, use longline.as_player")
        inputs, legal = obs.float().log1p() if self.input == "log1p" else obs.float(), mask.float()
        if self.input == "scaled":
            inputs = inputs / self.get_buffer("high")
        if self.mask_input:
            inputs = torch.cat([inputs, legal], -1)
        out, choices = self.layers(inputs).float(), mask.shape[-1]
        value = out[..., choices] if out.shape[-1] > choices else out.new_zeros(out.shape[:-1])
        return out[..., :choices].add(1 - legal, alpha=ILLEGAL), value  # adding is far quicker than masked_fill


class ModulePlayer:
    """A function from (obs, mask) to actions, as `evaluate`, `arena` and `opponents` take, that asks `module`."""

    def __init__(self, module: nn.Module, temperature: float = 0) -> None:
        self.module, self.temperature = module, temperature
        self.plays_from_menu = bool(getattr(module, "menu", False))

    def __call__(self, obs: Array, mask: Array) -> Array:
        if getattr(obs, "dtype", None) != "uint8":
            raise LonglineError("invalid_request", "a module's player takes bytes, so leave out scaled and dict_obs")
        rows = obs.reshape(-1, obs.shape[-1]), mask.reshape(-1, mask.shape[-1]) != 0  # a single env has no batch
        return choose(self.module, *rows, self.temperature)["action"].reshape(mask.shape[:-1])[()]

    def weigh(self, obs: Array, mask: Array) -> tuple[Array, Array]:
        """Returns the chance of each choice, and each row's value. That is NaN where there is no choice."""
        log_probs, value = (part.cpu() for part in _ask(self.module, obs, mask != 0, self.temperature))
        valueless = isinstance(self.module, NetworkModule) and self.module.outputs == mask.shape[1]
        return log_probs.softmax(1).numpy(), np.where(valueless | (mask.sum(1) < 2), np.nan, value.numpy())


def choose(module: nn.Module, obs: Array, mask: Array, temperature: float) -> dict[str, Array]:
    """Returns a legal `action` for each row, with its `log_prob` and the row's `value`, as a network gives them."""
    log_probs, value = _ask(module, obs, mask, temperature)
    action = log_probs.softmax(1).multinomial(1) if temperature else log_probs.argmax(1, keepdim=True)
    chosen = {"action": action[:, 0], "log_prob": log_probs.gather(1, action)[:, 0], "value": value}
    return {name: tensor.cpu().numpy() for name, tensor in chosen.items()}


def _ask(module: nn.Module, obs: Array, mask: Array, temperature: float) -> tuple[Tensor, Tensor]:
    """Returns the logarithms of the chances, and the values."""
    device = next(module.parameters(), torch.empty(0)).device
    legal = torch.tensor(mask, device=device)
    with torch.no_grad():
        given = module(torch.tensor(obs, device=device), legal)
    given = given if isinstance(given, tuple | list) else ()
    parts = [part.detach().float() for part in given if torch.is_tensor(part)]
    if len(parts) != 2 or parts[0].shape != mask.shape or parts[1].numel() != len(mask):
        problem = f"the module must return two tensors: logits of the shape {mask.shape}, and a value for each row"
        raise LonglineError("invalid_request", problem)
    logits = parts[0].masked_fill(~legal, -torch.inf)
    log_probs = ((logits - logits.amax(1, keepdim=True)) / max(temperature or 1, 1e-30)).log_softmax(1)
    if log_probs.isnan().any():
        raise LonglineError("invalid_request", "the module's logits hold a NaN or an infinity")
    return log_probs, parts[1].flatten()
