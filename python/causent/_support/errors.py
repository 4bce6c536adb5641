"""Errors and warnings. Their options and rows are fields, which each interface spells out."""

import sys
import warnings
from dataclasses import dataclass
from types import FrameType
from typing import Any


@dataclass(frozen=True)
class Option:
    """An option in a message. `words` is what Python's users read in its place, if not its name."""

    name: str
    value: Any = None
    words: str = ""

    def __str__(self) -> str:
        if self.words or self.value is None:
            return self.words or self.name
        if isinstance(self.value, str):
            return f'{self.name}="{self.value}"'
        return f"{self.name}={'...' if self.value is ... else self.value}"


@dataclass(frozen=True)
class Row:
    """A row of the input in a message."""

    number: int

    def __str__(self) -> str:
        return f"row {self.number}"


Part = str | Option | Row

TIME = Option("time", ...)
TRIALS = Option("trials", ...)
OMIT = Option("nan_policy", "omit")
DROP = Option("exclude", words="drop it")


class Message(Exception):
    """A message made of `parts`. `option` names the first option among them, if there is one."""

    def __init__(self, *parts: Part) -> None:
        super().__init__("".join(map(str, parts)))
        self.parts = parts
        self.option = next((part.name for part in parts if isinstance(part, Option)), None)


class InputError(Message, ValueError):
    """The data or an option has a value that cannot be used."""


class InputTypeError(Message, TypeError):
    """The data or an option is of a type that cannot be used."""


class CausentWarning(Message, UserWarning):
    """The result stands, but something in the data limits what it can say."""


def warn(*parts: Part) -> None:
    """Issue a `CausentWarning` that points at the user's line."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "causent":
        level, frame = level + 1, frame.f_back
    warnings.warn(CausentWarning(*parts), stacklevel=level)
