"""The time from one row to the next, in the unit that a person would give it."""

import math

import numpy as np

from .._support.arrays import Array
from .clocks import Clock

_DAY = 86_400
# The seconds in each, and by how much its length varies.
_UNITS = {
    "years": (365.25 * _DAY, 0.01),
    "quarters": (91.3 * _DAY, 0.03),
    "months": (30.4 * _DAY, 0.08),
    "weeks": (7 * _DAY, 0),
    "days": (_DAY, 0),
    "hours": (3600, 0),
    "minutes": (60, 0),
    "seconds": (1, 0),
}


def step_of(clock: Clock, times: Array, follows: Array) -> tuple[float, str] | None:
    """Return the step and its unit. `follows` says which of `times` are one step after the last."""
    if not follows.any() or clock.fields[0].role == "row numbers":
        return None
    if times.dtype.kind not in "Mm":
        step, key = np.median(np.diff(times.astype(float))[follows]), clock.fields[-1].key
        return float(f"{step:.6g}"), f"units of {'the index' if key is None else key}"
    if times.dtype in ("M8[Y]", "M8[M]"):
        times = times.astype("M8[D]")
    seconds = float(np.median(np.diff(times)[follows] / np.timedelta64(1, "s")))
    for unit, (length, slack) in _UNITS.items():
        count = round(seconds / length)
        if count and abs(seconds / length - count) <= slack + 1e-3:
            return count, unit
    step, unit = (seconds, "seconds") if seconds >= 1 else (1000 * seconds, "milliseconds")
    return float(f"{step:.6g}"), unit


def differ(one: tuple[float, str], other: tuple[float, str]) -> bool:
    """Whether two steps are known to differ, by more than a clock's jitter."""
    if one[1] == other[1]:
        return not math.isclose(one[0], other[0], rel_tol=0.05)
    return {one[1], other[1]} <= {*_UNITS, "milliseconds"}
