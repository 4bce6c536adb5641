"""From a file to a pandas frame."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from .._data.frames import require_upright
from .._support.arrays import Array
from .._support.optional import optional
from ._layout import NO_NUMBER, NUMBER, SPACE, Layout, cells, find_layout, kind

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_OTHER_FORMATS = (".xls", ".ods", ".npz", ".mat", ".h5", ".nc", ".json", ".pkl", ".zip")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": SPACE, " ": SPACE}

# The frame; the decimal mark of any numbers that are still text; each row's line in a text file.
Contents = tuple[Any, str, Array | None]


def read_file(args: Namespace) -> Contents:
    pandas, file, suffix = optional("pandas"), args.file, Path(args.file).suffix.lower()
    suffix = ".xlsx" if suffix == ".xlsm" else suffix
    if suffix in _OTHER_FORMATS:
        raise ValueError(f"{suffix} files are not read; save it as CSV, .xlsx, .npy or Parquet")
    if args.sheet and suffix != ".xlsx":
        raise ValueError("--sheet is for .xlsx files")
    if suffix not in (".npy", ".parquet", ".pq"):
        sep = _SEPARATORS.get(args.sep, args.sep)
        if sep not in (None, SPACE) and len(sep) != 1:
            raise ValueError(f"--sep must be one character, tab or space, not {sep!r}")
        text, sep = (_sheet(file, args.sheet), "\t") if suffix == ".xlsx" else (_text(args), sep)
        layout = find_layout(text, sep, args.header, args.skip_footer or 0)
        return _parsed(layout, args, args.decimal or ("." if suffix == ".xlsx" else None))
    for option in ("sep", "decimal", "header", "skip_footer", "encoding"):
        if getattr(args, option) is not None:
            raise ValueError(f"--{option.replace('_', '-')} is for text, not for {suffix}")
    with open(file, "rb") as stream:
        if suffix != ".npy":
            return optional("pyarrow") and pandas.read_parquet(stream), ".", None
        try:
            array = np.lib.format.read_array(stream, allow_pickle=False)
        except ValueError as error:
            raise ValueError(f"{file} is not a plain .npy array: {error}") from None
    if array.ndim > 2:
        raise ValueError(f"{file} has shape {array.shape}; expected (time, variables)")
    require_upright(file, array.shape)
    return pandas.DataFrame(array.astype(array.dtype.newbyteorder("="))), ".", None


def read_positions(file: str) -> dict[str, list[Any]]:
    """Return each name's place, from a table of a name, x and y."""
    layout = dict.fromkeys(["sheet", "sep", "decimal", "header", "skip_footer", "encoding", "na"])
    table = read_file(Namespace(file=file, trials=None, time=None, date_format=None, **layout))[0]
    if table.shape[1] != 3:
        raise ValueError(f"--positions {file} must have three columns: a name, x and y")
    return {str(name).strip(): place for name, *place in table.itertuples(index=False)}


def _text(args: Namespace) -> str:
    file, encoding = args.file, args.encoding or "utf-8"
    opener = _OPENERS.get(Path(file).suffix.lower(), open)
    source, keep = (sys.stdin.fileno(), {"closefd": False}) if file == "-" else (file, {})
    try:
        with opener(source, "rt", encoding=encoding, **keep) as stream:
            text: str = stream.read()
    except UnicodeError:
        raise ValueError(
            f"{file} is not {encoding} text; name its encoding, such as --encoding cp1252 or "
            "--encoding utf-16"
        ) from None
    except LookupError:
        raise ValueError(f"--encoding {encoding} is not a known encoding") from None
    except (EOFError, lzma.LZMAError, zlib.error) as error:
        raise ValueError(f"{file} is damaged: {error}") from None
    if "\0" in text:
        raise ValueError(f"{file} holds zero bytes; if it is text, give its --encoding")
    return text


def _sheet(file: str, name: str | None) -> str:
    """Return a worksheet as text: it has titles and notes as a text file does."""
    try:
        sheets = optional("openpyxl") and optional("pandas").read_excel(
            file, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(f"{file} is not a workbook: {error}") from None
    found = [key for key, sheet in sheets.items() if (key == name if name else not sheet.empty)]
    if len(found) != 1:
        raise ValueError(f"{file} has the sheets {list(sheets)}; name one with --sheet")
    return str(sheets[found[0]].to_csv(sep="\t", header=False, index=False, lineterminator="\n"))


def _parsed(layout: Layout, args: Namespace, point: str | None) -> Contents:
    """Let pandas parse the cells. Some rows from all over the file tell which are numbers."""
    pandas, (sep, names, texts, lines) = optional("pandas"), layout
    some = texts[:: 1 + len(texts) // 50]
    rows = [cells(text, sep) for text in some]
    width = len(names) or max(map(len, rows))
    extra = list(range(width, max(len(t.split(None if sep == SPACE else sep)) for t in some)))
    keys: list[Any] = [name or f"Unnamed: {j}" for j, name in enumerate(names)]
    keys = keys or list(range(width))
    spelled = ",".join([*(args.trials or []), *(args.time or []) * bool(args.date_format)])
    sample = {j: [row[j] for row in rows if row[j:]] for j in range(width)}
    numeric = [j for j in sample if is_numeric(sample[j]) and f",{keys[j]}," not in f",{spelled},"]
    point = point or _decimal_mark([cell for j in numeric for cell in sample[j]], sep)
    blanks = [spell(word) for word in NO_NUMBER for spell in (str.lower, str.upper, str.title)]
    try:
        frame = pandas.read_csv(
            io.BytesIO("\n".join(texts).encode()),
            sep=sep,
            names=[*sample, *extra],
            decimal=point,
            dtype={j: object for j in sample if j not in numeric},
            na_values=dict.fromkeys(numeric + extra, (*blanks, "NaN")),
            keep_default_na=False,
            skipinitialspace=sep != "\t" and any(f"{sep} " in text for text in some),
            low_memory=False,
            # Before 3.1, pandas rounds the last digit unless told not to.
            **{"float_precision": "round_trip"} if pandas.__version__ < "3.1" else {},
        )
    except pandas.errors.ParserError as error:
        _require_width(layout, width, range(len(texts)))
        raise ValueError(f"the file is not a table: {error}") from None
    last = frame[width - 1]
    short = (last.isna() | (last == "")) if sep == SPACE else False
    _require_width(layout, width, np.flatnonzero(frame[extra].notna().any(axis=1) | short))
    used = [j for j in sample if (names and names[j]) or frame[j].notna().any()]
    frame = frame[used].set_axis([keys[j] for j in used], axis=1)
    return frame, point, lines


def _require_width(layout: Layout, width: int, rows: Iterable[int]) -> None:
    """With spaces between the cells, there is no telling which cell a short row lacks."""
    for i in rows:
        count = len(cells(layout.rows[i], layout.sep))
        if count > width or (count < width and layout.sep == SPACE):
            raise ValueError(
                f"line {layout.lines[i]} has {count} cells, but the table has {width} columns; "
                "mend it, or give --sep or --skip-footer"
            )


def is_numeric(texts: Iterable[str]) -> bool:
    """Whether most of the cells that are not blank are numbers."""
    kinds = Counter(map(kind, texts))
    return 2 * kinds["number"] > kinds.total() - kinds["blank"] or kinds.total() == kinds["blank"]


def _decimal_mark(sample: list[str], sep: str) -> str:
    """Return the mark under which more of the cells are numbers."""
    marked = [cell for cell in sample if re.search(r"\d[.,]\d", cell)]
    points, commas = (sum(bool(NUMBER[p].fullmatch(cell)) for cell in marked) for p in ".,")
    if points == commas > 0 and (sep == ";" or "," in "".join(marked)):
        raise ValueError(
            f"numbers such as {marked[0]!r} may hold a decimal mark or a thousands mark; pass "
            "--decimal . or --decimal ,"
        )
    return "," if commas > points or (sep == ";" and not marked) else "."
