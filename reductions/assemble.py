"""From a design to a board and its manifest."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.gadgets.piece import Piece
from minesmith.gadgets.stock import Stock
from minesmith.grids.board import COVERED, FLAG
from minesmith.grids.tiling import Cell, Grid
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Part, Peek, Shape
from minesmith.placement.auto.matrix import Logic
from minesmith.placement.auto.optimise import MAX_EFFORT, Goal
from minesmith.placement.auto.place import Placement, Standing, place
from minesmith.reductions.design import Design
from minesmith.reductions.padding import started
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS
from minesmith.support.progress import warn


def assemble(
    design: Design, grid: Grid, *, stock: Stock | None = None, max_cells: int = MAX_CELLS
) -> Construction:
    """Simplify, place and route a design. `stock` stands in for the catalogue."""
    options = design.options
    if options.effort not in range(MAX_EFFORT + 1):
        raise InputError(f"the effort must be a whole number from 0 to {MAX_EFFORT}")
    named = [*design.inputs.values(), *design.outputs.values()]
    logic = Logic(design.logic, [literal for literal in named if literal > TRUE], design.ties, design.peeks)
    goal = Goal(options.effort, options.one_click, max_cells)
    placement = place(logic, grid, goal, stock)
    if TRUE in named and FLAG not in placement.board.cells:
        # With no flag to stand for the constant 1, it needs a wire.
        placement = place(replace(logic, kept=[*logic.kept, TRUE]), grid, goal, stock)
    for name in sorted(set(options.gadgets) - {one.piece.name for one in placement.pieces}):
        warn(f"this board has no use for gadget {name}")
    construction = Construction(placement.board, _manifest(design, placement))
    return started(construction, max_cells) if options.one_click else construction


def _manifest(design: Design, placement: Placement) -> Manifest:
    def placed(literal: int) -> int:
        image = placement.images[literal]
        assert image is not None
        return image

    shapes = {
        piece: index for index, piece in enumerate(dict.fromkeys(one.piece for one in placement.pieces))
    }
    parts = tuple(
        Part(shapes[one.piece], *one.centre, _mouth_signals(one), one.gate, one.tie)
        for one in placement.pieces
    )
    peeking = {one.peek: one for one in placement.pieces if one.peek is not None}
    peeks = tuple(
        _peek(peeking[i], placed(guard), placed(shown)) for i, (guard, shown) in enumerate(design.peeks)
    )
    signals = [
        {name: placed(literal) for name, literal in names.items()}
        for names in (design.inputs, design.outputs)
    ]
    cells = _cells(placement, (literal for names in signals for literal in names.values()))
    images = (placement.images[design.images[2 * node]] for node in range(design.source.node_count))
    return Manifest(
        kind=design.kind,
        grid=placement.board.grid,
        inputs={name: cells[literal] for name, literal in signals[0].items()},
        outputs={name: cells[literal] for name, literal in signals[1].items()},
        source=design.source,
        netlist=placement.netlist,
        free_wires=design.free_wires,
        shapes=tuple(map(_shape, shapes)),
        parts=parts,
        ties=tuple(part.tie for part in parts if part.tie is not None),
        peeks=peeks,
        steps=tuple((node, image) for node, image in enumerate(images) if node and image is not None),
        prefix=design.prefix,
        named_peeks=design.named_peeks,
        options=design.options,
        guesses=design.guesses,
        bets=None if design.bet is None else peeks[design.bet].cells,
    )


def _shape(piece: Piece) -> Shape:
    mouths = tuple(mouth for mouth, _ in piece.mouths)
    rows = zip(*(piece.covered[mouth] for mouth in mouths), strict=True)
    rows, layouts = zip(
        *sorted(zip(rows, zip(*piece.covered.values(), strict=True), strict=True)), strict=True
    )
    return Shape(piece.name, (*piece.covered, *piece.flags), mouths, rows, tuple(piece.covered), layouts)


def _mouth_signals(standing: Standing) -> tuple[int, ...]:
    return tuple(level ^ odd for level, (_, odd) in zip(standing.levels, standing.piece.mouths, strict=True))


def _at(standing: Standing, offset: Cell) -> Cell:
    return standing.centre[0] + offset[0], standing.centre[1] + offset[1]


def _peek(standing: Standing, guard: int, shown: int) -> Peek:
    negated = standing.levels[0] ^ guard
    low, high = (_at(standing, standing.piece.peeks[value ^ negated]) for value in (0, 1))
    return Peek(guard, shown, (low, high))


def _cells(placement: Placement, literals: Iterable[int]) -> Mapping[int, Cell]:
    """For each literal, a cell that is a mine exactly when it is 1."""
    wanted, cells = set(literals), {}
    flat = placement.board.cells.reshape(-1)
    for constant in wanted & {FALSE, TRUE}:
        matches = flat == FLAG if constant else flat < COVERED
        if matches.any():
            y, x = divmod(int(np.argmax(matches)), placement.board.width)
            cells[constant] = x, y
    # An end of a wire is the easiest place to find in a picture.
    for standing in sorted(placement.pieces, key=lambda one: len(one.levels)):
        for side, signal, (mouth, _) in zip(
            standing.piece.sides, _mouth_signals(standing), standing.piece.mouths, strict=True
        ):
            if signal in wanted:
                cells.setdefault(signal, _at(standing, mouth))
            if signal ^ 1 in wanted and signal ^ 1 not in cells:
                stub = standing.piece.standard.stub(side, standing.piece.box, 3)
                cells[signal ^ 1] = _at(
                    standing, next(cell for cell, kind in stub.items() if kind is not None)
                )
    return cells
