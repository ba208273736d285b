"""What every adapter offers beyond its library's interface."""

import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np

from longline._client.errors import LonglineError, warn
from longline._client.frames import Frame
from longline._client.spec import Array, Spec
from longline._envs import old_pickles, pickles
from longline._envs.batch import Batch
from longline._envs.create import check_options, create
from longline._envs.turns import atomic, locked

RENDER_MODES = ["ansi", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}


class Adapter:
    game_spec: Spec
    """The game's actions and observation fields. (`spec` is Gymnasium's.)"""
    render_mode: str | None
    _batch: Batch
    _derived: tuple[str, ...] = ()
    """The attributes that `_resume` makes, which are in no pickle."""
    _render_modes = RENDER_MODES
    _fork_class: Any = None
    """The class of its forks, unless they are plain vector envs."""

    def __init_subclass__(cls, made_by: str | None = None, **options: Any) -> None:
        """Pickles know each of the package's adapters by the function that makes it, and not by its class."""
        super().__init_subclass__(**options)
        if made_by:
            pickles.KINDS[made_by] = cls

    def _open(self, game: str, num_envs: int, options: dict[str, Any], **fixed: Any) -> None:
        """Takes the user's options, and those that the adapter does not leave to the user."""
        check_options(options, without=fixed)
        options = options | fixed
        self._set_render_mode(options.pop("render_mode", None))
        options["extras"] = self._extras(options.get("extras", ()))
        self._batch = create(game, num_envs, **options)
        self.game_spec = self._batch.spec

    def _extras(self, extras: Any) -> Any:
        """Returns the user's extras, with any that the adapter needs."""
        return extras

    def _set_render_mode(self, mode: str | None) -> None:
        if mode not in (None, *self._render_modes):
            raise LonglineError("invalid_request", f"render_mode is {mode!r}, but must be in {self._render_modes}")
        self.render_mode = mode

    @property
    def session_id(self) -> str | list[str]:
        """The id of this env's session on its server, or a list of them if it is split over several."""
        ids = [shard.created["id"] for shard in self._batch.shards]
        return ids if len(ids) > 1 else str(ids[0])

    @locked
    def watch(self) -> str:
        """Returns the address of a page that shows this env's run. For the bundled server, it has the page's token."""
        return self._batch.shards[0].watch()

    def _resume(self) -> None:
        """Goes on from where the batch is, once it is made or loaded."""
        self._show(self._batch.catch_up(self._batch.at))

    def _show(self, frame: Frame) -> Any:
        """Moves to the frame's place, and returns the frame in the library's form."""
        raise NotImplementedError

    def __copy__(self) -> "Adapter":
        """Shares the batch, as a shallow copy should."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        kinds = [kind for kind, cls in pickles.KINDS.items() if cls is type(self)]
        if kinds:
            return pickles.blank, (kinds[0],), self.__getstate__()
        return object.__new__, (type(self),), self.__getstate__()  # a user's subclass

    @locked
    def __getstate__(self) -> dict[str, Any]:
        """Keeps the attributes of the library and the user as they are, beside the batch as plain data."""
        ours = {"_batch", "game_spec", *self._derived}
        state = {name: value for name, value in vars(self).items() if name not in ours}
        return state | {pickles.KEY: pickles.save(self._batch)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = old_pickles.upgrade(state)
        self._batch = pickles.load(data := state.pop(pickles.KEY))
        vars(self).update(state, game_spec=self._batch.spec)
        self._resume()
        self._batch.at.copied_mid_call = data.get("astray", False)

    @locked
    def draw(self, format: str = "text", env: int = 0, player: int | None = None) -> str | bytes:
        """Returns a drawing of one game.

        Args:
            format: "text" and "svg" give a string, and "png" gives bytes.
            env: The index of the env.
            player: The seat whose view it is. By default it is that of the last observation.
        """
        data = self._batch.render(self._batch.at, env, player, format)
        return data if format == "png" else data.decode()

    @locked
    def transcripts(self) -> list[dict[str, Any]]:
        """Returns the last `record` finished games of each server, oldest first."""
        return self._batch.transcripts(self._batch.at)

    def _repr_svg_(self) -> str | bytes:
        return self.draw("svg")

    def _render(self, env: int) -> Any:
        if self.render_mode != "rgb_array":
            return self.draw("text", env) if self.render_mode else None
        from PIL import Image  # slow to import, and seldom needed

        return np.array(Image.open(io.BytesIO(cast(bytes, self.draw("png", env)))).convert("RGB"))


def columns(frame: Frame) -> dict[str, Array]:
    """Returns what goes into `info`, with a row per env."""
    info = dict(frame)
    del info["obs"], info["terminated"], info["truncated"]
    info.pop("final_obs", None)
    return info


class GymnasiumAdapter(Adapter):
    """What the Gymnasium env and vector env share."""

    @atomic
    def observe(self, player: int | None = None) -> tuple[Any, dict[str, Any]]:
        """Returns the current observation and info, or with `player` those of that seat. No game moves.

        After an interrupted call, `observe()` makes the env go on from wherever the server is.
        """
        if player is None:
            return self._show(self._batch.catch_up(self._batch.at))
        return self._obs_and_info(self._batch.view(self._batch.at, player))

    def _show(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        self._batch.at = frame.place
        return self._obs_and_info(frame)

    def _obs_and_info(self, frame: Frame) -> tuple[Any, dict[str, Any]]:
        """Returns the frame's observation and info, and stays where it is."""
        raise NotImplementedError

    @property
    def spec(self) -> Any:
        """Gymnasium notes an env's arguments here, for its wrappers to copy and pickle. The token is kept out."""
        return vars(self).get("spec")

    @spec.setter
    def spec(self, spec: Any) -> None:
        if "token" in getattr(spec, "kwargs", ()):
            spec = replace(spec, kwargs={name: value for name, value in spec.kwargs.items() if name != "token"})
        vars(self)["spec"] = spec


def read_options(options: Mapping[str, Any] | None, *known: str) -> list[Any]:
    """Returns those of a reset. It only warns of others, since the libraries' own checks pass some that no env has."""
    for name in options or ():
        if name not in known:
            warn(f"reset has no option {name!r}, and ignores it; it has {', '.join(known)}")
    return [(options or {}).get(name) for name in known]
