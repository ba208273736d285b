"""Training where PyTorch finds a GPU. Each run there can be opened, and resumed, on a machine without one."""

import os
import subprocess
import sys

import pytest
import torch
from support import TINY

import longline

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")]


class Small(torch.nn.Module):
    def __init__(self, spec):
        super().__init__()
        self.layer = torch.nn.Linear(spec.obs_size, len(spec.actions) + 1)

    def forward(self, obs, mask):
        out = self.layer(obs.float().log1p())
        return out[:, :-1], out[:, -1]


@pytest.mark.parametrize("optimizer", ["adam", "muon", "soap"])
def test_a_run_moves_between_the_gpu_and_the_processor(optimizer, capsys):
    steps = longline.train(out="run", optimizer=optimizer, pool=0.25, **TINY | {"quiet": False}).history[-1]["steps"]
    assert "Training on cuda." in capsys.readouterr().out
    command = [sys.executable, "-m", "longline", "train", "--resume", "run", "--steps", str(2 * steps)]
    assert "Training on cpu." in subprocess.check_output(
        command, text=True, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    )
    assert longline.train(resume="run", steps=3 * steps).history[-1]["steps"] == 3 * steps


def test_the_same_seed_gives_the_same_player():
    for name in "ab":
        longline.train(out=name, **TINY)
    first, second = (longline.Network.load(f"{name}/network.safetensors").module().state_dict() for name in "ab")
    torch.testing.assert_close(first, second, rtol=0, atol=0)


def test_the_users_module_learns_and_plays_there():
    options = {name: value for name, value in TINY.items() if name != "hidden"}
    player = longline.train(model=Small, pool=0.25, **options).player
    assert player.module.layer.weight.is_cuda
    with longline.make("fleet", config={"players": 2}, opponents=player) as env:
        env.reset(seed=0)
        assert env.analyze(player).action == env.suggest(player)
