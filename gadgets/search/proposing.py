"""The CEGAR loop: SAT proposes a picture, and each layout of it that is no row gives new clauses.

Such a layout comes of a *swap*: a set of cells with their values in a row, which can be inverted without any
clue or ban noticing.
"""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from minesmith.gadgets.check.theorems import SELF_EVIDENT
from minesmith.gadgets.search.clue_clauses import implying
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.sites import Candidate, Demands, Site, varying
from minesmith.grids.constraint import Constraint, all_patterns
from minesmith.grids.grid import Cell
from minesmith.support import sat
from minesmith.support.cardinality import FALSE, TRUE, Clauses
from minesmith.support.progress import Progress

# Work is counted in the solver's conflicts. A search's first try gets this much, a few seconds.
FIRST_WORK = 20_000
# Making clauses, and a refinement, take about as long as so many.
_CLAUSES_A_CONFLICT = 20
_WORK_A_ROUND = 100
# A slice of the search is not interrupted, but a long one is more efficient.
_LEAST_SLICE, _MOST_SLICE = 1000, 20_000
_QUIET_SECONDS = 8

_Swap = Mapping[Cell, bool]
# For each cell that may hold a mine, the literal that it has its value in one row.
_Agreement = Mapping[Cell, int]


class Effort(NamedTuple):
    """One try at a search: its work, or None for no limit, and the seed that orders its clauses."""

    work: int | None
    seed: int = 0
    # How many swaps of each row a round rules out.
    swaps: int = 1


class Proposer:
    """Finds pictures on a site until its work is spent. Callers may add to its encoding and its refiners.

    At the `deadline`, a time of `time.time()`, it raises TimeoutError. Nothing else depends on the clock.
    """

    def __init__(self, site: Site, demands: Demands, effort: Effort, deadline: float) -> None:
        self._effort, self._deadline = effort, deadline
        self.encoding = Encoding(site, demands)
        self.strays = StrayLayouts(self.encoding, effort.swaps)
        # Each adds clauses against a candidate's faults, and says whether it has any.
        self.refiners: list[Callable[[Candidate], bool]] = [self.strays.refine]
        self.work = 0
        # Whether its last search ended for lack of work, and so refuted nothing.
        self.is_spent = False
        self._solver = sat.new_solver()
        self._clauses: list[list[int]] = []
        self._progress = Progress("  in a long search", _QUIET_SECONDS)

    def __enter__(self) -> "Proposer":
        return self

    def __exit__(self, *_: object) -> None:
        # Ctrl-C would be lost if it came while the garbage collector freed the solver.
        self._solver.delete()

    def find(self, assumptions: Sequence[int] = ()) -> Candidate | None:
        if not self._clauses:
            self._take_clauses(self._effort.seed)
        self.is_spent = False
        while self._effort.work is None or self.work < self._effort.work:
            proposed = self._propose(assumptions)
            if proposed is False:
                return None
            if proposed:
                self.work += _WORK_A_ROUND
                candidate = self.encoding.solution(set(self._solver.get_model()))
                faults = [refine(candidate) for refine in self.refiners]
                if not any(faults):
                    return candidate
        self.is_spent = True
        return None

    def _take_clauses(self, seed: int = 0) -> None:
        clauses = self.encoding.clauses.take()
        if seed:
            random.Random(seed).shuffle(clauses)
        self._solver.append_formula(clauses)
        self._clauses += clauses
        self.work += len(clauses) // _CLAUSES_A_CONFLICT

    def _propose(self, assumptions: Sequence[int]) -> bool | None:
        if time.time() > self._deadline:
            raise TimeoutError
        self._progress.update(f"{self.work:,} conflicts")
        self._take_clauses()
        limit = self._effort.work
        conflicts = _MOST_SLICE if limit is None else min(max(limit // 8, _LEAST_SLICE), _MOST_SLICE)
        before = self._solver.accum_stats()["conflicts"]
        proposed = sat.solve(self._solver, assumptions, deadline=0.0, conflicts=conflicts)
        self.work += self._solver.accum_stats()["conflicts"] - before
        return proposed

    def exclude(self, solution: Candidate) -> None:
        """Let no later solution have just these values on the cells that vary in this one."""
        cells = sorted(varying(solution.layouts) or self.encoding.site.free)
        self.encoding.clauses.add(*(-literal for literal in self.literals_of(solution, cells)))

    def literals_of(self, solution: Candidate, cells: Sequence[Cell]) -> list[int]:
        """Those which say that some cells are as in a solution."""
        pairs = product(cells, enumerate(solution.layouts))
        return [self.encoding.mine(cell, row, cell in mines) for cell, (row, mines) in pairs]

    def is_refuted(self) -> bool:
        """Whether a separate checker accepts a refutation of the clauses so far, found with as much work."""
        limit = self._effort.work
        return sat.has_checked_refutation(self._clauses, limit and 4 * limit, self._deadline)

    def fewest(self, most: int) -> Candidate | None:
        """The solution with the fewest cells in use that is found, if there is one with at most so many."""
        site, best = self.encoding.site, None
        while most >= 0 and (found := self.find([self.encoding.at_most(most)])):
            best, most = found, found.cells_used(site.room, site.setting.background) - 1
        return best


class StrayLayouts:
    """Adds clauses against the stray layouts of an encoding's candidates: so many swaps a row and round."""

    def __init__(self, encoding: Encoding, swaps: int) -> None:
        self._encoding, self._swaps = encoding, swaps
        self._site, self._rule = encoding.site, encoding.rule
        self._watching = {cell: index for index, cell in enumerate(self._site.watched)}
        self._bans: dict[Cell, list[Constraint]] = defaultdict(list)
        for ban in self._site.bans:
            for cell in ban.cells:
                self._bans[cell].append(ban)

    def refine(self, candidate: Candidate) -> bool:
        """Whether the candidate has a stray layout, or one that leaves a tie loose."""
        clauses, unknown = self._constraints(candidate)
        agreements = [
            {cell: variable if cell in mines else -variable for cell, variable in unknown.items()}
            for mines in candidate.layouts
        ]
        own = [cell for cell in self._site.own if cell in unknown]
        differences = [[-agree[cell] for cell in own] or [FALSE] for agree in agreements]
        with sat.new_solver([*clauses, *differences]) as solver:
            if has_strays := bool(sat.solve(solver)):
                self._rule_out_strays(solver, agreements)
        return self._tighten_ties(clauses, agreements, candidate.covered) or has_strays

    def _constraints(self, candidate: Candidate) -> tuple[list[list[int]], dict[Cell, int]]:
        """A candidate's clues and bans as clauses, and each cell's variable. Given flags have none."""
        rule = self._rule
        clauses = Clauses()
        mines = candidate.layouts[0]
        closed = mines | candidate.covered
        given = set() if SELF_EVIDENT in self._encoding.properties else mines - candidate.covered
        never = candidate.covered.difference(*candidate.layouts)
        cells = [cell for cell in self._encoding.mines if cell in closed and cell not in given]
        unknown = {cell: clauses.variable() for cell in sorted(cells, key=never.__contains__)}

        def demand(constraint: Constraint) -> None:
            rest = constraint.given({cell: cell in given for cell in constraint.cells if cell not in unknown})
            for clause in rest.clauses([unknown[cell] for cell in rest.cells]):
                clauses.add(*clause)

        for cell in self._site.watched:
            if cell not in closed and (seen := [near for near in rule.sees(cell) if near in unknown]):
                if rule.counts_neighbours:
                    clauses.exactly([unknown[near] for near in seen], len(mines.intersection(seen)))
                else:
                    demand(rule.clue(cell, min(rule.shows(cell, mines))))
        for ban in self._site.bans:
            if any(cell in unknown for cell in ban.cells):
                demand(ban)
        return clauses.take(), unknown

    def _rule_out_strays(self, solver: Any, agreements: Sequence[_Agreement]) -> None:
        for _ in range(self._swaps):
            swaps = [_least_swap(solver, agree) for agree in agreements]
            for agree, swap in zip(agreements, swaps, strict=True):
                self.rule_out(swap)
                solver.add_clause([agree[cell] for cell in swap])
            if not sat.solve(solver):
                return

    def _tighten_ties(
        self, clauses: list[list[int]], agreements: Sequence[_Agreement], covered: frozenset[Cell]
    ) -> bool:
        """Whether the clues let all covered cells of a tie disagree with the row. If so, rule that out."""
        encoding, is_loose = self._encoding, False
        with sat.new_solver(clauses if self._site.ties else ()) as solver:
            for tie, agree in product(self._site.ties, agreements):
                against = [agree[cell] for cell in self._site.own if cell in agree]
                against += [-agree[cell] for cell in tie if cell in covered]
                if sat.solve(solver, against):
                    is_loose, swap = True, _least_swap(solver, agree, against)
                    others = [encoding.is_covered(cell) for cell in tie if cell not in swap]
                    for escapes in self._escapes(swap).values():
                        encoding.clauses.add(*escapes, *others)
        return is_loose

    def rule_out(self, swap: _Swap) -> None:
        """No row may allow this swap, unless it gives just another row."""
        clauses, mine = self._encoding.clauses, self._encoding.mine
        for row, escapes in self._escapes(swap).items():
            if (other := self._row_after(row, swap)) is None:
                clauses.add(*escapes)
                continue
            for cell in self._site.own:
                clauses.equate(mine(cell, row), mine(cell, other, cell not in swap), escapes)

    def _row_after(self, row: int, swap: _Swap) -> int | None:
        """The other row whose ports a row would have after a swap, if there is one."""
        rows, stubs = self._encoding.rows, self._site.stubs
        if not stubs:
            # An endless wire has two rows, and no port by which to tell them.
            return 1 - row
        values = tuple(value ^ (stub.mouth in swap) for value, stub in zip(rows[row], stubs, strict=True))
        return rows.index(values) if values in rows and values != rows[row] else None

    def _escapes(self, swap: _Swap) -> dict[int, list[int]]:
        """For each row, literals of which one is true if the row does not allow the swap."""
        encoding, clauses = self._encoding, self._encoding.clauses
        given = [encoding.is_given(cell) for cell in swap]
        noticing = list(self._noticing(swap))
        escapes = {}
        for row in range(len(encoding.rows)):
            differs = [encoding.mine(cell, row, not mine) for cell, mine in swap.items()]
            if TRUE not in differs:
                noticed = []
                for applies, cells, table in noticing:
                    literals = [encoding.mine(cell, row) for cell in cells]
                    noticed.append(clauses.all_of([applies, implying(clauses, table, literals)]))
                escapes[row] = [*given, *noticed, *differs]
        return escapes

    def _noticing(self, swap: _Swap) -> Iterator[tuple[int, Sequence[Cell], int]]:
        """For each clue and ban: a literal that it is there, and other cells' table of when it notices."""
        watchers = {cell for one in swap for cell in self._rule.seen_by(one) if cell in self._watching}
        for cell in sorted(watchers.difference(swap), key=self._watching.__getitem__):
            seen = self._rule.sees(cell)
            changed = sum(1 << index for index, one in enumerate(seen) if one in swap)
            mines = sum(1 << index for index, one in enumerate(seen) if swap.get(one))
            if table := self._encoding.circuit(cell).noticing(changed, mines):
                yield self._encoding.is_open(cell), [one for one in seen if one not in swap], table
        after = {cell: not mine for cell, mine in swap.items()}
        for ban in dict.fromkeys(ban for cell in swap for ban in self._bans[cell]):
            rest = ban.given(after)
            yield TRUE, rest.cells, all_patterns(len(rest.cells)) ^ rest.allowed


def _least_swap(solver: Any, agree: _Agreement, assumptions: Sequence[int] = ()) -> _Swap:
    """A minimal set of cells in which some model differs from a row."""
    sat.solve(solver, assumptions)
    model = set(solver.get_model())
    for literal in agree.values():
        if literal in model:
            continue
        kept = filter(model.__contains__, agree.values())
        if sat.solve(solver, [*assumptions, literal, *kept]):
            model = set(solver.get_model())
    return {cell: literal > 0 for cell, literal in agree.items() if literal not in model}
