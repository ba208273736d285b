"""Trains an expert again, on one core, and leaves it in runs/. Time bounds each stage, so no two runs end alike."""

import argparse
import json

from publish import PLAIN_PPO, ROOT, train

FLEET = "--hidden 256 256 256 --num-envs 4096 --minibatch 4096"
POLISH = "--num-envs 4096 --minibatch 8192 --lr 6e-4 --entropy 0.012 --spar 0.3 --critic 2 --seed 1"
SPARRING = "--num-envs 4096 --minibatch 8192 --entropy 0.008 --spar 0.7"
FISHING = "--hidden 256 128 --num-envs 4096 --minibatch 8192"
# Each stage starts from the weights of the one before.
STAGES = {
    "fleet-2": [
        f"--minutes 45 --lr 1.2e-3 {FLEET}",
        f"--minutes 20 {POLISH}",
        f"--minutes 15 --lr 6e-4 --critic 2 --seed 2 {SPARRING}",
        f"--minutes 14 --lr 4e-4 --critic 10 --points-per-win 100 --lam 0.8 --seed 3 {SPARRING}",
    ],
    "fleet-3": [f"--minutes 14 --spar 0.2 --critic 2 {FLEET}"],
    "fleet-4": [f"--minutes 18 {FLEET}", f"--minutes 8 {POLISH}"],
    "kalapaniikki-2": [f"--minutes 14 {FISHING}"],
    "kalapaniikki-3": [f"--minutes 9 {FISHING}"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=STAGES)
    name = parser.parse_args().name
    game, players = name.split("-")
    config = json.dumps({"players": int(players)})
    start: list[str] = []
    for stage, flags in enumerate(STAGES[name], 1):
        out = ROOT / "runs" / f"expert-{name}" / f"stage-{stage}"
        print(train(out, "--game", game, "--config", config, *PLAIN_PPO, *start, *flags.split(), threads=1))
        start = ["--init", str(out / "policy.pt")]


if __name__ == "__main__":
    main()
