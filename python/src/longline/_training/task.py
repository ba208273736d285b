"""What a run learns: a configured game, its reward, and the other players."""

import json
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch import nn

from longline._client.binary import run
from longline._client.errors import LonglineError
from longline._client.spec import Spec
from longline._envs.single import make
from longline._players.network import PackedBot, is_bot
from longline._training.checkpoints import Checkpoint, load_policy
from longline._training.modules import ModulePlayer
from longline._training.settings import Settings, refusal

_LARGE_SCORE = 5000


@dataclass(frozen=True)
class Task:
    spec: Spec
    shaped: bool
    """The reward is the margin and a bonus for the win. A beginner never wins, so wins alone teach it nothing."""
    test_config: dict[str, Any]
    players: dict[str, Any]
    """The opponents of training and of the final test, by their names in the settings."""
    yardsticks: list[str]
    """The bots against which the strength is measured as it grows."""
    rivals: list[str]
    """The names of the final test's opponents."""

    @property
    def training_config(self) -> dict[str, Any]:
        return self.spec.config | ({"reward": "margin"} if self.shaped else {})

    @property
    def config_to_keep(self) -> dict[str, Any]:
        """The config for run-config.json. It omits a reward that is shaped, since naming one turns shaping off."""
        return {key: value for key, value in self.spec.config.items() if key != "reward" or not self.shaped}

    @property
    def unit(self) -> float:
        """The divisor of an unshaped reward, since a value in the thousands would take long to learn."""
        return self.spec.max_score / 10 if self.spec.max_score > _LARGE_SCORE else 1

    @property
    def reward_in_words(self) -> str:
        return "the margin, and a bonus for the win" if self.shaped else self.spec.config.get("reward", "the score")


def read_task(settings: Settings, given: dict[str, Any], objects: dict[str, Any], saved: Checkpoint | None) -> Task:
    """Reads the files that the settings name, unless the checkpoint holds them. Any mistake shows now."""
    config, reward_given = _config_of(settings, given, saved)
    with make(settings.game, config=config) as env:
        spec = env.game_spec
    if saved and saved.test_config and "test_config" not in given:
        test_config = saved.test_config
    else:
        test_config = _read_config(settings.game, json.dumps(config), _as_sets(settings.test_config))["config"]
    if spec.players == 1 and (settings.opponent or settings.pool):
        raise refusal(f"{spec.game} has one player, so there is no opponent to learn against")

    rivals = [settings.opponent] if settings.best_response and settings.opponent else []
    rivals += settings.test_against or ([] if rivals else ["random", *_yardsticks(spec.game, test_config)])
    rivals = rivals[: None if test_config.get("players", 1) > 1 else 1]
    named_again = [given.get("opponents"), given.get("best_response"), *given.get("test_against", [])]
    known = {name: one for name, one in (saved.players if saved else {}).items() if name not in named_again} | objects
    names = [*rivals, *filter(None, [settings.opponent])]
    players = {name: _packed(known[name] if name in known else _unknown(name), spec.game) for name in names}
    for name in rivals:
        make(spec.game, config=test_config, opponents=players[name]).close()
    shaped = spec.players > 1 and config.get("reward") == "win" and not reward_given
    return Task(spec, shaped, test_config, players, _yardsticks(spec.game, config) if spec.players > 1 else [], rivals)


def _config_of(settings: Settings, given: dict[str, Any], saved: Checkpoint | None) -> tuple[dict[str, Any], bool]:
    """Returns the whole config, and whether its reward is to be used as it is."""
    if saved and saved.config and not given.keys() & {"config", "set"}:
        return saved.config, not saved.shaped
    flags, asked = ["--players=2"], (settings.game, settings.config or "{}", settings.set)
    if saved and not saved.config:  # version 1, whose trainer left the number of players to any config that was given
        flags = ["--first", *([] if settings.config else flags)]
    read = _read_config(*asked, *flags)
    if saved and saved.config and read["config"] != saved.config:  # the run may have begun as one of version 1
        read = _read_config(*asked, *flags, "--first")
    if saved and saved.config and (read["config"] != saved.config or (read["reward_given"] and saved.shaped)):
        raise refusal("the run has another config, which cannot change when it is resumed: start a new run with --init")
    return read["config"], read["reward_given"]


def _read_config(game: str, config: str, sets: list[str], *flags: str) -> Any:
    text = sys.stdin.read() if config == "-" else config if config.lstrip().startswith("{") else None
    flags += (f"--config={Path(config).expanduser() if text is None else '-'}", *(f"--set={one}" for one in sets))
    return json.loads(run("invalid_config", "train-config", *flags, "--", game, stdin=text or ""))


def _as_sets(keys: str) -> list[str]:
    try:
        return [f"{key}={json.dumps(value)}" for key, value in json.loads(keys).items()]
    except (AttributeError, ValueError):
        raise refusal(f'--test-config is {keys!r}, but must be a JSON object, such as {{"split": "test"}}') from None


def _yardsticks(game: str, config: dict[str, Any]) -> list[str]:
    bots = ["heuristic"]
    for expert in "expert-1", "expert":
        with suppress(LonglineError):  # not every config has one
            make(game, config=config, opponents=expert).close()
            bots.append(expert)
    return bots


def _unknown(name: str) -> str:
    if name.startswith("<"):
        raise refusal(f"the run's {name.strip('<>')} is a function, which no checkpoint holds: give it again")
    return name


def _packed(player: Any, game: str) -> Any:
    """Reads a player's files, once and for all."""
    if isinstance(player, list | tuple):
        return [_packed(one, game) for one in player]
    if isinstance(player, str | Path) and str(player).lower().endswith(".pt"):
        player = load_policy(player).network(game)
    if isinstance(player, nn.Module):
        return ModulePlayer(player)
    return PackedBot.of(player) if is_bot(player) else player
