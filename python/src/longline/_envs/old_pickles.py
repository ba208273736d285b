"""Reads the pickles of versions 1 and 2. Version 1 was the package's own objects, as they then lay in memory."""

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from longline._client.client import decode
from longline._client.errors import UnknownOptionError
from longline._envs import pickles
from longline._envs.guests import GUEST

# The attributes that the adapters kept for themselves.
_PRIVATE = {"_session", "_observe", "game_spec", "_everywhere", "_first_reward", "_own_reward", "_stepping"}
_PRIVATE |= {"_mask", "_masks", "_player", "_frame"}


class _Gone(SimpleNamespace):
    """Takes the attributes of an object whose class is gone."""


def _server(body: dict[str, Any], url: str | None, token: None, timeout: float) -> dict[str, Any]:
    return {"snapshot": body["snapshot"], "url": url, "timeout": timeout}


def answer_to_old_names(public: dict[str, Any]) -> None:
    """Lets pickle find all that stored pickles name, whatever has become of those modules."""
    private = ["_session.Session", "_opponents.HostedSession", "_observation.Observer", "_frame.Frame"]
    names: dict[str, Any] = {**dict.fromkeys(private, _Gone), "_remote.Remote": _server}
    names |= {"_pickles.blank": pickles.blank, "_errors.UnknownOptionError": UnknownOptionError}
    offered = ["_single.Env", "_vector.VectorEnv", "_spec.Spec", "_errors.LonglineError", "_evaluate.Evaluation"]
    offered += ["_policy.random_actions", "_network.Network", "_arena.Standings", "_single.make", "_vector.make_vec"]
    for path, value in (names | {path: public[path.partition(".")[2]] for path in offered}).items():
        module, _, name = f"longline.{path}".rpartition(".")
        setattr(sys.modules.setdefault(module, ModuleType(module)), name, value)
    pickles.blank.__module__, UnknownOptionError.__module__ = "longline._pickles", "longline._errors"


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """Returns an adapter's state as today's version has it."""
    state = dict(state) if pickles.KEY in state else _from_version_1(state)
    if state[pickles.KEY]["version"] == 2:
        state[pickles.KEY] = _from_version_2(state[pickles.KEY])
    return state


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    session, observer = state["_session"], state["_observe"]
    data = {"version": 2, "servers": session._remotes, "seed": session._unused_seed, "copy": not session._reuse}
    data |= {"scaled": observer._high is not None, "dict_obs": observer._dict_obs}
    if hasattr(session, "_sides"):
        opponents = [opponent for opponent, _ in session._sides]
        data |= {"opponents": opponents, "names": opponents, "autoreset": session._mode, "max_steps": None}
        data |= {"owed": session._owed, "ended": session._ended, "steps": [0] * len(session._ended)}
        data["asked"] = np.ones(session._owed.shape, bool)
    return {name: value for name, value in state.items() if name not in _PRIVATE} | {pickles.KEY: data}


def _from_version_2(data: dict[str, Any]) -> dict[str, Any]:
    """Python then ran the episodes itself, for functions or a limit of steps. The servers take over what it kept."""
    new: dict[str, Any] = {"name": None, **data, "version": 3, "functions": []}
    new["hidden"] = ["events"] if data.get("unasked_events") else []
    if "opponents" not in data:
        return new
    opponents, size = data["opponents"], len(data["ended"])
    new["functions"] = [None if isinstance(one, str) else one for one in opponents]
    hosted = {"autoreset": data["autoreset"], "max_episode_steps": min(data["max_steps"] or 0, 2**31 - 1)}
    for key in "opponents", "names":
        hosted[key] = [text if isinstance(one, str) else GUEST for one, text in zip(opponents, data[key], strict=True)]
    columns = {"owed": np.rint(data["owed"]).astype(int), "ended": data["ended"], "steps": data["steps"]}
    columns["asked"] = np.packbits(data["asked"], 1, "little")[:, 0]
    columns["heard"] = np.bincount(np.array([row[0] for row in data.get("heard") or ()], int), minlength=size)
    hosted["envs"] = [{name: column[i] for name, column in columns.items()} for i in range(size)]
    new["servers"], first = [], 0
    for server in data["servers"]:
        envs = hosted["envs"][first : (first := first + _envs_in(server["snapshot"]))]
        new["servers"].append(server | {"hosted": hosted | {"envs": envs}})
    return new


def _envs_in(snapshot: bytes) -> int:
    """A snapshot's head follows 16 bytes, the last four of which are its size."""
    return int(decode(memoryview(snapshot)[16:][: int.from_bytes(snapshot[12:16], "little")])["num_envs"])
