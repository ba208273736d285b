"""Times each feature through each interface, and writes that table of docs/performance.md."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import numpy as np
from contestants import Contestant
from publish import command, table, write
from timing import compare, here

import longline
import longline.pettingzoo
import longline.sb3


class Feature(NamedTuple):
    options: dict[str, Any]
    ask: Callable[[Any], Any] | None = None
    """If it is set, this is timed in place of the step."""
    steps: int = 1
    """How many of each env that takes."""


def first_legal(obs: Any, mask: Any) -> Any:
    return mask.argmax(1)


def fork_once(env: Any) -> None:
    with closing(env.fork()) as copies:
        copies.step(copies.suggest("random"))


SELF_PLAY: dict[str, Any] = {"opponents": None}
GAMES = "fleet-auction", "auction", "kalapaniikki", "backpack", "boxes"
TWO = {"config": {"players": 2}}
FEATURES = {
    **{f"`{game}`": Feature({"game": game}) for game in GAMES},
    "reward `margin`": Feature({"config": {"reward": "margin"}}),
    "`same_step`": Feature({"autoreset": "same_step"}),
    "`max_episode_steps`": Feature({"max_episode_steps": 50}),
    "`scaled`": Feature({"scaled": True}),
    "`record`": Feature({"record": 100}),
    **{f"extra `{extra}`": Feature({"extras": [extra]}) for extra in ("winners", "state", "events", "prompts")},
    **{f"against `{bot}`": Feature({"opponents": bot, **TWO}) for bot in ("random", "heuristic", "expert")},
    "against a function": Feature({"opponents": first_legal, **TWO}),
    "against three functions": Feature({"opponents": first_legal}),
    "`suggest`": Feature({}, lambda env: env.suggest()),
    "`probabilities` of `expert`": Feature({}, lambda env: env.probabilities("expert")),
    "`menu` of `kalapaniikki`": Feature({"game": "kalapaniikki"}, lambda env: env.menu()),
    "`menu` of `boxes`": Feature({"game": "boxes"}, lambda env: env.menu()),
    "`rollout` of `expert`": Feature({"autoreset": "same_step", **TWO}, lambda env: env.rollout("expert", 32), 32),
    "fork, step and close": Feature({}, fork_once),
}


class Loop(NamedTuple):
    env: Any
    masks: Callable[[], Any]
    step: Callable[[Any], None]


def vector(envs: int, **options: Any) -> Loop:
    env = longline.make_vec(num_envs=envs, **(SELF_PLAY | options))
    last: list[Any] = [*env.reset(seed=0)]  # held until the next have come, as a trainer would

    def step(actions: Any) -> None:
        last[:] = env.step(actions)

    return Loop(env, lambda: last[-1]["action_mask"], step)


def single(_: int, **options: Any) -> Loop:
    env = longline.make(**(SELF_PLAY | options))
    env.reset(seed=0)

    def step(action: Any) -> None:
        if any(env.step(action)[2:4]):
            env.reset()

    return Loop(env, env.action_masks, step)


def turns(_: int, **options: Any) -> Loop:
    env = longline.pettingzoo.env(seed=0, **options)
    last = [*env.last()]

    def step(action: Any) -> None:
        env.step(action)
        if any(env.terminations.values()) or any(env.truncations.values()):
            env.reset()
        last[:] = env.last()

    return Loop(env, lambda: last[0]["action_mask"], step)


def sb3(envs: int, **options: Any) -> Loop:
    options.setdefault("scaled", False)
    env = longline.sb3.make_vec(num_envs=envs, seed=0, **(SELF_PLAY | options))
    env.reset()
    return Loop(env, env.action_masks, env.step)


def contestant(loop: Loop, steps: int, ask: Callable[[Any], Any] | None) -> Contestant:
    rng = np.random.default_rng(0)

    def choose() -> Any:
        return loop.step(loop.env.suggest("random")) if ask else longline.random_actions(loop.masks(), rng)

    def timed(actions: Any) -> int:
        ask(loop.env) if ask else loop.step(actions)
        return steps

    return Contestant(choose, timed, 0, 0)


Way = tuple[Any, int, dict[str, Any]]
"""An interface, its number of envs, and its own options."""


def rates(features: list[Feature], way: Way) -> list[float] | None:
    """Times the features by turns, in steps a second. It returns None if the interface lacks one."""
    interface, envs, own = way
    timers = []
    with ExitStack() as stack:
        for feature in features:
            try:
                loop = interface(envs, **{"game": "fleet", **feature.options, **own})
            except TypeError:  # which is what an unknown option raises
                return None
            stack.callback(loop.env.close)
            if feature.ask and not hasattr(loop.env, "suggest"):
                return None
            timers.append(here(contestant(loop, envs * feature.steps, feature.ask)))
        return [timing.steps_per_second for timing in compare(timers, 7, 0.04)]


def cost(feature: Feature, way: Way) -> str:
    """Returns its time, as a multiple of a plain step's."""
    both = rates([feature, Feature({})], way)
    return f"{both[1] / both[0]:.1f}" if both else ""


def interfaces(ways: dict[str, Way]) -> str:
    """Sets the plain step of each interface beside that of the headline's, which is `make_vec` with 4,096 envs."""
    with ExitStack() as stack:
        loops = [interface(envs, game="fleet", **own) for interface, envs, own in ways.values()]
        for loop in loops:
            stack.callback(loop.env.close)
        timers = [here(contestant(loop, way[1], None)) for loop, way in zip(loops, ways.values(), strict=True)]
        timings = dict(zip(ways, compare(timers, 15, 0.05), strict=True))
    headline = timings.pop("`make_vec` 4,096").steps_per_second
    rows = [[name, f"{t.call_us:,.0f}", f"{t.steps_per_second / headline:.1%}"] for name, t in timings.items()]
    return table(["interface and envs", "µs a call", "share of that rate"], rows)


def main(only: list[str]) -> None:
    """With words, it only prints the features that have one of them in their name."""
    flags = "--addr=127.0.0.1:0", "--exit-with-parent", "--log-level=error"
    with subprocess.Popen(command("serve", *flags), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        url = server.stdout.readline().split()[-1]
        ways: dict[str, Way] = {"`make`": (single, 1, {}), "PettingZoo": (turns, 1, {})}
        for name, interface, own in ("`make_vec`", vector, {}), ("SB3", sb3, {}), ("HTTP", vector, {"url": url}):
            ways |= {f"{name} {envs:,}": (interface, envs, own) for envs in (1, 64, 4096)}
        chosen = [name for name in FEATURES if not only or any(word in name for word in only)]
        text = table(["", *ways], [[name, *(cost(FEATURES[name], w) for w in ways.values())] for name in chosen])
        if only:
            print(text)
            return
        write("performance.md", "interfaces", interfaces(ways))
        write("performance.md", "features", text)


if __name__ == "__main__":
    main(sys.argv[1:])
