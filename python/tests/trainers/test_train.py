"""`longline.train`: what it learns, and from what."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import torch
from support import GAMES, ROOT, SHORT, TINY, highest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

import longline
from longline._training.experience import sample, shaped_rewards

pytestmark = pytest.mark.usefixtures("here")


def train(game=None, **settings):
    return longline.train(game, **TINY | settings)


def weights(run):
    return run.player.arguments()["layers"]


@pytest.mark.parametrize("game", GAMES)
def test_it_learns_every_game_with_no_flags(game):
    run = longline.train(game, steps=2e6, test_against="random", test_games=1000)
    learned, config = run.results["random"], run.folder / "config.json"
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
    np.testing.assert_equal(weights(train(url=[serve().url, serve().url])), weights(train()))


@pytest.mark.parametrize("optimizer", ["adam", "muon", "soap"])
def test_weight_decay_shrinks_the_hidden_layers(optimizer):
    free, held = (weights(train(optimizer=optimizer, weight_decay=decay))[0][0] for decay in (0, 30))
    assert np.linalg.norm(held) < 0.8 * np.linalg.norm(free)


@pytest.mark.parametrize("opponents", [highest, ["random"], "expert:temperature=1"], ids=["function", "list", "expert"])
def test_it_learns_against_any_player(opponents):
    assert 0 <= train(opponents=opponents).history[-1]["wins"] <= 1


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
    assert json.loads((run.folder / "config.json").read_text())["players"] == players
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


@pytest.mark.parametrize("name", ["policy.pt", "network.safetensors"])
def test_it_starts_from_what_it_wrote(name):
    first = train()
    np.testing.assert_equal(weights(train(init=first.folder / name, steps=0)), weights(first))


def test_it_survives_a_rollout_without_choices():
    run = train("kalapaniikki", num_envs=1, rollout=2, steps=400, spar=0)
    assert {"entropy" in figures for figures in run.history} == {False, True}


def test_a_packer_is_tested_on_other_instances_by_its_gap():
    run = train("backpack", config={"split": "train"}, test_config={"split": "test"}, test_games=200)
    unseen = longline.evaluate(run.player, "backpack", config={"split": "test"}, games=200)
    assert run.results["random"].gap == unseen.gap > 0


# The manual's blocks that need PyTorch are marked `py`.
EXAMPLE = re.search("```py\n(.*?)```", (ROOT / "docs" / "training.md").read_text("utf-8"), re.DOTALL)[1]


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


class NoValue(Convolution):
    def forward(self, obs, mask):
        return super().forward(obs, mask)[0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"init": "expert"}, r"has the layers \[256, 256, 256\], against your flags"),
        ({"init": "nothing.pt"}, "cannot read nothing.pt"),
        ({"opponents": "random", "pool": 0.5}, "no other opponent"),
        ({"opponents": "heuristc"}, "heuristc"),
        ({"test_against": "heuristc", "test_games": 1}, "heuristc"),
        ({"game": "backpack", "opponents": "random"}, "one player"),
        ({"game": "flet"}, "flet"),
        ({"config": {"playrs": 2}}, "playrs"),
        ({"test_config": "split"}, "must be a JSON object"),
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
