"""Trains an expert again, and leaves it in runs/."""

import argparse
from pathlib import Path

from publish import ROOT, train

RECIPES = {
    "fleet-2": "--steps 2.06e9 --hidden 192 192 --num-envs 4096 --minibatch 16384",
    "fleet-3": "--steps 1.48e9 --num-envs 2048 --minibatch 8192",
    "fleet-4": "--steps 1.46e9 --num-envs 2048 --minibatch 8192",
    "kalapaniikki-2": "--steps 1e8",
    "kalapaniikki-3": "--steps 1e8",
}


def trained(name: str, seed: int) -> Path:
    """Returns the network of that recipe and seed. An earlier run of it is taken up where it stopped."""
    game, players = name.split("-")
    out = ROOT / "runs" / f"expert-{name}-seed-{seed}"
    flags = "--game", game, "--set", f"players={players}", "--seed", seed, "--test-games", 0, *RECIPES[name].split()
    train(out, *flags, resume=True)
    return out / "network.safetensors"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("--seed", type=int, default=0)
    print(trained(**vars(parser.parse_args())))
