"""From a design to a board and its manifest."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

from minesmith.circuits.circuit import TRUE, Circuit
from minesmith.gadgets.piece import Piece
from minesmith.grids.board import FLAG
from minesmith.grids.tiling import Cell, Grid
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Part, Shape
from minesmith.placement.auto.place import BoardPiece, Placement, place
from minesmith.placement.finish.floorplan import MAX_EFFORT, PlacerOptions
from minesmith.placement.finish.stock import Stock
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.reductions.design import Design
from minesmith.reductions.evidence import Evidence, constant_cells, manifest_of
from minesmith.reductions.padding import started
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import MAX_CELLS
from minesmith.support.progress import warn


def check_room_for_inputs(circuit: Circuit, fix: Mapping[str, int], max_cells: int) -> None:
    """Refuse a circuit whose free inputs alone, at two covered cells each, would pass the limit."""
    least = 2 * (len(circuit.inputs) - len(fix))
    if least > max_cells:
        raise LimitError(
            f"the board would have {least:,} cells or more, "
            f"over the limit of {max_cells:,}: raise --max-cells"
        )


def assemble(
    design: Design,
    grid: Grid,
    *,
    stock: Stock | None = None,
    max_cells: int = MAX_CELLS,
    fit: tuple[int, int] | None = None,
) -> Construction:
    """Simplify, place and route a design. `stock` stands in for the catalogue."""
    options = design.options
    if options.effort not in range(MAX_EFFORT + 1):
        raise InputError(f"the effort must be a whole number from 0 to {MAX_EFFORT}")
    named = [*design.inputs.values(), *design.outputs.values()]
    logic = TiedCircuit(
        design.logic, [literal for literal in named if literal > TRUE], design.ties, design.peeks
    )
    placing = PlacerOptions(options.effort, options.one_click, max_cells, fit)
    placement = place(logic, grid, placing, stock)
    if TRUE in named and FLAG not in placement.board.cells:
        # With no flag to stand for the constant 1, it needs a wire.
        placement = place(replace(logic, kept=[*logic.kept, TRUE]), grid, placing, stock)
    for name in sorted(set(options.gadgets) - {one.piece.name for one in placement.pieces}):
        warn(f"this board has no use for gadget {name}")
    construction = Construction(
        placement.board, manifest_of(design, grid, _evidence(design, placement, named))
    )
    return started(construction, max_cells, fit) if options.one_click else construction


def _evidence(design: Design, placement: Placement, named: Iterable[int]) -> Evidence:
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
    cells = _cells(placement, {images[literal] for literal in named})
    return Evidence(placement.netlist, images, tuple(map(_shape, shapes)), parts, peeks, cells)


def _shape(piece: Piece) -> Shape:
    mouths = tuple(mouth for mouth, _ in piece.mouths)
    rows = zip(*(piece.covered[mouth] for mouth in mouths), strict=True)
    rows, layouts = zip(
        *sorted(zip(rows, zip(*piece.covered.values(), strict=True), strict=True)), strict=True
    )
    return Shape(piece.name, (*piece.covered, *piece.flags), mouths, rows, tuple(piece.covered), layouts)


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
