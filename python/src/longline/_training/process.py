"""What training changes in the whole process. Each change is undone afterwards."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def torch_for_training(seed: int, shares_cores: bool) -> Iterator[None]:
    """Seeds PyTorch. If it shares the cores with the server, it leaves half of them to that."""
    threads, luck = torch.get_num_threads(), torch.get_rng_state()
    torch.manual_seed(seed)
    torch.set_num_threads(max(threads // 2, 1) if shares_cores else threads)
    try:
        with torch.enable_grad():
            yield
    finally:
        torch.set_num_threads(threads)
        torch.set_rng_state(luck)


@contextmanager
def flushing_denormals() -> Iterator[None]:
    """Rounds the tiniest numbers to 0. The chances of unlikely actions are otherwise very slow to work with."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Turns the signals that would kill the process at once into SystemExit, so that there is time to save."""
    fatal = [
        one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP") and signal.getsignal(one) == signal.SIG_DFL
    ]
    if threading.current_thread() is not threading.main_thread():
        fatal = []
    for one in fatal:
        signal.signal(one, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for one in fatal:
            signal.signal(one, signal.SIG_DFL)
