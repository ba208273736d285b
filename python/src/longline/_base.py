"""What every adapter offers beyond its library's interface."""

import io
from typing import Any

import numpy as np

from longline import _pickles, _v1
from longline._batch import Batch
from longline._create import check_options, create
from longline._errors import LonglineError, extra
from longline._frames import Frame
from longline._place import Place
from longline._spec import Array, Spec

RENDER_MODES = ["ansi", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}


class Adapter:
    game_spec: Spec
    """The game's actions and observation fields. (`spec` is Gymnasium's.)"""
    render_mode: str | None
    _batch: Batch
    _at: Place
    _derived: tuple[str, ...] = ()
    """The attributes that `_resume` makes, which are in no pickle."""

    def _open(self, game: str, num_envs: int, options: dict[str, Any], **fixed: Any) -> None:
        """Takes the user's options, and those that the adapter does not leave to the user."""
        check_options(options, without=fixed)
        options = options | fixed
        self.render_mode = options.pop("render_mode", None)
        if self.render_mode not in (None, *RENDER_MODES):
            problem = f"render_mode is {self.render_mode!r}, but must be in {RENDER_MODES}"
            raise LonglineError("invalid_request", problem)
        self._batch, self._at = create(game, num_envs, **options)
        self.game_spec = self._batch.spec

    def _resume(self) -> None:
        """Goes on from where the batch is, once it is made or loaded."""
        self._show(self._batch.catch_up(self._at))

    def _show(self, frame: Frame) -> Any:
        """Moves to the frame's place, and returns the frame in the library's form."""
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        """Keeps the attributes of the library and the user as they are, beside the batch as plain data."""
        ours = {"_batch", "_at", "game_spec", *self._derived}
        others = {name: value for name, value in vars(self).items() if name not in ours}
        return others | {"longline": _pickles.save(self._batch, self._at)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state) if "longline" in state else _v1.upgrade(state)
        self._batch, self._at = _pickles.load(state.pop("longline"))
        vars(self).update(state, game_spec=self._batch.spec)
        self._resume()

    def draw(self, format: str = "text", env: int = 0, player: int | None = None) -> str | bytes:
        """Returns one env as a seat sees it: "text" and "svg" as text, "png" as bytes."""
        data = self._batch.render(self._at, env, player, format)
        return data if format == "png" else data.decode()

    def transcripts(self) -> list[dict[str, Any]]:
        """Returns the last `record` finished games of each server, oldest first."""
        return self._batch.transcripts(self._at)

    def _repr_svg_(self) -> str | bytes:
        return self.draw("svg")

    def _render(self, env: int) -> Any:
        if self.render_mode != "rgb_array":
            return self.draw("text", env) if self.render_mode else None
        with extra("render"):
            from PIL import Image
        return np.array(Image.open(io.BytesIO(self._batch.render(self._at, env, None, "png"))).convert("RGB"))


def columns(frame: Frame) -> dict[str, Array]:
    """Returns what goes into `info`, with a row per env."""
    info = dict(frame)
    del info["obs"], info["terminated"], info["truncated"]
    info.pop("final_obs", None)
    return info
