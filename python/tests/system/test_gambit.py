"""Exported trees, read and solved by Gambit."""

import re

import numpy as np
import pygambit
import pytest
from support import longline_says

import longline

FORMATS = ["first_price", "second_price", "all_pay", "english"]


def read(folder, **config):
    longline_says("tree", "auction", "--out", path := folder / "a.efg", *(f"--set={k}={v}" for k, v in config.items()))
    return pygambit.read_efg(str(path))


@pytest.mark.parametrize("auction", FORMATS)
def test_what_gambit_finds_is_an_equilibrium_here(auction, tmp_path):
    config = {"values": 3, "format": auction}
    game, spec = read(tmp_path, **config), longline.make("auction", config=config).game_spec
    found, chances = pygambit.nash.lcp_solve(game).equilibrium, {}
    for seat, behavior in enumerate(found, 1):
        names = re.findall(rf'(?m)^p "" {seat} \d+ "\d+:(\w+)"', (tmp_path / "a.efg").read_text())
        for name, (_, odds) in zip(dict.fromkeys(names), behavior, strict=True):
            row = chances[bytes.fromhex(name)] = np.zeros(len(spec.actions))
            for action, chance in odds:
                row[spec.action(action)] = chance

    def theirs(obs, mask):
        return np.array([chances[row.tobytes()] for row in obs])

    assert longline.nash_conv(theirs, "auction", config) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("auction", FORMATS)
@pytest.mark.parametrize(("players", "lots"), [(3, 2), (4, 1)])
def test_a_game_for_the_win_is_exactly_zero_sum(auction, players, lots, tmp_path):
    game = read(tmp_path, players=players, lots=lots, values=2, format=auction, reward="win")
    assert game.is_const_sum
    assert game.is_perfect_recall
