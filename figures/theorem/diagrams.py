"""A table of blocks as a small drawing: lines for wires, and a mark for each block that is more than wire."""

from collections.abc import Iterator, Mapping

import numpy as np

from minesmith.figures.scene.scene import INK, PAPER, Mark, Scene, circle, scene_of, shape, strokes, text
from minesmith.grids.rectangle import Rectangle
from minesmith.tiles.diagrams import Block, Slot
from minesmith.tiles.frame import STEPS
from minesmith.tiles.tile import Tile

_SIGNS = {"inverter": "¬", "constant": "1", "junction": "J", "and": "∧", "adder": "⊕", "peek": "P"}
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_RULE = "#c8c8c8"


def block_kind(block: Block) -> str | None:
    return block.kind if isinstance(block, Tile) else block.name.partition("-")[0]


def diagram_scene(table: Mapping[Slot, Block], unit: float, names: Mapping[Slot, str] | None = None) -> Scene:
    """Blocks in squares of `unit` points. `names` are written in the corners of some."""
    slots = unit * np.array([slot for row in Rectangle.around(table).rows() for slot in row])
    marks: list[Mark] = [shape([unit * _SQUARE], slots, stroke=_RULE, width=0.3)]
    for slot, block in table.items():
        marks += _block_marks(block, unit * np.array(slot), unit)
    for slot, name in (names or {}).items():
        marks.append(text(name, unit * (np.array(slot) - 0.27), min(0.45 * unit, 9), face="italic"))
    return scene_of(marks)


def _block_marks(block: Block, centre: np.ndarray, unit: float) -> Iterator[Mark]:
    kind, ends = block_kind(block), [unit / 2 * np.array(STEPS[side]) for side in block.sides]
    yield strokes([[(0, 0), end] for end in ends], INK, 0.04 * unit, centre)
    if kind == "splitter":
        yield shape([circle(0.11 * unit)], centre, fill=INK)
    elif kind == "terminal":
        yield shape([circle(0.11 * unit)], centre, fill=PAPER, stroke=INK, width=0.04 * unit)
    elif kind in _SIGNS:
        yield shape([0.52 * unit * _SQUARE], centre, fill=PAPER, stroke=INK, width=0.03 * unit)
        yield text(_SIGNS[kind], centre, 0.4 * unit)
    if kind == "and":
        # The sign alone does not say which port is the result.
        along = ends[2]
        across = 0.2 * along[::-1] * (1, -1)
        yield shape([[0.6 * along + across, 0.6 * along - across, 0.95 * along]], centre, fill=INK)
