"""Transcripts as arrays."""

import os
import tempfile
from pathlib import Path

import numpy as np

from longline._client.binary import run
from longline._client.spec import Array


def load_transcripts(path: str | os.PathLike[str]) -> dict[str, Array]:
    """Returns a row per move of a transcript file, as `longline replay --arrays` writes them."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "arrays.npz"
        run("invalid_transcript", "replay", "--check", f"--arrays={out}", "--", str(Path(path).expanduser()))
        with np.load(out) as arrays:
            return dict(arrays)
