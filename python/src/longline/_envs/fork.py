"""Makes a batch of copies of another's envs."""

from itertools import pairwise
from typing import Any

import numpy as np

from longline._client.errors import LonglineError
from longline._envs.arguments import plain_seed, split_seed, tensor
from longline._envs.batch import Batch
from longline._envs.create import assemble, check_options
from longline._players.functions import MEMORY, keywords

_FIXED = ["config", "record", "url", "token", "timeout"]


def fork(source: Batch, indices: Any, redraw: bool, seed: Any, options: dict[str, Any]) -> Batch:
    """`VectorEnv.fork` describes the arguments."""
    check_options(options, without=_FIXED)
    envs, seqs = _indices(indices, source.num_envs), [seq for _, seq in source.each(source.at)]
    kept, same_turns = "opponents" not in options, not options.keys() & {"opponents", "seat", "autoreset"}
    options = _inherited(source) | options
    if kept and any(one is not None and keywords(one) & MEMORY for one in source.functions):
        problem = "an opponent is a function with a memory, which the copies would overwrite"
        raise LonglineError("invalid_request", f"{problem}: give the fork opponents of its own")
    servers = np.searchsorted([rows.stop for rows in source.rows], envs, "right")
    ends = [0, *(servers[1:] != servers[:-1]).nonzero()[0] + 1, len(envs)]
    runs = [slice(int(start), int(stop)) for start, stop in pairwise(ends)]

    def shards(body: dict[str, Any]) -> Any:
        if kept:
            del body["opponents"]  # the server knows their parameters and networks
        for run, own in zip(runs, split_seed(plain_seed(seed), runs), strict=True):
            i = servers[run.start]
            asked = {"envs": tensor(envs - source.rows[i].start, run), "redraw": redraw, "seed": own}
            yield source.shards[i].forked(body | asked, seqs[i])

    batch, at = assemble(shards, source.networks.copy(), **options), source.at
    if same_turns and len(runs) == 1 and at.movers is not None and not (at.call or at.copied_mid_call):
        batch.at.movers = at.movers[envs]  # which spares its first step a request
    return batch


def _inherited(source: Batch) -> dict[str, Any]:
    options = {name: source.created.get(name) for name in ("seat", "autoreset", "on_illegal", "max_episode_steps")}
    seated = zip(source.functions, source.created["opponents"], strict=False)
    opponents = [bot if one is None else one for one, bot in seated]
    options |= {"opponents": opponents or None, "extras": source.extras, "copy": source.copy}
    return options | {"scaled": source.observer.scaled, "dict_obs": source.observer.dict_obs}


def _indices(indices: Any, num_envs: int) -> Any:
    envs = np.arange(num_envs) if indices is None else np.asarray(indices)
    if envs.ndim != 1 or not len(envs) or envs.dtype.kind not in "iu":
        raise LonglineError("invalid_request", "indices must be a list of one or more envs' indices")
    if (outside := (envs < 0) | (envs >= num_envs)).any():
        i = outside.argmax()
        raise LonglineError("invalid_request", f"indices[{i}] is {envs[i]}, but must be 0 to {num_envs - 1}")
    return envs.astype(np.int64)
