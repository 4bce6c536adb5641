"""What `discover` returns."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import asdict, dataclass, field, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from .._resampling.p_values import q_values
from .._support.arrays import Array
from .._support.files import PathLike, write_atomically
from .._support.optional import optional
from . import tables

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
    """

    source: Hashable
    target: Hashable
    lag: int
    value: float
    p_value: float | None
    n_samples: int
    directed: bool = True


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
        What was searched. ``"lags"`` and ``"max_lag"`` are as given, or as far as the links
        reach; then ``"lag_limit"`` is the longest that was tried. The other keys are options.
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
        columns = [one.name for one in fields(Link)]
        frame: pandas.DataFrame = optional("pandas").DataFrame(
            map(asdict, self.links), columns=columns
        )
        return frame

    def to_networkx(self) -> networkx.MultiDiGraph[Hashable]:
        """One edge a link, keyed by its lag."""
        graph: networkx.MultiDiGraph[Hashable] = optional("networkx").MultiDiGraph()
        graph.add_nodes_from(self.names)
        for link in self.links:
            data = {key: value for key, value in asdict(link).items() if value is not None}
            graph.add_edge(data.pop("source"), data.pop("target"), key=link.lag, **data)
        return graph

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the network in `ax`, or in a new figure sized to it. Needs matplotlib.

        An arrow's colour gives its lag, and its width its value. A self link is a loop. A link
        at lag 0 is grey; with no direction, it is dashed and has no head.
        """
        from .._plots.network import draw

        return draw(self, ax)

    def _repr_html_(self) -> str:
        return tables.of_network(self)

    def __repr__(self) -> str:
        return tables.network_as_text(self)

    def save(self, path: PathLike) -> None:
        """Write versioned JSON, atomically. Names may be text, numbers or tuples of them."""
        from .storage import to_json

        write_atomically(path, to_json(self).encode())

    @staticmethod
    def load(path: PathLike) -> Network:
        """Read what `save` wrote, in this release or an earlier one."""
        from .storage import load

        return load(path)
