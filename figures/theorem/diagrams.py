"""A table of blocks as a small drawing: lines for wires, and a mark for each block that is more than wire."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.expression import parse_expression
from minesmith.figures.scene.scene import INK, PAPER, Mark, Scene, circle, scene_of, shape, strokes, text
from minesmith.gadgets.standard import NORTH, SOUTH, STEPS
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.textbook.matrix import with_wires, working_entries
from minesmith.tiles.diagrams import Block, Diagram, Slot, stepped
from minesmith.tiles.tile import Tile

_SIGNS = {"inverter": "¬", "constant": "1", "junction": "J", "and": "∧", "adder": "⊕", "peek": "P"}
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_RULE = "#c8c8c8"


class _BlockDrawing(NamedTuple):
    """All that is drawn of a block."""

    kind: str | None
    sides: Sequence[int]


def block_kind(block: Block) -> str | None:
    return block.kind if isinstance(block, Tile) else block.name.partition("-")[0]


def diagram_scene(diagram: Diagram, unit: float, names: Sequence[str] = ()) -> Scene:
    """A diagram's blocks in squares of `unit` points, with `names` beyond its ports."""
    # A crossover may be built upside down, but is read from the north.
    down = -1 if diagram.sides[2:] == (SOUTH, NORTH) else 1
    turned = {side: STEPS.index((dx, down * dy)) for side, (dx, dy) in enumerate(STEPS)}
    table = {
        (x, down * y): _BlockDrawing(block_kind(block), [turned[side] for side in block.sides])
        for (x, y), block in diagram.table.items()
    }
    ends = {
        side: stepped(slot, side)
        for slot, block in table.items()
        for side in block.sides
        if stepped(slot, side) not in table
    }
    places = (
        np.subtract(ends[side], 0.2 * np.array(STEPS[side]))
        for side in map(turned.__getitem__, diagram.sides)
    )
    return _table_scene(table, unit, list(zip(names, places, strict=False)))


def matrix_scene(formula: str, unit: float) -> Scene:
    """The blocks of a formula's textbook matrix with its output tied to 1, and its inputs named."""
    circuit = parse_expression(formula)
    assert isinstance(circuit, Circuit)
    entries = with_wires(working_entries(TiedCircuit(circuit, ties=[one for _, one in circuit.outputs])))
    names = [
        (circuit.inputs[(literal >> 1) - 1], np.subtract(slot, (0.3, 0.22)))
        for slot, entry in entries.items()
        if entry.kind == "terminal"
        for literal in entry.signals.values()
    ]
    return _table_scene(
        {slot: _BlockDrawing(one.kind, [*one.signals]) for slot, one in entries.items()}, unit, names
    )


def _table_scene(
    table: Mapping[Slot, _BlockDrawing], unit: float, names: Sequence[tuple[str, np.ndarray]]
) -> Scene:
    slots = unit * np.array([slot for row in Rectangle.around(table).rows() for slot in row])
    marks: list[Mark] = [shape([unit * _SQUARE], slots, stroke=_RULE, width=0.3)]
    for slot, block in table.items():
        marks += _block_marks(block, unit * np.array(slot), unit)
    return scene_of([*marks, *(text(name, unit * place, face="italic") for name, place in names)])


def _block_marks(block: _BlockDrawing, centre: np.ndarray, unit: float) -> Iterator[Mark]:
    kind, ends = block.kind, [unit / 2 * np.array(STEPS[side]) for side in block.sides]
    yield strokes([[(0, 0), end] for end in ends], INK, 0.04 * unit, centre)
    if kind == "splitter":
        yield shape([circle(0.11 * unit)], centre, fill=INK)
    elif kind == "terminal":
        yield shape([circle(0.11 * unit)], centre, fill=PAPER, stroke=INK, width=0.04 * unit)
    elif kind in _SIGNS:
        yield shape([0.56 * unit * _SQUARE], centre, fill=PAPER, stroke=INK, width=0.03 * unit)
        yield text(_SIGNS[kind], centre, 0.46 * unit)
    if kind == "and":
        # The sign alone does not say which port is the result.
        along = ends[2]
        across = 0.2 * along[::-1] * (1, -1)
        yield shape([[0.6 * along + across, 0.6 * along - across, 0.95 * along]], centre, fill=INK)
