"""Board-game environments for reinforcement learning, thousands at once."""

from importlib import import_module as _import_module
from importlib.metadata import version as _version

import gymnasium as _gymnasium

from longline._analysis.advantages import advantages
from longline._analysis.arena import Standings, arena
from longline._analysis.evaluate import Evaluation, evaluate
from longline._analysis.nash_conv import nash_conv
from longline._analysis.pack import pack
from longline._analysis.play import play
from longline._analysis.solve import solve
from longline._analysis.transcripts import load_transcripts
from longline._client.errors import LonglineError
from longline._client.frames import RESIGN
from longline._client.spec import Spec
from longline._envs import old_pickles as _old_pickles
from longline._envs.advice import Analysis
from longline._envs.rollout import Rollout
from longline._envs.single import Env, make
from longline._envs.tokens import Arguments as _Arguments
from longline._envs.vector import VectorEnv, make_vec
from longline._players.functions import Policy
from longline._players.network import Network
from longline._players.random_actions import random_actions
from longline._players.wrappers import as_player, padded
from longline._training.run import Run, train

__version__ = _version("longline")
__all__ = [
    "RESIGN",
    "Analysis",
    "Env",
    "Evaluation",
    "LonglineError",
    "Network",
    "Policy",
    "Rollout",
    "Run",
    "Spec",
    "Standings",
    "VectorEnv",
    "advantages",
    "arena",
    "as_player",
    "evaluate",
    "load_transcripts",
    "make",
    "make_vec",
    "nash_conv",
    "pack",
    "padded",
    "play",
    "random_actions",
    "solve",
    "train",
]

for _name in set(__all__) - {"RESIGN", "Policy", "Env", "VectorEnv"}:  # so that pickles name nothing private
    globals()[_name].__module__ = __name__
_old_pickles.answer_to_old_names(globals())

for _id, _game in {
    "Fleet-v0": "fleet",
    "FleetAuction-v0": "fleet-auction",
    "Kalapaniikki-v0": "kalapaniikki",
    "Backpack-v0": "backpack",
    "Boxes-v0": "boxes",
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
    """Imports the adapters when they are first used."""
    if name in ("openenv", "pettingzoo", "sb3", "text"):
        return _import_module(f"longline.{name}")
    raise AttributeError(f"module 'longline' has no attribute {name!r}")
