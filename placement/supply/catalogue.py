"""The lattice of a grid's catalogue, and the boards that its pieces make.

Every number is computed from the mines of the pieces' rows. No assignment is needed, so a circuit with no
solution is printed like any other: the wires are counted at level 1, and each piece adds what its own first
row differs by, which is the same in every row.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from minesmith.gadgets.piece import Piece
from minesmith.gadgets.standard import standard_for
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.placement.drawing import Floorplan, Placed, Run
from minesmith.placement.supply.lattice import Lattice
from minesmith.placement.supply.stock import Stock, catalogue_stock
from minesmith.support.errors import InputError

_Indices = NDArray[np.int64]
_RUNS_AT_ONCE = 50_000


class CatalogueLattice(Lattice):
    """Each piece claims half of the line of numbers around it, and each wire its own rim.

    `corridors` keeps zeros around everything, for one click to follow.
    """

    def __init__(self, grid: Grid, stock: Stock, corridors: bool) -> None:
        standard = standard_for(grid)
        wire = max(3, 2 * standard.wire_reach + 2) + corridors * (1 + standard.wire_reach)
        super().__init__(standard.steps, standard.period, wire)
        self.standard, self.stock, self._corridors = standard, stock, corridors

    def claim(self, piece: Piece) -> tuple[int, ...]:
        return _claim(piece, self._corridors)

    def bounds(self, pieces: Sequence[Placed[Piece]]) -> Rectangle:
        corners = []
        for piece, centres in self._centres(pieces).items():
            extent = _extent(piece, self._corridors)
            corners.append(centres.min(axis=0) + extent.corner)
            corners.append(centres.max(axis=0) + (extent.right - 1, extent.bottom - 1))
        left, top = np.min(corners, axis=0).tolist()
        right, bottom = np.max(corners, axis=0).tolist()
        # The board's first cell must be like the origin.
        parity = self.standard.grid.parity
        if parity((left, top)) and parity((left - 1, top)):
            top -= 1
        elif parity((left, top)):
            left -= 1
        return Rectangle(left, top, right - left + 1, bottom - top + 1)

    def images(self, floorplan: Floorplan[Piece]) -> list[Floorplan[Piece]]:
        """The floorplan as it is, and with its axes exchanged."""
        pieces = [
            Placed(piece.transposed, (y, x), {side ^ 1: level for side, level in levels.items()}, role)
            for piece, (x, y), levels, role in floorplan.pieces
        ]
        runs = [run._replace(axis=1 - run.axis) for run in floorplan.runs]
        return [floorplan, floorplan._replace(pieces=pieces, runs=runs, bounds=self.bounds(pieces))]

    def mouths(self, piece: Piece) -> Sequence[tuple[Cell, int]]:
        return piece.mouths

    def followers(self, piece: Piece, port: int, negated: int) -> Iterator[Cell]:
        stub = self.standard.stub(piece.sides[port], piece.box, 3)
        return (cell for cell, odd in (piece.mouths[port], *stub.items()) if odd == negated)

    def printed(self, floorplan: Floorplan[Piece]) -> tuple[Board, list[tuple[Placed[Piece], Cell]]]:
        standard = self.standard
        bounds = floorplan.bounds
        groups = self._centres(floorplan.pieces)
        shape = (bounds.height, bounds.width)

        def copies(piece: Piece, cells: Iterable[Cell]) -> _Indices:
            offsets = np.array(list(cells), np.int64).reshape(-1, 2) - bounds.corner
            return _flat(groups[piece], bounds)[:, None] + _flat(offsets, bounds)

        kinds = np.zeros(floorplan.cells, np.uint8)
        mines = np.zeros(floorplan.cells, np.bool_)
        for index, where in self._wire_cells(floorplan.runs, bounds):
            kinds[where] = COVERED if index < 2 else FLAG
            mines[where] = index != 1
        total = int(np.count_nonzero(mines)) + sum(map(_mines_beyond_wire, floorplan.pieces))
        for piece in groups:
            kinds[copies(piece, piece.flags)] = FLAG
            kinds[copies(piece, piece.covered)] = COVERED
            mines[copies(piece, (cell for cell, odd in piece.mouths if not odd))] = True
        numbers = neighbour_counts(standard.grid, mines.reshape(shape)).reshape(-1)
        for piece in groups:
            # One cell at a time, since two copies may share a rim cell. A byte wraps round to subtract.
            for cell, addition in _additions(piece):
                numbers[copies(piece, [cell])] += addition % 256
        np.copyto(numbers, kinds, where=kinds > 0)
        numbers.flags.writeable = False
        parts = [(placed, bounds.local(standard.point(*placed.point))) for placed in floorplan.pieces]
        return Board(standard.grid, numbers.reshape(shape), total), parts

    def _centres(self, pieces: Iterable[Placed[Piece]]) -> dict[Piece, _Indices]:
        """For each piece, the cells at which its copies stand."""
        points = defaultdict(list)
        for placed in pieces:
            points[placed.piece].append(placed.point)
        return {piece: np.array(group) @ np.array(self.steps) for piece, group in points.items()}

    def _wire_cells(self, runs: list[Run], bounds: Rectangle) -> Iterator[tuple[int, _Indices]]:
        """For each cell of a wire's period, its index there and all its copies on the board."""
        strides = _flat(np.array(self.steps), bounds)
        for start in range(0, len(runs), _RUNS_AT_ONCE):
            table = np.array(runs[start : start + _RUNS_AT_ONCE])
            for axis, period in enumerate(self.standard.periods):
                _, lines, firsts, lasts, _ = table[table[:, 0] == axis].T
                for index, (x, y) in enumerate(period):
                    unit = self.standard.unit((x, y))[axis]
                    lows = -((unit - firsts) // self.period)
                    highs = (lasts - unit) // self.period
                    counts = highs - lows + 1
                    steps = np.arange(counts.sum()) + np.repeat(lows - (np.cumsum(counts) - counts), counts)
                    offset = (y - bounds.y) * bounds.width + x - bounds.x
                    yield index, offset + steps * strides[axis] + np.repeat(lines, counts) * strides[1 - axis]


@lru_cache(maxsize=8)
def catalogue_lattice(grid: Grid, unfolds: bool, stock: Stock | None = None) -> CatalogueLattice:
    """The lattice of a grid's catalogue, or of the stock that stands in for it."""
    if unfolds and not standard_for(grid).crossable:
        raise InputError(
            f"one click cannot work on the {grid.name} grid: its wire is an unbroken line of covered cells, "
            "so no number on one side counts a cell on the other"
        )
    return CatalogueLattice(grid, stock or catalogue_stock(grid, unfolds), unfolds)


def _flat(cells: _Indices, bounds: Rectangle) -> _Indices:
    return cells[:, 1] * bounds.width + cells[:, 0]


@cache
def _claim(piece: Piece, corridors: bool) -> tuple[int, ...]:
    if corridors:
        return tuple(2 * reach + 4 for reach in piece.box)
    # A box always holds the centre, but a terminal's cells may all lie to one side of that.
    cells = [*piece.flags, *(near for cell in piece.covered for near in piece.grid.neighbours(cell))]
    reaches = map(min, piece.box, piece.standard.box_around(cells))
    return tuple(max(2 * reach + 2, 0) for reach in reaches)


@cache
def _extent(piece: Piece, corridors: bool) -> Rectangle:
    """The cells about its centre that a piece needs on the board: its numbers, and its corridor if any."""
    if corridors:
        return Rectangle.around(piece.standard.cells_in(piece.box.grown(2)))
    stubs = (cell for side in piece.sides for cell in piece.standard.stub(side, piece.box, 2))
    cells = (*piece.flags, *piece.covered, *stubs)
    return Rectangle.around(near for cell in cells for near in piece.grid.neighbours(cell))


@cache
def _additions(piece: Piece) -> list[tuple[Cell, int]]:
    """What a piece adds to the numbers that the wires alone would give."""
    change = dict.fromkeys(piece.flags | piece.cases[0].mines, 1)
    for side, level, mouth in zip(piece.sides, piece.rows[0], piece.mouths, strict=True):
        for cell, odd in [mouth, *piece.standard.stub(side, piece.box, 3).items()]:
            if odd is not None:
                change[cell] = (level ^ odd) - (1 ^ odd)
    additions = []
    for cell in piece.standard.cells_in(piece.box.grown(1)):
        if addition := sum(change.get(near, 0) for near in piece.grid.neighbours(cell)):
            additions.append((cell, addition))
    return additions


def _mines_beyond_wire(placed: Placed[Piece]) -> int:
    """A piece's share of the total. Each signal's weights cancel, so it is taken with every node at 0."""
    piece = placed.piece
    weights = zip(piece.sides, piece.mine_formula[1:], strict=True)
    return _fixed_mines(piece) + sum(weight for side, weight in weights if placed.levels[side] & 1)


@cache
def _fixed_mines(piece: Piece) -> int:
    """Its mines at level 0, less those that finish the wires' last periods and are counted with the wires."""
    ends = (odd for side in piece.sides for odd in piece.standard.to_period_end(side, piece.box).values())
    return piece.mine_formula[0] - sum(1 - odd for odd in ends)
