"""What time alone explains of one series: the shortest description of it, as terms plus noise.

Two series that share a trend, a season or a step look linked unless the test allows for it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from .._core import Contest, Projection
from .._data.timeline import Timeline
from .._support.arrays import Array, scattered
from .._support.memory import require_memory
from . import time_families as families
from .description import Description
from .projection import Levels, beside
from .sampling import Sampling
from .seasons import of_drifting_rhythms, of_pulses, of_seasons
from .time_families import Family
from .tuning import (
    LEVEL_SCORE,
    MOST_HARMONICS,
    MOSTLY_TIME,
    PREDICTED,
    ROUNDING,
    ROWS_A_LEVEL,
)

_MOST_FAMILIES = 6


@dataclass
class TimeTerms:
    """Functions of time and groups of rows, each with a value for every row of the timeline."""

    curves: list[Array] = field(default_factory=list)
    levels: list[Levels] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # of their families
    own: float = 0.0  # the share of the rows' freedom that went into making them

    def __bool__(self) -> bool:
        return bool(self.curves or self.levels)

    def __or__(self, other: TimeTerms) -> TimeTerms:
        lists = self.curves + other.curves, self.levels + other.levels, self.names + other.names
        return TimeTerms(*lists, max(self.own, other.own))

    @property
    def of_trials(self) -> bool:
        return any(one.of_trials for one in self.levels)

    def projection(self, rows: Array, levels: Sequence[Levels] | None = None) -> Projection:
        """Return that of its curves, and of its own levels or else of these."""
        levels = [one.at(rows) for one in self.levels] if levels is None else levels
        return beside(len(rows), [curve[rows] for curve in self.curves], levels)

    def add(self, term: Array | Levels, rows: Array, length: int) -> None:
        """Add a term that is given at `rows`. Levels replace those that they divide further."""

        def spread(values: Array) -> Array:
            return scattered(values, rows, length)

        def divides(fine: Array, coarse: Array) -> bool:
            return bool(np.allclose(families.means(coarse, fine), coarse))

        if not isinstance(term, Levels):
            self.curves.append(spread(term))
        elif term.weights is not None:
            self.levels.append(Levels(spread(term.groups), spread(term.weights)))
        elif not any(
            o.weights is None and divides(o.groups[rows], term.groups) for o in self.levels
        ):
            self.levels = [
                o
                for o in self.levels
                if o.weights is not None or not divides(term.groups, o.groups[rows])
            ] + [term._replace(groups=spread(term.groups))]


def find_time_terms(
    values: Array, sampling: Sampling, switches: Array, own_shapes: bool = True
) -> TimeTerms:
    """Add the family that shortens the description most, until none does.

    `values` has unit variance, and is given at the sampling's rows. What the rows of `switches`
    explain of it is not put down to time. With `own_shapes`, a term may be made of its own values.
    """
    require_memory("a season's waves, their axes and their fits", len(values), 24 * MOST_HARMONICS)
    rows, timeline, terms = sampling.rows, sampling.timeline, TimeTerms()
    length = timeline.length
    if len(rows) < ROWS_A_LEVEL**2:
        return terms
    described = Description(sampling)
    alone = TimeTerms()  # what no dynamics of its own can make
    if due := _may_have_levels(values, described, sampling):
        alone.add(Levels(sampling.trial, of_trials=True), rows, length)
        alone.names.append(families.TRIAL_LEVELS)
    season, saved, phased = None, 0.0, False
    may_step, whole = not holds_its_values(values), values if own_shapes else None
    for _ in range(_MOST_FAMILIES):
        projection = terms.projection(rows)
        if len(switches):
            projection = projection.extended(switches[:, rows])
        residual = projection.left(values[None])[0] if projection.rank > 1 else values
        if residual @ residual < PREDICTED * len(rows) or projection.rank > len(rows) / 2:
            break
        contest = described.contest(residual)
        leaders = list(_leaders(contest, sampling, may_step, whole, due and not terms, season))
        if not leaders:
            break
        best = leaders[-1]
        if best.seasonal:
            season = contest.fit + (0 if season is None else season)
        saved += contest.saving + min(contest.naming, 0)
        terms.names.append(best.name)
        for term in best.terms:
            terms.add(term, rows, length)
        if len(timeline.starts) >= ROWS_A_LEVEL and _follows_the_trial(contest.fit, timeline, rows):
            terms.add(Levels(timeline.elapsed[rows]), rows, length)
            phased = True  # these levels count the mean response's numbers
        terms.own = 0.0 if phased else max(terms.own, best.own)
    plain = described.contest(values) if terms else None
    if plain and described.curved_length(values) >= plain.length - saved:
        return terms
    # A series' own dynamics may make cycles and steps, but no line. An autoregression takes a
    # drift for its constant.
    line = sampling.ticks.growth
    slope = float(line @ values) / len(rows)
    if slope and (1 - slope**2 < MOSTLY_TIME or (plain and plain.offer(slope * line, 1, 0))):
        alone.add(line, rows, length)
        alone.names.append(families.TREND)
    return alone


def _may_have_levels(values: Array, described: Description, sampling: Sampling) -> bool:
    """Memory hides the levels of short trials, yet another series with such levels shows them.

    So the less of the variance lies within the trials, the less evidence they need.
    """
    trial, elapsed = sampling.trial, sampling.elapsed
    if not ROWS_A_LEVEL <= sampling.trials <= len(trial) / (ROWS_A_LEVEL - 1):
        return False
    values = values - families.means(values, elapsed)
    within = np.var(values - families.means(values, trial)) / (values.var() + ROUNDING)
    if within < PREDICTED:
        return bool(values.var() > PREDICTED)
    return bool(described.level_score(values) > LEVEL_SCORE * within)


def _leaders(
    contest: Contest,
    sampling: Sampling,
    may_step: bool,
    whole: Array | None,
    levels_due: bool,
    season: Array | None,
) -> Iterator[Family]:
    """Offer every family, and yield each that takes the lead."""
    rows, timeline, elapsed = sampling.rows, sampling.timeline, sampling.elapsed
    yield from families.of_trends(contest, sampling.trends)
    yield from of_seasons(contest, sampling.ticks)
    yield from of_pulses(contest, sampling.ticks)
    yield from of_drifting_rhythms(contest, sampling.ticks)
    if may_step:
        yield from families.of_steps(contest, elapsed)
    if len(timeline.starts) > 1:
        yield from families.of_trials(contest, whole, sampling.trial, elapsed, levels_due)
        yield from families.of_groups("response to the start of a trial", contest, elapsed)
        if may_step:
            yield from families.of_steps(contest, rows)
    for groups in timeline.calendar:
        yield from families.of_days(contest, groups[rows])
    if season is None:
        return
    growth = season * sampling.ticks.growth  # a season may grow or fade
    if growth.var() > PREDICTED * np.mean(growth**2):
        growth /= growth.std()
        if contest.offer(growth * np.mean(growth * contest.values), 1, 0):
            yield Family("growing cycle", [growth])


def holds_its_values(values: Array) -> bool:
    """Whether a series is mostly as it was a row before, yet changes often enough to be judged.

    Its steps are then its innovations, as a switch's are, and no function of time.
    """
    changes = int(np.count_nonzero(np.diff(values)))
    return 2 * ROWS_A_LEVEL <= changes < len(values) / ROWS_A_LEVEL


def _follows_the_trial(fit: Array, timeline: Timeline, rows: Array) -> bool:
    elapsed = timeline.elapsed[rows]
    few = len(np.unique(elapsed)) <= len(rows) / ROWS_A_LEVEL
    return few and bool(np.allclose(families.means(fit, elapsed), fit))
