"""The search for straight wires.

A wire is proved on an open strip, under the very condition that the composition lemma puts on a tile. On
a ring, two separate wires could pass for one.
"""

from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from minesmith.gadgets.motions import minus, motion, plus
from minesmith.gadgets.search.row_encoding import RowEncoding
from minesmith.grids.tiling import Cell
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.lemma import check_tile
from minesmith.tiles.search.axes import Axes, Strand, times, within
from minesmith.tiles.search.proposing import Proposer, Settings, count_used
from minesmith.tiles.search.runner import SearchResult
from minesmith.tiles.search.topology import colour
from minesmith.tiles.tile import wire_tile

# A wire that needs the number just beyond a tile's edge needs a collar of two steps.
_COLLARS = (1, 2)
_MOST_CHANGES = 2


class _WireEncoding(RowEncoding):
    """A strip in which every period has the same literals. Covered cells lie in a band of some width."""

    def __init__(
        self, axes: Axes, axis: int, step: Cell, width: int, collar: int, most_number: int | None
    ) -> None:
        super().__init__(axes.grid, ((0,), (1,)), most_number)
        band = [axes.cell(axis, along, across) for along in range(step[axis]) for across in range(width)]
        band = [cell for cell in band if not colour(self.grid, cell)]
        self.period = self._cross_section(axes, axis, step, within(self.grid, band))
        for cell in self.period:
            self.add_free_cell(cell, cell in band)
        periods = -(-axes.least_length(axis, collar) // step[axis])
        wide = self._cross_section(axes, axis, step, within(self.grid, band, 2))
        self.own = [plus(cell, times(n, step)) for n in range(periods) for cell in wide]
        picture = within(self.grid, self.own, collar)
        self.watched = sorted(cell for cell in picture if picture.issuperset(self.grid.neighbours(cell)))
        for cell in sorted(within(self.grid, picture)):
            first = minus(cell, times(axes.place(cell)[axis] // step[axis], step))
            if first in self.period:
                self.mines[cell], self.open[cell] = self.mines[first], self.open[first]
        self.keep_silent(wide, _MOST_CHANGES)
        self.keep_numbers_low(wide)
        self.count_mines(band, (0,))
        beyond = sorted(picture.intersection(self.mines).difference(self.own))
        for is_before in (True, False):
            self._see_one_of([cell for cell in beyond if (axes.place(cell)[axis] < 0) == is_before])

    @staticmethod
    def _cross_section(axes: Axes, axis: int, step: Cell, cells: Collection[Cell]) -> list[Cell]:
        """The cells moved by whole periods into the first one."""
        return sorted({minus(c, times(axes.place(c)[axis] // step[axis], step)) for c in cells})

    def _see_one_of(self, cells: list[Cell]) -> None:
        """Some usable number sees a covered cell among these, as it must to pass the level on."""
        watched = set(self.watched)
        pairs = [(cell, near) for cell in cells for near in self.grid.neighbours(cell) if near in watched]
        self.clauses.add(*(self.clauses.all_of([self.is_covered(c), self.is_open(n)]) for c, n in pairs))

    def row_after_swap(self, row: int, swapped: Collection[Cell]) -> int | None:
        return 1 - row


class WireSearch(NamedTuple):
    """A search for the wire of one period with the fewest flags and covered cells."""

    axes: Axes
    axis: int
    step: Cell
    widths: tuple[int, ...]
    work: int
    settings: Settings

    def key(self) -> object:
        grid = self.axes.grid
        return grid.period, grid.steps, self.axes.steps, *self[1:]

    def run(self, deadline: float) -> SearchResult:
        for collar, width in product(_COLLARS, self.widths):
            encoding = _WireEncoding(
                self.axes, self.axis, self.step, width, collar, self.settings.most_number
            )
            with Proposer(encoding, encoding.own, self.work, self.settings.seed, deadline) as proposer:
                if found := proposer.find():
                    fewer = proposer.fewest(encoding.period, count_used(found.layouts, encoding.period) - 1)
                    layouts = (
                        tuple(sorted(mines & set(encoding.period))) for mines in (fewer or found).layouts
                    )
                    return SearchResult(tuple(layouts), collar=collar)
        return SearchResult()

    def strand(self, result: SearchResult) -> Strand | None:
        """The wire in a result, unless it is a shorter one repeated or the lemma's checker refuses it."""
        if len(result.layouts) != 2 or set(result.layouts[0]) == set(result.layouts[1]):
            return None
        low, high = map(set, result.layouts)
        cells = {cell: None if cell in low & high else int(cell in high) for cell in sorted(low | high)}
        strand = Strand(self.step, cells, result.collar)
        frame = _frame_for_one(self.axes, self.axis, strand)
        is_new = frame.periods[self.axis].step == self.step
        return strand if is_new and not check_tile(wire_tile(frame, self.axis)) else None


def _frame_for_one(axes: Axes, axis: int, strand: Strand) -> TileFrame:
    """A frame in which to check one wire. A lone flag stands in for the other."""
    other = Strand(axes.steps[1 - axis], {(0, 0): None}, strand.collar)
    return axes.frame((other, strand) if axis else (strand, other), growth=len(strand.cells))


def turned_south(axes: Axes, strand: Strand) -> Strand | None:
    """An eastward wire's image under a symmetry of the grid that takes east to south, if there is one."""
    sound = (
        one for one in _images(axes, strand) if not check_tile(wire_tile(_frame_for_one(axes, 1, one), 1))
    )
    return next(sound, None)


def _images(axes: Axes, strand: Strand) -> Iterator[Strand]:
    """Mirror images come first, since they take a tile's corner to itself. Each is tried with every cut."""
    grid, south = axes.grid, axes.steps[1]
    for mirror, turns in product(reversed(grid.mirrors), range(grid.turns)):
        image = motion(grid, (0, 0), (0, 0), turns, mirror)
        step = image(strand.step) if image else (0, 0)
        if image and step[1] > 0 and step == times(step[1] // south[1], south):
            for slide in range(step[1] // south[1]):
                cells = {
                    plus(image(cell), times(slide, south)): level for cell, level in strand.cells.items()
                }
                yield Strand(step, cells, strand.collar)


def cost(axes: Axes, axis: int, strand: Strand) -> int:
    """How much a wire adds to its smallest tile: its length there, and its flags and covered cells."""
    periods = -(-axes.least_length(axis, strand.collar) // strand.step[axis])
    return periods * (strand.step[axis] + len(strand.cells))
