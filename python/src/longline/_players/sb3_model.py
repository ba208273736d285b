"""Makes a network of a Stable-Baselines3 model, and checks that the two play alike."""

from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import numpy as np
import torch
from gymnasium import ActionWrapper, ObservationWrapper, spaces, wrappers
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, unwrap_vec_normalize
from torch import nn

from longline._client.binary import Config
from longline._client.errors import LonglineError
from longline._client.spec import Array, Spec
from longline._envs.vector import VectorEnv
from longline._players.network import Network
from longline._players.random_actions import random_actions

_ENVS, _STEPS = 32, 40
_RELATIVE, _ABSOLUTE = 1e-3, 1e-6  # how far two probabilities may differ, since the two add in another order
_ACTIVATIONS = {nn.ReLU: "relu", nn.Tanh: "tanh"}
_IDLE = nn.Flatten, nn.Identity, nn.Dropout  # these do nothing to a vector in play
_HARMLESS = wrappers.DtypeObservation, wrappers.FlattenObservation


def network(model: Any, game: str | None = None, config: Config = None) -> Network:
    """Returns the policy of a PPO, A2C or MaskablePPO `model`, or says why no network can play as it does.

    The two are compared on real positions. A model without a Longline env needs the `game`, and the `config` too if
    more than the number of players differed from the default.
    """
    spec = _spec_of(model, game, config)
    layers, activation = _layers(model.policy)
    form = _input(model, spec)
    content = spec.content_hash if config is not None or _own_spec(model) else None  # or else it is not known
    made = Network(spec.game, layers, input=form, activation=activation, content=content)
    _compare(model, made, spec, form == "scaled")
    return made


def _refusal(cause: str) -> LonglineError:
    return LonglineError("invalid_network", f"no network can play as this model does: {cause}")


def _own_spec(model: Any) -> Spec | None:
    envs = model.get_env()
    return envs.get_attr("game_spec")[0] if envs is not None and envs.has_attr("game_spec") else None


def _spec_of(model: Any, game: str | None, config: Config) -> Spec:
    space = model.observation_space
    if not isinstance(space, spaces.Box) or len(space.shape) != 1:
        raise _refusal(f"its observations are a {type(space).__name__} of the shape {space.shape}, and no plain vector")
    if own := _own_spec(model):
        game, config = game or own.game, own.config if config is None else config
    if game is None:
        raise LonglineError("invalid_network", "the model has no Longline env: name its game")
    specs = [_spec(game, config)]
    for players in range(1, 5) if config is None else ():
        with suppress(LonglineError):  # the game is not for so many
            specs.append(_spec(game, {"players": players}))
    for spec in specs:
        if space.shape == (spec.obs_size,):
            return spec
    problem = f"it takes {space.shape[0]} inputs, but {game} gives {specs[0].obs_size}"
    raise _refusal(f"{problem}: it was trained behind a wrapper, or with another `config`")


def _spec(game: str, config: Config) -> Spec:
    with closing(VectorEnv(game, config=config)) as envs:
        return envs.game_spec


def _layers(policy: Any) -> tuple[list[tuple[Any, Any]], str]:
    if not hasattr(policy, "mlp_extractor") or any(isinstance(part, nn.RNNBase) for part in policy.modules()):
        raise _refusal(f"its policy is a {type(policy).__name__}, and not the MlpPolicy of PPO, A2C or MaskablePPO")
    path = policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net
    parts = [part for whole in path for part in whole.modules() if not any(part.children())]
    parts = [part for part in parts if not isinstance(part, (*_IDLE, nn.Sequential, BaseFeaturesExtractor))]
    for part in parts:
        if type(part) not in (nn.Linear, *_ACTIVATIONS):
            raise _refusal(f"it has a {type(part).__name__}, and a network only Linear layers with ReLU or Tanh")
    activations = {_ACTIVATIONS[type(part)] for part in parts if type(part) in _ACTIVATIONS}
    if len(activations) > 1:
        raise _refusal("it has both ReLU and Tanh")
    return [(part.weight, part.bias) for part in parts if type(part) is nn.Linear], next(iter(activations), "relu")


def _input(model: Any, spec: Spec) -> str:
    """Returns the form of the model's observations, after looking at the last ones that it saw."""
    envs, space, high = model.get_env(), model.observation_space, spec.high
    normalizer = envs and unwrap_vec_normalize(envs)
    seen, scaled = model._last_obs, not np.array_equal(space.high, high)
    real = seen is not None and _are_bytes(seen * high.astype(float) if scaled else seen, high)
    was_wrapped = model._last_original_obs is not None  # all that a saved model has of VecNormalize
    if normalizer.norm_obs if normalizer else was_wrapped and not real:
        advice = "" if normalizer else "; if that scaled only rewards, load the model without `env`"
        raise _refusal(f"it was trained behind VecNormalize, whose running means are no part of it{advice}")
    if space.low.any() or (scaled and (space.high != 1).any()):
        raise _refusal("a wrapper such as NormalizeObservation changed the range of its observations")
    if seen is not None and not real:
        raise _refusal(f"the observations that it last saw are not those of {spec.game}, so a wrapper changed them")
    if changer := next(filter(_may_change_play, _wrappers(envs)), None):
        raise _refusal(f"its env is wrapped in a {type(changer).__name__}, which may change observations or actions")
    return "scaled" if scaled else "raw"


def _wrappers(env: Any) -> Iterator[Any]:
    """Yields those around the model's first env, from the outside in."""
    while env is not None:
        yield env
        env = env.envs[0] if isinstance(env, DummyVecEnv) else vars(env).get("venv", vars(env).get("env"))


def _may_change_play(wrapper: Any) -> bool:
    return isinstance(wrapper, ActionWrapper | ObservationWrapper) and type(wrapper) not in _HARMLESS


def _are_bytes(rows: Array, high: Array) -> bool:
    return bool(np.allclose(rows, np.clip(np.rint(rows), 0, high), rtol=0, atol=1e-3))


def _compare(model: Any, made: Network, spec: Spec, scaled: bool) -> None:
    policy, rng, was_training = model.policy, np.random.default_rng(0), model.policy.training
    with closing(VectorEnv(spec.game, _ENVS, config=spec.config, opponents=None, scaled=scaled)) as envs:
        obs, info = envs.reset(seed=0)
        for _ in range(_STEPS):
            policy.set_training_mode(False)
            with torch.no_grad():
                rows = policy.obs_to_tensor(obs.astype(model.observation_space.dtype))[0]
                logits = policy.get_distribution(rows).distribution.logits.cpu()
            policy.set_training_mode(was_training)
            theirs = logits.masked_fill(torch.from_numpy(info["action_mask"] == 0), -torch.inf).softmax(1).numpy()
            if not np.allclose(envs.probabilities(made), theirs, rtol=_RELATIVE, atol=_ABSOLUTE):
                extractor = type(policy.pi_features_extractor).__name__
                raise _refusal(f"its {type(policy).__name__}, with a {extractor}, does more than apply its layers")
            obs, *_, info = envs.step(random_actions(info["action_mask"], rng))
