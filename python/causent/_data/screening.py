"""The variables of a table that can take part in a network, and warnings about the rest."""

from collections.abc import Hashable, Sequence

import numpy as np

from .._support.arrays import unit
from .._support.errors import warn
from .._support.limits import MOST_VARIABLES, require_memory
from .._support.threads import serial_blas
from .columns import Column, Table
from .embedding import Timeline

_SYNCHRONY = 1 - 1e-9


def live_variables(table: Table, timeline: Timeline) -> dict[Hashable, tuple[Column, ...]]:
    """Return the variables, without the columns that are constant or only count time."""
    count = len(table.columns)
    if count > MOST_VARIABLES:
        raise ValueError(
            f"{table.name} has {count} columns, and the limit is {MOST_VARIABLES}; choose some, "
            "or average them"
        )
    require_memory(8 * count * (count + 2000), f"comparing {count} columns", "choose fewer")
    warn_of_constants(table.columns)
    live = {
        name: kept
        for name, columns in table.variables.items()
        if (
            kept := tuple(
                c for c in columns if c.extent[0] != c.extent[1] and not _is_ramp(c, timeline)
            )
        )
    }
    _warn_of_twins([(name, column) for name, columns in live.items() for column in columns])
    return live


def _is_ramp(column: Column, timeline: Timeline) -> bool:
    def even(rows: int) -> bool:
        steps = np.diff(column.values[:rows].astype(float))[np.diff(timeline.times[:rows]) == 1]
        return bool(len(steps) > 8 and steps[0] != 0 and np.ptp(steps) <= 1e-6 * abs(steps[0]))

    if column.labels or not (even(256) and even(timeline.length)):
        return False
    warn(
        f"{column.name} changes by the same amount every row, so it is taken for time and gets no "
        "links; drop it"
    )
    return True


def _warn_of_twins(columns: list[tuple[Hashable, Column]]) -> None:
    if len(columns) < 2:
        return
    scores = unit(np.column_stack([column.values[-2000:] for _, column in columns]))
    present = np.isfinite(scores).astype(float)
    scores = np.nan_to_num(scores)
    with serial_blas():  # correlations over the rows that both columns have
        shared = np.maximum(present.T @ present, 1)
        means, products = scores.T @ present / shared, scores.T @ scores / shared
        variances = (scores * scores).T @ present / shared - means**2
    spread = variances * variances.T
    twins = (
        ((products - means * means.T) ** 2 > _SYNCHRONY * spread) & (spread > 1e-12) & (shared > 10)
    )
    for j in np.flatnonzero(np.triu(twins, 1).any(axis=0)):
        (name, column), (other_name, other) = columns[int(twins[:j, j].argmax())], columns[j]
        if name != other_name:
            warn(
                f"{column.name} and {other.name} are identical or synchronised, so no direction "
                "between them can be inferred, and either may be credited with a link; keep one"
            )


def warn_of_constants(columns: Sequence[Column]) -> None:
    for column in dict.fromkeys(columns):
        if column.extent[0] == column.extent[1]:
            warn(f"{column.name} is constant, so it carries no information; check it, or drop it")
