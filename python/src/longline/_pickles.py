"""Envs as plain, versioned data, which names no private class and none of its attributes."""

from importlib import import_module
from typing import Any

import numpy as np

from longline._batch import Batch
from longline._client import decode
from longline._errors import LonglineError
from longline._hosted import HostedBatch
from longline._place import Place

VERSION = 2
KINDS: dict[str, type] = {}
"""The adapters whose classes are private, by the module that offers each."""


def blank(module: str) -> object:
    """Pickles call this function by its name, which therefore stays."""
    import_module(module)
    return object.__new__(KINDS[module])


def save(batch: Batch, at: Place) -> dict[str, Any]:
    servers = [{"url": shard.url, "timeout": shard.timeout} for shard in batch.shards]
    servers = [server | decode(reply) for server, reply in zip(servers, batch.get(at, "snapshot"), strict=True)]
    data = {"version": VERSION, "servers": servers, "seed": at.seed, "copy": batch.copy}
    data |= {"scaled": batch.observer.scaled, "dict_obs": batch.observer.dict_obs}
    if isinstance(batch, HostedBatch):
        data |= {"opponents": batch.opponents, "names": batch.names, "autoreset": batch.autoreset}
        data |= {"owed": at.owed.tolist(), "ended": at.ended.tolist()}
    return data


def load(data: dict[str, Any]) -> tuple[Batch, Place]:
    if data["version"] > VERSION:
        problem = f"the pickle has version {data['version']}, and this release reads versions 1 to {VERSION}"
        raise LonglineError("invalid_snapshot", problem)
    shards = [({"snapshot": s["snapshot"]}, s["url"], None, s["timeout"]) for s in data["servers"]]
    if "opponents" not in data:
        batch = Batch(shards, data["scaled"], data["dict_obs"], data["copy"])
        return batch, batch.first_place(data["seed"])
    hosted = HostedBatch(shards, data["scaled"], data["dict_obs"], data["opponents"], data["autoreset"])
    hosted.names, at = data["names"], hosted.first_place(data["seed"])
    at.owed, at.ended = np.array(data["owed"], np.float32), np.array(data["ended"], bool)
    return hosted, at
