"""How far a player is from equilibrium, exactly."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, Literal, overload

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


Players = Bot | Policy | Sequence[Bot | Policy]


@overload
def nash_conv(
    player: Players,
    game: str,
    config: Config = None,
    *,
    by_seat: Literal[False] = False,
    scaled: bool = False,
    dict_obs: bool = False,
) -> float: ...
@overload
def nash_conv(
    player: Players,
    game: str,
    config: Config = None,
    *,
    by_seat: Literal[True],
    scaled: bool = False,
    dict_obs: bool = False,
) -> list[float]: ...
def nash_conv(
    player: Players,
    game: str,
    config: Config = None,
    *,
    by_seat: bool = False,
    scaled: bool = False,
    dict_obs: bool = False,
) -> float | list[float]:
    """Returns what all seats together would gain, if each alone switched to its best response.

    Args:
        player: A bot, a network or a function for all seats, or a list with one for each. A function may return
            actions, or a row of probabilities for each observation. One that samples must return those.
        game: The game's name, which must be "auction".
        config: Its config, as a dict or a file's path.
        by_seat: Return a list with each seat's gain.
        scaled: Give functions their observations scaled to run from 0 to 1.
        dict_obs: Give them a dict with the observation and the mask.
    """
    players: list[Any] = [*player] if isinstance(player, list | tuple) else [player]
    for one in players:
        if callable(one) and (wanted := keywords(one) - {"game_spec"}):
            problem = f"the function takes {', '.join(sorted(wanted))}, but nash_conv asks about positions in any order"
            raise LonglineError("invalid_request", f"{problem}: it must play from its observation alone")

    checked: set[int] = set()

    def answer(request: dict[str, Any], spec: Spec, obs: Array, mask: Array) -> Array:
        def ask() -> Array:
            given, told = mask.copy(), dict.fromkeys(keywords(players[index]), spec)
            return _chances(
                players[index](Observer(spec, scaled, dict_obs)(obs.copy(), given), given, **told), spec, mask
            )

        index, first = request["guest"], request["guest"] not in checked
        chances = ask()
        checked.add(index)
        if first and not np.allclose(chances, ask(), atol=_TOLERANCE):
            problem = "the function has given two answers to the same observations"
            raise LonglineError("invalid_request", f"{problem}: if it samples, let it return its probabilities")
        return chances

    gains = [*map(float, converse("nash-conv", {"game": game, **config_flags(config)}, players, answer)["result"])]
    return gains if by_seat else sum(gains)


def _chances(reply: Any, spec: Spec, mask: Array) -> Array:
    """Returns the chance of each legal action, row after row."""
    reply = reply.tolist() if hasattr(reply, "detach") else reply  # a tensor that may have gradients
    rows = reply if isinstance(reply, np.ndarray) else np.asarray(reply, object)
    if rows.dtype.kind not in "biuf" and not all(isinstance(number, Real | np.bool_) for number in rows.flat):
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
