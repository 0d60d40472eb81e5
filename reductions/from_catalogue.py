"""Boards from a grid's catalogue. Each piece is one part of the manifest."""

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import NamedTuple

from minesmith.gadgets.piece import Piece
from minesmith.grids.grid import Cell, Grid
from minesmith.manifests.manifest import Options, Part, Shape
from minesmith.placement.auto.place import BoardPiece, Placement, place
from minesmith.placement.finish.floorplan import PlacerOptions
from minesmith.placement.finish.stock import Stock
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.reductions.design import Design
from minesmith.reductions.evidence import Evidence, constant_cells
from minesmith.support.progress import warn


class CatalogueSupply(NamedTuple):
    """A grid's catalogue, or a stock in which the user's gadgets of these names stand in for some of it."""

    grid: Grid
    stock: Stock | None = None
    gadgets: tuple[str, ...] = ()

    def lay_out(self, design: Design, logic: TiedCircuit, options: PlacerOptions) -> Evidence:
        placement = place(logic, self.grid, options, self.stock)
        for name in sorted(set(self.gadgets) - {one.piece.name for one in placement.pieces}):
            warn(f"this board has no use for gadget {name}")
        return _evidence(design, placement, replace(design.options, gadgets=self.gadgets))


def _evidence(design: Design, placement: Placement, options: Options) -> Evidence:
    shapes = {
        piece: index for index, piece in enumerate(dict.fromkeys(one.piece for one in placement.pieces))
    }
    parts = tuple(
        Part(shapes[one.piece], *one.centre, _mouth_signals(one), one.gate, one.tie)
        for one in placement.pieces
    )
    images = placement.images
    peeking = {one.peek: one for one in placement.pieces if one.peek is not None}
    peeks = [_peek_cells(peeking[index], images[guard]) for index, (guard, _) in enumerate(design.peeks)]
    cells = _cells(placement, {images[literal] for literal in design.named})
    return Evidence(
        placement.board, placement.netlist, images, tuple(map(_shape, shapes)), parts, peeks, cells, options
    )


def _shape(piece: Piece) -> Shape:
    mouths = tuple(mouth for mouth, _ in piece.mouths)
    rows = zip(*map(piece.column, mouths), strict=True)
    rows, layouts = zip(
        *sorted(zip(rows, zip(*map(piece.column, piece.covered), strict=True), strict=True)), strict=True
    )
    return Shape(
        piece.name, (*piece.covered, *sorted(piece.flags)), mouths, rows, tuple(piece.covered), layouts
    )


def _mouth_signals(placed: BoardPiece) -> tuple[int, ...]:
    return tuple(level ^ odd for level, (_, odd) in zip(placed.levels, placed.piece.mouths, strict=True))


def _at(placed: BoardPiece, offset: Cell) -> Cell:
    return placed.centre[0] + offset[0], placed.centre[1] + offset[1]


def _peek_cells(placed: BoardPiece, guard: int | None) -> tuple[Cell, Cell]:
    low, high = (_at(placed, cell) for cell in placed.piece.peeks)
    return (low, high) if placed.levels[0] == guard else (high, low)


def _cells(placement: Placement, wanted: Container[int | None]) -> Mapping[int, Cell]:
    """For each wanted literal, a cell that is a mine exactly when it is 1."""
    cells = constant_cells(placement.board)
    # An end of a wire is the easiest place to find in a picture.
    for placed in sorted(placement.pieces, key=lambda one: len(one.levels)):
        for side, signal, (mouth, _) in zip(
            placed.piece.sides, _mouth_signals(placed), placed.piece.mouths, strict=True
        ):
            if signal in wanted:
                cells.setdefault(signal, _at(placed, mouth))
            if signal ^ 1 in wanted and signal ^ 1 not in cells:
                stub = placed.piece.standard.stub(side, placed.piece.box, 3)
                cells[signal ^ 1] = _at(placed, next(cell for cell, kind in stub.items() if kind is not None))
    return cells
