"""OpenEnv, and the examples for language models and JAX."""

import asyncio
import json
import re
import shlex
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from openenv.core.generic_client import GenericEnvClient
from support import ROOT, run

import longline.text

EXAMPLES = ROOT / "python" / "examples"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def openenv_url():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = re.search("```sh\npython (.*)", (ROOT / "docs" / "text.md").read_text("utf-8"))[1]
    with subprocess.Popen([sys.executable, *shlex.split(command), "--port", str(port)]) as server:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
        server.terminate()


def test_eight_of_openenvs_clients_play_whole_games_at_once(openenv_url):
    async def play(seed, all_in):
        twin = longline.text.make("fleet", config={"players": 2}, opponents="heuristic")
        async with GenericEnvClient(base_url=openenv_url) as client:
            with pytest.raises(RuntimeError, match="call reset first"):
                await client.step({"message": "pass"})
            result, (prompt, _) = await client.reset(seed=seed), twin.reset(seed=seed)
            assert result.observation["text"] == f"{twin.game_spec.rules}\n{prompt}"
            all_in.append(seed)
            while len(all_in) < 8:
                await asyncio.sleep(0.01)
            steps = 0
            while not result.done:
                reply = "Let me think." if steps == seed else f"I choose **{twin.suggest()}**."
                result, (prompt, reward, over, _, _) = await client.step({"message": reply}), twin.step(reply)
                assert (result.observation["text"], result.reward, result.done) == (prompt, reward, over)
                assert result.observation["unreadable"] == (steps == seed)
                steps += 1
            assert (await client.state())["step_count"] == steps > 30
            return result.reward

    async def play_all():
        all_in = []
        return await asyncio.gather(*(play(seed, all_in) for seed in range(8)))

    assert set(asyncio.run(play_all())) == {-1, 1}


def test_openenvs_server_refuses_a_bad_config_in_one_line():
    command = sys.executable, "-m", "longline.openenv", "fleet", "--config", '{"players": 9}'
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ended.returncode == 1
    assert re.fullmatch(r"longline: .*players.*", ended.stderr.splitlines()[-1])


class Bidder(BaseHTTPRequestHandler):
    """An OpenAI-compatible model that bids half its value."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        assert (self.path, asked["model"]) == ("/v1/chat/completions", "half")
        value = int(re.search(r"\(you\): value (\d+)", asked["messages"][0]["content"])[1])
        message = {"role": "assistant", "content": f"Half of {value} will do.\nbid {value // 2}"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"index": 0, "message": message}]}).encode())


def test_the_example_rates_a_model_at_an_address():
    with ThreadingHTTPServer(("127.0.0.1", 0), Bidder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        said = run(sys.executable, EXAMPLES / "rate_model.py", "half", "--url", url, "--game", "auction")
        server.shutdown()
    spec = longline.make("auction").game_spec
    twin = longline.evaluate(lambda obs, mask: 1 + spec.unpack(obs)["value"][:, 0] // 2, "auction", games=20)
    assert f"Against random: {twin}.\n  0 of 20 replies were unreadable" in said


def test_the_example_rates_a_small_open_model():
    flags = "--game", "auction", "--games", "4", "--tokens", "12", "--opponents", "random"
    said = run(sys.executable, EXAMPLES / "rate_model.py", SMALL_MODEL, *flags)
    assert "over 4 games" in said
    assert 4 <= int(re.search(r"of (\d+) replies", said)[1]) <= 12


def test_fleets_rules_and_a_prompt_stay_under_3000_tokens():
    from transformers import AutoTokenizer

    tokenize = AutoTokenizer.from_pretrained(SMALL_MODEL)
    envs = longline.text.make_vec("fleet", 4, opponents="heuristic")
    prompts = [*envs.reset(seed=0)[0]]
    for _ in range(100):
        prompts += envs.step(envs.suggest())[0]
    counts = sorted(len(tokens) for tokens in tokenize([f"{envs.game_spec.rules}\n{p}" for p in prompts])["input_ids"])
    assert counts[-1] < 3000


def test_the_jax_example_learns_and_plays():
    said = run(sys.executable, EXAMPLES / "jax_scan.py")
    first, *_, last = map(float, re.findall(r"mean reward (\S+)", said))
    assert first < 0 < 1.5 < last
    assert "over 1000 games" in said
