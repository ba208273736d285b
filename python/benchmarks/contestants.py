"""Everything that the benchmark times, each behind the same two functions.

`choose` picks uniformly random legal actions. `step` takes them, and leaves the observations and masks ready to use.
"""

import atexit
import os
import random
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import longline

NOOP = Path(__file__).parents[2] / "bin" / "noop"


@dataclass
class Contestant:
    choose: Callable[[], Any]
    step: Callable[[Any], int]
    """Returns how many decisions it took."""
    actions: int
    obs_bytes: int


def longline_vector(game: str, envs: int, copy: bool, config: Any = None, opponents: Any = None) -> Contestant:
    vector, rng = longline.make_vec(game, envs, config=config, opponents=opponents, copy=copy), np.random.default_rng(0)
    obs, info = vector.reset(seed=0)
    finished, ended = 0, [np.zeros(envs, bool)] * 2

    def choose() -> Any:
        nonlocal finished
        if envs == 1:  # NumPy's overhead would take longer than the step
            legal = info["action_mask"].nonzero()[1]
            finished = len(legal) == 1
            return legal[(at := random.randrange(len(legal))) : at + 1]
        # A finished row's next step is a reset and no decision. It is timed, but not counted.
        finished = int(np.count_nonzero(ended[0] | ended[1]))
        return longline.random_actions(info["action_mask"], rng)

    def step(actions: Any) -> int:
        nonlocal obs, info  # held until the next have come, as a trainer would
        obs, _, ended[0], ended[1], info = vector.step(actions)
        return envs - finished

    return Contestant(choose, step, len(vector.game_spec.actions), vector.game_spec.obs_size)


def noop(row: int, envs: int) -> Contestant:
    """A Go server that plays nothing, read by a bare socket into one buffer, by HTTP on a Unix socket."""
    folder = tempfile.TemporaryDirectory()
    server = subprocess.Popen([NOOP, f"unix:{folder.name}/socket"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdout is not None
    server.stdout.readline()
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(f"{folder.name}/socket")
    request = b"POST /%d HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % (row * envs, envs) + bytes(envs)
    buffer = bytearray(row * envs + 1024)
    view = memoryview(buffer)

    def step(_: Any) -> int:
        connection.sendall(request)
        filled = connection.recv_into(view)
        end = buffer.index(b"\r\n\r\n") + 4 + row * envs
        while filled < end:
            filled += connection.recv_into(view[filled:])
        return envs

    return Contestant(lambda: (server, folder), step, 0, row)


def triple_triad(source: str, envs: int, workers: int, halves: bool = False) -> Contestant:
    """PufferLib's, in this process or by its vectoriser. It has no mask, so an action may be one that does nothing."""
    os.chdir(source)  # importing it makes a link in the working folder
    sys.path.insert(0, source)
    import pufferlib.vector
    from pufferlib.ocean.tripletriad.tripletriad import TripleTriad

    options, rng = {"num_envs": envs // max(workers, 1), "report_interval": 2**30}, np.random.default_rng(0)
    if workers:
        pool = {"num_envs": workers, "num_workers": workers, "batch_size": workers // (1 + halves), "overwork": True}
        env = pufferlib.vector.make(TripleTriad, env_kwargs=options, backend="Multiprocessing", **pool)
        atexit.register(env.close)
    else:
        env = TripleTriad(**options)
    obs, actions = env.reset()[0], int(env.single_action_space.n)
    return Contestant(
        lambda: rng.integers(actions, size=len(obs), dtype=np.int32),
        lambda chosen: len(env.step(chosen)[0]),
        actions,
        obs[0].nbytes,
    )


def _size(tree: Any) -> int:
    parts = [_size(value) for key, value in tree.items() if key != "action_mask"] if isinstance(tree, dict) else None
    return int(tree.nbytes) if parts is None else sum(parts)


def envpool(task: str, envs: int, asynchronous: bool, config: Any = None) -> Contestant:
    """In its asynchronous mode, half of the envs step while the other half is being answered."""
    import envpool

    size, rng = envs // 2 if asynchronous else envs, np.random.default_rng(0)
    pool = envpool.make_gymnasium(task, num_envs=envs, batch_size=size, num_threads=2, seed=0, **config or {})
    pool.async_reset()
    obs, _, _, _, info = pool.recv()

    def mask() -> Any:
        return info["legal_action_mask"] if "legal_action_mask" in info else obs["action_mask"]

    def choose() -> Any:
        flat = mask().reshape(size, -1).copy()
        flat[:, 0] |= ~flat.any(1)
        indices = np.unravel_index(longline.random_actions(flat, rng), mask().shape[1:])
        return (np.stack(indices, 1) if len(indices) > 1 else indices[0]).astype(np.int32)

    def step(actions: Any) -> int:
        nonlocal obs, info
        pool.send(actions, info["env_id"])
        obs, _, _, _, info = pool.recv()
        return size

    return Contestant(choose, step, mask()[0].size, _size(obs) // size)


def bin_pack_instance() -> dict[str, str]:
    """Returns one of Jumanji's instances, as EnvPool's config."""
    import jax
    import jumanji

    seen = jax.jit(jumanji.make("BinPack-v2").reset)(jax.random.PRNGKey(0))[1].observation
    parts = {f"item_{side}": getattr(seen.items, side) for side in ("x_len", "y_len", "z_len")}
    parts["items_mask"] = seen.items_mask.astype(int)
    return {f"bin_pack_{name}": ",".join(map(str, numbers.tolist())) for name, numbers in parts.items()}


def jumanji_bin_pack(envs: int) -> Contestant:
    """Compiled and vectorised. A finished env begins its instance again, which spares it the cutting of a new one."""
    import jax
    import jumanji

    env, rng = jumanji.make("BinPack-v2"), np.random.default_rng(0)
    now = first = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.PRNGKey(0), envs))

    @jax.jit
    @jax.vmap
    def advance(start: Any, state: Any, action: Any) -> Any:
        state, time = env.step(state, action)
        return jax.tree.map(lambda again, on: jax.numpy.where(time.last(), again, on), start, (state, time))

    def choose() -> Any:
        mask = np.asarray(now[1].observation.action_mask)
        flat = longline.random_actions(mask.reshape(envs, -1), rng)
        return jax.block_until_ready(jax.device_put(np.stack(np.unravel_index(flat, mask.shape[1:]), 1)))

    def step(actions: Any) -> int:
        nonlocal now
        now = jax.block_until_ready(advance(first, now[0], actions))
        return envs

    return Contestant(choose, step, now[0].action_mask[0].size, 0)


def pgx(game: str, envs: int) -> Contestant:
    """Compiled and vectorised, with its own autoreset. The results stay in JAX's arrays."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, rng = pgx.make(game), np.random.default_rng(0)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), envs))
    advance = jax.jit(jax.vmap(auto_reset(env.step, env.init)))

    def choose() -> Any:
        actions = longline.random_actions(np.asarray(state.legal_action_mask), rng).astype(np.int32)
        return jax.block_until_ready(jax.device_put((actions, rng.integers(2**32, size=(envs, 2), dtype=np.uint32))))

    def step(chosen: Any) -> int:
        nonlocal state
        state = jax.block_until_ready(advance(state, *chosen))
        return envs

    return Contestant(choose, step, env.num_actions, state.observation.nbytes // envs)


def open_spiel(name: str) -> Contestant:
    """One game through pyspiel, observed into a reused NumPy buffer. Chance moves are timed, but not counted."""
    import pyspiel
    from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

    game = pyspiel.load_game(name)
    observer = make_observation(game, None if game.get_type().provides_observation_tensor else INFO_STATE_OBS_TYPE)
    state, legal = game.new_initial_state(), [0]

    def step(action: Any) -> int:
        nonlocal state, legal
        if action is not None:
            state.apply_action(action)
        if state.is_terminal():
            state = game.new_initial_state()
        while state.is_chance_node():  # uniform in the games timed here
            state.apply_action(random.choice(state.legal_actions()))
        observer.set_from(state, state.current_player())
        legal = state.legal_actions()
        return 1

    step(None)
    return Contestant(lambda: random.choice(legal), step, game.num_distinct_actions(), observer.tensor.nbytes)


def pettingzoo(module: str) -> Contestant:
    """One game, without the checking wrappers."""
    from importlib import import_module

    env = import_module(f"pettingzoo.classic.{module}").raw_env()
    env.reset(seed=0)
    obs = env.observe(env.agent_selection)

    def step(action: Any) -> int:
        nonlocal obs
        env.step(action)
        if any(env.terminations.values()) or any(env.truncations.values()):
            env.reset()
        obs = env.observe(env.agent_selection)
        return 1

    def choose() -> int:
        return int(random.choice(np.flatnonzero(obs["action_mask"]).tolist()))

    return Contestant(choose, step, len(obs["action_mask"]), obs["observation"].nbytes)
