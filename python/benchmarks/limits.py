"""Measures how the server treats neighbours and memory, and writes that table of docs/server.md. It needs Linux."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from publish import ROOT, table, write

import longline

BINARY, ROUNDS = ROOT / "bin" / "longline", 7


@contextmanager
def server(*flags: str, wrapper: tuple[str, ...] = ()) -> Iterator[tuple[str, int]]:
    command = [*wrapper, str(BINARY), "serve", "--addr=127.0.0.1:0", "--exit-with-parent", "--log-level=error", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        yield process.stdout.readline().split()[-1], process.pid


def session(url: str, envs: int) -> str:
    with urlopen(f"{url}/v1/envs", b'{"game": "fleet", "seed": 0, "num_envs": %d}' % envs) as reply:
        return "/v1/envs/" + str(reply.read().split(b'"')[3].decode())


@contextmanager
def searching(url: str, paths: list[str]) -> Iterator[None]:
    """Keeps a search of hours going for each path. They stop as their connections close."""
    host, port = url.removeprefix("http://").split(":")
    with ExitStack() as stack:
        for path in paths:
            connection = stack.enter_context(socket.create_connection((host, int(port))))
            connection.sendall(f"GET {path}/suggest?bot=mcts:sims=100000000 HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
        time.sleep(0.3)
        yield


def seconds_to_get(url: str) -> float:
    start = time.perf_counter()
    with urlopen(url) as reply:
        reply.read()
    return time.perf_counter() - start


def neighbours() -> Iterator[list[str]]:
    with server("--max-sims=100000000") as (url, _):
        envs, paths = longline.make_vec("fleet", 16, opponents=None, url=url), [session(url, 4) for _ in range(64)]
        mask = envs.reset(seed=0)[1]["action_mask"]

        def step_time() -> float:
            nonlocal mask
            times = []
            for _ in range(400):
                actions, start = longline.random_actions(mask), time.perf_counter()
                mask = envs.step(actions)[4]["action_mask"]
                times.append(time.perf_counter() - start)
            return median(times)

        ratios: dict[int, list[float]] = {1: [], 8: [], 64: []}
        health = []
        for _ in range(ROUNDS):
            for count, own in ratios.items():
                alone = step_time()
                with searching(url, paths[:count]):
                    health.append(seconds_to_get(f"{url}/healthz"))  # while the searches still have every core
                    own.append(step_time() / alone)
        envs.close()
    for count, own in ratios.items():
        yield [f"a 16-env client's median step beside {count} searching, to its step alone", f"{median(own):.2f}"]
    yield [f"the slowest of {len(health)} answers of `/healthz` amid those searches", f"{1000 * max(health):.0f} ms"]


def peak_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def pictures() -> list[str]:
    with server("--max-memory=64MiB", wrapper=("prlimit", f"--data={320 << 20}")) as (url, pid):
        picture = f"{url}{session(url, 1)}/render?format=png"
        with ThreadPoolExecutor(128) as pool:
            served = len(list(pool.map(seconds_to_get, [picture] * 128)))
        return [f"peak memory of a server that draws {served} PNGs asked for at once", f"{peak_mib(pid):.0f} MiB"]


def arrays(games: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        arena = [str(BINARY), "arena", "fleet", "random", "--set=players=4", f"--games={games}", "--out=games.jsonl"]
        subprocess.run(arena, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        with subprocess.Popen([BINARY, "replay", "games.jsonl", "--arrays=games.npz"], cwd=folder) as replay:
            peak = 0.0
            while os.waitid(os.P_PID, replay.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
                with suppress(IndexError):  # it has just ended
                    peak = peak_mib(replay.pid)
                time.sleep(0.02)
    return [f"peak memory of `replay --arrays` on {games:,} Fleet games", f"{peak:.0f} MiB"]


if __name__ == "__main__":
    write(
        "server.md",
        "neighbours",
        table(["what", "measured"], [*neighbours(), pictures(), arrays(1000), arrays(10_000)]),
    )
