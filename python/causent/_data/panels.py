"""Tables that hold several recordings: by their index, or with nothing to tell them apart."""

import itertools
import re

import numpy as np

from .._support.arrays import Array
from .._support.errors import TIME, TRIALS, InputError, Option, warn
from . import calendar
from .cells import joint, numbered
from .clocks import Clock, clock_of, holds_numbers, times_of
from .frames import Field
from .guess import is_time_level

PIVOT = "If each row holds one variable's value, pivot the table to a column for each variable"
_ENTITY_NAME = re.compile(
    r"(.*[ _.])?(id|firm|company|entity|unit|country|region|state|site|station|person|group)s?"
    rf"|{calendar.TRIAL_NAME.pattern}",
    re.IGNORECASE,
)
_MOST_KEYS = 8  # columns that may tell whose row it is; they come first in a table


def read_panel(
    index: list[Field], taken: set[Field], clock: Clock | None, find_trials: bool
) -> tuple[Clock | None, list[Field]]:
    """Return the time, and the levels of an index that say whose row each is."""
    rows = len(index[0].values)
    levels = [level for level in index if level not in taken and not is_time_level(level)]
    timed = any(is_time_level(f) or (clock and f in clock.fields) for f in index)
    if len(index) > 1 and not timed and _distinct(index) == rows:  # then one level counts the steps
        counts = list(filter(holds_numbers, levels))
        if counts := list(filter(_holds_years, counts)) or counts:
            levels.remove(counts[-1])
            if clock is None and len(counts) > 1:
                text = f"the last level of numbers in {counts[-1].title} is taken for time"
                warn(text, "; if another is, name it with ", TIME)
            clock = clock or clock_of(counts[-1])
    if not find_trials:
        return clock, []
    levels = [level for level in levels if _distinct([level]) < rows]
    if clock is None:
        return None, levels if len(index) > 1 else _blocks(levels)

    # The fewest levels that tell apart the rows of one time. The rest may change within a trial.
    subsets = (list(s) for n in range(len(levels) + 1) for s in itertools.combinations(levels, n))
    needed = next((s for s in subsets if _distinct(s, clock.times) == rows), levels)
    if _holds_years(clock.fields[0]) and len(clock.fields) == 1:
        for level in filter(_may_divide_a_year, needed):
            raise InputError(
                f"a level of {level.title} may be a part of the year, or label recordings; give ",
                TIME,
                " with both parts, or ",
                TRIALS,
                ". Levels named year and month, or year and quarter, need neither",
            )
    return clock, needed or _blocks(levels)


def _blocks(levels: list[Field]) -> list[Field]:
    """Where no time repeats, recordings that follow one another are still trials."""
    blocks = [f for f in levels if np.count_nonzero(f.values[1:] != f.values[:-1]) < _distinct([f])]
    for level in levels if not blocks else []:
        text = f"{level.title} is passed over, since no time repeats; if it labels "
        warn(text + "separate recordings, name it with ", TRIALS)
    return blocks


def require_no_keys(fields: list[Field], labels: list[Array]) -> None:
    """Refuse fields that index the rows, two together or one out of order within trials.

    Measurements that each repeat would also repeat together: by chance, no two of n rows share one
    of so many cells once in exp(n^2 / 2 cells).
    """
    keys = [f for f in fields[:_MOST_KEYS] if len(f.components) == 1 and f.role != "variable"]
    keys = [f for f in keys if f.components[0].missing is None and _may_repeat(f.values)]
    codes = {f.title: numbered(f.values) for f in keys}
    pairs = list(itertools.combinations(codes, 2))
    if labels:
        pairs, codes["the trials"] = [(title, "the trials") for title in codes], joint(labels)
    for one, other in pairs:
        a, b, rows = codes[one], codes[other], len(codes[one])
        counts = int(a.max()) + 1, int(b.max()) + 1
        cells = counts[0] * counts[1]
        if (
            2 * max(counts) > rows
            or not rows <= cells < rows**2 / 30
            or joint([a, b]).max() < rows - 1
        ):
            continue
        order = np.argsort(b, kind="stable")
        if not labels or (np.diff(a[order]) < 0)[np.diff(b[order]) == 0].any():
            raise InputError(
                f"{one} and {other} together tell the rows apart, as in a panel. Name what gives "
                "the time with ",
                TIME,
                ", and what labels separate recordings with ",
                TRIALS,
                f". {PIVOT}. If they are variables, say so with ",
                Option("columns", words="time=range(len(data))"),
            )


def _may_repeat(values: Array) -> bool:
    """Real numbers mostly do not, and counting them is much quicker than numbering them."""
    return values.dtype.kind != "f" or 2 * len(np.unique(values)) <= len(values)


def _distinct(fields: list[Field], *more: Array) -> int:
    return int(joint([*(field.values for field in fields), *more]).max()) + 1


def _holds_years(level: Field) -> bool:
    numbers = times_of(level) if holds_numbers(level) else np.zeros(1)
    return bool(numbers.min() > 1600 and numbers.max() < 2400)


def _may_divide_a_year(level: Field) -> bool:
    """Whether a level holds just the quarters, months or weeks, under no name for an entity."""
    if _ENTITY_NAME.fullmatch(str(level.key)):
        return False
    counts = (calendar.counted(unit, level.values) for unit in ("quarter", "month", "week"))
    return any(c is not None and c.max() == _distinct([level]) in (4, 12, 52, 53) for c in counts)
