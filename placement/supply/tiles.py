"""The lattice of a tile set. Its stock is its tiles, and diagrams for what it lacks."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import permutations, product
from pathlib import Path

from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import EAST, SOUTH, STEPS, WEST
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.drawing import Floorplan, Placed, counting
from minesmith.placement.supply.lattice import Lattice
from minesmith.placement.supply.stock import SideRelation, Stock, bulk
from minesmith.tiles.blocks import Blocks, Recipe, block_name, kind_and_sides
from minesmith.tiles.diagrams import Block, Diagram, Slot, flattened, opposite, port_slot, stepped
from minesmith.tiles.stamping import board_area, stamp_tiles
from minesmith.tiles.tile import KINDS, TileSet

# The kinds that the placer needs with their ports on any sides.
_TURNED_KINDS = ("terminal", "constant", "splitter", "and", "adder", "peek")


def recipes() -> Iterator[Recipe]:
    """The tables in `recipes.txt`."""
    text = Path(__file__).with_name("recipes.txt").read_text()
    for paragraph in text.split("\n\n")[1:]:
        heading, *rows = (line for line in paragraph.splitlines() if not line.startswith("#"))
        name, column, row = heading.split()
        yield Recipe.parse(name, (int(column), int(row)), "\n".join(rows))


class TileLattice(Lattice):
    """A unit is a tile. A block claims the rectangle round its tiles, and a wire its own."""

    def __init__(self, tile_set: TileSet) -> None:
        self._tiles = tile_set.tiles
        self._frame = tile_set.frame
        self.blocks = Blocks(tile_set)
        super().__init__(
            (self._frame.origin(STEPS[EAST]), self._frame.origin(STEPS[SOUTH])), period=1, wire=1
        )

    @cached_property
    def stock(self) -> Stock:  # type: ignore[override]
        stock = Stock(self._tiles)
        kinds = {tile.kind for tile in self._tiles}
        for recipe in recipes():
            if "junction" in kinds or not any(name.startswith("junction") for name in recipe.table.values()):
                for diagram in self.diagrams(recipe, stock):
                    stock.add(diagram)
        for kind in _TURNED_KINDS:
            # The rings of junctions are smaller than any gate that `blocks` makes of them.
            if kind in kinds or (kind != "peek" and "junction" not in kinds):
                for sides in permutations(range(4), len(KINDS[kind][0])):
                    stock.add(self.blocks[block_name(kind, sides)])
        return stock

    def diagrams(self, recipe: Recipe, stock: Stock) -> list[Diagram]:
        """A recipe's eight images, each of the smallest blocks so far. Its adders may negate their ports."""

        def smallest(name: str) -> Block:
            kind, sides = kind_and_sides(name)
            matches = stock.matches(SideRelation(sides, KINDS[kind]))
            fitting = [match.piece for match in matches if kind == "adder" or not any(match.phases)]
            return min((one for one in (*fitting, self.blocks[name]) if isinstance(one, Block)), key=bulk)

        symmetries = product((False, True), (1, -1), (1, -1))
        images = (recipe.mirrored(*symmetry) for symmetry in symmetries)
        return [image.diagram(smallest, self.blocks.wires) for image in images]

    def claim(self, piece: Block) -> tuple[int, ...]:
        return tuple(2 * reach + 1 for reach in piece.box)

    def bounds(self, pieces: Sequence[Placed[Block]]) -> Rectangle:
        corners: list[Slot] = []
        for placed in pieces:
            x, y = placed.point
            east, south, west, north = placed.piece.box
            corners += product((x - west, x + east), (y - north, y + south))
        return board_area(self._frame, corners)

    def printed(self, floorplan: Floorplan[Block]) -> tuple[Board, list[tuple[Placed[Block], Cell]]]:
        """Each tile of plain wire is a part too."""
        parts = list(floorplan.pieces)
        for axis, line, first, last, level in floorplan.runs:
            slots = ((line, along) if axis else (along, line) for along in range(first, last + 1))
            levels = dict.fromkeys((axis, opposite(axis)), level)
            parts += (Placed(self.blocks.wires[axis], slot, levels) for slot in slots)
        tiles = flattened((part.point, part.piece) for part in counting("laying tiles", parts))
        board, origin = stamp_tiles(self._frame, tiles)
        return board, [(part, plus(origin, self._frame.origin(part.point))) for part in parts]

    def mouths(self, piece: Block) -> Sequence[tuple[Cell, int]]:
        """Each lies just west or north of its seam, so that the parts on both sides name the same cell."""
        mouths = []
        for side in piece.sides:
            slot = stepped(port_slot((0, 0), piece, side), side, int(side >= WEST))
            cells = self._frame.mouth(side % 2).items()
            level, cell = max((level, cell) for cell, level in cells if level is not None)
            mouths.append((plus(self._frame.origin(slot), cell), 1 - level))
        return mouths

    def followers(self, piece: Block, port: int, negated: int) -> Iterator[Cell]:
        for cell in piece.covered:
            if all((cell in case.mines) == case.row[port] ^ negated for case in piece.cases):
                yield cell


tile_lattice = lru_cache(maxsize=8)(TileLattice)
