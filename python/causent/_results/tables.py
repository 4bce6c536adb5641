"""Results as tables, for a terminal or a notebook."""

from __future__ import annotations

import html
import math
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
lazy from tabulate import tabulate

if TYPE_CHECKING:
    from .estimate import Estimate
    from .network import Link, Network
    from .pairwise import Pairwise
    from .significance import StatisticalTest

_MOST_SHOWN = 60
_SAME_TIME = "same_time=True"


def of_network(network: Network) -> str:
    links = network.links
    rows = [(*_cells(link), link.n_samples) for link in links[:_MOST_SHOWN]]
    notes = _cut(len(links), "first") + _notes_on(network, _SAME_TIME)
    return _table(_title(network), (*_head(network), "samples"), rows, 2, notes)


def network_as_text(network: Network, same_time: str = _SAME_TIME) -> str:
    """`same_time` is how the reader would ask for those links."""
    rows = [_head(network), *map(_cells, network.links)]
    table = [as_table(rows, 2)] if network.links else []
    return "\n".join([_title(network), *table, *_notes_on(network, same_time)])


def _title(network: Network) -> str:
    return f"Network of {len(network.names)} variables and {len(network.links)} links"


def _head(network: Network) -> tuple[str, ...]:
    return "source", "target", "lag", network.unit, "effect", "kind", "p-value"


def time_step(network: Network) -> tuple[float, str]:
    """Return the length of a lag of one row, and its unit."""
    settings = network.settings or {}
    return settings.get("time_step") or 1, settings.get("time_unit") or "rows"


def _cells(link: Link) -> tuple[str, ...]:
    lag = f"{link.lag}" if link.directed else f"{link.lag}*"
    size = f"{link.value:.3f}", "-" if link.effect is None else f"{link.effect:+.3g}"
    return str(link.source), str(link.target), lag, *size, link.kind or "-", chance(link.p_value)


def _notes_on(network: Network, same_time: str) -> list[str]:
    """Return what a reader must know beside the links."""
    notes, used, given = [], network.n_samples, network.n_rows
    settings = network.settings or {}
    if not all(link.directed for link in network.links):
        notes.append("* The data do not settle this link's direction.")
    if limit := settings.get("lag_limit"):
        notes.append(f"Lags: up to {settings['max_lag']}, chosen from 1 to {limit}.")
    if network.links and (step := time_step(network))[0] != 1:
        notes.append("A lag of 1 is {:g} {}.".format(*step))
    if network.shared and not settings.get("same_time"):
        pairs = [f"{a} and {b}" for a, b in network.shared[:3]]
        more = len(network.shared) - len(pairs)
        notes.append(
            f"Moving together within a step: {'; '.join(pairs + [f'{more} more'] * bool(more))}. "
            f"For those links, pass {same_time}."
        )
    if used and given and used < 0.95 * given:
        notes.append(f"Rows used: {used} of {given}, for the target with the fewest.")
    return notes


def of_pairwise(result: Pairwise) -> str:
    names, values = result.names, result.values
    cells = np.argwhere(np.indices(values.shape)[0] != np.indices(values.shape)[1])
    largest = cells[np.argsort(-values[tuple(cells.T)], kind="stable")[:_MOST_SHOWN]]
    tests = [table for table in (result.p_values, result.q_values) if table is not None]
    rows = [
        (
            names[s],
            names[t],
            result.lags[i],
            f"{values[s, t, i]:.3f}",
            *(chance(table[s, t, i]) for table in tests),
        )
        for s, t, i in largest
    ]
    head = ("source", "target", "lag", result.unit, *("p-value", "q-value")[: len(tests)])
    title = f"Pairwise {result.measure}, largest first"
    return _table(title, head, rows, 2, _cut(len(cells), "largest"))


def of_estimate(estimate: Estimate, unit: str) -> str:
    row = (type(estimate.estimator).__name__, f"{estimate.value:.4g}", estimate.n_samples)
    return _table(estimate.measure.capitalize(), ("estimator", unit, "samples"), [row], 1)


def of_test(test: StatisticalTest) -> str:
    cells = {
        "method": test.method,
        "p-value": f"{test.p_value:.3g}",
        f"statistic ({test.unit})": f"{test.statistic:.4g}",
        "t-score": f"{test.t_score:.3g}",
    }
    if test.method != "auto":
        cells["surrogates"] = str(len(test.null_distribution))
    return _table("Statistical test", list(cells), [list(cells.values())], 1)


def of_rows(title: str, columns: Sequence[str], rows: Sequence[Mapping[str, object]]) -> str:
    cells = _shown(columns, rows[:_MOST_SHOWN])
    return _table(title, columns, cells, 2 * (columns[0] == "source"), _cut(len(rows), "first"))


def rows_as_text(title: str, columns: Sequence[str], rows: Sequence[Mapping[str, object]]) -> str:
    return f"{title}\n{as_table([columns, *_shown(columns, rows)], 2 * (columns[0] == 'source'))}"


def _shown(columns: Sequence[str], rows: Sequence[Mapping[str, object]]) -> list[list[str]]:
    """Names and groups are shown whole, and a response with the digits that tell its rows apart."""
    specs = dict.fromkeys(["value", "low", "high", "score", "share"], "z.3f")
    specs |= dict.fromkeys(["effect", "effect_low", "effect_high", "spread"], ".3g")
    specs |= {"time": ".10g", "p_value": ".2g", "q_value": ".2g"}
    for group in [["x"], ["mean", "low", "high"]] if "mean" in columns else []:
        numbers = [cell for row in rows for c in group if isinstance(cell := row[c], float)]
        size = max(map(abs, numbers), default=0)
        digits = math.log10(size / (max(numbers) - min(numbers) or size)) if size else 0
        specs |= dict.fromkeys(group, f".{4 + max(round(digits), 0)}g")

    def shown(column: str, cell: object) -> str:
        if not isinstance(cell, float) or column not in specs:
            return str(cell)
        return "-" if math.isnan(cell) else format(cell, specs[column])

    return [[shown(column, row[column]) for column in columns] for row in rows]


def chance(p: float | None) -> str:
    return "-" if p is None else f"{p:.2g}"


def _cut(total: int, which: str) -> list[str]:
    note = f"The {which} {_MOST_SHOWN} of {total} rows; to_pandas() has them all."
    return [note] if total > _MOST_SHOWN else []


def _table(
    title: str,
    head: Sequence[str],
    rows: Sequence[Sequence[object]],
    text_columns: int,
    notes: Sequence[str] = (),
) -> str:
    cells = [[_text(cell) for cell in row] for row in rows]
    table = tabulated(cells, [_text(cell) for cell in head], text_columns, "unsafehtml")
    table = re.sub(r" *(</?t[dh]\b[^>]*>) *", r"\1", table)  # padding, which a browser ignores
    return '<div class="tex2jax_ignore mathjax_ignore">{}{}</div>'.format(
        table.replace("<table>", f"<table><caption>{_text(title)}</caption>", 1),
        "".join(f"<p>{_text(note)}</p>" for note in notes),
    )


def _text(cell: object) -> str:
    # Notebooks typeset what lies between dollar signs, unless an element parts them.
    return html.escape(str(cell)).replace("$", "<span>$</span>")


def as_table(rows: Sequence[Sequence[str]], text_columns: int) -> str:
    """Return a table for a terminal. Its first row is the head."""
    return tabulated(rows, (), text_columns, "plain")


def tabulated(
    rows: Sequence[Sequence[str]], head: Sequence[str], text_columns: int, form: str
) -> str:
    """Align text to the left, then numbers to the right. A name like 007 stays as it is."""
    sides = ["left"] * text_columns + ["right"] * (len(rows[0]) - text_columns) if rows else None
    return str(tabulate(rows, head, form, colalign=sides, disable_numparse=True))
