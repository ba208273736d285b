"""Transcripts as arrays."""

import os
import tempfile
from pathlib import Path

import numpy as np

from longline._client.binary import run
from longline._client.spec import Array


def load_transcripts(path: str | os.PathLike[str]) -> dict[str, Array]:
    """Returns the M moves of the G games in the transcript file at `path`, as a dict of arrays.

    `obs` and `mask` have what each mover saw, and `action`, `player` and `game` what was played, by which seat and in
    which game. `agent` indexes the names in `agents`. `reward` [M,P] is what each move paid each of P seats, `returns`
    [M,P] is the sum of the rewards from that move on, and `game_returns` [G,P] is each game's total.
    """
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "arrays.npz"
        run("invalid_transcript", "replay", "--check", f"--arrays={out}", "--", str(Path(path).expanduser()))
        with np.load(out) as arrays:
            return dict(arrays)
