"""Envs as plain, versioned data, which names no private class and none of its attributes."""

from importlib import import_module
from typing import Any

import numpy as np

from longline._arguments import plain_seed
from longline._batch import Batch
from longline._client import decode
from longline._errors import LonglineError
from longline._events import NONE
from longline._hosted import HostedBatch, reached

VERSION = 2
KEY = "<longline>"
"""Where an adapter's state has this data. No attribute can have that name."""
KINDS: dict[str, type] = {}
"""The adapters' classes, by the function that users make each with."""


def blank(kind: str) -> object:
    """Pickles call this function by its name, which therefore stays."""
    import_module(kind.rpartition(".")[0])
    return object.__new__(KINDS[kind])


def save(batch: Batch) -> dict[str, Any]:
    at = batch.at
    servers = [{"url": shard.url, "timeout": shard.timeout} for shard in batch.shards]
    servers = [server | decode(reply) for server, reply in zip(servers, batch.get(at, "snapshot"), strict=True)]
    data = {"version": VERSION, "servers": servers, "seed": at.seed, "copy": batch.copy}
    data["astray"] = batch.has_moved_on(at)
    data["name"] = batch.shards[0].created.get("name")
    data |= {"scaled": batch.observer.scaled, "dict_obs": batch.observer.dict_obs}
    if isinstance(batch, HostedBatch):
        data |= {"opponents": batch.opponents, "names": batch.names, "autoreset": batch.autoreset}
        data |= {name: getattr(reached(at), name).tolist() for name in ("owed", "ended", "steps", "asked")}
        data |= {"max_steps": batch.max_steps, "networks": batch.networks}
        heard = reached(at).heard
        data |= {"unasked_events": batch.unasked_events, "heard": None if heard is None else heard.tolist()}
    return data


def load(data: dict[str, Any]) -> Batch:
    if data["version"] > VERSION:
        problem = f"the pickle has version {data['version']}, and this release reads versions 1 to {VERSION}"
        raise LonglineError("invalid_snapshot", problem)
    named = {"name": data["name"]} if data.get("name") else {}
    shards = [({"snapshot": s["snapshot"], **named}, s["url"], None, s["timeout"]) for s in data["servers"]]
    seed = data["seed"] if isinstance(data["seed"], str) else plain_seed(data["seed"])
    if "opponents" not in data:
        batch = Batch(shards, data["scaled"], data["dict_obs"], data["copy"], {})
        batch.at = batch.first_place(seed)
        return batch
    hosted = HostedBatch(
        shards,
        data["scaled"],
        data["dict_obs"],
        data["opponents"],
        data["autoreset"],
        data["max_steps"],
        data["networks"],
        data.get("unasked_events", False),
        stored=True,
    )
    hosted.names, hosted.at = data["names"], hosted.first_place(seed)
    hosted.at.owed[:], hosted.at.ended[:], hosted.at.steps[:] = data["owed"], data["ended"], data["steps"]
    hosted.at.asked[:] = data["asked"]
    if data.get("heard") is not None:
        hosted.at.heard, hosted.at.counted = np.array(data["heard"], np.int16).reshape(-1, NONE.shape[1]), True
    return hosted
