"""Printing a drawing onto a board. Every number is computed from the mines of the pieces' rows.

No assignment is needed, so a circuit with no solution is printed like any other: the wires are counted
at level 1, and each piece adds what its own first row differs by, which is the same in every row.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.gadgets.piece import Piece
from minesmith.gadgets.standard import Standard
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.placement.finish.drawing import Drawing, Run

Indices = NDArray[np.int64]
_RUNS_AT_ONCE = 50_000


class _Stencil(NamedTuple):
    """What a piece puts on a board, as offsets from its centre."""

    flags: list[Cell]
    covered: list[Cell]
    # Mouths that are mines at level 1.
    mines: list[Cell]
    # What it adds to the numbers that the wires alone would give.
    additions: dict[Cell, int]


@cache
def _stencil_of(piece: Piece) -> _Stencil:
    standard, grid = piece.standard, piece.standard.grid
    change = {cell: piece.column(cell)[0] for cell in piece.covered} | dict.fromkeys(piece.flags, 1)
    for side, level, mouth in zip(piece.sides, piece.rows[0], piece.mouths, strict=True):
        for cell, kind in [mouth, *standard.stub(side, piece.box, 3).items()]:
            if kind is not None:
                change[cell] = (level ^ kind) - (1 ^ kind)
    additions = {
        cell: sum(change.get(near, 0) for near in grid.neighbours(cell))
        for cell in standard.cells_in(piece.box.grown(1))
        if cell not in change
    }
    mines = [cell for cell, kind in piece.mouths if not kind]
    return _Stencil(list(piece.flags), list(piece.covered), mines, {c: n for c, n in additions.items() if n})


def stamp(drawing: Drawing, standard: Standard, bounds: Rectangle) -> Board:
    """The board of a drawing, cut to these bounds."""
    shape = bounds.height, bounds.width
    kinds = np.zeros(bounds.height * bounds.width, np.uint8)
    mines = np.zeros(bounds.height * bounds.width, np.uint8)
    for index, where in _wire_cells(drawing.runs, standard, bounds):
        kinds[where] = COVERED if index < 2 else FLAG
        mines[where] = index != 1
    total = int(np.count_nonzero(mines))
    points = defaultdict(list)
    for fitted, point, _ in drawing.pieces:
        piece, levels = fitted.catalogue_piece, fitted.levels
        points[piece].append(point)
        # Each signal's weights cancel, so the total may be taken with every node at 0.
        total += sum(
            w * (levels[side] & 1) for side, w in zip(piece.sides, piece.mine_formula[1:], strict=True)
        )
    centres = {
        piece: _flat(np.array(group) @ np.array(standard.steps) - bounds.corner, bounds)
        for piece, group in points.items()
    }

    def copies(piece: Piece, cells: Iterable[Cell]) -> Indices:
        return centres[piece][:, None] + _flat(np.array(list(cells), np.int64).reshape(-1, 2), bounds)

    for piece in points:
        kinds[copies(piece, _stencil_of(piece).flags)] = FLAG
        kinds[copies(piece, _stencil_of(piece).covered)] = COVERED
        mines[copies(piece, _stencil_of(piece).mines)] = 1
        counted_as_wire = sum(
            1 - k for side in piece.sides for k in standard.to_period_end(side, piece.box).values()
        )
        total += len(points[piece]) * (piece.mine_formula[0] - counted_as_wire)
    numbers = neighbour_counts(standard.grid, mines.view(np.bool_).reshape(shape)).reshape(-1)
    for piece in points:
        # One cell at a time, since two copies may share a rim cell. A byte wraps round to subtract.
        for cell, addition in _stencil_of(piece).additions.items():
            numbers[copies(piece, [cell])] += addition % 256
    np.copyto(numbers, kinds, where=kinds > 0)
    numbers.flags.writeable = False
    return Board(standard.grid, numbers.reshape(shape), total)


def _flat(cells: Indices, bounds: Rectangle) -> Indices:
    return cells[:, 1] * bounds.width + cells[:, 0]


def _wire_cells(runs: list[Run], standard: Standard, bounds: Rectangle) -> Iterator[tuple[int, Indices]]:
    """For each cell of a wire's period, its index there and all its copies on the board."""
    strides = _flat(np.array(standard.steps), bounds)
    for start in range(0, len(runs), _RUNS_AT_ONCE):
        table = np.array(runs[start : start + _RUNS_AT_ONCE])
        for axis, period in enumerate(standard.periods):
            _, lines, firsts, lasts, _ = table[table[:, 0] == axis].T
            for index, (x, y) in enumerate(period):
                unit = standard.unit((x, y))[axis]
                lows, highs = -((unit - firsts) // standard.period), (lasts - unit) // standard.period
                counts = highs - lows + 1
                steps = np.arange(counts.sum()) + np.repeat(lows - (np.cumsum(counts) - counts), counts)
                offset = (y - bounds.y) * bounds.width + x - bounds.x
                yield index, offset + steps * strides[axis] + np.repeat(lines, counts) * strides[1 - axis]
