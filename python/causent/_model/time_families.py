"""Families of functions of time that may be in a series: trends, steps, days and trials.

Each function offers its fits to a contest, and yields the families that take the lead.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .._core import Contest, Trends, growing
from .._support.arrays import Array
from .projection import Levels
from .tuning import ROUNDING, ROWS_A_COLUMN, ROWS_A_LEVEL

TREND, TRIAL_LEVELS = "trend", "level in each trial"


class Family(NamedTuple):
    """`terms` are what a test conditions on, which may be more than was fitted."""

    name: str  # as a network's settings call it
    terms: Sequence[Array | Levels]
    seasonal: bool = False
    own: float = 0.0  # if its terms are made of the series' values: their numbers for each row


def means(values: Array, groups: Array) -> Array:
    fit: Array = (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]
    return fit


def of_trends(contest: Contest, trends: Trends) -> Iterator[Family]:
    if curves := contest.offer_trends(trends):
        yield Family(TREND, curves)


def of_steps(contest: Contest, time: Array) -> Iterator[Family]:
    if starts := contest.offer_steps(time):
        yield Family("steps", [Levels(np.searchsorted(starts, time, "right"))])


def of_groups(name: str, contest: Contest, groups: Array) -> Iterator[Family]:
    if (numbers := _differences(groups)) and contest.offer(
        means(contest.values, groups), numbers, 0
    ):
        yield Family(name, [Levels(groups)], True)


def _differences(groups: Array) -> int:
    """Return the numbers in a level for each group; 0 if the groups are too small."""
    count = int(np.count_nonzero(np.bincount(groups)))
    return count - 1 if count <= len(groups) / (ROWS_A_LEVEL - 1) else 0


def of_days(contest: Contest, groups: Array) -> Iterator[Family]:
    """A level for each group of the calendar, or for the few that stand out, as holidays do."""
    yield from of_groups("calendar", contest, groups)
    yield from of_standing_out("calendar", contest, groups)


def of_standing_out(
    name: str, contest: Contest, groups: Array, naming: float = 0
) -> Iterator[Family]:
    """A level for each of the few groups that stand out most, and one for all the others."""
    values, counts = contest.values.astype(float), np.bincount(groups)
    energies = np.bincount(groups, values) ** 2 / np.maximum(counts, 1) * (counts > 1)
    ranks = np.argsort(np.argsort(-energies, kind="stable")) + 1
    for count in growing(int(np.count_nonzero(energies)) // ROWS_A_LEVEL):
        few = np.minimum(ranks, count + 1)[groups]
        if contest.offer(means(values, few), count, naming + count * math.log(len(counts) / count)):
            yield Family(name, [Levels(few)])


def of_trials(
    contest: Contest, whole: Array | None, trial: Array, elapsed: Array, due: bool
) -> Iterator[Family]:
    """A level for each trial; its own trend, or size of the `whole` series' mean response.

    Where levels are `due`, they come before any other family. Short trials get them only so.
    """
    values, count = contest.values.astype(float), _differences(trial)
    naming, plain = -1.0 * due * len(values), Levels(trial, of_trials=True)
    levels, long = means(values, trial), count + 1 < len(values) / ROWS_A_COLUMN
    if count and (long or due) and contest.offer(levels, count, naming):
        yield Family(TRIAL_LEVELS, [plain])
    if not (count and long):
        return
    line, fit = _slopes(elapsed, values, trial)
    if contest.offer(levels + fit, 2 * count + 1, naming):
        yield Family("level and trend in each trial", [plain, line])
    shared = np.bincount(elapsed)[elapsed] >= ROWS_A_LEVEL  # else a trial is its own response
    if whole is None or not shared.any():
        return
    # The mean of a few trials holds much of each, so they nearly always get this family. That
    # costs little, and they could not show a faint response whose size varies.
    size, fit = _slopes(shared * means(whole, elapsed), values, trial)
    held = levels.var() < ROUNDING  # the levels may be there already
    if contest.offer(levels + fit, count if held else 2 * count + 1, naming):
        own = len(np.unique(elapsed[shared])) / len(values)
        yield Family("level and response in each trial", [plain, size], own=own)


def _slopes(shape: Array, values: Array, trial: Array) -> tuple[Levels, Array]:
    """Return a slope on some shape for each trial, and their fit."""
    shape = shape - means(shape, trial)
    shape /= shape.std() or 1
    slopes = means(shape * values, trial) / (means(shape * shape, trial) + ROUNDING)
    return Levels(trial, shape), slopes * shape
