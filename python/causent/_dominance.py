"""Searches and rankings on the estimator's own values."""

from collections.abc import Iterator, Sequence

import numpy as np

from ._checks import Array
from ._core import Workers
from ._default_test import Verdict
from ._embedding import complete, widened
from ._question import Question, Recording
from ._search import Goal, Parent, prune, share_of_others, terms_of
from .significance import null_values, surrogates


class Dominance:
    """Causation entropies into one target, in nats."""

    def __init__(self, recording: Recording, goal: Goal, workers: Workers) -> None:
        self.recording, self.goal, self.workers = recording, goal, workers

    def question(self, source: Sequence[Parent], given: Sequence[Parent]) -> Question | None:
        """Return the question on the rows that are complete in it, unless those are too few."""
        goal, estimator = self.goal, self.recording.estimator
        x, y, z = terms_of(source), terms_of([goal.target]), goal.known + terms_of(given)
        rows = complete(widened(x + y + z, estimator.memory), goal.rows)
        if len(rows) < estimator.least_rows(len(x + y + z)):
            return None
        return Question(self.recording, x, y, z, rows)

    def value(self, parent: Parent, given: Sequence[Parent]) -> tuple[float, int]:
        """Return a parent's causation entropy and the rows behind it."""
        question = self.question([parent], given)
        if question is None:
            return 0.0, 0
        return question.value(self.workers)[0], len(question.rows)

    def values(self, candidates: Sequence[Parent], given: Sequence[Parent]) -> Array:
        """Return each candidate's causation entropy: at once, if they share rows and width."""
        terms, widths = terms_of(candidates), {len(candidate.columns) for candidate in candidates}
        if len(widths) == 1 and all(column.missing is None for column, _ in terms):
            question = self.question([], given)
            if question is not None and any(question.telling):
                xs = self.recording.embed(terms, question.rows)
                if all(question.informative(xs)):
                    return question.information_of(xs, widths.pop(), self.workers)
        return np.array([self.value(candidate, given)[0] for candidate in candidates])

    def ranked(
        self, candidates: Sequence[Parent], given: Sequence[Parent] = ()
    ) -> Iterator[Parent]:
        """Yield the candidate that tells most, given those before it, and so on (Eq. 38-39)."""
        left, given = list(candidates), list(given)
        while left:
            given.append(left.pop(int(self.values(left, given).argmax()) if len(left) > 1 else 0))
            yield given[-1]

    def above(self, threshold: float) -> dict[Parent, tuple[float, int]]:
        """The paper's search: rank the candidates until one falls below `threshold` (Eq. 40)."""
        chosen: dict[Parent, tuple[float, int]] = {}
        for parent in self.goal.required:
            chosen[parent] = self.value(parent, list(chosen))
        for parent in self.ranked(self.goal.candidates, self.goal.required):
            value, rows = self.value(parent, list(chosen))
            if value < threshold or value == 0:
                break
            chosen[parent] = value, rows
        return chosen

    def tested(self, method: str, alpha: float, rng: np.random.Generator) -> dict[Parent, float]:
        """Search by the estimate itself, against surrogate sources made by `method`."""
        goal, count = self.goal, max(199, int(5 / alpha))
        alpha *= share_of_others(goal)
        memory = goal.memory

        def judge(candidates: list[Parent], given: list[Parent]) -> Verdict:
            values, null = np.zeros(len(candidates)), np.full(count, -np.inf)
            seed = rng.integers(2**63)  # all candidates are reordered alike
            for i, candidate in enumerate(candidates):
                question = self.question(
                    [candidate], [p for p in dict.fromkeys([*given, memory]) if p != candidate]
                )
                if question is not None and question.source:
                    draw = surrogates(question, method, np.random.default_rng(seed), self.workers)
                    shuffled = null_values(question, draw, count, self.workers)
                    # Each candidate has its own bias, which its surrogates share.
                    both = np.r_[question.value(self.workers)[0], shuffled]
                    values[i] = both[0] - both.mean()
                    null = np.maximum(null, shuffled - both.mean())
            return Verdict(int(values.argmax()), float(values.max()), np.maximum(null, 0))

        parents = goal.required + [p for p in goal.candidates if p == memory]
        left, bar = [p for p in goal.candidates if p != memory], np.zeros(count)
        while left:
            verdict = judge(left, parents)
            if verdict.p_value > alpha:
                bar = verdict.null
                break
            parents.append(left.pop(verdict.best))

        def weigh(parent: Parent, parents: list[Parent]) -> Verdict:
            verdict = judge([parent], parents)
            return verdict._replace(null=np.maximum(verdict.null, bar))

        return prune(parents, goal.required, weigh, alpha)
