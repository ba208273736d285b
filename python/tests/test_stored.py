"""What users stored with a release opens whole."""

import os
import pickle
import pickletools
import re
import shutil
import sys
from pathlib import Path

import pytest
import stored
from numpy.testing import assert_equal
from support import highest, run, trace

import longline

each_version = pytest.mark.parametrize("folder", stored.FOLDERS, ids=lambda folder: folder.name)


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        pytest.param(folder, path.stem, id=f"{folder.name}-{path.stem}")
        for folder in stored.FOLDERS
        for path in sorted(folder.glob("*.json"))
        if path.stem in stored.ENVS.keys() - {"sb3", "split"} | stored.REFUSED_NOW
    ],
)
def test_a_stored_env_gives_its_recorded_future(folder, name):
    stored.check(folder, name)


@each_version
def test_a_stored_split_batch_goes_back_to_its_servers(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with stored.listening_on_sockets():
        stored.check(folder, "split")


@each_version
def test_stored_values_open(folder):
    spec, result, error, policy = pickle.loads((folder / "values.pickle").read_bytes())
    spec.config["order"] = "given"  # a key that came later
    assert spec == longline.make("backpack").game_spec
    assert (type(result), result.games, result.mean_score) == (longline.Evaluation, 4, stored.values()[1].mean_score)
    assert (type(error), error.code, error.message) == (longline.LonglineError, "closed", "gone")
    assert policy is longline.random_actions


@pytest.mark.parametrize("folder", stored.FOLDERS[1:], ids=lambda folder: folder.name)
def test_a_stored_network_and_stored_standings_open(folder):
    network, standings = pickle.loads((folder / "results.pickle").read_bytes())
    assert_equal(network.arguments(), longline.Network.load(stored.NETWORK).arguments())
    assert (standings["bots"][0]["win_rate"], str(standings)[:20]) == (1, "fleet for 2: 4 games")


@pytest.mark.parametrize("name", ["single", "hosted", "pettingzoo"])
def test_a_pickle_names_nothing_private_but_its_loader(name):
    words = {arg for _, arg, _ in pickletools.genops(pickle.dumps(stored.ENVS[name]())) if isinstance(arg, str)}
    assert {word for word in words if word.startswith("longline._")} <= {"longline._pickles"}
    assert not words & {"_batch", "_mask", "_frame", "_everywhere"}


def test_a_bot_is_pickled_with_all_its_parameters():
    envs = longline.make_vec("kalapaniikki", opponents=[highest, "Heuristic"], record=1, config={"max_days": 1})
    twin = pickle.loads(data := pickle.dumps(envs))
    assert b"heuristic:shop=1" in data
    trace(twin, 20)
    assert twin.transcripts()[0]["agents"] == ["caller", "highest", "Heuristic"]


def test_a_pickle_of_a_later_release_says_so():
    state = longline.make_vec("fleet").__getstate__()
    state["<longline>"]["version"] += 1
    with pytest.raises(longline.LonglineError, match="this release reads versions 1 to"):
        longline.VectorEnv.__new__(longline.VectorEnv).__setstate__(state)


def test_renaming_private_classes_and_their_modules_breaks_no_pickle(tmp_path):
    package = shutil.copytree(Path(longline.__file__).parent, tmp_path / "longline", ignore=lambda *_: ["__pycache__"])
    texts = {file: file.read_text("utf-8") for file in package.rglob("*.py")}
    classes = set(re.findall(r"^class (\w+)", "".join(texts.values()), re.MULTILINE)) - set(longline.__all__)
    assert {"Batch", "Shard", "Observer", "Frame", "_TurnEnv"} <= classes
    modules = "(?:single|vector|spec|errors|batch|guests|shard)"
    for file, text in texts.items():
        text = re.sub(rf'(?<![\w."])({"|".join(classes)})\b(?!")', r"\1Renamed", text)
        file.unlink()
        renamed = file.with_stem(re.sub(f"^({modules})$", r"\1_moved", file.stem))
        renamed.write_text(re.sub(rf"(from longline\._\w+\.{modules}) ", r"\1_moved ", text), "utf-8")
    script = "import stored, longline._envs.batch_moved\nfor folder in stored.FOLDERS:\n"
    script += "    for name in 'single', 'hosted', 'same-step', 'pettingzoo': stored.check(folder, name)"
    run(
        sys.executable, "-c", script, env={**os.environ, "PYTHONPATH": f"{tmp_path}{os.pathsep}{Path(__file__).parent}"}
    )
