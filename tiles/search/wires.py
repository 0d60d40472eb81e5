"""The search for straight wires.

A wire is proved on an open strip, under the very condition that the composition lemma puts on a tile. On
a ring, two separate wires could pass for one.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from minesmith.gadgets.motions import minus, motion, plus
from minesmith.gadgets.search.row_encoding import RowEncoding
from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError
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
        """Some usable number sees an odd number of covered cells among these, and so can tell their level."""
        seeing = []
        for number in self.watched:
            if seen := [self.is_covered(cell) for cell in self.grid.neighbours(number) if cell in cells]:
                seeing.append(self.clauses.all_of([self.is_open(number), self.clauses.parity(seen)]))
        self.clauses.add(*seeing)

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
                    result = SearchResult(tuple(layouts), collar=collar)
                    if self.strand(result):
                        return result
        return SearchResult()

    def strand(self, result: SearchResult) -> Strand | None:
        """The wire in a result, if the lemma's checker accepts it."""
        if len(result.layouts) != 2 or set(result.layouts[0]) == set(result.layouts[1]):
            return None
        low, high = map(set, result.layouts)
        cells = {cell: None if cell in low & high else int(cell in high) for cell in sorted(low | high)}
        strand = Strand(self.step, cells, result.collar)
        return strand if _frame_for_one(self.axes, self.axis, strand) else None


def sound_frame(
    axes: Axes, strands: Sequence[Strand], growth: int, checked: Sequence[int] = (0, 1)
) -> TileFrame | None:
    """`Axes.frame`, if there is such a frame and the lemma holds of its straight tiles along some axes."""
    try:
        frame = axes.frame(strands, growth)
        return None if any(check_tile(wire_tile(frame, axis)) for axis in checked) else frame
    except InputError:
        return None


def _frame_for_one(axes: Axes, axis: int, strand: Strand) -> TileFrame | None:
    """`sound_frame` for one wire, with room to spare. A line of flags stands in for the other."""
    other = Strand(axes.steps[1 - axis], {(0, 0): None}, strand.collar)
    return sound_frame(axes, (other, strand) if axis else (strand, other), len(strand.cells), (axis,))


def is_repeated(axes: Axes, axis: int, strand: Strand) -> bool:
    """Whether a sound wire has a shorter period too, and so is no new one."""
    frame = _frame_for_one(axes, axis, strand)
    assert frame is not None
    shortest = frame.periods[axis].step
    return shortest != strand.step and not colour(axes.grid, shortest)


def turned_south(axes: Axes, strand: Strand) -> Strand | None:
    """An eastward wire's image under a symmetry of the grid that takes east to south, if there is one."""
    return next((image for image in _images(axes, strand) if _frame_for_one(axes, 1, image)), None)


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
