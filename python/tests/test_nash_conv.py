"""Exact analysis, against values that are known."""

import subprocess

import numpy as np
import pytest
from support import highest, run_example

import longline
from longline._client.binary import BINARY

SEALED = {"overbid": False}


def half(obs, mask):
    return obs[:, 0] // 2 + 1


@pytest.mark.parametrize(
    ("player", "known"),
    [
        ("random", 1.249267),
        (lambda obs, mask: mask / mask.sum(1)[:, None], 1.249267),
        (half, 0.01),
        ("heuristic", 0.01),
    ],
)
def test_known_values_at_first_price(player, known):
    assert longline.nash_conv(player, "auction", config=SEALED) == pytest.approx(known, abs=5e-7)


@pytest.mark.parametrize(("format", "known"), [("first_price", 0.05), ("all_pay", 0.07)])
def test_known_values_with_a_reserve(format, known):
    assert longline.nash_conv("heuristic", "auction", {"reserve": 5, "format": format}) == pytest.approx(known)


def bidding(formula):
    return lambda obs, mask: formula(obs[:, 0].astype(int)) + 1


@pytest.mark.parametrize(
    ("config", "player", "known"),
    [
        ({"values": 100}, half, 0.0046),
        ({"values": 100, "risk": 0.5}, bidding(lambda v: 2 * v // 3), 0.000681),
        ({"values": 100, "risk": 0.5}, "heuristic", 0.000681),
        ({"values": 100, "risk": 0.5}, half, 0.400789),
        ({"players": 3, "values": 30}, bidding(lambda v: 2 * v // 3), 0.035481),
        ({"model": "wallet", "format": "second_price"}, bidding(lambda v: 2 * v), 0),
        ({"model": "wallet", "format": "second_price"}, "heuristic", 0),
        ({"model": "wallet", "format": "second_price"}, bidding(lambda v: v + 5), 0.85),
        ({"model": "mineral", "format": "second_price", "players": 3}, "truthful", 0.64438),
    ],
)
def test_known_values_of_each_model(config, player, known):
    assert longline.nash_conv(player, "auction", config) == pytest.approx(known, abs=1e-6 if known < 0.5 else 5e-6)


def test_each_seat_has_its_own_player_and_its_own_gain():
    unequal = {"values": 100, "ranges": [[1, 50], [1, 100]]}
    assert longline.nash_conv(half, "auction", unequal, by_seat=True) == pytest.approx([0, 6.0085], abs=1e-6)
    second = {"format": "second_price"}
    for players in ["truthful", half], [bidding(lambda v: v), half]:
        gains = longline.nash_conv(players, "auction", second, by_seat=True)
        assert gains[0] == 0 < gains[1] == longline.nash_conv(players[::-1], "auction", second, by_seat=True)[0]


def test_a_function_and_a_bot_agree_over_several_lots():
    config = {"players": 3, "lots": 2, "reveal": "price", "format": "second_price"}
    assert longline.nash_conv(bidding(lambda v: v), "auction", config) == longline.nash_conv(
        "truthful", "auction", config
    )


def test_ratings_are_in_the_reward_that_risk_pays():
    config = {"risk": 0.5, "ranges": [[9, 9], [9, 9]]}
    result = longline.evaluate(bidding(lambda v: v - 4), "auction", opponents=bidding(lambda v: 0 * v), config=config)
    assert (result.mean_score, result.mean_reward) == (4, 2)
    assert str(result).startswith("mean reward 2.00")
    players = {"bold": bidding(lambda v: v - 4), "meek": bidding(lambda v: 0 * v)}
    assert "bold  2.00" in str(longline.arena("auction", players, config=config, games=10))


def test_search_bids_for_its_own_reward_and_not_out_of_spite():
    with longline.make("auction", config={"format": "second_price", "ranges": [[4, 4], [1, 10]]}, seed=0) as env:
        assert env.game_spec.actions[env.suggest("mcts")] == "bid 4"


@pytest.mark.parametrize(("players", "values", "reserve"), [(2, 10, 0), (2, 20, 7), (3, 5, 2), (4, 3, 3)])
def test_truth_is_an_equilibrium_at_second_price(players, values, reserve):
    config = {"format": "second_price", "players": players, "values": values, "reserve": reserve}
    assert longline.nash_conv("truthful", "auction", config) == pytest.approx(0, abs=1e-9)
    assert longline.nash_conv("random", "auction", config) > 0.1


def test_a_network_counts_by_its_probabilities_only_if_it_samples(tmp_path):
    spec, rng = longline.make("auction").game_spec, np.random.default_rng(0)
    weight = rng.normal(size=(len(spec.actions), spec.obs_size))
    longline.Network("auction", [(weight, np.zeros(len(weight)))], input="scaled").save(
        path := tmp_path / "n.safetensors"
    )

    def softmax(obs, mask):
        odds = np.exp(obs["observation"] @ weight.T) * mask
        return odds / odds.sum(1, keepdims=True)

    def measure(player):
        return longline.nash_conv(player, "auction", SEALED, scaled=True, dict_obs=True)

    assert measure(f"{path}:temperature=1") == pytest.approx(measure(softmax), abs=1e-5)
    assert measure(longline.Network.load(path)) == pytest.approx(measure(lambda *seen: softmax(*seen).argmax(1)))
    assert measure(path) != pytest.approx(measure(softmax), abs=1e-2)


@pytest.mark.parametrize(
    ("player", "game", "code", "words"),
    [
        ("mcts", "auction", "invalid_request", "chances of the moves of mcts.* are unknown"),
        ("nobody", "auction", "unknown_bot", "nobody"),
        (lambda obs, mask, first: 0, "auction", "invalid_request", "takes first"),
        (lambda obs, mask: mask * 0.5, "auction", "invalid_action", "row 0 gives 0.5"),
        (lambda obs, mask: np.ones(mask.shape) / 12, "auction", "invalid_action", "0.9167 to the others"),
        (lambda obs, mask: mask * np.nan, "auction", "invalid_action", "nan"),
        (lambda obs, mask: mask[:, :3], "auction", "invalid_request", "shape"),
        (lambda obs, mask: obs[:, 0] * 0, "auction", "illegal_action", "pass"),
        (lambda obs, mask: longline.random_actions(mask), "auction", "invalid_request", "if it samples"),
        (highest, "fleet", "limit_exceeded", "too large"),
        (highest, "backpack", "limit_exceeded", "only auction"),
        (["random"] * 3, "auction", "invalid_request", "one for each of the 2 seats"),
        ([], "auction", "invalid_request", "one for each of the 2 seats"),
    ],
)
def test_what_cannot_be_measured_is_refused(player, game, code, words):
    with pytest.raises(longline.LonglineError, match=words) as caught:
        longline.nash_conv(player, game, config=SEALED if game == "auction" else None)
    assert caught.value.code == code


def test_a_tree_that_is_too_large_leaves_the_file_as_it_was(tmp_path):
    (out := tmp_path / "game.efg").write_text("mine")
    command = [BINARY, "tree", "auction", "--set=values=100", "--out", out]
    assert "is 2000000 nodes" in subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert out.read_text() == "mine"


def test_the_q_learners_example_runs():
    assert run_example("collusion.py", "--pairs", 3, "--rounds", 50).count("the mean price is") == 2
