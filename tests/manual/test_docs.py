"""Every example in the docstrings and the manual runs."""

import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import causent as ce

ROOT = Path(__file__).parents[2]
MODULES = [m.name for m in pkgutil.walk_packages(ce.__path__, "causent.")]
EXAMPLES = [
    test
    for module in MODULES
    for test in doctest.DocTestFinder().find(
        importlib.import_module(module), extraglobs={"ce": ce, "np": np}
    )
    if test.examples
]
PAGES = [
    p
    for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```python" in p.read_text("utf-8")
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_docstring(example):
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch, capsys):
    """A ```text block straight after a ```python block is what that block prints."""
    monkeypatch.chdir(tmp_path)
    names = {}
    blocks = re.findall(
        r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", page.read_text("utf-8"), re.DOTALL
    )
    for code, shown in blocks:
        exec(code, names)
        printed = capsys.readouterr().out
        assert not shown or printed.split() == shown.split()


def test_quickstart_finds_the_chain(capsys):
    runpy.run_path(str(ROOT / "examples" / "quickstart.py"))
    links = {tuple(line.split()[:2]) for line in capsys.readouterr().out.splitlines()[3:-1]}
    assert {(source, target) for source, target in links if source != target} == {
        ("z", "y"),
        ("y", "x"),
    }
