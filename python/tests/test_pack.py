"""Packing boxes, from a file or from Python. Every packing is checked here, by the rules."""

import json
import re
from itertools import combinations, permutations

import numpy as np
import pytest
from PIL import Image
from support import highest, longline_says

import longline

pytestmark = pytest.mark.usefixtures("here")
SHEET = "Name;Length;Width;Height;Quantity\r\ntea;30;20;10;14\r\n<jam>;25;25;25;5\r\n"


def instance(seed, sides=3):
    rng = np.random.default_rng(seed)
    turns = ["any", "upright", "never"]
    items = [{"size": rng.integers(2, 13, sides).tolist(), "count": 4, "turn": turn} for turn in turns * 2]
    return {"name": f"#{seed}", "container": [20, 15, 12][:sides] if sides == 3 else [20, 15], "items": items}


def shared(a, b):
    """How far two placements overlap along each axis."""
    return np.minimum(np.add(a["at"], a["size"]), np.add(b["at"], b["size"])) - np.maximum(a["at"], b["at"])


def check(packing, given, drop=True, support=0):
    placements, container = packing["placements"], np.array(given["container"])
    room = (
        np.where(np.arange(len(container)) == 0, packing["length"], container)
        if packing["goal"] == "strip"
        else container
    )
    for kind, item in enumerate(given["items"]):
        own, size = [one["size"] for one in placements if one["item"] == kind], item["size"]
        ways = {
            "never": [size],
            "upright": [size, [size[1], size[0], *size[2:]]],
            "any": [*map(list, permutations(size))],
        }
        assert all(one in ways[item["turn"]] for one in own)
        assert len(own) <= item["count"] if packing["goal"] == "fill" else len(own) == item["count"]
    for i, one in enumerate(placements):
        assert min(one["at"]) >= 0
        assert (np.add(one["at"], one["size"]) <= room).all()
        if len(room) == 3 and one["at"][2] > 0:
            beside = [
                shared(one, other)
                for other in placements[:i]
                if other["bin"] == one["bin"] and other["at"][2] + other["size"][2] == one["at"][2]
            ]
            resting = sum(max(x, 0) * max(y, 0) for x, y, _ in beside)
            assert resting >= max(support * one["size"][0] * one["size"][1], drop)
    assert not any(a["bin"] == b["bin"] and shared(a, b).min() > 0 for a, b in combinations(placements, 2))
    assert packing["bins"] == 1 + max(one["bin"] for one in placements)
    assert packing["fill"] == pytest.approx(
        sum(np.prod(one["size"]) for one in placements) / room.prod() / packing["bins"]
    )
    result = {"fill": -packing["fill"], "bins": packing["bins"], "strip": packing["length"]}[packing["goal"]]
    assert result >= (-packing["bound"] if packing["goal"] == "fill" else packing["bound"])
    return result


@pytest.mark.parametrize("goal", ["fill", "bins", "strip"])
@pytest.mark.parametrize(("sides", "rules"), [(2, {}), (3, {}), (3, {"drop": False}), (3, {"support": 0.75})], ids=str)
def test_every_packing_keeps_the_rules_and_search_never_does_worse(goal, sides, rules):
    instances, results = [instance(seed, sides) for seed in range(4)], {}
    for player in "mcts:sims=8", "heuristic", "lowest-corner", "random", highest:
        packings = longline.pack(instances, player, {"goal": goal} | rules)
        assert [one["name"] for one in packings] == ["#0", "#1", "#2", "#3"]
        results[player] = np.array([check(*pair, **rules) for pair in zip(packings, instances, strict=True)])
    assert (results["mcts:sims=8"] <= results["heuristic"]).all()
    assert results["heuristic"].sum() <= results["random"].sum()


def test_a_spreadsheet_gets_a_packing_a_picture_and_a_bound(here):
    (here / "parcels.csv").write_text(SHEET, "utf-16")
    flags = "parcels.csv", "--set", "container=[60,40,30]", "--set", "goal=bins"
    printed = longline_says("pack", *flags, "--picture", "load.PNG")
    assert re.search(r"19 of 19 +\S+ +3 +3\n", printed)
    assert printed.count("<jam>") == 5
    assert Image.open("load.PNG").format == "PNG"
    (packing,) = longline.pack("parcels.csv", config={"container": [60, 40, 30], "goal": "bins"}, picture="load.svg")
    assert packing == json.loads(longline_says("pack", *flags, "--json"))
    assert "&lt;jam&gt;" in (here / "load.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"instances": "parcels.csv"}, r"no container: .*container=\[120,80,100\]"),
        ({"instances": "parcels.csv", "config": {"container": [9, 9, 9], "goal": "bins"}}, "tea.* fits no empty"),
        ({"instances": [instance(0), instance(1)], "picture": "a.png"}, "choose it with"),
        ({"instances": instance(0), "picture": "a.jpg"}, "must end in .png or .svg"),
        ({"instances": instance(0), "number": 2}, "must be 1 to 1"),
        ({"instances": [instance(0), instance(1, 2)]}, "its container has 2 sides"),
    ],
)
def test_what_cannot_be_packed_is_refused(arguments, words, here):
    (here / "parcels.csv").write_text(SHEET)
    with pytest.raises(longline.LonglineError, match=words):
        longline.pack(**arguments)
    assert [path.name for path in here.iterdir()] == ["parcels.csv"]


def test_an_item_that_is_too_large_is_left_out_of_a_fill():
    (packing,) = longline.pack({"container": [2, 2], "items": [{"size": [3, 1]}]})
    assert (packing["placements"], packing["fill"], packing["bound"]) == ([], 0, 0)
    assert packing["left"] == [{"item": 0, "count": 1}]


def test_a_transcript_has_the_spaces_and_observations_of_the_instances_that_it_was_dealt_among():
    small = {"container": [300, 15, 12], "items": [{"size": [1, 1, 1]}] * 9}
    config = {"instances": [instance(0), small], "order": "free", "lookahead": "all"}
    with longline.make("boxes", config=config, record=1) as env:
        (obs, _), seen, over = env.reset(options={"instance": 0}), [], False
        while not over:
            seen.append(obs)
            obs, _, over, _, _ = env.step(env.suggest("random"))
        (game,) = env.transcripts()
    with longline.make("boxes", config=game["config"]) as env:
        obs, _ = env.reset()
        for before, move in zip(seen, game["moves"], strict=True):
            np.testing.assert_equal(obs, before)
            obs = env.step(env.game_spec.action(move))[0]
