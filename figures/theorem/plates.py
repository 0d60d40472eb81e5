"""The figures of a tile set: each tile with its table of cases, and an example beside its board."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.readers.expression import parse_expression
from minesmith.figures.board.board_scene import board_scene
from minesmith.figures.board.gadget_notes import add_cases, in_symbols
from minesmith.figures.board.geometry import extent
from minesmith.figures.board.layers import Fill, Layers
from minesmith.figures.board.view import gadget_view, view_of
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import layers_of
from minesmith.figures.scene.legend import paragraphs
from minesmith.figures.scene.scene import Scene, beside, stacked
from minesmith.figures.theorem.diagrams import diagram_scene
from minesmith.gadgets.cases import cases_of
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import minus
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.textbook.place import TextbookPlacement, place_tiles
from minesmith.support.errors import LimitError
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Slot, flattened
from minesmith.tiles.refit import gadget_of
from minesmith.tiles.tile import Tile

# In points: the width of the text, and what a tile's picture and its notes each get of it.
_WIDTH = 468.0
_PICTURE = 280.0
_NOTES = 180.0
_CELL = 13.0
_SMALLEST_CELL = 10.0
_GAP = 12.0
# A tile of more cells is cropped to what is not zero.
_LARGEST_WHOLE = 600
_TINT = "#e6edf5"
# The example is the first of these whose board has numbers that can be read.
_EXAMPLES = ("(a ^ b) & ~c", "a & ~b", "a ^ b")
# In points for each cell, the least at which numbers can be read.
_LEGIBLE = 6.0
_DIAGRAM_WIDTH = 110.0
_TALLEST = 430.0


def _tint(layers: Layers, cells: Iterable[Cell]) -> None:
    """Colour those of these cells of the board that are open."""
    fill, window = layers.add_fills([Fill("beyond", _TINT, _TINT)]), layers.view.window
    for cell in cells:
        if window.holds(*cell) and not layers.fills[place := window.local(cell)[::-1]]:
            layers.fills[place] = fill


def _picture_of(tile: Tile) -> Gadget:
    """A tile as a gadget with just the numbers that the lemma may use, and the cells that they see."""
    gadget, neighbours = gadget_of(tile), tile.frame.grid.neighbours
    seen = {*tile.covered, *(near for cell in tile.picture_numbers for near in neighbours(cell))}
    covered = {cell: label for cell, label in gadget.covered.items() if cell in seen}
    ports = []
    for index, (port, side) in enumerate(zip(gadget.ports, tile.sides, strict=True)):
        wire = tile.frame.mouth(side) | tile.frame.beyond(side)
        cells = [cell for cell, level in wire.items() if level == 1 and cell in covered]
        cells += [c for c in tile.covered if all((c in case.mines) == case.row[index] for case in tile.cases)]
        if not cells:
            return gadget
        ports.append(port._replace(cell=cells[0]))
    flags = gadget.flags & tile.frame.picture
    return replace(gadget, numbers=tile.picture_numbers, flags=flags, covered=covered, ports=tuple(ports))


def tile_scene(tile: Tile) -> Scene:
    """A tile's picture, with the equations that force its cases and the table of them."""
    frame, gadget = tile.frame, replace(_picture_of(tile), peeks=())
    try:
        cases = cases_of(gadget, gadget.numbers)
    except LimitError:
        cases = None
    whole = Rectangle.around([*frame.picture, *gadget.covered])
    view = gadget_view(
        cases.gadget if cases else gadget, whole if len(frame.cells) <= _LARGEST_WHOLE else None
    )
    layers = layers_of(view, FigureOptions(coordinates=True, marks=tile.peeks))
    layers.notes.clear()
    if cases:
        add_cases(layers, cases)
    shown = (cell for row in view.window.rows() for cell in row)
    _tint(layers, (cell for cell in shown if frame.locate(minus(cell, view.shift))[0] != (0, 0)))
    notes = layers.notes[:1]
    layers.notes.clear()
    picture = board_scene(layers, _WIDTH, unit=_CELL, key=False)
    if picture.width * _SMALLEST_CELL / _CELL > _PICTURE or not notes:
        return stacked([picture, *paragraphs(notes, _WIDTH)])
    return beside(
        [board_scene(layers, _PICTURE, unit=_CELL, key=False), stacked(paragraphs(notes, _NOTES))], align=0.5
    )


class WorkedExample(NamedTuple):
    """A formula in the signs of logic, and its tiles beside its board."""

    formula: str
    scene: Scene


def worked_example(blocks: Blocks) -> WorkedExample:
    """The count board of a small formula, with every other tile tinted."""
    examples = [_placed(formula, blocks) for formula in _EXAMPLES]
    room = _WIDTH - _DIAGRAM_WIDTH - _GAP
    fitting = (one for one in examples if _unit(one[1], room) >= _LEGIBLE)
    formula, placement, names = next(fitting, max(examples, key=lambda one: _unit(one[1], _WIDTH)))
    tiles = flattened((one.slot, one.block) for one in placement.blocks)
    slots = Rectangle.around(tiles)
    diagram = diagram_scene(tiles, min(26, _DIAGRAM_WIDTH / max(slots.width, slots.height / 2)), names)
    layers = layers_of(view_of(placement.board), FigureOptions(wires=True))
    cells = (cell for row in placement.board.bounds.rows() for cell in row)
    _tint(layers, (cell for cell in cells if sum(blocks.frame.locate(minus(cell, placement.origin))[0]) % 2))
    # A board whose numbers would be too small beside the diagram goes beneath it.
    width = room if _unit(placement, room) >= _LEGIBLE else _WIDTH
    board = board_scene(layers, width, unit=_unit(placement, width), key=False)
    scene = beside([diagram, board], _GAP, 0.5) if width == room else stacked([diagram, board])
    return WorkedExample(in_symbols(formula), scene)


def _placed(formula: str, blocks: Blocks) -> tuple[str, TextbookPlacement, dict[Slot, str]]:
    """A formula, its tiles, and the name of the signal at each terminal."""
    circuit = parse_expression(formula)
    assert isinstance(circuit, Circuit)
    placement = place_tiles(TiedCircuit(circuit, [literal for _, literal in circuit.outputs]), blocks)
    signals = dict(enumerate(circuit.inputs, 1))
    names = {
        one.slot: signals.get(literal >> 1, "f")
        for one in placement.blocks
        if one.entry.kind == "terminal"
        for literal in one.entry.signals.values()
    }
    return formula, placement, names


def _unit(placement: TextbookPlacement, width: float) -> float:
    """The size of a cell, in points, at which a board fits a width and a page."""
    drawn = extent(placement.board.grid, placement.board.bounds)
    return min(_SMALLEST_CELL, (width - _GAP) / drawn.width, _TALLEST / drawn.height)
