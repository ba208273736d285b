"""Shared memory with the bundled server gives what HTTP gives, and is as safe."""

import gc
import os
import re
import socket
import sys
import time
import weakref
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_equal
from support import GAMES, MODES, SHORT, eventually, highest, run, trace

import longline
from longline._client import link as _link

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems use HTTP")
LARGE = 300  # envs whose observations and masks are lent, and not copied
SIZES = [LARGE, 2 * LARGE]  # on one thread and on two, whose links wait in different ways


def shard(envs):
    return envs._batch.shards[0]


@pytest.fixture(autouse=True)
def make(monkeypatch):
    made = []
    gc.collect()  # earlier tests' envs hold links

    def make(transport, game="fleet", n=LARGE, **options):
        monkeypatch.setenv("LONGLINE_TRANSPORT", transport)
        made.append(envs := longline.make_vec(game, n, **{"config": SHORT[game], "seed": 0, **options}))
        assert (shard(envs)._link is None) == (transport == "http")
        return envs

    yield make
    for envs in made:
        envs.close()


@pytest.mark.parametrize(
    ("game", "mode", "n"),
    [
        *product(GAMES, MODES, [3]),
        *(("fleet", mode, 2 * LARGE) for mode in MODES),
        ("kalapaniikki", "same_step", LARGE),
    ],
)
def test_frames_are_those_of_http_and_never_change(game, mode, n, make):
    linked, plain = (make(way, game, n, autoreset=mode, extras=["winners"]) for way in ("local", "http"))
    assert_equal(trace(linked, 70), trace(plain, 70))
    some = {"reset_mask": np.arange(n) % 3 == 0}
    ours, theirs = (envs.reset(seed=[2**64 - 1] * n, options=some) for envs in (linked, plain))
    assert_equal(ours, theirs)
    assert [(name, a.dtype) for name, a in ours[1].items()] == [(name, a.dtype) for name, a in theirs[1].items()]
    assert shard(linked)._link


@pytest.mark.parametrize(
    ("game", "options"),
    [
        *((game, {"autoreset": "same_step"}) for game in GAMES),
        ("fleet", {"copy": False}),
        ("fleet", {"max_episode_steps": 5, "autoreset": "same_step"}),
        ("fleet", {"opponents": lambda obs, mask: np.where(obs.max() <= 1, mask.argmax(1), -1)}),
    ],
)
def test_scaled_observations_are_those_of_http_and_never_change(game, options, make):
    def story(envs):
        steps = [envs.reset()[0]]
        for _ in range(30):
            obs, *_, info = envs.step(envs.suggest())
            steps += [obs, *(row for row in info.get("final_obs", ()) if row is not None)]
        assert {obs.dtype.name for obs in steps} == {"float32"}
        return [*steps, envs.observe()[0]]

    linked, plain = (make(way, game, scaled=True, **options) for way in ("local", "http"))
    assert_equal(story(linked), story(plain))


def test_the_server_scales_the_observations(make):
    assert not make("local", scaled=True).reset()[0].flags.owndata


def test_a_batch_that_is_only_partly_in_shared_memory_is_scaled_throughout(make, serve):
    split = make("local", scaled=True, url=[None, serve().url])
    assert_equal(trace(split, 3), trace(make("http", scaled=True), 3))


def counters(envs):
    text = bytes(shard(envs)._client.call("GET", "/metrics")).decode()
    wanted = r"^longline_((?:steps|episodes|illegal|errors|engine_seconds_count|\w*count.route=.(?:step|reset))\S*) "
    return {name: float(value) for name, value in re.findall(wanted + r"(\S+)", text, re.MULTILINE)}


def test_errors_and_metrics_are_those_of_http(make):
    def story(envs):
        before, errors = counters(envs), []
        trace(envs, 90)
        for action, dtype in (-1, int), (80, int), (79, int), (2**63, "u8"), (2**63, ">u8"):
            with pytest.raises(longline.LonglineError, match=f" {action}") as error:
                envs.step(np.full(LARGE, action, dtype))
            errors.append(str(error.value))
            with pytest.raises(longline.LonglineError, match="no step is under way"):
                envs.step_wait()
        return errors, trace(envs, 2, None), {name: n - before[name] for name, n in counters(envs).items()}

    linked, plain = make("local"), make("http")
    assert_equal(told := story(linked), story(plain))
    assert told[2]['request_seconds_count{route="step"}'] == 97


def test_actions_of_any_integer_type_and_stride_are_the_same_actions(make):
    envs, twin = make("local"), make("http")
    for dtype in "i1", "u1", "i2", ">i4", "u4", ">i8", "u8", object:
        actions = twin.suggest("random")
        assert_equal(envs.step(np.repeat(actions, 2).astype(dtype)[::2]), twin.step(actions))


def test_changing_the_seats_in_an_info_changes_no_later_step(make):
    envs, twin = (make(way, opponents=None, autoreset="same_step") for way in ("local", "http"))
    finals = []
    for _ in range(120):
        actions = twin.suggest("random")
        ours, theirs = envs.step(actions)[-1], twin.step(actions)[-1]
        assert_equal(ours.get("final_info"), theirs.get("final_info"))
        ours["player"][:] = 0
        finals.append("final_info" in ours)
    assert any(finals)


def test_a_kept_reward_keeps_no_shared_memory(make):
    envs = make("local", n=4096)
    assert envs.step(envs.suggest("random"))[1].flags.owndata


def test_whatever_still_refers_to_an_array_keeps_it(make):
    obs, info = (envs := make("local")).reset()
    holders = [
        lambda a: a[3:, ::2].T,
        memoryview,
        lambda a: np.from_dlpack(a),
        lambda a: np.frombuffer(a.data, a.dtype),
    ]
    for hold in holders:
        held = [hold(obs), hold(info["action_mask"])]
        copies, places = [np.array(one) for one in held], set()
        for _ in range(6):
            obs = info = None
            obs, *_, info = envs.step(envs.suggest())
            places.add((obs.ctypes.data, obs.flags.owndata))
        assert_equal([np.array(one) for one in held], copies)
        assert [copied for _, copied in places] == [False], "one free buffer serves them all"


def test_without_copy_a_step_overwrites_what_it_does_over_http(make):
    def overwritten(envs):
        envs.reset()
        obs, reward, _, _, info = envs.step(envs.suggest())
        held = {"obs": obs, "reward": reward, **info}
        copies = {name: array.copy() for name, array in held.items()}
        envs.reset(seed=1)
        envs.step_async(envs.suggest())
        time.sleep(0.02)
        assert_equal(held, copies)
        envs.step_wait()
        obs, reward, _, _, info = envs.step(envs.suggest())
        now = {"obs": obs, "reward": reward, **info}
        return [name for name, array in now.items() if np.shares_memory(array, held[name])]

    assert overwritten(make("local", copy=False)) == overwritten(make("http", copy=False)) != []


@pytest.mark.parametrize("way", ["local", "http"])
def test_without_copy_an_opponent_may_keep_its_rows_and_changes_no_observation(way, make):
    def story(copy):
        kept, seen = [], []
        envs = make(way, opponents=lambda obs, mask: kept.append((obs, mask)) or highest(obs, mask), copy=copy)
        obs, info = envs.reset()
        for _ in range(8):
            obs, *_, info = envs.step(highest(obs, info["action_mask"]))
            seen.append(obs.copy())
        assert np.shares_memory(obs, envs.step(highest(obs, info["action_mask"]))[0]) != copy
        return kept, seen

    assert_equal(story(False), story(True))


def test_scribbling_changes_no_game(make):
    envs, twin = make("local", autoreset="disabled"), make("http", autoreset="disabled")
    assert_equal(trace(envs, 3), trace(twin, 3))
    memory = shard(envs)._link._message.obj
    for _ in range(80):
        memory[:] = os.urandom(len(memory))
        assert_equal(trace(envs, 1, None), trace(twin, 1, None))


def raw_link(envs):
    with socket.socket(socket.AF_UNIX) as http:
        http.connect(shard(envs)._client.url.removeprefix("unix:"))
        http.sendall(f"POST {shard(envs)._path}/link HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        signals, replies, memory = socket.recv_fds(http, 1000, 3)[1]
    (replies := socket.socket(fileno=replies)).recv(1 << 16)
    return socket.socket(fileno=signals), replies, os.fdopen(memory, "r+b")


SOUND = bytes(17)  # a step with an empty body


@pytest.mark.parametrize(
    "signal",
    [b"x", bytes(999), SOUND[:4] + b"\xff" * 4 + SOUND[8:], SOUND[:8] + b"\3" + SOUND[9:], SOUND[1:] + b"\4"],
)
@pytest.mark.parametrize("n", SIZES)
def test_a_broken_signal_ends_only_its_link(signal, n, make):
    signals, replies, memory = raw_link(envs := make("local", n=n))
    with signals, replies, memory:
        signals.send(SOUND)
        assert b"invalid_request" in replies.recv(1000)
        signals.send(signal)
        assert replies.recv(1000) == b""
    assert_equal(trace(envs, 3), trace(make("http", n=n), 3))


@pytest.mark.parametrize("n", SIZES)
def test_a_client_cannot_shrink_the_memory_and_holds_up_nobody_by_stalling(n, make):
    signals, replies, memory = raw_link(envs := make("local", n=n))
    with signals, replies, memory:
        with pytest.raises(PermissionError):
            memory.truncate(0)
        signals.settimeout(0.2)
        with pytest.raises(TimeoutError):  # noqa: PT012
            while True:
                signals.send(SOUND)
        assert_equal(trace(envs, 3), trace(make("http", n=n), 3))


def test_a_link_that_is_closed_as_its_reply_comes_leaves_the_frame_to_http(make, monkeypatch):
    envs, twin = make("local", autoreset="same_step"), make("http", autoreset="same_step")
    link, wait = shard(envs)._link, _link.Link._wait
    memory = weakref.ref(link._message.obj)
    monkeypatch.setattr(link, "_wait", lambda: (wait(link), link.close())[0])  # as a signal handler may
    assert_equal(envs.reset(), twin.reset())
    assert memory() is None


@pytest.mark.parametrize("end", ["_signals", "_replies"])
def test_a_link_that_breaks_amid_a_whole_step_leaves_it_to_http(end, make):
    envs, twin = make("local"), make("http")
    assert_equal(trace(envs, 2), trace(twin, 2))
    getattr(shard(envs)._link, end).shutdown(socket.SHUT_RDWR)
    assert_equal(trace(envs, 2, None), trace(twin, 2, None))
    assert shard(envs)._link is None


@pytest.mark.parametrize("when", ["send", "receive"])
def test_a_link_that_breaks_leaves_the_step_to_http(when, make):
    envs, twin = make("local"), make("http")
    envs.reset(), twin.reset()
    actions, link = twin.suggest(), shard(envs)._link
    if when == "send":
        link._signals.shutdown(socket.SHUT_RDWR)
    envs.step_async(actions)
    if when == "receive":
        link._replies.recv(1000)
        link._replies.shutdown(socket.SHUT_RDWR)
    assert_equal(envs.step_wait(), twin.step(actions))
    assert shard(envs)._link is None


START = f"""import os, resource, time, longline
from longline._client.server import shared
def linked(envs): return envs._batch.shards[0]._link is not None
def make(n={LARGE}, **options): return longline.make_vec("fleet", n, seed=0, **options)
"""


def python(script):
    return run(sys.executable, "-c", START + script, env={**os.environ, "LONGLINE_TRANSPORT": ""}).split()


def test_arrays_outlive_the_env_and_the_server():
    script = "obs = (envs := make()).reset()[0]; kept = obs.copy(); server = shared().process\n"
    script += "print(linked(envs)); envs.close(); del envs\nprint(server.poll(), (obs == kept).all())"
    assert python(script) == ["True", "-9", "True"]


def test_an_array_that_a_forked_child_holds_stays_as_it_was():
    script = """
obs = (envs := make()).reset()[0]
kept, (wait, go) = obs.copy(), os.pipe()
if os.fork() == 0:
    os.read(wait, 1), print((obs == kept).all(), flush=True), os._exit(0)
del obs
for _ in range(5): envs.step(envs.suggest())
os.write(go, b"!"), os.wait(), print(linked(envs))"""
    assert python(script) == ["True", "True"]


@pytest.mark.parametrize("copy", [True, False])
def test_a_forked_child_and_its_parent_each_have_their_own_arrays(copy):
    script = f"""
envs = make(4096, copy={copy})
obs = envs.step(envs.suggest())[0]
kept, (wait, go) = obs.copy(), os.pipe()
if os.fork() == 0:
    os.read(wait, 1), print((obs == kept).all(), flush=True), obs.fill(1), os._exit(0)
obs.fill(2), os.write(go, b"!"), os.wait(), print((obs == 2).all(), linked(envs))"""
    assert python(script) == ["True", "True", "True"]


def test_a_row_that_outlives_its_env_keeps_no_shared_memory():
    script = "first = make(1, opponents='mcts'); envs = make(4096); row = envs.reset()[0][7]; kept = row.copy()\n"
    script += "print(linked(envs)); envs.close(); del envs\n"
    script += "print('memfd:longline' in open('/proc/self/maps').read(), (row == kept).all())"
    assert python(script) == ["True", "False", "True"]


def test_http_serves_where_memory_cannot_be_had_or_is_not_worth_it():
    script = "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))\n"
    script += (
        "for envs in make(1), make(), make(1, opponents='mcts:sims=4'): print(linked(envs), len(envs.reset()[0]))\n"
    )
    script += "print(sum(map(linked, [make(1) for _ in range(40)])))"
    assert python(script) == ["True", "1", "False", str(LARGE), "False", "1", "32"]


def test_arrays_that_are_kept_hold_no_descriptors():
    script = "first = make(1); kept = [make().reset()[0] for _ in range(100)]; print(len(os.listdir('/proc/self/fd')))"
    assert int(*python(script)) < 16


def test_it_is_never_offered_over_tcp(serve):
    envs = longline.make_vec("fleet", url=serve("--links").url)
    assert shard(envs)._client.call("POST", f"{shard(envs)._path}/link") == b""
    envs.close()


@pytest.mark.parametrize("n", [1, 2 * LARGE])
def test_an_idle_server_sleeps_and_a_closed_env_leaves_nothing_in_it(n, make):
    plain = make("http")
    process = Path("/proc", str(longline._client.server.shared().process.pid))

    def mapped():
        return (process / "maps").read_text().count("memfd:longline")

    def ticks():
        return (process / "stat").read_text().split()[13:15]

    def running():
        before = ticks()
        time.sleep(0.1)
        return ticks() != before

    assert eventually(lambda: mapped() == len(_link._links))
    before, envs = mapped(), make("local", n=n)
    for _ in range(200):
        envs.reset()
    assert mapped() == before + 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shard(envs)._client, "receive", lambda: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            envs.suggest("mcts:sims=100000000")
    assert eventually(running)
    envs.reset()
    assert eventually(lambda: not running()), "an interrupted search ends with the next call"
    envs.close()
    assert eventually(lambda: mapped() == before)
    plain.reset()


def test_an_unknown_transport_is_refused(monkeypatch):
    monkeypatch.setenv("LONGLINE_TRANSPORT", "htp")
    with pytest.raises(longline.LonglineError, match="LONGLINE_TRANSPORT is 'htp'"):
        longline.make("fleet")
