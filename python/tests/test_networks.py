import json
import pickle
import re
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal
from support import SHORT, scatter, trace

import longline

TWO = {"config": SHORT["fleet"], "seed": 0}


def layers(*sizes):
    rng = np.random.default_rng(0)
    return [(rng.normal(size=(o, i)) / i**0.5, rng.normal(size=o)) for i, o in pairwise(sizes)]


SMALL = layers(212, 16, 81)
NETWORK = longline.Network("fleet", SMALL, input="log1p", mask_input=True)


def logits(obs, mask):
    (w0, b0), (w1, b1) = SMALL
    hidden = np.maximum(np.hstack([np.log1p(obs.astype(float)), mask]) @ w0.T + b0, 0)
    return np.where(mask, (hidden @ w1.T + b1)[:, :-1], -np.inf)


def in_python(obs, mask):
    return logits(obs, mask).argmax(1)


def test_a_network_plays_as_the_same_function_does(tmp_path):
    NETWORK.save(path := tmp_path / "a: b.safetensors")
    want = trace(longline.make_vec("fleet", 4, opponents=in_python, **TWO), 60)
    for player in NETWORK, path, f"{path}:temperature=0", pickle.loads(pickle.dumps(longline.Network.load(path))):
        assert_equal(trace(longline.make_vec("fleet", 4, opponents=player, **TWO), 60), want)
    assert longline.evaluate(path, "fleet", games=40, **TWO) == longline.evaluate(in_python, "fleet", games=40, **TWO)


def test_probabilities_are_the_softmax_over_legal_actions():
    envs = longline.make_vec("fleet", 8, **TWO)
    trace(envs, 7)
    obs, info = envs.observe()
    odds = np.exp(logits(obs, info["action_mask"]))
    assert_allclose(envs.probabilities(NETWORK), odds / odds.sum(1, keepdims=True), atol=1e-5)
    assert_equal(envs.suggest(NETWORK), odds.argmax(1))


def test_a_network_beside_a_function_is_sent_to_each_server_and_goes_into_a_pickle(serve):
    spec = longline.make("fleet", config={"players": 3}).game_spec
    network = longline.Network("fleet", layers(spec.obs_size, 8, len(spec.actions)), input="scaled", activation="tanh")
    options = {"config": {"players": 3}, "opponents": [network, scatter]}
    server = serve()
    envs = longline.make_vec("fleet", 4, url=[server.url, serve().url], **options)
    assert_equal(trace(envs, 10), trace(twin := longline.make_vec("fleet", 4, **options), 10))
    stored = pickle.dumps(envs)
    server.stop()
    server.start()
    assert_equal(trace(pickle.loads(stored), 30, seed=None), trace(twin, 30, seed=None))


def test_a_network_that_takes_turns_as_a_search_does_plays_the_same():
    (w0, b0), (w1, b1) = SMALL
    wide = [(np.pad(w0, ((0, 2048), (0, 0))), np.pad(b0, (0, 2048))), (np.pad(w1, ((0, 0), (0, 2048))), b1)]
    players = NETWORK, longline.Network("fleet", wide, input="log1p", mask_input=True)
    assert_equal(*(trace(longline.make_vec("fleet", 4, opponents=player, **TWO), 30) for player in players))


def test_a_league_of_past_networks_does_not_fill_the_server(serve):
    url, sizes = serve("--max-memory=64MiB").url, range(2000, 2020)
    networks = [longline.Network("fleet", layers(132, size, 80)) for size in sizes]
    kept = longline.make_vec("fleet", 2, opponents=networks[0], url=url, **TWO)
    for network in networks:
        longline.make("fleet", opponents=network, url=url, **TWO).close()
    assert_equal(trace(kept, 5), trace(longline.make_vec("fleet", 2, opponents=networks[0], **TWO), 5))


def test_the_bundled_server_does_not_keep_every_past_opponent():
    kept = longline.make("fleet", **TWO)
    for size in range(2000, 2030):
        longline.make("fleet", opponents=longline.Network("fleet", layers(132, size, 80)), **TWO).close()
    metrics = bytes(kept._batch.shards[0]._client.call("GET", "/metrics")).decode()
    assert float(re.search(r"(?m)^longline_\w*reserved\w* (\S+)", metrics)[1]) < 50e6


@pytest.mark.parametrize(
    ("player", "words"),
    [
        (lambda: longline.Network("fleet", [([[np.nan]], [0])]), "layers.0.weight holds a NaN"),
        (lambda: longline.Network("fleet", SMALL, input="log"), "raw, scaled, log1p"),
        (lambda: longline.Network("fleet", SMALL), "takes 212 inputs, .* gives 132"),
        (lambda: longline.Network("backpack", SMALL), "not for fleet"),
        (lambda: longline.Network.load(__file__), "not a safetensors file"),
        (lambda: longline.Network("fleet", [(w.T, None) for w, _ in SMALL[:1]]), "takes 16 inputs"),
        (lambda: longline.Network("fleet", [(w.T, b) for w, b in SMALL]), "must be .outputs, inputs."),
        (lambda: longline.Network("fleet", SMALL[0]), "must be a pair"),
        (lambda: "none.safetensors", "cannot read 'none.safetensors'"),
    ],
)
def test_mistakes_are_named(player, words):
    with pytest.raises(longline.LonglineError, match=words) as caught:
        longline.make("fleet", opponents=player(), **TWO)
    assert caught.value.code == "invalid_network"


def test_the_expert_is_a_network_like_any_other(tmp_path):
    expert = longline.Network.expert("fleet", config={"players": 2})
    longline.Network(**expert.arguments()).save(path := tmp_path / "a,b.safetensors")
    for names in ("expert", path), ("mcts:net=expert,sims=6", f"mcts:sims=6,net={path}"):
        assert_equal(*(trace(longline.make_vec("fleet", 2, opponents=name, **TWO), 40) for name in names))


def test_without_an_expert_that_fits_the_error_says_what_to_train():
    content = longline.make("kalapaniikki").game_spec.config["content"]
    with pytest.raises(longline.LonglineError, match=r"takes \d+ inputs.*longline train"):
        longline.Network.expert("kalapaniikki", {"players": 2, "content": content | {"quests": content["quests"][1:]}})
    with pytest.raises(longline.LonglineError, match=r"kalapaniikki for 1 has no expert.*longline train"):
        longline.Network.expert("kalapaniikki", config={"players": 1})


def test_a_network_is_refused_on_content_that_it_was_not_trained_on():
    content = longline.make("kalapaniikki").game_spec.config["content"]
    reordered = {"content": content | {"lakes": content["lakes"][::-1]}}
    expert = longline.Network.expert("kalapaniikki", {"content": content})
    for opponents in "expert", "mcts:net=expert", expert, ["expert", scatter]:
        with pytest.raises(longline.LonglineError, match=r"trained on other content.*longline train"):
            longline.make("kalapaniikki", config=reordered, opponents=opponents)
    with pytest.raises(longline.LonglineError, match="trained on other content"):
        longline.make("fleet", config={"content": {"boats": {"cod": {"vp": 9}}}}).suggest("expert")
    unbound = longline.Network(**expert.arguments() | {"content": None})
    longline.make("kalapaniikki", config=reordered, opponents=unbound).reset()


def test_a_file_of_float64_is_read(tmp_path):
    header = {"__metadata__": {"longline": '{"version": 1, "game": "auction"}'}}
    spec, data = longline.make("auction").game_spec, b""
    for name, numbers in zip(("weight", "bias"), own := layers(spec.obs_size, len(spec.actions))[0], strict=True):
        ends = [len(data), len(data := data + numbers.tobytes())]
        header[f"layers.0.{name}"] = {"dtype": "F64", "shape": numbers.shape, "data_offsets": ends}
    text = json.dumps(header).encode()
    (path := tmp_path / "doubles.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)
    same, env = longline.Network("auction", [own]), longline.make("auction")
    assert_equal(longline.Network.load(path).arguments(), same.arguments() | {"content": "unrecorded"})
    assert_equal(env.probabilities(path), env.probabilities(same))


def test_the_arguments_of_a_damaged_file_are_refused(tmp_path):
    NETWORK.save(path := tmp_path / "cut.safetensors")
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(longline.LonglineError, match="damaged"):
        longline.Network.load(path).arguments()


def test_a_network_of_the_menu_plays_the_actions_that_its_choices_stand_for():
    envs = longline.make_vec("kalapaniikki", 32, opponents=None, seed=0)
    menu = envs.game_spec.menu
    ((weight, bias),) = own = layers(menu["obs_size"], len(menu["choices"]))
    network = longline.Network("kalapaniikki", own, menu=True)
    envs.reset()
    for _ in range(150):
        features, actions = envs.menu()
        best = np.where(actions >= 0, features @ weight.T + bias, -np.inf).argmax(1)
        assert_equal(envs.probabilities(network).argmax(1), chosen := actions[np.arange(32), best])
        assert_equal(envs.suggest(network), chosen)
        envs.step(envs.suggest("heuristic"))
    envs.reset(seed=0)
    assert_equal(longline.make("kalapaniikki", opponents=None, seed=0).menu(), [rows[0] for rows in envs.menu()])


@pytest.mark.parametrize("game", ["fleet", "backpack"])
@pytest.mark.parametrize("points_per_win", [0, 20])
def test_search_improves_on_a_network_that_knows_nothing(game, points_per_win, tmp_path):
    spec = longline.make(game, config=SHORT.get(game)).game_spec
    blank = [(np.zeros((len(spec.actions) + 1, spec.obs_size)), np.arange(len(spec.actions) + 1) / -1e3)]
    longline.Network(game, blank, points_per_win=points_per_win).save(path := tmp_path / "blank.safetensors")
    result = longline.arena(game, {"alone": path, "search": f"mcts:net={path}"}, games=20, config=SHORT.get(game))
    assert result["bots"][1]["score_ci95"][0] > result["bots"][0]["mean_score"]
