"""A small tile set whose pictures never change, and the means to damage tiles."""

from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from gadget_samples import BALLAST

from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import parse_gadget
from minesmith.grids.grid_file import grid_named
from minesmith.tiles.blocks import diagrams_text
from minesmith.tiles.files import read_tiles, tile_files
from minesmith.tiles.images import with_images
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet, make_tile, wire_tile

FROZEN = Path(__file__).resolve().parents[1] / "format_1" / "tile_set"
EVERYTHING = [
    "parsimonious",
    "balanced",
    "self-evident",
    "silent",
    "np",
    "count",
    "inference",
    "solvable",
    "pp",
    "pspace",
]


@cache
def frozen_tiles():
    return with_images(read_tiles(FROZEN))


def _wire_with(*extras):
    """The straight tile, with each of some further sets of mines."""
    wire = frozen_tiles()["wire-we"]
    layouts = [wire.layout(case).union(extra) for case in wire.cases for extra in extras]
    return make_tile(wire.frame, wire.sides, layouts, name="odd")


def with_peeks(tile, peeks):
    return replace(tile, name="odd", peeks=tuple(peeks))


@cache
def odd_tiles():
    """Tiles that break one hypothesis each, with what they lack."""
    wire, peek = frozen_tiles()["wire-we"], frozen_tiles()["peek-we"]
    drawn = check_gadget(parse_gadget(BALLAST), unfolding=False).row_layouts.values()
    # Moved onto the wire's line, with the cell that joins it to the west.
    ballast = [
        {(x + 2, y + 3) for x, y in mines} | ({(0, 6)} if (1, 3) in mines else set()) for mines in drawn
    ]
    miscounted = replace(wire, name="odd", numbers={**wire.numbers, (4, 6): 2})
    walls = set(product((2, 5), (1, 2, 3)))
    return {
        "a flag in the collar": (_wire_with({(3, 0)}), "sound"),
        "a wrong number": (miscounted, "sound"),
        "telling cells the wrong way round": (with_peeks(peek, peek.peeks[::-1]), "sound"),
        "a telling cell that is silent": (with_peeks(peek, [*peek.covered][1:3][::-1]), "sound"),
        "a wire that calls itself a peek": (with_peeks(wire, [*wire.covered][:2]), "sound"),
        "a coin": (_wire_with({*walls, (3, 2)}, {*walls, (4, 2)}), "parsimonious"),
        "a hidden flag": (_wire_with(set(product((2, 3, 4), (1, 2, 3)))), "self-evident"),
        "a leak": (with_peeks(peek, ()), "silent"),
        "one mine more": (make_tile(wire.frame, wire.sides, ballast, name="odd"), "balanced"),
    }


def with_tile(tile):
    return TileSet(tile.frame, (*frozen_tiles().tiles, tile))


def cut_at_the_seam():
    """Straight tiles whose wire ends at a wall of flags, just before the next tile's begins."""
    frame = frozen_tiles().frame
    cut = {(x, 6): x % 3 for x in range(11) if x % 3 < 2} | {(11, y): None for y in (5, 6, 7)}
    frame = replace(frame, collar=2, wires=(cut, frame.wires[1]))
    return TileSet(frame, (wire_tile(frame, 0), wire_tile(frame, 1)))


def files_of(tile_set, claims=EVERYTHING):
    """What check.py reads."""
    return tile_files(tile_set, claims) | {"diagrams.txt": diagrams_text(tile_set)}


def write_tiles(folder, tile_set):
    for name, text in tile_files(tile_set).items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


@cache
def shipped_files(grid):
    return files_of(shipped_tiles(grid_named(grid)))


def with_one_change(text):
    """A tile's text with each number one higher or lower or a flag, and each flag open."""
    header, _, picture = text.partition("\n\n")
    rows = [line.split() for line in picture.splitlines()]
    for y, row in enumerate(rows):
        for x, word in enumerate(row):
            if word == "*":
                others = [".", "3", "-"]
            elif word == "." or word.isdigit():
                number = int(word.replace(".", "0"))
                others = ["*", *(str(other) for other in (number - 1, number + 1) if other >= 0)]
            else:
                continue
            for other in others:
                changed = [*rows[:y], [*row[:x], other, *row[x + 1 :]], *rows[y + 1 :]]
                yield f"{header}\n\n" + "\n".join(map(" ".join, changed))
