"""The bundled server's life."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_equal
from support import run, trace

import longline

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")

START = "import os, sys, time, longline\nenvs = longline.make_vec('fleet', 4)\nserver = longline._server.shared()\n"


def running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


def test_four_clients_start_at_once_twice_running():
    script = START + "print(envs.reset(seed=0)[0].sum())"
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: run(sys.executable, "-c", script), range(8)))) == 1


def test_the_server_is_private_and_stops_with_the_last_env():
    script = (
        START + "print(server.process.pid, oct(os.stat(os.path.dirname(server.url[5:])).st_mode), server.url[5:])\n"
    )
    script += "process = server.process\ndel server\nenvs.close()\nprint(process.poll() is not None)"
    pid, mode, path, stopped = run(sys.executable, "-c", script, env={**os.environ, "LONGLINE_TOKEN": "x"}).split()
    assert (mode, stopped, Path(path).parent.exists(), running(pid)) == ("0o40700", "True", False, False)


def test_where_no_socket_fits_it_uses_a_token(tmp_path):
    (folder := tmp_path / ("x" * 120)).mkdir()
    script = START + "envs.reset()\nprint(server.url, len(server.token))"
    assert run(sys.executable, "-c", script, env={**os.environ, "TMPDIR": str(folder)}).startswith("http://127.0.0.1:")


# The last fork goes around Python's hooks, and so keeps the server's pipe open.
@pytest.mark.parametrize("fork", ["1", "os.fork()", "__import__('ctypes').PyDLL(None).fork()"])
def test_the_server_dies_with_a_killed_trainer(fork, tmp_path):
    script = START + f"if {fork}: print(server.process.pid, flush=True)\nos.read(0, 1)\nos._exit(0)"
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1, env=environment) as trainer:
        pid = int(trainer.stdout.readline())
        assert running(pid)
        trainer.send_signal(signal.SIGKILL)
        deadline = time.monotonic() + 5
        while running(pid) and time.monotonic() < deadline:
            time.sleep(0.02)
        assert not running(pid)


def test_the_server_outlives_the_thread_that_started_it():
    script = "import longline, time\nfrom concurrent.futures import ThreadPoolExecutor as Pool\n"
    script += "with Pool() as pool: envs = pool.submit(longline.make_vec, 'fleet').result()\n"
    assert run(sys.executable, "-c", script + "time.sleep(0.7)\nprint(len(envs.reset()[0]))") == "1\n"


def test_a_forked_child_leaves_the_parent_alone():
    script = START + (
        "first = envs.reset(seed=0)[0]\n"
        "if os.fork() == 0:\n"
        "    longline.make_vec('backpack').reset()\n"
        "    try: envs.reset()\n"
        "    except longline.LonglineError as error: print(error.code)\n"
        "    envs.close()\n"
        "    sys.exit()\n"
        "print(os.wait()[1], (envs.observe()[0] == first).all(), server.process.poll())"
    )
    assert run(sys.executable, "-c", script).split() == ["closed", "0", "True", "None"]


def test_a_dead_server_and_a_closed_env_say_so():
    envs = longline.make_vec("fleet")
    before = trace(envs, 3)
    (process := longline._server.shared().process).kill()
    process.wait()
    with pytest.raises(longline.LonglineError, match="bundled server has stopped"):
        envs.reset()
    envs.close()
    with pytest.raises(longline.LonglineError, match="is closed"):
        envs.reset()
    assert_equal(trace(longline.make_vec("fleet"), 3), before)
