"""Teaches a network to play as a search with it does, and compares that with PPO for the same time."""

import argparse
import tempfile
from time import perf_counter

import numpy as np
import torch

import longline

GAME, CONFIG, ENVS, MINIBATCH = "fleet", {"players": 2}, 128, 512


def learn_from_search(network: longline.Network, seconds: float, seed: int) -> longline.Network:
    module = network.module()
    optimizer = torch.optim.Adam(module.parameters(), 2e-5)
    envs = longline.make_vec(GAME, ENVS, config=CONFIG, opponents=None, autoreset="same_step", seed=seed * ENVS)
    envs.rollout(network, 1000)  # so that the games are at all their stages
    obs, info = envs.observe()
    seen: list[tuple[torch.Tensor, ...]] = []
    end = perf_counter() + seconds
    while perf_counter() < end:
        with tempfile.TemporaryDirectory() as folder:
            network.save(path := f"{folder}/guide.safetensors")
            analysis = envs.analyze(f"mcts:net={path},sims=48,horizon=8")
        arrays = obs, info["action_mask"] != 0, analysis.probabilities, analysis.value
        seen = [*seen[-200:], tuple(torch.tensor(np.array(array)) for array in arrays)]
        obs, _, _, _, info = envs.step(analysis.action)

        rows = torch.randint(len(seen) * ENVS, (MINIBATCH,))
        observations, masks, chances, values = (torch.cat(column)[rows] for column in zip(*seen, strict=True))
        logits, value = module(observations, masks)
        optimizer.zero_grad()
        (torch.nn.functional.cross_entropy(logits, chances) + (value - values).square().mean()).backward()
        optimizer.step()
        weights, arguments = [*module.parameters()], network.arguments()
        arguments["layers"] = zip(weights[::2], weights[1::2], strict=True)
        network = longline.Network(**arguments)
    envs.close()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="for each of the two ways")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    with tempfile.TemporaryDirectory() as folder:
        options = {"seed": args.seed, "out": folder, "overwrite": True, "quiet": True, "test_games": 0}
        start = longline.train(GAME, steps=2e7 * args.seconds / 60, **options).player
        by_ppo = longline.train(GAME, init=start, minutes=args.seconds / 60, **options).player
    for name, player in ("search", learn_from_search(start, args.seconds, args.seed)), ("PPO", by_ppo):
        result = longline.evaluate(player, GAME, opponents=start, config=CONFIG, games=20_000)
        print(f"After {name}, against the start: {result}")


if __name__ == "__main__":
    main()
