"""Places for a network's nodes, as complex numbers."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.optional import is_a


def ring(names: Sequence[Hashable]) -> Array:
    """Return places on the circle, clockwise in the order of the names. No link moves them."""

    def key(i: int) -> list[Any]:
        parts = re.split(r"(\d+)", str(names[i]).casefold())
        return [[int(part) if k % 2 else part for k, part in enumerate(parts)], repr(names[i])]

    count = len(names)
    order = sorted(range(count), key=key)
    start = np.pi * (1 if count < 3 else 0.5 + 1 / count if count % 2 == 0 else 0.5 + 2 / count)
    return np.asarray(np.exp(1j * (start - 2 * np.pi * np.argsort(order) / max(count, 1))))


def given(pos: Any, names: Sequence[Hashable]) -> Array:
    """Return the user's places, by name or in the order of the names."""
    if is_a(pos, "pandas", "DataFrame"):
        pos = dict(zip(pos.index, pos.to_numpy(), strict=True))
    if isinstance(pos, Mapping):
        if missing := [name for name in names if name not in pos]:
            raise ValueError(f"pos has no place for {missing[0]!r}; give one for each variable")
        pos = [pos[name] for name in names]
    try:
        table = np.array(pos, float)
    except TypeError, ValueError:
        table = np.empty(0)
    if table.shape != (len(names), 2) or not np.isfinite(table).all():
        raise ValueError(f"pos must hold two finite numbers, (x, y), for each of {list(names)}")
    places: Array = table[:, 0] + 1j * table[:, 1]
    for i in np.flatnonzero(np.triu(places[:, None] == places, 1).any(axis=1))[:1].tolist():
        raise ValueError(f"pos puts {names[i]!r} on another variable; move it a little")
    return places
