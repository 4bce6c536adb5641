"""A checked call of `discover`, as one object that can travel to another process."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from .._core import Workers
from .._data.columns import Column
from .._data.timeline import Timeline
from .._model.features import Features
from .._results.network import Link
from .._search.candidates import Problem
from .._search.ranking import Ranking
from .._search.selection import Search
from ..estimators import Estimator
from ..estimators.sample import Encoded


@dataclass
class Job:
    """Called with a target's place among the variables, it returns the links into that target."""

    columns: list[Column]
    timeline: Timeline
    estimator: Estimator
    problems: dict[int, Problem]
    method: str
    alpha: float
    threshold: float | None
    nats: float
    seed: int

    @cached_property
    def encoded(self) -> Encoded:
        return Encoded(self.columns, self.timeline, self.estimator)

    @cached_property
    def features(self) -> Features:
        return Features(self.encoded, self.columns)

    def __getstate__(self) -> dict[str, Any]:
        """Leave behind what is derived from the columns: it is several times their size."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __call__(self, place: int, workers: Workers) -> list[Link]:
        problem = self.problems[place]
        name, ranking = problem.target.name, Ranking(self.encoded, problem, workers)
        generator = np.random.default_rng([self.seed, place])
        if self.threshold is not None:
            p_values, values = {}, ranking.above(self.threshold * self.nats)
        else:
            if self.method == "auto":
                p_values = Search(self.features, problem, self.alpha, generator, workers).run()
            else:
                p_values = ranking.tested(self.method, self.alpha, generator)
            values = {
                parent: ranking.value(parent, [other for other in p_values if other != parent])
                for parent in ranking.ranked(list(p_values))
            }
        return [
            Link(parent.name, name, parent.lag, value / self.nats, p_values.get(parent), n_samples)
            for parent, (value, n_samples) in values.items()
        ]
