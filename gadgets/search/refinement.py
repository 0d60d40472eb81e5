"""The refinement step of CEGAR: find a layout of a candidate that is no row, and rule out its cause.

A *swap* is a set of cells with their values in a row, which can be inverted without any clue or ban noticing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from minesmith.gadgets.check.theorems import SELF_EVIDENT
from minesmith.gadgets.search.clue_clauses import implying
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.sites import Candidate
from minesmith.grids.constraint import Constraint, all_patterns
from minesmith.grids.grid import Cell
from minesmith.support import sat
from minesmith.support.cardinality import FALSE, TRUE, Clauses

_Swap = Mapping[Cell, bool]
# For each cell that may hold a mine, the literal that it has its value in one row.
_Agreement = Mapping[Cell, int]


class StrayLayouts:
    """Adds clauses against the stray layouts of an encoding's candidates: so many swaps a row and round."""

    def __init__(self, encoding: Encoding, swaps_a_round: int = 1) -> None:
        self._encoding, self._site, self._rule = encoding, encoding.site, encoding.rule
        self._swaps_a_round = swaps_a_round
        self._watching = {cell: index for index, cell in enumerate(self._site.watched)}
        self._bans: dict[Cell, list[Constraint]] = defaultdict(list)
        for ban in self._site.bans:
            for cell in ban.cells:
                self._bans[cell].append(ban)

    def refine(self, candidate: Candidate) -> bool:
        """Whether the candidate has a stray layout, or one that leaves a tie loose."""
        layouts = [*map(set, candidate.layouts)]
        clauses, agreements = self._constraints(layouts, set(candidate.covered))
        own = [cell for cell in self._site.own if cell in agreements[0]]
        differences = [[-agree[cell] for cell in own] or [FALSE] for agree in agreements]
        with sat.new_solver([*clauses, *differences]) as solver:
            if has_strays := bool(sat.solve(solver)):
                self._rule_out_strays(solver, layouts, agreements)
        covered = {*candidate.covered, *(set.union(*layouts) - set.intersection(*layouts))}
        return self._tighten_ties(clauses, layouts, agreements, covered) or has_strays

    def _constraints(
        self, layouts: Sequence[set[Cell]], covered: set[Cell]
    ) -> tuple[list[list[int]], list[_Agreement]]:
        """A candidate's clues and bans as clauses. Flags are unknown unless they are given."""
        encoding, rule, clauses = self._encoding, self._rule, Clauses()
        ever = set.union(*layouts)
        closed = covered | ever
        flags_are_given = SELF_EVIDENT not in encoding.demands.properties
        given = set.intersection(*layouts) - covered if flags_are_given else set()
        cells = [cell for cell in encoding.mines if cell in closed and cell not in given]
        unknown = {cell: clauses.variable() for cell in sorted(cells, key=(closed - ever).__contains__)}

        def demand(constraint: Constraint) -> None:
            rest = constraint.given({cell: cell in given for cell in constraint.cells if cell not in unknown})
            for clause in rest.clauses([unknown[cell] for cell in rest.cells]):
                clauses.add(*clause)

        for cell in self._site.watched:
            if cell not in closed and (seen := [near for near in rule.sees(cell) if near in unknown]):
                if rule.counts_neighbours:
                    clauses.exactly([unknown[near] for near in seen], len(layouts[0].intersection(seen)))
                else:
                    demand(rule.clue(cell, min(rule.shows(cell, layouts[0]))))
        for ban in self._site.bans:
            if any(cell in unknown for cell in ban.cells):
                demand(ban)
        return clauses.take(), [{c: v if c in mines else -v for c, v in unknown.items()} for mines in layouts]

    def _rule_out_strays(
        self, solver: Any, layouts: Sequence[set[Cell]], agreements: Sequence[_Agreement]
    ) -> None:
        for _ in range(self._swaps_a_round):
            swaps = [_least_change(solver, agree) for agree in agreements]
            for mines, agree, cells in zip(layouts, agreements, swaps, strict=True):
                self.rule_out({cell: cell in mines for cell in cells})
                solver.add_clause([agree[cell] for cell in cells])
            if not sat.solve(solver):
                return

    def _tighten_ties(
        self,
        clauses: list[list[int]],
        layouts: Sequence[set[Cell]],
        agreements: Sequence[_Agreement],
        covered: set[Cell],
    ) -> bool:
        """Whether the clues let all covered cells of a tie disagree with the row. If so, rule that out."""
        encoding, is_loose = self._encoding, False
        with sat.new_solver(clauses if self._site.ties else ()) as solver:
            for tie in self._site.ties:
                for mines, agree in zip(layouts, agreements, strict=True):
                    against = [agree[cell] for cell in self._site.own if cell in agree]
                    against += [-agree[cell] for cell in tie if cell in covered]
                    if sat.solve(solver, against):
                        is_loose, swap = True, {c: c in mines for c in _least_change(solver, agree, against)}
                        others = [encoding.is_covered(cell) for cell in tie if cell not in swap]
                        for escapes in self._escapes(swap).values():
                            encoding.clauses.add(*escapes, *others)
        return is_loose

    def rule_out_lone_swaps(self) -> None:
        """Rule out at once that one cell which may be covered is inverted alone. That spares rounds."""
        for cell, mine in product(filter(self._site.free.get, self._site.free), (False, True)):
            self.rule_out({cell: mine})

    def rule_out(self, swap: _Swap) -> None:
        """No row may allow this swap, unless it gives just another row."""
        encoding = self._encoding
        rows = [(escapes, row, self._row_after(row, swap)) for row, escapes in self._escapes(swap).items()]
        for escapes, row, other in rows:
            if other is None:
                encoding.clauses.add(*escapes)
                continue
            for cell in self._site.own:
                here, there = (
                    encoding.mine(cell, row),
                    encoding.mine(cell, other) * (-1 if cell in swap else 1),
                )
                encoding.clauses.add(*escapes, -here, there)
                encoding.clauses.add(*escapes, here, -there)

    def _row_after(self, row: int, swapped: Collection[Cell]) -> int | None:
        """The other row whose ports a row would have with these cells inverted, if there is one."""
        rows, stubs = self._encoding.rows, self._site.stubs
        if not stubs:
            # An endless wire has two rows, and no port by which to tell them.
            return 1 - row
        values = tuple(value ^ (stub.mouth in swapped) for value, stub in zip(rows[row], stubs, strict=True))
        return rows.index(values) if values in rows and values != rows[row] else None

    def _escapes(self, swap: _Swap) -> dict[int, list[int]]:
        """For each row, literals of which one is true if the row does not allow the swap."""
        encoding = self._encoding
        given = [*map(encoding.is_given, swap)]
        clues, bans = self._clues_noticing(swap), self._bans_noticing(swap)
        escapes = {}
        for row in range(len(encoding.rows)):
            differs = [encoding.mine(cell, row) * (-1 if mine else 1) for cell, mine in swap.items()]
            if TRUE not in differs:
                by_clue = [
                    encoding.clauses.all_of([encoding.is_open(cell), self._in_row(when, row)])
                    for cell, when in clues
                ]
                escapes[row] = [*given, *by_clue, *(self._in_row(when, row) for when in bans), *differs]
        return escapes

    def _in_row(self, condition: Constraint, row: int) -> int:
        literals = [self._encoding.mine(cell, row) for cell in condition.cells]
        return implying(self._encoding.clauses, condition.allowed, literals)

    def _clues_noticing(self, swap: _Swap) -> list[tuple[Cell, Constraint]]:
        """The cells whose clues could notice a swap, each with the patterns round it in which it would."""
        watchers = {cell for one in swap for cell in self._rule.seen_by(one) if cell in self._watching}
        noticing = []
        for cell in sorted(watchers.difference(swap), key=self._watching.__getitem__):
            seen = self._rule.sees(cell)
            changed = sum(1 << index for index, one in enumerate(seen) if one in swap)
            mines = sum(1 << index for index, one in enumerate(seen) if swap.get(one))
            if table := self._encoding.circuit(cell).noticing(changed, mines):
                noticing.append((cell, _condition([one for one in seen if one not in swap], table)))
        return noticing

    def _bans_noticing(self, swap: _Swap) -> list[Constraint]:
        """For each ban that a swap could break, the patterns of its other cells in which it would."""
        after = {cell: not mine for cell, mine in swap.items()}
        rests = (ban.given(after) for ban in dict.fromkeys(b for cell in swap for b in self._bans[cell]))
        return [
            _condition(rest.cells, all_patterns(len(rest.cells)) ^ rest.allowed)
            for rest in rests
            if not rest.is_trivial
        ]


def _condition(cells: Iterable[Cell], table: int) -> Constraint:
    """A constraint, on no cell if it always holds."""
    condition = Constraint(tuple(cells), table)
    return Constraint((), 1) if condition.is_trivial else condition


def _least_change(solver: Any, agree: _Agreement, assumptions: Sequence[int] = ()) -> list[Cell]:
    """A minimal set of cells in which some model differs from a row."""
    sat.solve(solver, assumptions)
    model = set(solver.get_model())
    for literal in agree.values():
        if literal in model:
            continue
        if sat.solve(solver, [*assumptions, literal, *(k for k in agree.values() if k in model)]):
            model = set(solver.get_model())
    return [cell for cell, literal in agree.items() if literal not in model]
