"""A convolutional agent for Backpack's source `random`.

Its network looks at a board, and says of each free square how likely it is to stay empty to the end. The agent tries
the few spots that touch most, and takes the one that leaves the fewest squares likely to stay empty. Touching
counts a little too.
"""

import argparse
import time
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

import longline

LARGEST = 6  # the most squares of a piece
EDGE = 0.2  # the squares that a touching edge counts for, which settles close calls


class Network(nn.Module):
    def __init__(self, channels: int = 16, layers: int = 2) -> None:
        super().__init__()
        self.first, self.told = nn.Conv2d(1, channels, 3, padding=1), nn.Linear(2 + LARGEST, channels)
        self.middle = nn.ModuleList(nn.Conv2d(channels, channels, 3, padding=1) for _ in range(layers))
        self.last = nn.Conv2d(channels, 1, 1)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload,unused-ignore]

    def forward(self, free: Tensor, coming: Tensor) -> Tensor:
        """Returns each square's logit. `coming` counts the pieces to come, and then those in view by their size."""
        told = self.told(torch.cat([4 * free.mean((1, 2))[:, None], coming / 6], 1))
        x = (self.first(free[:, None]) + told[:, :, None, None]).relu_()
        for layer in self.middle:
            x = x + layer(x).relu_()
        logits: Tensor = self.last(x)[:, 0] - 2
        return logits


@cache
def squares(plane: bytes, side: int) -> Any:
    """Returns a piece's squares in each orientation, counted from its anchor. It pads them with one off the board."""
    piece = np.frombuffer(plane, np.uint8).reshape(side, side)
    piece = piece[piece.any(1)][:, piece.any(0)]
    found = np.full((8, LARGEST), side * side)
    for o in range(8):
        rows, cols = np.rot90(piece[:, ::-1] if o >= 4 else piece, -o).nonzero()
        found[o, : len(rows)] = rows * side + cols
    return found


class Packer:
    """A policy."""

    def __init__(self, spec: longline.Spec, network: Network, shortlist: int = 8) -> None:
        self.spec, self.network, self.shortlist = spec, network, shortlist

    def __call__(self, obs: Any, mask: Any) -> Any:
        fields, actions = self.spec.unpack(obs), np.zeros(len(obs), np.int64)
        picking = fields["picking"].ravel() == 1 if "picking" in fields else np.zeros(len(obs), bool)
        first_pick = mask.shape[1] - fields["sizes"].shape[1]
        actions[picking] = first_pick + fields["sizes"][picking].argmax(1)
        if not picking.all():
            actions[~picking] = self.place(obs[~picking], mask[~picking])[0]
        return actions

    def tries(self, fields: dict[str, Any], mask: Any) -> tuple[Any, Any, Any]:
        """Returns the shortlist's actions, padded with -1, the edges that each touches, and the boards after."""
        free, (count, side, _) = fields["free"], fields["free"].shape
        area, taken = side * side, 1 - np.pad(free, ((0, 0), (1, 1), (1, 1)))
        walls = np.zeros((count, 2 * area), np.int8)
        walls[:, :area] = (taken[:, :-2, 1:-1] + taken[:, 2:, 1:-1] + taken[:, 1:-1, :-2] + taken[:, 1:-1, 2:]).reshape(
            count, -1
        )
        shapes = np.stack([squares(plane.tobytes(), side) for plane in fields["pieces"][:, 0]])

        def covered(rows: Any, spots: Any) -> Any:
            return rows[..., None], shapes[rows, spots // area] + spots[..., None] % area

        touch, legal = np.full((count, 8 * area), -1, np.int8), mask[:, 1 : 1 + 8 * area].nonzero()
        touch[legal] = walls[covered(*legal)].sum(-1)
        best, spots = (part.numpy() for part in torch.from_numpy(touch).topk(self.shortlist))
        boards = np.zeros((count, self.shortlist, 2 * area), np.float32)
        boards[..., :area] = free.reshape(count, 1, area)
        rows, slots = (best >= 0).nonzero()
        boards[rows[:, None], slots[:, None], covered(rows, spots[rows, slots])[1]] = 0
        actions = np.where(best >= 0, 1 + spots, -1)
        actions[:, 0] = actions[:, 0].clip(0)  # a piece that fits nowhere is passed up
        return actions, best, boards[..., :area].reshape(count, self.shortlist, side, side)

    @torch.no_grad()
    def place(self, obs: Any, mask: Any) -> tuple[Any, Tensor, Tensor, Tensor]:
        """Returns the actions, the network's inputs after them, and its chance that each square stays empty."""
        fields, rows = self.spec.unpack(obs), np.arange(len(obs))
        actions, touch, boards = map(torch.from_numpy, self.tries(fields, mask))
        by_size = (fields["sizes"][:, 1:, None] == np.arange(1, LARGEST + 1)).sum(1)
        coming = torch.from_numpy(np.c_[fields["left"].ravel() - 1.0, by_size]).float()
        empty, tried = torch.zeros_like(boards), actions >= 0
        inputs = zip(boards[tried].split(256), coming[tried.nonzero()[:, 0]].split(256), strict=True)
        empty[tried] = torch.cat([self.network(*part) for part in inputs]).sigmoid()  # in parts that fit the cache
        empty *= boards
        best = (empty.sum((2, 3)) - EDGE * touch).where(tried, torch.inf).argmin(1)
        return actions[rows, best].numpy(), boards[rows, best], coming, empty[rows, best]


def play(envs: longline.VectorEnv, packer: Packer, trust: float = 0.85) -> tuple[list[Tensor], float]:
    """Plays an episode in each env. Returns each move's inputs and target, and the mean score.

    A target blends the next move's forecast, by `trust`, with the next move's target.
    """
    obs, info = envs.reset()
    live, moves = np.ones(envs.num_envs, bool), []
    while live.any():
        actions = np.zeros(envs.num_envs, np.int64)
        if "picking" in (fields := packer.spec.unpack(obs)) and fields["picking"].any():
            actions[live] = packer(obs[live], info["action_mask"][live])
        else:
            actions[live], *seen = packer.place(obs[live], info["action_mask"][live])
            moves.append((torch.from_numpy(live), *seen))
        obs, _, over, _, info = envs.step(actions)
        live = ~over
    target, lessons = torch.from_numpy(packer.spec.unpack(obs)["free"]).float(), []
    for moved, board, coming, forecast in reversed(moves):
        lessons.append((board, coming, target[moved]))
        target[moved] = target[moved].lerp(forecast, trust)
    return [torch.cat(part) for part in zip(*lessons, strict=True)], info["score"].mean()


def train(config: dict[str, Any], minutes: float, shortlist: int, seed: int) -> Network:
    torch.manual_seed(seed)
    network, start = Network(), time.perf_counter()
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    envs = longline.make_vec("backpack", 128, config=config, autoreset="disabled", seed=int(torch.randint(2**62, ())))
    packer = Packer(envs.game_spec, network, shortlist)
    with tqdm(total=1, bar_format="{l_bar}{bar}| {remaining} left{postfix}", mininterval=1) as bar:
        while (done := (time.perf_counter() - start) / (60 * minutes)) < 1:
            (boards, coming, targets), score = play(envs, packer)
            optimizer.param_groups[0]["lr"] = 4e-3 * (1 - done)
            for rows in torch.randperm(len(boards)).split(128):
                logits = network(boards[rows], coming[rows])
                loss = nn.functional.binary_cross_entropy_with_logits(logits, targets[rows], boards[rows])
                loss += (
                    0.02 * ((logits.sigmoid() * boards[rows] - targets[rows]).sum((1, 2)) ** 2).mean()
                )  # what decides
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            bar.set_postfix_str(f"packs {score:.1f}", refresh=False)
            bar.update(done - bar.n)
    return network


def config_of(side: int, offline: bool) -> dict[str, Any]:
    return {"source": "random", "width": side, "height": side} | ({"order": "free"} if offline else {"lookahead": 0})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--side", type=int, default=10, choices=range(LARGEST, 17), metavar="6..16", help="of the square board")
    add("--offline", action="store_true", help="see all pieces, and take the largest first")
    add("--shortlist", type=int, default=8, choices=range(1, 65), metavar="1..64", help="spots that the network tries")
    add("--minutes", type=float, default=15, help="time to train")
    add("--test-games", type=int, default=4000, help="instances of the test split")
    add("--seed", type=int, default=0, help="of the network and the instances")
    add("--out", type=Path, help="a file for the weights")
    args = parser.parse_args()
    config = config_of(args.side, args.offline)
    if args.out:
        args.out.parent.mkdir(parents=True, exist_ok=True)
    network = train(config | {"split": "train"}, args.minutes, args.shortlist, args.seed)
    if args.out:
        torch.save(network.state_dict(), args.out)
    with longline.make("backpack", config=config) as env:
        players: dict[str, Any] = {"agent": Packer(env.game_spec, network, args.shortlist), "heuristic": "heuristic"}
    for name, player in players.items():
        print(
            f"{name}: {longline.evaluate(player, 'backpack', config=config | {'split': 'test'}, games=args.test_games)}"
        )


if __name__ == "__main__":
    main()
