"""Today's code beside a later release, which a few edits stand in for."""

import json
from urllib.request import urlopen

import pytest
from conftest import Server
from numpy.testing import assert_equal
from support import ROOT, run, trace

import longline

# A position gains a field, and the frame a column: one entry in the table, and the line that fills it.
EDITS = {
    "env/fleet/state.go": [("type position struct {\n", "Added [3]uint16\n")],
    "env/batch/frame.go": [('doc:"the episode was forfeited"`\n', 'Moves []int32 `column:"moves" doc:"so far"`\n')],
    "env/batch/show.go": [("scores[k] = s.State.Scores()\n", "f.Moves[first+k] = int32(s.Moves)\n")],
}


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    folder, replaced = tmp_path_factory.mktemp("later"), {}
    for name, edits in EDITS.items():
        text = (ROOT / name).read_text("utf-8")
        for line, added in edits:
            assert line in text
            text = text.replace(line, line + added)
        (edited := folder / name.replace("/", "_")).write_text(text, "utf-8")
        replaced[str(ROOT / name)] = str(edited)
    (folder / "overlay.json").write_text(json.dumps({"Replace": replaced}))
    run("go", "build", "-pgo=off", "-overlay", folder / "overlay.json", "-o", folder, "./cmd/longline", cwd=ROOT)
    server = Server(binary=folder / "longline")
    yield server
    server.stop()


def ask(server, path, body=None):
    with urlopen(server.url + path, body and json.dumps(body).encode()) as reply:
        return json.load(reply)


def test_a_snapshot_opens_after_a_position_has_gained_a_field(later):
    envs = longline.make_vec("fleet", 8, autoreset="same_step")
    trace(envs, 30)
    state = envs.__getstate__()
    state["<longline>"]["servers"][0]["url"] = later.url
    (moved := longline.VectorEnv.__new__(longline.VectorEnv)).__setstate__(state)
    assert_equal(trace(moved, 200, None), trace(envs, 200, None))


def test_a_new_column_reaches_every_format(later):
    envs = longline.make_vec("fleet", 2, opponents=None, url=later.url, seed=0)
    assert envs.step([0, 0])[4]["moves"].tolist() == [1, 1]
    path = "/v1/envs/" + envs._batch.shards[0].created["id"]
    copy = ask(later, "/v1/envs", ask(later, f"{path}/snapshot"))
    assert ask(later, f"/v1/envs/{copy['id']}/observe")["moves"] == [1, 1]
    schema = ask(later, "/openapi.json")["components"]["schemas"]["Frame"]
    assert schema["properties"]["moves"]["description"] == "int32[N]: so far"
