"""The manifest of a design, from what a builder says of its board."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from minesmith.circuits.circuit import FALSE, TRUE, Circuit
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests.manifest import Manifest, Options, Part, Peek, Promise, Shape
from minesmith.reductions.design import Design


class Evidence(NamedTuple):
    """A board and what stands on it, for the verifier."""

    board: Board
    netlist: Circuit
    # The netlist's literal for each literal of the design's logic, or None where it was simplified away.
    images: Sequence[int | None]
    shapes: tuple[Shape, ...]
    parts: tuple[Part, ...]
    # For each of the design's peeks, the cell that is safe when its guard is 0, then 1.
    peek_cells: Sequence[tuple[Cell, Cell]]
    # For the netlist's literal of each named signal, a cell that is a mine exactly when it is 1.
    cells: Mapping[int, Cell]
    # The design's options, with what the board was built from.
    options: Options
    waived: tuple[Promise, ...] = ()


def manifest_of(design: Design, evidence: Evidence) -> Manifest:
    def image_of(literal: int) -> int:
        image = evidence.images[literal]
        assert image is not None
        return image

    peeks = tuple(
        Peek(image_of(guard), image_of(shown), cells)
        for (guard, shown), cells in zip(design.peeks, evidence.peek_cells, strict=True)
    )
    images = (evidence.images[design.images[2 * node]] for node in range(design.source.node_count))
    return Manifest(
        kind=design.kind,
        grid=evidence.board.grid,
        rule=evidence.board.rule,
        waived=evidence.waived,
        inputs={name: evidence.cells[image_of(literal)] for name, literal in design.inputs.items()},
        outputs={name: evidence.cells[image_of(literal)] for name, literal in design.outputs.items()},
        source=design.source,
        netlist=evidence.netlist,
        free_wires=design.free_wires,
        shapes=evidence.shapes,
        parts=evidence.parts,
        ties=tuple(part.tie for part in evidence.parts if part.tie is not None),
        peeks=peeks,
        steps=tuple((node, image) for node, image in enumerate(images) if node and image is not None),
        prefix=design.prefix,
        named_peeks=design.named_peeks,
        options=evidence.options,
        guesses=design.guesses,
        bets=None if design.bet is None else peeks[design.bet].cells,
    )


def constant_cells(board: Board) -> dict[int, Cell]:
    """The first open cell for the literal 0, and the first flag, if there is one, for the literal 1."""
    cells = {}
    for constant in (FALSE, TRUE):
        matches = board.cells == FLAG if constant else board.cells < COVERED
        if matches.any():
            y, x = divmod(int(np.argmax(matches)), board.width)
            cells[constant] = x, y
    return cells
