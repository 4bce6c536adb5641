"""An xarray as a table: its time and its trials run down the rows, and the rest across."""

import itertools
import re
from collections.abc import Hashable
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.errors import TIME, TRIALS, InputError
from .calendar import TRIAL_NAME, is_time_name

_COMPONENT_NAME = re.compile(r"(component|coord|coordinate|state|dim|d|axis|xyz)s?", re.IGNORECASE)

Named = list[tuple[Hashable, Array]]


def flattened(name: str, data: Any, time: Any, trials: Any) -> tuple[Named, Named, Named]:
    """Return the columns, the levels of the index, and the other coordinates of the rows."""
    arrays = dict(data.data_vars) if hasattr(data, "data_vars") else {data.name or 0: data}
    if not any(array.dims for array in arrays.values()):
        raise ValueError(f"{name} has no series")
    clock = _time_dimension(data, arrays, time)
    arrays = {key: array for key, array in arrays.items() if clock in array.dims}
    groups = [d for d in _dimensions(data, trials) if d != clock]
    groups = groups or [d for d in data.dims if d != clock and TRIAL_NAME.fullmatch(str(d))]
    shared = [d for d in data.dims if d != clock and all(d in a.dims for a in arrays.values())]
    if not groups and len(arrays) > 1 and len(shared) == 1:
        groups = shared  # several variables at each of several places: a panel
    sizes = {dimension: data.sizes[dimension] for dimension in [*groups, clock]}

    def down(array: Any, *across: Hashable) -> Array:
        shape = {dimension: array.sizes[dimension] for dimension in across}
        values: Array = array.variable.set_dims(sizes | shape).transpose(*sizes, *across).values
        return values.reshape(-1, *shape.values())

    columns: Named = []
    for key, array in arrays.items():
        rest = [dimension for dimension in array.dims if dimension not in sizes]
        inner = [d for d in rest if len(rest) > 1 and _COMPONENT_NAME.fullmatch(str(d))][-1:]
        outer = [dimension for dimension in rest if dimension not in inner]
        if sum(array.sizes[dimension] > 1 for dimension in outer) > 1:
            raise InputError(
                f"{name} has the dimensions {outer} besides its time, {clock!r}. Name those that "
                "hold separate recordings with ",
                TRIALS,
                ", or stack them into one dimension of variables",
            )
        values = down(array, *outer, *inner)
        values = values.reshape(len(values), -1, *(array.sizes[d] for d in inner))
        naming = [d for d in outer if array.sizes[d] > 1] or outer[:1]
        labels = itertools.product(*(array.get_index(d).tolist() for d in naming))
        for j, label in enumerate(labels):
            parts = (key, *label) if len(arrays) > 1 or not label else label
            columns.append((parts[0] if len(parts) == 1 else parts, values[:, j]))

    # Epochs may share a label, such as their condition, and are separate all the same.
    data = data.drop_vars([d for d in groups if not data.get_index(d).is_unique])
    labelled = groups or clock in data.coords or TRIAL_NAME.fullmatch(str(clock))
    levels = [(d, down(data[d])) for d in sizes if labelled]
    others = [
        (key, down(coordinate))
        for key, coordinate in data.coords.items()
        if key not in sizes and coordinate.dims and set(coordinate.dims) <= set(sizes)
    ]
    return columns, levels, others


def _dimensions(data: Any, option: Any) -> list[Hashable]:
    """Return the dimensions that an option names, or that the coordinates it names run along."""
    names = [option] if isinstance(option, str) else option if isinstance(option, list) else []
    known = [n for n in names if isinstance(n, str) and (n in data.dims or n in data.coords)]
    return list(dict.fromkeys(dimension for name in known for dimension in data[name].dims))


def _time_dimension(data: Any, arrays: dict[Hashable, Any], time: Any) -> Hashable:
    every = list(dict.fromkeys(dimension for array in arrays.values() for dimension in array.dims))
    dated = [d for d in every if d in data.coords and _holds_times(data[d].values)]
    named = [d for d in every if is_time_name(d)]
    untitled = [d for d in every if not TRIAL_NAME.fullmatch(str(d))]
    found = _dimensions(data, time) or named or dated or untitled or every[: len(every) == 1]
    if found is untitled and len(found) > 1:
        # Time is the longest dimension, and the first, as in an array; or else it is unclear.
        found = found[:1] if data.sizes[found[0]] == max(data.sizes[d] for d in found) else found
    if len(found) != 1:
        raise InputError(f"any of the dimensions {found or every} may be time; name it with ", TIME)
    return found[0]


def _holds_times(values: Array) -> bool:
    return values.dtype.kind in "Mm" or type(np.ravel(values)[0]).__module__.startswith("cftime")
