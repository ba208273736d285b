"""Makes batches from the options that users give."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from longline._client.binary import Config, read_config
from longline._client.errors import LonglineError, UnknownOptionError, warn
from longline._client.numbers import seconds, whole_number
from longline._envs.arguments import plain_seed, split_seed
from longline._envs.batch import Batch
from longline._envs.guests import GUEST
from longline._envs.place import FRESH
from longline._players.functions import Policy, extras_for
from longline._players.network import Bot, bot_name, is_bot

Opponents = Bot | Policy | Sequence[Bot | Policy] | None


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
    timeout: Any = 60,
    copy: bool = True,
    scaled: bool = False,
    dict_obs: bool = False,
    max_episode_steps: int | None = None,
    name: str | None = None,
) -> Batch:
    """`longline.make_vec` describes the arguments."""
    num_envs, timeout = whole_number("num_envs", num_envs, 1), seconds("timeout", timeout)
    urls: list[str | None] = [url] if url is None or isinstance(url, str) else [*url]
    if not urls:
        raise LonglineError("invalid_request", "url is an empty list")
    if len(urls) > num_envs:
        warn(f"url has {len(urls)} servers, but {num_envs} envs can use only the first {num_envs}")
        del urls[num_envs:]
    if token and url is None:
        warn("token has no effect without url")
    if seat and opponents is None:
        warn("seat has no effect without opponents: you play every seat")
    recipe = {"game": game, "config": read_config(game, config), "record": record}
    rows = [slice(*ends) for ends in pairwise(num_envs * i // len(urls) for i in range(len(urls) + 1))]
    parts = [*zip(rows, split_seed(seed, rows), urls, strict=True)]

    def shards(body: dict[str, Any]) -> Any:
        return [
            (recipe | body | {"num_envs": r.stop - r.start, "seed": own}, to, token, timeout) for r, own, to in parts
        ]

    options = {"seat": seat, "autoreset": autoreset, "on_illegal": on_illegal, "extras": extras, "name": name}
    batch = assemble(shards, {}, opponents, copy, scaled, dict_obs, max_episode_steps, **options)
    batch.at.seed = FRESH if seed is None else plain_seed(seed)
    if recipe["config"] is config:  # of a file, the command that read it has warned
        for warning in batch.created.get("warnings", ()):
            warn(warning)
    return batch


def assemble(
    shards: Callable[[dict[str, Any]], Iterable[tuple[Any, ...]]],
    networks: dict[str, bytes],
    opponents: Any,
    copy: bool,
    scaled: bool,
    dict_obs: bool,
    max_episode_steps: int | None = None,
    **options: Any,
) -> Batch:
    """Seats functions as guests. `shards` takes the fields that go to the servers."""
    listed = opponents if isinstance(opponents, list | tuple) else [opponents]
    if opponents is not None and not (listed and all(is_bot(one) or callable(one) for one in listed)):
        raise LonglineError(
            "invalid_request", f"opponents is {opponents!r}: give bots' names, networks or functions, or None"
        )
    body = {name: value for name, value in options.items() if value is not None}
    limit = 0 if max_episode_steps in (None, -1) else whole_number("max_episode_steps", max_episode_steps, 1)
    body["max_episode_steps"] = min(limit, 2**31 - 1)
    body["opponents"] = (
        [] if opponents is None else [bot_name(one, networks) if is_bot(one) else GUEST for one in listed]
    )
    functions = [None if is_bot(one) else one for one in listed] if any(map(callable, listed)) else []
    asked = list_extras(body.get("extras", ()))
    body["extras"] = list_extras(asked, also=extras_for(*functions))
    hidden = body["extras"][len(asked) :]
    return Batch(shards(body), networks, functions, scaled=scaled, dict_obs=dict_obs, copy=copy, hidden=hidden)


def list_extras(extras: Any, also: Sequence[str] = ()) -> list[Any]:
    """Returns the one or several extras that a user has given, and then those of `also` that they lack."""
    several = isinstance(extras, Iterable) and not isinstance(extras, str)
    given = [*extras] if several else [] if extras is None else [extras]
    return given + [name for name in also if name not in [str(one).strip().lower() for one in given]]


def check_options(options: Mapping[str, Any], without: Iterable[str] = ()) -> None:
    """Refuses the keywords that an adapter cannot pass along."""
    known = [*create.__kwdefaults__, "render_mode"]  # type: ignore[misc,unused-ignore]
    allowed = [name for name in known if name not in without]
    for name in options:
        if name not in allowed:
            advice = "" if name in known else "; a game's own settings go in config={...}"
            problem = f"got an unexpected keyword argument {name!r}: {name} is no option here"
            raise UnknownOptionError("invalid_request", f"{problem}: there are {', '.join(allowed)}{advice}")
