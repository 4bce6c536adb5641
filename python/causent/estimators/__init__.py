"""The estimators, and the choice among them."""

from collections.abc import Callable, Sequence
from typing import Any

from .._data.columns import Column
from .._support.checks import choice
from .base import Estimator
from .counting import Binned, Discrete, Ordinal
from .gaussian import Gaussian
from .ksg import KSG

__all__ = ["KSG", "Binned", "Discrete", "Estimator", "Gaussian", "Ordinal", "resolve"]

_BY_NAME: dict[str, Callable[[], Estimator]] = {
    kind.__name__.lower(): kind for kind in (KSG, Binned, Discrete, Ordinal, Gaussian)
}


def resolve(estimator: Any, columns: Sequence[Column], *, for_entropy: bool = False) -> Estimator:
    """Return the estimator that the user named or, by default, the one that suits the values."""
    if estimator is None:
        symbols = all(column.symbolic or (for_entropy and column.whole) for column in columns)
        return Discrete() if symbols else KSG()
    if isinstance(estimator, Estimator):
        return estimator
    if not isinstance(estimator, str):
        raise TypeError(f"estimator must be a name or an object such as KSG(), not {estimator!r}")
    return _BY_NAME[choice("estimator", estimator.lower(), _BY_NAME)]()
