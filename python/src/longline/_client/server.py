"""The bundled server: one per process, alive while some env uses it."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path

from longline._client.binary import BINARY
from longline._client.connection import Connection
from longline._client.errors import LonglineError

# The limits protect neighbours, and a private server has none.
_FLAGS = [
    "--exit-with-parent",
    "--links",
    "--log-level=error",
    "--session-ttl=0",
    "--max-sessions=1000000",
    "--max-envs=16777216",
    "--max-memory=1TiB",
    "--max-unused-networks=32MiB",  # one that is dropped is sent again
    "--max-body=16GiB",
    "--max-values=100000000",
    "--max-sims=100000000",
]
_INHERITED = ("LONGLINE_THREADS", "LONGLINE_MAX_NODES")
_MOST_IDLE = 2
_LONGEST_FOLDER = 70  # that leaves a socket's path within the limit of every system


class Server:
    """A running server. It stops when the last reference to it goes."""

    def __init__(self, port: bool = False) -> None:
        """With `port`, it listens where a browser on this machine can reach it, given the token."""
        environment = {k: v for k, v in os.environ.items() if not k.startswith("LONGLINE_") or k in _INHERITED}
        # The server makes the socket's private folder itself, and so removes it even if this process is killed.
        address, environment["TMPDIR"] = "unix:", tempfile.gettempdir()
        self.token: str | None = None
        if port or not hasattr(socket, "AF_UNIX") or len(os.fsencode(tempfile.gettempdir())) > _LONGEST_FOLDER:
            address = "127.0.0.1:0"
            self.token = environment["LONGLINE_TOKEN"] = secrets.token_urlsafe()
        try:
            # In a group of its own, it outlives the Ctrl-C that interrupts a step.
            self.process = subprocess.Popen(
                [BINARY, "serve", f"--addr={address}", *_FLAGS],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise LonglineError("connection_failed", f"the bundled server cannot start: {error}") from None
        folders: list[Path] = []
        self._idle: list[Connection] = []
        weakref.finalize(self, _stop, self.process, folders, self._idle, os.getpid())
        assert self.process.stdout is not None
        with self.process.stdout as stdout:
            line = os.fsdecode(stdout.readline())
        if not line.startswith("listening on "):
            raise LonglineError("connection_failed", "the bundled server did not start; its message is above")
        self.url = line.removeprefix("listening on ").rstrip("\r\n")
        if self.token is None:
            folders.append(Path(self.url.removeprefix("unix:")).parent)

    def connection(self) -> Connection:
        """Returns one that a closed env has left, if there is any: to connect takes longer than a small fork."""
        with suppress(IndexError):
            return self._idle.pop()
        return Connection(self.url, None)

    def keep(self, connection: Connection) -> None:
        if len(self._idle) < _MOST_IDLE:
            self._idle.append(connection)
        else:
            connection.close()


def _stop(process: "subprocess.Popen[bytes]", folders: list[Path], idle: list[Connection], owner: int) -> None:
    for connection in idle:
        connection.close()
    if os.getpid() != owner:
        return
    process.kill()  # it has nothing to save
    process.wait()
    assert process.stdin is not None
    process.stdin.close()
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


_lock = threading.Lock()
_running: "weakref.WeakSet[Server]" = weakref.WeakSet()


def shared() -> Server:
    """Returns this process's server, and starts it if need be."""
    with _lock:
        for server in _running:
            if server.process.poll() is None:
                return server
        server = Server()
        _running.add(server)
        return server


def _disown() -> None:
    """In a forked child, lets go of the pipe whose closing tells the parent's server to stop."""
    global _lock
    _lock = threading.Lock()
    for server in _running:
        assert server.process.stdin is not None
        server.process.stdin.close()
        server.process.returncode = 0  # not this process's child to wait for
    _running.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
