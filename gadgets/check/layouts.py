"""All of a gadget's layouts, held as a product so that even 2^100 of them can be questioned exactly."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import prod

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.report import Layout
from minesmith.gadgets.check.surroundings import Constraints, Scene, check_time, in_reading_order, row_text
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
    def __init__(self, scene: Scene, deadline: float) -> None:
        self.scene, self._deadline = scene, deadline
        self.rows: dict[Row, RowLayouts] = {}
        # False if some group's patterns were cut short. Faults found are then real, but others may be missed.
        self.complete = True
        ports, progress = [port.cell for port in scene.gadget.ports], Progress("checking")
        with Constraints(scene, scene.numbers, deadline) as constraints:
            bases = {tuple(int(c in base) for c in ports): base for base in constraints.patterns(ports)}
            for row in sorted(bases):
                fixed, groups = constraints.fixing(row), {}
                for group in _groups(scene, constraints.varying(bases[row], scene.covered, fixed)):
                    patterns = constraints.patterns(in_reading_order(group), fixed)
                    groups[group] = [layout & group for layout in islice(patterns, MAX_PATTERNS)]
                    self.complete &= next(patterns, None) is None
                self.rows[row] = RowLayouts(bases[row], groups)
                progress.update(f"{len(self.rows):,} of {len(bases):,} rows")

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

    def disagreement(self, cell: Cell, other: Cell, opposite: bool) -> Layout | None:
        """A layout in which two cells are not equal, or not opposite."""
        if cell == other:
            return next((row.base for row in self.rows.values() if opposite), None)
        sums = self.sums((cell, other))
        return next((layout for total, layout in sums.items() if (total == 1) != opposite), None)

    def caption(self, layout: Layout) -> str:
        return row_text(
            self.scene.gadget, tuple(int(port.cell in layout) for port in self.scene.gadget.ports)
        )


def _groups(scene: Scene, loose: set[Cell]) -> Iterator[frozenset[Cell]]:
    """Loose cells, joined where they touch one number, or numbers that count the same unseen cell."""
    left = loose.union(scene.unseen)

    def linked(cell: Cell) -> Iterable[Cell]:
        numbers = (near for near in scene.grid.neighbours(cell) if near in scene.numbers)
        return left.intersection(near for number in numbers for near in scene.grid.neighbours(number))

    for start in in_reading_order(loose):
        if start in left:
            group = [start]
            left.remove(start)
            for cell in group:
                reached = linked(cell)
                left.difference_update(reached)
                group.extend(reached)
            yield frozenset(loose.intersection(group))
