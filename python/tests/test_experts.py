"""The generations of the experts, and what became of the players and games of Kalapaniikki's first content."""

import json
import pickle

import pytest
import stored
from numpy.testing import assert_equal
from support import ROOT, longline_says

import longline

FIRST = {"players": 2, "content": "first"}
OLD_NETWORK = stored.FOLDERS[1] / "kalapaniikki" / "network.safetensors"


def chances(game, config, player):
    with longline.make(game, config=config, seed=0) as env:
        return env.probabilities(player).tolist()


def test_expert_is_the_newest_for_the_content():
    fleet = {name: chances("fleet", None, name) for name in ("expert", "Expert-1", "expert-2")}
    assert fleet["expert"] == fleet["expert-2"] != fleet["Expert-1"]
    assert chances("fleet", None, longline.Network.expert("fleet", name="expert-1")) == fleet["Expert-1"]
    assert chances("kalapaniikki", FIRST, "expert") == chances("kalapaniikki", FIRST, "expert-1")
    with pytest.raises(longline.LonglineError, match="expert-2 does not fit, since it was trained on other content"):
        chances("kalapaniikki", FIRST, "expert-2")
    with pytest.raises(longline.LonglineError, match="the experts are expert-1, expert-2"):
        chances("fleet", None, "mcts:net=expert-3")


@pytest.mark.parametrize("opponents", ["expert", "expert-1", "mcts:net=expert,sims=4"])
def test_a_stored_env_and_its_fork_keep_their_generation(opponents):
    envs = longline.make_vec("fleet", 4, opponents=opponents, seed=0, autoreset="same_step")
    envs.reset()
    copies = pickle.loads(pickle.dumps(envs)), envs.fork([0, 1, 2, 3], autoreset="same_step")
    played = envs.rollout("heuristic", 30).obs
    for copy in copies:
        assert_equal(copy.rollout("heuristic", 30).obs, played)


def test_a_player_of_a_release_is_refused_on_the_new_content_with_the_setting_that_it_needs():
    copy = longline.Network(**longline.Network.load(OLD_NETWORK).arguments())
    lakes = longline.make("kalapaniikki", config=FIRST).game_spec.config["content"]["lakes"]
    for player in "expert-1", "mcts:net=expert-1", OLD_NETWORK, copy:
        longline.make("kalapaniikki", config=FIRST, opponents=player).reset()
        with pytest.raises(longline.LonglineError, match="--set content=first"):
            longline.make("kalapaniikki", config={"players": 2}, opponents=player)
    with pytest.raises(longline.LonglineError, match="--set content=first"):
        longline.make("kalapaniikki", config={"players": 2, "content": {"lakes": lakes}}, opponents=OLD_NETWORK)


def test_a_network_of_a_release_still_plays_the_users_own_content():
    content = longline.make("kalapaniikki", config=FIRST).game_spec.config["content"]
    content["gear"][0]["shape"] = ["#..", "##.", ".##"]
    assert sum(chances("kalapaniikki", FIRST | {"content": content}, OLD_NETWORK)) == pytest.approx(1)


def test_the_first_content_is_also_a_file():
    file = ROOT / "env" / "kalapaniikki" / "first.json"
    specs = [longline.make("kalapaniikki", config={"content": one}).game_spec for one in ("first", file)]
    assert specs[0].content_hash == specs[1].content_hash != longline.make("kalapaniikki").game_spec.content_hash


@pytest.mark.parametrize(("content", "version"), [("first", 1), ("first", None), (None, 2)])
def test_a_transcript_without_content_has_that_of_its_version(content, version, tmp_path):
    envs = longline.make_vec("kalapaniikki", 1, config={"content": content}, record=1, autoreset="same_step", seed=0)
    envs.rollout("heuristic", 150)
    (game,) = envs.transcripts()
    assert game["version"] == 2
    (path := tmp_path / "game.jsonl").write_text(json.dumps(game | {"config": {}, "version": version}))
    assert "agree" in longline_says("replay", "--check", path)
