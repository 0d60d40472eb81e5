"""The picture that a name stands for in a tile set: a tile, or a diagram of tiles."""

import re
from dataclasses import replace
from pathlib import Path

from minesmith.gadgets.from_rows import framed
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import plus
from minesmith.gadgets.solved import from_patterns
from minesmith.support.errors import InputError
from minesmith.tiles.blocks import MATRIX_BLOCKS, Blocks
from minesmith.tiles.diagrams import Diagram, port_slot
from minesmith.tiles.files import read_tiles
from minesmith.tiles.tile import KINDS, Tile, TileSet, ports_on


def block_named(tile_set: TileSet, name: str) -> Gadget | None:
    """A tile or diagram by its name, such as `and-wes`, or the first of a kind, such as `and`."""
    for tile in tile_set.tiles:
        if name in (tile.name, tile.kind):
            return tile.gadget
    name = next((block for block in MATRIX_BLOCKS if block.startswith(f"{name}-")), name)
    found = re.fullmatch(r"(\w+)-([eswn]+)", name)
    if (
        not found
        or found[1] not in KINDS
        or not len(set(found[2])) == len(found[2]) == len(KINDS[found[1]][0])
    ):
        return None
    block = Blocks(tile_set)[name]
    return block.gadget if isinstance(block, Tile) else _diagram_gadget(block)


def read_tile(path: Path) -> Gadget:
    """The picture in a file `DIR/tiles/NAME.tile`, which has a meaning only within its set."""
    for tile in read_tiles(path.absolute().parent.parent).tiles:
        if tile.name == path.stem:
            return tile.gadget
    raise InputError("its tile set does not list this tile", str(path))


def _diagram_gadget(diagram: Diagram) -> Gadget:
    frame, cases = diagram.frame, diagram.cases
    origins = {frame.origin(slot): tile for slot, tile in diagram.tiles.items()}
    clues = {plus(at, cell): code for at, tile in origins.items() for cell, code in tile.numbers.items()}
    patterns = dict.fromkeys(clues, (0,) * len(cases)) | dict.fromkeys(diagram.flags, (1,) * len(cases))
    patterns |= {cell: tuple(int(cell in case.mines) for case in cases) for cell in diagram.covered}
    whole = from_patterns(
        diagram.name, [case.row for case in cases], patterns, {*diagram.covered}, diagram.peeks
    )
    ports = []
    for port, side in zip(ports_on(frame, diagram.sides, bool(diagram.peeks)), diagram.sides, strict=True):
        origin = frame.origin(port_slot((0, 0), diagram, side))
        ports.append(port._replace(cell=plus(origin, port.cell), wire=frame.leaving(side).slid(origin)))
    shown = {plus(origin, cell) for origin in origins for cell in frame.outer}
    return framed(replace(whole, clues=clues), frame.rule, ports, shown, frame.background)
