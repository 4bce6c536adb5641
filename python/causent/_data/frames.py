"""From whatever the user holds to named series. Nothing here decides what a series is for."""

import itertools
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
lazy import narwhals

from .._support.limits import MOST_ROWS
from .._support.memory import BATCH, require_memory
from .._support.optional import is_a
from .cells import Cells, components
lazy from .labelled import flattened


@dataclass(eq=False)
class Field:
    """A column or an index level. It has one component, unless it is a node with a vector state."""

    key: Hashable
    title: str  # as messages call it
    components: list[Cells]
    role: Literal["column", "level", "row numbers", "counter", "variable"] = "column"
    wanted: bool = True  # if not, it can serve as time, trials or `where`, but is no variable
    date_format: str | None = None
    zone: str | None = None  # of dates, whose values are in UTC
    order: Sequence[Any] = ()  # of its labels, if they are ordered categories

    @property
    def values(self) -> Any:
        return self.components[0].values

    def rank(self, label: Any) -> int:
        """Return a label's place among the ordered categories; with none, 0."""
        return self.order.index(label) if label in self.order else 0


@dataclass(eq=False)
class Frame:
    """One argument of a call."""

    name: str
    fields: list[Field]
    index: list[Field] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return len(self.fields[0].values)


def read(name: str, data: Any, time: Any = None, trials: Any = None) -> Frame:
    """Read one argument. `time` and `trials` matter only where they name an xarray's dimensions."""
    if isinstance(data, Frame):
        return data
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        keys = dict.fromkeys(key for row in data for key in row)
        data = {key: [row.get(key) for row in data] for key in keys}
    if isinstance(data, (np.ndarray, list, tuple, range)):
        return _of_array(name, data)
    if isinstance(data, dict):
        return _of_dict(name, data, time, trials)
    if is_a(data, "xarray", "DataArray", "Dataset"):
        columns, levels, others = flattened(name, data, time, trials)
        frame = _frame(name, columns, [_level(name, *level) for level in levels])
        frame.fields += [
            Field(key, f"{key!r} of {name}", _components(name, values), wanted=False)
            for key, values in others
        ]
        return frame
    return _of_library(name, data)


def read_all(name: str, data: Any, rows: int, time: Any, trials: Any) -> list[Frame]:
    """Read an optional argument that is one series or a list of them, each of `rows` rows."""
    if data is None:
        return []
    listed = isinstance(data, list | tuple)
    if listed and data:
        # A list of more rows than columns is one table, unless its items are as long as a series.
        series = np.iterable(data[0]) and not isinstance(data[0], str | bytes)
        listed = series and (
            not isinstance(data[0], list | tuple | np.ndarray)
            or len(data) <= len(data[0])
            or len(data[0]) == rows
        )
    if listed:
        return [read(f"{name}[{i}]", item, time, trials) for i, item in enumerate(data)]
    return [read(name, data, time, trials)]


def shared_index(frames: Iterable[Frame]) -> list[Field]:
    """Return the index of those frames that have one. It must be the same in all."""
    indexed = [frame for frame in frames if frame.index]
    for one, other in itertools.pairwise(indexed):
        if len(one.index) != len(other.index) or not all(
            map(equal, one.index, other.index, strict=True)
        ):
            raise ValueError(
                f"{one.name} and {other.name} have different indexes; align them, or pass "
                ".to_numpy() to pair the rows by position"
            )
    return indexed[0].index if indexed else []


def equal(one: Field, other: Field) -> bool:
    """Whether two fields hold the same values. Times in different zones or units may."""
    a, b = one.values, other.values
    if len(one.components) + len(other.components) > 2 or len(a) != len(b):
        return False
    if "M" in (kinds := a.dtype.kind + b.dtype.kind) or "m" in kinds:
        return kinds[0] == kinds[1] and np.array_equal(a, b)
    return bool(a[-1] == b[-1]) and np.array_equal(a, b)


def _frame(name: str, columns: list[tuple[Hashable, Any]], index: list[Field]) -> Frame:
    if not columns:
        raise ValueError(f"{name} has no columns")
    fields: dict[Hashable, Field] = {}
    for key, series in columns:
        if key in fields:
            raise ValueError(f"{name} has two columns named {key!r}; rename one")
        title = name if len(columns) == 1 else f"column {key!r} of {name}"
        fields[key] = Field(key, title, _components(title, series), **_traits(series))
    return Frame(name, list(fields.values()), index)


def _level(name: str, key: Hashable, series: Any) -> Field:
    title = f"the index of {name}" if key is None else f"the index {key!r} of {name}"
    return Field(key, title, _components(title, series), "level", wanted=False, **_traits(series))


def _traits(series: Any) -> dict[str, Any]:
    """Return what a series' type says beyond its values."""
    if isinstance(series, Frame):
        return {"zone": series.fields[0].zone, "order": series.fields[0].order}
    dtype = getattr(series, "dtype", None)
    return {"zone": getattr(dtype, "time_zone", None), "order": getattr(dtype, "categories", ())}


def _components(title: str, series: Any) -> list[Cells]:
    """Return the components of a frame, an array, or a narwhals series."""
    if isinstance(series, Frame):
        return [cells for one in series.fields if one.wanted for cells in one.components]
    if len(series) == 0:
        raise ValueError(f"{title} has no values")
    if isinstance(series, np.ma.MaskedArray):
        columns: Any = series.reshape(len(series), -1).T
        return [components(title, c.compressed(), np.ma.getmaskarray(c))[0] for c in columns]
    if isinstance(series, np.ndarray):
        return components(title, series)
    native = series.to_native()
    if getattr(getattr(native, "type", None), "extension_name", None) == "pandas.period":
        native = native.to_pandas()
    if isinstance(dtype := getattr(native, "dtype", None), np.dtype):
        return components(title, np.asarray(native))
    if is_a(dtype, "pandas", "PeriodDtype"):
        return components(title, native.dt.to_timestamp().to_numpy())
    missing = series.is_null().to_numpy()
    kept = series.drop_nulls() if missing.any() else series
    nested = series.dtype.is_nested()
    values = np.fromiter(kept.to_list(), object) if nested else kept.to_numpy()
    return components(title, values, missing)


def _of_dict(name: str, data: dict[Hashable, Any], time: Any, trials: Any) -> Frame:
    frames = {key: read(f"{name}[{key!r}]", item, time, trials) for key, item in data.items()}
    lengths = {key: frame.rows for key, frame in frames.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"the series in {name} differ in length: {lengths}")
    return _frame(name, list(frames.items()), shared_index(frames.values()))


def _of_library(name: str, data: Any) -> Frame:
    """Read a data frame or series of pandas, polars, Arrow or their like."""
    try:
        held = narwhals.from_native(data, allow_series=True, pass_through=True)
    except narwhals.exceptions.DuplicateError:
        keys = list(getattr(data, "column_names", data.columns))
        return _frame(name, [(key, np.zeros(1)) for key in keys], [])  # it names the column
    if isinstance(held, narwhals.LazyFrame):
        held = held.collect()
    elif is_a(data, "pyarrow", "RecordBatch"):
        held = narwhals.from_arrow(data, backend="pyarrow")
    columns: list[tuple[Hashable, Any]]
    if isinstance(held, narwhals.DataFrame):
        columns = [(key, held.get_column(key)) for key in held.columns]
    elif isinstance(held, narwhals.Series):
        columns = [(held.name or 0, held)]
    else:
        frame = _of_array(name, data)
        if getattr(data, "ordered", False) is True:  # pandas's categories, outside a series
            frame.fields[0].order = list(data.categories)
        return frame
    frame, index = _frame(name, columns, []), narwhals.maybe_get_index(held)
    if is_a(index, "pandas", "RangeIndex") and index is not None and index.step > 0:
        frame.index = [_level(name, index.name, np.arange(index.start, index.stop, index.step))]
        frame.index[0].role = "row numbers"
    elif index is not None:
        for level in map(index.get_level_values, range(index.nlevels)):
            plain = isinstance(level.dtype, np.dtype)
            values = (
                level.to_numpy()
                if plain
                else narwhals.from_native(level.to_series(), series_only=True)
            )
            frame.index.append(_level(name, level.name, values))
    return frame


def _of_array(name: str, data: Any) -> Frame:
    if (
        type(data) is np.ndarray
        and data.ndim == 1
        and data.dtype.kind in "biuf"
        and 0 < len(data) < BATCH
    ):
        return Frame(name, [Field(0, name, components(name, data))])  # what follows, but quicker
    try:
        array = data if isinstance(data, np.ma.MaskedArray) else np.asarray(data)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length; it must be a table") from None
    if array.dtype.kind == "U" and not isinstance(data, np.ndarray):
        array = np.asarray(data, dtype=object)  # numbers beside text stay numbers
    if array.dtype.names:
        return _frame(name, [(key, array[key]) for key in array.dtype.names], [])
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array or a data frame, not {type(data).__name__}")
    require_upright(name, array.shape)
    require_memory(f"a copy of {name}", *array.shape, itemsize=array.itemsize)
    if array.ndim == 1:
        return _frame(name, [(0, array)], [])
    return _frame(name, [(j, array[:, j]) for j in range(array.shape[1])], [])


def require_upright(name: str, shape: tuple[int, ...]) -> None:
    """Refuse an array down whose first axis time plainly does not run."""
    if len(shape) > 3 or 0 in shape:
        raise ValueError(f"{name} has shape {shape}; expected (time,) or (time, variables)")
    if shape[0] > MOST_ROWS:
        raise ValueError(
            f"{name} has {shape[0]} rows, and the limit is {MOST_ROWS}; use a part of it"
        )
    if len(shape) == 3 and shape[0] < max(shape):
        raise ValueError(
            f"{name} has shape {shape}, but time must run down its first axis. If that axis "
            "holds trials, join them end to end and label the rows with `trials`"
        )
    if len(shape) == 2 and shape[0] < min(shape[1] / 4, shape[1] - 16):
        raise ValueError(
            f"{name} has shape {shape}, but time must run down the rows; pass its transpose"
        )
