"""What users stored with a release opens whole."""

import pickle

import pytest
import stored

import longline

each_version = pytest.mark.parametrize("folder", stored.FOLDERS, ids=lambda folder: folder.name)


@each_version
@pytest.mark.parametrize("name", [name for name in stored.ENVS if name not in ("sb3", "split")])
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
    assert spec == longline.make("backpack").game_spec
    assert (type(result), result.games, result.mean_score) == (longline.Evaluation, 4, stored.values()[1].mean_score)
    assert (type(error), error.code, error.message) == (longline.LonglineError, "closed", "gone")
    assert policy is longline.random_actions
