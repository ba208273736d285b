"""Envs to keep as pickles, and what each does next.

As a script it adds the missing pickles to a folder, such as testdata/v2. Those of a release never change.
"""

import hashlib
import json
import pickle
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import gymnasium
import numpy as np
from support import ROOT, SHORT, highest, listening, remembering, scatter

import longline

FOLDERS = sorted((Path(__file__).parent / "testdata").glob("v*"))
SOCKETS = ["unix:first", "unix:second"]  # in the working folder, so that a pickle can name them anywhere
NETWORK = ROOT / "encoding" / "networks" / "testdata" / "v1" / "fleet.safetensors"


def vector(game, **options):
    return longline.make_vec(game, 4, **{"config": SHORT[game], "seed": 3, **options})


ENVS = {
    "single": lambda: longline.make("fleet", opponents="mcts:sims=5", seed=1, render_mode="ansi", record=1),
    "single-hosted": lambda: longline.make("fleet", config=SHORT["fleet"], opponents=highest, seat=1, seed=2),
    "registered": lambda: gymnasium.make("longline/Backpack-v0", seed=3, extras=["optimum"], disable_env_checker=True),
    "next-step": lambda: vector("fleet", opponents="heuristic:jump=2"),
    "same-step": lambda: vector("kalapaniikki", opponents=None, autoreset="same_step", scaled=True, dict_obs=True),
    "disabled": lambda: vector("fleet-auction", autoreset="disabled", on_illegal="forfeit", copy=False),
    "hosted": lambda: vector("fleet-auction", opponents=[highest, "heuristic"], seat=1, record=2),
    "hosted-same-step": lambda: vector("kalapaniikki", opponents=highest, autoreset="same_step"),
    "events": lambda: vector("auction", opponents=listening, extras=["events", "state"], autoreset="same_step"),
    "expert": lambda: vector("kalapaniikki", opponents="expert"),
    "hosted-expert": lambda: vector("kalapaniikki", opponents=[highest, "expert"], config={"max_days": 4}),
    "hosted-memory": lambda: vector("fleet", opponents=remembering, config={"reward": "margin"}, seat=2, record=3),
    "hosted-listening": lambda: vector("auction", opponents=[listening, "random"], seat=1, record=1),
    "hosted-disabled": lambda: vector("fleet", opponents=remembering, autoreset="disabled", extras=["winners"]),
    "hosted-fork": lambda: vector("fleet", opponents=highest).fork([2, 2, 0], redraw=True, seed=7),
    "hosted-unplayed": lambda: vector("kalapaniikki", opponents=[highest, "heuristic"], config={"max_days": 4}),
    "events-next-step": lambda: vector("auction", opponents=listening, extras=["events", "state"], seat=2),
    "events-limited": lambda: vector("fleet", opponents=listening, extras=["events", "winners"], max_episode_steps=12),
    "limited": lambda: vector("fleet", opponents=f"{NETWORK}:temperature=1", max_episode_steps=18, record=1),
    "limited-same-step": lambda: vector("kalapaniikki", opponents=None, max_episode_steps=7, autoreset="same_step"),
    "split": lambda: vector("fleet", url=SOCKETS, autoreset="same_step"),
    "unplayed": lambda: vector("kalapaniikki", seed=np.array([5, 1, 2**63, 9], np.uint64)),
    "pettingzoo": lambda: longline.pettingzoo.env("fleet", config={"players": 3, "reward": "score"}, seed=4),
    "text": lambda: longline.text.make_vec("fleet", 4, config=SHORT["fleet"], autoreset="same_step", seed=6),
    "sb3": lambda: longline.sb3.make_vec("kalapaniikki", 4, config=SHORT["kalapaniikki"], seed=5),
}
LATER_KEYS = {"model", "ranges", "risk", "reveal"}  # of the auction
REFUSED_NOW = {"expert-balanced", "hosted-balanced"}  # the expert on other content, which only a pickle still plays


def choose(mask, step):
    return scatter(np.full((*np.shape(mask)[:-1], 1), step), mask)


def play(name, env, steps, mask=None):
    """Yields all that the env gives. A mask spares it the `observe` that would mend what a pickle lost."""
    for step in range(steps):
        if name == "pettingzoo":
            if not env.agents:
                env.reset()
            obs, reward, ended, _, info = env.last()
            yield env.agent_selection, obs, reward, ended, info
            env.step(None if ended else int(choose(obs["action_mask"], step)))
        elif name == "sb3":
            obs, reward, done, infos = env.step(choose(env.action_masks(), step))
            yield obs, reward, done, [info.get("terminal_observation") for info in infos]
        elif name == "text":  # the prompts' wording may change
            mask = env.observe()[1]["action_mask"]
            names = [env.game_spec.actions[action] for action in choose(mask, step)]
            *arrays, info = env.step([move if step % 20 < 15 + i else "?" for i, move in enumerate(names)])[1:]
            yield *arrays, info["score"], info["unreadable"], info["action_mask"]
        else:
            if mask is None:
                mask = (env.observe() if name == "hosted-unplayed" else env.reset())[1]["action_mask"]
            *arrays, info = env.step(choose(np.array(mask), step))
            mask = (
                None if np.all(arrays[2]) and name in ("single", "single-hosted", "registered") else info["action_mask"]
            )
            yield *arrays, [info.get(key) for key in ("player", "rewards", "score", "optimum", "final_obs")], mask
            if name.startswith("events"):
                yield info["events"], info.get("state"), mask


def plain(value):
    return value.tolist() if hasattr(value, "tolist") else value


def future(name, env, mask):
    """Returns a digest of the env's next 120 steps, and of its recorded games."""
    steps = list(play(name, env, 120, mask))
    inner = getattr(env, "unwrapped", env)
    games = [game | {"version": 1, "game_version": 1} for game in inner.transcripts()]  # which are today's
    for game in games:
        game["config"] = {key: value for key, value in game["config"].items() if key not in LATER_KEYS}
    text = json.dumps([steps, games, inner.render_mode], default=plain, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@contextmanager
def listening_on_sockets():
    with ExitStack() as stack:
        for url in SOCKETS:
            command = [sys.executable, "-m", "longline", "serve", "--exit-with-parent", "--log-level=error"]
            server = stack.enter_context(subprocess.Popen([*command, f"--addr={url}"], stdin=-1, stdout=-1))
            server.stdout.readline()
        yield


def check(folder, name):
    """Requires a stored env to do what it did when it was stored."""
    recorded = json.loads((folder / f"{name}.json").read_text())
    env = pickle.loads((folder / f"{name}.pickle").read_bytes())
    assert env.note == "the user's own"
    expected = recorded["future"]
    if name == "single":  # its opponent, mcts, has changed its moves since
        assert env.observe()[1]["action_mask"].tolist() == recorded["mask"]
        expected = future(name, pickle.loads(pickle.dumps(env)), recorded["mask"])
    assert future(name, env, recorded["mask"]) == expected, f"{folder.name}/{name}"
    env.close()


def write(folder, name):
    env = ENVS[name]()
    env.note = "the user's own"
    past = list(play(name, env, 0 if name.endswith("unplayed") else 37))
    mask = plain(past[-1][-1]) if past and name not in ("pettingzoo", "sb3") else None
    (folder / f"{name}.pickle").write_bytes(pickle.dumps(env, 4))
    (folder / f"{name}.json").write_text(json.dumps({"future": future(name, env, mask), "mask": mask}) + "\n")
    env.close()


def values():
    """The package's other objects that users can keep."""
    error = longline.LonglineError("closed", "gone")
    result = longline.evaluate("heuristic", "backpack", games=4)
    return [longline.make("backpack").game_spec, result, error, longline.random_actions]


def results():
    """Those that came with version 2."""
    return [longline.Network.load(NETWORK), longline.arena("fleet", {"a": "heuristic", "b": "random"}, games=4)]


if __name__ == "__main__":
    (out := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    with listening_on_sockets():
        for one in ENVS:
            if not (out / f"{one}.pickle").exists():
                write(out, one)
    for make in values, results:
        if not (file := out / f"{make.__name__}.pickle").exists():
            file.write_bytes(pickle.dumps(make(), 4))
