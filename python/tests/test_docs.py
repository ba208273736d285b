"""Runs the manual's examples: `python` blocks, and the lines of `console` blocks."""

import os
import re
import sys

import pytest
from support import ROOT, run

from longline._client.binary import BINARY

PAGES = [ROOT / "README.md", ROOT / "python" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.stem}-{i}")
        for page in PAGES
        for i, code in enumerate(re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code):
    assert ("print(" in code) == bool(run(sys.executable, "-c", code, cwd=ROOT))


@pytest.mark.parametrize("code", blocks("console"))
def test_commands_run(code, serve, tmp_path):
    for folder in "docs", "env", "testdata":
        (tmp_path / folder).symlink_to(ROOT / folder)
    script = re.sub(r"^\$ ", "", code, flags=re.MULTILINE).replace("127.0.0.1:8642", serve().address)
    path = f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"
    assert run("sh", "-ec", script, cwd=tmp_path, env={**os.environ, "PATH": path})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_tables_from_the_code_are_current():
    assert "tables are current" in run(sys.executable, ROOT / "python" / "benchmarks" / "reference.py", "--check")
