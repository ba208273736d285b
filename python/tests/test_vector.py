import copy
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_equal
from support import GAMES, MODES, SHORT, highest, longline_says, run_example, scatter, trace

import longline


@pytest.mark.parametrize("num_envs", [2, 2048])
def test_arrays_that_were_returned_never_change_and_are_writable(num_envs):
    envs = longline.make_vec("fleet", num_envs, opponents=None, config={"reward": "score"})
    obs, info = envs.reset(seed=0)
    *arrays, info = envs.step(highest(obs, info["action_mask"]))
    kept = [*arrays, *info.values()]
    before = copy.deepcopy(kept)
    trace(envs, 3, None)
    assert_equal(kept, before)
    assert all(array.flags.writeable for array in kept)
    assert info["action_mask"].dtype == np.int8


@pytest.mark.parametrize("opponents", [None, highest])
@pytest.mark.parametrize("num_envs", [2, 300])
def test_reused_buffers_and_async_steps_give_the_same_frames(num_envs, opponents):
    options = {"seed": 0, "opponents": opponents, "config": SHORT["kalapaniikki"], "autoreset": "same_step"}
    plain, fast = (longline.make_vec("kalapaniikki", num_envs, copy=own, **options) for own in (True, False))
    obs, info = plain.observe()
    for _ in range(60):
        actions = scatter(obs, info["action_mask"])
        fast.step_async(actions)
        with pytest.raises(longline.LonglineError, match="step_wait first"):
            fast.draw()
        obs, *_, info = result = plain.step(actions)
        other = fast.step_wait()
        assert_equal(list(other[4].pop("final_obs", [])), list(info.pop("final_obs", [])))
        assert_equal(other, result)
    with pytest.raises(longline.LonglineError, match="step_async first"):
        fast.step_wait()


@pytest.mark.parametrize("opponents", ["heuristic", None, highest])
def test_rewards_sum_to_the_score(opponents):
    seat = 1 if opponents else 0
    envs = longline.make_vec("fleet", 32, opponents=opponents, seat=seat, config=SHORT["fleet"], autoreset="disabled")
    obs, info = envs.reset(seed=0)
    own, by_seat, done = np.zeros(32), np.zeros((32, 2)), np.zeros(32, bool)
    while not done.all():
        actor = info["player"]
        obs, reward, done, _, info = envs.step(scatter(obs, info["action_mask"]))
        assert_equal(reward, info["rewards"][np.arange(32), actor])
        own, by_seat = own + reward, by_seat + info["rewards"]
    assert_equal(by_seat, info["score"])
    assert opponents is None or (own == info["score"][:, 1]).all()


@pytest.mark.parametrize(
    ("last", "words"),
    [
        ([33], r"env 7: action 33 \(trade\) is illegal"),
        ([-1], "env 7: action -1 is out of range"),
        ([80], "env 7: action 80 is out of range"),
        ([2**32 + 1], "env 7: action 4294967297"),
        ([2**70], "env 7: the action is 1180591620717411303424"),
        ([1.5], "env 7: the action is 1.5"),
        ([None], "env 7: the action is None"),
        ([], "actions has 7 entries, but there are 8 envs"),
    ],
)
@pytest.mark.parametrize("servers", [0, 2])
def test_a_bad_action_is_named_and_moves_no_env(last, words, servers, serve):
    envs = longline.make_vec("fleet", 8, url=[serve().url for _ in range(servers)] or None)
    before = envs.reset(seed=0)
    for actions in [0] * 7 + last, np.array([0] * 7 + last):
        with pytest.raises(longline.LonglineError, match=words):
            envs.step(actions)
    assert_equal(envs.observe(), before)
    envs.close()


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"game": "chess"}, "unknown_game", "chess"),
        ({"config": {"players": 5}}, "invalid_config", "players is 5"),
        ({"config": {"colour": 1}}, "invalid_config", "colour"),
        ({"config": {"content": "absent.yaml"}}, "invalid_config", "absent.yaml"),
        ({"opponents": "genius"}, "unknown_bot", "genius"),
        ({"opponents": [highest, "genius", "random"]}, "unknown_bot", "genius"),
        ({"opponents": []}, "invalid_request", "opponents is"),
        ({"opponents": [highest, None, None]}, "invalid_request", "opponents is"),
        ({"players": 3}, "invalid_request", "players is no option here.*config="),
        ({"num_envs": 0}, "invalid_request", "num_envs is 0"),
        ({"seed": -1}, "invalid_request", "seed -1"),
        ({"autoreset": "never"}, "invalid_request", "never"),
        ({"url": "ftp://localhost"}, "invalid_request", "url must be"),
    ],
)
def test_bad_options_raise_one_readable_error(options, code, words):
    with pytest.raises(longline.LonglineError, match=words) as caught:
        longline.make_vec(**{"game": "fleet", **options})
    assert caught.value.code == code


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_a_python_opponent_gives_the_frames_that_a_bot_does(game, mode):
    options = {"config": SHORT[game], "autoreset": mode, "seat": 1}
    served = longline.make_vec(game, 6, opponents="heuristic", **options)
    hosted = longline.make_vec(game, 6, opponents=lambda obs, mask: hosted.suggest()[moving()], **options)

    def moving():
        return hosted._batch.shards[0].observe()["guests"]

    assert_equal(trace(hosted, 120), trace(served, 120))


def test_python_opponents_and_bots_share_a_table():
    envs = longline.make_vec(
        "fleet", 4, opponents=["random", highest, "heuristic"], seat=2, autoreset="same_step", record=1
    )
    assert sum(frame[2].sum() for frame in trace(envs, 100)[1:]) >= 4
    assert envs.transcripts()[0]["agents"] == ["random", "highest", "caller", "heuristic"]
    with pytest.raises(longline.LonglineError, match="opponent's move"):
        trace(longline.make_vec("fleet", 4, opponents=lambda obs, mask: [33] * len(obs), on_illegal="forfeit"), 5)


@pytest.mark.parametrize("game", GAMES)
def test_a_split_batch_gives_the_same_bytes(game, serve):
    options = {"config": SHORT[game], "autoreset": "same_step"}
    split = longline.make_vec(game, 7, url=[serve().url, serve().url], **options)
    assert_equal(trace(split, 80, 2**64 - 2), trace(longline.make_vec(game, 7, **options), 80, 2**64 - 2))
    split.close()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
@pytest.mark.parametrize("opponents", ["random", None, highest])
def test_a_copy_in_mid_auction_has_the_same_future(clone, opponents):
    envs = longline.make_vec("fleet", 8, opponents=opponents)
    obs = trace(envs, 1)[-1][0]
    assert envs.game_spec.unpack(obs)["lot"].any()
    twin = clone(envs)
    future = trace(twin, 150, None)
    twin.close()
    assert_equal(trace(envs, 150, None), future)


def test_a_pickle_holds_no_token(serve):
    envs = longline.make_vec("fleet", url=serve("--token=hush-hush").url, token="hush-hush")
    data = pickle.dumps(envs)
    assert b"hush-hush" not in data
    assert_equal(pickle.loads(data).observe(), envs.observe())


def test_fields_and_actions_by_name():
    env = longline.make("fleet", opponents=None, scaled=True, dict_obs=True)
    spec, (obs, _) = env.game_spec, env.reset(seed=0)
    assert obs in env.observation_space
    assert spec.unpack(obs["observation"] * spec.high)["hand"] == pytest.approx([1] * 6)
    obs = env.step(spec.action(spec.legal(obs["action_mask"])[1]))[0]
    assert spec.legal(obs["action_mask"])[-1] == "bid 11"


def test_configs_and_content_come_from_files(tmp_path):
    (tmp_path / "cards.YAML").write_bytes("\ufeffBoats:\r\n  tuna: {cash: 5}\r\n".encode())
    (tmp_path / "config.json").write_text(json.dumps({"players": 2, "content": "cards.YAML"}), "utf-16")
    for config in tmp_path / "config.json", {"players": np.int64(2), "content": tmp_path / "cards.YAML"}:
        env = longline.make("fleet", config=config, opponents=None)
        assert env.game_spec.unpack(env.reset()[0])["funds"] == 13


def test_the_first_reset_keeps_the_seed_of_creation():
    env, wanted = longline.make("kalapaniikki", seed=5), longline.make("kalapaniikki").reset(seed=5)[0]
    assert_equal(env.reset()[0], wanted)
    assert (env.reset()[0] != wanted).any()


def test_evaluate_has_the_intervals_of_the_arena():
    ours = longline.evaluate("heuristic", "kalapaniikki", games=8, config={"players": 2})
    theirs = json.loads(longline_says("arena", "kalapaniikki", "heuristic", "random", "--games=8", "--json"))["bots"][0]
    assert ours.win_rate == theirs["win_rate"] == 1
    assert ours.ci95 == pytest.approx(theirs["ci95"], abs=1e-12)


def test_evaluate():
    even = longline.evaluate(highest, "fleet", opponents=highest, games=300, config={"players": 3, "reward": "score"})
    assert even.win_rate == pytest.approx(1 / 3), "the same policy in every seat of the same deals"
    strong = longline.evaluate("heuristic", "kalapaniikki", games=200, config={"players": 2})
    assert 0.95 < strong.ci95[0] < strong.win_rate <= strong.ci95[1]
    assert longline.evaluate("optimal", "backpack", games=200).gap == 0
    packer = longline.evaluate(highest, "backpack", games=200)
    assert 0 < packer.gap_ci95[0] < packer.gap < packer.gap_ci95[1]


@pytest.mark.parametrize("game", ["fleet", "backpack"])
def test_transcripts_become_the_arrays_that_were_played(game, tmp_path):
    envs = longline.make_vec(game, opponents=None, config=SHORT[game], record=1, autoreset="disabled")
    frames = trace(envs, 300)
    (tmp_path / "games.jsonl").write_text(json.dumps(envs.transcripts()[0]))
    arrays = longline.load_transcripts(tmp_path / "games.jsonl")
    moves = len(arrays["action"])
    assert_equal(arrays["obs"], [frame[0][0] for frame in frames[:moves]])
    assert_equal(arrays["action"], scatter(arrays["obs"], arrays["mask"]))
    assert_equal(arrays["reward"], [frame[6][0] for frame in frames[1 : moves + 1]])
    assert_equal(arrays["returns"], arrays["reward"][::-1].cumsum(0)[::-1])
    assert_equal(arrays["game_returns"], frames[-1][5])
    assert "ok: 1 games" in longline_says("replay", "--check", tmp_path / "games.jsonl")


def test_the_numpy_learner_runs():
    assert "steps/s" in run_example("learn.py", "--seconds", 0.3)


def test_evaluate_keeps_the_opponents_in_their_order_round_the_table():
    table, options = (
        [highest, scatter, lambda obs, mask: scatter(obs[:, 1:], mask)],
        {"games": 60, "config": {"players": 3}},
    )
    rates = [longline.evaluate(table[i], "fleet", opponents=(table * 2)[i + 1 : i + 3], **options) for i in range(3)]
    for seat in range(3):
        assert sum(rates[i].by_seat[(seat + i) % 3] for i in range(3)) == pytest.approx(1), "they are the same games"


@pytest.mark.parametrize("dtype", [np.int8, bool, float])
@pytest.mark.parametrize(("width", "legal"), [(5, [1, 3, 4]), (80, [7, 8, 79]), (601, [*range(100, 399), 600])])
def test_random_actions_are_uniform_over_the_legal_ones(width, legal, dtype):
    mask = np.isin(np.arange(width), legal).astype(dtype)
    actions = longline.random_actions(np.tile(mask, (2, 50 * len(legal) + 1000, 1)), rng=0)
    counts, mean = np.bincount(actions.ravel(), minlength=width), actions.size / len(legal)
    assert_equal(counts > 0, mask > 0)
    assert counts[legal] == pytest.approx(mean, abs=4.5 * mean**0.5)
    assert longline.random_actions(mask).item() in legal


def test_hints_in_a_new_batch_are_for_the_callers_seat():
    envs, twin = (longline.make_vec("kalapaniikki", 16, opponents=highest, seed=0) for _ in range(2))
    twin.reset()
    assert_equal([envs.menu(), envs.suggest()], [twin.menu(), twin.suggest()])


def test_an_opponents_illegal_action_names_the_env_among_all_servers(serve):
    def slips(obs, mask, env_ids):
        return np.where(env_ids == 6, 80, highest(obs, mask))

    envs = longline.make_vec("fleet", 8, config=SHORT["fleet"], opponents=slips, url=[None, serve().url])
    with pytest.raises(longline.LonglineError, match=r"^env 6: on an opponent's move, .*repeat the call"):
        trace(envs, 5)
    envs.close()


def test_a_fork_with_a_higher_limit_plays_on():
    envs = longline.make_vec("fleet", 2, autoreset="disabled", max_episode_steps=3)
    assert trace(envs, 3)[-1][3].all()
    assert [trace(envs.fork(max_episode_steps=limit), 1, None)[-1][3].any() for limit in (3, 50)] == [True, False]


def test_each_flag_in_info_is_an_array_of_its_own():
    _, info = longline.make_vec("auction", 3).reset(seed=0)
    info["_score"][:] = False
    assert info["_player"].all()
