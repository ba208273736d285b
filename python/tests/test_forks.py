"""Forks, partial steps, views and names."""

import json
import pickle
import re
from urllib.request import urlopen

import numpy as np
import pytest
from numpy.testing import assert_equal
from support import GAMES, SHORT, highest, run_example, trace

import longline


@pytest.mark.parametrize("options", [{}, {"opponents": highest, "autoreset": "same_step"}, {"max_episode_steps": 9}])
@pytest.mark.parametrize("game", GAMES)
def test_a_fork_has_the_future_of_the_envs_that_it_copies(game, options):
    envs, order = longline.make_vec(game, 3, config=SHORT[game], **options), [2, 0, 2, 1]
    trace(envs, 13)
    forks = envs.fork(order)
    assert forks.observe()[0] in forks.observation_space
    for ours, theirs in zip(trace(forks, 40, None), trace(envs, 40, None), strict=True):
        assert_equal(ours[:7], [column[order] for column in theirs[:7]])


def test_a_split_batch_forks_as_a_whole_one_does(serve):
    urls = [serve().url, serve().url]
    whole, split = (longline.make_vec("fleet", 4, seed=0, extras="state", url=url) for url in (None, urls))
    forks = [envs.fork([3, 0, 1, 2], redraw=True, seed=5, opponents=None) for envs in (whole, split)]
    assert_equal(*(trace(one, 30, None) for one in forks))
    assert len(split.session_id) == 2


def test_redrawn_copies_differ_only_in_what_the_seat_cannot_see():
    env = longline.make("fleet", config={"players": 2}, opponents="heuristic", scaled=True, render_mode="ansi")
    obs, _ = env.reset(seed=0)
    for _ in range(25):
        obs, *_ = env.step(env.suggest())
    forks = env.fork(50, redraw=True, seed=1, extras=["state"], opponents=None)
    seen, info = forks.observe()
    assert (seen == obs).all()
    assert len(np.unique(forks.game_spec.unpack_state(info["state"])["seat1_hand"], axis=0)) > 2
    assert_equal(env.fork(1, redraw=True, seed=8, extras="state").observe()[1]["state"][0], info["state"][7])
    assert forks.render()[0] == env.render()
    env.close()
    assert_equal(trace(pickle.loads(pickle.dumps(forks)), 5, None), trace(forks, 5, None))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"indices": [0, 2]}, r"indices\[1\] is 2"),
        ({"indices": []}, "one or more"),
        ({"indices": [True, False]}, "one or more"),
        ({"seed": 1}, "needs redraw"),
        ({"config": {}}, "no option here"),
        ({"autoreset": "never"}, "must be one of"),
    ],
)
def test_a_bad_fork_is_refused(arguments, words):
    with pytest.raises(longline.LonglineError, match=words):
        longline.make_vec("fleet", 2).fork(**arguments)


@pytest.mark.parametrize("opponents", [None, highest])
def test_only_leaves_the_other_envs_alone(opponents):
    envs = longline.make_vec("fleet", 2, opponents=opponents, seed=0)
    before, _ = envs.observe()
    obs, *_ = envs.step([0, -1], only=[True, False])
    assert (obs != before).any(1).tolist() == [True, False]
    with pytest.raises(longline.LonglineError, match="only must be 2 bools"):
        envs.step([0, 0], only=[1])


def test_a_view_shows_another_seat_and_moves_nothing():
    env = longline.make("auction", opponents=None, seed=3)
    obs, info = env.observe(player=1)
    assert (info["player"], env.game_spec.unpack(obs)["seat"], info["action_mask"].sum()) == (1, 1, 1)
    assert env.action_masks().all()
    with pytest.raises(longline.LonglineError, match="player"):
        env.observe(player=2)


def test_a_session_has_its_id_and_its_name(serve):
    url = serve().url
    envs = longline.make_vec("auction", url=url, name="a run")
    others = pickle.loads(pickle.dumps(envs)), envs.fork(name="its fork")
    with urlopen(f"{url}/v1/envs") as reply:
        names = {one["id"]: one["name"] for one in json.load(reply)["envs"]}
    assert [names[one.session_id] for one in (envs, *others)] == ["a run", "a run", "its fork"]


def test_the_search_example_beats_random():
    printed = run_example("search.py", "--games", 2, "--playouts", 32, "--opponent", "random")
    assert re.search(r"won 2 of 2", printed)


def test_an_opponents_memory_is_not_lent_to_a_fork():
    env = longline.make("auction", opponents=lambda obs, mask, first: highest(obs, mask), seed=0)
    with pytest.raises(longline.LonglineError, match="a function with a memory"):
        env.fork(1)
    assert env.fork(1, opponents=highest, autoreset=None, max_episode_steps=2).num_envs == 1


def test_an_episode_that_is_over_is_not_redrawn():
    env = longline.make("auction", opponents=highest)
    env.reset(seed=0)
    obs, _, over, *_ = env.step(1)
    assert over
    assert (env.fork(6, redraw=True, seed=0).observe()[0] == obs).all()
