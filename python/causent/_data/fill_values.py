"""Values far from all the others in their column, as a logger's -9999 is."""

import math
import re

import numpy as np

from .._support.arrays import Array

_FAR = 8  # interquartile ranges: over ten standard deviations
_MOST = 3  # more such values are a second regime
_FEW_VALUES = 16
_REPEATED_DIGITS = re.compile(r"99+[78]?|(\d)\1\1+")
_TYPE_LIMITS = {2**bits - less for bits in (15, 16, 31, 32) for less in (0, 1, 2)}


def far_values(values: Array, extent: tuple[float, float]) -> tuple[list[float], list[float]]:
    """Return the far values that are written like a code for "missing", and others that recur.

    Those others may be true, as the pulses of a trigger are.
    """
    if not _may_have_some(values, *extent):
        return [], []
    # Among the distinct values, a fill value counts once and cannot move the quartiles.
    distinct, counts = np.unique(values.astype(float), return_counts=True)
    if len(distinct) < 3:
        return [], []
    quarter = math.ceil((len(distinct) - 1) / 4)
    first, third = distinct[quarter], distinct[-1 - quarter]
    reach = _FAR * max(third - first, np.diff(distinct).min())
    near = (distinct >= first - reach) & (distinct <= third + reach)
    coded = np.zeros(len(distinct), bool)
    coded[~near] = list(map(_is_code, distinct[~near].tolist()))
    coded |= ~near & (counts > 1) & (distinct < 0) & (distinct[near][0] >= 0)
    # Zero is also the reading of a thing that is off, and one of a few levels may be any number.
    meant = (distinct == 0) | (len(distinct) <= _FEW_VALUES)
    recurs = ~near & (counts > 1) & (counts < np.where(meant, 0.05, 0.5) * len(values))
    suspect = coded | recurs
    if np.count_nonzero(suspect) > _MOST:
        return [], []
    # A heavy tail has far values too, but no wide emptiness around them.
    room, others = max(reach, np.ptp(distinct[near])), distinct[~suspect]
    suspect[suspect] = [np.abs(others - value).min() > room for value in distinct[suspect]]
    return distinct[suspect & coded].tolist(), distinct[suspect & ~coded].tolist()


def _may_have_some(values: Array, low: float, high: float) -> bool:
    """A quick look: an extreme value is a code or recurs, and most of the range is empty."""
    if not 0 < high - low < math.inf or (values.dtype.kind != "f" and high - low <= _FEW_VALUES):
        return False
    if not any(_is_code(end) or np.count_nonzero(values == end) > 1 for end in (low, high)):
        return False
    some = values[:: 1 + len(values) // 32].tolist()
    return len({8 * (value - low) // (high - low) for value in some}) <= _MOST + 3


def _is_code(value: float) -> bool:
    """Whether it is like -999.9 or 7777, at the end of an integer type's range, or like 1e20."""
    size = abs(value)
    if size < 99:
        return False
    digits = (f"{size:.0f}" if size == int(size) else f"{size:.7g}").replace(".", "")
    return size >= 1e19 or size in _TYPE_LIMITS or bool(_REPEATED_DIGITS.fullmatch(digits))
