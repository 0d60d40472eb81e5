"""The search for straight wires.

A wire is proved on an open strip, under the very condition that the composition lemma puts on a tile. On
a ring, two separate wires could pass for one.
"""

from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from minesmith.gadgets.motions import minus, motion, plus, within
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.proposing import MOST_CHANGES, Effort, Proposer
from minesmith.gadgets.search.refinement import StrayLayouts
from minesmith.gadgets.search.runner import SearchResult
from minesmith.gadgets.search.sites import Candidate, Demands, Site, bans_within
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.support.errors import InputError, LimitError
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.lemma import SOUND, check_tile
from minesmith.tiles.search.axes import Axes, WirePair, times
from minesmith.tiles.search.topology import colour
from minesmith.tiles.tile import Tile, blank_tile, wire_tile

SWAPS_A_ROUND = 3


class WireSearch(NamedTuple):
    """A search for the wire of one period that differs least from the background.

    Its covered cells span just a `band` of places across the axis.
    """

    axes: Axes
    properties: frozenset[str]
    axis: int
    step: Cell
    band: range
    collar: int
    effort: Effort

    def key(self) -> object:
        return self.axes.setting.key(), self.axes.steps, sorted(self.properties), *self[2:]

    def run(self, deadline: float) -> SearchResult:
        site = self._site()
        encoding = Encoding(site, Demands(((0,), (1,)), self.properties, (0,), most_changes=MOST_CHANGES))
        for edge in (self.band[0], self.band[-1]):
            cells = (cell for cell in site.free if self.axes.place(cell)[1 - self.axis] == edge)
            encoding.clauses.add(*map(encoding.is_covered, cells))
        with Proposer(encoding, [StrayLayouts(encoding, SWAPS_A_ROUND)], self.effort, deadline) as proposer:
            if not (found := proposer.find()):
                return SearchResult(None, not proposer.is_spent, proposer.work)
            found = proposer.fewest(found.cells_used(site.room, site.setting.background) - 1) or found
        layouts = tuple(tuple(cell for cell in mines if cell in site.free) for mines in found.layouts)
        return SearchResult(Candidate(layouts), work=proposer.work)

    def _first(self, cell: Cell) -> Cell:
        """A cell moved by whole periods into the first one."""
        return minus(cell, times(self.axes.place(cell)[self.axis] // self.step[self.axis], self.step))

    def _period(self) -> dict[Cell, bool]:
        """The free cells of the first period, each with whether it may be covered."""
        axes, rule = self.axes, self.axes.setting.rule
        band = [axes.cell(self.axis, *place) for place in product(range(self.step[self.axis]), self.band)]
        band = [cell for cell in band if not colour(rule, cell)]
        return {cell: cell in band for cell in sorted({*map(self._first, within(rule, band))})}

    def _site(self) -> Site:
        """A strip as long as a small tile, in which every period has the same cells."""
        axes, axis, free = self.axes, self.axis, self._period()
        rule, _, background = axes.setting
        wide = sorted({*map(self._first, within(rule, free))})
        periods = -(-axes.least_length(axis, self.collar) // self.step[axis])
        own = [plus(cell, times(n, self.step)) for n in range(periods) for cell in wide]
        picture = within(rule, own, self.collar)
        around = sorted(within(rule, picture).difference(free))
        copies = {cell: self._first(cell) for cell in around if self._first(cell) in free}
        beyond = sorted(picture.intersection(copies).difference(own))
        return Site(
            axes.setting,
            stubs=(),
            free=free,
            room=[*free],
            own=own,
            watched=sorted(cell for cell in picture if picture.issuperset(rule.sees(cell))),
            showing=wide,
            counted=[*free],
            bans=bans_within(rule, picture),
            flags=[cell for cell in around if cell not in copies and background.is_mine(cell)],
            copies=copies,
            ties=[[cell for cell in beyond if (axes.place(cell)[axis] < 0) == way] for way in (True, False)],
        )

    def wire(self, result: SearchResult) -> Wire | None:
        """The wire in a result, if the lemma's checker accepts it, and it has no shorter period."""
        if result.solution is None or len(result.solution.layouts) != 2:
            return None
        period, background = self._period(), self.axes.setting.background
        low, high = (period.keys() & mines for mines in result.solution.layouts)
        if low == high:
            return None
        flags = {cell: None for cell in low & high if not background.is_mine(cell)}
        levels = flags | {cell: int(cell in high) for cell in low ^ high}
        opened = frozenset(filter(background.is_mine, period.keys() - low - high))
        wire = Wire(self.step, {cell: levels[cell] for cell in sorted(levels)}, opened)
        is_new = not any(self._repeats(wire, part) for part in range(1, self.step[self.axis]))
        return wire if is_new and is_sound(self.axes, self.properties, self.axis, wire, self.collar) else None

    def _repeats(self, wire: Wire, length: int) -> bool:
        unit = self.axes.steps[self.axis]
        step = times(length // unit[self.axis], unit)
        cells = {self._first(plus(cell, step)): level for cell, level in wire.cells.items()}
        opened = {self._first(plus(cell, step)) for cell in wire.opened}
        return step != (0, 0) and cells == wire.cells and opened == wire.opened


def has_properties(tile: Tile, properties: Collection[str], numbers: frozenset[int] | None) -> bool:
    """Whether the lemma's checker finds a tile sound, and with these properties."""
    return not any(flaw.lacks == SOUND or flaw.lacks in properties for flaw in check_tile(tile, numbers))


def sound_frame(axes: Axes, properties: Collection[str], pair: WirePair, growth: int) -> TileFrame | None:
    """`Axes.frame`, if there is such a frame and the lemma holds of its blank and straight tiles."""
    try:
        frame = axes.frame(pair, growth)
        tiles = wire_tile(frame, 0), wire_tile(frame, 1), blank_tile(frame)
        return (
            frame if all(has_properties(tile, properties, axes.setting.numbers) for tile in tiles) else None
        )
    except (InputError, LimitError):
        return None


def is_sound(axes: Axes, properties: Collection[str], axis: int, wire: Wire, collar: int) -> bool:
    """Whether the lemma holds of a wire's straight tile. One covered cell stands in for the other wire."""
    other = Wire(axes.steps[1 - axis], {(0, 0): 1})
    try:
        frame = axes.frame(WirePair((other, wire) if axis else (wire, other), collar), 2)
        return has_properties(wire_tile(frame, axis), properties, axes.setting.numbers)
    except (InputError, LimitError):
        return False


def southward_images(axes: Axes, wire: Wire) -> Iterator[Wire]:
    """An eastward wire's images that run south and keep the background, with every cut. None is checked.

    Mirror images come first, since they take a tile's corner to itself.
    """
    grid, south, background = axes.grid, axes.steps[1], axes.setting.background
    block = [axes.cell(0, *place) for place in product(range(axes.steps[0][0]), range(south[1]))]
    for mirror, turns, target in product(reversed(grid.mirrors), range(grid.turns), block):
        image = motion(grid, (0, 0), target, turns, mirror)
        if image is None or colour(axes.setting.rule, target):
            continue
        turned = wire.mapped(image)
        slides = turned.step[1] // south[1]
        is_kept = all(background.is_mine(cell) == background.is_mine(image(cell)) for cell in block)
        if slides > 0 and turned.step == times(slides, south) and is_kept:
            yield from (turned.slid(times(slide, south)) for slide in range(slides))


def cost(axes: Axes, pair: WirePair) -> int:
    """How much two wires add to their smallest tiles: their lengths there, and their cells."""
    return sum(
        -(-axes.least_length(axis, pair.collar) // wire.step[axis])
        * (wire.step[axis] + len(wire.cells) + len(wire.opened))
        for axis, wire in enumerate(pair.wires)
    )
