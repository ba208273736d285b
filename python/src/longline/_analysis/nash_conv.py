"""How far a player is from equilibrium, exactly."""

from numbers import Real
from typing import Any

import numpy as np

from longline._analysis.dialogue import config_flags, converse
from longline._client.binary import Config
from longline._client.errors import LonglineError
from longline._client.frames import as_actions, check_actions
from longline._client.spec import Array, Spec
from longline._players.functions import Policy, keywords
from longline._players.network import Bot
from longline._players.observer import Observer

_TOLERANCE = 1e-3  # of a row's sum


def nash_conv(
    player: Bot | Policy, game: str, config: Config = None, *, scaled: bool = False, dict_obs: bool = False
) -> float:
    """Returns what all seats together would gain, if each alone switched from the player to its best response.

    A function may return actions, or a row of probabilities for each observation.
    """
    if callable(player) and (wanted := keywords(player)):
        problem = f"the function takes {', '.join(sorted(wanted))}, but nash_conv asks about all positions at once"
        raise LonglineError("invalid_request", f"{problem}: it must play from its observation alone")

    def answer(_: Any, spec: Spec, obs: Array, mask: Array) -> Array:
        assert callable(player)
        given = mask.copy()
        return _chances(player(Observer(spec, scaled, dict_obs)(obs, given), given), spec, mask)

    return float(converse("nash-conv", {"game": game, **config_flags(config)}, [player], answer)["result"])


def _chances(reply: Any, spec: Spec, mask: Array) -> Array:
    """Returns the chance of each legal action, row after row."""
    reply = reply.tolist() if hasattr(reply, "detach") else reply  # a tensor that may have gradients
    rows = np.asarray(reply, object)
    if not all(isinstance(number, Real | np.bool_) for number in rows.flat):
        raise LonglineError("invalid_request", "the function must return actions, or rows of numbers of one length")
    if rows.ndim < 2:
        actions = as_actions(reply, len(mask))
        check_actions(spec, actions, mask, np.ones(len(mask), bool), strict=True)
        rows = actions[:, None] == np.arange(mask.shape[1])
    if rows.shape != mask.shape:
        raise LonglineError("invalid_request", f"the probabilities have the shape {rows.shape}, and not {mask.shape}")
    rows = rows.astype(np.float64)
    chances: Array = rows[mask != 0]
    legal, illegal = np.where(mask, rows, 0).sum(1), np.where(mask, 0, rows).sum(1)
    sound = (rows >= 0).all(1) & (abs(legal - 1) <= _TOLERANCE) & (illegal <= _TOLERANCE)
    if not sound.all():
        i = sound.argmin()
        problem = f"row {i} gives {legal[i]:.4g} to its legal actions and {illegal[i]:.4g} to the others"
        raise LonglineError("invalid_action", f"{problem}: probabilities must be 0 or more, and give all to legal ones")
    return chances
