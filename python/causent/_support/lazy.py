"""An attribute that is computed on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """As `functools.cached_property`, without the lock that it has in Python 3.11.

    That lock is shared by all instances, so threads would wait for one another, or deadlock.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, owner: type | None = None) -> _Value:
        value = self if instance is None else self._compute(instance)
        held = {} if instance is None else vars(instance)
        return cast(_Value, held.setdefault(self._compute.__name__, value))
