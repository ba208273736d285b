"""A masked random rollout through TorchRL's Gymnasium wrapper."""

import torch
from tensordict import TensorDictBase
from torchrl.envs import GymWrapper

import longline


def policy(batch: TensorDictBase) -> TensorDictBase:
    return batch.set("action", torch.multinomial(batch["action_mask"].float(), 1)[:, 0])


# TorchRL wants same-step autoreset, and tries a step without the mask while it wraps the env, which must not raise.
# It reads the mask from `info`.
envs = longline.make_vec("fleet", 16, config={"players": 2}, autoreset="same_step", on_illegal="forfeit", scaled=True)
wrapped = GymWrapper(envs, categorical_action_encoding=True)
wrapped.set_seed(0)
rollout = wrapped.rollout(200, policy, break_when_any_done=False)
wrapped.close()

ended = rollout["next", "done"]
print(f"{rollout.numel()} steps, {ended.sum()} games, mean return {rollout['next', 'reward'][ended].mean():+.2f}")
