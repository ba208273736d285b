"""Games in words."""

import copy
import pickle
import re

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_equal
from support import SHORT, highest

import longline
from longline import LonglineError, text

DRESSES = [
    "{}",
    "I could pass, or trade.\n\n**{}**\n",
    "<think>pass? bid 1?</think>\n<answer>{}</answer>\nGood luck!",
    "Final answer: $\\boxed{{\\text{{{}}}}}$",
    "```\n{}\n```",
    '{{"move": "{}"}}',
    "1. My move is _{}_.\r\n",
    "<{}>",
]
CONFIGS = [*SHORT.items(), ("backpack", {"order": "free"}), ("boxes", {"order": "free", "lookahead": 2, "items": 9})]


def dressed(name, n):
    name = [name, name.upper(), name.title(), name.replace(" ", "\N{NO-BREAK SPACE} "), name.replace("-", " ")][n % 5]
    return DRESSES[n % len(DRESSES)].format(name)


def listed(prompt):
    """The legal moves as a reader of the prompt would spell them out."""
    for part in re.search("^Legal moves: (.*)", prompt, re.MULTILINE)[1].split(", "):
        first, _, last = part.partition(" to ")
        if not last:
            yield first
            continue
        stem, start = first.rsplit(" ", 1)
        yield from (f"{stem} {n}" for n in range(int(start), int(last.removeprefix(stem)) + 1))


def last_listed(prompts):
    return [[*listed(prompt)][-1] for prompt in prompts]


@pytest.mark.parametrize("autoreset", ["next_step", "same_step"])
@pytest.mark.parametrize(("game", "config"), CONFIGS)
def test_a_game_in_words_equals_the_game_in_numbers(game, config, autoreset):
    options = {"config": config, "autoreset": autoreset, "opponents": "heuristic", "record": 50}
    words, numbers = text.make_vec(game, 3, **options), longline.make_vec(game, 3, **options)
    (prompts, told), (_, info) = words.reset(seed=1), numbers.reset(seed=1)
    rng, ended = np.random.default_rng(0), np.zeros(3, bool)
    for step in range(130):
        for i, mask in enumerate(info["action_mask"]):
            assert told["legal"][i] == numbers.game_spec.legal(mask)
            if ended[i] and autoreset == "next_step":
                assert "ends with a score of" in prompts[i]
            else:
                assert [*listed(prompts[i])] == told["legal"][i]
        actions = longline.random_actions(info["action_mask"], rng)
        prompts, *results, told = words.step([dressed(words.game_spec.actions[a], step + a) for a in actions])
        _, *expected, info = numbers.step(actions)
        assert_equal(results, expected)
        assert_equal(told["score"], info["score"])
        assert not told["unreadable"].any()
        ended = results[1] | results[2]
        for i in np.flatnonzero(ended & (autoreset == "same_step")):
            assert f"Seat 0 ends with a score of {info['score'][i, 0]}." in told["final_obs"][i]
    assert words.transcripts() == numbers.transcripts() != []


@pytest.mark.parametrize(("game", "config"), CONFIGS)
def test_a_redraw_leaves_the_prompts_as_they_are(game, config):
    envs = text.make_vec(game, 8, config=config, opponents=None, autoreset="same_step")
    prompts, _ = envs.reset(seed=2)
    for step in range(60):
        if step % 6 == 0:
            with_other_cards = envs.fork(redraw=True, seed=step)
            assert with_other_cards.observe()[0] == prompts
            assert with_other_cards.fork(redraw=True).observe()[0] == prompts
        prompts = envs.step(envs.suggest("random"))[0]


def test_the_prompts_tell_each_event_once_and_only_a_seats_own_forced_moves():
    env = text.make("fleet", config={"players": 2}, extras=["events"])
    (prompt, info), lines, count, over = env.reset(seed=0), [], 0, False
    while True:
        lines, count = lines + re.findall("^- (.*)", prompt, re.MULTILINE), count + len(info["events"])
        if over:
            break
        prompt, _, over, _, info = env.step(env.suggest())
    assert len(lines) == count > 100
    forced = [line for line in lines if "only legal move" in line]
    assert forced
    assert all(re.match(r"Seat 0 \(you\) (pays|buys no|passes|discards|bids)", line) for line in forced)


def bidding():
    env = text.make("auction", config={"values": 20, "reserve": 2}, record=1)
    return env, env.reset(seed=0)[0]


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("bid 12", "bid 12"),
        ("BID $12!", "bid 12"),
        ("bid12", "bid 12"),
        ("Bid: 12", "bid 12"),
        ("bid \N{FULLWIDTH DIGIT THREE}", "bid 3"),
        ("bid 3\nNo, wait.\npass\nThat is all.", "pass"),
        ("bid 3, yes, bid 3", "bid 3"),
        ("bid 4 (2 less than my value)", "bid 4"),
        ("bid 4\nA by-pass, passing, would be a pass-over.", "bid 4"),
        ("pass\nI chose not to bid. 7 is above my value.", "pass"),
        ("\\boxed{\\text{bid}~\\mathbf{7}}", "bid 7"),
        ("<move>bid <n>7</n></move>", "bid 7"),
    ],
)
def test_a_replys_move_is_in_its_last_line_that_names_one(reply, move):
    env, _ = bidding()
    assert not env.step(reply)[4]["unreadable"]
    assert env.transcripts()[0]["moves"][0] == move


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        *[(r, "no line of it names a move") for r in ("", "bid 120", "bid 2.5", "bid -3", "bid 2,000", "rebid 3", "7")],
        ("pass\nbid 3 or bid 4", 'it names both "bid 3" and "bid 4"'),
        ("pass\nbid 1", '"bid 1" is not legal now'),
    ],
)
def test_an_unreadable_reply_moves_nothing_and_the_third_forfeits(reply, reason):
    env, first = bidding()
    for _ in range(2):
        prompt, reward, over, _, info = env.step(reply)
        assert (reward, over, info["unreadable"]) == (0, False, True)
        assert reason in prompt.splitlines()[0]
        assert prompt.endswith(first)
    assert env.fork().observe()[0] == (first,)
    twin = pickle.loads(pickle.dumps(env))
    assert twin.observe()[0] == prompt
    for one in env, twin:
        prompt, reward, over, _, info = one.step(reply)
        assert (reward, over, info["unreadable"], info["illegal"]) == (-20, True, True, True)
        assert "forfeit" in prompt
    assert env.transcripts()[0]["end"] == "forfeit"
    assert env.reset(seed=0)[0] == first


@pytest.mark.parametrize("autoreset", ["next_step", "same_step"])
def test_each_env_counts_its_own_unreadable_replies_in_a_row(autoreset):
    envs = text.make_vec("fleet", 3, autoreset=autoreset)
    envs.reset(seed=0)
    slips, ends = ["110110", "111000", "000011"], []
    for step in range(6):
        moves = envs.suggest()
        prompts, _, over, _, info = envs.step(["?" if slips[i][step] == "1" else moves[i] for i in range(3)])
        assert info["unreadable"].tolist() == [one[step] == "1" for one in slips]
        for i in np.flatnonzero(~over):
            assert prompts[i].startswith("Your reply") == info["unreadable"][i]
        ends += [(step, i) for i in np.flatnonzero(over)]
    assert ends == [(2, 1)]
    after, info = envs.reset(options={"reset_mask": np.array([True, False, False])})
    assert after[1:] == prompts[1:]
    assert info["unreadable"].tolist() == [False, False, True]


def test_what_is_no_reply_is_refused_and_counts_for_nothing():
    envs = text.make_vec("auction", 2)
    envs.reset(seed=0)
    for replies, words in (["?", 3], "must be a text"), ("ab", "give a list of 2"), (["pass"], "1 replies to 2"):
        for _ in range(3):
            with pytest.raises(LonglineError, match=words):
                envs.step(replies)
    envs.step_async(["?", "pass"])
    assert envs.step_wait()[2].tolist() == [False, True]


def test_names_of_a_users_content_that_differ_only_in_punctuation_are_told_apart():
    content = longline.make("kalapaniikki").game_spec.config["content"]
    for lake, name in zip(content["lakes"], ["Järvi-1", "järvi.1", "Järvi"], strict=True):
        lake["name"] = name
    env = text.make("kalapaniikki", config={"content": content})
    env.reset(seed=0)
    while not env.suggest().startswith("lake"):
        env.step(env.suggest())
    for name in "Järvi-1", "järvi.1", "Järvi":
        assert f"goes to {name}." in copy.deepcopy(env).step(f"**LAKE {name.upper()}**")[0]


def test_gymnasium_accepts_the_env():
    check_env(text.make("fleet"), skip_render_check=True)


def test_split_envs_over_http_give_the_same_prompts(serve):
    pair = [text.make_vec("fleet", 3, opponents=highest, url=url) for url in (None, [serve().url, serve().url])]
    assert pair[0].reset(seed=0)[0] == pair[1].reset(seed=0)[0]
    for _ in range(4):
        replies = ["?", *pair[0].suggest()[1:]]
        assert pair[0].step(replies)[0] == pair[1].step(replies)[0]


@pytest.mark.parametrize("game", SHORT)
def test_a_text_player_plays_as_its_twin_in_numbers_does(game):
    rules = longline.make(game, config=SHORT[game]).game_spec.rules

    def reply(prompts):
        assert all(prompt.startswith(rules) for prompt in prompts)
        return [last_listed([prompt])[0] if "gave no move" in prompt else "Hm." for prompt in prompts]

    player, options = text.player(reply), {"games": 6, "config": SHORT[game]}
    assert str(longline.evaluate(player, game, **options)) == str(longline.evaluate(highest, game, **options))
    assert longline.arena(game, {"it": player}, **options) == longline.arena(game, {"it": highest}, **options)
    against = [str(longline.evaluate("heuristic", game, opponents=one, **options)) for one in (player, highest)]
    assert against[0] == against[1]
    assert (player.replies, player.forfeits) == (2 * player.unreadable, 0)
    assert player.replies > 0


def test_a_text_player_forfeits_from_any_seat(tmp_path):
    mute, options = text.player(lambda prompts: [""] * len(prompts)), {"games": 8, "config": {"players": 2}}
    own = longline.evaluate(mute, "fleet", **options)
    assert (own.win_rate, own.forfeits, mute.forfeits, mute.unreadable) == (0, 8, 8, 24)
    assert "8 of them forfeited" in str(own)
    other = longline.evaluate("random", "fleet", opponents=mute, **options)
    assert (other.win_rate, other.mean_reward, other.forfeits) == (1, 1, 0)
    standings = longline.arena("fleet", {"mute": mute, "bot": "random"}, out=tmp_path / "games.jsonl", **options)
    assert "mute has forfeited 8 games" in str(standings)
    assert [bot["win_rate"] for bot in standings["bots"]] == [0, 1]
    assert (tmp_path / "games.jsonl").read_text().count('"end":"forfeit"') == 8
    assert len(longline.load_transcripts(tmp_path / "games.jsonl")["action"]) > 0


def resign(obs, mask):
    return np.full(len(mask), longline.RESIGN)


def test_an_opponents_resignation_before_the_first_step_survives_a_pickle():
    env = longline.make("auction", opponents=resign, seat=1, config={"reward": "win"})
    env.reset(seed=0)
    for one in pickle.loads(pickle.dumps(env)), env:
        assert one.step(0)[1:3] == (1, True)
    player = text.player(last_listed)
    assert longline.evaluate(player, "auction", opponents=resign, games=4).win_rate == 1
    assert player.unreadable == 0


def resign_late(obs, mask, *, game_spec):
    return np.where(game_spec.unpack(obs)["round"][:, 0] > 4, longline.RESIGN, highest(obs, mask))


def test_what_was_earned_before_a_resignation_is_paid():
    options = {"games": 8, "config": {"players": 2, "reward": "score"}}
    result = longline.evaluate("heuristic", "fleet", opponents=resign_late, **options)
    assert result.mean_reward == result.mean_score > 10
    stayed, resigned = longline.arena("fleet", {"a": "heuristic", "b": resign_late}, **options)["bots"]
    assert stayed["mean_reward"] == stayed["mean_score"] > 10
    assert resigned["forfeits"] == 8


def test_a_step_that_was_interrupted_leaves_no_complaint_behind():
    troubles = [ZeroDivisionError]

    def rival(obs, mask):
        if troubles:
            raise troubles.pop()
        return highest(obs, mask)

    env = text.make("auction", opponents=rival, config={"format": "english", "players": 3, "lots": 2})
    env.reset(seed=0)
    env.step("?")
    with pytest.raises(ZeroDivisionError):
        env.step("bid 1")
    prompt, info = env.observe()
    assert prompt.startswith("What has happened:\n- Seat 0 (you) bids 1")
    assert ([*listed(prompt)], info["unreadable"]) == (info["legal"], False)


def test_a_forfeit_is_not_held_against_the_next_game():
    envs = text.make_vec("auction", 2, autoreset="same_step")
    envs.reset(seed=0)
    for _ in range(3):
        prompts, *_, info = envs.step(["pass", "?"])
    assert "you forfeit" in info["final_obs"][1]
    assert prompts[1].startswith("What has happened")
    assert envs.reset(options={"reset_mask": np.array([True, False])})[0][1] == prompts[1]


def test_a_forfeit_never_scores_better_than_a_packing():
    config = {"goal": "bins", "items": 30}
    assert longline.evaluate(resign, "boxes", config=config, games=4).mean_score == -30
    assert longline.arena("boxes", {"it": resign}, config=config, games=4)["bots"][0]["mean_score"] == -30
    with pytest.raises(LonglineError, match="has given up instance 1 after 0 moves"):
        longline.pack({"container": [5, 5], "items": [{"size": [1, 1]}]}, resign, {"goal": "bins"})


def test_prompts_are_an_extra_like_any_other():
    player = text.player(last_listed)
    assert "prompts" not in longline.make_vec("fleet", 2, opponents=player, autoreset="same_step").reset()[1]
    envs = longline.make_vec("fleet", 2, extras=["prompts"])
    obs, info = envs.reset(seed=0)
    assert tuple(info["prompts"]) == text.make_vec("fleet", 2).reset(seed=0)[0]
    assert_equal(envs.suggest(player), highest(obs, info["action_mask"]))
    assert "Legal moves" not in envs.observe(player=2)[1]["prompts"][0]
    table = longline.pettingzoo.env("fleet", extras=["prompts"], seed=0)
    assert all(f"Seat {seat} (you" in table.infos[agent]["prompts"] for seat, agent in enumerate(table.agents))
    with pytest.raises(LonglineError, match="needs extras"):
        longline.make("fleet").suggest(player)


def test_nash_conv_gives_a_function_the_spec_that_it_asks_for():
    def truthful(obs, mask, *, game_spec):
        return 1 + game_spec.unpack(obs)["value"][:, 0]

    assert longline.nash_conv(truthful, "auction") == longline.nash_conv("truthful", "auction") > 0


def test_a_model_that_is_not_wrapped_is_told_so():
    with pytest.raises(LonglineError, match=r"wrap it in longline\.text\.player"):
        longline.evaluate(last_listed, "auction")
