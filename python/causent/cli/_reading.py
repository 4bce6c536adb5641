"""From a file to a data frame, whatever the format."""

from __future__ import annotations

import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .._data.columns import read
from .._support.optional import optional
from ._cells import Notation
from ._layout import split

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_TEXT_OPTIONS = ("sep", "decimal", "header", "skip_footer", "encoding")
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".npz", ".mat", ".h5", ".json", ".pkl", ".gz", ".zip")


class Sheet:
    """A file's columns. Each is converted when asked for, so one that is not used does no harm."""

    def __init__(self, args: Namespace) -> None:
        suffix, sep = Path(args.file).suffix.lower(), ","
        self.row_word = "row"
        if suffix in _OTHER_FORMATS:
            raise ValueError(f"{suffix} files are not read; save the table as CSV, .npy or Parquet")
        if suffix in (".npy", ".parquet", ".pq"):
            for option in _TEXT_OPTIONS:
                if getattr(args, option) is not None:
                    raise ValueError(f"--{option.replace('_', '-')} is for text, not for {suffix}")
            frame = _array(args.file) if suffix == ".npy" else _parquet(args.file)
            self.empty = frame.index[:0]
        else:
            text = _text(args.file, args.encoding or "utf-8")
            frame, sep = split(text, args.sep, args.header, args.skip_footer or 0)
            filled = (frame != "").any(axis=1)
            self.empty, frame = frame.index[~filled], frame[filled]
            self.empty = self.empty[self.empty < frame.index.max()]
            self.row_word = "line"
        self.names: list[Hashable] = [_tidy(name) for name in frame]
        for name, count in Counter(self.names).items():
            if count > 1:
                raise ValueError(
                    f"{count} columns are named {name!r}; rename them, or see --header"
                )
        frame = frame.set_axis(self.names, axis=1)
        is_text = optional("pandas").api.types.is_string_dtype
        self._texts = frame[[n for n in self.names if is_text(frame[n].dropna())]]
        self._texts = self._texts.astype(object).fillna("").astype(str)
        self._frame, self._missing = frame, args.na or []
        self._notation = Notation(self._texts, sep, args.decimal, self._missing)

    def find(self, flag: str, words: Sequence[str] | None) -> list[Hashable]:
        """Return the columns that `words` name, each alone or as a list with commas."""
        by_text = {str(name): name for name in self.names}
        found = []
        for word in words or []:
            for one in [word] if word in by_text else map(str.strip, word.split(",")):
                if one not in by_text:
                    raise ValueError(
                        f"{flag} names {one!r}, which is not a column; they are {self.names}"
                    )
                found.append(by_text[one])
        return list(dict.fromkeys(found))

    def kind(self, name: Hashable) -> str:
        """Return "time", "number" or "label"."""
        if name in self._texts:
            return self._notation.kind(self._texts[name])
        letter = self._frame[name].dtype.kind
        return "time" if letter in "Mm" else "number" if letter in "iuf" else "label"

    def labels(self, name: Hashable) -> Series[Any]:
        return (
            self._notation.labels(self._texts[name]) if name in self._texts else self._frame[name]
        )

    def values(self, name: Hashable, date_format: str | None = None) -> Series[Any]:
        kind, column = self.kind(name), self._frame[name]
        if date_format or (name in self._texts and kind == "time"):
            text = self._texts[name] if name in self._texts else column.astype(str)
            return self._notation.times(text, date_format)
        if kind != "number":
            return self.labels(name)
        if name in self._texts:
            return self._notation.numbers(self._texts[name])
        return self._notation.without_marks(column)


def _tidy(name: Any) -> Hashable:
    """Line breaks and control codes in a name would break a table, a terminal or XML."""
    return name if isinstance(name, int) else re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(name))


def _text(file: str, encoding: str) -> str:
    try:
        source = sys.stdin.fileno() if file == "-" else file
        with open(source, encoding=encoding, closefd=file != "-") as stream:
            text = stream.read()
    except UnicodeError:
        raise ValueError(
            f"{file} is not {encoding} text; name its encoding, such as --encoding cp1252 or "
            "--encoding utf-16"
        ) from None
    except LookupError:
        raise ValueError(f"--encoding {encoding} is not a known encoding") from None
    if "\0" in text:
        raise ValueError(f"{file} holds zero bytes; if it is text, give its --encoding")
    return text


def _array(file: str) -> DataFrame:
    with open(file, "rb") as stream:
        try:
            array = np.lib.format.read_array(stream, allow_pickle=False)
        except ValueError as error:
            raise ValueError(f"{file} is not a plain .npy array: {error}") from None
    if array.ndim > 2:
        raise ValueError(f"{file} has shape {array.shape}; expected (time, variables)")
    if not array.dtype.names and array.dtype.kind in "biuf" and np.isfinite(array).all():
        read(file, array)  # refuses an array that lies on its side
    frame: DataFrame = optional("pandas").DataFrame(array.astype(array.dtype.newbyteorder("=")))
    return frame


def _parquet(file: str) -> DataFrame:
    optional("pyarrow")
    with open(file, "rb") as stream:
        frame: DataFrame = optional("pandas").read_parquet(stream)
    plain = isinstance(frame.index, optional("pandas").RangeIndex)
    return frame.reset_index(drop=plain)
