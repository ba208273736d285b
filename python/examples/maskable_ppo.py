"""Stable-Baselines3's MaskablePPO on two-player Fleet."""

import argparse

from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor

import longline
import longline.sb3

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=1_000_000)
args = parser.parse_args()

config = {"players": 2}
envs = VecMonitor(longline.sb3.make_vec("fleet", 128, config=config, opponents="random"))
model = MaskablePPO("MlpPolicy", envs, n_steps=64, batch_size=1024, n_epochs=3, learning_rate=2e-3, gamma=1, verbose=1)
model.learn(args.steps, log_interval=20)
envs.close()

result = longline.evaluate(
    lambda obs, mask: model.predict(obs, action_masks=mask, deterministic=True)[0], "fleet", config=config, scaled=True
)
print(f"Against random: {result}")
