import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from numpy.testing import assert_equal
from support import SHORT, eventually, highest, run, scatter
from test_networks import NETWORK, in_python
from test_processes import running

import longline


def command(*args):
    return subprocess.check_output([sys.executable, "-m", "longline", "arena", *map(str, args)], text=True)


def test_it_gives_the_commands_games_and_figures(tmp_path):
    NETWORK.save(path := tmp_path / "mine.safetensors")
    bots = ["heuristic", "random", str(path)]
    flags = ["fleet", *bots, "--set=players=2", "--games=300", "--seed=7"]
    printed = json.loads(command(*flags, "--json", "--out", tmp_path / "theirs.jsonl"))
    for third in path, NETWORK, in_python:
        players = dict(zip(bots, [*bots[:2], third], strict=True))
        result = longline.arena("fleet", players, games=300, seed=7, config={"players": 2}, out=tmp_path / "ours.jsonl")
        assert result == printed
        assert (tmp_path / "ours.jsonl").read_bytes() == (tmp_path / "theirs.jsonl").read_bytes()
    assert str(result) == command(*flags).strip()
    assert result["bots"][0]["elo"]["ci95"][0] > result["bots"][1]["elo"]["ci95"][1]


def test_each_player_gets_a_seat_and_the_observations_asked_for(tmp_path):
    def player(obs, mask):
        assert obs["observation"].max() == 1
        return highest(obs, mask)

    (config := tmp_path / "c.yaml").write_text("auction: first_price")
    players = {"a\x1b": player, "b": player, "c": "heuristic"}
    result = longline.arena("fleet", players, games=6, config=config, scaled=True, dict_obs=True)
    assert (result["players"], result["bots"][2]["win_rate"]) == (3, 1)
    assert "\x1b" not in str(result)


class Memory:
    """Holds that each id is one seat of one episode: a seat's hand of cards is in no other's past."""

    def __init__(self, players):
        self.spec = longline.make("fleet", config={"players": players}).game_spec
        self.rounds, self.starts, self.begun = {}, {}, 0

    def __call__(self, obs, mask, *, env_ids, first):
        fields = self.spec.unpack(obs)
        assert len(set(env_ids)) == len(obs)
        for i, fresh, (now,), (start,) in zip(env_ids, first, fields["round"], fields["start"], strict=True):
            opener = (int(start) - int(now)) % self.spec.players  # the same all game, and another for each seat
            assert now == 1 if fresh else (now >= self.rounds[i] and opener == self.starts[i])
            self.rounds[i], self.starts[i] = now, opener
        self.begun += first.sum()
        return scatter(obs, mask)


def test_a_function_is_told_whose_its_rows_are_and_which_begin():
    config = {"players": 3}
    longline.arena("fleet", {"a": "random", "b": (memory := Memory(3))}, games=1600, config=config)
    assert memory.begun == 2 * 1602

    longline.evaluate(memory := Memory(3), "fleet", games=30, config=config, opponents=(rivals := Memory(3)))
    assert (memory.begun, rivals.begun) == (30, 60)

    envs = longline.make_vec("fleet", 4, config=config, opponents=(rivals := Memory(3)), autoreset="same_step")
    obs, info = envs.reset(seed=0)
    ended = 0
    for _ in range(150):
        obs, _, done, _, info = envs.step(scatter(obs, info["action_mask"]))
        ended += done.sum()
    assert 0 < 2 * ended < rivals.begun <= 2 * (ended + 4)


def test_a_function_whose_own_parameter_is_called_first_gets_no_keyword():
    assert longline.evaluate(lambda first, second: highest(first, second), "fleet", games=4).games == 8


def test_any_path_object_is_a_network_and_out_is_no_stream(tmp_path):
    NETWORK.save(path := tmp_path / "mine.bin")
    first, second = (
        longline.arena("fleet", {"a": one, "b": "random"}, games=8, config={"players": 2}) for one in (path, NETWORK)
    )
    assert first == second
    with pytest.raises(longline.LonglineError, match="must be a file"):
        longline.arena("fleet", {"a": "random"}, out="/dev/stdout")


# The child stays until its input ends, and holds the command's pipe open meanwhile.
FORKING = """import os, sys, longline
def player(obs, mask):
    if os.fork() == 0:
        os.close(1), os.read(0, 1), os._exit(0)
    raise ZeroDivisionError
try: longline.arena("fleet", {"a": player, "b": "random"})
except ZeroDivisionError: print("raised")
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_it_ends_when_a_function_that_has_forked_raises():
    with subprocess.Popen([sys.executable, "-c", FORKING], stdin=-1, stdout=-1) as python:
        assert (python.wait(20), python.stdout.read()) == (0, b"raised\n")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs signals")
def test_the_command_ends_with_a_killed_python(tmp_path):
    script = f"import longline; longline.arena('fleet', {{'a': 'mcts'}}, games=10**5, out={str(tmp_path / 'g')!r})"
    with subprocess.Popen([sys.executable, "-c", script]) as python:
        while python.poll() is None and not list(tmp_path.iterdir()):
            time.sleep(0.01)
        host = int(subprocess.check_output(["pgrep", "-P", str(python.pid)]))
        python.kill()
    assert eventually(lambda: not running(host), seconds=20)


def failing(obs, mask):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("player", "error", "words"),
    [
        (failing, ZeroDivisionError, None),
        (lambda obs, mask: np.full(len(obs), 79), longline.LonglineError, 'move of "mine".*bid 40.* is illegal'),
        (lambda obs, mask: [0], longline.LonglineError, "has 1 entries"),
        ("heurstic", longline.LonglineError, r"unknown bot .*expert.*\[unknown_bot\]"),
        (longline.Network("backpack", [([[0]], [0])]), longline.LonglineError, '"mine".*not for fleet'),
        ("", longline.LonglineError, "must be a bot"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_file_as_it_was(player, error, words, tmp_path):
    (out := tmp_path / "games.jsonl").write_text("old")
    with pytest.raises(error, match=words):
        longline.arena("fleet", {"mine": player, "other": "random"}, config=SHORT["fleet"], out=out)
    assert_equal(([*tmp_path.iterdir()], out.read_text()), ([out], "old"))


STOPPED = """import os, signal, sys, longline
calls = 0
def player(obs, mask):
    global calls
    if (calls := calls + 1) == 7: os.killpg(0, signal.SIGINT)
    return mask.argmax(1)
try: longline.arena("auction", {"a": player, "b": "random"}, games=10**6, out=sys.argv[1])
except KeyboardInterrupt as stop: print(stop.standings["games"], "mean reward" in str(stop))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs signals")
def test_ctrl_c_keeps_the_whole_deals(tmp_path):
    games, shown = run(sys.executable, "-c", STOPPED, out := tmp_path / "games.jsonl", start_new_session=True).split()
    assert (shown, int(games) % 1024) == ("True", 0)
    assert len(out.read_text().splitlines()) == int(games) > 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs signals")
def test_a_command_that_ends_early_gives_its_own_message():
    def player(obs, mask):
        host = int(subprocess.check_output(["pgrep", "-P", str(os.getpid()), "-f", "longline host"]))
        os.kill(host, signal.SIGTERM)
        assert eventually(lambda: not running(host))
        return mask.argmax(1)

    with pytest.raises(longline.LonglineError, match="interrupted"):
        longline.arena("auction", {"a": player, "b": "random"}, games=4)


def test_each_instance_is_played_once_and_intervals_are_over_instances():
    config = {"instances": [{"board": ["#"], "pieces": [{"shape": ["#"], "value": v}]} for v in range(1, 13)]}
    for games, played in (None, 12), (1000, 1008):
        ours = longline.evaluate("heuristic", "backpack", config=config, games=games)
        theirs = longline.arena("backpack", {"a": "heuristic"}, config=config, games=games)
        assert (ours.games, ours.mean_score, theirs["games"]) == (played, 6.5, played)
        assert ours.score_ci95 == pytest.approx((6.5 - 2.291, 6.5 + 2.291), abs=1e-3) == theirs["bots"][0]["score_ci95"]
    assert longline.evaluate("heuristic", "backpack", config=config, games=3).mean_score == 2
    assert longline.evaluate("heuristic", "backpack", config=config, games=1).score_ci95 == (-np.inf, np.inf)


def test_an_evaluation_leads_with_what_the_reward_pays_for():
    result = longline.evaluate("heuristic", "auction", games=200)
    assert (result.mean_reward, str(result)[:10]) == (result.mean_score, "mean score")
    assert all(low < wins < high for wins, (low, high) in zip(result.by_seat, result.by_seat_ci95, strict=True))
    result = longline.evaluate("heuristic", "auction", games=200, config={"reward": "win"})
    assert (result.mean_reward, str(result)[:4]) == (pytest.approx(2 * result.win_rate - 1), "wins")


def test_arrays_say_who_made_each_move(tmp_path):
    longline.arena("fleet", {"särki 🐟": highest, "b": "random"}, games=4, out=(out := tmp_path / "games.jsonl"))
    moves = longline.load_transcripts(out)
    own = moves["agents"][moves["agent"]] == "särki 🐟"
    assert sorted(moves["agents"]) == ["b", "särki 🐟"]
    assert_equal(own, moves["player"] == moves["game"] % 2)
    assert_equal(moves["action"][own], highest(None, moves["mask"][own]))
