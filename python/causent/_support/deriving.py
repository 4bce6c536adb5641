"""What is made of an object once, and then shared."""

from collections.abc import Callable, Hashable
from typing import Any


class Deriving:
    """Keeps what others derive from it, for as long as it lives."""

    def __init__(self) -> None:
        self._derived: dict[Hashable, Any] = {}

    def derived[T](self, make: Callable[..., T], *options: Hashable) -> T:
        """Return make(self, *options), which is made only once."""
        if (key := (make, *options)) not in self._derived:
            self._derived[key] = make(self, *options)
        made: T = self._derived[key]
        return made
