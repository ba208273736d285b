"""The manual's examples that need PyTorch, or would run for long."""

import os
import re
import shlex
import sys

import pytest
from support import ROOT, run


def first_block(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


def test_a_module_of_ones_own_is_rated():
    assert "over 1000 games" in run(sys.executable, "-c", first_block("own-model.md", "py"))


@pytest.mark.parametrize("line", first_block("training.md", "sh").splitlines())
def test_the_trainers_commands_run(line, tmp_path):
    said = run(sys.executable, "-m", *shlex.split(line), "--minutes=0.01", "--test-games=4", cwd=tmp_path)
    assert "Saved policy.pt" in said


def test_a_function_is_served_to_the_browser_until_ctrl_c():
    press_ctrl_c = "import signal, time; time.sleep = lambda _: signal.raise_signal(signal.SIGINT)\n"
    code = press_ctrl_c + first_block("viewer.md", "py")
    assert "Play at http://127.0.0.1" in run(sys.executable, "-c", code, env=os.environ | {"BROWSER": "true"})


def test_a_game_is_played_in_a_terminal(tmp_path):
    said = run(
        sys.executable, "-m", *shlex.split(first_block("viewer.md", "sh")), cwd=tmp_path, input="rules" + "\n" * 2000
    )
    assert re.search("ice-fishing game.*Game over", said, re.DOTALL)
    assert (tmp_path / "game.jsonl").exists()
