"""A run's folder, which one trainer uses at a time."""

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from longline._client.files import PARTS
from longline._training.settings import Settings, refusal

CHECKPOINT, POLICY, NETWORK = "checkpoint.pt", "policy.pt", "network.safetensors"
CONFIG, HISTORY, PLOT = "run-config.json", "history.jsonl", "curves.png"
PAST = "past-{}.safetensors"
_RESULTS = POLICY, NETWORK, CONFIG, HISTORY, PLOT, PAST.format("*"), "events.out.tfevents.*", CHECKPOINT


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        held = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise refusal(f"another trainer is at work in {folder}") from None
    with held:
        for part in folder.glob(PARTS):
            part.unlink()
        yield


def to_resume(path: str) -> Path:
    """Returns the folder of a run, given that or its checkpoint."""
    folder = Path(path).expanduser()
    folder = folder.parent if folder.name == CHECKPOINT else folder
    if not (folder / CHECKPOINT).is_file():
        raise refusal(f"there is no run to resume in {folder}: it has no {CHECKPOINT}")
    return folder


def results_to_replace(settings: Settings) -> list[Path]:
    """Returns the files of any run that is in a new run's way. Without `overwrite` there must be none."""
    old = [path for pattern in _RESULTS if settings.out for path in Path(settings.out).expanduser().glob(pattern)]
    if old and not settings.overwrite:
        raise refusal(f"{settings.out} holds a run already: give another --out, or --resume it, or --overwrite it")
    return old


@contextmanager
def for_new_run(settings: Settings) -> Iterator[Path]:
    """Makes a folder, or clears one of the run that it holds. Other files stay."""
    folder = Path(settings.out).expanduser() if settings.out else _unused(settings.game)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        for path in results_to_replace(settings):
            path.unlink()
        yield folder


def _unused(game: str) -> Path:
    name = f"{game}-{time.strftime('%Y%m%d-%H%M%S')}"
    Path("runs").mkdir(exist_ok=True)
    for n in itertools.count(1):
        with suppress(FileExistsError):
            (folder := Path("runs", name if n == 1 else f"{name}-{n}")).mkdir()
            break
    return folder
