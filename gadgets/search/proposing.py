"""The CEGAR loop: SAT proposes a picture, and each fault in it gives new clauses."""

import random
import time
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, Protocol

from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.sites import Candidate
from minesmith.support import sat
from minesmith.support.progress import Progress

# Work is counted in the solver's conflicts. A search's first try gets this much, a few seconds.
FIRST_WORK = 20_000
# The limit on changes round a cell with which searches are tried first. It loses few pictures.
MOST_CHANGES = 2
# Making clauses, and a refinement, take about as long as so many.
_CLAUSES_A_CONFLICT = 20
_WORK_A_ROUND = 100
_LEAST_SLICE, _MOST_SLICE = 1000, 20_000
_QUIET_SECONDS = 8


class Effort(NamedTuple):
    """One try at a search: its work, or None for no limit, and the seed that orders its clauses."""

    work: int | None
    seed: int = 0


class Refiner(Protocol):
    def refine(self, candidate: Candidate) -> bool:
        """Add clauses against a candidate's faults to the encoding. True if it has any."""


class Proposer:
    """Finds solutions of an encoding that pass all refiners, until its work is spent.

    At the `deadline`, a time of `time.time()`, it raises TimeoutError. Nothing else depends on the clock.
    """

    def __init__(
        self, encoding: Encoding, refiners: Sequence[Refiner], effort: Effort, deadline: float
    ) -> None:
        self._encoding, self._refiners, self._limit, self._deadline = (
            encoding,
            refiners,
            effort.work,
            deadline,
        )
        # A slice of the search is not interrupted, but a long one is more efficient.
        self._slice = (
            _MOST_SLICE if effort.work is None else min(max(effort.work // 8, _LEAST_SLICE), _MOST_SLICE)
        )
        self._progress = Progress("  in a long search", _QUIET_SECONDS)
        clauses = encoding.clauses.take()
        if effort.seed:
            random.Random(effort.seed).shuffle(clauses)
        self.work = len(clauses) // _CLAUSES_A_CONFLICT
        self._solver, self._is_spent = sat.new_solver(clauses), False
        self._clauses = clauses

    def __enter__(self) -> "Proposer":
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    @property
    def is_spent(self) -> bool:
        """Whether its last search ended for lack of work, and so refuted nothing."""
        return self._is_spent

    def find(self, assumptions: Sequence[int] = ()) -> Candidate | None:
        self._is_spent = False
        while self._limit is None or self.work < self._limit:
            proposed = self._propose(assumptions)
            if proposed is False:
                return None
            if proposed:
                self.work += _WORK_A_ROUND
                candidate = self._encoding.solution(set(self._solver.get_model()))
                faults = [refiner.refine(candidate) for refiner in self._refiners]
                if not any(faults):
                    return candidate
        self._is_spent = True
        return None

    def _propose(self, assumptions: Sequence[int]) -> bool | None:
        if time.time() > self._deadline:
            raise TimeoutError
        self._progress.update(f"{self.work:,} conflicts")
        clauses, before = self._encoding.clauses.take(), self._solver.accum_stats()["conflicts"]
        self._solver.append_formula(clauses)
        self._clauses += clauses
        proposed = sat.solve(self._solver, assumptions, deadline=0.0, conflicts=self._slice)
        self.work += self._solver.accum_stats()["conflicts"] - before + len(clauses) // _CLAUSES_A_CONFLICT
        return proposed

    def exclude(self, solution: Candidate) -> None:
        """Let no later solution have just these values on the cells that vary in this one."""
        encoding, layouts = self._encoding, [*map(set, solution.layouts)]
        varying = sorted(set.union(*layouts) - set.intersection(*layouts) or encoding.site.free)
        pairs = product(varying, enumerate(layouts))
        encoding.clauses.add(
            *(encoding.mine(cell, row) * (-1 if cell in mines else 1) for cell, (row, mines) in pairs)
        )

    def is_refuted(self) -> bool:
        """Whether a separate checker accepts a refutation of the clauses so far, found with as much work."""
        return sat.has_checked_refutation(self._clauses, self._limit and 4 * self._limit, self._deadline)

    def fewest(self, most: int) -> Candidate | None:
        """The solution with the fewest cells in use that is found, if there is one with at most so many."""
        site, best = self._encoding.site, None
        while most >= 0 and (found := self.find([self._encoding.at_most(most)])):
            best, most = found, found.cells_used(site.room, site.setting.background) - 1
        return best
