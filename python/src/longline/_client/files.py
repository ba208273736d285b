"""Writes files so that a reader, or a kill, never finds half of one."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

PARTS = ".longline-*.part"
"""Matches what a killed writer has left behind."""


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Replaces the file in one step, through any symbolic link, and keeps its mode."""
    target = Path(path).expanduser().resolve()
    part = target.with_name(PARTS.replace("*", secrets.token_hex(4)))
    try:
        with part.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, part)
        part.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            part.unlink()
