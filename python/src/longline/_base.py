"""What every adapter offers beyond its library's interface."""

import io
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from longline import _pickles, _v1
from longline._batch import Batch
from longline._create import check_options, create
from longline._errors import LonglineError, warn
from longline._events import ENV
from longline._frames import Frame
from longline._spec import Array, Spec

RENDER_MODES = ["ansi", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}


Method = TypeVar("Method", bound=Callable[..., Any])


def alone(method: Method) -> Method:
    """Lets one call at a time use an adapter. Another thread waits for its turn, but a signal's handler cannot."""

    @wraps(method)
    def in_turn(self: "Adapter", /, *args: Any, **options: Any) -> Any:
        batch = self._batch
        with batch.turn:
            if batch.busy:
                problem = "this env is in the middle of another call, which a signal's handler has cut into"
                raise LonglineError("busy", f"{problem}: use it after that call, or raise an exception to end it")
            try:
                batch.busy = True
                return method(self, *args, **options)
            finally:
                batch.busy = False

    return cast(Method, in_turn)


def whole(method: Method) -> Method:
    """Makes an adapter's method happen whole or not at all: if it does not return, all that it assigned is undone."""

    @wraps(method)
    def guarded(self: "Adapter", /, *args: Any, **options: Any) -> Any:
        before = None
        try:
            with self._batch.turn:
                before = self.__dict__.copy(), self._batch.at
                return method(self, *args, **options)
        except BaseException:
            if before:
                self._batch.at = before[1]
                self.__dict__.update(before[0])
            raise

    return cast(Method, guarded)


class Adapter:
    game_spec: Spec
    """The game's actions and observation fields. (`spec` is Gymnasium's.)"""
    render_mode: str | None
    _batch: Batch
    _derived: tuple[str, ...] = ()
    """The attributes that `_resume` makes, which are in no pickle."""
    _render_modes = RENDER_MODES

    def __init_subclass__(cls, made_by: str | None = None, **options: Any) -> None:
        """Pickles know each of the package's adapters by the function that makes it, and not by its class."""
        super().__init_subclass__(**options)
        if made_by:
            _pickles.KINDS[made_by] = cls

    def _open(self, game: str, num_envs: int, options: dict[str, Any], **fixed: Any) -> None:
        """Takes the user's options, and those that the adapter does not leave to the user."""
        check_options(options, without=fixed)
        options = options | fixed
        self._set_render_mode(options.pop("render_mode", None))
        self._batch = create(game, num_envs, **options)
        self.game_spec = self._batch.spec

    def _set_render_mode(self, mode: str | None) -> None:
        if mode not in (None, *self._render_modes):
            raise LonglineError("invalid_request", f"render_mode is {mode!r}, but must be in {self._render_modes}")
        self.render_mode = mode

    @property
    def session_id(self) -> str | list[str]:
        """The id of this env's session on its server, or a list of them if it is split over several."""
        ids = [shard.created["id"] for shard in self._batch.shards]
        return ids if len(ids) > 1 else str(ids[0])

    @alone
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
        kinds = [kind for kind, cls in _pickles.KINDS.items() if cls is type(self)]
        if kinds:
            return _pickles.blank, (kinds[0],), self.__getstate__()
        return object.__new__, (type(self),), self.__getstate__()  # a user's subclass

    @alone
    def __getstate__(self) -> dict[str, Any]:
        """Keeps the attributes of the library and the user as they are, beside the batch as plain data."""
        ours = {"_batch", "game_spec", *self._derived}
        state = {name: value for name, value in vars(self).items() if name not in ours}
        return state | {_pickles.KEY: _pickles.save(self._batch)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state) if _pickles.KEY in state else _v1.upgrade(state)
        self._batch = _pickles.load(data := state.pop(_pickles.KEY))
        vars(self).update(state, game_spec=self._batch.spec)
        self._resume()
        self._batch.at.astray = data.get("astray", False)

    @alone
    def draw(self, format: str = "text", env: int = 0, player: int | None = None) -> str | bytes:
        """Returns one env as a seat sees it: "text" and "svg" as text, "png" as bytes."""
        data = self._batch.render(self._batch.at, env, player, format)
        return data if format == "png" else data.decode()

    @alone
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


def of_env(info: dict[str, Array], i: int) -> dict[str, Any]:
    """Returns one env's part of those."""
    return {name: column[column[:, ENV] == i] if name == "events" else column[i] for name, column in info.items()}


class GymnasiumAdapter(Adapter):
    """Keeps the token out of `spec`, where Gymnasium notes an env's arguments for its wrappers to copy and pickle."""

    @property
    def spec(self) -> Any:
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
