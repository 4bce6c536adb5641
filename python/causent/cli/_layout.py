"""Where the table lies in a text file: its separator, its header and its rows, still as text."""

from __future__ import annotations

import io
import re
from typing import TYPE_CHECKING

import numpy as np

from .._support.errors import warn
from .._support.optional import optional
from ._cells import is_blank, is_value

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_HEAD = 300  # lines that decide the layout
_SPACE = r"\s+"
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": _SPACE, " ": _SPACE}
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMAS = re.compile(r"\s*[-+\d.:,eE]*\d(\s+[-+\d.:,eE]*\d)+\s*")
_UNIT = r"[(\[].*[)\]]|"
_REMEDY = "give the line of the column names with --header N, or --header 0 if there is none"

_Lines = dict[int, str]  # by their number in the file


def split(text: str, sep: str | None, header: int | None, footer: int) -> tuple[DataFrame, str]:
    """Return the cells of the data, indexed by line, and the separator."""
    lines = dict(enumerate(text.removeprefix("\ufeff").rstrip().split("\n"), 1))
    for _ in range(min(footer, len(lines))):
        lines.popitem()
    if declared := re.fullmatch(r'"?sep=(.)"?', lines.get(1, "")):  # as Excel reads it
        sep = sep or declared[1]
        del lines[1]
    sep = _separator(lines) if sep is None else _SEPARATORS.get(sep, sep)
    if len(sep) != 1 and sep != _SPACE:
        raise ValueError(f"--sep must be one character, tab or space, not {sep!r}")
    # A label may start with a comment's mark too, but then no space follows, and more cells do.
    comment = re.compile(
        r"\s*[#%]" if sep == _SPACE else rf"\s*[#%]( |(?!N/A)[^{re.escape(sep)}]*$)"
    )
    comments = {n: line for n, line in lines.items() if comment.match(line) and n != header}
    for n in comments:
        del lines[n]

    numbers = list(lines)
    head = _grid({n: lines[n] for n in numbers if (header or 0) <= n}, sep, _HEAD)
    head = head[(head != "").any(axis=1)]
    if len(head) < 2:
        raise ValueError("the file holds no table: it has fewer than two rows")
    first, width = _first_row(head[head.index != (header or 0)], header)
    if header is None:
        header, first = _header(head, first, width)
    elif header and header not in head.index:
        raise ValueError(f"--header {header} is an empty line")
    names = (
        list(map(str, head.loc[header]))
        if header
        else _commented_names(comments, first, width, sep)
    )
    skipped = [n for n in head.index if header < n < first]
    if skipped:
        warn(f"lines {skipped[0]} to {skipped[-1]} come before the data, and are left out")
    body = _grid({n: lines[n] for n in numbers if n >= first}, sep)
    return _named(_without_notes(body), names, width, sep), sep


def _separator(lines: _Lines) -> str:
    rows = [line for line in list(lines.values())[:_HEAD] if not re.match(r"\s*([#%] |$)", line)]
    rows = [_QUOTED.sub("q", line) for line in rows[len(rows) // 2 :]]
    for mark in "\t;|,":
        if 2 * sum(mark in line for line in rows) > len(rows):
            spaced = mark == "," and all(map(_DECIMAL_COMMAS.fullmatch, rows))
            timed = all(re.match(r"\S+ \d+:[\d:.]+,\S+$", line) for line in rows)
            return _SPACE if spaced and not timed else mark
    return _SPACE if 2 * sum(len(line.split()) > 1 for line in rows) > len(rows) else ","


def _grid(lines: _Lines, sep: str, most: int | None = None) -> DataFrame:
    pandas, texts = optional("pandas"), list(lines.values())
    marks = (len(line.split()) if sep == _SPACE else line.count(sep) for line in texts[:most])
    try:
        grid: DataFrame = pandas.read_csv(
            io.StringIO("\n".join(texts) + "\n"),
            sep=sep,
            names=range(max(marks, default=0) + 1),
            nrows=most,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=sep != "\t",
        )
    except pandas.errors.ParserError as error:
        odd = [n for n, line in lines.items() if line.count('"') % 2]
        cause = f"line {odd[-1]} opens a quote that never closes" if odd else error
        raise ValueError(f"the file is not a table: {cause}") from None
    grid = grid.fillna("").iloc[: len(texts)]
    spans = np.ones(len(grid), int)
    if len(grid) < len(texts[:most]) or most:  # a quoted cell may run over several lines
        spans += sum(grid[c].str.count("\n").to_numpy(int) for c in grid)
    grid.index = pandas.Index(np.array(list(lines), int)[np.cumsum(spans) - spans])
    stripped: DataFrame = grid.apply(lambda cells: cells.str.strip())
    return stripped


def _widths(grid: DataFrame) -> Series[int]:
    """Each row's cells, up to its last that is not empty."""
    widths: Series[int] = ((grid != "") * np.arange(1, grid.shape[1] + 1)).max(axis=1)
    return widths


def _first_row(head: DataFrame, header: int | None) -> tuple[int, int]:
    """Return the first line that is like those below it, and the width of the table."""
    below = head.iloc[len(head) // 2 :]
    width = int(_widths(below).quantile(0.75, interpolation="lower"))
    values, blanks = head.apply(is_value), head.apply(is_blank)
    numeric = 2 * values.loc[below.index].sum() > (~blanks).loc[below.index].sum()
    if not numeric.any():  # labels alone: a row of data has some that recur
        alike = head.iloc[:, :width].apply(lambda c: c.duplicated(keep=False) & (c != ""))
        fits = alike.sum(axis=1) * 2 > width
    else:
        values, blanks = values.loc[:, numeric], blanks.loc[:, numeric]
        fits = (values | blanks).all(axis=1) & (_widths(head) > min(1, width - 1))
        fits &= values.any(axis=1) | (head.loc[:, numeric] != "").all(axis=1)
        if header:  # under the names, only a row with no value at all is not data
            fits |= values.any(axis=1)
    return int(fits.idxmax() if fits.any() else head.index[0 if header is not None else 1]), width


def _header(head: DataFrame, first: int, width: int) -> tuple[int, int]:
    """Return the line of the names, or 0, and the line at which the data start."""
    above, rows = head[head.index < first], head[head.index >= first].iloc[:, :width]
    used = (rows != "").any().to_numpy()
    named = (above.iloc[:, :width] != "").loc[:, used]
    # The corner may be empty, and R leaves it out.
    full = above[(named.sum(axis=1) >= max(used.sum() - 1, min(used.sum(), 2)))]
    full = full[~full.apply(lambda cells: cells.str.fullmatch(_UNIT)).all(axis=1)]
    if len(exact := full[_widths(full) == width]):
        full = exact
    if len(whole := full[named.loc[full.index].iloc[:, 1:].all(axis=1)]):
        full = whole
    if len(titled := full[~full[0].str.endswith(":")]):
        full = titled
    if len(full) == 1:
        return int(full.index[0]), first
    if len(full) > 1:
        one, other = full.index[-2:]
        raise ValueError(
            f"line {other} has text where the lines below have values, so it or line {one} could "
            f"hold the column names; mend it, or {_REMEDY}"
        )

    top = list(rows.iloc[0])
    counted = [cell for cell in top if cell]
    fractions = rows.iloc[1:].apply(lambda cells: cells.str.contains(r"\d[.,]\d")).mean() > 0.9
    if (
        all(cell.isdecimal() for cell in counted)
        and len(set(counted)) == len(counted) > 1
        and fractions.sum() > 1
    ):
        if counted == [str(i) for i in range(len(counted))]:  # as pandas writes an array
            return first, int(rows.index[1])
        raise ValueError(f"line {first} holds whole numbers, which may be names; {_REMEDY}")
    if len(above):
        raise ValueError(
            f"line {above.index[-1]} does not name the {width} columns below it; {_REMEDY}, or "
            "name the separator with --sep"
        )
    return 0, first


def _commented_names(comments: _Lines, first: int, width: int, sep: str) -> list[str]:
    """Return the names in a comment straight above the data, where `numpy.savetxt` puts them."""
    line = comments.get(first - 1, "").strip()
    if not line or line.count('"') % 2 or (sep == _SPACE and line[0] != "#"):
        return []
    names = _grid({first - 1: line.lstrip("# ") or '""'}, sep)
    return list(names.iloc[0]) if _widths(names).iloc[0] == width else []


def _without_notes(body: DataFrame) -> DataFrame:
    """Drop the lines of text, such as a source, that follow a table of several columns."""
    tail = body.iloc[-_HEAD:]
    notes = (_widths(tail) <= 1) & ~is_value(tail[0])
    if notes.all() or not notes.iloc[-1] or _widths(tail).median() < 2:
        return body
    last = notes[~notes].index[-1]
    if (tail.loc[tail.index > last, 0] != "").any():
        warn(f"the text after line {last} is no part of the table, and is left out")
    return body.iloc[: np.count_nonzero(body.index <= last)]


def _named(body: DataFrame, names: list[str], width: int, sep: str) -> DataFrame:
    while names and not names[-1]:
        names.pop()
    if len(names) == width - 1 and (body[0] == [str(i + 1) for i in range(len(body))]).all():
        names.insert(0, "")  # R's row names
    if names and len(names) < width:
        raise ValueError(
            f"the header names {len(names)} columns, but the rows have {width}; name every "
            "column or, if a separator is part of the values, give the true one with --sep"
        )
    widths = _widths(body)
    width = len(names) or (width if sep == _SPACE else int(widths.max()))
    # With spaces between the cells, there is no telling which cell of a short row is missing.
    wrong = (widths > width) | ((widths < width) & (widths > 0) & (sep == _SPACE))
    if wrong.any():
        line = int(wrong.index[int(wrong.argmax())])
        raise ValueError(
            f"line {line} has {widths[line]} cells, but the table has {width} columns; mend it, "
            "or give --sep or --skip-footer"
        )
    body = body.reindex(columns=range(width), fill_value="")
    keep = [j for j in range(width) if (names and names[j]) or (body[j] != "").any()]
    if not names:
        return body[keep]
    names[0] = names[0].removeprefix("#")
    return body[keep].set_axis([names[j] or f"Unnamed: {j}" for j in keep], axis=1)
