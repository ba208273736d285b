"""Reads the pickles of version 1, which were the package's own objects as they then lay in memory."""

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

from longline import _pickles

# The attributes that the adapters kept for themselves.
_PRIVATE = {"_session", "_observe", "game_spec", "_everywhere", "_first_reward", "_own_reward", "_stepping"}
_PRIVATE |= {"_mask", "_masks", "_player", "_frame"}


class _Gone(SimpleNamespace):
    """Takes the attributes of an object whose class is gone."""


def _server(body: dict[str, Any], url: str | None, token: None, timeout: float) -> dict[str, Any]:
    return {"snapshot": body["snapshot"], "url": url, "timeout": timeout}


def answer_to_old_names(public: dict[str, Any]) -> None:
    """Lets pickle find all that version 1 named, whatever has become of those modules."""
    private = ["_session.Session", "_opponents.HostedSession", "_observation.Observer", "_frame.Frame"]
    names: dict[str, Any] = {**dict.fromkeys(private, _Gone), "_remote.Remote": _server}
    offered = ["_single.Env", "_vector.VectorEnv", "_spec.Spec", "_errors.LonglineError", "_evaluate.Evaluation"]
    names |= {path: public[path.partition(".")[2]] for path in [*offered, "_policy.random_actions"]}
    for path, value in names.items():
        module, _, name = f"longline.{path}".rpartition(".")
        setattr(sys.modules.setdefault(module, ModuleType(module)), name, value)


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """Returns an adapter's state as version 2 has it."""
    session, observer = state["_session"], state["_observe"]
    data = {"version": 2, "servers": session._remotes, "seed": session._unused_seed, "copy": not session._reuse}
    data |= {"scaled": observer._high is not None, "dict_obs": observer._dict_obs}
    if hasattr(session, "_sides"):
        opponents = [opponent for opponent, _ in session._sides]
        names = [one if isinstance(one, str) else getattr(one, "__name__", "policy") for one in opponents]
        data |= {"opponents": opponents, "names": names, "autoreset": session._mode}
        data |= {"owed": session._owed, "ended": session._ended, "steps": 0, "max_steps": None, "networks": {}}
        data["asked"] = True
    return {name: value for name, value in state.items() if name not in _PRIVATE} | {_pickles.KEY: data}
