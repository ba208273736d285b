"""Any player can be asked what it makes of a position."""

import json
import pickle
import urllib.request

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal
from support import GAMES, SHORT, highest, listening, remembering, scatter, trace

import longline

TWO = {"players": 2}


def midway(game, num_envs=8, steps=25, **options):
    envs = longline.make_vec(game, num_envs, **{"config": SHORT[game], "seed": 0} | options)
    for _ in range(steps):
        envs.step(envs.suggest())
    return envs


CASES = [(game, player) for game in GAMES for player in ("random", "heuristic", "mcts:sims=40", scatter)]
CASES += [(game, player) for game in GAMES[:3:2] for player in ("expert:temperature=1", "mcts:net=expert,sims=20")]


@pytest.mark.parametrize(("game", "player"), CASES)
def test_analyze_agrees_with_suggest_and_probabilities(game, player):
    envs = longline.make_vec(game, 6, config=SHORT[game], seed=0)
    for _ in range(12):
        mask, a = envs.observe()[1]["action_mask"], envs.analyze(player)
        assert_equal(a.action, envs.suggest(player))
        assert_equal(a.probabilities, envs.probabilities(player))
        assert_allclose(a.probabilities.sum(1), 1, 1e-5)
        assert not a.probabilities[mask == 0].any()
        if player == "random":
            assert_allclose(a.probabilities, mask / mask.sum(1, keepdims=True))
        elif "temperature" not in str(player):
            assert_equal(a.probabilities.argmax(1), a.action)
        if "mcts" in str(player):
            assert_equal(np.isnan(a.action_values), a.visits == 0)
            assert_equal(a.value, a.action_values[range(6), a.action])
            assert not a.visits[mask == 0].any()
        else:
            assert a.visits is a.action_values is None
        envs.step(a.action)


@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_a_networks_value_is_that_of_its_rollouts(game):
    envs = midway(game, 64, autoreset="same_step")
    value, rollout = envs.analyze("expert").value, envs.rollout("expert", 1)
    assert_equal(value, np.where(rollout.free[0], rollout.value[0], np.nan))


@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_the_experts_values_predict_the_winner_better_than_the_score(game):
    envs = longline.make_vec(game, 400, config=TWO, opponents="expert", autoreset="disabled", seed=0)
    values, leads, won = [], [], np.zeros(400)
    done, info = np.zeros(400, bool), envs.observe()[1]
    while not done.all():
        values.append((a := envs.analyze("expert")).value)
        leads.append(info["score"][:, 0] - info["score"][:, 1])
        _, reward, terminated, truncated, info = envs.step(a.action)
        won, done = won + reward, terminated | truncated
    known = ~np.isnan(values)
    by_value, by_score = (np.corrcoef(np.array(x)[known], (known * won)[known])[0, 1] for x in (values, leads))
    assert by_value > by_score + 0.05


def test_a_searchs_values_are_on_its_networks_scale():
    envs = midway("fleet", 48, 40, config=TWO, opponents="expert")
    searched, own = envs.analyze("mcts:net=expert,sims=30,horizon=2").value, envs.analyze("expert").value
    assert np.nanmean(np.abs(searched - own)) < 0.4 * np.nanstd(own)


def test_a_plain_searchs_value_is_the_score_to_come():
    instance = {"board": ["###"], "pieces": [{"shape": ["#"]}, {"shape": ["#"]}, {"shape": ["##"], "value": 5}]}
    env = longline.make("backpack", config={"instances": [instance]})
    env.step(env.game_spec.action("place 0 0 0"))
    a = env.analyze("mcts")
    assert (a.action, a.value, a.action_values[0], np.nanmax(a.action_values[1:])) == (0, 5, 5, 1)


def test_a_search_without_enough_simulations_is_sure_of_the_fast_bots_action():
    envs = midway("fleet")
    assert_equal(envs.probabilities("mcts:sims=1"), envs.probabilities("heuristic"))


@pytest.mark.parametrize("player", ["expert", "mcts:sims=10", highest])
def test_a_finished_env_has_a_sure_pass_and_no_value(player):
    envs = longline.make_vec("fleet", 2, config=TWO, autoreset="disabled", on_illegal="forfeit", seed=0)
    envs.step(envs.observe()[1]["action_mask"].argmin(1), only=np.array([True, False]))
    a = envs.analyze(player)
    assert (a.action[0], a.probabilities[0, 0], np.isnan(a.value[0])) == (0, 1, True)
    assert np.isnan(a.value[1]) == callable(player)


def test_json_and_several_servers_give_the_same_analysis(serve):
    servers = serve(), serve()
    whole, split = (midway("fleet", 5, url=url) for url in (servers[0].url, [one.url for one in servers]))
    for player in scatter, "mcts:sims=20":
        assert_equal(vars(split.analyze(player)), want := vars(whole.analyze(player)))
    with urllib.request.urlopen(f"{servers[0].url}/v1/envs/{whole.session_id}/analyze?bot=mcts:sims=20") as reply:
        said = json.loads(reply.read(), parse_constant=pytest.fail)
    assert_equal({name: np.array(said[name], array.dtype) for name, array in want.items()}, want)


def test_a_function_that_is_asked_sees_what_the_caller_does():
    envs = midway("fleet", scaled=True, dict_obs=True, opponents=lambda obs, mask: highest(obs, mask))
    obs, info = envs.observe()

    def asked(seen, mask, env_ids):
        assert_equal((seen, mask, env_ids), (obs, info["action_mask"], range(8)))
        return envs.suggest()

    assert_equal(envs.suggest(asked), envs.suggest())


@pytest.mark.parametrize(
    ("function", "words"),
    [(remembering, "takes first"), (listening, "takes events"), (lambda obs, mask: mask.argmin(1), "is illegal now")],
)
def test_a_function_that_cannot_advise_is_told_why(function, words):
    with pytest.raises(longline.LonglineError, match=words):
        midway("fleet").suggest(function)


def test_a_function_plays_a_rollout():
    rollout = midway("fleet", autoreset="same_step").rollout(scatter, 30)
    assert_equal(rollout.played, scatter(rollout.obs, rollout.mask)[:-1])
    assert not rollout.log_prob.any()
    with pytest.raises(longline.LonglineError, match="a function has no temperature"):
        midway("fleet", autoreset="same_step").rollout(scatter, 1, 0)


def test_a_padded_function_sees_few_shapes_and_plays_as_it_did():
    shapes = set()

    def compiled(obs, mask, env_ids, first):
        shapes.add((obs.shape, mask.shape, env_ids.shape, first.shape))
        return remembering(obs, mask, env_ids, first)

    padded, plain = (
        longline.make_vec("fleet", 4096, opponents=one) for one in (longline.padded(compiled), remembering)
    )
    assert_equal(trace(padded, 12), trace(plain, 12))
    assert 5 < len(shapes) <= 13


def test_a_padded_function_is_pickled_named_and_rated_as_itself():
    envs = longline.make_vec("auction", 3, opponents=longline.padded(scatter), record=1)
    assert_equal(trace(pickle.loads(pickle.dumps(envs)), 4), trace(envs, 4))
    assert envs.transcripts()[0]["agents"][1] == "scatter"
    assert longline.nash_conv(longline.padded(highest), "auction", dict_obs=True) == longline.nash_conv(
        highest, "auction"
    )
    with pytest.raises(longline.LonglineError, match="cannot be padded"):
        longline.padded(listening)


@pytest.mark.parametrize("player", ["random", highest])
def test_an_episode_that_was_cut_short_can_still_be_analyzed(player):
    envs = midway("fleet", 32, 1, autoreset="disabled", max_episode_steps=1)
    mask, actions = envs.observe()[1]["action_mask"], envs.analyze(player).action
    assert mask[range(32), actions].all()
    assert actions.any()
