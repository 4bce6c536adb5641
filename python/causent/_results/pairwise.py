"""What `pairwise` returns."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._support.arrays import Array
from .._support.optional import optional
from . import tables
from .tables import as_table
lazy from .._plots.pairwise import draw

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Pairwise:
    """A measure for each source, target and lag.

    Attributes
    ----------
    names, lags : list
    values : ndarray
        ``values[source, target, i]`` is for ``lags[i]``. NaN where a series meets itself at lag 0.
    p_values, q_values : ndarray or None
        The p-values, and their Benjamini-Hochberg adjustment over all pairs of different
        variables and all lags. NaN on the diagonal; None without tests.
    measure, unit : str
    seed : int
        Passed as `rng`, it repeats the tests.
    """

    names: list[Hashable]
    lags: list[int]
    values: Array
    p_values: Array | None
    q_values: Array | None
    measure: str
    unit: str
    seed: int

    def to_pandas(self) -> pandas.DataFrame:
        """One row for each source, target and lag."""
        cells = [(s, t, lag) for s in self.names for t in self.names for lag in self.lags]
        frame: pandas.DataFrame = optional("pandas").DataFrame(
            cells, columns=["source", "target", "lag"]
        )
        for name, table in {
            "value": self.values,
            "p_value": self.p_values,
            "q_value": self.q_values,
        }.items():
            if table is not None:
                frame[name] = table.ravel()
        return frame

    def plot(
        self,
        ax: Axes | None = None,
        *,
        kind: str = "heatmap",
        lag: int | None = None,
        pairs: Iterable[tuple[Hashable, Hashable]] | None = None,
        alpha: float = 0.05,
    ) -> Axes:
        """Draw the values in `ax`, or in a new figure. Needs matplotlib.

        Parameters
        ----------
        kind : {"heatmap", "lags"}
            Sources by targets, or one curve against lag for each pair.
        lag : int, optional
            The heat map's lag. By default, each pair shows its largest value.
        pairs : list of (source, target), optional
            The curves. By default, the six highest are named and the rest are grey.
        alpha : float
            Values whose q-value is at most this are marked.
        """
        return draw(self, ax, kind, lag, pairs, alpha)

    def _repr_html_(self) -> str:
        return tables.of_pairwise(self)

    def __repr__(self) -> str:
        names, lines = [str(name) for name in self.names], []
        for i, lag in enumerate(self.lags):
            rows = [
                (name, *(f"{v:.3f}" for v in row))
                for name, row in zip(names, self.values[:, :, i], strict=True)
            ]
            lines.append(f"{self.measure} at lag {lag}, in {self.unit}, from row to column")
            lines.append(as_table([("", *names), *rows], 1))
        return "\n".join(lines)
