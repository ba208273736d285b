"""What every adapter offers beyond its library's interface."""

import io
from typing import Any

import numpy as np

from longline._errors import LonglineError, extra
from longline._frame import Frame
from longline._observation import Observer
from longline._opponents import open_session
from longline._options import check_options
from longline._session import Session
from longline._spec import Array, Spec

RENDER_MODES = ["ansi", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}


class Adapter:
    game_spec: Spec
    """The game's actions and observation fields. (`spec` is Gymnasium's.)"""
    render_mode: str | None
    _session: Session
    _observe: Observer

    def _open(self, game: str, num_envs: int, options: dict[str, Any], **fixed: Any) -> None:
        """Takes the user's options, and those that the adapter does not leave to the user."""
        check_options(options, without=fixed)
        options = {"opponents": "random", "scaled": False, "dict_obs": False, **options, **fixed}
        render_mode = options.pop("render_mode", None)
        if render_mode not in (None, *RENDER_MODES):
            raise LonglineError("invalid_request", f"render_mode is {render_mode!r}, but must be in {RENDER_MODES}")
        self._session, self._observe = open_session(game, num_envs, **options)
        self.game_spec, self.render_mode = self._session.spec, render_mode

    def draw(self, format: str = "text", env: int = 0, player: int | None = None) -> str | bytes:
        """Returns one env as a seat sees it: "text" and "svg" as text, "png" as bytes."""
        data = self._session.render(env, player, format)
        return data if format == "png" else data.decode()

    def transcripts(self) -> list[dict[str, Any]]:
        """Returns the last `record` finished games of each server, oldest first."""
        return self._session.transcripts()

    def _repr_svg_(self) -> str | bytes:
        return self.draw("svg")

    def _render(self, env: int) -> Any:
        if self.render_mode != "rgb_array":
            return self.draw("text", env) if self.render_mode else None
        with extra("render"):
            from PIL import Image
        return np.array(Image.open(io.BytesIO(self._session.render(env, None, "png"))).convert("RGB"))


def columns(frame: Frame) -> dict[str, Array]:
    """Returns what goes into `info`, with a row per env."""
    return {
        "action_mask": frame.mask,
        "player": frame.player,
        "rewards": frame.reward,
        "score": frame.score,
        "illegal": frame.illegal,
        **frame.extras,
    }
