"""The trainer's settings, and each game's defaults for them."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from tyro.conf import UseAppendAction, arg

from longline._client.binary import plain
from longline._client.errors import LonglineError, UnknownOptionError


def _optional(metavar: str) -> Any:
    """Marks a flag whose help has no default to show."""
    return arg(metavar=metavar, help_behavior_hint="")


_Count = Annotated[int, Meta(ge=1)]
_Amount = Annotated[float, Meta(ge=0, le=1e15)]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Switch = Annotated[bool, _optional("")]
_Player = Annotated[str | None, _optional("PLAYER")]


@dataclass(frozen=True)
class Settings:
    """Trains a player by PPO, and saves it in a folder. A PLAYER is a bot's name, a network's path or a policy.pt.

    The defaults are Fleet's. docs/training.md has those of the other games.
    """

    game: Annotated[str, arg(metavar="GAME")] = "fleet"
    """A name from `longline games`."""
    config: Annotated[str | None, _optional("JSON|FILE")] = None
    """The game's config. There are two players unless it says otherwise."""
    set: Annotated[list[str], arg(metavar="KEY=VALUE"), UseAppendAction] = field(default_factory=list)
    """One key of the config, as in players=3."""
    minutes: _Amount = 4.8
    """The length of the whole run."""
    steps: Annotated[_Amount | None, _optional("N")] = None
    """The length in steps instead. The same seed then gives the same player."""
    seed: Annotated[int, Meta(ge=0)] = 0
    """Decides the first weights and the deals."""
    out: Annotated[str | None, _optional("FOLDER")] = None
    """Where the run is saved. By default it gets a new folder under runs/."""
    overwrite: _Switch = False
    """Replace the run that is in --out."""
    resume: Annotated[str | None, _optional("FOLDER")] = None
    """Go on with the run in this folder. Give more --minutes or --steps to make it longer."""
    device: Annotated[str | None, _optional("cpu|cuda|mps")] = None
    """Where PyTorch learns. By default it is a GPU, if there is one."""
    url: Annotated[list[str], _optional("URL [URL ...]")] = field(default_factory=list)
    """Servers that play the games, in place of the bundled one."""
    quiet: _Switch = False
    """Print nothing."""

    opponents: _Player = None
    """Learn against this player. The default, self, is self-play."""
    best_response: _Player = None
    """Learn against this player, and say how far it can be exploited."""
    spar: _Share = 0
    """In self-play, the share of the envs that play against heuristic."""
    pool: _Share = 0
    """In self-play, the share of the envs that play against a past self."""
    imitate: _Share = 0.05
    """The share of the run that is first spent on copying heuristic."""
    init: _Player = None
    """Start from the weights of a network, a policy.pt, a run's folder, expert or expert-1."""

    test_against: Annotated[list[str], _optional("PLAYER [PLAYER ...]")] = field(default_factory=list)
    """The opponents of the final test. By default they are random, heuristic and any expert."""
    test_config: Annotated[str, arg(metavar="JSON")] = "{}"
    """Keys of the config that differ in the final test, as in {"split": "test"}."""
    test_games: Annotated[int, Meta(ge=0)] = 4000
    """The final test's games against each opponent. With 0, the player is not rated while it learns either."""
    save_every: _Amount = 15
    """Seconds between checkpoints."""

    hidden: Annotated[tuple[_Count, ...], arg(metavar="N [N ...]")] = (128, 128)
    """The sizes of the hidden layers."""
    no_menu: _Switch = False
    """Learn from the observation, even if the game has a menu for networks."""
    num_envs: _Count = 1024
    """Games that are played at once."""
    rollout: Annotated[int, Meta(ge=2)] = 64
    """Steps of each env between updates."""
    keep: Annotated[float, Meta(gt=0, le=1)] = 0.4
    """The share of a rollout's moves to learn from. Those with large advantages are drawn more often."""
    minibatch: _Count = 4096
    """Moves in one gradient step."""
    epochs: _Count = 1
    """Passes over a rollout."""
    optimizer: Literal["adam", "muon", "soap"] = "soap"
    """SOAP and Muon take slower steps than Adam, but better ones."""
    lr: _Amount = 4e-3
    """The learning rate, which falls to 0 over the run."""
    weight_decay: _Amount = 0.1
    """Shrinks the hidden layers' weights in each step, by this times the learning rate."""
    gamma: _Share = 1
    """The discount for each of a seat's moves."""
    lam: _Share = 0.9
    """GAE's lambda."""
    clip: _Amount = 0.2
    """PPO's clip range."""
    entropy: _Amount = 0.16
    """The weight of the entropy bonus, which falls to a tenth over the run."""
    critic: _Amount = 0.5
    """The weight of the value's squared error."""
    points_per_win: _Count = 20
    """So many points of lead pay as much as the win."""

    @property
    def opponent(self) -> str | None:
        """The player to learn against, or None in self-play."""
        name = self.best_response or self.opponents
        return None if name is None or name.strip().lower() == "self" else name


# Where the defaults differ from Fleet's: by game, and then by what else the run is given.
RECIPES: dict[str, dict[str, Any]] = {
    "kalapaniikki": {"imitate": 0, "spar": 0.25, "keep": 0.5, "lr": 8e-3, "lam": 0.75, "critic": 10},
    "backpack": {"imitate": 0, "keep": 1, "num_envs": 4096, "rollout": 16, "lam": 0.92, "entropy": 0.02},
    "boxes": {"imitate": 0.03, "keep": 1, "num_envs": 2048, "rollout": 32, "lam": 0.8, "entropy": 0.02},
    "auction": {"imitate": 0, "keep": 1, "hidden": (64, 64), "num_envs": 4096, "rollout": 8, "lam": 1, "entropy": 0.1},
}
OWN_MODEL: dict[str, Any] = {"optimizer": "adam", "lr": 1e-3, "weight_decay": 0, "num_envs": 256, "minibatch": 1024}
AGAINST_SEARCH: dict[str, Any] = {"num_envs": 32, "rollout": 32, "keep": 1}
FINE_TUNING: dict[str, Any] = {"imitate": 0, "lr": 6e-4, "weight_decay": 0, "entropy": 0.02}

_OF_THIS_START = "out", "overwrite", "resume", "device", "url", "quiet"
_FIXED = "game", "hidden", "no_menu", "optimizer", "init", "imitate"


def refusal(problem: str) -> LonglineError:
    return LonglineError("invalid_request", problem)


def searches(bot: str) -> bool:
    return bot.strip().lower().startswith("mcts")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_flags(keywords: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the keywords as plain data. Players that are objects get a name there, and are returned by that name."""
    given, objects = {name: value for name, value in keywords.items() if value is not None}, {}
    if unknown := given.keys() - (known := [one.name for one in fields(Settings)]):
        raise UnknownOptionError("invalid_request", f"{min(unknown)} is no setting: there are {', '.join(known)}")

    def named(role: str, player: Any) -> str:
        if isinstance(player, str | os.PathLike):
            return os.fspath(player)
        objects[f"<{role}>"] = player
        return f"<{role}>"

    for name, value in given.items():
        if name in ("set", "url", "test_against") and not isinstance(value, list | tuple):
            given[name] = value = [value]
        if name in ("opponents", "best_response", "init"):
            given[name] = named(name, value)
        elif name == "test_against":
            given[name] = [named(f"{name}[{i}]", player) for i, player in enumerate(value)]
        elif name in ("config", "test_config") and isinstance(value, Mapping):
            given[name] = json.dumps(value, default=plain)
        elif name == "device":
            given[name] = str(value)
        elif name == "game":
            given[name] = str(value).strip().lower()
    given = msgspec.to_builtins(given, enc_hook=plain)
    checked = _checked(given)
    return {name: getattr(checked, name) for name in given}, objects


def for_new_run(given: dict[str, Any], own_model: bool) -> Settings:
    defaults = RECIPES.get(given.get("game", Settings.game), {})
    defaults = defaults | (OWN_MODEL if own_model else {}) | (FINE_TUNING if "init" in given else {})
    if searches(rival := given.get("best_response") or given.get("opponents", "")):
        defaults = defaults | AGAINST_SEARCH
    if rival or given.get("pool"):
        defaults = defaults | {"spar": 0}
    if own_model and (unused := given.keys() & {"hidden", "no_menu"}):
        raise refusal(f"{min(unused)} describes the trainer's own network, so it cannot go with a model")
    return _merged(defaults, given)


def for_resumed_run(given: dict[str, Any], stored: dict[str, Any]) -> Settings:
    before = _checked(stored)
    for name in _FIXED:
        if name in given and given[name] != getattr(before, name):
            raise refusal(f"the run has {flag(name)} {getattr(before, name)}, which cannot change when it is resumed")
    if "out" in given and os.path.realpath(given["out"]) != os.path.realpath(given["resume"]):
        raise refusal("--resume goes on in its own folder, so it takes no --out")
    if given.get("overwrite"):
        raise refusal("--resume goes on with a run, so it cannot --overwrite it")
    return _merged(stored, given)


def to_store(settings: Settings) -> dict[str, Any]:
    return {name: value for name, value in vars(settings).items() if name not in _OF_THIS_START}


def _merged(defaults: dict[str, Any], given: dict[str, Any]) -> Settings:
    for one, other in ("minutes", "steps"), ("opponents", "best_response"):
        if one in given and other in given:
            raise refusal(f"give either {flag(one)} or {flag(other)}")
    if "minutes" in given:
        defaults = defaults | {"steps": None}
    if rival := given.get("best_response") or given.get("opponents"):
        defaults = defaults | {"opponents": None, "best_response": None}
        defaults |= {"pool": 0, "spar": 0} if rival.strip().lower() != "self" else {}
    settings = _checked(defaults | given)
    if settings.opponent and (settings.pool or settings.spar):
        raise refusal("--pool and --spar are shares of self-play, so they go with no other opponent")
    if settings.pool + settings.spar >= 1:
        raise refusal("--pool and --spar must be below 1 together")
    return settings


def _checked(values: dict[str, Any]) -> Settings:
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        name = place.rstrip("`").partition("[")[0]
        raise refusal(f"{flag(name)} is {values[name]!r}: {problem.replace('`', '').lower()}") from None
