"""All of a gadget's layouts, held as a product so that even 2^100 of them can be questioned exactly."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import prod

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.constraints import GadgetConstraints, check_time
from minesmith.gadgets.check.embedding import Embedding, in_reading_order, row_text
from minesmith.gadgets.check.report import Counterexample, GadgetCheck, Layout
from minesmith.grids.tiling import Cell
from minesmith.support.progress import Progress

# A group of loose cells with more patterns than this is not listed to the end.
MAX_PATTERNS = 5_000


@dataclass(frozen=True)
class RowLayouts:
    """The layouts with one row's values at the ports.

    The *loose* cells, which the row does not decide, fall into groups that share no number. A layout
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

    def sums(self, cells: Collection[Cell], safe: Cell | None = None) -> dict[int, Layout]:
        """Each number of mines that a few cells can hold while `safe` has none, with a layout for it."""
        found = {len(self.base.intersection(cells)): self.base}
        for group in dict.fromkeys(filter(None, map(self._group_of.get, (*cells, safe)))):
            shared = group.intersection(cells)
            before = len(self.base & shared)
            changes = {
                len(mines & shared) - before: mines for mines in self.groups[group] if safe not in mines
            }
            found = {
                total + change: layout - group | mines
                for total, layout in found.items()
                for change, mines in changes.items()
            }
        return {total: layout for total, layout in found.items() if safe not in layout}


class Layouts:
    """A gadget's layouts by row, on the claim that its flags are mines and its wires follow their ports."""

    def __init__(self, embedding: Embedding, deadline: float) -> None:
        self.embedding, self._deadline = embedding, deadline
        self.rows: dict[Row, RowLayouts] = {}
        # The cells of groups whose patterns were cut short. Faults found are real, but others may be missed.
        self._unlisted: set[Cell] = set()
        ports, progress = [port.cell for port in embedding.gadget.ports], Progress("checking")
        with GadgetConstraints(embedding, embedding.numbers, deadline) as constraints:
            constraints.assume_claims()
            bases = {tuple(int(c in base) for c in ports): base for base in constraints.patterns(ports)}
            for row in sorted(bases):
                fixed, groups = constraints.fixing(row), {}
                for group in _groups(embedding, constraints.varying(bases[row], embedding.covered, fixed)):
                    patterns = constraints.patterns(in_reading_order(group), fixed)
                    groups[group] = [layout & group for layout in islice(patterns, MAX_PATTERNS)]
                    if next(patterns, None) is not None:
                        self._unlisted |= group
                self.rows[row] = RowLayouts(bases[row], groups)
                progress.update(f"{len(self.rows):,} of {len(bases):,} rows")

    @property
    def complete(self) -> bool:
        """Whether every group's patterns were listed to the end."""
        return not self._unlisted

    @property
    def count(self) -> int:
        return sum(row.count for row in self.rows.values())

    def sums(self, cells: Collection[Cell], safe: Cell | None = None) -> dict[int, Layout]:
        """`RowLayouts.sums` over all rows."""
        check_time(self._deadline)
        found: dict[int, Layout] = {}
        for row in self.rows.values():
            found = row.sums(cells, safe) | found
        return found

    def shown_by(self, cell: Cell) -> dict[int, Layout]:
        """Each number that a cell can show, with a layout for it."""
        return self.sums(self.embedding.grid.neighbours(cell), safe=cell)

    def constant_numbers(self, cells: Iterable[Cell]) -> dict[Cell, int]:
        """The numbers of those of these cells that are sure to show the same in every layout."""
        neighbours, doubtful = self.embedding.grid.neighbours, self._unlisted | self.embedding.unknown
        shown = {cell: self.shown_by(cell) for cell in cells if doubtful.isdisjoint(neighbours(cell))}
        return {cell: min(numbers) for cell, numbers in shown.items() if len(numbers) == 1}

    @cached_property
    def field_numbers(self) -> dict[Cell, int]:
        """The numbers that a board shows round the picture, beside its flags and its wires."""
        embedding = self.embedding
        near = embedding.outside([*embedding.gadget.flags, *embedding.onward])
        return self.constant_numbers(
            cell for cell in in_reading_order(near - embedding.unknown) if embedding.field.holds(*cell)
        )

    def disagreement(self, cell: Cell, other: Cell, opposite: bool) -> Layout | None:
        """A layout in which two cells are not equal, or not opposite."""
        if cell == other:
            return next((row.base for row in self.rows.values() if opposite), None)
        sums = self.sums((cell, other))
        return next((layout for total, layout in sums.items() if (total == 1) != opposite), None)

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
    """Loose cells, joined where they touch one number, or numbers that count the same unknown cell."""
    if not loose:
        return []
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(in_reading_order(loose))
    graph.add_edges_from(
        (cell, near)
        for cell in loose | embedding.unknown
        for near in embedding.grid.neighbours(cell)
        if near in embedding.numbers
    )
    return [group for part in nx.connected_components(graph) if (group := frozenset(part & loose))]
