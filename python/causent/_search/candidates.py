"""What to search: the targets, and what may or must explain each."""

import itertools
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from .._data.embedding import LaggedColumn, complete, least_to_search
from .._data.timeline import Rows
from .._independence.base import LaggedVariable, columns_of
from .._support.checks import whole
from .._support.errors import InputError, Option, warn
from .._support.limits import MOST_LAGS
from ..estimators.sample import Encoded

Links = set[tuple[Hashable, Hashable, int]]


@dataclass(frozen=True)
class Problem:
    """One target, and what may or must explain it."""

    target: LaggedVariable
    candidates: list[LaggedVariable]
    required: list[LaggedVariable]
    known: list[LaggedColumn]  # conditioned on, never reported
    rows: Rows  # those from which every lag exists, missing or not
    n_samples: int  # of those, the ones that hold the target and what it is always given

    @property
    def own_lag(self) -> LaggedVariable:
        """The target's lag 1: always conditioned on, and reported only if it earns that."""
        return self.target._replace(lag=1)


def problems_for(
    targets: list[LaggedVariable],
    pool: list[LaggedVariable],
    required: Links,
    forbidden: Links,
    known: list[LaggedColumn],
    encoded: Encoded,
) -> list[Problem]:
    """Return a problem for each target that has enough rows. Some target must."""
    rows = encoded.timeline.rows([max([1, *(p.lag for p in pool)]) + encoded.estimator.lookback])
    problems, shortfalls = [], []
    for target in targets:
        links = {
            parent: (parent.name, target.name, parent.lag) for parent in pool if parent != target
        }
        fixed = [parent for parent, link in links.items() if link in required]
        free = [p for p, link in links.items() if link not in required and link not in forbidden]
        terms = columns_of([target, target._replace(lag=1), *fixed]) + known
        usable = len(complete(terms, rows))
        least = max(least_to_search(len(terms)), encoded.estimator.least_rows(len(terms) + 1))
        if usable >= least:
            problems.append(Problem(target, free, fixed, known, rows, usable))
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


def chosen_links(option: str, links: Any, names: list[Hashable], lags: list[int]) -> Links:
    """Return the (source, target, lag) that an option names."""
    found = set()
    for link in () if links is None else links:
        if not isinstance(link, tuple | list) or len(link) not in (2, 3):
            raise TypeError(
                f"{option} must be a list of (source, target) or (source, target, lag), but holds "
                f"{link!r}"
            )
        source, target, *lag = link
        chosen_names(option, [source, target], names)
        if lag and lag[0] not in lags:
            text = f" holds {link!r}, but the candidate lags are {lags}; raise "
            raise InputError(Option(option), text, Option("max_lag"))
        found |= {(source, target, one) for one in lag or lags if one or source != target}
        if source == target and list(lag or lags) == [0]:
            text = f" holds {link!r}, but a variable is no parent of itself at lag 0"
            raise InputError(Option(option), text)
    return found


def lags_of(lags: Any, rows: int) -> list[int]:
    """Return the option `lags`, one number or several, as a list without repeats."""
    given = itertools.islice(lags, MOST_LAGS + 1) if isinstance(lags, Iterable) else [lags]
    listed = [whole("lags", lag, 0) for lag in given]
    if not 0 < len(listed) <= MOST_LAGS:
        raise ValueError(f"lags must hold from 1 to {MOST_LAGS} lags")
    if max(listed) >= rows:
        raise ValueError(
            f"a lag of {max(listed)} reaches past all {rows} rows; choose a shorter one"
        )
    return list(dict.fromkeys(listed))
