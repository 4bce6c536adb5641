from collections.abc import Callable, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]
_Ints = NDArray[np.int32]
_Bytes = NDArray[np.uint8]
_Rows = NDArray[np.int64]
_Flags = NDArray[np.bool_]
_Sheet = _Floats | list[_Floats]  # a series in each row
_Terms = Sequence[tuple[Source, int]]  # at their lags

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

# The default test's model. The headers of cpp/src/model say what these do.

@final
class Lagged:
    def __init__(self, rows: _Rows, starts: _Rows, present: _Flags, most: int, /) -> None: ...
    def table(self, values: _Floats, /) -> _Floats: ...
    def fit(self, values: _Floats, cost: float, /) -> tuple[_Floats, _Floats, float]: ...
    def filtered(self, values: _Floats, taps: _Floats, /) -> _Floats: ...
    def savings(
        self,
        rows: _Rows,
        values: _Floats,
        trials: int,
        cost: float,
        families: Sequence[tuple[_Floats, int, float]],
        /,
    ) -> list[float]: ...

@final
class Segments:
    def __init__(self, values: _Floats, times: _Rows, least: int, most: int, /) -> None: ...
    @property
    def cuts(self) -> int: ...
    @property
    def choices(self) -> int: ...
    def merge(self, count: int, with_spares: int, /) -> tuple[_Floats, list[int]]: ...

@final
class NestedFits:
    def __init__(self, basis: _Sheet, /) -> None: ...
    def of(self, values: _Floats, sizes: Sequence[int], /) -> list[_Floats]: ...

@final
class Projection:
    def __init__(self, length: int, sets: Sequence[tuple[_Rows, _Floats | None]], /) -> None: ...
    @property
    def size(self) -> int: ...
    @property
    def rank(self) -> int: ...
    @property
    def axes(self) -> _Floats: ...
    @property
    def kept(self) -> _Floats: ...
    def extended(self, table: _Sheet, /) -> Projection: ...
    def left(self, table: _Sheet, /) -> _Floats: ...
    def fitted(self, values: _Floats, /) -> _Floats: ...
    def weighted(self, by: _Floats, /) -> Projection: ...
    def log_linear(self, values: _Floats, /) -> _Floats: ...

@final
class Ticks:
    def __init__(self, times: _Rows, /) -> None: ...
    def by_time(self, values: _Floats, /) -> _Floats: ...
    def waves(
        self, frequency: float, count: int, growing: int, growth: _Floats, /
    ) -> tuple[list[_Floats], list[_Floats]]: ...
    def profile(self, sums: _Floats, period: int, /) -> _Floats: ...
    def explained(self, sums: _Floats, periods: Sequence[int], /) -> list[float]: ...
    def repeated(self, profile: _Floats, /) -> _Floats: ...

@final
class Source:
    def __init__(
        self,
        values: _Floats,
        anomaly: _Floats,
        innovations: _Floats,
        curves: _Sheet,
        features: _Sheet,
        shapes: _Sheet,
        state: _Floats | None,
        missing: _Flags | None,
        labels: bool,
        discrete: bool,
        timed: bool,
        /,
    ) -> None: ...

@final
class Fit:
    def __init__(
        self,
        rows: _Rows,
        depth: _Rows,
        time: Projection,
        levels: int,
        own: float,
        spreads: _Sheet,
        target: _Terms,
        curved: _Terms,
        straight: _Terms,
        linear: bool,
        /,
    ) -> None: ...
    @property
    def projection(self) -> Projection: ...
    @property
    def values(self) -> _Floats: ...
    @property
    def residual(self) -> _Floats: ...
    @property
    def firsts(self) -> list[int]: ...
    @property
    def means(self) -> list[int]: ...
    @property
    def variances(self) -> list[float]: ...
    @property
    def freedom(self) -> float: ...
    def row_weights(self, recent: bool, cost: float, /) -> tuple[_Floats | None, int]: ...
    def entropy(
        self, by: _Floats | None, responses: Sequence[int], untied: Sequence[bool], /
    ) -> tuple[_Floats, _Floats, float]: ...
    def shape(
        self,
        conditions: Projection,
        lines: _Sheet,
        values: _Sheet,
        source: _Terms,
        partners: _Terms,
        curves: int,
        /,
    ) -> tuple[list[float], list[float], list[float]]: ...

@final
class Responses:
    def __init__(self, fit: Fit, own: bool, wander: bool, smooth: bool, /) -> None: ...
    @property
    def values(self) -> _Floats: ...
    @property
    def floors(self) -> list[float]: ...
    @property
    def means(self) -> int: ...
    @property
    def wander(self) -> bool: ...
    def quick_scores(self, terms: _Terms, /) -> _Floats: ...

@final
class Pool:
    def __init__(self, sources: Sequence[Sequence[Source]], /) -> None: ...

@final
class Scorer:
    def __init__(
        self, responses: Responses, partners: _Terms, allowance: float, least: int, /
    ) -> None: ...
    def score(
        self, terms: _Terms, shares: Sequence[float], state_width: float, /
    ) -> tuple[float, float, int, _Floats | None]: ...
    def best_product(
        self, terms: _Terms, shares: Sequence[float], held: int, many: bool, /
    ) -> tuple[float, int, int]: ...
    def joint_scores(self, pool: Pool, lags: Sequence[int], free: _Flags, /) -> _Floats: ...
    def screen(
        self,
        pool: Pool,
        lags: Sequence[int],
        prior: _Floats,
        free: _Flags,
        level: float,
        /,
    ) -> _Floats: ...
    def propose(
        self,
        pool: Pool,
        lags: Sequence[int],
        prior: _Floats,
        free: _Flags,
        coarse: bool,
        count: int,
        /,
    ) -> list[tuple[float, int, int, int]]: ...

def tune(constants: dict[str, Any], /) -> None: ...
def peaks(spectra: _Sheet, first: int, /) -> tuple[list[float], list[float]]: ...
def sharpened(series: _Floats, frequency: float, /) -> float: ...
def recent_means(values: _Floats, /) -> _Floats: ...
def fading_sums(table: _Sheet, memory: float, /) -> _Floats: ...
def log_chi_square(statistics: _Floats, freedoms: NDArray[Any], /) -> _Floats: ...
def joined(log_p: _Floats, prior: _Floats, /) -> _Floats: ...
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
def gaussian_entropy(x: _Floats, z: _Floats, workers: Workers, /) -> _Floats: ...
def gaussian_information(x: _Floats, y: _Floats, z: _Floats, workers: Workers, /) -> _Floats: ...
def gaussian_information_batch(
    xs: _Floats, x_width: int, y: _Floats, z: _Floats, workers: Workers, /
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
