"""What to search: the targets, and what may or must explain each."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from .._data.embedding import LaggedColumn, complete, least_to_search
from .._data.timeline import Rows
from .._independence.base import LaggedVariable, Pool, columns_of
from .._independence.scoring import PAIRED
from .._model.tuning import ROWS_A_COLUMN
from .._support.arrays import Array
from .._support.checks import whole
from .._support.errors import InputError, Option, warn
from ..estimators.sample import Encoded
from .lags import Lags, affordable

Links = set[tuple[Hashable, Hashable, int]]


@dataclass(frozen=True)
class Driver:
    """The name of a known driver, whose links are never reported."""

    place: int


@dataclass(frozen=True)
class Problem:
    """One target, and what may or must explain it."""

    target: LaggedVariable
    pool: Pool
    lags: Lags
    barred: frozenset[tuple[Hashable, int]]  # sources at lags that are forbidden or always given
    required: list[LaggedVariable]
    known: list[LaggedColumn]  # conditioned on, never reported
    rows: Rows  # those from which the near lags exist, missing or not
    n_samples: int  # of those, the ones that hold the target and what it is always given

    @property
    def own_lag(self) -> LaggedVariable:
        """The target's lag 1: always conditioned on, and reported only if it earns that."""
        return self.target.at(1)

    def free(self, lags: Sequence[int]) -> Array:
        """Return `[source, lag]`: whether it is not barred."""
        return ~self.pool.flags(self.barred, lags)

    @property
    def together(self) -> Sequence[int]:
        """The lags that are also tried all at once, and in pairs."""
        count = max(PAIRED // int(self.pool.widths.sum()), len(self.lags.near))
        return self.lags.every[: count if self.lags.auto else None]


def problems_for(
    targets: list[LaggedVariable],
    variables: list[LaggedVariable],
    drivers: list[LaggedVariable],
    lags: Lags,
    required: Links,
    forbidden: Links,
    encoded: Encoded,
) -> list[Problem]:
    """Return a problem for each target that has enough rows. Some target must."""
    given = sorted({0, *lags.every})
    if lags.auto:  # the drivers' other lags are candidates
        room = encoded.timeline.given // ROWS_A_COLUMN // max(len(columns_of(drivers)), 1)
        given = given[
            : min(len(lags.near) + 1, affordable(encoded.timeline, 1 / 20) + 1, max(room, 2))
        ]
    known = columns_of([driver.at(lag) for driver in drivers for lag in given])
    rows_with = cache(lambda depth: encoded.timeline.rows([depth + encoded.estimator.lookback]))
    problems, shortfalls, pool = [], [], Pool(variables + drivers)
    for target in targets:
        fixed = [
            source.at(lag)
            for lag in sorted({lag for _, name, lag in required if name == target.name})
            for source in variables
            if (source.name, target.name, lag) in required
        ]
        barred = {(s, lag) for s, name, lag in required | forbidden if name == target.name}
        barred |= {(target.name, 0), *((d.name, lag) for d in drivers for lag in given)}
        terms = columns_of([target, target.at(1), *fixed]) + known
        rows = rows_with(max(lags.depth, *(lag for _, lag in terms)))
        usable = len(complete(terms, rows))
        least = max(least_to_search(len(terms)), encoded.estimator.least_rows(len(terms) + 1))
        if usable >= least:
            problems.append(
                Problem(target, pool, lags, frozenset(barred), fixed, known, rows, usable)
            )
        else:
            shortfalls.append(
                f"only {usable} of {encoded.timeline.given} rows are usable for "
                f"{target.columns[0].name}, too few for a search, which needs {least}"
            )
    if shortfalls and not problems:
        raise ValueError(f"{shortfalls[0]}; give more rows, longer trials or shorter lags")
    for shortfall in shortfalls:
        warn(f"{shortfall}; it gets no parents, so drop it or fill its gaps")
    return problems


def chosen_names(option: str, chosen: Any, names: list[Hashable]) -> list[Hashable]:
    """Return the variables that an option names, in the table's order."""
    several = isinstance(chosen, Iterable) and not (
        isinstance(chosen, str | tuple) and chosen in names
    )
    listed = list(chosen) if several and not isinstance(chosen, str) else [chosen]
    for name in listed:
        if name not in names:
            text = f" names {name!r}, which is not a variable; they are {names}"
            raise InputError(Option(option), text)
    return [name for name in names if name in listed]


def chosen_links(
    option: str, links: Any, names: list[Hashable], lags: list[int], implied: list[int]
) -> Links:
    """Return the (source, target, lag) that an option names. No lag stands for the `implied`."""
    found = set()
    for link in () if links is None else links:
        if not isinstance(link, tuple | list) or len(link) not in (2, 3):
            raise TypeError(
                f"{option} must be a list of (source, target) or (source, target, lag), but holds "
                f"{link!r}"
            )
        source, target, lag = (
            link[0],
            link[1],
            [whole(f"a lag in {option}", x, 0) for x in link[2:]],
        )
        chosen_names(option, [source, target], names)
        if lag and lag[0] not in lags:
            shown = lags if len(lags) < 10 else f"[{lags[0]}, ..., {lags[-1]}]"
            text = f" holds {link!r}, but the candidate lags are {shown}; "
            remedy = (
                ("pass ", Option("same_time", True))
                if lag[0] == 0
                else ("raise ", Option("max_lag"))
            )
            raise InputError(Option(option), text, *remedy)
        found |= {(source, target, one) for one in lag or implied if one or source != target}
        if source == target and list(lag or lags) == [0]:
            text = f" holds {link!r}, but a variable is no parent of itself at lag 0"
            raise InputError(Option(option), text)
    return found
