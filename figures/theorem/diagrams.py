"""A table of blocks as a small drawing: lines for wires, and a mark for each block that is more than wire."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.expression import parse_expression
from minesmith.figures.board.gadget_notes import in_symbols
from minesmith.figures.scene.legend import titled
from minesmith.figures.scene.marks import (
    INK,
    ORIGIN,
    PAPER,
    Mark,
    Points,
    circle,
    shape,
    square,
    strokes,
    text,
)
from minesmith.figures.scene.scene import Scene, flowed, scene_of
from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import NORTH, SOUTH, STEPS
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.logic import TiedCircuit
from minesmith.placement.textbook import with_wires, working_entries
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Block, Diagram, Slot
from minesmith.tiles.tile import Tile, TileSet

_UNIT = 16.0
_EXAMPLE = "(a & b) ^ (~a & c) ^ b"
_SIGNS = {"inverter": "¬", "constant": "1", "junction": "J", "and": "∧", "adder": "⊕", "peek": "P"}
_PORT_NAMES = {"and": ("a", "b", "a ∧ b"), "adder": ("a", "b", "a ⊕ b"), "crossover": ("a", "a", "b", "b")}
_STEPS = np.array(STEPS)

# For each slot: its block's kind, and the step towards each of its ports.
_Table = Mapping[Slot, tuple[str | None, Points]]


def _kind(block: Block) -> str | None:
    return block.kind if isinstance(block, Tile) else block.name.partition("-")[0]


def recipes_of(tile_sets: Iterable[TileSet]) -> dict[str, Diagram]:
    """A diagram for each way in which the sets make a block of others, by its caption."""
    recipes: dict[str, Diagram] = {}
    for diagram in (diagram for tiles in tile_sets for diagram in Blocks(tiles).diagrams()):
        kind = str(_kind(diagram))
        parts = [part for part in map(_kind, diagram.table.values()) if part != "curve"]
        if kind == "adder":
            kind += " of junctions" if "junction" in parts else " of ands"
        recipes.setdefault(kind if parts[1:] else "a port led round a corner", diagram)
    return recipes


def blocks_scene(recipes: Mapping[str, Diagram], width: float) -> Scene:
    """The recipes, and then the textbook matrix of a small circuit."""
    panels = [
        titled(diagram_scene(diagram, _UNIT, _PORT_NAMES.get(name.split()[0], ())), name)
        for name, diagram in recipes.items()
    ]
    circuit = parse_expression(_EXAMPLE)
    assert isinstance(circuit, Circuit)
    entries = with_wires(working_entries(TiedCircuit(circuit, ties=[one for _, one in circuit.outputs])))
    inputs = [
        (circuit.inputs[(literal >> 1) - 1], np.subtract(slot, (0.3, 0.22)))
        for slot, entry in entries.items()
        if entry.kind == "terminal"
        for literal in entry.signals.values()
    ]
    table = {slot: (entry.kind, _STEPS[[*entry.signals]]) for slot, entry in entries.items()}
    panels.append(titled(_table_scene(table, _UNIT, inputs), f"{in_symbols(_EXAMPLE)}, tied to 1"))
    return flowed(panels, width, 12, align=1)


def diagram_scene(diagram: Diagram, unit: float, names: Sequence[str] = ()) -> Scene:
    """A diagram's blocks in squares of `unit` points, with `names` beyond its ports."""
    # A crossover may be built upside down, but is read from the north.
    down = -1 if diagram.sides[2:] == (SOUTH, NORTH) else 1
    steps = _STEPS * (1, down)
    table, ends = {}, {}
    for (x, y), block in diagram.table.items():
        slot = x, down * y
        table[slot] = _kind(block), steps[list(block.sides)]
        for side in block.sides:
            if plus((x, y), STEPS[side]) not in diagram.table:
                ends[side] = slot + 0.8 * steps[side]
    return _table_scene(table, unit, zip(names, map(ends.__getitem__, diagram.sides), strict=False))


def _table_scene(table: _Table, unit: float, names: Iterable[tuple[str, Points]]) -> Scene:
    slots = unit * np.array(Rectangle.around(table).rows())
    marks: list[Mark] = [shape(square(unit), slots, stroke="#c8c8c8", width=0.3)]
    for slot, (kind, steps) in table.items():
        marks += (mark.placed(unit * np.array(slot), unit) for mark in _block_marks(kind, steps / 2))
    return scene_of([*marks, *(text(name, unit * place, face="italic") for name, place in names)])


def _block_marks(kind: str | None, ends: Points) -> Iterator[Mark]:
    yield strokes([(ORIGIN, end) for end in ends], INK, 0.04)
    if kind == "splitter":
        yield shape(circle(0.11), fill=INK)
    elif kind == "terminal":
        yield shape(circle(0.11), fill=PAPER, stroke=INK, width=0.04)
    elif kind in _SIGNS:
        yield shape(square(0.56), fill=PAPER, stroke=INK, width=0.03)
        yield text(_SIGNS[kind], size=0.46)
    if kind == "and":
        # The sign alone does not say which port is the result.
        along = ends[2]
        across = 0.2 * along[::-1] * (1, -1)
        yield shape([0.6 * along + across, 0.6 * along - across, 0.95 * along], fill=INK)
