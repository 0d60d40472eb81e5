"""The search for straight wires: ever more pairs on one background, the short and narrow ones first.

A wire is proved on an open strip, under the very condition that the composition lemma puts on a tile. On
a ring, two separate wires could pass for one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from minesmith.gadgets.motions import minus, motion, plus, within
from minesmith.gadgets.search.proposing import Effort, Proposer
from minesmith.gadgets.search.runner import Runner, Search, SearchResult
from minesmith.gadgets.search.sites import Candidate, Demands, Site, bans_within
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.tiles.search.axes import Axes, WirePair, times
from minesmith.tiles.search.topology import colour

SWAPS_A_ROUND = 3
# A wire that needs the clue just beyond a tile's edge needs a collar of two steps, and so larger tiles.
COLLARS = (1, 2)
_WORK = 4000
_SHAPES_A_TURN = 6
_LONGEST, _WIDEST = 12, 8

# A wire and the collar that it needs.
CollaredWire = tuple[Wire, int]


@dataclass(frozen=True)
class WireSearch(Search):
    """A search for the wire of one period that differs least from the background.

    Its covered cells span just a `band` of places across the axis.
    """

    axes: Axes
    axis: int
    step: Cell
    band: range
    collar: int
    seed: int

    def price(self) -> int:
        return (self.step[self.axis] + 1) * (len(self.band) + 1) * self.collar

    def run(self, deadline: float) -> SearchResult:
        site = self._site()
        effort = Effort(_WORK, self.seed, SWAPS_A_ROUND)
        with Proposer(site, Demands(((0,), (1,)), weights=(0,)), effort, deadline) as proposer:
            for edge in (self.band[0], self.band[-1]):
                cells = (cell for cell in site.free if self.axes.place(cell)[1 - self.axis] == edge)
                proposer.encoding.clauses.add(*map(proposer.encoding.is_covered, cells))
            if not (found := proposer.find()):
                return SearchResult(None, not proposer.is_spent, proposer.work)
            found = proposer.fewest(found.cells_used(site.room, self.axes.background) - 1) or found
        layouts = tuple(mines.intersection(site.free) for mines in found.layouts)
        return SearchResult(Candidate(layouts), work=proposer.work)

    def _first(self, cell: Cell) -> Cell:
        """A cell moved by whole periods into the first one."""
        return minus(cell, times(self.axes.place(cell)[self.axis] // self.step[self.axis], self.step))

    def _period(self) -> dict[Cell, bool]:
        """The free cells of the first period, each with whether it may be covered."""
        axes = self.axes
        band = [axes.cell(self.axis, *place) for place in product(range(self.step[self.axis]), self.band)]
        band = [cell for cell in band if not colour(axes.rule, cell)]
        cells = {self._first(cell) for cell in within(axes.rule, band)}
        return {cell: cell in band for cell in sorted(cells)}

    def _site(self) -> Site:
        """A strip as long as a small tile, in which every period has the same cells."""
        axes, axis, rule = self.axes, self.axis, self.axes.rule
        free = self._period()
        wide = sorted({*map(self._first, within(rule, free))})
        periods = -(-axes.least_length(axis, self.collar) // self.step[axis])
        own = [plus(cell, times(n, self.step)) for n in range(periods) for cell in wide]
        picture = within(rule, own, self.collar)
        around = sorted(within(rule, picture).difference(free))
        copies = {cell: self._first(cell) for cell in around if self._first(cell) in free}
        beyond = sorted(picture.intersection(copies).difference(own))
        return Site(
            axes,
            stubs=(),
            free=free,
            room=[*free],
            own=own,
            watched=sorted(cell for cell in picture if picture.issuperset(rule.sees(cell))),
            showing=wide,
            counted=[*free],
            bans=bans_within(rule, picture),
            flags=[cell for cell in around if cell not in copies and axes.background.is_mine(cell)],
            copies=copies,
            ties=[[cell for cell in beyond if (axes.place(cell)[axis] < 0) == way] for way in (True, False)],
        )

    def wire(self, solution: Candidate) -> Wire | None:
        """The wire in a solution, if the lemma's checker accepts it, and it has no shorter period."""
        period, is_flag = self._period().keys(), self.axes.background.is_mine
        layouts = [period & mines for mines in solution.layouts]
        if len(layouts) != 2 or layouts[0] == layouts[1]:
            return None
        low, high = layouts
        cells = sorted((low ^ high).union(cell for cell in low & high if not is_flag(cell)))
        levels = {cell: None if cell in low & high else int(cell in high) for cell in cells}
        wire = Wire(self.step, levels, frozenset(filter(is_flag, period - low - high)))
        is_new = not any(self._repeats(wire, length) for length in range(1, self.step[self.axis]))
        return wire if is_new and _is_sound(self.axes, self.axis, wire, self.collar) else None

    def _repeats(self, wire: Wire, length: int) -> bool:
        unit = self.axes.steps[self.axis]
        step = times(length // unit[self.axis], unit)
        cells = {self._first(plus(cell, step)): level for cell, level in wire.cells.items()}
        opened = {self._first(plus(cell, step)) for cell in wire.opened}
        return step != (0, 0) and cells == wire.cells and opened == wire.opened


class WireHunt:
    """Each call of `more_pairs` tries a few more shapes of wire."""

    def __init__(self, axes: Axes, runner: Runner[SearchResult]) -> None:
        self.axes, self._runner = axes, runner
        self._searches = [self._searches_along(axis) for axis in (0, 1)]
        # The wires of each axis that no symmetry gave a partner, and all shapes that have a wire.
        self._single: tuple[list[CollaredWire], list[CollaredWire]] = [], []
        self._filled: set[tuple[Cell, range]] = set()
        self.is_over = False
        self.wires = 0

    def _searches_along(self, axis: int) -> Iterator[WireSearch]:
        unit, across = self.axes.steps[axis], self.axes.steps[1 - axis][1 - axis]
        steps = [times(periods, unit) for periods in range(1, max(_LONGEST // unit[axis], 2) + 1)]
        bands = [range(first, first + width) for width in range(1, _WIDEST + 1) for first in range(across)]
        seed = self._runner.options.seed
        searches = [WireSearch(self.axes, axis, *shape, seed) for shape in product(steps, bands, COLLARS)]
        return iter(sorted(searches, key=WireSearch.price))

    def more_pairs(self) -> list[WirePair]:
        """The new pairs, the cheapest first. A symmetry may give the second wire from the first."""
        pairs = []
        for wire, collar in self._more_wires(0):
            if image := turned_south(self.axes, wire, collar):
                pairs.append(WirePair((wire, image), collar))
            else:
                pairs += self._paired(0, (wire, collar))
        if self._single[0]:
            for found in self._more_wires(1):
                pairs += self._paired(1, found)
        return sorted(pairs, key=self.axes.cost)

    def _paired(self, axis: int, new: CollaredWire) -> list[WirePair]:
        """A wire with the other axis's first, and with its wire of the same rank."""
        rank = len(self._single[axis])
        others = self._single[1 - axis]
        self._single[axis].append(new)
        partners = [*others[:1], *others[rank : rank + 1]] if rank else others
        return [pair_of(other, new) if axis else pair_of(new, other) for other in partners]

    def _more_wires(self, axis: int) -> Iterator[CollaredWire]:
        searches = [*islice(self._searches[axis], _SHAPES_A_TURN)]
        self.is_over |= not searches
        searches = [search for search in searches if (search.step, search.band) not in self._filled]
        for search, (solution, *_) in self._runner.results(searches):
            if solution is not None:
                self._filled.add((search.step, search.band))
                if wire := search.wire(solution):
                    self.wires += 1
                    yield wire, search.collar


def pair_of(east: CollaredWire, south: CollaredWire) -> WirePair:
    return WirePair((east[0], south[0]), max(east[1], south[1]))


def _is_sound(axes: Axes, axis: int, wire: Wire, collar: int) -> bool:
    """Whether the lemma holds of a wire's straight tile. One covered cell stands in for the other wire."""
    other = Wire(axes.steps[1 - axis], {(0, 0): 1})
    frame = axes.frame(WirePair((other, wire) if axis else (wire, other), collar), 2)
    return frame is not None and axes.holds_wires(frame, [axis])


def turned_south(axes: Axes, wire: Wire, collar: int) -> Wire | None:
    """An eastward wire's image that runs south, keeps the background, and is sound with some cut.

    Mirror images come first, since they take a tile's corner to itself.
    """
    grid, south, is_flag = axes.rule.grid, axes.steps[1], axes.background.is_mine
    block = [axes.cell(0, *place) for place in product(range(axes.steps[0][0]), range(south[1]))]
    images: list[Wire] = []
    for mirror, turns, target in product(reversed(grid.mirrors), range(grid.turns), block):
        image = motion(grid, (0, 0), target, turns, mirror)
        if image is None or colour(axes.rule, target):
            continue
        turned = wire.mapped(image)
        slides = turned.step[1] // south[1]
        runs_south = turned.step == times(slides, south)
        if runs_south and all(is_flag(cell) == is_flag(image(cell)) for cell in block):
            images += [turned.slid(times(slide, south)) for slide in range(slides)]
    return next((image for image in dict.fromkeys(images) if _is_sound(axes, 1, image, collar)), None)
