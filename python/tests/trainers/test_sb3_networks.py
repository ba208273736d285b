"""`sb3.network` either plays as the model does, or refuses."""

import numpy as np
import pytest
from gymnasium import wrappers
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

import longline.sb3

OPTIONS = {"config": {"players": 2}, "on_illegal": "forfeit"}


def batch(**options):
    return longline.sb3.make_vec("fleet", 8, **OPTIONS, **options)


def trained(envs, algorithm=PPO, policy="MlpPolicy", **policy_kwargs):
    options = {"learning_rate": 0.01, "policy_kwargs": policy_kwargs, "seed": 0}
    options |= {"n_steps": 8, "batch_size": 8, "n_epochs": 1} if "PPO" in algorithm.__name__ else {}
    return algorithm(policy, envs, **options).learn(64)


def loaded(model, folder, **options):
    model.save(folder / "model.zip")
    return type(model).load(folder / "model.zip", **options)


def extractor(layers, before=lambda obs: obs):
    """Its class has the name of the usual one."""

    class FlattenExtractor(BaseFeaturesExtractor):
        def __init__(self, space):
            super().__init__(space, 132)
            self.layers = nn.Sequential(*layers)

        def forward(self, obs):
            return self.layers(before(obs))

    return {"features_extractor_class": FlattenExtractor}


def with_dropout():
    model = trained(batch())
    model.policy.mlp_extractor.policy_net.insert(2, nn.Dropout(0.5))
    return model


PLAYED = {
    "scaled": lambda _: trained(batch(), MaskablePPO),
    "raw": lambda _: trained(batch(scaled=False), MaskablePPO, activation_fn=nn.ReLU),
    "A2C": lambda _: trained(batch(), A2C),
    "loaded": lambda folder: loaded(trained(batch()), folder),
    "normalized rewards": lambda folder: loaded(trained(VecNormalize(batch(), norm_obs=False)), folder),
    "DtypeObservation": lambda _: trained(wrappers.DtypeObservation(longline.make("fleet", **OPTIONS), np.float32)),
    "Dropout": lambda _: with_dropout(),
    "a dense extractor": lambda _: trained(batch(), **extractor([nn.Linear(132, 132), nn.Tanh()])),
}


@pytest.mark.parametrize("case", PLAYED)
def test_it_plays_as_the_model_does(case, tmp_path):
    model = PLAYED[case](tmp_path)
    network, same = longline.sb3.network(model, "fleet"), []
    envs = longline.make_vec("fleet", 64, scaled=case not in ("raw", "DtypeObservation"), **OPTIONS)
    obs, info = envs.reset(seed=5)
    model.policy.set_training_mode(False)
    for _ in range(60):
        logits = model.policy.get_distribution(model.policy.obs_to_tensor(obs)[0]).distribution.logits.detach()
        same.append(np.where(info["action_mask"], logits, -np.inf).argmax(1) == envs.suggest(network))
        obs, _, _, _, info = envs.step(envs.suggest("random"))
    assert np.mean(same) >= 0.995


def squashed():
    return wrappers.TransformObservation(longline.make("fleet", scaled=True, **OPTIONS), np.sqrt, None)


def clipped():
    return wrappers.TransformObservation(longline.make("fleet", **OPTIONS), lambda obs: np.minimum(obs, 1), None)


def reversed_actions():
    return wrappers.TransformAction(longline.make("fleet", **OPTIONS), lambda action: 79 - action, None)


REFUSED = [
    ("TransformObservation", lambda _: trained(clipped())),
    ("TransformObservation", lambda folder: loaded(trained(squashed()), folder, env=squashed())),
    ("TransformAction", lambda _: trained(reversed_actions())),
    ("VecNormalize", lambda _: trained(VecNormalize(batch()))),
    ("VecNormalize", lambda folder: loaded(trained(VecNormalize(batch())), folder)),
    ("VecNormalize", lambda folder: loaded(trained(VecNormalize(batch())), folder, env=batch())),
    ("NormalizeObservation", lambda _: trained(wrappers.NormalizeObservation(longline.make("fleet", **OPTIONS)))),
    ("a wrapper changed them", lambda _: trained(squashed())),
    ("FlattenExtractor, does more", lambda _: trained(batch(), **extractor([], lambda obs: 2 * obs - 1))),
    ("LayerNorm", lambda _: trained(batch(), **extractor([nn.LayerNorm(132)]))),
    ("GELU", lambda _: trained(batch(), activation_fn=nn.GELU)),
    ("RecurrentActorCriticPolicy", lambda _: trained(batch(), RecurrentPPO, "MlpLstmPolicy", lstm_hidden_size=132)),
    ("DQNPolicy", lambda _: trained(batch(), DQN)),
    ("Dict", lambda _: trained(batch(dict_obs=True), PPO, "MultiInputPolicy")),
]


@pytest.mark.parametrize(("name", "make"), REFUSED, ids=[name for name, _ in REFUSED])
def test_it_refuses_by_name(name, make, tmp_path):
    with pytest.raises(longline.LonglineError, match=name):
        longline.sb3.network(make(tmp_path), "fleet")
