"""A checked call of `discover`, as one object that can travel to another process."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from ._core import Workers
from ._dominance import Dominance
from ._embedding import Timeline
from ._features import Features
from ._input import Column
from ._question import Recording
from ._search import Goal, Search
from .estimators import Estimator
from .network import Link


@dataclass
class Job:
    """Called with a target's place among the variables, it returns the links into that target."""

    columns: list[Column]
    timeline: Timeline
    estimator: Estimator
    goals: dict[int, Goal]
    method: str
    alpha: float
    threshold: float | None
    nats: float
    seed: int

    @cached_property
    def recording(self) -> Recording:
        return Recording(self.columns, self.timeline, self.estimator)

    @cached_property
    def features(self) -> Features:
        return Features(self.recording, self.columns)

    def __getstate__(self) -> dict[str, Any]:
        """Leave behind what is derived from the columns: it is several times their size."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __call__(self, place: int, workers: Workers) -> list[Link]:
        goal = self.goals[place]
        name, dominance = goal.target.name, Dominance(self.recording, goal, workers)
        generator = np.random.default_rng([self.seed, place])
        if self.threshold is not None:
            p_values, values = {}, dominance.above(self.threshold * self.nats)
        else:
            if self.method == "auto":
                p_values = Search(self.features, goal, self.alpha, generator, workers).run()
            else:
                p_values = dominance.tested(self.method, self.alpha, generator)
            values = {
                parent: dominance.value(parent, [other for other in p_values if other != parent])
                for parent in dominance.ranked(list(p_values))
            }
        return [
            Link(parent.name, name, parent.lag, value / self.nats, p_values.get(parent), n_samples)
            for parent, (value, n_samples) in values.items()
        ]
