"""What to search: the targets, and what may or must explain each."""

from collections.abc import Hashable, Iterable
from typing import Any

from ._checks import warn
from ._embedding import Term, complete
from ._question import Recording
from ._search import LEAST_ROWS, Goal, Parent, terms_of

Links = set[tuple[Hashable, Hashable, int]]


def goals_for(
    targets: list[Parent],
    pool: list[Parent],
    required: Links,
    forbidden: Links,
    known: list[Term],
    recording: Recording,
) -> list[Goal]:
    """Return a goal for each target that has enough rows. Some target must."""
    rows = recording.timeline.rows([max([1, *(p.lag for p in pool)]) + recording.estimator.memory])
    goals, shortfalls = [], []
    for target in targets:
        links = {
            parent: (parent.name, target.name, parent.lag) for parent in pool if parent != target
        }
        fixed = [parent for parent, link in links.items() if link in required]
        free = [p for p, link in links.items() if link not in required and link not in forbidden]
        terms = terms_of([target, target._replace(lag=1), *fixed]) + known
        usable = len(complete(terms, rows))
        least = max(LEAST_ROWS + 2 * len(terms), recording.estimator.least_rows(len(terms) + 1))
        if usable >= least:
            goals.append(Goal(target, free, fixed, known, rows))
        else:
            shortfalls.append(
                f"only {usable} of {recording.timeline.length} rows are usable for "
                f"{target.columns[0].name}, too few for a search, which needs {least}"
            )
    if shortfalls and not goals:
        raise ValueError(f"{shortfalls[0]}; give more rows, longer trials or shorter lags")
    for shortfall in shortfalls:
        warn(f"{shortfall}; it gets no parents, so drop it or fill its gaps")
    return goals


def chosen_names(option: str, chosen: Any, names: list[Hashable]) -> list[Hashable]:
    """Return the variables that an option names, in the table's order."""
    several = isinstance(chosen, Iterable) and not (
        isinstance(chosen, str | tuple) and chosen in names
    )
    listed = list(chosen) if several and not isinstance(chosen, str) else [chosen]
    for name in listed:
        if name not in names:
            raise ValueError(f"{option} names {name!r}, which is not a variable; they are {names}")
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
            raise ValueError(
                f"{option} holds {link!r}, but the candidate lags are {lags}; raise max_lag"
            )
        found |= {(source, target, one) for one in lag or lags if one or source != target}
        if source == target and list(lag or lags) == [0]:
            raise ValueError(
                f"{option} holds {link!r}, but a variable is no parent of itself at lag 0"
            )
    return found
