"""Installs as a user would, each in a new virtual environment outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from support import ROOT, run

EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--sdist", "--wheel", "--outdir", folder, ROOT / "python")
    return folder


def without_go(folder):
    paths = [path for path in os.environ["PATH"].split(os.pathsep) if not shutil.which("go", path=path)]
    return {**os.environ, "PATH": os.pathsep.join([str(folder / "bin"), *paths])}


@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
def test_the_readme_example_runs_after_an_install(source, dist, tmp_path):
    run(sys.executable, "-m", "venv", venv := tmp_path / "venv")
    target = f"git+file://{ROOT}#subdirectory=python" if source == "git" else next(dist.glob(source))
    run(venv / "bin" / "pip", "install", target, env=without_go(venv) if source == "*.whl" else None)
    assert "wins" in run(venv / "bin" / "python", "-c", EXAMPLE, cwd=tmp_path, env=without_go(venv))
    check = "import gymnasium.utils.env_checker as g, longline; g.check_env(g.gym.make('longline/Fleet-v0').unwrapped)"
    run(venv / "bin" / "python", "-c", check, cwd=tmp_path)
    assert "kalapaniikki" in run("longline", "games", cwd=tmp_path, env=without_go(venv))
    check = "import longline; print(longline.evaluate('expert', 'fleet', opponents='heuristic', games=200).win_rate)"
    assert float(run(venv / "bin" / "python", "-c", check, cwd=tmp_path, env=without_go(venv))) > 0.8


def test_the_wheel_is_typed_and_tagged(dist):
    wheel = next(dist.glob("*.whl"))
    assert re.search("py3-none-(manylinux|macosx)", wheel.name)
    assert {"longline/py.typed", "longline/bin/longline"} <= set(zipfile.ZipFile(wheel).namelist())
    notices = zipfile.ZipFile(wheel).read("longline/bin/NOTICES.txt").decode()
    for words in "SIL OPEN FONT LICENSE", "gin-gonic/gin", "Go and its standard library", "Apache License":
        assert words in notices


def test_without_go_the_build_says_so(dist, tmp_path):
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", next(dist.glob("*.tar.gz"))]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=without_go(tmp_path), check=False)
    assert "needs Go on PATH" in done.stderr
