import os
import signal
import subprocess
from contextlib import ExitStack

import pytest

from longline._client.binary import BINARY

# A shell starts a background job with Ctrl-C ignored, and nohup with hang-ups. The tests' children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


class Server:
    """A real `longline serve` on loopback."""

    def __init__(self, *flags, wrapper=(), binary=BINARY):
        self.flags, self.launch, self.address = flags, [*wrapper, binary], "127.0.0.1:0"
        self.start()

    def start(self):
        command = [*self.launch, "serve", "--exit-with-parent", "--log-level=error", f"--addr={self.address}"]
        self.process = subprocess.Popen([*command, *self.flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.url = self.process.stdout.readline().decode().split()[-1]
        self.address = self.url.partition("//")[2]

    def freeze(self):
        """Returns once every thread has stopped, which is some time after the signal."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        with self.process as process:
            return process.wait()


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(*flags, **options):
            server = Server(*flags, **options)
            stack.callback(server.stop)
            return server

        yield start


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
