"""RLlib's PPO with action masking. Each env runner starts its own bundled server, wherever Ray puts it.

On a cluster, install Longline on every node and set RAY_ADDRESS; nothing here changes.
"""

import argparse
from typing import Any

import gymnasium
import numpy as np
import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune.registry import register_env

import longline


def make_env(config: dict[str, Any]) -> gymnasium.Env[Any, Any]:
    """Gives observations the keys and types that RLlib's masking module wants."""
    # RLlib tries an action without the mask when it checks an env, so that must not raise.
    env = longline.make("fleet", config=dict(config), scaled=True, dict_obs=True, on_illegal="forfeit")
    spec = env.game_spec
    sizes = {"observations": spec.obs_size, "action_mask": len(spec.actions)}
    return gymnasium.wrappers.TransformObservation(
        env,
        lambda obs: {"observations": obs["observation"], "action_mask": obs["action_mask"].astype(np.float32)},
        gymnasium.spaces.Dict({key: gymnasium.spaces.Box(0, 1, (size,), np.float32) for key, size in sizes.items()}),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=20)
    parser.add_argument("--runners", type=int, default=2)
    args = parser.parse_args()

    ray.init(include_dashboard=False)
    register_env("fleet", make_env)
    algorithm = (
        PPOConfig()
        .environment("fleet", env_config={"players": 2})
        .env_runners(num_env_runners=args.runners, num_envs_per_env_runner=8, num_cpus_per_env_runner=0.5)
        .rl_module(rl_module_spec=RLModuleSpec(ActionMaskingTorchRLModule, model_config={"fcnet_hiddens": [128, 128]}))
        .training(train_batch_size_per_learner=4000, minibatch_size=500, num_epochs=3, lr=1e-3, gamma=1, lambda_=0.95)
        .build_algo()
    )
    for iteration in range(1, args.iterations + 1):
        played = algorithm.train()["env_runners"]
        runners = algorithm.env_runner_group.num_healthy_remote_workers()
        length, reward = played["episode_len_mean"], played["episode_return_mean"]
        print(f"iteration {iteration}: {runners} runners, {length:.0f} steps a game, mean return {reward:+.2f}")
    algorithm.stop()
    ray.shutdown()


if __name__ == "__main__":
    main()
