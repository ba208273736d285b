"""Short real runs of the examples, and of other libraries' trainers."""

import copy
import os
import re
import runpy
import sys
import sysconfig
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import stored
import torch
from support import ROOT, SHORT, highest, run, run_example

import longline.sb3


def number(pattern, text):
    return float(re.search(pattern, text)[1])


def test_the_short_ppo_learns(tmp_path):
    printed = run_example("ppo.py", "--updates", 60, "--out", out := tmp_path / "mine.safetensors")
    assert "against heuristic" in printed
    assert longline.evaluate(out, "fleet", config={"players": 2}).win_rate > 0.9
    assert (ROOT / "python" / "examples" / "ppo.py").read_text().count("\n") <= 120


@pytest.mark.parametrize("folder", stored.FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_sb3_env_gives_its_recorded_future(folder):
    stored.check(folder, "sb3")


def test_maskable_ppo():
    assert number(r"wins ([\d.]+)%", run_example("maskable_ppo.py", "--steps", 60_000)) > 50


def test_sb3_gets_each_episodes_return_and_last_observation():
    envs = longline.sb3.make_vec("kalapaniikki", 8, config=SHORT["kalapaniikki"] | {"reward": "score"})
    envs.seed(0)
    obs, returns, cut = envs.reset(), np.zeros(8), set()
    envs = copy.deepcopy(envs)
    assert envs.has_attr("action_masks")
    for _ in range(200):
        obs, reward, done, infos = envs.step(highest(obs, np.stack(envs.env_method("action_masks"))))
        returns += reward
        for i in np.flatnonzero(done):
            assert returns[i] == infos[i]["score"][0]
            assert infos[i]["terminal_observation"] in envs.observation_space
            assert infos[i]["TimeLimit.truncated"] == (infos[i]["score"].max() == 0)
            cut.add(infos[i]["TimeLimit.truncated"])
        returns[done] = 0
    assert cut == {False, True}


def test_torchrl_rollout():
    assert 32 < number(r"3200 steps, (\d+) games", run_example("torchrl_rollout.py")) < 150, "forfeits would make more"


@pytest.mark.skipif(os.name == "nt", reason="Ray is in beta there")
def test_rllib_with_two_runners():
    local = {**os.environ, "RAY_ADDRESS": "local", "RAY_USAGE_STATS_ENABLED": "0"}
    out = run_example("rllib_ppo.py", "--iterations", 2, env=local)
    assert number(r"iteration 2: 2 runners, (\d+) steps a game", out) > 20, "forfeits would end games at once"


@pytest.mark.parametrize("flags", [[], ["--offline"]])
def test_the_packer_learns_which_squares_stay_empty(flags, tmp_path):
    out = tmp_path / "net.pt"
    ticking = sys.executable, Path(__file__).with_name("ticking.py"), ROOT / "python" / "examples" / "packer.py"
    printed = run(*ticking, "--side", 6, "--minutes", 0.015, "--test-games", 200, "--out", out, *flags)
    assert number(r"agent: mean score ([\d.]+)", printed) > 30
    network = runpy.run_path(str(ROOT / "python" / "examples" / "packer.py"))["Network"]()
    network.load_state_dict(torch.load(out))
    free = torch.zeros(1, 6, 6)
    free[0, 0, 0] = free[0, 2:, 1:] = 1
    chances = network(free, torch.tensor([[6.0, 0, *[len(flags)] * 5]])).sigmoid()[0]
    assert chances[0, 0] > 2 * chances[4, 3], "no piece fits a single square"


def test_the_tutorial_runs(tmp_path):
    """As it is written, but that it trains for seconds, in the environment of the tests, and that the server stops."""
    script = "\n".join(re.findall("```sh\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text("utf-8"), re.DOTALL))
    for typed, quicker in {
        "make train": f"make VENV={sys.prefix} --old-file={sys.prefix}/.has-train train",
        '--out runs/first"': '--out runs/first --minutes 0.03 --test-games 20"',
        "runs/first": str(tmp_path),
        ". .venv/bin/activate": f"PATH={sys.prefix}/bin:$PATH",
        "longline serve": "longline serve --addr 127.0.0.1:0 --exit-with-parent",
    }.items():
        assert typed in script
        script = script.replace(typed, quicker)
    printed = run("sh", "-ec", script, cwd=ROOT, input="\n" * 1000)
    assert re.search("Saved policy.pt.*Elo.*lots by license.*Game over.*listening on", printed, re.DOTALL)


def test_from_a_wheel_one_trains_and_then_uses_the_commands_that_it_prints(here):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT / "python")
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    run(sys.executable, "-m", "pip", "--python", "venv", "install", "--no-deps", *here.glob("*.whl"))
    next(here.glob("venv/lib/*/site-packages")).joinpath("pytorch.pth").write_text(sysconfig.get_path("purelib"))
    shell = partial(run, "sh", "-ec", env={"PATH": f"{here}/venv/bin:/usr/bin:/bin"}, input="\n" * 1000)
    assert shell("python -c 'import longline; print(longline.__file__)'").startswith(str(here.resolve()))
    printed = shell("longline train --steps 1e5 --test-games 20 --set players=3 --set auction=first_price --out 'a b'")
    arena, play = (line for line in printed.splitlines() if line.startswith("  longline"))
    assert "Elo" in shell(f"{arena} --games 90")
    assert "Game over" in shell(play)


def test_learning_from_search_is_compared_with_ppo():
    printed = run_example("learn_from_search.py", "--seconds", 1)
    assert re.findall(r"After (\w+), against the start: wins \d", printed) == ["search", "PPO"]
