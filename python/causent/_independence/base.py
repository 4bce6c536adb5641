"""The one interface of a conditional independence test: fit once, then score many candidates."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._data.columns import Column
from .._data.embedding import LaggedColumn
from .._support.arrays import Array
from .._support.deriving import Deriving


class LaggedVariable(NamedTuple):
    """A variable at a lag."""

    name: Hashable
    lag: int
    columns: tuple[Column, ...]

    def at(self, lag: int) -> LaggedVariable:
        return LaggedVariable(self.name, lag, self.columns)


Variables = Sequence[LaggedVariable]
Candidate = tuple[LaggedVariable, ...]  # lagged variables that are tested together


def columns_of(variables: Variables) -> list[LaggedColumn]:
    return [(column, lag) for _, lag, columns in variables for column in columns]


class Pool(Deriving):
    """The sources of a search, at lag 0. All targets share it."""

    def __init__(self, sources: Iterable[LaggedVariable]) -> None:
        super().__init__()
        self.sources = list(sources)
        self.places = {source.name: place for place, source in enumerate(self.sources)}
        self.widths = np.array([len(source.columns) for source in self.sources], np.intp)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pool, (self.sources,)

    def __len__(self) -> int:
        return len(self.sources)

    def __getitem__(self, name: Hashable) -> LaggedVariable:
        return self.sources[self.places[name]]

    def flags(self, named: Iterable[tuple[Any, ...]], lags: Sequence[int]) -> Array:
        """Return `[source, lag]`: whether it is among some that begin with a name and a lag."""
        table = np.zeros((len(self), len(lags)), bool)
        for name, lag, *_ in named:
            if name in self.places and lag in lags:
                table[self.places[name], lags.index(lag)] = True
        return table

    def flagged(self, flags: Array, lags: Sequence[int]) -> list[LaggedVariable]:
        """Return the variables that a table flags, the shortest lags first."""
        return [self.sources[i].at(lags[j]) for j, i in np.argwhere(flags.T).tolist()]


class Evidence(NamedTuple):
    """What a test holds against a candidate's independence of the target."""

    log_p: float  # before any allowance for other candidates
    strength: float  # ranks candidates, also where p-values have a floor
    lags: Variables  # those of its lags that show it
    log_p_of_best: float = 0.0  # against the best of all candidates, if the test can tell
    share: float = 1.0  # its lags' part of its source's weight; `log_p` allows for the rest


NO_EVIDENCE = Evidence(0.0, -math.inf, ())


class Conditioned(ABC):
    """A target given its conditions. Only `score` is needed; the rest helps a search."""

    @abstractmethod
    def score(self, candidates: Sequence[Candidate]) -> list[Evidence]:
        """Test each candidate."""

    def screen(self, pool: Pool, lags: Sequence[int], free: Array, level: float) -> Array:
        """Return a quick log p-value for each source, over its `free[source, lag]`.

        Those at or below `level` need the full test.
        """
        return np.full(len(pool), -math.inf)

    def shortlists(self, candidates: Mapping[Candidate, float]) -> list[Sequence[Candidate]]:
        """Split the candidates, which come in the order of their quick log p-values.

        A search stops at a list with a parent.
        """
        return [list(candidates)]

    def jointly(
        self, pool: Pool, lags: Sequence[int], free: Array, alpha: float
    ) -> tuple[Variables, Variables]:
        """Return the `free` that matter in one fit of all; and apart, those that are faint there.

        The target's past is returned only where that is what is tested.
        """
        return (), ()

    def further(
        self,
        pool: Pool,
        lags: Sequence[int],
        free: Array,
        least: float | None = None,
    ) -> Sequence[Candidate]:
        """Return the few candidates, among the `free[source, lag]`, that are worth a test.

        With `least`, a coarse look at them must give so many nats of evidence.
        """
        return ()

    def pair(
        self, pool: Pool, lags: Sequence[int], free: Array, parents: Variables, alpha: float
    ) -> Variables:
        """Return two, among the `free` and the parents, that matter only together."""
        return ()

    def rival(self, candidate: Candidate, others: Variables) -> LaggedVariable | None:
        """Return one of the others that fits better in the candidate's place, if any does."""
        return None


class Test(ABC):
    """A conditional independence test."""

    by_source = False  # whether a search gives it all lags of a variable as one candidate
    slack = 1.0  # how much looser than alpha a search's forward steps may be

    @abstractmethod
    def condition(self, target: Variables, given: Variables, tested: Variables = ()) -> Conditioned:
        """Condition on `given`. A test may add conditions of its own, but none that is `tested`."""

    def unseen(self, target: Variables, lags: Sequence[int]) -> Variables:
        """Return the target at those of `lags` that the test conditions on by itself."""
        return ()

    @abstractmethod
    def adjusted(self, evidence: Evidence, among: float) -> float:
        """Return the log of a p-value that allows for so many candidates."""


class Scoring(Conditioned):
    """Conditions that only a function for the scores needs to know."""

    def __init__(self, score: Callable[[Sequence[Candidate]], list[Evidence]]) -> None:
        self._score = score

    def score(self, candidates: Sequence[Candidate]) -> list[Evidence]:
        return self._score(candidates)


TOO_FEW_ROWS = Scoring(lambda candidates: [NO_EVIDENCE] * len(candidates))
