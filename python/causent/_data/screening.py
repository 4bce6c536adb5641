"""The variables of a table that can take part in a network, and warnings about the rest."""

from collections.abc import Hashable, Sequence

import numpy as np

from .._support.arrays import Array, unit
from .._support.errors import DROP, TIME, TRIALS, InputError, warn
from .._support.limits import MOST_VARIABLES
from .._support.memory import batches
from .._support.threads import serial_blas
from .columns import Column
from .dataset import Dataset
from .panels import PIVOT, require_no_keys
from .timeline import Timeline

_SYNCHRONY = 1 - 1e-9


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
        if (kept := tuple(c for c in columns if _is_live(c, timeline)))
    }
    _warn_of_twins([(name, column) for name, columns in live.items() for column in columns])
    return live


def require_one_row_a_step(dataset: Dataset) -> None:
    """Refuse a panel or a table in long format, whose rows no option has told apart."""
    table, axes = dataset.tables[0], dataset.axes
    if axes.trials_guessed and len(dataset.columns) == 1:
        raise InputError(
            f"{table.name} has one column, and an index of several levels. {PIVOT}. If the other "
            "level labels separate recordings of one variable, name it with ",
            TRIALS,
        )
    if axes.time_given or (axes.labels and (axes.clock or not axes.trials_named)):
        return
    if not axes.clock or axes.clock.times.dtype.kind != "M":
        require_no_keys([f for f in dataset.frames[0].fields if f not in axes.taken], axes.labels)
    for column in [] if axes.clock else table.columns:
        if np.diff(column.values[:2].astype(float)).sum() == -1 and _is_ramp(
            column, dataset.timeline
        ):
            raise InputError(
                f"{column.name} counts down, as time does in rows that are newest first. If it is "
                "time, name it with ",
                TIME,
                "; otherwise ",
                DROP,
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

    return not column.labels and even(256) and even(timeline.length)


def _is_live(column: Column, timeline: Timeline) -> bool:
    if column.constant or not _is_ramp(column, timeline):
        return not column.constant
    warn(
        f"{column.name} changes by the same amount every row, so it is taken for time and gets no "
        "links; ",
        DROP,
    )
    return False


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
