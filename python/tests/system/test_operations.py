"""The server among the tools that a lab runs beside it."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
import yaml
from support import ROOT, eventually, longline_says, run, trace

import longline

DOCKER = ROOT / "docker"


def test_prometheus_answers_every_query_of_the_dashboard(serve, tmp_path):
    server = serve("--token=scrape-me")
    (tmp_path / "token").write_text("scrape-me")
    # Only the addresses differ from the compose file's.
    config = (DOCKER / "prometheus.yaml").read_text().replace("longline:8642", server.address)
    (tmp_path / "config.yaml").write_text(config.replace("/run/secrets/longline_token", str(tmp_path / "token")))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    panels = json.loads((DOCKER / "grafana" / "dashboard.json").read_text())["panels"]
    waiting = {target["expr"] for panel in panels for target in panel["targets"]}
    assert len(waiting) > 10

    def has_data(query):
        with suppress(OSError), urlopen(f"http://{address}/api/v1/query?{urlencode({'query': query})}") as reply:
            return any(series["value"][1] != "NaN" for series in json.load(reply)["data"]["result"])

    envs, deadline = longline.make_vec("fleet", 64, url=server.url, token="scrape-me"), time.monotonic() + 90
    command = ["prometheus", "--config.file=config.yaml", f"--web.listen-address={address}", "--log.level=error"]
    with subprocess.Popen(command, cwd=tmp_path) as prometheus:
        try:
            while waiting and time.monotonic() < deadline:
                trace(envs, 200)
                with pytest.raises(longline.LonglineError):
                    envs.step([-1] * 64)
                waiting = {query for query in waiting if not has_data(query)}
                time.sleep(0.3)
        finally:
            prometheus.terminate()
    assert waiting == set()


def test_schemathesis_finds_nothing(serve, tmp_path):
    url = serve("--max-envs=64", "--max-sims=20", "--max-nodes=10000", "--max-memory=256MiB").url
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).parent / "schemathesis", "run", f"{url}/openapi.json", f"--checks={checks}"]
    command += ["--max-examples=30", "--seed=1", "--suppress-health-check=all", "--no-color"]
    hooks = {**os.environ, "SCHEMATHESIS_HOOKS": "msgpack_hooks", "PYTHONPATH": str(Path(__file__).parent)}
    assert "Tested: 21" in run(*command, cwd=tmp_path, env=hooks)

    # Once more on a live session, so that it gets past the id.
    body = {"game": "fleet", "num_envs": 2, "on_illegal": "forfeit", "autoreset": "same_step", "record": 2}
    with urlopen(f"{url}/v1/envs", json.dumps(body).encode()) as reply:
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.id" = "{json.load(reply)["id"]}"\n')
    only = ["--include-path-regex=/envs/.+/", "--phases=examples,coverage,fuzzing"]
    assert "Tested: 13" in run(*command, *only, cwd=tmp_path, env=hooks)
    with urlopen(f"{url}/metrics") as reply:
        assert re.search(r'longline_steps_total{game="fleet"} [1-9]', reply.read().decode()), "it got as far as a step"


def test_the_compose_file_is_valid():
    if not shutil.which("docker-compose"):
        pytest.skip("needs docker-compose")
    command = ["docker-compose", "-f", DOCKER / "compose.yaml", "config"]
    services = yaml.safe_load(run(*command, env={**os.environ, "LONGLINE_TOKEN": "t"}))["services"]
    mounts = [mount for service in services.values() for mount in service["volumes"] if mount["type"] == "bind"]
    assert len(mounts) == 4
    assert all(Path(mount["source"]).is_file() for mount in mounts)


def test_the_images_build_command_and_health_check(serve, tmp_path):
    for name in re.findall("^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    for command in re.findall("^RUN (.*go build.*)", (DOCKER / "Dockerfile").read_text(), re.MULTILINE):
        run("sh", "-c", command, cwd=tmp_path)
    assert "SIL OPEN FONT LICENSE" in (tmp_path / "out" / "NOTICES.txt").read_text("utf-8")
    server = serve("--token=t")
    environment = {"LONGLINE_ADDR": server.address, "GIN_MODE": "nonsense"}
    assert run(tmp_path / "out" / "longline", "health", env=environment) == "ok\n"


def test_tls(serve, tmp_path, monkeypatch):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", 1, "-out", cert, "-keyout", key, *subject)
    server = serve(f"--tls-cert={cert}", f"--tls-key={key}")
    assert longline_says("health", f"--addr={server.address}", f"--tls-cert={cert}") == "ok\n"
    with pytest.raises(longline.LonglineError, match="certificate verify failed"):
        longline.make_vec("fleet", url=server.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(cert))
    envs = longline.make_vec("fleet", 2048, url=server.url)
    assert (trace(envs, 3)[-1][0] == trace(longline.make_vec("fleet", 2048), 3)[-1][0]).all()
    envs.close()


@pytest.mark.skipif(sys.platform != "linux", reason="uses prlimit")
def test_under_a_memory_cap_each_limit_is_refused_while_a_neighbour_steps(serve):
    server = serve(wrapper=["prlimit", f"--data={2 * 10**9}"])
    neighbour, stop, steps = longline.make_vec("fleet", 256, url=server.url), threading.Event(), []

    def refusal(path, body=None):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        start = time.monotonic()
        try:
            with urlopen(Request(server.url + path, data)) as reply:
                return json.load(reply)
        except HTTPError as error:
            print(f"{time.monotonic() - start:.3f} s:", message := json.load(error)["error"]["message"])
            return message

    def train():
        while not stop.wait(0.005):
            steps.append(len(trace(neighbour, 1, None)))

    (trainer := threading.Thread(target=train)).start()
    try:
        assert "--max-envs" in refusal("/v1/envs", {"game": "fleet", "num_envs": 10**9})
        assert "--max-memory" in refusal("/v1/envs", {"game": "fleet", "record": 10**6})
        assert "--max-depth" in refusal("/v1/envs", b"[" * 10**7)
        assert "--max-values" in refusal("/v1/envs", b'{"config": [' + b"0," * 10**7 + b"0]}")
        assert "--max-sims" in refusal("/v1/envs", {"game": "fleet", "opponents": "mcts:sims=1000000"})
        with pytest.raises(longline.LonglineError, match="--max-body"):
            longline.make_vec("fleet", config={"content": bytes(260 << 20)}, url=server.url)
        big = {"game": "kalapaniikki", "num_envs": 262144}
        made = [refusal("/v1/envs", big) for _ in range(4)]
        assert "--max-memory" in made[-1]
        assert "--max-memory" in refusal(f"/v1/envs/{made[0]['id']}/observe")
        assert "--max-memory" in refusal(f"/v1/envs/{made[0]['id']}/snapshot")
        assert trainer.is_alive()
    finally:
        stop.set()
        trainer.join()
    assert len(steps) > 10
    assert server.stop(signal.SIGTERM) == 0


@pytest.fixture
def memory_group():
    """A new control group below this process's, and the file of its memory limit."""
    own = dict(line.split(":")[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    place, limit = ("memory" + own["memory"], "limit_in_bytes") if "memory" in own else (own[""][1:], "max")
    group = Path("/sys/fs/cgroup", place, f"longline-test-{os.getpid()}")
    if not os.access(group.parent, os.W_OK):
        pytest.skip("needs the right to make a control group")
    group.mkdir()
    try:
        if not (group / f"memory.{limit}").exists():
            pytest.skip("this control group cannot limit memory")
        yield group, group / f"memory.{limit}"
    finally:
        eventually(lambda: not (group / "cgroup.procs").read_text())
        group.rmdir()


@pytest.mark.skipif(sys.platform != "linux", reason="needs control groups")
def test_under_a_control_groups_limit_http_serves_where_shared_memory_would_kill(memory_group):
    group, limit = memory_group
    limit.write_text(str(400 << 20))
    script = f"import os; open('{group}/cgroup.procs', 'w').write(str(os.getpid())); import longline\n"
    script += "for n in 64, 90_000:\n"
    script += "    envs = longline.make_vec('fleet', n, scaled=True); envs.reset(); envs.step(envs.suggest())\n"
    script += "    print('memfd:longline' in open('/proc/self/maps').read()); envs.close()"
    assert run(sys.executable, "-c", script, env={**os.environ, "LONGLINE_TRANSPORT": ""}).split() == ["True", "False"]
