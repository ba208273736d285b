"""A rollout is what stepping with its actions gives."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal
from support import GAMES, SHORT, highest, trace

import longline
from longline._client.shard import Shard

EXTRAS = ["state", "events"]


def envs_of(game, n=5, **options):
    options = {"config": SHORT[game], "opponents": None, "autoreset": "same_step", "seed": 4, **options}
    return longline.make_vec(game, n, **options)


def stepped(envs, played, teacher="heuristic"):
    """Takes the actions one by one, and returns what a bot's rollout would hold."""
    (obs, info), rows = envs.observe(), {}

    def note(**columns):
        for name, column in columns.items():
            rows.setdefault(name, []).append(column)

    for actions in [*played, None]:
        mask = info["action_mask"] == 1
        note(obs=obs, mask=mask, free=mask.sum(1) > 1, **{name: info[name] for name in ("player", *EXTRAS)})
        if actions is not None:
            note(taught=envs.suggest(teacher))
            obs, _, terminated, truncated, info = envs.step(actions)
            note(terminated=terminated, truncated=truncated, **{n: info[n] for n in ("rewards", "score", "winners")})
    return rows


@pytest.mark.parametrize("way", ["local", "http", "split"])
@pytest.mark.parametrize("game", GAMES)
def test_a_rollout_equals_stepping_with_its_actions(game, way, serve, monkeypatch):
    monkeypatch.setenv("LONGLINE_TRANSPORT", way.replace("split", "local"))
    envs = envs_of(game, extras=EXTRAS, url=[serve().url, None] if way == "split" else None)
    twin = envs_of(game, extras=[*EXTRAS, "winners"])
    assert_equal(trace(envs, 2), trace(twin, 2))
    for _ in range(2):
        rollout = envs.rollout("random", 70, teacher="heuristic")
        want = stepped(twin, rollout.played)
        assert_equal({name: list(getattr(rollout, name)) for name in want}, want)
        assert_equal(rollout.action, rollout.played)
        assert (rollout.value.any(), rollout.log_prob.any()) == (False, False)
    assert rollout.done.any()
    assert_equal(envs.step(actions := twin.suggest())[:4], twin.step(actions)[:4])
    envs.close()


@pytest.mark.parametrize("temperature", [0, 1, 2.5])
@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_a_networks_rollout_has_its_choices_and_their_chances(game, temperature):
    envs, twin = (envs_of(game, 70) for _ in range(2))
    rollout, bot = envs.rollout("expert", 40, temperature, "heuristic"), f"expert:temperature={temperature}"
    for t, played in enumerate(rollout.played):
        obs, info = twin.observe()
        stand_for = np.where(info["action_mask"], np.arange(info["action_mask"].shape[1]), -1)
        obs, stand_for = twin.menu() if game == "kalapaniikki" else (obs, stand_for)
        assert_equal([rollout.obs[t], rollout.mask[t]], [obs, stand_for >= 0])
        assert_equal([played, stand_for[np.arange(70), rollout.action[t]]], [twin.suggest(bot)] * 2)
        assert_allclose(np.exp(rollout.log_prob[t]), twin.probabilities(bot)[np.arange(70), played], 1e-5)
        offered = stand_for == twin.suggest()[:, None]
        assert_equal(rollout.taught[t], np.where(offered.any(1), offered.argmax(1), -1))
        twin.step(played)
    assert_equal(rollout.free, rollout.mask.sum(2) > 1)
    assert_equal(rollout.value != 0, rollout.free)


def test_against_a_function_python_takes_the_steps_and_gives_the_same_arrays():
    def as_heuristic(obs, mask):
        return hosted.suggest()[hosted._batch.shards[0].observe()["guests"]]

    served, hosted = (envs_of("fleet", opponents=one, extras=EXTRAS) for one in ("heuristic", as_heuristic))
    ours, theirs = (vars(envs.rollout("expert", 90, teacher="random")) for envs in (hosted, served))
    assert_equal(ours, theirs)
    assert theirs["winners"].any()
    assert [getattr(a, "dtype", None) for a in ours.values()] == [getattr(a, "dtype", None) for a in theirs.values()]


def test_a_rollout_whose_reply_was_lost_is_played_once(monkeypatch):
    envs, twin = envs_of("fleet"), envs_of("fleet")
    with monkeypatch.context() as patch:
        patch.setattr(Shard, "rollout", lambda *args, rollout=Shard.rollout: rollout(*args) and 1 / 0)
        with pytest.raises(ZeroDivisionError):
            envs.rollout("expert", 8)
    with pytest.raises(longline.LonglineError, match="copied amid an interrupted call"):
        pickle.loads(pickle.dumps(envs)).rollout("expert", 8)
    with pytest.raises(longline.LonglineError, match="go on with observe"):
        envs.rollout("expert", 7)
    for _ in range(2):
        assert_equal(vars(envs.rollout("expert", 8)), vars(twin.rollout("expert", 8)))


@pytest.mark.parametrize("before", [0, 1])
def test_a_step_after_a_lost_rollout_is_not_played_on_positions_that_nobody_saw(before, monkeypatch):
    envs = envs_of("auction")
    for _ in range(before):
        envs.rollout("random", 3)
    monkeypatch.setattr(Shard, "rollout", lambda *args, rollout=Shard.rollout: rollout(*args) and 1 / 0)
    with pytest.raises(ZeroDivisionError):
        envs.rollout("random", 8)
    with pytest.raises(longline.LonglineError, match="go on with observe"):
        envs.step([0] * 5)


def test_a_users_network_is_sent_and_its_rollout_can_be_changed_and_kept():
    spec = (envs := envs_of("auction")).game_spec
    network = longline.Network("auction", [(np.zeros((len(spec.actions), spec.obs_size)), None)])
    rollout = envs.rollout(network, 3)
    rollout.obs += 1
    assert_allclose(rollout.log_prob, -np.log(rollout.mask[:-1].sum(2)), 1e-6)
    assert not rollout.value.any()
    assert_equal(vars(pickle.loads(pickle.dumps(rollout))), vars(rollout))


@pytest.mark.parametrize(
    ("options", "arguments", "words"),
    [
        ({"autoreset": "next_step"}, ["random", 2], "needs autoreset same_step"),
        ({"max_episode_steps": 9, "opponents": highest}, ["random", 2], "cannot have max_episode_steps"),
        ({}, ["random", 0], "steps is 0"),
        ({}, ["expert", 2, np.nan], "temperature is nan"),
        ({}, [7, 2], "must be a bot, a PyTorch module or a function"),
    ],
)
def test_a_refused_rollout_moves_nothing(options, arguments, words):
    envs, twin = (envs_of("fleet", **options) for _ in range(2))
    with pytest.raises(longline.LonglineError, match=words):
        envs.rollout(*arguments)
    assert_equal(trace(envs, 2, None), trace(twin, 2, None))
