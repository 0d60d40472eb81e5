"""The picture that a name stands for in a tile set: a tile, or a diagram of tiles."""

import re
from dataclasses import replace
from pathlib import Path

from minesmith.circuits.relation import Relation
from minesmith.gadgets.from_rows import PortWire, framed
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import plus
from minesmith.support.errors import InputError
from minesmith.tiles.blocks import MATRIX_BLOCKS, Blocks
from minesmith.tiles.diagrams import Diagram, stepped
from minesmith.tiles.files import read_tiles
from minesmith.tiles.frame import STEPS
from minesmith.tiles.refit import gadget_of
from minesmith.tiles.tile import KINDS, Tile, TileSet

_WIRE_TILES = 4


def block_named(tile_set: TileSet, name: str) -> Gadget | None:
    """A tile or diagram by its name, such as `and-wes`, or the first of a kind, such as `and`."""
    for tile in tile_set.tiles:
        if name in (tile.name, tile.kind):
            return gadget_of(tile)
    name = next((block for block in MATRIX_BLOCKS if block.startswith(f"{name}-")), name)
    found = re.fullmatch(r"(\w+)-([eswn]+)", name)
    if (
        not found
        or found[1] not in KINDS
        or not len(set(found[2])) == len(found[2]) == len(KINDS[found[1]][0])
    ):
        return None
    block = Blocks(tile_set)[name]
    return gadget_of(block) if isinstance(block, Tile) else _diagram_gadget(block)


def read_tile(path: Path) -> Gadget:
    """The picture in a file `DIR/tiles/NAME.tile`, which has a meaning only within its set."""
    for tile in read_tiles(path.absolute().parent.parent).tiles:
        if tile.name == path.stem:
            return gadget_of(tile)
    raise InputError("its tile set does not list this tile", str(path))


def _diagram_gadget(diagram: Diagram) -> Gadget:
    frame = diagram.frame
    patterns = {cell: tuple(int(cell in case.mines) for case in diagram.cases) for cell in diagram.covered}
    patterns |= dict.fromkeys(diagram.flags, (1,) * len(diagram.cases))
    shown = {plus(frame.origin(slot), cell) for slot in diagram.tiles for cell in frame.picture}
    wires = []
    for side in diagram.sides:
        origin, (dx, dy) = frame.origin(stepped((0, 0), side, diagram.reach[side])), STEPS[side]
        cells = {**frame.mouth(side), **frame.beyond(side, _WIRE_TILES + max(diagram.reach))}
        outwards = sorted(cells, key=lambda cell: cell[0] * dx + cell[1] * dy)
        wires.append(PortWire(side, {plus(origin, cell): cells[cell] for cell in outwards}))
        shown.add(next(plus(origin, cell) for cell in outwards if cells[cell] == 1))
    relation = Relation(tuple("abcd"[: len(wires)]), tuple(case.row for case in diagram.cases))
    return replace(framed(frame.grid, diagram.name, relation, patterns, wires, shown), peeks=diagram.peeks)
