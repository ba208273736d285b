"""Envs as plain, versioned data, which names no private class and none of its attributes."""

from importlib import import_module
from typing import Any

from longline._client.client import decode
from longline._client.errors import LonglineError
from longline._envs.arguments import plain_seed
from longline._envs.batch import Batch

VERSION = 3
KEY = "<longline>"
"""Where an adapter's state has this data. No attribute can have that name."""
KINDS: dict[str, type] = {}
"""The adapters' classes, by the function that users make each with."""


def blank(kind: str) -> object:
    """Pickles call this function by the name that old_pickles.py gives it."""
    import_module(kind.rpartition(".")[0])
    return object.__new__(KINDS[kind])


def save(batch: Batch) -> dict[str, Any]:
    servers = [{"url": shard.url, "timeout": shard.timeout} for shard in batch.shards]
    servers = [server | decode(reply) for server, reply in zip(servers, batch.get(batch.at, "snapshot"), strict=True)]
    data = {"version": VERSION, "servers": servers, "seed": batch.at.seed, "astray": batch.has_moved_on(batch.at)}
    data |= {"name": batch.created.get("name"), "functions": batch.functions, "hidden": batch.hidden}
    return data | {"scaled": batch.observer.scaled, "dict_obs": batch.observer.dict_obs, "copy": batch.copy}


def load(data: dict[str, Any]) -> Batch:
    if data["version"] > VERSION:
        problem = f"the pickle has version {data['version']}, and this release reads versions 1 to {VERSION}"
        raise LonglineError("invalid_snapshot", problem)
    shards = [
        ({"snapshot": s["snapshot"], "hosted": s.get("hosted"), "name": data["name"]}, s["url"], None, s["timeout"])
        for s in data["servers"]
    ]
    options = {name: data[name] for name in ("scaled", "dict_obs", "copy", "hidden")}
    batch = Batch(shards, data.get("networks", {}), data["functions"], **options)
    batch.at.seed = data["seed"] if isinstance(data["seed"], str) else plain_seed(data["seed"])
    return batch
