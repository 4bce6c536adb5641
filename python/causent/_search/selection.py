"""The selection of one target's parents, by any test (Sun and Bollt 2014; Sun et al. 2015)."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence

import numpy as np

from .._independence.base import Candidate, Conditioned, Evidence, LaggedVariable, Test, Variables
from .._model.tuning import OWN_SHARE, PAIRS_SHARE
from .._support.arrays import Array
from .._support.limits import LEAST_ALPHA
from .candidates import Driver, Problem

_OVERWHELMING = 4  # times the level, in logs: dropping a parent that tells nothing cannot undo that
# A quick look passes about so many unlinked sources on to the full test, or this share of many.
_NULLS_TESTED, _LEAST_LEVEL = 3, 0.005


class Selection:
    """Add the best candidate while one passes; then drop the weakest while one fails.

    A candidate is a source with all its lags, or one lag of it, as the test prefers.
    """

    def __init__(self, test: Test, problem: Problem, alpha: float) -> None:
        self._test, self._problem, self._log_alpha = test, problem, math.log(alpha)
        self._target, self._own = [problem.target], problem.target.name
        self._free: dict[LaggedVariable, None] = {}
        self._candidates: list[Candidate] = []
        self._admitted: set[Hashable] = set()
        self._open = problem.free(problem.lags.every)
        self._screened = np.full(len(problem.pool), np.nan)  # the quick log p-values
        searched = self._open.any(axis=1)
        searched[[problem.pool.places[variable.name] for variable in problem.required]] = True
        self._count, own = int(searched.sum()), problem.pool.places.get(self._own)
        self._all_shares = self._count - (1 - OWN_SHARE) * (own is not None and searched[own])
        self._admit([*problem.required, *[problem.own_lag][: own is not None]], only_near=True)
        self._partners: dict[LaggedVariable, LaggedVariable] = {}
        self._scored_with: set[LaggedVariable] = set()  # the parents behind `evidence`
        self._worth: Collection[Candidate] = ()  # of a full test, given those
        self.parents = list(problem.required)
        self.evidence: dict[Candidate, Evidence] = {}  # each given the parents but itself
        self.log_p: dict[LaggedVariable, float] = {}  # of each parent, adjusted

    def run(self, *, backward: bool = True) -> Selection:
        if backward and self._problem.own_lag in self._free:
            self.parents.append(self._problem.own_lag)
        self._forward()
        if backward:
            self._admit(own := self._own_lags())
            found = self._decide_candidates()
            conditions = {parent for parent in self.parents if parent.name != self._own}
            self._decide_lags(found, own)
            if not conditions <= set(self.parents):
                # A candidate may have passed only beside a lag that has gone. None is recalled,
                # since it would stand in for that lag.
                self.evidence |= self._prune(list(found), self._among)[1]
        return self

    def log_p_by_source(self) -> dict[Hashable, float]:
        """Return that of each source's whole past. Lags tested apart get Bonferroni's bound."""
        tested: dict[Hashable, list[float]] = {}
        for candidate, evidence in self.evidence.items():
            tested.setdefault(candidate[0].name, []).append(evidence.log_p)
        found = dict(zip(self._problem.pool.places, self._screened.tolist(), strict=True))
        return found | {n: min(min(p) + math.log(len(p)), 0) for n, p in tested.items()}

    def _likely(self, fitted: Conditioned) -> dict[Candidate, float]:
        """Return the candidates that a quick look leaves worth a test, by its log p-values."""
        pool, near = self._problem.pool, self._problem.lags.near
        free = self._unheld(self.parents, near)
        level = math.log(max(_NULLS_TESTED / max(self._count, 1), _LEAST_LEVEL))
        self._screened = log_p = fitted.screen(pool, near, free, level)
        log_p[~free.any(axis=1)] = np.nan
        places = np.flatnonzero(log_p <= level)
        likely = {pool.sources[i].name: log_p.item(i) for i in places.tolist()}
        log_p[places] = np.nan
        self._admit([pool[name] for name in likely], only_near=True)
        chosen = [
            (c, likely.get(c[0].name, level))
            for c in self._candidates
            if c[0].name in likely or c[0].name == self._own or c[-1].lag > near[-1]
        ]
        return dict(sorted(chosen, key=lambda item: item[1]))

    def _unheld(self, variables: Iterable[LaggedVariable], lags: Sequence[int]) -> Array:
        """Return `[source, lag]` for the first lags: whether neither barred nor among these."""
        return self._open[:, : len(lags)] > self._problem.pool.flags(variables, lags)

    def _admit(self, variables: Variables, *, only_near: bool = False) -> None:
        """Make some more variables candidates, and their sources at the near lags."""
        problem = self._problem
        new = {v.name: v for v in variables if v.name not in self._admitted}
        if only_near and not new:
            return
        self._admitted |= set(new)
        near = [
            source.at(lag)
            for lag in problem.lags.near
            for source in new.values()
            if (source.name, lag) not in problem.barred
        ]
        more = near if only_near else [*near, *variables]
        self._free |= dict.fromkeys(v for v in more if v not in problem.required)
        groups: dict[Hashable, list[LaggedVariable]] = {}
        for one in sorted([*self._free, *self._problem.required], key=lambda one: one.lag):
            groups.setdefault(one.name if self._test.by_source else one, []).append(one)
        self._candidates = list(map(tuple, groups.values()))

    def _own_lags(self) -> Variables:
        """Return those that matter, of the ones that the test conditions on by itself."""
        problem, test = self._problem, self._test
        unseen = test.unseen(self._target, problem.lags.every)
        free = [
            v for v in unseen if v not in self.parents and (v.name, v.lag) not in problem.barred
        ]
        level = math.exp(self._log_alpha)
        if not free:
            return ()
        first, faint = self._jointly(test.condition(self._target, self.parents, free), free, level)
        return [*first, *faint]

    def _jointly(
        self, fitted: Conditioned, variables: Variables, alpha: float
    ) -> tuple[Variables, Variables]:
        pool, lags = self._problem.pool, sorted({variable.lag for variable in variables})
        return fitted.jointly(pool, lags, pool.flags(variables, lags), alpha)

    def _further(self, fitted: Conditioned, level: float) -> Variables:
        """Return the lags of a source that pass, among those that are no candidates yet."""
        problem = self._problem
        if problem.lags.near == problem.lags.every:
            return ()
        free = self._unheld(self._free, problem.lags.every)
        free[:, : len(problem.lags.near)] = False
        for candidate in fitted.further(problem.pool, problem.lags.every, free):
            self._admit(candidate, only_near=True)
            # A window is tested whole, with the lags that were candidates already.
            known = [v for v in self._free if v.name == candidate[0].name and v not in self.parents]
            whole = tuple(sorted([*known, *candidate], key=lambda one: one.lag))
            (evidence,) = fitted.score([whole])
            if self._test.adjusted(evidence, self._all_shares) <= math.log(level):
                self._admit(candidate)
                return evidence.lags
        return ()

    def _forward(self) -> None:
        loose = math.exp(self._log_alpha) * min(self._test.slack, max(self._count, 1))
        pool, lags = self._problem.pool, self._problem.together
        free = self._open[:, : len(lags)]
        first, faint = self._test.condition(self._target, self.parents).jointly(
            pool, lags, free, loose
        )
        self.parents += first
        self._admit(self.parents)

        def step(fitted: Conditioned) -> Variables:
            nonlocal faint
            found = self._best(fitted, loose)
            if not found and (faint := [v for v in faint if v not in self.parents]):
                found, faint = self._jointly(fitted, faint, loose * len(faint) / free.sum())
                self._admit(found)
            return found or self._further(fitted, loose) or self._pair(fitted, lags)

        while found := step(self._test.condition(self._target, self.parents)):
            self.parents += found
        self._scored_with = set(self.parents)

    def _best(self, fitted: Conditioned, level: float) -> Variables:
        """Return the lags of the best candidate, if that passes."""
        self._worth, self.evidence = (likely := self._likely(fitted)), {}
        held = set(self.parents)
        left = {c: p for one, p in likely.items() if (c := tuple(v for v in one if v not in held))}
        for some in filter(None, fitted.shortlists(left)) if left else ():
            self.evidence |= zip(some, fitted.score(some), strict=True)
            best = max(self.evidence.values(), key=lambda evidence: evidence.strength)
            if self._test.adjusted(best, self._count * best.share) <= math.log(level):
                return best.lags
        return ()

    def _pair(self, fitted: Conditioned, lags: Sequence[int]) -> Variables:
        """Return the new ones of two that matter only together, if there are such."""
        free, level = self._open[:, : len(lags)], PAIRS_SHARE * math.exp(self._log_alpha)
        if pair := fitted.pair(self._problem.pool, lags, free, self.parents, level):
            self._admit(pair)
            self._partners |= {pair[0]: pair[1], pair[1]: pair[0]}
        return [variable for variable in dict.fromkeys(pair) if variable not in self.parents]

    def _decide_candidates(self) -> dict[Candidate, Evidence]:
        """Drop, swap and recall until each parent passes given the others, and no other does."""
        always = {self._problem.own_lag}
        swapped, recalled = set[LaggedVariable](), set[Candidate]()
        while True:
            held = [c for c in self._candidates if self._is_own(c) or set(c) & set(self.parents)]
            found, dropped = self._prune(held, self._among)
            tested = found | {c: one for c, one in dropped.items() if self._is_own(c)}
            if self._swap(found, swapped):
                continue
            if self._scored_with | always != set(self.parents) | always:
                self._scored_with, self.evidence = set(self.parents), {}
                self._worth = self._likely(self._test.condition(self._target, self.parents))
            self.evidence = {c: self.evidence[c] for c in self._candidates if c in self.evidence}
            self.evidence |= tested
            names = {c[0].name for c in [*self._worth, *held]}
            if rest := [
                c for c in self._candidates if c not in self.evidence and c[0].name in names
            ]:
                scores = self._test.condition(self._target, self.parents).score(rest)
                self.evidence |= zip(rest, scores, strict=True)
            passing = [
                c
                for c in self.evidence
                if c not in found
                and c not in recalled
                and self._test.adjusted(self.evidence[c], self._among(c, found)) <= self._log_alpha
            ]
            if not passing:
                return found
            recalled.add(best := max(passing, key=lambda c: self.evidence[c].strength))
            self.parents += self.evidence[best].lags

    def _decide_lags(self, found: dict[Candidate, Evidence], own: Variables) -> None:
        """Drop each further lag of a source that fails Bonferroni's bound over all lags."""
        for candidate, evidence in found.items():
            lags = [*evidence.lags, *(v for v in own if v in candidate)] or candidate[:1]
            self.parents += [v for v in dict.fromkeys(lags) if v not in self.parents]
            log_p = self._test.adjusted(evidence, self._among(candidate, found))
            self.log_p |= dict.fromkeys(candidate, log_p)

        def is_one_of_several(lag: Candidate) -> bool:
            return sum(parent.name == lag[0].name for parent in self.parents) > 1

        among = max(self._count, 1)
        lags_held = [(v,) for c in found if len(c) > 1 for v in c if v in self.parents]
        doubtful = list(filter(is_one_of_several, lags_held))
        for lag, evidence in self._prune(doubtful, lambda *_: among, is_one_of_several)[0].items():
            if is_one_of_several(lag):
                self.log_p[lag[0]] = self._test.adjusted(evidence, among)

    def _prune(
        self,
        held: Sequence[Candidate],
        among: Callable[[Candidate, Collection[Candidate]], float],
        may_go: Callable[[Candidate], bool] = lambda _: True,
    ) -> tuple[dict[Candidate, Evidence], dict[Candidate, Evidence]]:
        """Drop the weakest that fails given the others, until none does. Return both sides."""
        found, dropped = dict[Candidate, Evidence](), dict[Candidate, Evidence]()
        held, required = list(held), set(self._problem.required)

        def log_p(candidate: Candidate) -> float:
            return self._test.adjusted(found[candidate], among(candidate, held))

        stale = list(held)
        while True:
            failing = [
                c
                for c in held
                if c in found and log_p(c) > self._log_alpha and not required & set(c) and may_go(c)
            ]
            # A drop seldom weakens the others, so only the weakest is tested again before the next.
            weakest = min(failing, key=lambda c: found[c].strength, default=None)
            if weakest is not None and weakest not in stale:
                held.remove(weakest)
                self.parents[:] = [parent for parent in self.parents if parent not in weakest]
                dropped[weakest] = found.pop(weakest)
                stale = [c for c in held if log_p(c) > _OVERWHELMING * self._log_alpha]
            elif stale:
                for c in [weakest] if weakest else list(stale):
                    found[c] = self._without(c).score([c])[0]
                    stale.remove(c)
            else:
                return found, dropped

    def _is_own(self, candidate: Candidate) -> bool:
        """Whether it is all of the target's past, which is then always tested."""
        return self._test.by_source and candidate[0].name == self._own

    def _share(self, candidate: Candidate) -> float:
        return OWN_SHARE if self._is_own(candidate) else 1

    def _among(self, candidate: Candidate, held: Collection[Candidate]) -> float:
        """Holm's factor: a candidate shares alpha with those that are not held."""
        others = sum(self._share(c) for c in held if c != candidate)
        return (self._all_shares - others) / self._share(candidate)

    def _without(self, candidate: Candidate) -> Conditioned:
        """Condition on the other parents. The one that it was found with comes last."""
        partners = [self._partners.get(variable) for variable in candidate]
        others = [parent for parent in self.parents if parent not in candidate]
        return self._test.condition(
            self._target, sorted(others, key=partners.__contains__), candidate
        )

    def _swap(self, found: Collection[Candidate], swapped: set[LaggedVariable]) -> bool:
        """Replace one source, at all its lags, by a rival that fits better, if any has one."""
        names = {parent.name for parent in self.parents} | {self._own}
        free = [v for v in self._free if v.name not in names and v not in swapped]
        for candidate in found if self._test.by_source else ():
            kept = tuple(variable for variable in candidate if variable in self.parents)
            fixed = any(v in self._problem.required or v in self._partners for v in kept)
            if fixed or not kept or kept[0].name == self._own or kept[0] in swapped:
                continue
            fitted = self._without(candidate)
            rival, among = fitted.rival(kept, free), self._among(candidate, found)
            if rival and self._test.adjusted(fitted.score([(rival,)])[0], among) <= self._log_alpha:
                self.parents[self.parents.index(kept[0])] = rival
                self.parents[:] = [parent for parent in self.parents if parent not in kept]
                swapped |= {*kept, rival}
                return True
        return False


def plainly_beyond(test: Test, problem: Problem, parents: Variables) -> Variables:
    """Return a lag past the last at which another variable tells of the target, if one is plain."""
    pool, lags = problem.pool, problem.lags
    looked = np.ones(len(pool), bool)
    for name, lag in [*problem.barred, (problem.target.name, lags.every[-1])]:
        if lag == lags.every[-1] and name in pool.places and not isinstance(name, Driver):
            looked[pool.places[name]] = False
    if not (count := int(looked.sum())):
        return ()
    fitted, level = test.condition([problem.target], parents), math.log(LEAST_ALPHA)
    free = looked[:, None].repeat(len(lags.beyond), axis=1)
    for evidence in fitted.score(fitted.further(pool, lags.beyond, free, -level / 2)):
        if test.adjusted(evidence, count) <= level:
            return evidence.lags[:1]
    return ()
