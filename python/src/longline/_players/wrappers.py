"""Makes players of models that cannot be called as a `Policy` is."""

from functools import update_wrapper
from typing import Any

import numpy as np

from longline._client.errors import LonglineError
from longline._client.numbers import check_temperature
from longline._client.spec import Array
from longline._players.functions import Policy, keywords


def as_player(module: Any, temperature: float = 0) -> Policy:
    """Returns a function that plays with a PyTorch module. It needs envs without `scaled` and `dict_obs`.

    Args:
        module: Takes a batch of observations (uint8) and of masks (bool), and returns logits and values. It is called
            in the mode that it is in, so call its `eval()` first.
        temperature: At 0 it takes the likeliest legal action, and at 1 it samples by the logits.
    """
    from longline._training.modules import ModulePlayer  # only its callers have PyTorch

    if not hasattr(module, "forward"):
        raise LonglineError("invalid_request", f"as_player takes a PyTorch module, and not {module!r}")
    if memory := keywords(module):
        problem = f"the module takes {min(memory)}, but as_player gives it only observations and masks"
        raise LonglineError("invalid_request", f"{problem}: call it from a function that has that keyword")
    return ModulePlayer(module, check_temperature(temperature))


def padded(function: Policy) -> Policy:
    """Returns a player that calls `function` with a power of two of rows, so that it is compiled only a few times.

    The rows that are added repeat the last one, also in `env_ids` and `first`, and their actions are dropped.
    """
    if not callable(function):
        raise LonglineError("invalid_request", f"padded takes a function, and not {function!r}")
    if hasattr(function, "weigh"):
        raise LonglineError("invalid_request", "a module's player cannot be padded: pad a function of your own")
    if "events" in keywords(function):
        problem = "events have a number of rows of their own, so they cannot be padded"
        raise LonglineError("invalid_request", f"{problem}: read them in a function that calls the padded one")
    return Padded(function)


class Padded:
    """It is a class, so that an env that seats it can be pickled."""

    __wrapped__: Policy

    def __init__(self, function: Policy) -> None:
        update_wrapper(self, function, updated=())

    def __call__(self, obs: Any, mask: Array, **told: Array) -> Array:
        if mask.ndim != 2 or not (count := len(mask)):
            raise LonglineError("invalid_request", f"the masks have the shape {mask.shape}, which is not a batch")
        rows = np.arange(1 << (count - 1).bit_length()).clip(max=count - 1)
        obs = {name: part[rows] for name, part in obs.items()} if isinstance(obs, dict) else obs[rows]
        told = {name: column if name == "game_spec" else column[rows] for name, column in told.items()}
        answer = self.__wrapped__(obs, mask[rows], **told)
        # JAX would compile a slice of its own array for each length.
        answer = np.asarray(answer.detach().cpu() if hasattr(answer, "detach") else answer)
        if answer.shape[:1] != rows.shape:
            raise LonglineError("invalid_request", f"the function gave the shape {answer.shape} for {len(rows)} rows")
        own: Array = answer[:count]
        return own
