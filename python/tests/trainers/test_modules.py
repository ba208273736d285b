"""A PyTorch module plays a rollout as its network does in the server."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_equal
from support import SHORT

import longline


def scaled_tanh():
    rng = np.random.default_rng(0)
    layers = [(rng.normal(size=shape), rng.normal(size=shape[0])) for shape in [(9, 132), (80, 9)]]
    return longline.Network("fleet", layers, "scaled", activation="tanh")


@pytest.mark.parametrize(("game", "make"), [("fleet", None), ("kalapaniikki", None), ("fleet", scaled_tanh)])
def test_a_networks_module_gives_the_servers_rollout(game, make):
    network = make() if make else longline.Network.expert(game, SHORT[game])
    options = {"config": SHORT[game], "opponents": "random", "autoreset": "same_step", "seed": 1, "extras": "state"}
    ours, theirs = (
        vars(longline.make_vec(game, 6, **options).rollout(player, 60, 0, "heuristic"))
        for player in (network.module(SHORT[game]), network)
    )
    assert {name: a.dtype for name, a in ours.items()} == {name: a.dtype for name, a in theirs.items()}
    for name in "value", "log_prob":
        assert_allclose(ours.pop(name), theirs.pop(name), atol=1e-3)
    assert_equal(ours, theirs)


class Leaning(torch.nn.Module):
    """Likes each bid twice as much as the one below, and minds no mask."""

    def forward(self, obs, mask):
        return (torch.arange(mask.shape[1]) * np.log(2)).expand(mask.shape), torch.ones(len(obs), 1)


def test_a_module_samples_legal_actions_by_its_logits():
    torch.manual_seed(0)
    rollout = longline.make_vec("auction", 2000, autoreset="same_step", seed=0).rollout(Leaning(), 2)
    odds = rollout.mask[:-1] * 2.0 ** np.arange(rollout.mask.shape[2])
    chances = odds / odds.sum(2, keepdims=True)
    assert_allclose(np.exp(rollout.log_prob), np.take_along_axis(chances, rollout.action[..., None], 2)[..., 0], 1e-4)
    assert_allclose(
        np.bincount(rollout.action.ravel(), minlength=odds.shape[2]) / 4000, chances.mean((0, 1)), atol=0.03
    )


def test_a_module_that_gives_no_value_is_told_so():
    module = Leaning()
    module.forward = lambda obs, mask: mask.float()
    with pytest.raises(longline.LonglineError, match="must return two tensors"):
        longline.make_vec("auction", 2, autoreset="same_step").rollout(module, 1)


@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_a_module_as_a_player_gives_its_networks_analysis(game):
    network = longline.Network.expert(game, SHORT[game])
    player, envs = longline.as_player(network.module()), longline.make_vec(game, 16, config=SHORT[game], seed=0)
    for _ in range(40):
        ours, theirs = envs.analyze(player), envs.analyze(network)
        assert_equal(ours.action, theirs.action)
        assert_allclose(ours.probabilities, theirs.probabilities, atol=1e-3)
        assert_allclose(ours.value, theirs.value, atol=1e-3)
        envs.step(ours.action)


def test_a_module_is_never_given_scaled_observations():
    with pytest.raises(longline.LonglineError, match="takes bytes"):
        longline.evaluate(longline.as_player(Leaning()), "auction", scaled=True)


def test_a_modules_player_gives_the_modules_rollout():
    module = longline.Network.expert("kalapaniikki").module()
    ours, theirs = (
        vars(longline.make_vec("kalapaniikki", 4, autoreset="same_step", seed=0).rollout(player, 9, 0))
        for player in (longline.as_player(module), module)
    )
    assert_equal(ours, theirs)


def test_a_network_without_a_value_has_none_as_a_module():
    envs = longline.make_vec("fleet", 2, config=SHORT["fleet"])
    assert np.isnan(envs.analyze(longline.as_player(scaled_tanh().module(SHORT["fleet"]))).value).all()


def test_a_module_in_the_wrong_place_is_refused():
    module = longline.Network.expert("fleet").module()
    with pytest.raises(longline.LonglineError, match=r"use longline\.as_player"):
        longline.make("fleet").suggest(module)
    with pytest.raises(longline.LonglineError, match="cannot be padded"):
        longline.padded(longline.as_player(module))
