"""Masked PPO for any Longline game: against bots, against a saved policy, or by self-play."""

import argparse
import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

import longline


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--game", default="fleet", help="a name from `longline games`")
    add("--config", help="JSON, or a file's path; by default, two players where the game has a choice")
    add("--opponents", default="random", help="a bot, a network, a saved policy.pt, or 'self'")
    add("--best-response", metavar="BOT|FILE", help="train against this frozen player, and say how exploitable it is")
    add("--test-config", default="{}", help='JSON of keys that differ in the final test, as {"split": "test"}')
    add("--test-against", nargs="+", default=["random", "heuristic"], help="the opponents of the final test")
    add("--test-games", type=int, default=4000, help="games against each")
    add("--minutes", type=float, default=3, help="time to train")
    add("--out", type=Path, help="folder for the logs, policy.pt and the network; by default under runs/")
    add("--seed", type=int, default=0, help="of the network and the deals")
    add("--num-envs", type=int, default=4096, help="games at once")
    add("--rollout", type=int, default=16, help="steps in each env between updates")
    add("--minibatch", type=int, default=2048, help="steps in one gradient step")
    add("--epochs", type=int, default=1, help="passes over a rollout; steps are cheap, so fresh ones beat repeats")
    add("--hidden", type=int, nargs="+", default=[128, 128], help="the sizes of the hidden layers")
    add("--lr", type=float, default=2e-3, help="falls to 0 as time runs out")
    add("--gamma", type=float, default=1.0, help="discount")
    add("--lam", type=float, default=0.92, help="GAE's lambda")
    add("--clip", type=float, default=0.2, help="PPO's clip range")
    add("--entropy", type=float, default=0.02, help="weight of the entropy bonus; falls like --lr")
    return parser.parse_args()


class Agent(nn.Module):
    """One network with an output for each action, and one more for the value."""

    def __init__(self, obs_size: int, actions: int, hidden: list[int]) -> None:
        super().__init__()
        self.sizes = obs_size, actions, hidden
        layers: list[nn.Module] = []
        # The mask is an input too: where a piece fits says much about the board.
        for before, after in zip([obs_size + actions, *hidden], hidden, strict=False):
            layers += [nn.Linear(before, after), nn.ReLU()]
        head = nn.Linear(hidden[-1], actions + 1)
        nn.init.zeros_(head.weight)
        self.layers = nn.Sequential(*layers, head)

    def forward(self, obs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Returns each action's log-probability, and the value."""
        legal = mask.float()
        out = self.layers(torch.cat([obs.float().log1p_(), legal], 1))
        return (out[:, :-1] + (legal - 1) * 1e4).log_softmax(1), out[:, -1]

    @torch.no_grad()
    def best(self, obs: Any, mask: Any) -> Any:
        """Plays the likeliest action. It is a `longline.Policy`."""
        return self(torch.from_numpy(obs), torch.from_numpy(mask))[0].argmax(1).numpy()

    def network(self, game: str) -> longline.Network:
        """Returns the same player in the form that the server runs."""
        layers = [(layer.weight, layer.bias) for layer in self.layers if isinstance(layer, nn.Linear)]
        return longline.Network(game, layers, input="log1p", mask_input=True)


def load_player(name: str) -> str | longline.Policy:
    """Returns a saved policy, or else the name as that of a bot."""
    if not name.endswith(".pt"):
        return name
    saved = torch.load(name)
    agent = Agent(*saved["sizes"])
    agent.load_state_dict(saved["weights"])
    policy: longline.Policy = agent.best
    return policy


class Collector:
    """Steps the envs, and keeps count of time and results."""

    def __init__(self, envs: longline.VectorEnv, seed: int) -> None:
        self.envs = envs
        self.obs, self.info = envs.reset(seed=seed)
        self.waited = 0.0
        self.results: list[Any] = []  # seat 0's share of the win, and its score, in each finished game

    @torch.no_grad()
    def rollout(self, agent: Agent, length: int) -> dict[str, Tensor]:
        """Returns `length` steps of every env, and one more whose value is the bootstrap."""
        steps = []
        for t in range(length + 1):
            step = {"obs": self.obs, "mask": self.info["action_mask"], "player": self.info["player"]}
            step = {name: torch.from_numpy(array) for name, array in step.items()}
            log_probs, step["value"] = agent(step["obs"], step["mask"])
            totals = log_probs.exp().cumsum(1)
            step["action"] = torch.searchsorted(totals, torch.rand(len(totals), 1) * totals[:, -1:], right=True)
            step["log_prob"] = log_probs.gather(1, step["action"])
            if t < length:
                start = time.perf_counter()
                self.obs, _, terminated, truncated, self.info = self.envs.step(step["action"].numpy()[:, 0])
                self.waited += time.perf_counter() - start
                scores = self.info["score"][terminated | truncated]
                best = (scores == scores.max(1, keepdims=True)) & terminated[terminated | truncated, None]
                self.results.append(np.stack([best[:, 0] / np.maximum(best.sum(1), 1), scores[:, 0]], 1))
            step["rewards"] = torch.from_numpy(self.info["rewards"])
            step["done"] = torch.from_numpy(terminated | truncated)
            steps.append(step)
        return {name: torch.stack([step[name] for step in steps]) for name in steps[0]}


def advantages(data: dict[str, Tensor], gamma: float, lam: float) -> Tensor:
    """GAE along each seat's own decisions, so that one loop serves self-play and play against bots.

    Running out of days is part of the game and in the observation, so a truncated game is not bootstrapped.
    """
    values, seats = data["value"], data["player"].long()[..., None]
    ahead = torch.full_like(data["rewards"][0], torch.nan)  # by seat: what follows its move; unknown at first
    ahead.scatter_(1, seats[-1], gamma * values[-1, :, None])
    result = torch.zeros_like(values[:-1])
    for t in reversed(range(len(result))):
        ahead = ahead.masked_fill(data["done"][t, :, None], 0) + data["rewards"][t]
        result[t] = (ahead.gather(1, seats[t])[:, 0] - values[t]).nan_to_num()
        ahead.scatter_(1, seats[t], gamma * (values[t] + lam * result[t])[:, None])
    return result


def update(
    agent: Agent, optimizer: torch.optim.Optimizer, data: dict[str, Tensor], args: argparse.Namespace, left: float
) -> None:
    """Improves the agent on one rollout. `left` is the share of the time that remains."""
    optimizer.param_groups[0]["lr"] = args.lr * left
    advantage = advantages(data, args.gamma, args.lam).flatten()
    flat = {name: tensor[:-1].flatten(0, 1) for name, tensor in data.items()}
    target = flat["value"] + advantage
    advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
    for _ in range(args.epochs):
        for rows in torch.randperm(len(target)).split(args.minibatch):
            log_probs, value = agent(flat["obs"][rows], flat["mask"][rows])
            ratio = (log_probs.gather(1, flat["action"][rows]) - flat["log_prob"][rows]).exp()[:, 0]
            gain = torch.min(ratio * advantage[rows], ratio.clamp(1 - args.clip, 1 + args.clip) * advantage[rows])
            entropy = -(log_probs.exp() * log_probs).sum(1)
            loss = (0.5 * (value - target[rows]) ** 2 - gain - args.entropy * left * entropy).mean()
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(agent.parameters(), 1.0)
            optimizer.step()


def train(envs: longline.VectorEnv, args: argparse.Namespace, out: Path) -> Agent:
    torch.manual_seed(args.seed)
    agent = Agent(envs.game_spec.obs_size, len(envs.game_spec.actions), args.hidden)
    optimizer = torch.optim.Adam(agent.parameters(), eps=1e-6)
    # Runs seeded 0 and 1 would share nearly all their envs, so the envs' seed is drawn from the run's.
    collector = Collector(envs, int(np.random.default_rng(args.seed).integers(2**63)))
    start, steps, budget = time.perf_counter(), 0, 60 * args.minutes
    with (
        SummaryWriter(str(out)) as log,
        tqdm(total=budget, bar_format="{l_bar}{bar}| {remaining} left{postfix}", mininterval=1) as bar,
    ):
        while bar.n < budget:
            update(agent, optimizer, collector.rollout(agent, args.rollout), args, 1 - bar.n / budget)
            steps, elapsed = steps + args.rollout * envs.num_envs, time.perf_counter() - start
            stats = {"steps_per_second": steps / elapsed, "env_wait": collector.waited / elapsed}
            if len(results := np.concatenate(collector.results)) >= 500:
                stats |= {"lead_rate": results[:, 0].mean(), "score": results[:, 1].mean()}
                collector.results.clear()
                bar.set_postfix(stats, refresh=False)
            for name, value in stats.items():
                log.add_scalar(name, value, steps)
            bar.update(min(elapsed, budget) - bar.n)
    print(f"{steps:,} steps, {stats['steps_per_second']:,.0f} a second; {stats['env_wait']:.1%} of the time in envs")
    return agent


def main() -> None:
    args = parse_args()
    torch.set_flush_denormal(True)
    out = args.out or Path("runs") / f"{args.game}-{time.strftime('%Y%m%d-%H%M%S')}"
    config = json.loads(args.config) if args.config and args.config.lstrip().startswith("{") else args.config
    if config is None:
        with longline.make(args.game) as env:
            config = {"players": 2} if env.game_spec.players > 1 else {}
    opponent = args.best_response or args.opponents
    opponents = None if opponent == "self" else load_player(opponent)
    envs = longline.make_vec(args.game, args.num_envs, config=config, opponents=opponents, autoreset="same_step")
    agent = train(envs, args, out)
    envs.close()
    torch.save({"sizes": agent.sizes, "weights": agent.state_dict()}, out / "policy.pt")
    agent.network(args.game).save(out / "network.safetensors")
    print(f"Saved {out / 'policy.pt'} and {out / 'network.safetensors'}. For the curves: tensorboard --logdir {out}")

    players, config = envs.game_spec.players, envs.game_spec.config | json.loads(args.test_config)
    for name in [args.best_response] if args.best_response else args.test_against[: None if players > 1 else 1]:
        result = longline.evaluate(
            agent.best, args.game, opponents=load_player(name), config=config, games=args.test_games, seed=args.seed
        )
        print(f"On new deals{f' against {name}' if players > 1 else ''}: {result}")
    if args.best_response:
        edge = max(result.ci95[0] - 1 / players, 0)
        print(f"{args.best_response} can be exploited for at least {100 * edge:.1f} points of win rate (95% bound).")


if __name__ == "__main__":
    try:
        main()
    except longline.LonglineError as error:
        raise SystemExit(f"longline: {error}") from None
