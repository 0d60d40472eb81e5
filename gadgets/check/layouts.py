"""All of a gadget's layouts, held as a product so that even 2^100 of them can be questioned exactly."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, product
from math import prod
from typing import TypeVar

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.check.constraints import Layout, check_time
from minesmith.gadgets.check.embedding import Embedding, in_reading_order, row_text
from minesmith.gadgets.check.report import Counterexample, GadgetCheck
from minesmith.gadgets.gadget import Case
from minesmith.grids.grid import Cell
from minesmith.support.progress import Progress

Outcome = TypeVar("Outcome", bound=Hashable)

# A group of loose cells with more patterns than this is not listed to the end.
MAX_PATTERNS = 5_000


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

    def each(self) -> Iterator[Layout]:
        steady = self.base.difference(*self.groups)
        return (steady.union(*choice) for choice in product(*self.groups.values()))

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

    def __init__(self, embedding: Embedding, deadline: float) -> None:
        self.embedding, self.deadline = embedding, deadline
        self.rows: dict[Row, RowLayouts] = {}
        # The cells of groups whose patterns were cut short. Faults found are real, but others may be missed.
        self._unlisted: set[Cell] = set()
        ports, progress = [port.cell for port in embedding.gadget.ports], Progress("checking")
        with embedding.solver(deadline) as solver:
            bases = {tuple(int(c in base) for c in ports): base for base in solver.patterns(ports)}
            for row in sorted(bases):
                fixed, groups = embedding.fixing(solver, row), {}
                for group in _groups(embedding, solver.varying(bases[row], embedding.covered, fixed)):
                    patterns = solver.patterns(in_reading_order(group), fixed)
                    groups[group] = [layout & group for layout in islice(patterns, MAX_PATTERNS)]
                    if next(patterns, None) is not None:
                        self._unlisted |= group
                self.rows[row] = RowLayouts(bases[row], groups)
                progress.update(f"{len(self.rows):,} of {len(bases):,} rows")

    @property
    def relation(self) -> Relation:
        return Relation(tuple(port.name for port in self.embedding.gadget.ports), tuple(self.rows))

    @property
    def complete(self) -> bool:
        """Whether every group's patterns were listed to the end."""
        return not self._unlisted

    @property
    def count(self) -> int:
        return sum(row.count for row in self.rows.values())

    def cases(self) -> tuple[Case, ...]:
        """Every layout, in order. Ask `count` first."""
        covered = self.embedding.covered
        cases = (
            Case(row, one.intersection(covered)) for row, found in self.rows.items() for one in found.each()
        )
        return tuple(sorted(cases, key=lambda case: (case.row, sorted(case.mines))))

    def outcomes(
        self, cells: Collection[Cell], judge: Callable[[Layout], Outcome], safe: Cell | None = None
    ) -> dict[Outcome, Layout]:
        """`RowLayouts.outcomes` over all rows."""
        check_time(self.deadline)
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
        sees, doubtful = self.embedding.rule.sees, self._unlisted.union(self.embedding.unknown)
        shown = {cell: [*self.shown_by(cell)] for cell in cells if doubtful.isdisjoint(sees(cell))}
        common = {cell: frozenset.intersection(*sets) for cell, sets in shown.items() if sets}
        return {cell: min(codes) for cell, codes in common.items() if codes}

    @cached_property
    def all_clues(self) -> dict[Cell, int]:
        """The gadget's clues, and those that a board shows round it."""
        return {**self.steady_clues(self.embedding.outer_cells), **self.embedding.numbers}

    def disagreement(self, cell: Cell, other: Cell, opposite: bool) -> Layout | None:
        """A layout in which two cells are not equal, or not opposite."""
        return self.outcomes((cell, other), lambda mines: (cell in mines) != (other in mines)).get(
            not opposite
        )

    def caption(self, layout: Layout) -> str:
        """The values of the ports in a layout."""
        gadget = self.embedding.gadget
        return row_text(gadget, tuple(int(port.cell in layout) for port in gadget.ports))

    def fault(
        self, name: str, detail: str, cells: Iterable[Cell] = (), shown: Sequence[Layout] = ()
    ) -> GadgetCheck:
        """A failed check, with the cells at fault and the layouts that show it."""
        example = Counterexample(
            self.embedding.drawn({*cells}), tuple(shown), tuple(map(self.caption, shown))
        )
        return GadgetCheck(name, False, detail, example)


def _groups(embedding: Embedding, loose: set[Cell]) -> list[frozenset[Cell]]:
    """Loose cells, joined where one constraint reads them, or constraints that read one unknown cell."""
    if not loose:
        return []
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(in_reading_order(loose))
    unsettled = loose.union(embedding.unknown)
    for _, constraint in embedding.constraints():
        nx.add_path(graph, [cell for cell in constraint.cells if cell in unsettled])
    return [group for part in nx.connected_components(graph) if (group := frozenset(part & loose))]
