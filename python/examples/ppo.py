"""PPO by self-play in two-player Fleet, to read and to change. `longline train` is the full trainer."""

import argparse

import torch
from torch import Tensor, nn

import longline

GAME = "fleet"
CONFIG = {"players": 2, "reward": "margin"}  # a beginner never wins, but it can learn to lose by less
POINTS = 20  # the rewards are divided by this
ENVS, STEPS, MINIBATCH, HIDDEN = 512, 64, 2048, 128
RATE, LAMBDA, CLIP, ENTROPY, CRITIC = 3e-3, 0.9, 0.2, 0.03, 0.5


class Agent(nn.Module):
    """Has an output for each action, and one more for the value."""

    def __init__(self, spec: longline.Spec) -> None:
        super().__init__()
        actions = len(spec.actions)
        self.layers = nn.Sequential(
            nn.Linear(spec.obs_size + actions, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, actions + 1),
        )

    def forward(self, obs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        out = self.layers(torch.cat([obs.float().log1p(), mask.float()], 1))
        return out[:, :-1].masked_fill(~mask, -1e9), out[:, -1]

    def network(self) -> longline.Network:
        """Returns the same player in the form that the server runs."""
        layers = [(layer.weight, layer.bias) for layer in self.layers if isinstance(layer, nn.Linear)]
        return longline.Network(GAME, layers, input="log1p", mask_input=True)


def collect(envs: longline.VectorEnv, agent: Agent) -> dict[str, Tensor]:
    """Plays some steps of every env, and returns a row for each move."""
    # If you change the agent into something that is no Network, pass the agent itself here.
    r = envs.rollout(agent.network(), STEPS)
    advantage = longline.advantages(r.rewards / POINTS, r.value, r.player, r.done, lam=LAMBDA, free=r.free)
    tracks = {"obs": r.obs[:-1], "mask": r.mask[:-1], "action": r.action, "log_prob": r.log_prob}
    tracks |= {"advantage": (advantage - advantage.mean()) / advantage.std(), "target": r.value[:-1] + advantage}
    return {name: torch.from_numpy(track[r.free[:-1]]) for name, track in tracks.items()}


def loss(agent: Agent, moves: dict[str, Tensor]) -> Tensor:
    logits, value = agent(moves["obs"], moves["mask"])
    log_probs = logits.log_softmax(1)
    ratio = (log_probs.gather(1, moves["action"][:, None])[:, 0] - moves["log_prob"]).exp()
    gain = torch.min(ratio * moves["advantage"], ratio.clamp(1 - CLIP, 1 + CLIP) * moves["advantage"])
    entropy = -(logits.softmax(1) * log_probs).sum(1)
    return torch.mean(CRITIC * (value - moves["target"]) ** 2 - gain - ENTROPY * entropy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="a path for the network, which ends in .safetensors")
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    seed = int(torch.randint(2**62, ()))  # envs with the seeds 0 and 1 would share nearly all their deals
    envs = longline.make_vec(GAME, ENVS, config=CONFIG, opponents=None, autoreset="same_step", seed=seed)
    agent = Agent(envs.game_spec)
    optimizer = torch.optim.Adam(agent.parameters(), RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, args.updates)

    for update in range(1, args.updates + 1):
        moves = collect(envs, agent)
        for rows in torch.randperm(len(moves["action"])).split(MINIBATCH):
            optimizer.zero_grad()
            loss(agent, {name: column[rows] for name, column in moves.items()}).backward()
            nn.utils.clip_grad_norm_(agent.parameters(), 1)
            optimizer.step()
        schedule.step()
        if update % 50 == 0 or update == args.updates:
            result = longline.evaluate(agent.network(), GAME, opponents="heuristic", config=CONFIG)
            print(f"After {update * ENVS * STEPS:,} steps, against heuristic: {result}", flush=True)

    envs.close()
    if args.out:
        agent.network().save(args.out)


if __name__ == "__main__":
    main()
