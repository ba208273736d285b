"""The bundled server's life."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from numpy.testing import assert_equal
from support import eventually, longline_says, run, trace

import longline
from longline._client.binary import BINARY

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")

START = (
    "import os, sys, time, longline\nenvs = longline.make_vec('fleet', 4)\nserver = longline._client.server.shared()\n"
)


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
        assert eventually(lambda: not running(pid), seconds=5)
    assert list(tmp_path.iterdir()) == [], "it takes its socket's folder with it"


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
    (process := longline._client.server.shared().process).kill()
    process.wait()
    with pytest.raises(longline.LonglineError, match="bundled server has stopped"):
        envs.reset()
    envs.close()
    with pytest.raises(longline.LonglineError, match="is closed"):
        envs.reset()
    assert_equal(trace(longline.make_vec("fleet"), 3), before)


def test_on_windows_the_launcher_lets_the_server_save_after_ctrl_c(tmp_path):
    script = "import os, longline.__main__ as b\nos.name = 'nt'\nb.main()"
    command = [sys.executable, "-c", script, "serve", "--addr=127.0.0.1:0", f"--state-dir={tmp_path}"]
    with subprocess.Popen(command, stdout=-1, stderr=subprocess.DEVNULL, start_new_session=True) as launcher:
        envs = longline.make_vec("fleet", 100_000, url=launcher.stdout.readline().split()[-1].decode())
        os.killpg(launcher.pid, signal.SIGINT)  # as a console does
        assert launcher.wait() == 0
    assert sorted(path.suffix or path.name for path in tmp_path.iterdir()) == [".session", "clean", "idle"]
    envs.close()


@pytest.mark.parametrize("how", ["SIGINT", "SIGHUP"])
@pytest.mark.parametrize("earlier", [None, "earlier games"])
def test_an_interrupted_arena_keeps_its_games_where_that_replaces_nothing(how, earlier, tmp_path):
    (link := tmp_path / "latest").symlink_to("games.jsonl")
    if earlier:
        link.write_text(earlier)
    command = [BINARY, "arena", "fleet", "heuristic", "random", "--games=1000000000", f"--out={link}"]
    usual = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)}  # also under nohup
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True, **usual) as arena:
        try:
            while arena.poll() is None and not any(part.stat().st_size for part in tmp_path.glob(".*.part")):
                time.sleep(0.002)
            arena.send_signal(getattr(signal, how))
            out, complaints = arena.communicate(timeout=30)
        finally:
            arena.kill()  # or it would fill the disk
    assert (arena.returncode, complaints.splitlines()[-1]) == (1, "longline: interrupted")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["games.jsonl", "latest"]
    if earlier:
        assert (link.read_text(), "left as it was" in complaints) == (earlier, True)
    else:
        assert f"ok: {out.split()[3]} games" in longline_says("replay", "--check", link)


@pytest.mark.parametrize("stopped", [signal.SIGTERM, signal.SIGKILL])
def test_a_read_only_state_folder_is_refused(stopped, serve):
    with tempfile.TemporaryDirectory() as folder:
        state, binary = Path(folder) / "state", shutil.copy(BINARY, folder)
        serve(f"--state-dir={state}").stop(stopped)
        for path in Path(folder), state, *state.iterdir():
            path.chmod(0o555)
        somebody = {"user": 65534} if os.geteuid() == 0 else {}  # root may write anywhere
        command = [binary, "serve", "--addr=127.0.0.1:0", f"--state-dir={state}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=30, **somebody)
    assert (done.returncode, "cannot be written to" in done.stderr) == (1, True)


def test_the_page_for_watching_needs_its_token_and_only_watches():
    envs = longline.make_vec("fleet", 2, seed=0)
    url, session, token = re.fullmatch(
        r"(http://127\.0\.0\.1:\d+)/#watch/(\w+)\?token=(\w{20,})", envs.watch()
    ).groups()

    def status(method, path, token=token):
        try:
            with urlopen(Request(url + path, method=method, headers={"Authorization": f"Bearer {token}"})) as reply:
                return reply.status
        except HTTPError as error:
            with error:
                return error.code

    assert (session, envs.watch()) == (envs.session_id, f"{url}/#watch/{session}?token={token}")
    for path in "/v1/envs", f"/viewer/envs/{session}/scene":
        assert (status("GET", path), status("GET", path, "other")) == (200, 401)
    own = f"/v1/envs/{session}"
    changes = [
        ("POST", "/v1/envs"),
        ("DELETE", own),
        ("POST", f"{own}/reset"),
        ("POST", f"/viewer/envs/{session}/undo"),
    ]
    assert {status(*change) for change in changes} == {404, 405}


@pytest.mark.skipif(sys.platform != "linux", reason="uses prlimit")
def test_a_server_without_file_descriptors_says_so_and_recovers():
    script = """
import resource
resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (40, 40))
made = []
for _ in range(2):
    try:
        while True: made.append(longline.make("fleet"))
    except longline.LonglineError as error: print(error.code, "ulimit" in error.message)
print(len(envs.reset()[0])), made.clear(), time.sleep(0.1), print(len(longline.make_vec("fleet", 3).reset()[0]))"""
    printed = run(sys.executable, "-c", START + script, timeout=30)
    assert printed.split() == ["limit_exceeded", "True", "limit_exceeded", "True", "4", "3"]
