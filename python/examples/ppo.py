"""Masked PPO for any Longline game: against bots, against a saved policy, or by self-play.

A run may start by imitating `heuristic`. It saves itself as it goes, and can be resumed.
"""

import argparse
import json
import re
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

import longline

# Where a game's defaults differ from those below.
RECIPES: dict[str, dict[str, Any]] = {
    "fleet": {"optimizer": "muon", "imitate": 0.1, "minibatch": 4096},
    "kalapaniikki": {
        "hidden": [128, 128],
        "minibatch": 4096,
        "lr": 2e-3,
        "lam": 0.6,
        "entropy": 0.05,
        "critic": 10,
        "spar": 0.4,
    },
    "backpack": {"hidden": [128, 128], "num_envs": 4096, "rollout": 16, "lr": 2e-3, "lam": 0.92, "entropy": 0.02},
    "auction": {"hidden": [64, 64], "num_envs": 4096, "rollout": 8, "minibatch": 4096, "lam": 1, "entropy": 0.1},
}
IMITATION_RATES = {"adam": 2, "muon": 10}  # as multiples of --lr
CHECKPOINT_VERSION = 1
BFLOAT16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()  # where it is emulated, it is slower


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--game", default="fleet", help="a name from `longline games`")
    add("--config", help="JSON, or a file's path; by default, two players where the game has a choice")
    add("--opponents", help="a bot, a network, a saved policy.pt, or 'self'; by default self, with the game's --spar")
    add("--pool", type=float, default=0, help="share of self-play's envs in which the opponents are a past self")
    add("--spar", type=float, default=0, help="share of self-play's envs in which they are heuristic")
    add("--imitate", type=float, default=0, help="share of the time spent first on imitating heuristic")
    add("--no-menu", action="store_true", help="learn from the observation, even if the game has a menu for networks")
    add(
        "--init",
        metavar="FILE",
        help="start from the weights and sizes of a policy.pt, a network or expert, and not by imitation",
    )
    add("--resume", type=Path, metavar="FOLDER", help="go on with a run that was stopped, with its flags")
    add("--best-response", metavar="BOT|FILE", help="train against this frozen player, and say how exploitable it is")
    add("--test-config", default="{}", help='JSON of keys that differ in the final test, as {"split": "test"}')
    add("--test-against", nargs="+", default=["random", "heuristic"], help="the opponents of the final test")
    add("--test-games", type=int, default=4000, help="games against each")
    add("--minutes", type=float, default=4.8, help="time to train")
    add("--save-every", type=float, default=15, help="seconds between checkpoints")
    add("--out", type=Path, help="folder for the logs, policy.pt and the network; by default under runs/")
    add("--seed", type=int, default=0, help="of the network and the deals")
    add("--num-envs", type=int, default=2048, help="games at once")
    add("--rollout", type=int, default=32, help="steps in each env between updates")
    add("--minibatch", type=int, default=2048, help="steps in one gradient step")
    add("--epochs", type=int, default=1, help="passes over a rollout; steps are cheap, so fresh ones beat repeats")
    add("--hidden", type=int, nargs="+", help="the sizes of the hidden layers; by default --init's, or else the game's")
    add("--optimizer", choices=["adam", "muon"], default="adam", help="muon takes slower steps, but better ones")
    add("--lr", type=float, default=1.5e-3, help="falls to 0; imitation has its own, which starts higher")
    add("--gamma", type=float, default=1.0, help="discount")
    add("--lam", type=float, default=0.9, help="GAE's lambda")
    add("--clip", type=float, default=0.2, help="PPO's clip range")
    add("--entropy", type=float, default=0.03, help="weight of the entropy bonus; falls to a tenth")
    add("--points-per-win", type=int, default=20, help="so many points of margin pay as much as the win")
    add("--critic", type=float, default=0.5, help="weight of the value's squared error")
    given = parser.parse_args()
    parser.set_defaults(**RECIPES.get(given.game.lower(), {}))
    rival = given.best_response or given.opponents or "self"
    if rival != "self" and (given.pool or given.spar):
        parser.error("--pool and --spar are shares of self-play, so they go with no other opponent")
    if given.resume and given.out:
        parser.error("--resume goes on in its own folder, so it takes no --out")
    if given.opponents or given.best_response or given.pool:
        parser.set_defaults(spar=0)
    if given.init:
        parser.set_defaults(imitate=0, hidden=None)
    if given.resume:
        parser.set_defaults(**load(given.resume / "checkpoint.pt")["flags"], out=given.resume)
    args = parser.parse_args()
    if not (min(args.pool, args.spar, args.imitate) >= 0 and args.pool + args.spar < 1 and args.imitate <= 1):
        parser.error("--pool, --spar and --imitate are shares: from 0 to 1, and --pool and --spar below 1 together")
    if args.points_per_win < 1:
        parser.error("--points-per-win must be 1 or more")
    args.out = args.out or Path("runs") / f"{args.game}-{time.strftime('%Y%m%d-%H%M%S')}"
    return args


class Agent(nn.Module):
    """One network with an output for each action, and one more for the value."""

    def __init__(self, obs_size: int, actions: int, hidden: list[int], menu: bool = False) -> None:
        super().__init__()
        self.sizes, self.menu = (obs_size, actions, hidden), menu
        layers: list[nn.Module] = []
        # The mask is an input too: where a piece fits says much about the board.
        for before, after in zip([obs_size + actions, *hidden], hidden, strict=False):
            layers += [nn.Linear(before, after), nn.ReLU(inplace=True)]
        head = nn.Linear(hidden[-1], actions + 1)
        nn.init.zeros_(head.weight)
        self.layers = nn.Sequential(*layers, head)

    def forward(self, obs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Returns each action's log-probability, and the value."""
        inputs = torch.cat([obs, mask.view(torch.uint8)], 1).float()  # bytes are far quicker to join than floats
        inputs[:, : obs.shape[1]].log1p_()
        out = self.layers(inputs).float()
        return (out[:, :-1] + (inputs[:, obs.shape[1] :] - 1) * 1e4).log_softmax(1), out[:, -1]

    def network(self, game: str, points_per_win: int = 0, content: str | None = None) -> longline.Network:
        """Returns the same player in the form that the server runs."""
        layers = [(layer.weight, layer.bias) for layer in self.layers if isinstance(layer, nn.Linear)]
        return longline.Network(
            game, layers, "log1p", mask_input=True, menu=self.menu, points_per_win=points_per_win, content=content
        )


class Muon(torch.optim.Adam):
    """Muon (Jordan and others, 2024) for the hidden layers' weights, and Adam for the rest.

    PyTorch's own needs version 2.9, and uses bfloat16 even where that is slow.
    """

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.parameters(), eps=1e-6, fused=True)
        self.hidden = list(agent.parameters())[:-2:2]

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override,unused-ignore]
        for weight in self.hidden:
            if weight not in self.state:  # kept there for a resumed run, and Adam expects a step beside it
                self.state[weight] = {"momentum": torch.zeros_like(weight), "step": torch.tensor(0.0)}
            momentum = self.state[weight]["momentum"]
            gradient, weight.grad = weight.grad, None  # so that Adam leaves it alone
            assert gradient is not None
            change = gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95)
            change = change / (change.norm() + 1e-7)
            with torch.autocast("cpu", enabled=BFLOAT16):
                for _ in range(5):  # each round brings all its singular values nearer to 1
                    square = change.T @ change
                    change = change.addmm(change, square.addmm(square, square, beta=-4.775, alpha=2.0315), beta=3.4445)
            weight.sub_(change, alpha=0.2 * max(weight.shape) ** 0.5 * self.param_groups[0]["lr"])  # Adam's size
        super().step()


def load(path: str | Path) -> Any:
    if not Path(path).is_file():
        raise SystemExit(f"there is no file {path}")
    saved = torch.load(path)
    if saved.get("version", 1) > CHECKPOINT_VERSION:
        raise SystemExit(f"{path} has version {saved['version']}, which is of a later release")
    return saved


def load_agent(path: str | Path) -> Agent:
    saved = load(path)
    obs_size, actions, hidden = saved["sizes"]
    agent = Agent(obs_size, actions, hidden, saved.get("menu", False))
    agent.load_state_dict(saved["weights"])
    return agent


def agent_of(name: str, game: str, config: dict[str, Any]) -> Agent:
    """Returns an agent with the weights of a policy.pt, or of a network that this trainer could have made."""
    if name != "expert" and not name.endswith(".safetensors"):
        return load_agent(name)
    players = {"players": config["players"]} if "players" in config else {}  # it may go on to learn other content
    made = (longline.Network.expert(game, players) if name == "expert" else longline.Network.load(name)).arguments()
    if (made["input"], made["mask_input"], made["activation"]) != ("log1p", True, "relu"):
        raise SystemExit(f"{name} cannot be trained here: it must take log1p and the mask, and use relu")
    *hidden, outputs = [len(bias) for _, bias in made["layers"]]
    agent = Agent(made["layers"][0][0].shape[1] - outputs + 1, outputs - 1, hidden, made["menu"])
    numbers = np.concatenate([part.flatten() for layer in made["layers"] for part in layer])
    nn.utils.vector_to_parameters(torch.from_numpy(numbers), agent.parameters())
    return agent


def load_player(name: str, game: str) -> str | longline.Network:
    """Returns a saved policy, or else the name as that of a bot or a network."""
    return load_agent(name).network(game) if name.endswith(".pt") else name


def choose_config(args: argparse.Namespace) -> tuple[dict[str, Any], bool]:
    """Returns the config, and whether the reward is ours to shape."""
    inline = args.config is None or args.config.lstrip().startswith("{")
    with longline.make(args.game, config=json.loads(args.config or "{}") if inline else args.config) as env:
        config = dict(env.game_spec.config)
        for_a_win = env.game_spec.players > 1 and config.get("reward") == "win"
    text = args.config or "" if inline else Path(args.config).expanduser().read_text("latin-1").replace("\0", "")
    if not for_a_win or re.search(r"(?im)^((?!(^|\s)(#|//)).)*reward\W*:", text):  # as a key, and in no comment
        return config, False
    return config | {"reward": "margin"} | ({} if args.config else {"players": 2}), True


class Collector:
    """Steps some envs, and keeps count of time and results."""

    def __init__(self, envs: longline.VectorEnv, points_per_win: int) -> None:
        self.envs, self.points_per_win = envs, points_per_win
        # Runs seeded 0 and 1 would share nearly all their envs, so the envs' seed is drawn from the run's.
        self.obs, self.info = envs.reset(seed=int(torch.randint(2**62, ())))
        self.waited = 0.0
        self.results: list[Any] = []  # seat 0's share of the win, and its score, in each finished game

    def step(self, actions: Any) -> dict[str, Tensor]:
        start = time.perf_counter()
        self.obs, _, terminated, truncated, self.info = self.envs.step(actions)
        self.waited += time.perf_counter() - start
        done, rewards = terminated | truncated, self.info["rewards"]
        scores = self.info["score"][done]
        leads = scores == scores.max(1, keepdims=True)
        shares = leads / leads.sum(1, keepdims=True)
        self.results.append(np.stack([shares[:, 0] * terminated[done], scores[:, 0]], 1))
        if self.points_per_win:  # a beginner never wins, so it learns from the margin until it does
            rewards = rewards / self.points_per_win
            rewards[done] += shares - shares.mean(1, keepdims=True)
        return {"rewards": torch.from_numpy(rewards), "done": torch.from_numpy(done)}

    @torch.no_grad()
    def rollout(self, agent: Agent, length: int, imitating: bool) -> dict[str, Tensor]:
        """Returns `length` steps of every env, and one more whose value is the bootstrap."""
        steps = []
        for t in range(length + 1):
            obs, mask = self.obs, self.info["action_mask"]
            actions = np.broadcast_to(np.arange(mask.shape[1]), mask.shape)
            if agent.menu:  # the agent picks one of a few choices, each of which stands for an action
                obs, actions = self.envs.menu()
                mask = actions >= 0
            step = {"obs": obs, "mask": mask, "player": self.info["player"], "free": mask.sum(1) > 1}
            step = {name: torch.from_numpy(array) for name, array in step.items()}
            with torch.autocast("cpu", enabled=BFLOAT16):
                log_probs, step["value"] = agent(step["obs"], step["mask"])
            totals = log_probs.softmax(1).cumsum(1)  # exp() is very slow where it gives 0
            step["action"] = torch.searchsorted(totals, torch.rand(len(totals), 1) * totals[:, -1:], right=True)
            played = np.take_along_axis(actions, step["action"].numpy(), 1)
            if imitating:  # the pupil plays its own moves, and so learns the way back from its mistakes
                taught = torch.from_numpy(actions == self.envs.suggest("heuristic")[:, None])
                step["action"], step["free"] = taught.byte().argmax(1, True), step["free"] & taught.any(1)
            step["log_prob"] = log_probs.gather(1, step["action"])
            if t < length:
                outcome = self.step(played[:, 0])
            steps.append(step | outcome)
        return {name: torch.stack([step[name] for step in steps]) for name in steps[0]}


def update(
    agent: Agent, optimizer: torch.optim.Optimizer, data: dict[str, Tensor], args: argparse.Namespace, done: float
) -> None:
    """Improves the agent on one rollout. `done` is the share of the time that has passed."""
    imitating = done < args.imitate
    left = 1 - done / args.imitate if imitating else (1 - done) / (1 - args.imitate)
    optimizer.param_groups[0]["lr"] = args.lr * left * (IMITATION_RATES[args.optimizer] if imitating else 1)
    # Running out of days is part of the game and in the observation, so a truncated game is not bootstrapped.
    played = data["rewards"][:-1], data["value"], data["player"], data["done"][:-1]
    advantage = torch.from_numpy(longline.advantages(*played, args.gamma, args.lam, data["free"])).flatten()
    flat = {name: tensor[:-1].flatten(0, 1) for name, tensor in data.items()}
    target = flat["value"] + advantage
    free = flat["free"].nonzero()[:, 0]  # a forced move teaches nothing
    if len(free) < 2:
        return
    advantage = (advantage - advantage[free].mean()) / (advantage[free].std() + 1e-8)
    for _ in range(args.epochs):
        for rows in free[torch.randperm(len(free))].split(args.minibatch)[: max(len(free) // args.minibatch, 1)]:
            with torch.autocast("cpu", enabled=BFLOAT16):
                log_probs, value = agent(flat["obs"].index_select(0, rows), flat["mask"].index_select(0, rows))
            gain = log_probs.gather(1, flat["action"][rows])[:, 0]
            if not imitating:
                ratio = (gain - flat["log_prob"][rows, 0]).exp()
                gain = torch.min(ratio * advantage[rows], ratio.clamp(1 - args.clip, 1 + args.clip) * advantage[rows])
                gain -= args.entropy * (0.1 + 0.9 * left) * (log_probs.softmax(1) * log_probs).sum(1)
            optimizer.zero_grad()
            (args.critic * (value - target[rows]) ** 2 - gain).mean().backward()
            nn.utils.clip_grad_norm_(agent.parameters(), 1.0)
            optimizer.step()


def save(path: Path, agent: Agent, **more: Any) -> None:
    """Replaces the file in one step, so that a kill leaves a whole one."""
    torch.save(
        {"sizes": agent.sizes, "menu": agent.menu, "weights": agent.state_dict(), **more},
        part := path.with_suffix(".part"),
    )
    part.replace(path)


def train(args: argparse.Namespace, config: dict[str, Any], shaped: bool, opponents: Any) -> Agent:
    def collector(count: int, opponents: Any) -> Collector:
        envs = longline.make_vec(args.game, count, config=config, opponents=opponents, autoreset="same_step")
        return Collector(envs, args.points_per_win if shaped else 0)

    saved = load(args.resume / "checkpoint.pt") if args.resume else {}
    steps, elapsed, saves = saved.get("progress", (0, 0.0, 0))
    torch.manual_seed(args.seed + steps)
    pooled, sparring = (int(share * args.num_envs) if opponents is None else 0 for share in (args.pool, args.spar))
    groups = [own := collector(args.num_envs - pooled - sparring, opponents)]
    groups += [collector(sparring, "heuristic")] if sparring else []
    spec, weights = own.envs.game_spec, args.resume / "checkpoint.pt" if args.resume else args.init
    loaded = agent_of(str(weights), args.game, config) if weights else None
    menu = spec.menu if (loaded.menu if loaded else not args.no_menu) else None
    wanted = (menu["obs_size"], len(menu["choices"])) if menu else (spec.obs_size, len(spec.actions))
    agent = loaded or Agent(wanted[0], wanted[1], args.hidden or [256, 256], bool(menu))
    if (args.hidden or agent.sizes[2]) != agent.sizes[2] or (args.no_menu and menu):
        raise SystemExit(f"{weights} has the layers {agent.sizes[2]}{' and a menu' * agent.menu}, against your flags")
    if agent.sizes[:2] != wanted:
        raise SystemExit(f"{weights} has {agent.sizes[:2]} inputs and actions, but this game and config {wanted}")
    optimizer = Muon(agent) if args.optimizer == "muon" else torch.optim.Adam(agent.parameters(), eps=1e-6, fused=True)
    if saved:
        optimizer.load_state_dict(saved["optimizer"])
    groups += [collector(pooled, agent.network(args.game))] if pooled else []
    flags = {name: value for name, value in vars(args).items() if name not in ("out", "resume")}
    start, before, budget = time.perf_counter() - elapsed, elapsed, 60 * args.minutes
    stats: dict[str, float] = {}
    shape = "{l_bar}{bar}| {remaining} left{postfix}"
    with (
        SummaryWriter(str(args.out)) as log,
        tqdm(initial=min(elapsed, budget), total=budget, bar_format=shape, mininterval=1) as bar,
    ):
        while elapsed < budget:
            parts = [group.rollout(agent, args.rollout, elapsed / budget < args.imitate) for group in groups]
            data = {name: torch.cat([part[name] for part in parts], 1) for name in parts[0]}
            update(agent, optimizer, data, args, elapsed / budget)
            steps, elapsed = steps + args.rollout * args.num_envs, time.perf_counter() - start
            stats |= {"steps_per_second": steps / elapsed, "env_wait": own.waited / (elapsed - before)}
            if len(results := np.concatenate(own.results)) >= 500:
                stats |= {"lead_rate": results[:, 0].mean(), "score": results[:, 1].mean()}
                own.results.clear()
            for group in groups[1:]:
                group.results.clear()
            if elapsed >= saves * args.save_every:
                network, saves = agent.network(args.game, content=spec.content_hash), saves + 1
                network.save(args.out / f"past-{saves}.safetensors")
                state = {"flags": flags, "optimizer": optimizer.state_dict(), "progress": (steps, elapsed, saves)}
                save(args.out / "checkpoint.pt", agent, version=CHECKPOINT_VERSION, **state)
                if spec.players > 1:
                    test = longline.evaluate(network, args.game, opponents="heuristic", config=config, seed=steps)
                    log.add_scalar("against_heuristic", test.win_rate, steps)
                    bar.set_postfix_str(f"wins {test.win_rate:.0%} against heuristic", refresh=False)
                if pooled:
                    groups.pop().envs.close()
                    past = 1 + int(torch.randint(saves // 2, saves, ()))
                    groups.append(collector(pooled, f"{args.out / f'past-{past}.safetensors'}:temperature=1"))
            for name, value in stats.items():
                log.add_scalar(name, value, steps)
            bar.update(min(elapsed, budget) - bar.n)
    if stats:
        print(f"{steps:,} steps, {steps / elapsed:,.0f} a second; {stats['env_wait']:.1%} of the time in envs")
    return agent


def main() -> None:
    args = parse_args()
    torch.set_flush_denormal(True)
    config, shaped = choose_config(args)
    players, opponent = config.get("players", 1), args.best_response or args.opponents or "self"
    names = [args.best_response] if args.best_response else args.test_against[: None if players > 1 else 1]
    rivals = {name: load_player(name, args.game) for name in names}
    test_config = config | json.loads(args.test_config)
    for rival in rivals.values():  # a mistake shows now, and not after training
        longline.make(args.game, config=test_config, opponents=rival).close()
    print(f"The reward is {'the margin, and a bonus for the win' if shaped else config.get('reward', 'the score')}.")
    agent = train(args, config, shaped, None if opponent == "self" else load_player(opponent, args.game))
    save(args.out / "policy.pt", agent)
    with longline.make(args.game, config=config) as env:
        points_per_win = args.points_per_win if shaped and args.gamma == 1 else 0
        agent.network(args.game, points_per_win, env.game_spec.content_hash).save(args.out / "network.safetensors")
    network = agent.network(args.game)  # which --test-config may try on other content
    print(f"Saved policy.pt and network.safetensors in {args.out}. For the curves: tensorboard --logdir {args.out}")

    for name, rival in rivals.items():
        result = longline.evaluate(
            network, args.game, opponents=rival, config=test_config, games=args.test_games, seed=args.seed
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
