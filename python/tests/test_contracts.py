"""What the libraries, and their users, expect beyond the libraries' own checks."""

import copy
import inspect
import pickle
import re
from functools import partial
from importlib.metadata import requires
from pathlib import Path

import cloudpickle
import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AsyncVectorEnv, AutoresetMode
from numpy.testing import assert_equal
from pettingzoo.test import api_test, render_test
from support import SHORT, highest, scatter, trace

import longline

FLEET = "longline/Fleet-v0"


def test_copies_of_an_env_that_was_never_seeded_or_reset_play_different_games():
    data = pickle.dumps(longline.make("kalapaniikki"))
    assert len({pickle.loads(data).reset()[0].tobytes() for _ in range(4)}) == 4
    data = pickle.dumps(longline.make("kalapaniikki", seed=1))
    assert len({pickle.loads(data).reset()[0].tobytes() for _ in range(4)}) == 1


@pytest.mark.parametrize("make", [longline.make, longline.make_vec, longline.pettingzoo.env])
def test_an_unknown_reset_option_gets_a_warning_at_the_users_line(make):
    with pytest.warns(UserWarning, match="no option 'reset_masks'") as caught:
        make("fleet").reset(options={"reset_masks": [True]})
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"game": "backpack", "config": {"width": 10}}, 'no effect with the source "day"'),
        ({"opponents": None, "seat": 1}, "seat has no effect"),
        ({"token": "t"}, "token has no effect"),
        ({"autoreset": "disabled", "autoreset_mode": "same_step"}, "autoreset='disabled' is ignored"),
    ],
)
def test_an_option_without_effect_gets_a_warning(options, words):
    with pytest.warns(UserWarning, match=words):
        longline.make_vec(**{"game": "fleet", **options})


def test_a_file_with_a_key_without_effect_gets_one_warning(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "x.json").write_text('{"board": ["##"], "pieces": [{"shape": ["#"]}]}')
    with pytest.warns(UserWarning, match="beside instances") as caught:
        assert longline.make("backpack", config={"instances": "~/x.json", "width": 9}).game_spec.max_score == 1
    assert len(caught) == 1


def test_a_game_without_winners_has_no_win_rate():
    result = longline.evaluate("random", "backpack", games=4)
    assert np.isnan([result.win_rate, *result.ci95, *result.by_seat]).all()
    assert "win" not in str(result)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_no_pickle_of_a_registered_env_holds_its_token(make, serve):
    env = make(FLEET, url=serve("--token=hush-hush").url, token="hush-hush")
    assert env.spec.id == FLEET
    assert b"hush-hush" not in pickle.dumps(env)
    make(env.spec).close()
    env.close()


@pytest.mark.parametrize(("mode", "context"), [("sync", None), ("async", "fork"), ("async", "spawn")])
def test_no_pickle_of_gymnasiums_own_vectors_holds_the_token(mode, context, serve):
    options = {"url": serve("--token=hush-hush").url, "token": "hush-hush"}
    envs = gymnasium.make_vec(FLEET, 2, mode, vector_kwargs={"context": context} if context else {}, **options)
    assert len(envs.reset(seed=0)[0]) == 2
    assert "hush-hush" not in repr(envs.spec)
    envs.env_fns = [*envs.env_fns]  # an old Gymnasium keeps a generator, which no pickle takes
    assert b"hush-hush" not in cloudpickle.dumps(envs if mode == "sync" else (envs.spec, envs.env_fns))
    envs.close()


def test_a_row_without_a_legal_action_is_named():
    with pytest.raises(longline.LonglineError, match="row 1 of the masks has no legal action"):
        longline.random_actions(np.array([[0, 1], [0, 0], [1, 0]]))


def test_a_plain_install_has_all_that_check_env_needs():
    assert any(re.fullmatch(r"pillow[^;]*", line) for line in requires("longline"))


@pytest.mark.filterwarnings("ignore::UserWarning")  # Gymnasium logs the worker's error
def test_an_error_keeps_its_code_across_processes():
    envs = AsyncVectorEnv([partial(longline.make, "fleet")], context="spawn")
    envs.reset(seed=0)
    with pytest.raises(longline.LonglineError, match=r"\(trade\) is illegal") as caught:
        envs.step([33])
    assert caught.value.code == "illegal_action"
    envs.close(terminate=True)


def test_an_unknown_option_is_also_pythons_usual_error():
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as caught:
        gymnasium.make(FLEET, frameskip=1)
    assert caught.value.code == "invalid_request"


@pytest.mark.parametrize("number", [np.int64, np.uint8, np.int8, np.array])
def test_numpys_numbers_are_taken_wherever_pythons_are(number, serve):
    def run(n):
        options = {
            "seat": n(1),
            "record": n(3),
            "timeout": n(60),
            "config": {"players": n(2)},
            "url": [serve().url] * 2,
        }
        envs = longline.make_vec("fleet", n(100), seed=n(120), max_episode_steps=n(100), **options)
        frames = envs.reset(seed=n(127)), envs.np_random.random(), envs.reset(seed=[n(5)] * 100)
        drawn = envs.draw("text", n(99), n(0))
        envs.close()
        return frames, drawn, longline.evaluate("random", "fleet", games=n(127), seed=n(1))

    assert_equal(run(number), run(int))


@pytest.mark.parametrize("opponents", ["heuristic", None, highest])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_max_episode_steps_equals_gymnasiums_time_limit(mode, opponents):
    options = {"max_episode_steps": 10, "opponents": opponents, "config": SHORT["fleet"]}
    ours = gymnasium.make_vec(FLEET, 3, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(FLEET, 3, "sync", {"autoreset_mode": mode}, **options)
    obs, info = ours.reset(seed=0)
    assert_equal(obs, theirs.reset(seed=0)[0])
    cuts = 0
    for step in range(45):
        ours = pickle.loads(pickle.dumps(ours)) if step == 15 else ours
        actions = scatter(obs, info["action_mask"])
        (*arrays, info), (*expected, expected_info) = ours.step(actions), theirs.step(actions)
        assert_equal((arrays, info["action_mask"]), (expected, expected_info["action_mask"]))
        assert_equal(list(info.get("final_obs", [])), list(expected_info.get("final_obs", [])))
        obs, cuts = arrays[0], cuts + arrays[3].sum()
        if mode is AutoresetMode.DISABLED and arrays[3].any():
            obs, info = ours.reset(options={"reset_mask": arrays[3]})
            theirs.reset(options={"reset_mask": arrays[3]})
    assert cuts == 12


def test_pettingzoos_render_test(capsys):
    render_test(partial(longline.pettingzoo.env, "fleet"))
    assert "Fleet, round 1" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice on observations
def test_pettingzoo_with_plain_arrays_has_the_mask_in_info():
    plain, usual = (longline.pettingzoo.env("fleet", dict_obs=own, seed=0) for own in (False, True))
    obs, *_, info = plain.last()
    assert_equal({"observation": obs, "action_mask": info["action_mask"]}, usual.last()[0])
    api_test(plain, num_cycles=50)


def test_the_source_of_a_public_class_can_be_shown():
    assert "class VectorEnv" in inspect.getsource(longline.VectorEnv)


def test_a_shallow_copy_shares_the_games():
    envs = longline.make_vec("fleet", 2, seed=0)
    twin = copy.copy(envs)
    frames = trace(twin, 3) + trace(envs, 3, None)[1:]
    assert_equal(frames, trace(longline.make_vec("fleet", 2), 6))


def test_a_step_that_was_sent_uses_up_the_first_seed_and_one_that_was_refused_is_over():
    envs = longline.make_vec("kalapaniikki", seed=5)
    first = envs.observe()[0]
    with pytest.raises(longline.LonglineError, match="out of range"):
        envs.step([-1])
    with pytest.raises(longline.LonglineError, match="no step is under way"):
        envs.step_wait()
    envs.step_async(envs.suggest())
    assert (envs.reset()[0] != first).any()


def test_the_oldest_versions_that_are_tested_are_those_declared():
    def versions(lines, sign):
        found = (re.match(rf"(\w+){sign}([\d.]+)", line) for line in lines)
        return {match[1]: re.sub(r"(\.0)+$", "", match[2]) for match in found if match}

    declared = [line for line in requires("longline") if re.search("^[^;]*$|'test'|'train'", line)]
    assert versions(declared, ">=") == versions(Path(__file__).with_name("oldest.txt").read_text().splitlines(), "==")
