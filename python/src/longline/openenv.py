"""A game in words behind OpenEnv's own server. `python -m longline.openenv GAME` serves it."""

import json
import uuid
from contextlib import closing
from typing import Any

from longline import text
from longline._client.errors import LonglineError, extra
from longline._client.numbers import whole_number

with extra("openenv"):
    import tyro
    import uvicorn
    from fastapi import FastAPI
    from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
    from openenv.core.env_server.types import EnvironmentMetadata
    from pydantic import Field

__all__ = ["GameEnvironment", "Prompt", "Reply", "create_app"]


class Reply(Action):
    """An action, which is `{"message": TEXT}`."""

    message: str = Field(description="A reply whose last line names a move")


class Prompt(Observation):
    """An observation."""

    text: str = Field(description="What has happened, the position and the legal moves. A reset puts the rules first.")
    legal: list[str] = Field(description="The name of every legal move")
    unreadable: bool = Field(description="The last reply named no legal move")
    player: int = Field(description="The seat that the text is for")
    scores: list[int] = Field(description="Each seat's score")


class GameEnvironment(Environment[Reply, Prompt, State]):
    """One client's games. It takes the arguments of `longline.text.make`."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, game: str, **options: Any) -> None:
        super().__init__()
        self._env, self._state, self._playing = text.make(game, **options), State(), False

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, instance: int | None = None, **unused: Any
    ) -> Prompt:
        """Deals the game of that `seed` and `instance`. `episode_id` names it in `state`. Other keys are `unused`."""
        observation, info = self._env.reset(seed=seed, options={"instance": instance})
        self._state, self._playing = State(episode_id=episode_id or str(uuid.uuid4())), True
        return _prompt(f"{self._env.game_spec.rules}\n{observation}", info, 0, False)

    def step(self, action: Reply, timeout_s: float | None = None, **unused: Any) -> Prompt:
        """Plays the move that `action` names. It is too quick for a `timeout_s`, and other keys are `unused`."""
        if not self._playing:
            raise LonglineError("invalid_request", "no game is under way: call reset first, on the same WebSocket")
        observation, reward, terminated, truncated, info = self._env.step(action.message)
        self._state.step_count += 1
        self._playing = not (terminated or truncated)
        return _prompt(observation, info, reward, not self._playing)

    @property
    def state(self) -> State:
        """The episode's id and its count of steps. It holds nothing that the seat may not know."""
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        """Returns the game's name, with its rules as the description."""
        spec = self._env.game_spec
        return EnvironmentMetadata(name=f"longline/{spec.game}", description=spec.rules, version=str(spec.version))

    def close(self) -> None:
        """Ends the game's session on Longline's server."""
        self._env.close()


def _prompt(observation: str, info: dict[str, Any], reward: float, done: bool) -> Prompt:
    told = {"legal": [] if done else info["legal"], "unreadable": info["unreadable"], "player": int(info["player"])}
    return Prompt(text=observation, scores=info["score"].tolist(), reward=reward, done=done, **told)


def create_app(game: str, max_clients: int = 256, **options: Any) -> FastAPI:
    """Returns the ASGI app, which gives each client an env of its own.

    Args:
        game: A name from `longline games`.
        max_clients: How many clients may play at once.
        **options: Those of `longline.text.make`.
    """
    if "seed" in options:
        raise LonglineError("invalid_request", "a seed would deal every client the same games: give it to reset")
    with closing(text.make(game, **options)) as trial:  # so that a bad option is refused now, and a file is read once
        options["config"] = trial.game_spec.config
    most = whole_number("max_clients", max_clients, 1)
    app: FastAPI = create_fastapi_app(lambda: GameEnvironment(game, **options), Reply, Prompt, max_concurrent_envs=most)
    return app


def _serve(
    game: str,
    /,
    config: str | None = None,
    opponents: tuple[str, ...] = ("random",),
    seat: int = 0,
    host: str = "127.0.0.1",
    port: int = 8000,
    max_clients: int = 256,
) -> None:
    """Serves a game in words to OpenEnv's clients.

    Args:
        game: A name from `longline games`.
        config: A config file, or a JSON object such as '{"players": 2}'.
        opponents: The bot for every other seat, or one for each.
        seat: The clients' seat.
        host: The address to listen on. The server has no password, so take care with any other.
        port: The port to listen on.
        max_clients: How many clients may play at once.
    """
    try:
        given = json.loads(config) if config and config.lstrip().startswith("{") else config
        app = create_app(game, max_clients, config=given, opponents=opponents, seat=seat)
    except json.JSONDecodeError as error:
        raise SystemExit(f"longline: --config is not valid JSON: {error}") from None
    except LonglineError as error:
        raise SystemExit(f"longline: {error.message}") from None
    uvicorn.run(app, host=host, port=port)


if __name__ == "__main__":
    tyro.cli(_serve, prog="python -m longline.openenv")
