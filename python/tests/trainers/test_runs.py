"""A run's folder: nothing in it is lost, and whatever stopped the run, it goes on."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import stored
import torch
from support import TINY, eventually, highest, run

import longline

pytestmark = pytest.mark.usefixtures("here")
COMMAND = [sys.executable, "-m", "longline", "train"]
FLAGS = ["--num-envs", "64", "--rollout", "16", "--hidden", "16", "--test-games", "20"]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def steps_in(folder):
    return [json.loads(line)["steps"] for line in Path(folder, "history.jsonl").read_text().splitlines()]


def test_a_run_is_overwritten_only_on_request():
    first = longline.train(out="mine", save_every=0, **TINY)
    Path("mine", "notes.txt").write_text("mine")
    before = contents("mine")
    with pytest.raises(longline.LonglineError, match="holds a run already"):
        longline.train(out="mine", **TINY)
    with pytest.raises(longline.LonglineError, match="--lam"):
        longline.train(out="mine", overwrite=True, lam=2, **TINY)
    assert contents("mine") == before
    longline.train(out="mine", overwrite=True, **TINY | {"steps": 1})
    assert steps_in("mine") == [first.history[0]["steps"]]
    assert {name for name in contents("mine") if name.startswith(("past", "notes"))} == {
        "past-1.safetensors",
        "notes.txt",
    }


def test_runs_that_begin_in_one_second_get_a_folder_each(monkeypatch):
    monkeypatch.setattr("time.strftime", lambda *_: "noon")
    assert [longline.train(**TINY).folder.name for _ in range(2)] == ["fleet-noon", "fleet-noon-2"]


def test_two_trainers_do_not_share_a_folder():
    def intrude(_):
        with pytest.raises(longline.LonglineError, match="another trainer"):
            longline.train(resume="mine")
        return False

    assert len(longline.train(out="mine", callback=intrude, **TINY).history) == 1


def test_a_run_that_is_made_longer_never_imitates_again():
    first = longline.train(imitate=0.5, **TINY)
    history = longline.train(resume=first.folder, steps=4 * TINY["steps"], quiet=True).history
    assert history[: len(first.history)] == first.history
    assert steps_in(first.folder) == [*range(1024, 4 * TINY["steps"] + 1, 1024)]
    imitating = ["imitating" in figures for figures in history]
    assert imitating == sorted(imitating, reverse=True)
    assert 0 < sum(imitating) < len(first.history)


def test_a_run_resumes_without_the_files_that_it_began_with(here, monkeypatch):
    Path("mine.yaml").write_text("auction: first_price")
    longline.train(config="mine.yaml", **TINY).player.save("rival.safetensors")
    longline.train(config="mine.yaml", opponents="rival.safetensors", out="a", **TINY)
    Path("a").rename(here / "runs" / "moved")
    monkeypatch.chdir("runs")
    assert longline.train(resume="moved", steps=2 * TINY["steps"], quiet=True).history[-1]["steps"] == 2 * TINY["steps"]
    assert json.loads(Path("moved", "run-config.json").read_text())["auction"] == "first_price"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"hidden": [8]}, "cannot change"),
        ({"game": "auction"}, "cannot change"),
        ({"set": "players=3"}, "cannot change"),
        ({"out": "b"}, "takes no --out"),
        ({"overwrite": True}, "cannot --overwrite"),
        ({}, "opponents is a function, which no checkpoint holds"),
    ],
)
def test_resuming_refuses_what_it_cannot_obey(settings, words):
    before = contents(longline.train(out="a", opponents=highest, **TINY).folder)
    with pytest.raises(longline.LonglineError, match=words):
        longline.train(resume="a", **settings)
    assert contents("a") == before


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda how: how.name)
def test_a_signal_saves_the_run_and_says_how_to_go_on(how):
    command = [*COMMAND, *FLAGS, "--out", "my run", "--steps", "1e9", "--save-every", "9999"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        history = Path("my run", "history.jsonl")
        assert eventually(lambda: history.exists() and history.read_text().count("\n") > 5, 60)
        os.killpg(process.pid, how)  # as a terminal does
        said = process.stderr.read()
    assert (process.returncode, "Traceback" in said) == (128 + how, False)
    saved = int(re.search(r"([\d,]+) steps are saved", said)[1].replace(",", ""))
    assert saved >= steps_in("my run")[-1]
    assert f"{saved:,} steps," in run(sys.executable, "-m", *shlex.split(said.splitlines()[-1]), "--steps", 0)


DYING = """
import itertools, os, sys
import longline
import longline._training.start
import torch._dynamo  # or each child would import it

changes = itertools.count(1)
def die(event, args):
    writes = event == "open" and str(args[0]).find("mine") >= 0 and args[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event == "os.rename") and next(changes) == last:
        os._exit(9)
sys.addaudithook(die)
for last in itertools.count(1):
    if os.fork() == 0:
        longline.train(out=f"mine-{last}", pool=0.5, save_every=0, **%r)
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""


def test_a_run_that_is_killed_before_any_of_its_writes_goes_on(here):
    run(sys.executable, "-c", DYING % (TINY | {"steps": 1024}))
    assert len([*here.iterdir()]) > 15
    for folder in here.iterdir():
        began = (folder / "checkpoint.pt").exists()
        longline.train(**({"resume": folder} if began else TINY | {"out": folder}) | {"steps": 2048})
        assert steps_in(folder) == [1024, 2048]
        assert not [*folder.glob("*.part")]


def test_half_a_line_of_history_is_dropped():
    folder = longline.train(**TINY).folder
    with (folder / "history.jsonl").open("a") as file:
        file.write('\r\n{"steps": 9')
    assert longline.train(resume=folder, quiet=True).history[-1]["steps"] == TINY["steps"]


@pytest.mark.parametrize(("flags", "words"), [({"lr": 1e15}, "lower --lr"), ({"rollout": 10**6}, "GiB")])
def test_a_resumed_run_that_fails_keeps_its_checkpoint(flags, words):
    before = contents(longline.train(out="a", **TINY).folder)
    with pytest.raises(longline.LonglineError, match=words):
        longline.train(resume="a", steps=1e9, **flags)
    assert contents("a")["checkpoint.pt"] == before["checkpoint.pt"]


def test_a_resumed_run_changes_only_what_it_is_told_to():
    def resumed(**flags):
        steps = steps_in("a")[-1] + 1
        longline.train(resume="a", steps=steps, quiet=True, **flags).player.save("rival.safetensors")
        return torch.load("a/checkpoint.pt")

    longline.train(out="a", spar=0.3, pool=0.1, **TINY)
    assert resumed(pool=0.2)["settings"]["spar"] == 0.3
    rival = {"opponents": "rival.safetensors"}
    first, kept, again = (resumed(**flags)["players"] for flags in (rival, {}, rival))
    assert first == kept != again


def test_the_command_reports_a_mistake_in_one_line():
    done = subprocess.run([*COMMAND, "auction", "--pool", "2"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith("longline: --pool is 2")


class Trap:
    def __reduce__(self):
        return Path("sprung").touch, ()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda path: path.write_bytes(b""), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "is damaged"),
        (lambda path: torch.save({"weights": {}, "more": Trap()}, path), "is damaged"),
        (lambda path: torch.save(torch.load(path) | {"version": 3}, path), "version 3, which is of a later release"),
        (lambda path: shutil.copy(path.with_name("policy.pt"), path), "is not a checkpoint"),
    ],
)
def test_a_bad_checkpoint_is_named(damage, words):
    damage(longline.train(out="a", **TINY).folder / "checkpoint.pt")
    with pytest.raises(longline.LonglineError, match=f"checkpoint.pt.* {words}"):
        longline.train(resume="a")
    assert not Path("sprung").exists()


@pytest.mark.parametrize("sample", ["v2", "v2/kalapaniikki", "v3/run"])
def test_a_stored_checkpoint_resumes_where_it_was(sample, here):
    shutil.copy(path := stored.FOLDERS[0].parent / sample / "checkpoint.pt", here)
    saved = torch.load(path)
    same = longline.train(resume=here, steps=0, test_games=0)
    np.testing.assert_equal(
        [*sum(same.player.arguments()["layers"], ())], [one.numpy() for one in saved["weights"].values()]
    )
    steps = saved["progress"][0] if saved["version"] == 1 else saved["progress"]["steps"]
    later = longline.train(resume=here, steps=steps + 1, test_games=0)
    assert later.history[-1]["steps"] > steps > 0
    before, after = (one["optimizer"]["state"][0]["step"] for one in (saved, torch.load("checkpoint.pt")))
    assert after > before > 0, "the optimizer goes on"
    assert "imitating" not in later.history[-1]


def test_a_stored_run_keeps_its_history_and_its_opponent():
    shutil.copytree(stored.FOLDERS[2] / "run", "a")
    history = longline.train(resume="a", steps=4096).history
    assert [figures["steps"] for figures in history] == [1024, 2048, 3072, 4096]
    assert "wins" in history[-1]


def test_the_first_releases_policy_plays_as_it_did():
    policy = longline.train(init=stored.FOLDERS[0] / "policy.pt", steps=0, test_games=0).player
    result = longline.evaluate(policy, "fleet", config={"players": 2}, games=200)
    assert (result.win_rate, result.mean_score) == pytest.approx((0.985, 69.38), rel=0.005), "processors round apart"


@pytest.mark.parametrize(("sample", "game"), [("v2/kalapaniikki", "kalapaniikki"), ("v3/run", "auction")])
def test_a_stored_policy_plays_as_the_network_beside_it(sample, game):
    players = [str(stored.FOLDERS[0].parent / sample / name) for name in ("policy.pt", "network.safetensors")]
    config = {"content": "first"} if game == "kalapaniikki" else None
    results = longline.train(game, config=config, **TINY | {"test_against": players, "test_games": 200}).results
    assert results[players[0]] == results[players[1]]


@pytest.mark.parametrize("flag", ["init", "opponents", "test_against"])
@pytest.mark.parametrize("name", ["policy.pt", "network.safetensors"])
def test_a_player_of_a_release_is_refused_on_the_new_content(flag, name):
    options = TINY | {flag: stored.FOLDERS[1] / "kalapaniikki" / name, "hidden": None, "steps": 0}
    with pytest.raises(longline.LonglineError, match="--set content=first"):
        longline.train("kalapaniikki", **options)
    longline.train("kalapaniikki", set="content=first", **options)


def test_a_run_of_a_release_goes_on_with_its_content_and_its_expert():
    saved = torch.load(stored.FOLDERS[1] / "kalapaniikki" / "checkpoint.pt")
    saved["flags"] |= {"opponents": "mcts:sims=2,net=expert", "spar": 0, "test_against": ["expert"]}
    torch.save(saved, "checkpoint.pt")
    longline.train(resume=".", steps=saved["progress"][0] + 1, num_envs=2, rollout=2, test_games=0)
    first = longline.make("kalapaniikki", config={"content": "first"}).game_spec.config["content"]
    assert json.loads(Path("run-config.json").read_text())["content"] == first
    settings = torch.load("checkpoint.pt")["settings"]
    assert (settings["opponents"], settings["test_against"]) == ("mcts:sims=2,net=expert-1", ["expert-1"])
    longline.train(resume=".", config={"players": 2}, steps=0, test_games=0)


def test_each_expert_can_be_the_start_for_other_content():
    quests = longline.make("kalapaniikki").game_spec.config["content"]["quests"][::-1]
    for name in "expert", "expert-1":
        run = longline.train("kalapaniikki", config={"content": {"quests": quests}}, init=name, steps=0, test_games=0)
        start = longline.Network.expert("kalapaniikki", {"players": 2} | ({"content": "first"} if "1" in name else {}))
        np.testing.assert_equal(run.player.arguments()["layers"], start.arguments()["layers"])
