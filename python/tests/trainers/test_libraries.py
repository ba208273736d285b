"""Each trainer library's contract, beyond what the examples use."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_equal
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor
from support import SHORT, highest, scatter
from torchrl.envs import GymEnv

import longline.sb3


def test_sb3s_rollout_is_the_same_without_copies():
    def rollout(copy):
        envs = longline.sb3.make_vec("fleet", 8, scaled=False, copy=copy)
        model = MaskablePPO("MlpPolicy", envs, n_steps=16, batch_size=128, n_epochs=1, seed=0)
        return model.learn(128).rollout_buffer.observations

    assert_equal(rollout(False), rollout(True))


@pytest.mark.parametrize("dict_obs", [False, True])
def test_sb3s_env_method_acts_on_the_envs_named_or_refuses(dict_obs):
    envs = longline.sb3.make_vec("kalapaniikki", np.int8(3), dict_obs=dict_obs)
    envs.seed(np.int8(127))
    envs.reset()
    before = envs.env_method("draw")
    assert before == [envs.draw(env=i) for i in range(3)]
    (obs,) = envs.env_method("reset", indices=iter({1}))
    assert obs in envs.observation_space
    assert [a == b for a, b in zip(before, envs.env_method("draw"), strict=True)] == [True, False, True]
    assert_equal(envs.env_method("action_masks", indices=np.int64(-1)), envs.action_masks()[2:])
    for call in lambda: envs.env_method("close", indices=[1]), lambda: envs.set_attr("note", 1, indices=0):
        with pytest.raises(longline.LonglineError, match="whole batch"):
            call()
    with pytest.raises(longline.LonglineError, match="an index is 3"):
        envs.get_attr("render_mode", [3])
    envs.set_options({"typo": 1})
    with pytest.warns(UserWarning, match="'typo'"):
        envs.reset()


def test_sb3_renders_text_as_dummy_vec_env_does():
    envs = longline.sb3.make_vec("fleet", 2, render_mode="ansi")
    assert envs.render() is None
    assert [text[:5] for text in envs.env_method("render")] == ["Fleet"] * 2


def test_sb3s_infos_say_who_won_even_a_tie_on_points():
    envs = longline.sb3.make_vec("fleet", 64, config=SHORT["fleet"], scaled=False, record=2000, seed=0, seat=1)
    obs, ended = envs.reset(), []
    while len(ended) < 1000:
        obs, _, done, infos = envs.step(scatter(obs, envs.action_masks()))
        ended += [infos[i] for i in np.flatnonzero(done)]
    assert [info["is_success"] for info in ended] == [1 in game["winners"] for game in envs.transcripts()]
    assert any(info["score"][0] == info["score"][1] and not info["is_success"] for info in ended)

    envs = longline.sb3.make_vec("fleet", 2, on_illegal="forfeit")
    info = envs.step(np.array([33, highest(None, envs.action_masks()[1])]))[3][0]
    assert (info["illegal"], info["is_success"]) == (True, False)


def test_sb3s_logger_gets_a_win_rate():
    envs = VecMonitor(longline.sb3.make_vec("fleet-auction", 8, config={"players": 2}))
    assert len(MaskablePPO("MlpPolicy", envs, n_steps=64, n_epochs=1).learn(512).ep_success_buffer) > 0


@pytest.mark.parametrize("registered", [False, True])
@pytest.mark.parametrize("dict_obs", [False, True])
def test_torchrl_makes_an_env_by_its_id(dict_obs, registered):
    env = GymEnv("longline/Fleet-v0", dict_obs=dict_obs, categorical_action_encoding=True)
    if registered:
        env = env.auto_register_info_dict()

    def policy(tensordict):
        return tensordict.set("action", torch.multinomial(tensordict["action_mask"].float(), 1)[0])

    rollout = env.rollout(20, policy if dict_obs or registered else None)
    assert len(rollout) == 20 or not (dict_obs or registered), "a forfeit would end it"
    assert rollout["observation"].shape[1] == 186


def test_a_module_is_told_what_its_forward_asks_for():
    class Player(torch.nn.Module):
        def forward(self, obs, mask, env_ids, first, events):
            self.begun = getattr(self, "begun", 0) + first.sum()
            return highest(obs, mask)

    longline.evaluate(player := Player(), "auction", games=10)
    assert player.begun == 10
