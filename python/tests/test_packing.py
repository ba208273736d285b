"""Backpack's instances and its solver."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_equal
from support import ROOT, longline_says, trace

import longline

INSTANCES = [{"board": ["#" * n] * n, "pieces": [{"shape": ["###"], "count": 2, "value": 100 * n}]} for n in (3, 9, 10)]
TRAIN_AND_TEST = [{"board": ["####", "###."], "pieces": [{"shape": ["##", "#."], "count": n}]} for n in (3, 4)]
OPTIONS = {"config": {"instances": INSTANCES}, "extras": ["instance", "optimum", "winners"]}


@pytest.mark.parametrize("options", [{}, {"max_episode_steps": 9}, {"extras": ["instance"]}])
def test_a_reset_chooses_instances(options):
    envs = longline.make_vec("backpack", 3, **OPTIONS | options)
    obs, info = envs.reset(options={"instance": np.array([2, 0, 1])})
    assert info["instance"].tolist() == [2, 0, 1]
    assert envs.game_spec.unpack(obs)["free"].sum((1, 2)).tolist() == [100, 9, 81]
    some = np.array([False, True, True])
    assert envs.reset(options={"instance": 1, "reset_mask": some})[1]["instance"].tolist() == [2, 1, 1]
    any_one = envs.reset(seed=4)[1]["instance"]
    assert envs.reset(seed=4, options={"instance": [None, -1, 0]})[1]["instance"].tolist() == [*any_one[:2], 0]
    assert_equal(trace(pickle.loads(pickle.dumps(envs)), 9, None), trace(envs, 9, None))


def test_a_single_env_chooses_its_instance():
    env = longline.make("backpack", **OPTIONS)
    assert [env.reset(options={"instance": i})[1]["optimum"] for i in range(3)] == [600, 1800, 2000]


@pytest.mark.parametrize(
    ("config", "instance", "words"),
    [
        ({"instances": INSTANCES}, 3, r"has in its split \(0, 1, 2\)"),
        ({"instances": INSTANCES}, [0], "one for each of the 2 envs"),
        ({"instances": INSTANCES}, 0.5, "whole number"),
        ({"instances": TRAIN_AND_TEST, "split": "train"}, [0, 1], r"instance is 1, .* split \(0\)"),
        ({}, 0, "this one has none"),
    ],
)
def test_a_bad_choice_changes_nothing(config, instance, words):
    envs = longline.make_vec("backpack", 2, config=config)
    before, _ = envs.reset(seed=0)
    with pytest.raises(longline.LonglineError, match=words):
        envs.reset(options={"instance": instance})
    assert_equal(envs.observe()[0], before)


def test_solve_gives_what_the_command_prints():
    path = ROOT / "docs" / "samples" / "cutting.txt"
    assert longline.solve(path, number=2) == json.loads(longline_says("solve", path, "--instance=2", "--json"))
    dominoes = {"board": ["#" * 10] * 8, "pieces": [{"shape": ["##"], "count": np.int64(40)}]}
    assert longline.solve(dominoes, count=True)["count"] == 1_031_151_241
    assert not longline.solve(dominoes, budget=5)["proved"]
    with pytest.raises(longline.LonglineError, match="has no"):
        longline.solve({"board": ["#"]})


def test_evaluate_leaves_out_a_gap_that_is_not_proved(serve):
    config = {"source": "planted", "width": 10, "height": 10}
    assert longline.evaluate("contact", "backpack", config=config, games=4).gap > 0
    with pytest.warns(UserWarning, match="could not prove 4 of the 4 optima"):
        result = longline.evaluate("contact", "backpack", config=config, games=4, url=serve("--max-nodes=9").url)
    assert result.gap is None
    assert result.mean_score > 80
