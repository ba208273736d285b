"""The bundled `longline` command."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from longline._client.errors import LonglineError, warn

BINARY = Path(__file__).parents[1] / "bin" / ("longline.exe" if os.name == "nt" else "longline")

Config = Mapping[str, Any] | str | os.PathLike[str] | None


def run(code: str, *args: str, stdin: str = "") -> bytes:
    """Returns the command's output, or raises its complaint under the code."""
    done = subprocess.run([BINARY, *args], input=stdin.encode(), capture_output=True, check=False)
    complaints(code, done.returncode, done.stderr)
    return done.stdout


def complaints(code: str, status: int, stderr: bytes) -> None:
    """Passes on what the command said: as an error if it failed, and else as warnings."""
    lines = [line.removeprefix("longline: ") for line in stderr.decode(errors="replace").splitlines()]
    if status != 0:
        raise LonglineError(code, "\n".join(lines) or f"the command ended with the status {status}")
    for line in lines:
        warn(line.removeprefix("warning: "))


def plain(value: Any) -> Any:
    """Converts what an encoder does not know: paths, mappings and NumPy's types."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise LonglineError("invalid_request", f"{value!r} cannot be sent: use numbers, text, lists and dicts")


def read_config(game: str, config: Config) -> Any:
    """Reads the files that a config is or names. The command does it, so both read alike."""
    if isinstance(config, str | os.PathLike):
        path, stdin = str(Path(config).expanduser()), ""
    elif isinstance(config, Mapping) and any(
        isinstance(value, str | os.PathLike) and str(key).lower() in ("content", "instances")
        for key, value in config.items()
    ):
        path, stdin = "-", json.dumps(config, default=plain)
    else:
        return config
    return json.loads(run("invalid_config", "games", "--json", f"--config={path}", "--", game, stdin=stdin))["config"]
