"""Learns to bid with JAX. The envs are stepped inside `lax.scan`, and the jitted policy then plays as an opponent."""

from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental import io_callback

import longline

ENVS, STEPS, UPDATES, LEARNING_RATE = 1024, 8, 200, 5.0

envs = longline.make_vec("auction", ENVS, opponents="heuristic", autoreset="same_step", scaled=True)
first_obs, first_info = envs.reset(seed=0)
now: Any = jnp.asarray(first_obs), jnp.asarray(first_info["action_mask"])


def step(actions: Any) -> Any:
    """Runs outside JAX's compiled code, and must not call JAX."""
    obs, rewards, _, _, info = envs.step(actions)
    return (obs, info["action_mask"]), rewards


def log_chances(weights: Any, obs: Any, mask: Any) -> Any:
    return jax.nn.log_softmax(jnp.where(mask, obs @ weights, -1e9))


@jax.jit
def update(weights: Any, now: Any, key: Any) -> Any:
    def play(now: Any, key: Any) -> Any:
        actions = jax.random.categorical(key, log_chances(weights, *now))
        after, rewards = io_callback(step, (now, jnp.zeros(ENVS)), actions, ordered=True)
        return after, (now, actions, rewards)

    now, (seen, actions, rewards) = jax.lax.scan(play, now, jax.random.split(key, STEPS))

    def gain(weights: Any) -> Any:  # REINFORCE, in a game whose episodes have one step
        taken = jnp.take_along_axis(log_chances(weights, *seen), actions[..., None], -1)[..., 0]
        return (taken * (rewards - rewards.mean())).mean()

    return weights + LEARNING_RATE * jax.grad(gain)(weights), now, rewards.mean()


weights = jnp.zeros((envs.game_spec.obs_size, len(envs.game_spec.actions)))
for i, key in enumerate(jax.random.split(jax.random.key(0), UPDATES)):
    weights, now, reward = update(weights, now, key)
    if i % 50 == 0 or i == UPDATES - 1:
        print(f"update {i}: mean reward {float(reward):.2f}")

# A jitted function is compiled again for each number of rows, so `padded` gives it only powers of two.
policy = longline.padded(jax.jit(lambda obs, mask: log_chances(weights, obs, mask).argmax(-1)))
print("heuristic against it:", longline.evaluate("heuristic", "auction", opponents=policy, scaled=True))
