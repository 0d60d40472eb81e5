"""All of a gadget's layouts, held as a product so that even 2^100 of them can be questioned exactly."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, product, zip_longest
from math import prod
from typing import TypeVar

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.check.embedding import Embedding
from minesmith.gadgets.check.report import Counterexample, GadgetCheck
from minesmith.gadgets.check.solver import Layout, check_time
from minesmith.gadgets.gadget import Case, row_text
from minesmith.gadgets.motions import clusters
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.support.limits import check_limit
from minesmith.support.progress import Progress

Outcome = TypeVar("Outcome", bound=Hashable)

# A group of loose cells with more patterns than this is not listed to the end.
MAX_PATTERNS = 5_000
# The most layouts of one row that are taken one by one.
MAX_CASES = 256


@dataclass(frozen=True)
class RowLayouts:
    """The layouts with one row's values at the ports.

    The *loose* cells, which the row does not decide, fall into groups that share no constraint. A layout
    is `base` with any one pattern of mines for each group.
    """

    base: Layout
    groups: Mapping[frozenset[Cell], list[Layout]]

    @property
    def count(self) -> int:
        return prod(map(len, self.groups.values()))

    @cached_property
    def _group_of(self) -> dict[Cell | None, frozenset[Cell]]:
        return {cell: group for group in self.groups for cell in group}

    def extremes(self) -> list[Layout]:
        """A layout with the fewest mines, and one with the most."""
        steady = self.base.difference(*self.groups)
        return [steady.union(*(best(one, key=len) for one in self.groups.values())) for best in (min, max)]

    def outcomes(
        self, cells: Collection[Cell], judge: Callable[[Layout], Outcome], safe: Cell | None = None
    ) -> dict[Outcome, Layout]:
        """All that `judge` can make of the mines on a few cells while `safe` has none, each with a layout."""
        groups = list(dict.fromkeys(filter(None, map(self._group_of.get, (*cells, safe)))))
        if safe in self.base and safe not in self._group_of:
            return {}
        if not groups:
            return {judge(self.base): self.base}
        choices = [
            {mines.intersection(cells): mines for mines in self.groups[group] if safe not in mines}
            for group in groups
        ]
        seen, found = self.base.intersection(cells).difference(*groups), {}
        for choice in product(*(one.items() for one in choices)):
            if (outcome := judge(seen.union(*(part for part, _ in choice)))) not in found:
                found[outcome] = self.base.difference(*groups).union(*(mines for _, mines in choice))
        return found


class Layouts:
    """A gadget's layouts by row, on the claim that its flags are mines and its wires follow their ports."""

    def __init__(self, embedding: Embedding) -> None:
        self.embedding, self.gadget = embedding, embedding.gadget
        self.rows: dict[Row, RowLayouts] = {}
        # The cells of groups whose patterns were cut short. Faults found are real, but others may be missed.
        self.unlisted: set[Cell] = set()
        ports = [port.cell for port in self.gadget.ports]
        progress = Progress("checking")
        with embedding.solver() as solver:
            bases = {self.gadget.row_in(base): base for base in solver.patterns(ports)}
            for row in sorted(bases):
                fixed, groups = embedding.fixing(solver, row), {}
                for group in self._groups(solver.varying(bases[row], embedding.covered, fixed)):
                    patterns = solver.patterns(in_reading_order(group), fixed)
                    groups[group] = [layout & group for layout in islice(patterns, MAX_PATTERNS)]
                    if next(patterns, None) is not None:
                        self.unlisted |= group
                self.rows[row] = RowLayouts(bases[row], groups)
                progress.update(f"{len(self.rows):,} of {len(bases):,} rows")

    def _groups(self, loose: set[Cell]) -> list[frozenset[Cell]]:
        """Loose cells, joined where one constraint reads them, or constraints that read one unknown cell."""
        unsettled = loose.union(self.embedding.unknown)
        read = ([cell for cell in one.cells if cell in unsettled] for _, one in self.embedding.constraints)
        return [frozenset(part & loose) for part in clusters(loose, read)]

    @property
    def relation(self) -> Relation:
        return Relation(self.gadget.port_names, tuple(self.rows))

    @property
    def count(self) -> int:
        return sum(row.count for row in self.rows.values())

    def cases(self) -> tuple[Case, ...]:
        """Every layout, in order."""
        cases = []
        for row, found in self.rows.items():
            check_limit(found.count, MAX_CASES, f"layouts for a row of {self.gadget.name}")
            steady = found.base.intersection(self.gadget.covered).difference(*found.groups)
            layouts = (steady.union(*choice) for choice in product(*found.groups.values()))
            cases += [Case(row, mines) for mines in sorted(layouts, key=sorted)]
        return tuple(cases)

    def outcomes(
        self, cells: Collection[Cell], judge: Callable[[Layout], Outcome], safe: Cell | None = None
    ) -> dict[Outcome, Layout]:
        """`RowLayouts.outcomes` over all rows."""
        check_time(self.embedding.deadline)
        found: dict[Outcome, Layout] = {}
        for row in self.rows.values():
            found = row.outcomes(cells, judge, safe) | found
        return found

    def shown_by(self, cell: Cell) -> dict[frozenset[int], Layout]:
        """Each set of clues that a cell can have to choose from, with a layout for it."""
        rule = self.embedding.rule
        return self.outcomes(rule.sees(cell), partial(rule.shows, cell), safe=cell)

    def never_a_mine(self, cell: Cell) -> bool:
        return True not in self.outcomes([cell], lambda mines: cell in mines)

    def steady_clues(self, cells: Iterable[Cell]) -> dict[Cell, int]:
        """For each of these cells, the least clue that is sure to fit every layout, if there is one."""
        sees = self.embedding.rule.sees
        doubtful = self.unlisted.union(self.embedding.unknown)
        shown = {cell: [*self.shown_by(cell)] for cell in cells if doubtful.isdisjoint(sees(cell))}
        common = {cell: frozenset.intersection(*sets) for cell, sets in shown.items() if sets}
        return {cell: min(codes) for cell, codes in common.items() if codes}

    @cached_property
    def all_clues(self) -> dict[Cell, int]:
        """The gadget's clues, and those that a board shows round it."""
        return {**self.steady_clues(self.embedding.outer_cells), **self.embedding.numbers}

    def disagreement(self, cell: Cell, other: Cell, opposite: bool) -> Layout | None:
        """A layout in which two cells are not equal, or not opposite."""
        differs = self.outcomes((cell, other), lambda mines: (cell in mines) != (other in mines))
        return differs.get(not opposite)

    def fault(
        self,
        name: str,
        detail: str,
        cells: Iterable[Cell] = (),
        shown: Iterable[Layout] = (),
        notes: Iterable[str] = (),
    ) -> GadgetCheck:
        """A failed check, with the cells at fault and the layouts that show it. `notes` add to captions."""
        gadget, layouts = self.gadget, tuple(shown)
        rows = (row_text(gadget, gadget.row_in(one)) for one in layouts)
        captions = tuple(": ".join(filter(None, words)) for words in zip_longest(rows, notes))
        drawn = tuple(in_reading_order({cell for cell in cells if gadget.bounds.holds(*cell)}))
        return GadgetCheck(name, False, detail, Counterexample(drawn, layouts, captions))
