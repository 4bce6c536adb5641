"""The estimators, and the choice among them."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from .._data.columns import Column
from .._support.checks import choice
from .base import Estimator
from .counting import Binned, Discrete, Ordinal
from .gaussian import Gaussian
from .ksg import KSG

__all__ = [
    "KSG",
    "Binned",
    "Discrete",
    "Estimator",
    "Gaussian",
    "Ordinal",
    "default_for",
    "from_repr",
    "named",
]

_BY_NAME: dict[str, Callable[..., Estimator]] = {
    kind.__name__.lower(): kind for kind in (KSG, Binned, Discrete, Ordinal, Gaussian)
}


def default_for(columns: Sequence[Column], *, for_entropy: bool = False) -> Estimator:
    """Return the estimator that suits the values."""
    symbols = all(column.symbolic or (for_entropy and column.whole) for column in columns)
    return Discrete() if symbols else KSG()


def from_repr(text: str) -> Estimator:
    """Return the estimator that prints so. Nothing in the text is run."""
    try:
        call: Any = ast.parse(text.replace("inf", "1e999"), mode="eval").body
        options = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
        return _BY_NAME[call.func.id.lower()](**options)
    except AttributeError, LookupError, SyntaxError, TypeError, ValueError:
        raise ValueError(f"the network's settings name no estimator, but {text!r}") from None


def named(estimator: Any) -> Estimator | None:
    """Return the estimator that the option names, if it names one."""
    if estimator is None or isinstance(estimator, Estimator):
        return estimator
    if not isinstance(estimator, str):
        raise TypeError(f"estimator must be a name or an object such as KSG(), not {estimator!r}")
    return _BY_NAME[choice("estimator", estimator.lower(), _BY_NAME)]()
