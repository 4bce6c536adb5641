"""What `discover` returns."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from .._resampling.p_values import q_values
from .._resampling.units import Interval
from .._support.arrays import Array
from .._support.files import PathLike, write_atomically
from .._support.optional import optional
from . import tables
from .summary import summary
lazy from .._plots.network import draw
lazy from .storage import load, to_json

if TYPE_CHECKING:
    import networkx
    import pandas
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Link:
    """`source`, `lag` rows earlier, tells of `target`.

    Attributes
    ----------
    source, target : hashable
        Names of variables.
    lag : int
        0 is the same time step.
    value : float
        The causation entropy given the target's other parents; under `threshold`, given the
        parents chosen before it. It is from the model that found the link, unless an estimator
        or a method is named.
    p_value : float or None
        Allows for all of the target's candidates. None under `threshold`.
    n_samples : int
        The rows behind `value`.
    directed : bool
        False for a link at lag 0 whose direction the data do not settle. It is listed both ways.
    interval : (float, float) or None
        The 95% interval of `value`.
    effect : float or None
        The target's mean change for a unit of the source, in the data's units, beside the other
        parents. None for labels and vectors.
    effect_interval : (float, float) or None
        Its 95% interval.
    kind : {"linear", "nonlinear", "spread"} or None
        Whether the source mainly moves the target's mean along a line, moves it otherwise, or sets
        its spread. Only in the first case does `effect` describe the link.
    """

    source: Hashable
    target: Hashable
    lag: int
    value: float
    p_value: float | None
    n_samples: int
    directed: bool = True
    interval: Interval | None = None
    effect: float | None = None
    effect_interval: Interval | None = None
    kind: str | None = None


LINK_COLUMNS = (
    *("source", "target", "lag", "value", "p_value", "n_samples", "directed"),
    *("low", "high", "effect", "effect_low", "effect_high", "kind"),
)


def link_row(link: Link) -> dict[str, Any]:
    """Return a link's cells in a table, where each end of an interval has a column."""
    cells = dict(vars(link))
    for prefix in "", "effect_":
        cells[f"{prefix}low"], cells[f"{prefix}high"] = cells[f"{prefix}interval"] or (None, None)
    return {column: cells[column] for column in LINK_COLUMNS}


@dataclass(frozen=True, repr=False)
class Network:
    """Who drives whom.

    Attributes
    ----------
    names : list
        The variables: column names, else 0, 1, ...
    links : list of Link
        By target, and then most dominant first. Self links are included.
    unit : str
        Of the links' values.
    seed : int
        Passed as `rng`, it repeats the search.
    n_samples, n_rows : int or None
        The fewest rows on which a target was searched, and the rows given. None if unknown.
    scores : ndarray or None
        ``scores[source, target]`` is -log10 p of the source's whole past, given the target's other
        parents. NaN where the pair was not tested; None if unknown.
    shared : list of tuple, or None
        The pairs that move together at the same time, beyond what the directed links explain.
        None under `threshold`, or if unknown.
    settings : dict or None
        What was searched: the options, the rows used, and each variable's time terms and scale.
        ``"lags"`` and ``"max_lag"`` are as given, or as far as the links reach; then
        ``"lag_limit"`` is the longest that was tried.
    """

    names: list[Hashable]
    links: list[Link]
    unit: str
    seed: int
    n_samples: int | None = field(default=None, compare=False)
    n_rows: int | None = field(default=None, compare=False)
    scores: Array | None = field(default=None, compare=False)
    shared: list[tuple[Hashable, Hashable]] | None = field(default=None, compare=False)
    settings: dict[str, Any] | None = field(default=None, compare=False)
    # The options that held a value for each row, which are not saved.
    _by_row: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def p_values(self) -> Array | None:
        """The p-values behind `scores`, before any allowance for the number of pairs."""
        return None if self.scores is None else 10**-self.scores

    @property
    def q_values(self) -> Array | None:
        """Their false-discovery-rate adjustment, over all pairs that were tested."""
        return None if (p_values := self.p_values) is None else q_values(p_values)

    def parents(self, target: Hashable) -> list[Link]:
        """The links into `target`, most dominant first."""
        if target not in self.names:
            raise ValueError(f"target {target!r} is not a variable; they are {self.names}")
        return [link for link in self.links if link.target == target]

    def adjacency(self) -> Array:
        """``matrix[source, target]``: whether there is a link at any lag."""
        place = {name: i for i, name in enumerate(self.names)}
        matrix = np.zeros((len(place), len(place)), bool)
        for link in self.links:
            matrix[place[link.source], place[link.target]] = True
        return matrix

    def to_pandas(self) -> pandas.DataFrame:
        """One row a link."""
        rows = list(map(link_row, self.links))
        frame: pandas.DataFrame = optional("pandas").DataFrame(rows, columns=LINK_COLUMNS)
        return frame.astype(dict.fromkeys(LINK_COLUMNS[7:-1], float))

    def summary(self, format: str = "text") -> str:
        """The methods and a table of the links, for a paper: as "text", "markdown" or "latex"."""
        return summary(self, format)

    def to_networkx(self) -> networkx.MultiDiGraph[Hashable]:
        """One edge a link, keyed by its lag."""
        graph: networkx.MultiDiGraph[Hashable] = optional("networkx").MultiDiGraph()
        graph.add_nodes_from(self.names)
        for link in self.links:
            data = {key: value for key, value in link_row(link).items() if value is not None}
            graph.add_edge(data.pop("source"), data.pop("target"), key=link.lag, **data)
        return graph

    def plot(self, ax: Axes | None = None, *, pos: Any = None, self_links: bool = True) -> Axes:
        """Draw the network in `ax`, or in a new figure sized to it. Needs matplotlib.

        A pair has one arrow, with its lags beside it. The colour gives the sign of its effect, the
        dashes its kind, and the width its value. A link with no direction has no head.

        Parameters
        ----------
        pos : dict, data frame or array_like, optional
            Each variable's (x, y), by name or in the order of `names`. By default they lie on a
            ring in the order of their names, whatever the links are.
        self_links : bool
            Whether to draw those, as loops.
        """
        return draw(self, ax, pos, self_links)

    def _repr_html_(self) -> str:
        return tables.of_network(self)

    def __repr__(self) -> str:
        return tables.network_as_text(self)

    def save(self, path: PathLike) -> None:
        """Write versioned JSON, atomically. Names may be text, numbers or tuples of them."""
        write_atomically(path, to_json(self).encode())

    @staticmethod
    def load(path: PathLike) -> Network:
        """Read what `save` wrote, in this release or an earlier one."""
        return load(path)
