"""The package's warning."""

import sys
import warnings
from types import FrameType


class CausentWarning(UserWarning):
    """The result stands, but something in the data limits what it can say."""


def warn(message: str) -> None:
    """Issue a `CausentWarning` that points at the user's line."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "causent":
        level, frame = level + 1, frame.f_back
    warnings.warn(message, CausentWarning, stacklevel=level)
