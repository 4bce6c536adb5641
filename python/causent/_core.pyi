from collections.abc import Callable, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]
_Ints = NDArray[np.int32]
_Bytes = NDArray[np.uint8]
_Rows = NDArray[np.int64]
_Flags = NDArray[np.bool_]

__version__: str
MOST_BYTE_STATES: int

@final
class Workers:
    def __init__(self, count: int) -> None: ...
    @property
    def count(self) -> int: ...
    def poll(self) -> None: ...
    def cancel(self) -> None: ...

@final
class KsgOptions:
    def __init__(
        self,
        k: int,
        ksg_id: int,
        shared_radius: bool,
        minkowski_p: float,
        noise_level: float,
        theiler: int,
        /,
    ) -> None: ...

@final
class KdTree:
    def __init__(self, points: _Floats, /) -> None: ...
    def nearest(self, queries: _Floats, k: int, workers: Workers, /) -> tuple[_Floats, _Ints]: ...
    def count_within(self, queries: _Floats, radii: _Floats, workers: Workers, /) -> _Ints: ...

@final
class Lagged:
    def __init__(self, rows: _Rows, starts: _Rows, present: _Flags, most: int, /) -> None: ...
    def table(self, values: _Floats, /) -> _Floats: ...
    def covariances(self, series: _Floats, /) -> _Floats: ...
    def filtered(self, series: _Floats, filters: _Floats, /) -> _Floats: ...

@final
class Segments:
    def __init__(self, sums: _Floats, cuttable: _Flags, least: int, most: int, /) -> None: ...
    @property
    def cuts(self) -> int: ...
    def merge(self, count: int, with_spares: int, /) -> tuple[_Rows, _Rows]: ...

def best_filters(
    covariances: _Floats, count: float, cost: float, ridge: float, /
) -> tuple[_Rows, _Floats]: ...
def recursions(series: _Floats, filters: _Floats, /) -> _Floats: ...
def jump(
    residual: _Floats,
    noise: float,
    axes: _Floats,
    places: _Rows,
    values: _Floats,
    ascending: _Rows,
    lag: int,
    side: int,
    bar: float,
    /,
) -> tuple[float, float]: ...
def left(axes: _Floats, series: _Floats, in_place: bool, /) -> _Floats: ...
def extended(axes: _Floats, series: _Floats, least: float, /) -> _Floats: ...
def orthonormal(series: _Floats, least: float, /) -> tuple[_Floats, _Rows]: ...
def level_sums(series: _Floats, groups: _Ints, sizes: _Floats, count: int, /) -> _Floats: ...
def less_levels(series: _Floats, groups: _Ints, sizes: _Floats, slopes: _Floats, /) -> _Floats: ...
def squared_scores(
    features: _Floats,
    series: _Floats,
    squares: _Floats,
    floors: _Floats,
    freedom: float,
    memories: _Floats,
    corrected: _Floats,
    expected: _Floats,
    least: float,
    /,
) -> tuple[_Floats, _Flags]: ...
def lagged_scores(
    series: NDArray[np.float32],
    axes: _Floats,
    rows: _Rows,
    depth: _Rows,
    lags: Sequence[int] | _Rows,
    ridge: float,
    /,
) -> _Floats: ...
def log_chi_square(statistics: _Floats, freedoms: NDArray[Any], /) -> _Floats: ...
def joined(series: _Floats, sizes: _Floats, /) -> _Floats: ...
def nested_log_p(scores: _Floats, live: _Flags, tests: _Ints, shares: _Floats, /) -> _Floats: ...
def instruction_set() -> str: ...
def standardize(table: _Floats, past_spikes: bool, /) -> tuple[_Floats, _Floats]: ...
def ksg_entropy(
    x: _Floats, z: _Floats, times: _Floats, options: KsgOptions, workers: Workers, /
) -> _Floats: ...
def ksg_mutual_information(
    x: _Floats, y: _Floats, z: _Floats, times: _Floats, options: KsgOptions, workers: Workers, /
) -> _Floats: ...
def ksg_mutual_information_batch(
    xs: _Floats,
    x_width: int,
    y: _Floats,
    z: _Floats,
    times: _Floats,
    options: KsgOptions,
    workers: Workers,
    /,
) -> _Floats: ...
def as_bytes(values: NDArray[np.integer[Any]], /) -> _Bytes | None: ...
def byte_mutual_information(x: _Bytes, y: _Bytes, z: _Bytes, /) -> float: ...
def joint_states(symbols: _Ints, /) -> _Ints: ...
def symbol_entropy(x: _Ints, z: _Ints, workers: Workers, /) -> _Floats: ...
def symbol_mutual_information(x: _Ints, y: _Ints, z: _Ints, workers: Workers, /) -> _Floats: ...
def symbol_mutual_information_batch(
    xs: _Ints, x_width: int, ys: _Ints, y_width: int, z: _Ints, workers: Workers, /
) -> _Floats: ...
def shuffle_among_neighbours(
    neighbours: _Ints, count: int, seed: int, workers: Workers, /
) -> _Ints: ...
def shuffle_within_states(symbols: _Ints, count: int, seed: int, workers: Workers, /) -> _Ints: ...
def oscillators(
    nodes: int,
    ends: NDArray[np.integer[Any]],
    weights: _Floats,
    epsilon: float,
    steps: int,
    a: float,
    discard: float,
    x0: _Floats | None,
    seed: int,
    blink: float,
    normalize: bool,
    f: Callable[..., _Floats] | None,
    g: Callable[..., _Floats] | None,
    workers: Workers,
) -> _Floats: ...
def anticipatory(
    epsilon: float,
    alpha: float,
    steps: int,
    a: float,
    discard: float,
    x0: _Floats | None,
    seed: int,
    workers: Workers,
) -> _Floats: ...
