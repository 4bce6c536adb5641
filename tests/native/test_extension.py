"""Each call in the extension's stub works as declared, and no argument to it ends the process."""

import ast
import contextlib
import math
from pathlib import Path

import numpy as np
import pytest

import causent
from causent import _core
from causent._model import tuning

ROWS, HUGE = 20, 2**55
COLUMN = np.arange(ROWS)
WAVES = np.cos(np.outer([1, 2, 3], COLUMN))


def source(waves, curved=True):
    curves = waves if curved else []
    return _core.Source(*waves, curves, waves, curves, None, None, False, False, False)


SOURCE, LEVEL = source(WAVES), _core.Projection(ROWS, [])
TERMS = [(SOURCE, 1), (source(WAVES**3), 2)]
FIT = _core.Fit(COLUMN, COLUMN, LEVEL, 0, 0, [], [(source(WAVES**2), 0)], TERMS, [], False)
PAST = _core.Lagged(COLUMN >= 0, 0 * COLUMN, 0, False)

BY_TYPE = {
    "int": 1,
    "float": 1.0,
    "bool": False,
    "_Flags": COLUMN > 0,
    "_Rows": COLUMN,
    "NDArray[Any]": COLUMN,
    "_Floats": COLUMN.astype(float),
    "_Ints": COLUMN.astype(np.int32),
    "_Bytes": COLUMN.astype(np.uint8),
    "NDArray[np.integer[Any]]": COLUMN,
    "Workers": _core.Workers(2),
    "KsgOptions": _core.KsgOptions(4, 1, False, math.inf, 1e-8, 0),
    "_Floats | None": WAVES[0],
    "_Flags | None": COLUMN > 17,
    "_Sheet": WAVES,
    "_Terms": TERMS,
    "Sequence[int]": [0],
    "Sequence[bool]": [True],
    "Sequence[float]": [0.5, 0.5],
    "Projection": LEVEL,
    "Projection | None": LEVEL,
    "Lagged": PAST,
    "Ticks": _core.Ticks(COLUMN),
    "Trends": _core.Trends(_core.Ticks(COLUMN)),
    "_Lines": [(0.25, 9.0)] * 3,
    "Fit": FIT,
    "Pool": _core.Pool([[SOURCE]]),
    "Responses": _core.Responses(FIT, False, False, True),
}
BY_NAME = {
    "surrogates": COLUMN[None, :],
    "nodes": 2,
    "ends": [[0, 1]],
    "weights": [1.0],
    "steps": 5,
    **dict.fromkeys(["log_p", "prior", "free"], np.ones((1, 2))),
    "present": COLUMN >= 0,
    "most": 0,
    "length": ROWS,
    "lags": [1, 3],
    "frequency": 0.25,
    "parts": [0.1, 0.2],
    "taps": [1.0],
    "sets": [(COLUMN % 3, None), (COLUMN // 5, WAVES[0])],
    "sources": [[SOURCE]],
    "constants": vars(tuning),
    "x0": [0.1, 0.2],
    "f": np.cos,
    "g": np.subtract,
}
INSTANCES = {**BY_TYPE, "KdTree": _core.KdTree(COLUMN)}
INSTANCES["Contest"] = _core.Contest(PAST, PAST, COLUMN, WAVES[0], 1, 1)
INSTANCES["Scorer"] = _core.Scorer(BY_TYPE["Responses"], TERMS, 0, 4)


def odd_arrays(dtype):
    shapes = [(), (0,), (1,), (ROWS - 1,), (ROWS, 0), (ROWS, 3), (ROWS, 1, 1)]
    shapes += [(HUGE,), (ROWS, HUGE), (2**39, 0), (0, 2**39), (0, HUGE)]
    yield from (np.broadcast_to(dtype(1), shape) for shape in shapes)
    yield from (np.ones(shape, dtype) for shape in [(1, 0), (0, 1), (0, ROWS), (1, 0, 0), (1, 1)])
    yield COLUMN.astype(dtype)[::-1]
    yield np.zeros(ROWS, [("pad", np.uint8), ("unaligned", dtype)])["unaligned"]


ODD_VALUES = [
    *[None, "text", object(), -1, 0, 3, 2**62, 2**64 - 1, 2**64, math.nan, math.inf, -1e300],
    *(np.full(ROWS, value) for value in (math.nan, math.inf, 1e308, 5e-324, -1, 2**31 - 1)),
    *(array for dtype in (np.float64, np.int32, np.uint8) for array in odd_arrays(dtype)),
    *(kind.__new__(kind) for kind in vars(_core).values() if isinstance(kind, type)),
    *[[], [[]], [None], [[None]], [ROWS], [2**31 - 1], [np.ones(3)], [(np.ones(3), 1, 0.0)]],
    *([(one, lag)] * 2 for one in (SOURCE, None) for lag in (2**31 - 1, -(2**31), ROWS)),
    *(
        [(one, 1)] * 2
        for one in (source(WAVES[:, :5]), source(WAVES, False), source(np.nan * WAVES))
    ),
]
ODD_CALLBACKS = [lambda *_: 1 / 0, *(lambda *_, value=value: value for value in ODD_VALUES)]

# RuntimeError is for cancelled workers, and ZeroDivisionError is a callback's own.
REFUSALS = (TypeError, ValueError, MemoryError, RuntimeError, ZeroDivisionError)


def declared_calls():
    """Each function, constructor and method of the stub, with arguments that it should accept."""
    stub = ast.parse(Path(causent.__file__).with_name("_core.pyi").read_text("utf-8"))
    for node in stub.body:
        owner = node.name if isinstance(node, ast.ClassDef) else None
        for function in node.body if owner else [node]:
            if not isinstance(function, ast.FunctionDef) or function.decorator_list:
                continue
            arguments = [
                BY_NAME[p.arg] if p.arg in BY_NAME else BY_TYPE[ast.unparse(p.annotation)]
                for p in [*function.args.posonlyargs, *function.args.args]
                if p.arg != "self"
            ]
            call = getattr(_core, node.name)
            if owner and function.name != "__init__":
                call = getattr(call, function.name)
                # Its own workers, since one of the methods cancels them.
                arguments.insert(0, _core.Workers(1) if owner == "Workers" else INSTANCES[owner])
            yield pytest.param(call, arguments, id=f"{owner or '_core'}.{function.name}")


@pytest.mark.filterwarnings("ignore:.*encountered in cast")
@pytest.mark.parametrize(("call", "arguments"), list(declared_calls()))
def test_a_call_takes_what_the_stub_declares_and_survives_anything_else(call, arguments):
    call(*arguments)
    with pytest.raises(TypeError):
        call(*arguments, None)
    for place, argument in enumerate(arguments):
        for odd in ODD_CALLBACKS if callable(argument) else ODD_VALUES:
            with contextlib.suppress(*REFUSALS):
                call(*arguments[:place], odd, *arguments[place + 1 :])
