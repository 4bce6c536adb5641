"""The variables of a table that can take part in a network, and warnings about the rest."""

import itertools
from collections.abc import Hashable, Sequence

import numpy as np

from .._support.arrays import Array, unit
from .._support.errors import DROP, TIME, TRIALS, InputError, warn
from .._support.limits import MOST_VARIABLES
from .._support.memory import batches
from .._support.threads import serial_blas
from .axes import joint
from .columns import Column
from .dataset import Dataset
from .timeline import Timeline

_SYNCHRONY = 1 - 1e-9
_PIVOT = "If each row holds one variable's value, pivot the table to a column for each variable"
_MOST_KEYS = 8  # columns that may tell whose row it is; they come first in a table


def live_variables(dataset: Dataset) -> dict[Hashable, tuple[Column, ...]]:
    """Return the first table's variables, without the columns that are constant or count time."""
    table, timeline = dataset.tables[0], dataset.timeline
    if len(table.columns) > MOST_VARIABLES:
        raise ValueError(
            f"{table.name} has {len(table.columns)} columns, and the limit is {MOST_VARIABLES}; "
            "choose some, or average them"
        )
    warn_of_constants(table.columns)
    live = {
        name: kept
        for name, columns in table.variables.items()
        if (kept := tuple(c for c in columns if not (c.constant or _is_ramp(c, timeline))))
    }
    _warn_of_twins([(name, column) for name, columns in live.items() for column in columns])
    return live


def require_one_row_a_step(dataset: Dataset) -> None:
    """Refuse a panel or a table in long format, whose rows no option has told apart."""
    table, axes = dataset.tables[0], dataset.axes
    if axes.trials_guessed and len(dataset.columns) == 1:
        raise InputError(
            f"{table.name} has one column, and an index of several levels. {_PIVOT}. If the other "
            "level labels separate recordings of one variable, name it with ",
            TRIALS,
        )
    if axes.labels or axes.time_given or (axes.clock and axes.clock.times.dtype.kind == "M"):
        return
    # Measurements that each repeat would also repeat together, unless they index the rows.
    rows = dataset.rows
    counts = {
        column: len(np.unique(column.present))
        for column in table.columns[:_MOST_KEYS]
        if len(column.present) == rows
    }
    keys = [column for column, count in counts.items() if 2 * count <= rows]
    for one, other in itertools.combinations(keys, 2):
        # By chance, no two of n rows would share one of so many cells once in exp(n^2 / 2 cells).
        cells = counts[one] * counts[other]
        if rows <= cells < rows**2 / 30 and joint([one.present, other.present]).max() + 1 == rows:
            raise InputError(
                f"{one.name} and {other.name} together tell the rows apart, so they are no "
                "variables. Name the one or both that give the time with ",
                TIME,
                ", and one that labels separate recordings with ",
                TRIALS,
                f". {_PIVOT}",
            )


def warn_of_constants(columns: Sequence[Column]) -> None:
    for column in dict.fromkeys(columns):
        if column.constant:
            warn(f"{column.name} is constant, so it carries no information; check it, or ", DROP)


def is_even(steps: Array) -> bool:
    """Whether there are enough of these changes to tell, and all are the same."""
    steps = steps[~np.isnan(steps)]
    return bool(
        len(steps) > 8 and 0 < abs(steps[0]) < np.inf and np.ptp(steps) <= 1e-6 * abs(steps[0])
    )


def _is_ramp(column: Column, timeline: Timeline) -> bool:
    def even(rows: int) -> bool:
        steps = np.diff(column.values[:rows].astype(float))
        return is_even(steps[np.diff(timeline.times[:rows]) == 1])

    if column.labels or not (even(256) and even(timeline.length)):
        return False
    warn(
        f"{column.name} changes by the same amount every row, so it is taken for time and gets no "
        "links; ",
        DROP,
    )
    return True


def _warn_of_twins(columns: list[tuple[Hashable, Column]]) -> None:
    if len(columns) < 2:
        return
    scores = unit(np.column_stack([column.values[-2000:] for _, column in columns]))
    present = np.isfinite(scores).astype(float)
    scores = np.nan_to_num(scores, copy=False)
    squares = scores * scores
    for part in batches(len(columns), 8 * len(columns)):
        with serial_blas():  # correlations over the rows that both columns have
            shared = np.maximum(present.T @ present[:, part], 1)
            mine, theirs = (
                present.T @ scores[:, part] / shared,
                scores.T @ present[:, part] / shared,
            )
            covariance = scores.T @ scores[:, part] / shared - mine * theirs
            spread = present.T @ squares[:, part] / shared - mine**2
            spread *= squares.T @ present[:, part] / shared - theirs**2
        twins = (covariance**2 > _SYNCHRONY * spread) & (spread > 1e-12) & (shared > 10)
        twins = np.triu(twins, 1 - part.start)
        for j in np.flatnonzero(twins.any(axis=0)):
            name, column = columns[int(twins[:, j].argmax())]
            other_name, other = columns[part.start + j]
            if name != other_name:
                warn(
                    f"{column.name} and {other.name} are identical or synchronised, so no "
                    "direction between them can be inferred, and either may be credited with a "
                    "link; keep one"
                )
