"""Exported trees and NashConv, against OpenSpiel's."""

import re

import numpy as np
import pyspiel
import pytest
from support import longline_says

import longline


def arbitrary(obs, mask):
    """Uneven chances that depend on every byte of the observation."""
    keys = obs.astype(np.int64) @ np.arange(3, 3 + obs.shape[1]) ** 3
    odds = (1 + (keys[:, None] + 7919 * np.arange(mask.shape[1])) ** 2 % 23) ** 2 * mask
    return odds / odds.sum(1, keepdims=True)


def their_policy(game, text, spec):
    """Asks the function about the observation that names each information set."""
    names = dict(re.findall(r'^p "" \d \d+ "(\d+:\w+)" \{ (.*) \} 0$', text, re.MULTILINE))
    table = {}
    for key, actions in pyspiel.UniformRandomPolicy(game).policy_table().items():
        name = re.search(r"\d+:\w+", key)[0]
        legal = [spec.action(action) for action in re.findall('"(.*?)"', names[name])]
        mask = np.isin(np.arange(len(spec.actions)), legal)
        row = arbitrary(np.frombuffer(bytes.fromhex(name.partition(":")[2]), np.uint8)[None], mask[None])[0]
        table[key] = [(theirs, row[ours]) for (theirs, _), ours in zip(actions, legal, strict=True)]
    return pyspiel.TabularPolicy(table)


@pytest.mark.parametrize("size", [(2, 4, 1, 0, True), (3, 4, 2, 1, False), (3, 4, 2, 0, True)], ids=str)
@pytest.mark.parametrize("auction", ["first_price", "second_price", "all_pay", "english"])
def test_nash_conv_agrees(auction, size):
    config = dict(zip(("players", "values", "lots", "reserve", "overbid"), size, strict=True)) | {"format": auction}
    text = longline_says("tree", "auction", "--out=-", *(f"--set={k}={str(v).lower()}" for k, v in config.items()))
    game, spec = pyspiel.load_efg_game(text), longline.make("auction", config=config).game_spec
    theirs = pyspiel.nash_conv(game, their_policy(game, text, spec))
    assert longline.nash_conv(arbitrary, "auction", config) == pytest.approx(theirs, abs=1e-9)
    assert theirs > 0.01


def test_without_overbidding_it_is_their_first_sealed_auction():
    game = pyspiel.load_game("first_sealed_auction")
    theirs = pyspiel.nash_conv(game, pyspiel.UniformRandomPolicy(game))
    assert longline.nash_conv("random", "auction", {"overbid": False}) == pytest.approx(theirs, abs=1e-9)
