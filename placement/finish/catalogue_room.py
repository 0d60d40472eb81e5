"""The room that the catalogue's pieces take, on a grid that has one."""

from collections import defaultdict
from functools import cache

import numpy as np

from minesmith.gadgets.piece import Piece
from minesmith.gadgets.standard import Standard
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.finish.drawing import Drawing, DrawnPiece
from minesmith.placement.finish.room import Room
from minesmith.placement.finish.sketch import Fitted
from minesmith.placement.finish.stock import StockPiece


class CatalogueRoom(Room):
    """Each piece claims half of the line of numbers around it, and each wire its own rim.

    `corridors` keeps zeros around everything, for one click to follow.
    """

    def __init__(self, standard: Standard, corridors: bool) -> None:
        wire = max(3, 2 * standard.wire_reach + 2) + corridors * (1 + standard.wire_reach)
        super().__init__(standard.steps, standard.period, wire)
        self.standard, self.corridors = standard, corridors

    def claim(self, piece: StockPiece) -> tuple[int, ...]:
        assert isinstance(piece, Piece)
        return _claim(piece, self.corridors)

    def bounds(self, drawing: Drawing) -> Rectangle:
        standard, points = self.standard, defaultdict(list)
        for placed in drawing.pieces:
            points[_extent(placed.fitted.catalogue_piece, self.corridors)].append(placed.point)
        corners = []
        for extent, group in points.items():
            cells = np.array(group) @ np.array(standard.steps)
            corners += [
                cells.min(axis=0) + extent.corner,
                cells.max(axis=0) + (extent.right - 1, extent.bottom - 1),
            ]
        (left, top), (right, bottom) = np.min(corners, axis=0).tolist(), np.max(corners, axis=0).tolist()
        # The board's first cell must be like the origin.
        if standard.grid.parity((left, top)):
            left, top = (left, top - 1) if standard.grid.parity((left - 1, top)) else (left - 1, top)
        return Rectangle(left, top, right - left + 1, bottom - top + 1)

    def images(self, drawing: Drawing) -> list[Drawing]:
        """The drawing as it is, and with its axes exchanged."""
        pieces = [
            DrawnPiece(_transposed(fitted), (y, x), station) for fitted, (x, y), station in drawing.pieces
        ]
        return [drawing, Drawing(pieces, [run._replace(axis=1 - run.axis) for run in drawing.runs])]


@cache
def room_for(standard: Standard, corridors: bool) -> CatalogueRoom:
    return CatalogueRoom(standard, corridors)


def _transposed(fitted: Fitted) -> Fitted:
    return Fitted(
        fitted.catalogue_piece.transposed, {side ^ 1: level for side, level in fitted.levels.items()}
    )


@cache
def _claim(piece: Piece, corridors: bool) -> tuple[int, ...]:
    if corridors:
        return tuple(2 * reach + 4 for reach in piece.box)
    # A box always holds the centre, but a terminal's cells may all lie to one side of that.
    standard = piece.standard
    cells = [*piece.flags, *(near for cell in piece.covered for near in standard.grid.neighbours(cell))]
    return tuple(
        max(2 * min(pair) + 2, 0) for pair in zip(piece.box, standard.box_around(cells), strict=True)
    )


@cache
def _extent(piece: Piece, corridors: bool) -> Rectangle:
    """The cells about its centre that a piece needs on the board: its numbers, and its corridor if any."""
    standard = piece.standard
    if corridors:
        return Rectangle.around(standard.cells_in(piece.box.grown(2)))
    stubs = (cell for side in piece.sides for cell in standard.stub(side, piece.box, 2))
    cells = (*piece.flags, *piece.covered, *stubs)
    return Rectangle.around(near for cell in cells for near in standard.grid.neighbours(cell))
