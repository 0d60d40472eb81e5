"""The pieces that a tile set gives: its tiles, and diagrams for what it lacks."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from minesmith.circuits.relation import Row
from minesmith.gadgets.standard import Box
from minesmith.grids.grid import Cell
from minesmith.placement.finish.sketch import Fitted
from minesmith.placement.finish.stock import SideRelation, Stock, bulk
from minesmith.placement.tiled.recipes import LETTERS, RECIPES, TileRecipe
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Block, Diagram
from minesmith.tiles.tile import KINDS, TileSet, side_letters

# The kinds that the placer needs with their ports on any sides.
_TURNED_KINDS = ("terminal", "constant", "splitter", "and", "adder", "peek")


@dataclass(frozen=True, eq=False)
class TilePiece:
    """A block as the placer sees it. Its units are tiles, and it needs no ballast."""

    block: Block
    unfolds = False

    @property
    def name(self) -> str:
        return self.block.name.partition("-")[0]

    @property
    def sides(self) -> tuple[int, ...]:
        return self.block.sides

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return tuple(sorted({case.row for case in self.block.cases}))

    @property
    def peeks(self) -> tuple[Cell, ...]:
        return self.block.peeks

    @cached_property
    def box(self) -> Box:
        return self.block.box

    @property
    def mine_formula(self) -> tuple[int, ...]:
        return (0,) * (1 + len(self.sides))

    @property
    def flags(self) -> Collection[Cell]:
        return self.block.flags

    @property
    def covered(self) -> Collection[Cell]:
        return self.block.covered

    def orientations(self) -> list["TilePiece"]:
        """Only itself: the set holds those of a tile's images that are sound."""
        return [self]


def block_of(fitted: Fitted) -> Block:
    assert isinstance(fitted.piece, TilePiece)
    return fitted.piece.block


class TileStock(Stock):
    """All that can be made of a universal tile set."""

    def __init__(self, tile_set: TileSet) -> None:
        super().__init__(map(TilePiece, tile_set.tiles))
        self.blocks = Blocks(tile_set)
        kinds = {tile.kind for tile in tile_set.tiles}
        for recipe in RECIPES:
            if "junction" in kinds or all(kind != "junction" for kind, _ in recipe.table.values()):
                for diagram in [*self._diagrams(recipe)]:
                    self.add(TilePiece(diagram))
        for kind in _TURNED_KINDS:
            # The rings of junctions are smaller than any gate that `blocks` makes of them.
            if kind in kinds or (kind != "peek" and "junction" not in kinds):
                for sides in permutations(range(4), len(KINDS[kind][0])):
                    self.add(TilePiece(self.blocks[f"{kind}-{side_letters(sides)}"]))

    def _diagrams(self, recipe: TileRecipe) -> Iterator[Diagram]:
        for kind, letters, axis, table in recipe.images():
            blocks = {slot: self._block(*entry) for slot, entry in table.items()}
            yield Diagram(f"{kind}-{letters}", blocks, _sides(letters), axis, self.blocks.wires)

    def _block(self, kind: str, letters: str) -> Block:
        """The smallest block so far that does this. A crossover's adders may negate their ports."""
        matches = self.matches(SideRelation(_sides(letters), KINDS[kind]))
        pieces = [match.piece for match in matches if kind == "adder" or not any(match.phases)]
        best = min([*pieces, TilePiece(self.blocks[f"{kind}-{letters}"])], key=bulk)
        assert isinstance(best, TilePiece)
        return best.block


def _sides(letters: str) -> tuple[int, ...]:
    return tuple(map(LETTERS.index, letters))
