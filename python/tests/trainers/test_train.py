"""`longline.train`: what it learns, and from what."""

import json
import re
import urllib.request
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from support import GAMES, ROOT, SHORT, TINY, highest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

import longline
from longline._training.agent import Agent
from longline._training.experience import Experience, sample, shaped_rewards
from longline._training.learner import Learner
from longline._training.settings import Settings

pytestmark = pytest.mark.usefixtures("here")


def train(game=None, **settings):
    return longline.train(game, **TINY | settings)


def weights(run):
    return run.player.arguments()["layers"]


@pytest.mark.parametrize("game", GAMES)
def test_it_learns_every_game_with_no_flags(game):
    run = longline.train(game, steps=2e6, test_against="random", test_games=1000)
    learned, config = run.results["random"], run.folder / "run-config.json"
    lucky = longline.evaluate("random", game, config=config)
    assert learned.reward_ci95[0] > lucky.reward_ci95[1]
    assert learned.reward == "score" or learned.win_rate > 0.8


def test_a_best_response_learns_from_every_seat_and_says_what_it_proves(capsys):
    run = longline.train("auction", config={"reward": "win"}, best_response="random", steps=5e5)
    assert min(run.results["random"].by_seat) > 0.55
    assert run.history[-1]["wins"] > run.history[0]["wins"] + 0.05
    assert "random can be exploited for at least" in capsys.readouterr().out


@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_imitation_copies_the_heuristic(game):
    run = train(game, imitate=1, steps=2e5, minibatch=256)
    rollout = longline.make_vec(game, 64, config={"players": 2}, autoreset="same_step").rollout(
        run.player, 50, 0, "heuristic"
    )
    assert (rollout.action == rollout.taught)[rollout.free[:-1]].mean() > 0.6


@pytest.mark.parametrize("settings", [{}, {"pool": 0.5}, {"game": "kalapaniikki"}, {"opponents": "heuristic"}], ids=str)
def test_the_same_seed_gives_the_same_file(settings):
    runs = [train(seed=seed, save_every=every, test_games=20, **settings) for seed, every in [(1, 0), (1, 99), (2, 0)]]
    first, again, other = ((run.folder / "network.safetensors").read_bytes() for run in runs)
    assert first == again != other


def test_servers_can_be_the_actors(serve):
    urls, sessions = [serve().url, serve().url], []
    run = train(url=urls, callback=lambda _: sessions.append([sessions_of(url) for url in urls]))
    assert [[one["num_envs"] for one in listed] for listed in sessions[-1]] == [[32], [32]]
    np.testing.assert_equal(weights(run), weights(train()))


def sessions_of(url):
    with urllib.request.urlopen(f"{url}/v1/envs") as reply:
        return json.load(reply)["envs"]


def test_shares_of_the_envs_meet_the_heuristic_and_a_past_self(serve):
    url, seated = serve().url, Counter()

    def look(_):
        for one in sessions_of(url):
            seated[re.sub(r"-\w+|:(?!temp).*", "", "".join(one["opponents"])), one["seat"]] += one["num_envs"]
        return False

    train(url=url, spar=0.25, pool=0.5, callback=look)
    past = "net:temperature=1"
    assert seated == {("", 0): 16, ("heuristic", 0): 8, ("heuristic", 1): 8, (past, 0): 16, (past, 1): 16}


def test_the_rate_falls_to_0_over_imitation_and_again_after_it():
    history = train(imitate=0.5, lr=1e-3).history
    assert [1e3 * figures["lr"] for figures in history] == pytest.approx([3, 2.25, 1.5, 0.75, 1, 0.75, 0.5, 0.25])


def test_the_learner_weighs_the_moves():
    network = longline.Network("auction", [(np.zeros((3, 1)), None)])
    learner = Learner(Agent(network.module(), {}), Settings(optimizer="adam"), torch.device("cpu"), None)
    moves = {"obs": np.zeros((2, 1), np.uint8), "mask": np.ones((2, 2), bool), "action": np.array([0, 1])}
    numbers = {"log_prob": np.log([0.5, 0.5]), "advantage": [1, 2], "target": [0, 1], "weight": [3, 1]}
    moves |= {name: np.float32(column) for name, column in numbers.items()}
    figures = learner.update(Experience(moves, False, {}), 0)
    assert (figures["policy_loss"], figures["value_loss"]) == pytest.approx((-5 / 4, 1 / 4))


@pytest.mark.parametrize("optimizer", ["adam", "muon", "soap"])
def test_weight_decay_shrinks_the_hidden_layers(optimizer):
    free, held = (weights(train(optimizer=optimizer, weight_decay=decay))[0][0] for decay in (0, 30))
    assert np.linalg.norm(held) < 0.8 * np.linalg.norm(free)


def test_it_learns_against_any_player():
    expert = longline.Network.expert("fleet", {"players": 2})
    rivals = ["random"], highest, expert, expert.module()
    runs = [train(init=expert, hidden=None, opponents=one, rollout=400, steps=1) for one in rivals]
    assert [round(2 * run.history[0]["wins"]) / 2 for run in runs] == [1, 1, 0.5, 0.5]


def test_a_rollout_that_outlasts_the_run_is_still_learned_from():
    assert len(longline.train("auction", opponents="mcts", minutes=1e-9, test_games=0).history) == 1


def test_a_large_board_takes_fewer_envs():
    run = longline.train("backpack", config={"source": "random", "width": 14, "height": 14}, steps=1, test_games=0)
    assert run.history[0]["steps"] < 4096 * 16


def test_a_best_response_in_the_auction_is_measured_by_its_score(capsys):
    longline.train("auction", best_response="random", steps=3e5)
    assert float(re.search(r"for at least (\S+) of mean reward", capsys.readouterr().out)[1]) > 0.5


def test_the_figures_go_to_the_callback_the_file_and_tensorboard():
    seen = []
    run = train(test_games=20, callback=seen.append)
    assert seen == run.history == [json.loads(line) for line in (run.folder / "history.jsonl").read_text().splitlines()]
    board = EventAccumulator(str(run.folder)).Reload()
    names = "policy_loss", "value_loss", "entropy", "kl", "explained_variance", "wins_against_heuristic"
    for name in *names, "wins_against_expert":
        assert board.Scalars(name)[-1].value == pytest.approx(seen[-1][name])
    assert (run.folder / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_the_callback_stops_the_run():
    run = train(steps=1e9, callback=lambda figures: figures["steps"] < 3000)
    assert [figures["steps"] for figures in run.history] == [1024, 2048, 3072]
    np.testing.assert_equal(
        longline.Network.load(run.folder / "network.safetensors").arguments()["layers"], weights(run)
    )


def test_it_leaves_pytorch_as_it_was():
    before = torch.get_rng_state(), torch.get_num_threads()
    train()
    assert torch.equal(torch.get_rng_state(), before[0])
    assert torch.get_num_threads() == before[1]


@pytest.mark.parametrize(
    ("text", "players", "reward"),
    [
        ("auction: first_price", 2, "the margin, and a bonus"),
        ("players: 3  # reward: win", 3, "the margin, and a bonus"),
        ("reward: win", 2, "win"),
    ],
)
def test_the_config_decides_the_players_and_the_reward(text, players, reward, capsys):
    Path("mine.yaml").write_text(text, "utf-16")
    run = train(config="mine.yaml", steps=0, quiet=False)
    assert json.loads((run.folder / "run-config.json").read_text())["players"] == players
    assert f"The reward is {reward}" in capsys.readouterr().out


def test_the_bonus_goes_to_the_games_winners():
    envs = longline.make_vec(
        "fleet", 512, config={"players": 2, "reward": "margin"}, opponents=None, autoreset="same_step"
    )
    r = envs.rollout("heuristic", 400)
    bonus = shaped_rewards(r, 20) - r.rewards / np.float32(20)
    assert (r.done & (r.score[..., 0] == r.score[..., 1]) & (r.winners != 3)).any(), "a tie that the rules break"
    np.testing.assert_allclose(bonus, np.array([[0, 0], [0.5, -0.5], [-0.5, 0.5], [0, 0]])[r.winners], atol=1e-6)


def test_the_moves_that_are_kept_weigh_as_all_do():
    rng = np.random.default_rng(0)
    advantage = rng.exponential(size=200_000).astype(np.float32) - 1
    kept, weight = sample(advantage, 0.3, rng)
    assert len(kept) == pytest.approx(0.3 * len(advantage), rel=0.05)
    assert advantage[kept].mean() > 0.2, "the large ones are preferred"
    assert weight.sum() == pytest.approx(len(advantage), rel=0.02)
    assert np.average(advantage[kept], weights=weight) == pytest.approx(0, abs=0.01)


def test_every_network_that_it_writes_says_what_its_value_means():
    paths = [*train(points_per_win=33, save_every=0).folder.glob("*.safetensors")]
    assert len(paths) > 2
    assert {longline.Network.load(path).arguments()["points_per_win"] for path in paths} == {33}


@pytest.mark.parametrize("game", ["fleet", "kalapaniikki"])
def test_it_starts_from_the_experts_own_weights(game):
    run = longline.train(game, init="expert", steps=0, test_games=0)
    np.testing.assert_equal(run.player.arguments(), longline.Network.expert(game, {"players": 2}).arguments())


def test_going_on_from_the_expert_does_not_ruin_it():
    run = longline.train(init="expert", steps=1e6, test_against="expert")
    assert run.results["expert"].win_rate > 0.45


@pytest.mark.parametrize("name", ["policy.pt", "network.safetensors", "."])
def test_it_starts_from_what_it_wrote(name):
    first = train()
    np.testing.assert_equal(weights(train(init=first.folder / name, steps=0)), weights(first))


def test_it_starts_from_a_network_of_any_kind():
    network = longline.Network("fleet", [(np.full((80, 132), 0.01), None)], "scaled", activation="tanh")
    run = train(init=network, hidden=None)
    assert longline.train(resume=run.folder).player.arguments()["input"] == "scaled"


def test_a_runs_config_sets_the_same_task_again():
    config = (first := train()).folder / "run-config.json"
    assert train(config=config).player.arguments()["points_per_win"] == 20
    assert longline.train(resume=first.folder, config=config).history == first.history


def test_it_survives_a_rollout_without_choices():
    run = train("kalapaniikki", num_envs=1, rollout=2, steps=400, spar=0)
    assert {"entropy" in figures for figures in run.history} == {False, True}


def test_a_packer_is_tested_on_other_instances_by_its_gap():
    run = train("backpack", config={"split": "train"}, test_config={"split": "test"}, test_games=200)
    unseen = longline.evaluate(run.player, "backpack", config={"split": "test"}, games=200)
    assert run.results["random"].gap == unseen.gap > 0


# The manual's blocks that need PyTorch are marked `py`.
EXAMPLE = re.findall("```py\n(.*?)```", (ROOT / "docs" / "own-model.md").read_text("utf-8"), re.DOTALL)[1]


def test_the_manuals_attention_model_learns_and_resumes():
    exec(EXAMPLE, names := {})
    first, again = names["run"], names["again"]
    assert first.results["random"].reward_ci95[0] > longline.evaluate("random", "auction").reward_ci95[1]
    assert longline.evaluate(first.player, "auction", games=4000) == first.results["random"]
    assert again.history[-1]["steps"] >= 150_000
    with pytest.raises(longline.LonglineError, match="model="):
        longline.train(resume=first.folder)
    for settings in {"resume": first.folder}, {"init": first.folder / "policy.pt"}, {"init": again.player}:
        same = longline.train("auction", model=names["Attention"], steps=0, test_games=0, **settings)
        torch.testing.assert_close(same.player.module.state_dict(), again.player.module.state_dict(), rtol=0, atol=0)


class Convolution(nn.Module):
    menu = True

    def __init__(self, spec):
        super().__init__()
        outputs = len(spec.menu["choices"]) + 1
        self.layers = nn.Sequential(nn.Conv1d(1, 4, 3), nn.BatchNorm1d(4), nn.Flatten(), nn.LazyLinear(outputs))

    def forward(self, obs, mask):
        out = self.layers(obs[:, None].float())
        return out[:, :-1], out[:, -1]


@pytest.mark.parametrize("settings", [{}, {"optimizer": "muon"}, {"optimizer": "soap"}], ids=str)
def test_a_model_may_play_from_the_menu(settings):
    small = {name: TINY[name] for name in ("num_envs", "rollout", "steps")}
    run = longline.train(
        "kalapaniikki", config=SHORT["kalapaniikki"], model=Convolution, test_games=20, **small | settings
    )
    assert not run.player.module.training
    assert run.player.module.layers[1].num_batches_tracked == len(run.history), "it plays in evaluation mode"
    assert run.results["random"].games == 20


class Dropping(nn.Module):
    def __init__(self, spec):
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(0.5), nn.LazyLinear(len(spec.actions) + 1, dtype=torch.float64))

    def forward(self, obs, mask):
        out = self.layers(obs.double())
        return out[:, :-1], out[:, -1]


def test_dropout_does_not_pass_for_a_change_of_policy():
    assert train("auction", model=Dropping, hidden=None, lr=0, pool=0.5).history[-1]["kl"] < 1e-6


class NoValue(Convolution):
    def forward(self, obs, mask):
        return super().forward(obs, mask)[0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"init": "expert"}, r"has the layers \[192, 192\], against your flags"),
        ({"init": "nothing.pt"}, "cannot read nothing.pt"),
        ({"opponents": "random", "pool": 0.5}, "no other opponent"),
        ({"opponents": "heuristc"}, "heuristc"),
        ({"test_against": "heuristc", "test_games": 1}, "heuristc"),
        ({"game": "backpack", "opponents": "random"}, "one player"),
        ({"game": "flet"}, "flet"),
        ({"config": {"playrs": 2}}, "playrs"),
        ({"test_config": "split"}, "must be a JSON object"),
        ({"test_config": {"players": 3}}, "--test-config changes the game's sizes"),
        ({"init": "heuristic"}, "--imitate copies heuristic"),
        ({"minutes": 1}, "either --minutes or --steps"),
        ({"lam": 1.5}, "--lam is 1.5"),
        ({"lr": float("nan")}, "--lr is nan"),
        ({"hidden": [0]}, "--hidden"),
        ({"device": "tpu"}, "PyTorch finds only"),
        ({"learning_rate": 1}, "learning_rate is no setting"),
        ({"resume": "nowhere"}, "no run to resume in nowhere"),
        ({"model": Convolution}, "cannot go with a model"),
        ({"model": nn.Linear(1, 1), "hidden": None}, "must be a class or a function"),
        ({"game": "kalapaniikki", "model": Convolution, "hidden": None, "pool": 0.5}, "cannot be seated"),
        ({"game": "kalapaniikki", "model": NoValue, "hidden": None}, "must return two tensors"),
        ({"num_envs": 60_000, "rollout": 10_000}, "GiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_refused_before_anything_is_written(settings, words, here):
    with pytest.raises(longline.LonglineError, match=words):
        train(**settings)
    assert [*here.iterdir()] == []
