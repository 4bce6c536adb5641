from collections.abc import Callable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

@final
class Workers:
    def __init__(self, count: int) -> None: ...
    @property
    def count(self) -> int: ...
    def cancel(self) -> None: ...

def oscillators(
    nodes: int,
    ends: NDArray[np.integer[Any]],
    weights: NDArray[np.float64],
    epsilon: float,
    steps: int,
    a: float,
    discard: float,
    x0: NDArray[np.float64] | None,
    seed: int,
    blink: float,
    normalize: bool,
    f: Callable[..., NDArray[np.float64]] | None,
    g: Callable[..., NDArray[np.float64]] | None,
    workers: Workers,
) -> NDArray[np.float64]: ...
def anticipatory(
    epsilon: float,
    alpha: float,
    steps: int,
    a: float,
    discard: float,
    x0: NDArray[np.float64] | None,
    seed: int,
    workers: Workers,
) -> NDArray[np.float64]: ...
