"""Where the table lies in a text file: its separator, its header, and the lines of its rows."""

import csv
import itertools
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from .._data.dates import kind_of_text
from .._support.arrays import Array
from .._support.errors import warn

SPACE = r"\s+"
NUMBER = {  # by the decimal mark
    point: re.compile(
        rf"[-+\u2212]?(((\d+|[1-9]\d{{0,2}}([{group} '\u00a0\u202f\u2019]\d{{3}})+)([{point}]\d*)?"
        rf"|[{point}]\d+)([eE][-+]?\d+)?|[Ii]nf(inity)?)"
    )
    for point, group in [(".", ","), (",", ".")]
}
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "nat", "null"}
NO_NUMBER = MISSING | {"-", "--", ".", "?", "none", "\u2013", "\u2014"}  # these may be labels
_HEAD = 100  # lines that decide the layout
_REMEDY = "give the line of the column names with --header N, or --header 0 if there is none"

Grid = dict[int, list[str]]  # cells, by their line's number


class Layout(NamedTuple):
    sep: str
    names: list[str]  # none, if there is no header
    rows: list[str]
    lines: Array  # the number of each row's line


def kind(cell: str) -> str:
    """Return "blank", "number", "date", "duration" or "text"."""
    if any(number.fullmatch(cell) for number in NUMBER.values()):
        return "number"
    return "blank" if cell.lower() in NO_NUMBER else kind_of_text(cell) or "text"


def cells(line: str, sep: str) -> list[str]:
    """Return a line's cells, up to its last that is not empty."""
    line, sep = (line.replace("\t", " ").strip(), " ") if sep == SPACE else (line, sep)
    row = [cell.strip() for cell in next(csv.reader([line], delimiter=sep, skipinitialspace=True))]
    return row[: max((j + 1 for j, cell in enumerate(row) if cell), default=0)]


def find_layout(text: str, sep: str | None, header: int | None, footer: int) -> Layout:
    lines = ["", *text.removeprefix("\ufeff").rstrip().split("\n")[: -footer or None]]
    if declared := re.fullmatch(r'"?sep=(.)"?', "".join(lines[:2])):  # as Excel reads it
        sep, lines[1] = sep or declared[1], ""
    odd = [n for n, line in enumerate(lines) if line.count('"') % 2] if '"' in text else []
    for a, b in zip(odd[::2], odd[1::2], strict=False):  # a quoted cell may run over several lines
        if re.search(r'(^|[,;|\s])"([^"]|"")*$', lines[a]):
            lines[a : b + 1] = [" ".join(lines[a : b + 1])] + [""] * (b - a)
    plain = (line for line in lines[header or 0 :] if not re.match(r"\s*([#%] |$)", line))
    top = list(itertools.islice(plain, _HEAD))
    sep = sep or _separator(top[len(top) // 2 :][-20:])
    # A label may start with a comment's mark too, but then no space follows, and more cells do.
    mark, blank = "[#%]", ""
    if sep != SPACE:
        mark, blank = rf"[#%]( |(?!N/A)[^{re.escape(sep)}]*$)", sep
    idle, starts = re.compile(rf"\s*{mark}|[\s{re.escape(blank)}]*$").match, f"#% \t{blank}"
    kept = np.ones(len(lines), bool)
    kept[
        [n for n, line in enumerate(lines) if line[:1] in starts and n != header and idle(line)]
    ] = False
    kept[: header or 1] = False
    head = {n: cells(lines[n], sep) for n in np.flatnonzero(kept)[:_HEAD].tolist()}
    if len(head) < 2:
        raise ValueError("the file holds no table: it has fewer than two rows")
    if header and not head.get(header):
        raise ValueError(f"--header {header} is an empty line")

    first, width = _first_row({n: row for n, row in head.items() if n != header}, header)
    if header is None:
        header, first = _header(head, first, width)
    names = head[header] if header else _commented_names(lines[first - 1], sep, width)
    if names and re.match(r"#\w", names[0]) and "#" not in "".join(names[1:]):
        names[0] = names[0][1:]
    if any(header < n < first for n in head):
        warn(f"what lies between the header and line {first} is no data, and is left out")
    last = len(lines) - 1  # notes, such as a source, may follow a table of several columns
    while (
        width > 1
        and last > first
        and (not kept[last] or [*map(kind, cells(lines[last], sep))] == ["text"])
    ):
        last -= 1
    if kept[last + 1 :].any():
        warn(f"the text after line {last} is no part of the table, and is left out")
    kept[:first] = kept[last + 1 :] = False
    if len(names) == width - 1 and (head[first][0] == "1" or lines[first][0] == '"'):
        names = ["", *names]  # R leaves out the corner above its row names
    if 0 < len(names) < width:
        raise ValueError(
            f"the header names {len(names)} columns, but the rows have {width}; name every "
            "column or, if a separator is part of the values, give the true one with --sep"
        )
    return Layout(sep, names, list(itertools.compress(lines, kept.tolist())), np.flatnonzero(kept))


def _separator(lines: list[str]) -> str:
    """Return the one that cuts most lines, and leaves the most of their text as values."""

    def merit(sep: str) -> float:
        rows = [cells(line, sep) for line in lines]
        if 2 * sum(len(row) > 1 for row in rows) <= len(rows):
            return -1 if sep != "\t" else -0.5  # one column, which may hold decimal commas
        sizes = [(kind(cell) == "text", len(cell)) for row in rows for cell in row]
        return 1 - sum(size for text, size in sizes if text) / sum(size for _, size in sizes)

    return max(["\t", ";", "|", ",", SPACE], key=merit)


def _first_row(head: Grid, header: int | None) -> tuple[int, int]:
    """Return the first line that is like those below it, and the width of the table."""
    below = list(head.values())[len(head) // 2 :]
    width = sorted(map(len, below))[3 * (len(below) - 1) // 4]
    kinds = {n: [*map(kind, row), *["blank"] * width][:width] for n, row in head.items()}
    usual = [
        Counter(k for k in column if k != "blank").most_common(1)
        for column in zip(*list(kinds.values())[-len(below) :], strict=True)
    ]
    values = {j: top[0][0] for j, top in enumerate(usual) if top and top[0][0] != "text"}
    seen = Counter(cell for row in head.values() for cell in enumerate(row))
    for n, row in head.items():
        fits = [kinds[n][j] == usual for j, usual in values.items() if kinds[n][j] != "blank"]
        if not values:  # labels alone: a row of data has some that recur
            alike = 2 * sum(seen[cell] > 1 for cell in enumerate(row)) > width
        elif header and any(fits):  # under the names, only a row with no value at all is not data
            alike = True
        else:
            alike = all(fits) and len(row) > min(1, width - 1) and (any(fits) or _is_missed(row))
        if alike:
            return n, width
    return list(head)[header is None], width


def _is_missed(row: list[str]) -> bool:
    """Whether a row with no value is a missed step, such as NA,NA, and not a row of dashes."""
    return all(cell and cell.lower() in MISSING for cell in row)


def _header(head: Grid, first: int, width: int) -> tuple[int, int]:
    """Return the line of the names, or 0, and the line at which the data start."""
    above, rows = [n for n in head if n < first], [row for n, row in head.items() if n >= first]
    used = {j for row in rows for j, cell in enumerate(row[:width]) if cell}
    unnamed = {n: used - {j for j, cell in enumerate(head[n]) if cell} for n in above}
    # The corner may be empty, and R leaves it out.
    found = [n for n in above if not set(head[n]) <= NO_NUMBER]
    found = [n for n in found if len(unnamed[n]) <= (len(used) > 2) or unnamed[n] == {0}]
    for likelier in (
        lambda n: not all(re.fullmatch(r"[(\[].*[)\]]|", cell) for cell in head[n][1:]),  # units
        lambda n: len(head[n]) == width,
        lambda n: unnamed[n] <= {0},
        lambda n: not head[n][0].endswith(":"),
    ):
        found = list(filter(likelier, found)) or found
    if len(found) > 1:
        raise ValueError(
            f"line {found[-1]} has text where the lines below have values, so it or line "
            f"{found[-2]} could hold the column names; mend it, or {_REMEDY}"
        )
    if found:
        return found[0], first

    numbers = [cell for cell in rows[0] if cell]
    if all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers) and len(rows) > 1:
        counting = numbers == [str(j) for j in range(len(numbers))]  # as pandas names an array
        fractions = sum(bool(re.search(r"\d[.,]\d", cell)) for row in rows[1:] for cell in row)
        fractional = fractions > 0.9 * min(2, len(numbers)) * len(rows[1:])
        if counting and (fractional or not rows[0][0]):
            return first, next(n for n in head if n > first)
        if counting or fractional:
            raise ValueError(f"line {first} holds whole numbers, which may be names; {_REMEDY}")
    if above:
        raise ValueError(
            f"line {above[-1]} does not name the {width} columns below it; {_REMEDY}, or name the "
            "separator with --sep"
        )
    return 0, first


def _commented_names(line: str, sep: str, width: int) -> list[str]:
    """Return the names in a comment straight above the data, where `numpy.savetxt` puts them."""
    if not line.lstrip().startswith("#" if sep == SPACE else ("#", "%")):
        return []
    counts = line.startswith("# of ") or line.count("#") > 1  # then the mark means "number"
    names = cells(line if counts else line.lstrip("# "), sep)
    return names if len(names) == width else []
