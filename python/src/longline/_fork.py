"""Makes a batch of copies of another's envs."""

from itertools import pairwise
from typing import Any

import numpy as np

from longline import _events
from longline._arguments import plain_seed, split_seed, tensor
from longline._batch import Batch
from longline._create import assemble, check_options
from longline._errors import LonglineError
from longline._hosted import HostedBatch, reached
from longline._policy import keywords

_FIXED = ["config", "record", "url", "token", "timeout"]


def fork(source: Batch, indices: Any, redraw: bool, seed: Any, options: dict[str, Any]) -> Batch:
    """docs/analysis.md describes the arguments."""
    check_options(options, without=_FIXED)
    at, envs = source.at, _indices(indices, source.num_envs)
    seqs, at = source.seqs_to_look_at(at), reached(at)
    kept = "opponents" not in options
    options = source.options() | options
    if kept and any(callable(one) and keywords(one) for one in options["opponents"] or ()):
        problem = "an opponent is a function with a memory, which the copies would overwrite"
        raise LonglineError("invalid_request", f"{problem}: give the fork opponents of its own")
    servers = np.searchsorted([rows.stop for rows in source.rows], envs, "right")
    ends = [0, *np.flatnonzero(np.diff(servers)) + 1, len(envs)]
    runs = [slice(int(start), int(stop)) for start, stop in pairwise(ends)]

    def shards(body: dict[str, Any]) -> Any:
        if kept and body["opponents"] == source.shards[0].created["opponents"]:
            del body["opponents"]  # the server knows their parameters and networks
        elif body["opponents"] is None:
            body["opponents"] = []
        for run, own in zip(runs, split_seed(plain_seed(seed), runs), strict=True):
            i = servers[run.start]
            asked = {"envs": tensor(envs - source.rows[i].start, run), "redraw": redraw, "seed": own}
            yield source.shards[i].forked(body | asked, seqs[i])

    batch = assemble(shards, source.networks.copy(), **options)
    batch.at = batch.first_place(None)
    if isinstance(batch, HostedBatch) and isinstance(source, HostedBatch):
        batch.at.owed, batch.at.ended, batch.at.steps = at.owed[envs], at.ended[envs], at.steps[envs]
        if kept:
            batch.names = source.names
        if at.heard is not None and batch.at.heard is not None and not redraw:
            batch.at.heard, batch.at.counted = _events.picked(at.heard, envs), True
    return batch


def _indices(indices: Any, num_envs: int) -> Any:
    envs = np.arange(num_envs) if indices is None else np.asarray(indices)
    if envs.ndim != 1 or not len(envs) or envs.dtype.kind not in "iu":
        raise LonglineError("invalid_request", "indices must be a list of one or more envs' indices")
    if (outside := (envs < 0) | (envs >= num_envs)).any():
        i = outside.argmax()
        raise LonglineError("invalid_request", f"indices[{i}] is {envs[i]}, but must be 0 to {num_envs - 1}")
    return envs.astype(np.int64)
