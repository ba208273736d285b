"""Short real runs of each trainer."""

import copy
import os
import re
import runpy
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import stored
import torch
from support import ROOT, SHORT, highest, run, run_example

import longline.sb3


def number(pattern, text):
    return float(re.search(pattern, text)[1])


def train(name, *args):
    """Its --minutes stand for an amount of work."""
    return run(sys.executable, Path(__file__).with_name("ticking.py"), ROOT / "python" / "examples" / name, *args)


def test_ppo_learns_by_self_play_and_then_exploits_its_checkpoint(tmp_path):
    small = ["--num-envs", 256, "--rollout", 16, "--test-games", 300]
    first = train("ppo.py", "--opponents", "self", "--minutes", 0.3, "--out", tmp_path, *small)
    assert number(r"against random: wins ([\d.]+)%", first) > 60
    assert list(tmp_path.glob("events.out.tfevents*"))
    frozen = tmp_path / "policy.pt"
    second = run_example("ppo.py", "--best-response", frozen, "--minutes", 0.02, "--out", tmp_path / "b", *small)
    assert "can be exploited for at least" in second


TINY = ["--num-envs", 128, "--hidden", 32, "--test-games", 400, "--test-against", "random"]


def test_ppo_starts_by_imitation_and_goes_on_from_its_weights(tmp_path):
    first = train("ppo.py", "--imitate", 1, "--minibatch", 256, "--minutes", 0.5, "--out", tmp_path, *TINY)
    assert number(r"against random: wins ([\d.]+)%", first) > 80
    second = run_example("ppo.py", "--init", tmp_path / "policy.pt", "--minutes", 0, "--out", tmp_path / "b", *TINY)
    assert second.splitlines()[-1] == first.splitlines()[-1]


def test_ppo_with_a_pool_resumes_after_a_kill(tmp_path):
    flags = ["--pool", 0.5, "--minutes", 0.05, "--out", tmp_path, *TINY]
    with subprocess.Popen([sys.executable, ROOT / "python" / "examples" / "ppo.py", *map(str, flags)]) as run:
        while not (tmp_path / "checkpoint.pt").exists() and run.poll() is None:
            time.sleep(0.01)
        run.kill()
    assert not (tmp_path / "policy.pt").exists()
    assert "over 400 games" in run_example("ppo.py", "--resume", tmp_path)
    assert torch.load(tmp_path / "policy.pt")["sizes"][2] == [32]


def test_a_stored_checkpoint_resumes_where_it_was(tmp_path):
    shutil.copy(stored.FOLDERS[1] / "checkpoint.pt", tmp_path)
    assert "over 400 games" in run_example("ppo.py", "--resume", tmp_path, "--minutes", 0)
    before, after = (torch.load(tmp_path / name)["weights"] for name in ("checkpoint.pt", "policy.pt"))
    torch.testing.assert_close(before, after, rtol=0, atol=0)


@pytest.mark.parametrize("config", ['{"reward": "win"}', "mine.yaml"])
def test_ppo_obeys_a_reward_in_its_config(config, tmp_path):
    (tmp_path / "mine.yaml").write_text("reward: win", "utf-16")
    assert "The reward is win." in run_example("ppo.py", "--config", config, "--minutes", 0, *TINY, cwd=tmp_path)


def test_ppo_takes_a_comment_for_no_reward(tmp_path):
    (tmp_path / "mine.yaml").write_text("# reward: win\nplayers: 2  # reward: win")
    assert "is the margin" in run_example("ppo.py", "--config", "mine.yaml", "--minutes", 0, *TINY, cwd=tmp_path)


@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_ppo_starts_from_the_experts_own_weights(game, tmp_path):
    expert = longline.Network.expert(game, {"players": 2}).arguments()
    flags = "--points-per-win", expert["points_per_win"], "--minutes", 0, "--test-games", 8
    run_example("ppo.py", "--game", game, "--init", "expert", "--out", tmp_path, *flags)
    np.testing.assert_equal(longline.Network.load(tmp_path / "network.safetensors").arguments(), expert)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--init expert --hidden 32", r"has the layers \[256, 256, 256\], against your flags"),
        ("--game kalapaniikki --init expert --no-menu", "and a menu, against your flags"),
        ("--opponents random --pool 0.5", "no other opponent"),
        ("--resume a --out b", "takes no --out"),
        ("--test-against heuristc", "unknown bot"),
    ],
)
def test_ppo_refuses_flags_that_it_cannot_obey_before_it_trains(flags, words, tmp_path):
    command = [sys.executable, ROOT / "python" / "examples" / "ppo.py", *flags.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False, cwd=tmp_path, timeout=60)
    assert done.returncode != 0
    assert re.search(words, done.stderr)


def test_ppo_survives_a_rollout_without_choices(tmp_path):
    flags = "--game", "kalapaniikki", "--minutes", 0.03, "--out", tmp_path, *TINY, "--num-envs", 2, "--rollout", 2
    assert "over 400 games" in run_example("ppo.py", *flags)


@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_the_server_and_the_trainers_agent_choose_alike(game):
    agent = runpy.run_path(ROOT / "python" / "examples" / "ppo.py")["agent_of"]("expert", game, {"players": 2})
    envs, same = longline.make_vec(game, 256, config={"players": 2}, opponents=None), []
    obs, info = envs.reset(seed=0)
    for _ in range(128):
        actions = np.where(info["action_mask"], np.arange(info["action_mask"].shape[1]), -1)
        obs, actions = envs.menu() if agent.menu else (obs, actions)
        choices = agent(torch.from_numpy(obs), torch.from_numpy(actions >= 0))[0].argmax(1, True).numpy()
        same.append(np.take_along_axis(actions, choices, 1)[:, 0] == (served := envs.suggest(agent.network(game))))
        obs, *_, info = envs.step(served)
    assert np.mean(same) >= 0.999


def test_ppo_learns_from_a_menu(tmp_path):
    flags = "--game", "kalapaniikki", "--imitate", 0.8, "--minibatch", 256, "--minutes", 0.5, "--out", tmp_path
    assert number(r"against random: wins ([\d.]+)%", train("ppo.py", *flags, *TINY)) > 90
    assert longline.Network.load(tmp_path / "network.safetensors").arguments()["menu"]


def test_ppo_reports_a_packer_by_its_gap(tmp_path):
    splits = ["--config", '{"split": "train"}', "--test-config", '{"split": "test"}']
    out = train("ppo.py", "--game", "backpack", *splits, "--minutes", 0.02, "--out", tmp_path)
    assert 0 < number(r"([\d.]+) below the optimum", out) < 3


def test_the_first_releases_policy_plays_as_it_did():
    load_player = runpy.run_path(ROOT / "python" / "examples" / "ppo.py")["load_player"]
    policy = load_player(str(stored.FOLDERS[0] / "policy.pt"), "fleet")
    result = longline.evaluate(policy, "fleet", config={"players": 2}, games=200)
    assert (result.win_rate, result.mean_score) == pytest.approx((0.985, 69.38), rel=0.005), "processors round apart"


def test_a_stored_run_with_a_menu_opens(tmp_path):
    folder = stored.FOLDERS[1] / "kalapaniikki"
    load_player = runpy.run_path(ROOT / "python" / "examples" / "ppo.py")["load_player"]
    policy, network = load_player(str(folder / "policy.pt"), "kalapaniikki"), folder / "network.safetensors"
    results = [longline.evaluate(one, "kalapaniikki", config={"players": 2}, games=200) for one in (policy, network)]
    assert results[0] == results[1]
    assert results[0].win_rate > 0.9
    shutil.copy(folder / "checkpoint.pt", tmp_path)
    assert number(r"wins ([\d.]+)%", run_example("ppo.py", "--resume", tmp_path, "--minutes", 0)) > 90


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
    printed = train("packer.py", "--side", 6, "--minutes", 0.015, "--test-games", 200, "--out", out, *flags)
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
