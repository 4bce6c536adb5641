"""docs/reference.md holds every public name, and its signatures are the code's."""

import dataclasses
import inspect
import math
import re
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest

import causent as ce

PAGE = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
ANSWERS = ["Comparison", "Response", "Stability", "Track"]
RESULTS = ["Estimate", "Link", "Network", "Pairwise", "StatisticalTest", *ANSWERS]
MEMBERS = re.findall(rf"`((?:{'|'.join(RESULTS)})\.\w+)(\(.*?\))?`", PAGE)
FUNCTIONS = re.findall(r"^ce\.([\w.]+)(\(.*?\))$", PAGE, re.MULTILINE | re.DOTALL)
SIGNATURES = {name: text for name, text in MEMBERS + FUNCTIONS if text}


def parameters(function):
    listed = inspect.signature(function).parameters.values()
    return [(p.name, p.kind, p.default) for p in listed if p.name != "self"]


def members(name):
    kind = getattr(ce, name)
    if dataclasses.is_dataclass(kind):
        data = [field.name for field in dataclasses.fields(kind)]
    elif name == "Stability":
        data = vars(kind([0], np.zeros((1, 1)), np.zeros((1, 1), bool), 1, 0))
    else:
        data = vars(ce.entropy([0, 1]))
    public = {member for member in [*dir(kind), *data] if not member.startswith("_")}
    shared = {"rows", "columns", "to_pandas"} if name in ANSWERS else set()
    assert shared <= public
    return {f"{name}.{member}" for member in public - shared}


@pytest.mark.parametrize("name", SIGNATURES)
def test_signature(name):
    scope = {"math": math}
    exec(f"def shown{SIGNATURES[name]}: pass", scope)
    assert parameters(scope["shown"]) == parameters(attrgetter(name)(ce))


def test_every_public_name_is_listed():
    assert set(re.findall(r"\bce\.(\w+)", PAGE)) == set(ce.__all__)
    assert {name for name, _ in MEMBERS} == set().union(*map(members, RESULTS))


def test_everything_to_call_has_its_signature():
    names = {*ce.__all__, *(name for name, _ in MEMBERS)} - {*RESULTS, "CausentWarning"}
    names |= {f"simulate.{name}" for name in ce.simulate.__all__}
    for name in names - set(SIGNATURES):
        owner, _, member = name.rpartition(".")
        assert not callable(getattr(getattr(ce, owner, ce), member, None)), name
