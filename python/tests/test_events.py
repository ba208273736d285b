"""Events, and the state, through every way to get them."""

import copy
import re
from collections import defaultdict

import numpy as np
import pytest
from numpy.testing import assert_equal
from support import GAMES, MODES, SHORT, highest, run_example, scatter

import longline
import longline.pettingzoo

ENV, ENDED, KIND, SEAT, WHAT, AMOUNT = range(6)
BOTH = ["events", "state"]


def infos(envs, steps, only=lambda step: None):
    obs, info = envs.reset(seed=0)
    yield info
    for step in range(steps):
        obs, _, terminated, truncated, info = envs.step(scatter(obs, info["action_mask"]), only(step))
        yield info | {"done": terminated | truncated}
        if envs.autoreset_mode.name == "DISABLED" and step % 5 == 0:
            obs, info = envs.reset(options={"reset_mask": terminated | truncated})
            yield info


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("game", "config"),
    [
        ("fleet", {"players": 4}),
        ("fleet-auction", {"players": 3, "auction": "first_price"}),
        ("auction", {"players": 4, "lots": 2, "format": "english"}),
        ("auction", {"players": 3, "lots": 2, "format": "all_pay"}),
    ],
)
def test_each_seat_hears_every_bid_of_the_transcripts_in_order(game, config, mode):
    envs = longline.make_vec(game, 1, config=config, opponents=None, autoreset=mode, extras="events", record=1000)
    heard, bid = defaultdict(list), envs.game_spec.events["kinds"].index("bid")
    for info in infos(envs, 120 if game == "auction" else 400):
        heard[info["player"][0]] += info["events"][info["events"][:, KIND] == bid][:, [SEAT, AMOUNT]].tolist()
    games = envs.transcripts()
    moves = [pair for one in games[:-1] for pair in zip(one["seats"], one["moves"], strict=True)]
    made = [[seat, int(move[4:])] for seat, move in moves if move.startswith("bid")]
    assert len(made) > 10
    assert len(heard) == config["players"]
    for bids in heard.values():
        rest = iter(bids)
        assert all(one in rest for one in made)
        assert bids == max(heard.values(), key=len)[: len(bids)]
        assert game != "auction" or bids[: len(made)] == made, "in Fleet, a transcript leaves out forced bids"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_batch_gives_the_same(game, mode, serve):
    def run(opponents="expert" if game == "fleet" else "heuristic", **options):
        players = longline.make(game, config=SHORT[game]).game_spec.players
        options |= {"opponents": [opponents] * max(players - 1, 1), "seat": players - 1}
        envs = longline.make_vec(game, 4, config=SHORT[game], autoreset=mode, extras=BOTH, **options)
        some = np.arange(4) % 2
        return [
            {key: info[key] for key in (*BOTH, "rewards", "player", "action_mask")}
            for info in infos(envs, 70, lambda step: some == step % 2 if step % 3 == 0 else None)
        ]

    url, usual = serve().url, run()
    assert sum(len(info["events"]) for info in usual) > 10
    assert_equal(run(url=[url, url]), usual)
    assert_equal(run(max_episode_steps=10**6), usual)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("game", ["fleet", "kalapaniikki", "auction"])
def test_a_function_as_opponent_changes_nobodys_events(game, mode):
    def listener(obs, mask, env_ids, events):
        assert not events[:, ENDED].any()
        told.append(len(events))
        return envs.suggest("heuristic")[env_ids]

    def run():
        return [{key: info[key] for key in BOTH} for info in infos(envs, 90, lambda step: np.arange(3) != step % 7)]

    options, told = {"config": SHORT[game] | {"players": 2, "lots": 1} if game == "auction" else SHORT[game]}, []
    envs = longline.make_vec(game, 3, opponents="heuristic", autoreset=mode, extras=BOTH, **options)
    usual = run()
    envs = longline.make_vec(game, 3, opponents=listener, autoreset=mode, extras=BOTH, seed=seed_of(game), **options)
    assert_equal(run(), usual)
    assert sum(told) > 90


def seed_of(game):
    """Gives three envs in which seat 0 starts, so that no opponent is asked before its env has a name."""
    starts = longline.make_vec(game, 40, config={"players": 2}, opponents=None, seed=0).observe()[1]["player"]
    return np.flatnonzero(starts == 0)[:3].tolist()


class Counter:
    """Counts the lots that each seat has been told were sold, and checks that against its observation."""

    def __init__(self, spec):
        self.spec, self.sold, self.checked = spec, defaultdict(int), 0

    def __call__(self, obs, mask, env_ids, first, events):
        ends = np.isin(events[:, KIND], [self.spec.events["kinds"].index(kind) for kind in ("win", "unsold")])
        for key, begins, news in zip(env_ids, first, np.bincount(events[ends, ENV], minlength=len(obs)), strict=True):
            self.sold[key] = self.sold[key] * (not begins) + news
        assert [self.sold[key] for key in env_ids] == self.spec.unpack(obs)["lot"][:, 0].tolist()
        self.checked += sum(self.sold[key] for key in env_ids)
        return scatter(obs, mask)


def test_a_function_gets_events_wherever_it_plays():
    config = {"players": 4, "lots": 3}
    counters = [Counter(longline.make("auction", config=config).game_spec) for _ in range(3)]
    longline.evaluate(counters[0], "auction", config=config, games=40)
    longline.arena("auction", {"ours": counters[1], "bot": "random"}, config=config, games=40)
    envs = longline.make_vec("auction", 5, config=config, opponents=counters[2], seat=2)
    assert not any("events" in info for info in infos(envs, 20))
    assert "events" not in copy.deepcopy(envs).observe(player=1)[1]
    assert all(counter.checked > 10 for counter in counters)


@pytest.mark.parametrize("opponents", [None, "random", highest])
def test_copies_and_observe_repeat_the_frames_events(opponents):
    envs = longline.make_vec("fleet", 3, opponents=opponents, extras="events")
    *_, info = infos(envs, 9)
    twins = envs, copy.deepcopy(envs), envs.fork()
    assert len(info["events"])
    for twin in twins:
        assert_equal(twin.observe()[1]["events"], info["events"])
    after = [twin.step(highest(None, info["action_mask"]))[-1]["events"] for twin in twins]
    assert_equal(after[1:], after[:-1])


def test_the_end_of_an_episode_is_marked_and_the_state_is_of_the_new_one():
    envs = longline.make_vec("auction", 2, opponents="truthful", autoreset="same_step", extras=BOTH, seed=0)
    obs, *_, info = envs.step([0, 0])
    kinds = [envs.game_spec.events["kinds"][kind] for kind in info["events"][:7, KIND]]
    assert kinds == ["seal", "seal", "pass", "bid", "win", "value", "offer"]
    assert info["events"][:8, :2].tolist() == [[0, 1]] * 5 + [[0, 0]] * 2 + [[1, 1]]
    assert_equal(envs.game_spec.unpack_state(info["state"])["seat0_value"], obs[:, :1])
    assert_equal(envs.game_spec.unpack_state(info["state"])["seat1_value"], envs.observe(player=1)[0][:, :1])


@pytest.mark.parametrize("extras", [BOTH, ["events"]])
def test_pettingzoo_has_the_state_and_each_agents_events(extras):
    env, heard = longline.pettingzoo.env("auction", extras=extras), defaultdict(list)
    for episode in range(2):
        env.reset(seed=None if episode else 0)
        for agent in env.agent_iter():
            _, _, over, _, info = env.last()
            heard[agent] += [env.game_spec.events["kinds"][kind] for kind in info["events"][:, KIND]]
            assert env.state() in env.state_space
            assert_equal(env.state().reshape(2, -1)[int(agent[-1])], env.observe(agent)["observation"])
            env.step(None if over else 1)
    assert [*heard.values()] == [["value", "offer", "seal", "seal", "bid", "bid", "win"] * 2] * 2


def test_too_many_envs_for_events_are_refused(serve):
    for url in None, [serve().url] * 2:
        with pytest.raises(longline.LonglineError, match="at most 32768"):
            longline.make_vec("auction", 32769, extras="events", url=url)


def test_the_memory_example_learns_its_rivals():
    first, last = re.search(
        r"timid, it earns ([\d.]+) .* and ([\d.]+)", run_example("memory.py", "--games", 20)
    ).groups()
    assert float(last) > float(first) + 0.3
