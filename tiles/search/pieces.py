"""The search for one tile in a given frame."""

from collections.abc import Collection
from itertools import permutations
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.theorems import BALANCED
from minesmith.gadgets.motions import plus
from minesmith.gadgets.search.row_encoding import RowEncoding
from minesmith.gadgets.standard import WEST
from minesmith.grids.tiling import Cell
from minesmith.support.cardinality import FALSE
from minesmith.tiles.frame import STEPS, TileFrame
from minesmith.tiles.lemma import check_tile, largest_number
from minesmith.tiles.search.axes import Axes, nearest_first, times, within
from minesmith.tiles.search.proposing import Proposer, Settings, count_used
from minesmith.tiles.search.runner import SearchResult
from minesmith.tiles.search.topology import colour
from minesmith.tiles.tile import KINDS, Tile, make_tile

# The sizes of the core, in which covered cells may lie. On square cells they are discs.
_CORES = (13, 21, 29, 45, 69, 97, 145, 221)
# A larger core is harder to search, so the growth stops when the work has run out in so many.
_MOST_FAILURES = 2
_MOST_CHANGES = 2


class TileSpec(NamedTuple):
    """What a tile must do."""

    sides: tuple[int, ...]
    rows: tuple[Row, ...]
    # The mines that each port's being 1 adds. None, for one or for all, is any whole number.
    weights: tuple[int | None, ...] | None
    peek: bool = False
    # Any port may be negated.
    any_phases: bool = False

    @classmethod
    def of_kind(cls, name: str) -> "TileSpec":
        """The balanced tile with a name such as `curve-ne`."""
        kind, _, letters = name.partition("-")
        return cls(tuple(map("eswn".index, letters)), KINDS[kind], (0,) * len(letters), kind == "peek")

    @property
    def is_balanced(self) -> bool:
        return self.weights is not None and set(self.weights) == {0}

    def is_met_by(self, tile: Tile) -> bool:
        """Whether a tile has these sides and rows, with its ports in any order."""
        rows = frozenset(frozenset(zip(self.sides, row, strict=True)) for row in self.rows)
        return tile.role == (rows, self.sides[:2] if self.peek else ())


def _interior(frame: TileFrame, blank_sides: Collection[int]) -> list[Cell]:
    """The cells inside the collar, outwards from the wires' crossing, or from one cell towards some sides."""
    inside = set(frame.cells).difference(*frame.collars.values())
    axes, (east, south) = Axes(frame.grid), _doubled_crossing(frame)
    for side in blank_sides:
        east, south = plus((east, south), times(2, STEPS[side]))
    middle = [axes.cell(0, (east + dx) // 2, (south + dy) // 2) for dx in (0, 1) for dy in (0, 1)]
    return nearest_first(frame.grid, inside, middle)


def _doubled_crossing(frame: TileFrame) -> Cell:
    """Twice the place at which the middles of the two wires cross."""
    axes = Axes(frame.grid)
    east, south = ([axes.place(cell)[axis] for cell in frame.wires[1 - axis]] for axis in (0, 1))
    return min(east) + max(east), min(south) + max(south)


class _TileEncoding(RowEncoding):
    """A core of free cells, a ring of possible flags round it, and plain wire from there to each port."""

    def __init__(self, frame: TileFrame, spec: TileSpec, core: list[Cell], most_number: int | None) -> None:
        super().__init__(frame.grid, spec.rows, most_number)
        region = within(self.grid, core).difference(*frame.collars.values()).intersection(frame.cells)
        self.phases = [self.clauses.variable() if spec.any_phases else FALSE for _ in spec.sides]
        for port, side in enumerate(spec.sides):
            self._lay_wire(frame, port, side, set(core), region)
        self.free = sorted(region.difference(self.mines))
        for cell in self.free:
            self.add_free_cell(cell, cell in core and not colour(self.grid, cell))
        self.own = [cell for cell in frame.cells if cell in self.mines]
        nearby = within(self.grid, self.mines)
        self.watched = [cell for cell in frame.inner if cell in nearby]
        if spec.peek:
            self.choose_telling_cells(core)
        self.keep_silent(self.watched, _MOST_CHANGES)
        self.keep_numbers_low(self.watched)
        self.keep_zeros_away(region)
        self.count_mines(self.own, spec.weights)
        self._rule_out_small_swaps()

    def _lay_wire(self, frame: TileFrame, port: int, side: int, core: set[Cell], region: set[Cell]) -> None:
        axes, axis, sign = Axes(self.grid), side % 2, 1 if side < WEST else -1
        crossing = _doubled_crossing(frame)[axis]
        for cell, level in {**frame.wires[axis], **frame.beyond(side)}.items():
            is_free = cell in (region if level is None else core)
            if sign * (2 * axes.place(cell)[axis] - crossing) > 0 and cell in frame.picture and not is_free:
                if cell in self.mines:
                    # Two wires meet outside the core, so it is too small.
                    self.clauses.add()
                self.add_wire_cell(cell, level, port, -self.phases[port])
        self.port_cells.append(next(cell for cell, level in frame.mouth(side).items() if level is not None))

    def _rule_out_small_swaps(self) -> None:
        """Some number notices if one free cell is inverted, or two trade values. That spares many rounds."""
        seen_by = {cell: set(self.grid.neighbours(cell)) for cell in self.free}
        for cell, numbers in seen_by.items():
            self.clauses.add(*map(self.is_open, (cell, *sorted(numbers))))
        for one, other in permutations(self.free, 2):
            if seen_by[one] & seen_by[other]:
                noticed = [*map(self.is_open, sorted((seen_by[one] ^ seen_by[other]) | {one, other}))]
                for mine, other_mine in dict.fromkeys(zip(self.mines[one], self.mines[other], strict=True)):
                    self.clauses.add(-mine, other_mine, *noticed)


class TileSearch(NamedTuple):
    """A search for a tile in growing cores. With `fewer_than`, for the simplest with fewer cells in use."""

    frame: TileFrame
    spec: TileSpec
    work: int
    settings: Settings
    fewer_than: int | None = None

    def key(self) -> object:
        frame = self.frame
        shape = frame.width, frame.height, frame.shear, frame.collar, frame.wires
        return frame.grid.period, frame.grid.steps, shape, *self[1:]

    def run(self, deadline: float) -> SearchResult:
        # For variety, odd seeds move the core away from the wires, where there is more room.
        blank_sides = set(range(4)).difference(self.spec.sides) if self.settings.seed % 2 else ()
        interior, best, most, failures = _interior(self.frame, blank_sides), None, self.fewer_than, 0
        for size in sorted({min(size, len(interior)) for size in _CORES}) if self.work else ():
            encoding = _TileEncoding(self.frame, self.spec, interior[:size], self.settings.most_number)
            # In a constant, a cell that is always a mine may be what forces the wire.
            optional = encoding.free if len(self.spec.rows) > 1 else ()
            fixed = len(encoding.own) - len(encoding.free)
            with Proposer(encoding, optional, self.work, self.settings.seed, deadline) as proposer:
                found = proposer.find() if most is None else proposer.fewest(encoding.free, most - 1 - fixed)
            if found:
                layouts = tuple(tuple(sorted(mines)) for mines in found.layouts)
                best = SearchResult(layouts, tuple(encoding.wire_cells), encoding.telling_cells(found.model))
                if most is None:
                    break
                most = fixed + count_used(found.layouts, encoding.free)
            failures += proposer.work <= 0
            if failures == _MOST_FAILURES:
                break
        return best or SearchResult(exhausted=not failures)

    def tile(self, result: SearchResult) -> Tile | None:
        """The tile in a result, if the lemma's checker accepts it and it meets the spec."""
        if not result.layouts:
            return None
        spec, most = self.spec, self.settings.most_number
        tile = make_tile(self.frame, spec.sides, result.layouts, result.covered, result.peeks)
        excused = () if spec.is_balanced else (BALANCED,)
        if any(flaw.lacks not in excused for flaw in check_tile(tile)):
            return None
        is_low = most is None or largest_number(tile) <= most
        return tile if is_low and (spec.any_phases or spec.is_met_by(tile)) else None
