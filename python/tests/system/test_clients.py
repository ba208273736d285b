"""Other people's clients, wrappers and proxies."""

import copy
import json
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
import supersuit
from numpy.testing import assert_equal
from support import ROOT, highest, run, trace

import longline

RECIPE = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "server.md").read_text("utf-8"), re.DOTALL)[1]


@contextmanager
def nginx(location, upstream, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    site = f"server {{ listen 127.0.0.1:{port}; {location.replace('127.0.0.1:8642', upstream)} }}"
    config = (
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {temporary} {site} }}"
    )
    (folder / "nginx.conf").write_text(config)
    with subprocess.Popen(["nginx", "-e", folder / "errors", "-c", folder / "nginx.conf"]) as proxy:
        try:
            while proxy.poll() is None and not (folder / "pid").exists():
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}"
        finally:
            proxy.terminate()


STOCK = "location / { proxy_pass http://127.0.0.1:8642; }"


def test_the_docs_nginx_recipe_serves_the_page_and_large_requests(serve, tmp_path):
    with nginx(RECIPE, serve("--token=t").address, tmp_path) as url:
        page = {"Host": "games.example:81", "Origin": "http://games.example:81", "Authorization": "Bearer t"}
        with urlopen(Request(f"{url}/v1/envs", b'{"game": "fleet"}', page)) as reply:
            assert reply.status == 201
        envs = longline.make_vec("fleet", 8192, url=url, token="t", record=1)
        twin = copy.deepcopy(envs)
        assert_equal(trace(twin, 100), trace(longline.make_vec("fleet", 8192), 100))
        assert len(twin.transcripts()) == 1
        envs.close(), twin.close()


def test_behind_stock_nginx_a_502_is_retried_and_a_413_is_named(serve, tmp_path):
    server = serve()
    server.stop()
    with nginx(STOCK, server.address, tmp_path) as url:
        threading.Timer(0.3, server.start).start()
        envs = longline.make_vec("backpack", 4, url=url, record=1)
        assert_equal(trace(envs, 20), trace(longline.make_vec("backpack", 4), 20))
        assert len(envs.transcripts()) == 1
        with pytest.raises(longline.LonglineError, match="client_max_body_size") as caught:
            longline.make_vec("fleet", 200_000, url=url, seed=range(2**63, 2**63 + 200_000))
        assert caught.value.code == "limit_exceeded"
        envs.close()


def test_a_generated_client_works(serve, tmp_path):
    url = serve().url
    generator = Path(sys.executable).parent / "openapi-python-client"
    (tmp_path / "config.json").write_text(json.dumps({"post_hooks": []}))
    flags = [f"--url={url}/openapi.json", "--meta=none", "--output-path=made", "--config=config.json"]
    run(generator, "generate", *flags, cwd=tmp_path)
    script = f"""
import json
from made import Client
from made.api.default import create, render, step, suggest, transcripts
from made.models import Create, CreateGame, RenderFormat, Step
client = Client("{url}", raise_on_unexpected_status=True)
made = create.sync(client=client, body=Create(game=CreateGame.BACKPACK, seed=2**64 - 1, record=1))
for _ in range(5):
    frame = step.sync(made.id, client=client, body=Step(actions=suggest.sync(made.id, client=client).actions))
assert frame.terminated == [True]
assert "Game over" in render.sync(made.id, client=client)
assert render.sync(made.id, client=client, format_=RenderFormat.SVG).startswith("<svg")
assert render.sync_detailed(made.id, client=client, format_=RenderFormat.PNG).content.startswith(b"\\x89PNG")
print(json.loads(transcripts.sync(made.id, client=client))["game"])
"""
    assert run(sys.executable, "-c", script, cwd=tmp_path) == "backpack\n"
    with urlopen(f"{url}/openapi.json") as reply:
        seed = json.load(reply)["components"]["schemas"]["Reset"]["properties"]["seed"]["anyOf"][0]
    assert (seed["format"], seed["maximum"]) == ("uint64", 2**64 - 1)


def test_supersuit_wraps_the_pettingzoo_env():
    env = longline.pettingzoo.env("fleet", config={"players": 2}, dict_obs=False, scaled=True)
    size = env.game_spec.obs_size
    env = supersuit.agent_indicator_v0(supersuit.frame_stack_v1(env, 3))
    env.reset(seed=0)
    for agent in env.agent_iter():
        obs, _, terminated, _, info = env.last()
        assert obs.shape == env.observation_space(agent).shape == (3 * size + 2,)
        env.step(None if terminated else highest(obs, info["action_mask"]))


def test_supersuits_copies_play_different_games():
    obs, _ = supersuit.gym_vec_env_v0(longline.make("kalapaniikki"), 4).reset()
    assert len({row.tobytes() for row in obs}) == 4
