"""A call happens whole or not at all: repeated after any failure, it gives the frames of an undisturbed run."""

import os
import pickle
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle

import numpy as np
import pytest
from numpy.testing import assert_equal
from support import MODES, SHORT, highest, run, scatter, trace

import longline
from longline._client.shard import Shard
from longline._envs.batch import Batch
from longline._envs.guests import Guests

pytestmark = [
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal"),
    # An interrupt that lands in a finalizer is dropped, by Python's own rule.
    pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning"),
]


class Interrupter:
    """Raises KeyboardInterrupt at random moments of a call, and repeats the call until it returns."""

    def __init__(self):
        self.rng, self.count, self.took = random.Random(0), 0, {}

    def land(self, _, frame):
        while frame is not None and frame.f_code.co_name != "guarded":  # outside it, the call has not begun or is over
            frame = frame.f_back
        if frame is not None:
            raise KeyboardInterrupt

    def __call__(self, method, *args, **options):
        for attempt in range(4):
            start = time.perf_counter()
            delay = self.rng.uniform(1e-6, 1.1 * self.took.get(method.__name__, 1e-3))
            try:
                signal.setitimer(signal.ITIMER_REAL, delay if attempt < 3 else 0)
                result = method(*args, **options)
            except KeyboardInterrupt:
                self.count += 1
                continue
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
            if attempt == 0:
                self.took[method.__name__] = 0.8 * self.took.get(method.__name__, 1e-3) + 0.3 * (
                    time.perf_counter() - start
                )
            return result
        raise AssertionError("the last attempt is left alone")


@contextmanager
def interrupts():
    interrupter = Interrupter()
    before = signal.signal(signal.SIGALRM, interrupter.land)
    try:
        yield interrupter
    finally:
        signal.signal(signal.SIGALRM, before)


def comparable(result):
    *arrays, info = result
    return arrays, {name: list(value) if name == "final_obs" else value for name, value in info.items()}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("opponents", ["random", highest])
@pytest.mark.parametrize(("servers", "scaled"), [(0, False), (0, True), (2, True)])
def test_a_vector_env_interrupted_at_random_equals_its_twin(mode, opponents, servers, scaled, serve):
    """Together these land over a thousand interrupts."""
    options = {"config": SHORT["fleet"], "autoreset": mode, "opponents": opponents, "scaled": scaled, "seed": 9}
    options["copy"] = mode != "disabled"
    n = 400 if scaled and not servers and opponents == "random" else 6
    envs = longline.make_vec("fleet", n, url=[serve().url for _ in range(servers)] or None, **options)
    twin, steps = longline.make_vec("fleet", n, **options), 0
    with interrupts() as call:
        assert_equal(result := call(envs.reset), twin.reset())
        while call.count < 60 or steps < 70:
            actions, steps = scatter(np.full((n, 1), steps), result[-1]["action_mask"]), steps + 1
            if steps % 5:
                result = call(envs.step, actions)
            else:
                call(envs.step_async, actions)
                result = call(envs.step_wait)
            assert_equal(comparable(result), comparable(twin.step(actions)))
            if steps % 30 == 0:
                some = {"reset_mask": result[2] | (np.arange(n) == 0)}
                assert_equal(result := call(envs.reset, options=some), twin.reset(options=some))
    envs.close()


@pytest.mark.parametrize("opponents", ["heuristic", highest])
def test_a_single_env_interrupted_at_random_equals_its_twin(opponents):
    env, twin = (longline.make("fleet", config=SHORT["fleet"], opponents=opponents, seed=3) for _ in range(2))
    with interrupts() as call:
        assert_equal(result := call(env.reset), twin.reset())
        while call.count < 150:
            action = scatter(result[0], result[-1]["action_mask"])
            assert_equal(result := call(env.step, action), twin.step(action))
            if result[2]:
                assert_equal(result := call(env.reset), twin.reset())


def test_a_pettingzoo_env_interrupted_at_random_equals_its_twin():
    env, twin = (longline.pettingzoo.env("fleet", config=SHORT["fleet"], seed=3) for _ in range(2))
    with interrupts() as call:
        while call.count < 200:
            if not twin.agents:
                call(env.reset), twin.reset()
            assert_equal((env.agents, env.last()), (twin.agents, seen := twin.last()))
            action = None if seen[2] else scatter(seen[0]["observation"], seen[0]["action_mask"])
            call(env.step, action), twin.step(action)


class Moody:
    """Fails on every seventh call."""

    calls = 0

    def __call__(self, obs, mask):
        self.calls += 1
        if self.calls % 7 == 0:
            raise KeyboardInterrupt
        return scatter(obs, mask)


@pytest.mark.parametrize("mode", MODES)
def test_a_step_repeated_after_an_opponent_raised_is_played_once(mode):
    options = {"config": SHORT["fleet"], "autoreset": mode, "on_illegal": "forfeit", "seed": 0}
    envs, twin = (longline.make_vec("fleet", 5, opponents=one, **options) for one in (Moody(), scatter))

    def until_done(call, *args):
        while True:
            try:
                return call(*args)
            except KeyboardInterrupt:
                continue

    assert_equal(result := until_done(envs.reset), twin.reset())
    for _ in range(120):
        actions = scatter(result[0], result[-1]["action_mask"])
        assert_equal(comparable(result := until_done(envs.step, actions)), comparable(twin.step(actions)))


@pytest.mark.parametrize("through", [lambda envs: envs, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_going_on_with_observe_after_an_opponent_raised_loses_no_reward(through):
    envs = longline.make_vec("fleet", 3, opponents=Moody(), config=SHORT["fleet"], autoreset="disabled", seed=0)
    total, done, seen = np.zeros(3), np.zeros(3, bool), None
    while not done.all():
        try:
            obs, info = seen or envs.observe()
            obs, reward, done, _, info = envs.step(scatter(obs, info["action_mask"]))
            total, seen = total + reward, (obs, info)
        except KeyboardInterrupt:
            envs, seen = through(envs), None
    assert_equal(total, info["score"][:, 0])


def test_a_first_reset_that_timed_out_still_deals_the_games_of_the_seed(serve):
    server = serve()
    envs = longline.make_vec("kalapaniikki", 3, seed=9, url=server.url, timeout=np.float32(0.2))
    server.freeze()
    try:
        with pytest.raises(longline.LonglineError, match="no answer"):
            envs.reset()
    finally:
        server.process.send_signal(signal.SIGCONT)
    assert_equal(envs.reset(), longline.make_vec("kalapaniikki", 3).reset(seed=9))
    envs.close()


def test_when_one_server_is_behind_the_others_have_taken_the_step(serve, tmp_path):
    first, second = serve(), serve(f"--state-dir={tmp_path}")
    envs = longline.make_vec("fleet", 2, opponents=None, url=[first.url, second.url], seed=0)
    twin = longline.make_vec("fleet", 2, opponents=None, seed=0)
    second.stop(), second.start()
    saved = twin.observe()[0]
    envs.step([0, 0]), twin.step([0, 0])
    second.stop(signal.SIGKILL), second.start()
    with pytest.raises(longline.LonglineError, match="server is behind"):
        envs.step([0, 0])
    assert_equal(envs.observe()[0], [twin.step([0, 0])[0][0], saved[1]])
    envs.close()


class Startled:
    """Fails once, when that is due."""

    due = False

    def __call__(self, obs, mask):
        if self.due:
            self.due = False
            raise KeyboardInterrupt
        return scatter(obs, mask)


@pytest.mark.parametrize("make", [longline.make, longline.make_vec])
def test_a_copy_made_amid_an_interrupted_step_does_not_take_the_step_for_a_new_one(make):
    env = make("fleet", opponents=(opponent := Startled()), config=SHORT["fleet"], seed=0, on_illegal="forfeit")
    env.reset()
    opponent.due, passing = True, np.zeros(env.action_space.shape, int)
    with pytest.raises(KeyboardInterrupt):
        env.step(passing)
    twin = pickle.loads(pickle.dumps(env))
    with pytest.raises(longline.LonglineError, match="copied amid an interrupted call"):
        twin.step(passing)
    assert_equal(twin.observe()[0], env.step(passing)[0])
    twin.step(twin.suggest())


def test_without_a_timeout_the_client_waits_for_a_server_to_come_back(serve, tmp_path):
    server = serve(f"--state-dir={tmp_path}")
    envs = longline.make_vec("fleet", url=server.url, timeout=None)
    server.stop()
    threading.Timer(0.1, server.start).start()
    assert_equal(envs.reset(seed=0), longline.make_vec("fleet").reset(seed=0))
    envs.close()


@contextmanager
def amid_the_next_step(envs, handler):
    """Calls the handler once the server has taken a step, and before its frame is returned."""
    shard = envs.unwrapped._batch.shards[0]
    end = shard._link or shard._client
    receive = end.receive

    def receive_and_handle(*args):
        reply, end.receive = receive(*args), receive
        handler()
        return reply

    end.receive = receive_and_handle
    yield
    assert end.receive is receive, "no step was taken"


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("opponents", ["random", highest])
def test_after_ctrl_c_in_a_step_an_env_can_be_saved_forked_and_asked(opponents):
    envs, twin = (longline.make_vec("fleet", 3, opponents=opponents, seed=0) for _ in range(2))
    envs.reset(), twin.reset()
    actions = twin.suggest()
    with amid_the_next_step(envs, interrupt), pytest.raises(KeyboardInterrupt):
        envs.step(actions)
    saved, fork, obs = pickle.loads(pickle.dumps(envs)), envs.fork(), twin.step(actions)[0]
    assert len(envs.suggest()) == 3
    with pytest.raises(longline.LonglineError, match="copied amid an interrupted call"):
        saved.step(actions)
    assert_equal([saved.observe()[0], fork.observe()[0], envs.step(actions)[0]], [obs] * 3)


def test_step_wait_finishes_an_interrupted_step_with_the_actions_that_were_given():
    envs, twin = (longline.make_vec("fleet", 3, seed=0) for _ in range(2))
    envs.reset(), twin.reset()
    want = twin.step(actions := twin.suggest())
    with amid_the_next_step(envs, interrupt), pytest.raises(KeyboardInterrupt):
        envs.step(actions)
    actions[:] = 0
    assert_equal(envs.step_wait(), want)


def test_a_signals_handler_that_cuts_into_a_step_is_told_so():
    envs, twin = (longline.make_vec("fleet", 3, seed=0) for _ in range(2))
    envs.reset(), twin.reset()

    def handler():
        for call in envs.observe, envs.suggest, envs.fork, lambda: pickle.dumps(envs):
            with pytest.raises(longline.LonglineError, match="middle of another call") as caught:
                call()
            assert caught.value.code == "busy"

    with amid_the_next_step(envs, handler):
        assert_equal(envs.step(actions := twin.suggest()), twin.step(actions))


def test_a_second_thread_waits_its_turn():
    envs, twin = (longline.make_vec("fleet", 3, seed=0) for _ in range(2))
    envs.reset(), twin.reset()
    seen = []
    other = threading.Thread(target=lambda: seen.append(envs.observe()[0]), daemon=True)
    with amid_the_next_step(envs, lambda: (other.start(), other.join(0.1), seen.append("the step ends"))):
        envs.step(actions := twin.suggest())
    other.join()
    assert_equal(seen, ["the step ends", twin.step(actions)[0]])


def test_an_opponent_may_ask_the_env_from_another_thread():
    def through_a_pool(obs, mask):
        with ThreadPoolExecutor() as pool:
            assert pool.submit(envs.draw).result(timeout=30)
        return highest(obs, mask)

    envs, twin = (longline.make_vec("fleet", 3, opponents=one, seed=0) for one in (through_a_pool, highest))
    assert_equal(trace(envs, 3), trace(twin, 3))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_does_not_wait_for_a_thread_of_its_parent():
    script = """
import os, signal, threading, longline
envs, inside, go = longline.make_vec("fleet", 2, opponents=None), threading.Event(), threading.Event()
envs._batch.ask = lambda *_: (inside.set(), go.wait())
threading.Thread(target=envs.suggest).start(), inside.wait()
if os.fork() == 0:
    signal.alarm(30)
    try: envs.reset()
    except longline.LonglineError as error: print(error.code, flush=True)
    os._exit(0)
os.wait(), go.set()"""
    assert run(sys.executable, "-W", "ignore", "-c", script).split() == ["closed"]


POINTS = {
    "before a request goes": (Shard, "send", False),
    "when a request has gone": (Shard, "send", True),
    "when a reply has come": (Shard, "receive", True),
    "before the opponent is called": (Guests, "answer", False),
    "when the opponent has answered": (Guests, "answer", True),
    "before the frames are joined": (Batch, "_arrive", False),
    "when the env has moved to its new place": (longline.VectorEnv, "_show", True),
}


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize("servers", [0, 2])
def test_a_call_interrupted_at_a_named_point_and_repeated_is_played_once(point, servers, serve, monkeypatch):
    options = {"config": SHORT["fleet"], "autoreset": "same_step", "opponents": scatter, "extras": "events", "seed": 2}
    envs = longline.make_vec("fleet", 4, url=[serve().url for _ in range(servers)] or None, **options)
    want = trace(longline.make_vec("fleet", 4, **options), 60)
    owner, name, after = POINTS[point]
    method, countdown, landed = getattr(owner, name), [0], []
    passes = cycle([1, 2, 1, 3, 5])

    def interrupted(*args):
        countdown[0] -= 1
        result = method(*args) if after or countdown[0] else None
        if not countdown[0]:
            landed.append(point)
            raise KeyboardInterrupt
        return result

    def repeated(call):
        def until_done(*args, **keywords):
            countdown[0] = next(passes)  # a step passes most points several times
            with suppress(KeyboardInterrupt):
                return call(*args, **keywords)
            return call(*args, **keywords)

        return until_done

    monkeypatch.setattr(owner, name, interrupted)
    envs.reset, envs.step = repeated(envs.reset), repeated(envs.step)
    assert_equal(trace(envs, 60), want)
    assert len(landed) > 20
    envs.close()


def test_a_step_that_observe_has_ended_cannot_be_repeated_or_waited_for():
    envs = longline.make_vec("fleet", 8, opponents=(opponent := Startled()), config=SHORT["fleet"], seed=0)
    actions = envs.suggest()
    for call in lambda: envs.step(actions), envs.observe:
        opponent.due = True
        with pytest.raises(KeyboardInterrupt):
            call()
    with pytest.raises(longline.LonglineError, match="no step is under way"):
        envs.step_wait()
    with pytest.raises(longline.LonglineError, match="go on with observe"):
        envs.step(actions)
    assert len(trace(envs, 2, None)) == 3
