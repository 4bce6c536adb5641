"""The selection of one target's parents, by any test (Sun and Bollt 2014; Sun et al. 2015)."""

import math
from collections.abc import Collection, Hashable, Sequence

from .._independence.base import Candidate, Conditioned, Evidence, LaggedVariable, Test
from .candidates import Problem

_PAIRS = 0.1  # the share of alpha for parents that matter only in pairs
_OVERWHELMING = 4  # times the level, in logs: dropping a parent that tells nothing cannot undo that


class Selection:
    """Add the best candidate while one passes; then drop the weakest while one fails.

    A candidate is a source with all its lags, or one lag of it, as the test prefers.
    """

    def __init__(self, test: Test, problem: Problem, alpha: float) -> None:
        self._test, self._problem, self._log_alpha = test, problem, math.log(alpha)
        self._target = [problem.target]
        variables = problem.candidates + problem.required
        groups: dict[Hashable, list[LaggedVariable]] = {}
        for variable in sorted(variables, key=lambda one: one.lag):
            groups.setdefault(variable.name if test.by_source else variable, []).append(variable)
        self._candidates: list[Candidate] = list(map(tuple, groups.values()))
        self._partners: dict[LaggedVariable, LaggedVariable] = {}
        self.parents = list(problem.required)
        self.evidence: dict[Candidate, Evidence] = {}  # each given the parents but itself
        self.log_p: dict[LaggedVariable, float] = {}  # of each parent, adjusted

    def run(self, *, backward: bool = True) -> "Selection":
        if backward and self._problem.own_lag in self._problem.candidates:
            self.parents.append(self._problem.own_lag)
        self._forward()
        if backward:
            self._backward()
        return self

    def _forward(self) -> None:
        test, problem, parents = self._test, self._problem, self.parents
        alpha, among = math.exp(self._log_alpha), len(self._candidates)
        others = [v for v in problem.candidates if v.name != problem.target.name]
        parents += test.condition(self._target, parents).jointly(others, alpha * test.slack)
        level = self._log_alpha + math.log(min(test.slack, max(among, 1)))
        while left := [
            c for one in self._candidates if (c := tuple(v for v in one if v not in parents))
        ]:
            fitted, found = test.condition(self._target, parents), list[LaggedVariable]()
            self.evidence = {}
            for some in fitted.shortlists(left):
                self.evidence |= zip(some, fitted.score(some), strict=True)
                best = max(self.evidence.values(), key=lambda evidence: evidence.strength)
                if test.adjusted(best, among) <= level:
                    found = list(best.lags)
                    break
            if not found and (
                pair := fitted.pair(problem.candidates + problem.required, _PAIRS * alpha)
            ):
                self._partners |= {pair[0]: pair[1], pair[1]: pair[0]}
                found = [variable for variable in dict.fromkeys(pair) if variable not in parents]
            if not found:
                return
            parents += found
        self.evidence = {}

    def _backward(self) -> None:
        """Decide the candidates by Holm's procedure; then the lags within each."""
        own, required = self._problem.target.name, set(self._problem.required)
        before, swapped = set(self.parents), set[LaggedVariable]()
        while True:
            held = [c for c in self._candidates if set(c) & set(self.parents)]
            held += [
                c
                for c in self._candidates
                if self._test.by_source and c[0].name == own and c not in held
            ]
            found = self._prune(held, required, None)
            if not self._swap(found, swapped):
                break
        among = len(self._candidates) - len(found) + 1
        unchanged = before - {self._problem.own_lag} == set(self.parents) - {self._problem.own_lag}
        self.evidence = (self.evidence if unchanged else {}) | {c: self.evidence[c] for c in held}
        if rest := [c for c in self._candidates if c not in self.evidence]:
            scores = self._test.condition(self._target, self.parents).score(rest)
            self.evidence |= zip(rest, scores, strict=True)

        for candidate, evidence in found.items():
            lags = [*evidence.lags, *(v for v in candidate[:3] if v.name == own)] or candidate[:1]
            self.parents += [v for v in dict.fromkeys(lags) if v not in self.parents]
            self.log_p |= dict.fromkeys(candidate, self._test.adjusted(evidence, among))
        doubtful = [
            (v,)
            for c in found
            for v in c
            if len(set(c) & set(self.parents)) > 1 and v in self.parents
        ]
        lags_among = len(self._problem.candidates)
        for (variable,), evidence in self._prune(doubtful, required, lags_among).items():
            if sum(parent.name == variable.name for parent in self.parents) > 1:
                self.log_p[variable] = self._test.adjusted(evidence, max(lags_among, 1))

    def _prune(
        self, held: Sequence[Candidate], required: Collection[LaggedVariable], among: int | None
    ) -> dict[Candidate, Evidence]:
        """Drop the weakest that fails given the other parents, until none does.

        With `among`, the candidates are single lags of so many, and a source keeps its last.
        """
        found: dict[Candidate, Evidence] = {}
        held = list(held)
        while True:
            count = len(self._candidates) - len(held) + 1 if among is None else max(among, 1)
            for c in held:
                if (
                    c not in found
                    or self._test.adjusted(found[c], count) > _OVERWHELMING * self._log_alpha
                ):
                    found[c] = self._without(c).score([c])[0]
            names = [parent.name for parent in self.parents]
            failing = [
                c
                for c in held
                if self._test.adjusted(found[c], count) > self._log_alpha
                and not any(variable in required for variable in c)
                and (among is None or names.count(c[0].name) > 1)
            ]
            if among is None:
                self.evidence |= found
            if not failing:
                return found
            held.remove(weakest := min(failing, key=lambda c: found[c].strength))
            self.parents[:] = [parent for parent in self.parents if parent not in weakest]
            del found[weakest]

    def _without(self, candidate: Candidate) -> Conditioned:
        """Condition on the other parents. The one that it was found with comes last."""
        partners = [self._partners.get(variable) for variable in candidate]
        others = [parent for parent in self.parents if parent not in candidate]
        return self._test.condition(
            self._target, sorted(others, key=partners.__contains__), candidate
        )

    def _swap(self, found: Collection[Candidate], swapped: set[LaggedVariable]) -> bool:
        """Replace one parent by a rival that fits better, if any has one."""
        names = {parent.name for parent in self.parents} | {self._problem.target.name}
        free = [v for v in self._problem.candidates if v.name not in names and v not in swapped]
        for candidate in found if self._test.by_source else ():
            kept = tuple(variable for variable in candidate if variable in self.parents)
            fixed = any(v in self._problem.required or v in self._partners for v in kept)
            if fixed or len(kept) != 1 or kept[0].name == self._problem.target.name:
                continue
            if rival := self._without(candidate).rival(kept, free):
                self.parents[self.parents.index(kept[0])] = rival
                swapped |= {kept[0], rival}
                return True
        return False
