"""From a design to a board and its manifest. Each piece or block on the board is one part of that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import xor
from typing import NamedTuple

from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.gadgets.motions import plus
from minesmith.grids.board import Board, first_cell
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Part, Peek, Promise, Shape
from minesmith.placement.drawing import Placed, counting
from minesmith.placement.logic import TiedCircuit
from minesmith.placement.options import PlacerOptions
from minesmith.placement.place import place
from minesmith.placement.supply.lattice import Lattice
from minesmith.placement.supply.stock import StockPiece
from minesmith.placement.supply.tiles import TileLattice
from minesmith.placement.textbook import textbook_floorplan
from minesmith.reductions.design import Design
from minesmith.reductions.padding import started
from minesmith.support.progress import warn

# The pieces on a board, each with the cell that its own cells are counted from.
_Pieces = Sequence[tuple[Placed[StockPiece], Cell]]
_DEFAULTS = PlacerOptions()


class Supply(NamedTuple):
    """What a board is built from, and how."""

    lattice: Lattice
    textbook: bool = False
    # The names of the user's gadgets that stand in for the catalogue's.
    gadgets: tuple[str, ...] = ()
    # The promises that the tiles do not keep.
    waived: tuple[Promise, ...] = ()


def assemble(design: Design, supply: Supply, options: PlacerOptions = _DEFAULTS) -> Construction:
    """A design's board, with the manifest from which it can be proved. The effort is the design's."""
    options = replace(options, effort=design.options.effort)
    kept = [literal for literal in design.named if literal > TRUE]
    # With no flag to stand for the constant 1, it needs a wire.
    built = _laid_out(design, supply, options, kept) or _laid_out(design, supply, options, [*kept, TRUE])
    assert built is not None
    for name in sorted(set(supply.gadgets) - {shape.name for shape in built.manifest.shapes}):
        warn(f"this board has no use for gadget {name}")
    return started(built, options) if design.options.one_click else built


def _laid_out(design: Design, supply: Supply, options: PlacerOptions, kept: list[int]) -> Construction | None:
    """The board on which these literals have wires, or None if that leaves a named signal with no cell."""
    lattice = supply.lattice
    circuit = design.logic
    unchanged = {literal: literal for literal in range(2 * circuit.node_count)}
    logic = TiedCircuit(circuit, kept, design.ties, design.peeks, images=unchanged)
    if supply.textbook and isinstance(lattice, TileLattice):
        floorplan = textbook_floorplan(logic, lattice, options)
    else:
        floorplan = place(logic, lattice, options)
    board, pieces = lattice.printed(floorplan)
    images = floorplan.images
    options.check(board.width, board.height)
    if "balanced" in supply.waived:
        board = replace(board, mines=None)
    named = {images[literal] for literal in design.named}
    cells = _signal_cells(lattice, pieces, named) | _constant_cells(board)
    if not named <= cells.keys():
        return None
    shapes, parts = _parts(lattice, pieces)
    peeks = tuple(_peeks(design, pieces, images))
    steps = []
    for node in range(1, design.source.node_count):
        if (literal := design.images[2 * node]) in images:
            steps.append((node, images[literal]))
    tiled = isinstance(lattice, TileLattice)
    manifest = Manifest(
        kind=design.kind,
        grid=board.grid,
        rule=board.rule,
        waived=supply.waived,
        inputs={name: cells[images[literal]] for name, literal in design.inputs.items()},
        outputs={name: cells[images[literal]] for name, literal in design.outputs.items()},
        source=design.source,
        netlist=floorplan.netlist,
        free_wires=design.free_wires,
        shapes=shapes,
        parts=parts,
        ties=tuple(part.tie for part in parts if part.tie is not None),
        peeks=peeks,
        steps=tuple(steps),
        prefix=design.prefix,
        named_peeks=design.named_peeks,
        options=replace(design.options, gadgets=supply.gadgets, textbook=supply.textbook, tiled=tiled),
        guesses=design.guesses,
        bets=peeks[0].cells if design.has_bets else None,
    )
    return Construction(board, manifest)


def _parts(lattice: Lattice, pieces: _Pieces) -> tuple[tuple[Shape, ...], tuple[Part, ...]]:
    shapes: list[Shape] = []
    # For each piece: the index of its shape, and 1 for each port whose cell is the negation of its level.
    known: dict[StockPiece, tuple[int, Sequence[int]]] = {}
    parts = []
    for (piece, _, levels, role), origin in counting("listing the parts", pieces):
        if piece not in known:
            ports, negations = zip(*lattice.mouths(piece), strict=True)
            known[piece] = (len(shapes), negations)
            covered = tuple(piece.covered)
            rows = tuple(tuple(map(xor, case.row, negations)) for case in piece.cases)
            layouts = tuple(tuple(int(cell in case.mines) for cell in covered) for case in piece.cases)
            shapes.append(Shape(piece.name, (*covered, *sorted(piece.flags)), ports, rows, covered, layouts))
        shape, negated = known[piece]
        signals = tuple(map(xor, map(levels.__getitem__, piece.sides), negated))
        parts.append(Part(shape, *origin, signals, role.gate, role.tie))
    return tuple(shapes), tuple(parts)


def _peeks(design: Design, pieces: _Pieces, images: Mapping[int, int]) -> Iterator[Peek]:
    peeking = {placed.role.peek: (placed, origin) for placed, origin in pieces}
    for index, (guard, shown) in enumerate(design.peeks):
        (piece, _, levels, _), origin = peeking[index]
        low, high = (plus(origin, cell) for cell in piece.peeks)
        is_in_phase = levels[piece.sides[0]] == images[guard]
        yield Peek(images[guard], images[shown], (low, high) if is_in_phase else (high, low))


def _signal_cells(lattice: Lattice, pieces: _Pieces, literals: set[int]) -> dict[int, Cell]:
    """For each literal, a cell that is a mine exactly when it is 1."""
    cells: dict[int, Cell] = {}
    # An end of a wire is the easiest place to find in a picture.
    for (piece, _, levels, _), origin in sorted(pieces, key=lambda item: len(item[0].levels)):
        for side, level in levels.items():
            for literal in literals.intersection((level, level ^ 1)).difference(cells):
                if cell := next(lattice.followers(piece, piece.sides.index(side), literal ^ level), None):
                    cells[literal] = plus(origin, cell)
    return cells


def _constant_cells(board: Board) -> dict[int, Cell]:
    """The first open cell for the literal 0, and the first flag, if there is one, for the literal 1."""
    masks = {FALSE: board.cells < COVERED, TRUE: board.cells == FLAG}
    return {constant: first_cell(mask) for constant, mask in masks.items() if mask.any()}
