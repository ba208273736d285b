"""Makes batches from the options that users give."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

from longline._batch import Batch, plain_seed, split_seed
from longline._binary import Config, read_config
from longline._errors import LonglineError
from longline._hosted import HostedBatch
from longline._place import Place
from longline._policy import Policy

Opponents = str | Policy | Sequence[str | Policy] | None


def create(
    game: str,
    num_envs: int = 1,
    *,
    config: Config = None,
    opponents: Any = "random",
    seat: int = 0,
    seed: Any = None,
    autoreset: str = "next_step",
    on_illegal: str = "error",
    record: int = 0,
    extras: Sequence[str] = (),
    url: str | Sequence[str] | None = None,
    token: str | None = None,
    timeout: float = 60,
    copy: bool = True,
    scaled: bool = False,
    dict_obs: bool = False,
) -> tuple[Batch, Place]:
    """docs/python.md describes the arguments."""
    listed = opponents if isinstance(opponents, list | tuple) else [opponents]
    if opponents is not None and not (listed and all(isinstance(one, str) or callable(one) for one in listed)):
        raise LonglineError("invalid_request", f"opponents is {opponents!r}: give bots' names or functions, or None")
    if not isinstance(num_envs, Integral) or num_envs < 1:
        raise LonglineError("invalid_request", f"num_envs is {num_envs!r}, but must be a whole number from 1")
    urls: list[str | None] = [url] if url is None or isinstance(url, str) else [*url[:num_envs]]
    if not urls:
        raise LonglineError("invalid_request", "url is an empty list")
    body = {"game": game, "config": read_config(game, config), "opponents": opponents, "seat": seat}
    body |= {"autoreset": autoreset, "on_illegal": on_illegal, "record": record, "extras": extras}
    hosted = any(callable(one) for one in listed)
    if hosted:
        body |= {"opponents": None, "autoreset": "disabled"}
    rows = [slice(*ends) for ends in pairwise(int(num_envs) * i // len(urls) for i in range(len(urls) + 1))]
    parts = zip(rows, split_seed(seed, rows), urls, strict=True)
    shards = [({**body, "num_envs": r.stop - r.start, "seed": own}, to, token, timeout) for r, own, to in parts]
    if hosted:
        batch: Batch = HostedBatch(shards, scaled, dict_obs, listed, autoreset)
    else:
        batch = Batch(shards, scaled, dict_obs, copy)
    return batch, batch.first_place(plain_seed(seed))


def check_options(options: Mapping[str, Any], without: Iterable[str] = ()) -> None:
    """Refuses the keywords that an adapter cannot pass along."""
    known = [*create.__kwdefaults__, "render_mode"]  # type: ignore[misc,unused-ignore]
    allowed = [name for name in known if name not in without]
    for name in options:
        if name not in allowed:
            advice = "" if name in known else "; a game's own settings go in config={...}"
            raise LonglineError("invalid_request", f"{name} is no option here: there are {', '.join(allowed)}{advice}")
