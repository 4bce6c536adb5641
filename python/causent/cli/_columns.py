"""A file's columns, and what the flags say of them. The dataset decides the rest."""

import dataclasses
import re
import unicodedata
from argparse import Namespace
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from .._data.calendar import is_step_name, is_time_name, spelled_dates
from .._data.clocks import kind_of
from .._data.dates import kind_of_texts
from .._data.frames import Field, Frame, read
from .._data.guess import is_counter
from .._data.screening import is_even
from .._support.errors import InputError, Option, Row, warn
from .._support.optional import optional
from ._layout import MISSING, NO_NUMBER, NUMBER
from ._reading import is_numeric, read_file

_TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "1"], 1) | dict.fromkeys(
    ["false", "f", "no", "n", "0"], 0
)


class Sheet:
    """The table in a file. `lines` numbers its rows, if the file is text.

    A column that is spelled as one of the `known` names, such as a number, gets that name.
    """

    def __init__(self, args: Namespace, known: Iterable[Hashable] = ()) -> None:
        self._args, (self._table, self._point, self.lines) = args, read_file(args)
        args.lines = self.lines  # so that a message can name the line
        # Line breaks and control codes in a name would break a table, a terminal or XML.
        names = [
            n if isinstance(n, int) else re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(n))
            for n in self._table
        ]
        spelled = {str(name): name for name in known if not isinstance(name, tuple)}
        self._table.columns = self.names = [spelled.get(str(name), name) for name in names]
        if len(twice := self._table.columns[self._table.columns.duplicated()]):
            raise ValueError(f"two columns are named {twice[0]!r}; rename one, or see --header")
        self.options: dict[str, Any] = {
            option: self.find(option) or None for option in ("time", "trials", "where")
        }

    def find(self, option: str, words: Sequence[str] | None = None) -> list[Hashable]:
        """Return the columns that a flag names, each alone or in a list with commas."""
        names = {str(n): n for n in [*filter(None, self._table.index.names), *self.names]}
        found = []
        for word in words or getattr(self._args, option) or []:
            for one in [word] if word in names else map(str.strip, word.split(",")):
                if one not in names:
                    text = f" names {one!r}, which is not a column; they are {self.names}"
                    raise InputError(Option(option), text)
                found.append(names[one])
        return list(dict.fromkeys(found))

    def frames(self, *groups: list[Hashable]) -> list[Frame]:
        """Return a frame for each group of variables. A first that is empty takes all the rest."""
        chosen, excluded = [name for group in groups for name in group], self.find("exclude")
        chosen += self.find("targets") if "targets" in self._args else []
        axes = {name: option for option, names in self.options.items() for name in names or []}
        for name in chosen:
            if role := "exclude" if name in excluded else axes.get(name):
                raise InputError(f"column {name!r} is a variable, but is also in ", Option(role))
        kept = [name for name in self.names if name not in excluded]
        rest = [name for name in kept if not any(name in group for group in groups)]
        first = groups[0] or rest
        columns = {n: self._tidied(n, n in first or n in chosen, axes.get(n)) for n in kept}
        whole = read("the file", type(self._table)(columns, self._table.index, copy=False))
        fields = {field.key: field for field in whole.fields}
        for key, field in fields.items():
            field.title, field.role = f"column {key!r}", "variable" if key in chosen else "column"
        self._question([fields[name] for name in kept if name not in axes], fields, first)
        if self.lines is not None and _ends_in_totals([fields[name] for name in first]):
            raise ValueError(f"line {self.lines[-1]} holds the columns' totals; pass --skip-footer")
        others = [dataclasses.replace(fields[n], wanted=False) for n in rest if n not in first]
        frames = [Frame("the file", [fields[n] for n in first] + others, whole.index)]
        return frames + [Frame("the file", [fields[n] for n in group]) for group in groups[1:]]

    def _tidied(self, name: Hashable, needed: bool, option: str | None) -> Any:
        """Blank the marks of missing values, and read the numbers that pandas left as text."""
        column, marks, pandas = self._table[name], self._args.na or [], optional("pandas")
        if column.dtype.kind == "O" and pandas.api.types.infer_dtype(column) == "string":
            some = [text.strip() for text in column[:: 1 + len(column) // 50].dropna()]
            some = [text for text in some if text and text not in marks]
            spelled = option == "trials" or (option == "time" and self._args.date_format)
            if not spelled and kind_of_texts(np.array(some)) == "date":
                return column.mask(column == "")
            numeric = is_numeric(some) and any(map(NUMBER[self._point].match, some)) and not spelled
            codes, texts = column.factorize()
            blank, texts = NO_NUMBER if numeric else MISSING, [*map(str.strip, texts), ""]
            cells = np.array(
                [None if t.lower() in blank or t in marks else t for t in texts], object
            )
            column = pandas.Series(cells[codes], column.index, object, name)
            if option == "where":
                column = column.str.lower().map(lambda word: _TRUTHS.get(word, word), "ignore")
            elif numeric:
                column = self._numbers(column, needed or bool(option))
            elif needed:
                _question_spelling(name, filter(None, cells))
        if marks and column.dtype.kind in "iuf":
            column = column.mask(column.isin(pandas.to_numeric(marks, errors="coerce")))
        return column

    def _numbers(self, column: Any, needed: bool) -> Any:
        """Read numbers with thousands marks, or with the other decimal mark than the file's."""
        given, own = column.dropna(), self._point
        for point in [own] if self._args.decimal else [own, *{".", ","} - {own}]:
            if given.str.fullmatch(NUMBER[point].pattern).all():
                plain = given.str.replace("\u2212", "-").str.replace(
                    f"[^-+\\w{point}]", "", regex=True
                )
                return plain.str.replace(",", ".").astype(float).reindex(column.index)
        if not needed:
            return column
        text = given[~given.str.fullmatch(NUMBER[own].pattern)].iloc[0]
        raise InputError(
            f"{text!r} in ",
            Row(column.tolist().index(text)),
            f" of column {column.name!r} is not a number with {own!r} for its decimal mark; mend "
            "it, or see --decimal, --na for a mark of missing values, --skip-footer, or --exclude",
        )

    def _question(self, free: list[Field], fields: dict[Hashable, Field], used: list[Any]) -> None:
        """Mark the columns that count rows. One that only rises may be time, or a running total."""
        args, times = self._args, [fields[n] for n in self.options["time"] or [] if n in fields]
        if args.date_format:
            if not (dated := times or [field for field in free if kind_of(field) == "date"]):
                raise ValueError("--date-format needs a column of dates; name it with --time")
            dated[0].date_format = args.date_format
        trials = [fields[name].values for name in self.options["trials"] or [] if name in fields]
        inside = np.all([labels[1:] == labels[:-1] for labels in trials], axis=0)
        timed, rising = bool(args.time) or any(map(kind_of, free)), {}
        for field in free:
            if field.role == "column" and field.values.dtype.kind in "iuf":
                steps = np.diff(field.values.astype(float))[inside].ravel()
                field.role = "counter" if is_even(steps) or is_counter(field) else "column"
                if field.role == "counter" or is_time_name(field.key):
                    timed = True
                elif is_step_name(field.key) or spelled_dates(field.values).dtype.kind == "M":
                    timed = timed or bool((steps > 0).all() or (steps < 0).all())
                elif len(steps) >= 12 and steps.any() and field.key in used:  # not by chance
                    rising[field.key] = (
                        steps if field.values[-1] > field.values[0] or trials else -steps
                    )
        for name, steps in rising.items():
            if name == self.names[0] and not timed and (steps > 0).all():
                raise ValueError(
                    f"column {name!r} runs one way throughout, as time does; pass it as --time, "
                    "leave it out with --exclude, or list it in --columns if it is a variable"
                )
            if (steps >= 0).all() or np.mean(steps > 0) > 0.9:
                warn(
                    f"column {name!r} seldom or never turns back, but is taken for a variable; if "
                    "it counts time, rows or trials, pass it as --time, --exclude or --trials"
                )
        if not timed and self.lines is not None and (skips := np.diff(self.lines) > 1).any():
            warn(
                f"empty rows, from line {self.lines[skips.argmax()] + 1} on, are left out; in a "
                "row that stands for a missed step, write NA and pass --nan-policy omit"
            )


def _ends_in_totals(fields: list[Field]) -> bool:
    """Whether the last row is the sum of the others in every column of numbers."""
    columns = [field.values for field in fields if field.values.dtype.kind in "iuf"]
    with np.errstate(invalid="ignore"):
        sums = [
            np.count_nonzero(c) > 8 and c[-1] != 0 and abs(c[:-1].sum() / c[-1] - 1) < 1e-4
            for c in columns
        ]
    return bool(sums) and all(sums)


def _question_spelling(name: Hashable, labels: Iterable[str]) -> None:
    spellings: dict[str, str] = {}
    for label in labels:
        plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        if (first := spellings.setdefault(plain, label)) != label:
            return warn(
                f"column {name!r} holds both {first!r} and {label!r}, which count as different "
                "labels; spell them alike if they are one"
            )
    return None
