"""Gymnasium's and PettingZoo's own checks."""

import copy
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers
from numpy.testing import assert_equal
from pettingzoo.test import api_test, seed_test
from support import GAMES, SHORT, highest, run, scatter

import longline

IDS = [f"longline/{name}-v0" for name in ("Fleet", "FleetAuction", "Kalapaniikki", "Backpack", "Auction")]


@pytest.mark.parametrize("options", [{}, {"scaled": True, "dict_obs": True, "render_mode": "rgb_array"}])
@pytest.mark.parametrize("env_id", IDS)
def test_check_env(env_id, options):
    check_env(gymnasium.make(env_id, **options).unwrapped)
    envs = gymnasium.make_vec(env_id, 3, **options)
    assert isinstance(envs, longline.VectorEnv)
    assert envs.reset(seed=0)[0] in envs.observation_space
    assert envs.step(envs.action_space.sample())[0] in envs.observation_space


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("game", GAMES)
def test_the_vector_env_equals_sync_vector_env(game, mode):
    ours = longline.make_vec(game, 3, config=SHORT[game], autoreset=mode)
    theirs = SyncVectorEnv([lambda: longline.make(game, config=SHORT[game])] * 3, autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] is mode
    obs, info = first = ours.reset(seed=[3, 5, 7])
    assert_equal(first, theirs.reset(seed=[3, 5, 7]))
    episodes = np.zeros(3)
    while episodes.min() < 5:
        actions = scatter(obs, info["action_mask"])
        (*arrays, info), (*expected, expected_info) = ours.step(actions), theirs.step(actions)
        obs, done = arrays[0], arrays[2] | arrays[3]
        episodes += done
        if "final_info" in info:  # ours keeps these with the episode that ended, as documented
            for key in "score", "rewards", "illegal":
                expected_info[key][done] = expected_info["final_info"][key][done]
            for infos in info, expected_info:
                infos["final_obs"] = list(infos["final_obs"])
        assert_equal((arrays, info), (expected, expected_info))
        if mode is AutoresetMode.DISABLED and done.any():
            obs, info = ours.reset(options={"reset_mask": done})
            assert_equal(obs, theirs.reset(options={"reset_mask": done})[0])


def test_stock_vector_wrappers():
    envs = longline.make_vec("fleet", 4, config=SHORT["fleet"], scaled=True, render_mode="ansi")
    envs = wrappers.NormalizeReward(wrappers.NormalizeObservation(wrappers.RecordEpisodeStatistics(envs)))
    obs, info = envs.reset(seed=0)
    while "episode" not in info:
        obs, *_, info = envs.step(highest(obs, info["action_mask"]))
    assert_equal(info["episode"]["r"][info["_episode"]], info["score"][info["_episode"], 0])
    assert [text[:12] for text in envs.render()] == ["Fleet, round"] * 4
    # Apart, since before Gymnasium 1.2.2 this wrapper fails on the statistics of any env.
    assert wrappers.DictInfoToList(envs.unwrapped).reset(seed=0)[1][3]["action_mask"].shape == (80,)


def test_pictures():
    env = longline.make("kalapaniikki", render_mode="rgb_array")
    env.reset(seed=0)
    assert (env.render().shape, env.render().dtype) == ((812, 1000, 3), np.uint8)
    assert env._repr_svg_().startswith("<svg")


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice on dict observations, which masks need
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoo_checks(game):
    api_test(longline.pettingzoo.env(game, config=SHORT[game]), num_cycles=300)
    seed_test(lambda: longline.pettingzoo.env(game, config=SHORT[game]))


def test_pettingzoo_pays_every_seat_its_score():
    env = longline.pettingzoo.env("fleet", config={"players": 3, "reward": "score"})
    env.reset(seed=0)
    env = copy.deepcopy(env)
    totals, scores = dict.fromkeys(env.agents, 0.0), {}
    for agent in env.agent_iter():
        obs, reward, terminated, _, info = env.last()
        totals[agent], scores[agent] = totals[agent] + reward, info["score"]
        assert [a for a in env.agents if env.observe(a)["action_mask"].any()] == ([] if terminated else [agent])
        env.step(None if terminated else highest(None, obs["action_mask"]))
    assert totals == scores
    assert min(scores.values()) > 0


@pytest.mark.parametrize(("module", "needs"), [("sb3", "stable_baselines3"), ("pettingzoo", "pettingzoo")])
def test_a_missing_extra_is_named(module, needs):
    script = (
        f"import sys\nsys.modules['{needs}'] = None\ntry: import longline.{module}\nexcept ImportError as e: print(e)"
    )
    assert f"longline[{module}]" in run(sys.executable, "-c", script)


@pytest.mark.parametrize("call", ["longline.train()", "sys.argv[1:] = ['train']; longline.__main__.main()"])
def test_without_pytorch_the_trainer_says_what_to_install(call):
    script = f"import sys, longline.__main__\nsys.path = [p for p in sys.path if 'site-packages' not in p]\n{call}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "is missing: install the extra longline[train]" in done.stderr.splitlines()[-1]
