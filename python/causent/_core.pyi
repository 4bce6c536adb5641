from collections.abc import Callable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]
_Ints = NDArray[np.int32]
_Bytes = NDArray[np.uint8]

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
    def __init__(self, rows: NDArray[np.integer[Any]], /) -> None: ...
    def covariances(self, series: _Floats, /) -> _Floats: ...
    def filtered(self, series: _Floats, filters: _Floats, /) -> _Floats: ...

@final
class Segments:
    def __init__(
        self, sums: _Floats, cuttable: NDArray[np.bool_], least: int, most: int, /
    ) -> None: ...
    @property
    def cuts(self) -> int: ...
    def merge(
        self, count: int, with_spares: int, /
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...

def whitenings(grams: _Floats, least: float, in_order: bool, /) -> _Floats: ...
def recursions(inputs: _Floats, slopes: _Floats, /) -> _Floats: ...
def score_moments(axes: _Floats, responses: _Floats, squares: _Floats, /) -> _Floats: ...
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
