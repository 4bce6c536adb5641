"""The arguments of one call, as columns on one time axis. Every public function makes one."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array
from .._support.checks import choice
from .._support.errors import warn
from .axes import Axes
from .columns import Column, column_of
from .frames import Frame
from .step import step_of
from .timeline import timeline_of


class RowOptions(NamedTuple):
    """The options, shared by all public functions, that say what the rows are."""

    time: Any
    trials: Any
    where: Any
    nan_policy: Any


class Table(NamedTuple):
    """One argument. Each variable has one column, unless it is a node with a vector state."""

    name: str
    variables: dict[Hashable, list[Column]]
    columns: list[Column]


class Dataset:
    """One table for each frame, and their timeline.

    The call's lags reach over `span` steps. Unless it has some, or is `ordered` for another reason,
    the rows are plain samples that may come in any order.
    """

    def __init__(
        self, frames: Sequence[Frame], options: RowOptions, span: int, ordered: bool = False
    ) -> None:
        omit = choice("nan_policy", options.nan_policy, ["raise", "omit"]) == "omit"
        self.frames, self.rows, self._span = frames, frames[0].rows, span
        for frame in frames:
            if frame.rows != self.rows:
                raise ValueError(
                    f"{frames[0].name} has {self.rows} rows but {frame.name} has {frame.rows}; "
                    "they must cover the same times"
                )
        self.axes = axes = Axes(frames, options.time, options.trials, options.where)
        self.timeline = timeline = timeline_of(axes, self.rows, span, ordered or span > 0)
        placing = timeline.order, timeline.recorded, timeline.length
        self.tables = []
        for frame in frames:
            variables = {
                field.key: [
                    column_of(field.title, cells, omit).placed(*placing)
                    for cells in field.components
                ]
                for field in frame.fields
                if field.wanted and field not in axes.taken
            }
            if not variables:
                raise ValueError(f"{frame.name} has no columns of measurements")
            columns = [column for some in variables.values() for column in some]
            self.tables.append(Table(frame.name, variables, columns))
        self.columns = [column for table in self.tables for column in table.columns]

    @property
    def recorded(self) -> Array:
        """The timeline's rows that are not absent."""
        timeline = self.timeline
        return np.arange(timeline.length) if timeline.recorded is None else timeline.recorded

    @property
    def step(self) -> tuple[float, str] | None:
        """The time from one row to the next and its unit, if there is a time axis."""
        if (clock := self.axes.clock) is None:
            return None
        follows = np.diff(self.timeline.times[self.recorded]) == 1
        return step_of(clock, clock.times[self.timeline.numbers(self.recorded)], follows)

    def warn_of_lost_rows(self, used: int, subject: str, span: int | None = None) -> None:
        """Warn if over half of the rows asked for are lost, besides the very first past."""
        asked = self.rows if self.axes.where is None else int(self.axes.where.sum())
        if 2 * (used + (self._span if span is None else span)) < asked:
            warn(
                f"only {used} of {asked} rows are usable for {subject}: the pasts of the others "
                "reach a gap in time, a missing value or the start of a trial. Shorten the lags, "
                "fill the gaps, or resample to one rate"
            )
