"""Board-game environments for reinforcement learning, thousands at once."""

from importlib import import_module as _import_module
from importlib.metadata import version as _version

import gymnasium as _gymnasium

from longline import _v1
from longline._arena import arena
from longline._errors import LonglineError
from longline._evaluate import Evaluation, evaluate
from longline._nash_conv import nash_conv
from longline._network import Network
from longline._policy import Policy, random_actions
from longline._single import Env, make
from longline._solve import solve
from longline._spec import Spec
from longline._tokens import Arguments as _Arguments
from longline._transcripts import load_transcripts
from longline._vector import VectorEnv, make_vec

__version__ = _version("longline")
__all__ = [
    "Env",
    "Evaluation",
    "LonglineError",
    "Network",
    "Policy",
    "Spec",
    "VectorEnv",
    "arena",
    "evaluate",
    "load_transcripts",
    "make",
    "make_vec",
    "nash_conv",
    "random_actions",
    "solve",
]

_v1.answer_to_old_names(globals())

for _id, _game in {
    "Fleet-v0": "fleet",
    "FleetAuction-v0": "fleet-auction",
    "Kalapaniikki-v0": "kalapaniikki",
    "Backpack-v0": "backpack",
    "Auction-v0": "auction",
}.items():
    # Gymnasium's own tools sample actions without the mask.
    _gymnasium.register(
        f"longline/{_id}",
        entry_point="longline:Env",
        vector_entry_point="longline:VectorEnv",
        kwargs=_Arguments(game=_game, on_illegal="forfeit"),
    )


def __getattr__(name: str) -> object:
    """Imports the adapters that need an extra when they are first used."""
    if name in ("pettingzoo", "sb3"):
        return _import_module(f"longline.{name}")
    raise AttributeError(f"module 'longline' has no attribute {name!r}")
