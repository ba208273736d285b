"""Runs the manual's examples: `python` blocks, and the lines of `console` blocks."""

import inspect
import os
import re
import sys

import pytest
from support import ROOT, run

import longline
from longline._client.binary import BINARY
from longline._envs.create import create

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
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], name


def test_the_tables_from_the_code_are_current():
    assert "tables are current" in run(sys.executable, ROOT / "python" / "benchmarks" / "reference.py", "--check")


def public_functions():
    for module in longline, longline.text, longline.pettingzoo:
        for name in module.__all__:
            value = getattr(module, name)
            members = inspect.getmembers(value, inspect.isroutine) if inspect.isclass(value) else []
            for one in value, *(member for key, member in members if not key.startswith("_")):
                if (inspect.isfunction(one) or inspect.ismethod(one)) and one.__module__.startswith("longline"):
                    yield one


def test_help_names_every_argument_of_every_public_function():
    lacking = [
        f"{function.__qualname__}({name})"
        for function in public_functions()
        for name in inspect.signature(function).parameters
        if not re.search(r"\S" if name == "self" else rf"`{name}`|\b{name}:", function.__doc__ or "")
    ]
    assert lacking == []
    assert [name for name in create.__kwdefaults__ if f" {name}: " not in longline.make_vec.__doc__] == []
