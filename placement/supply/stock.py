"""The pieces that a placer can draw on, looked up by what they do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from operator import xor
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.catalogue import stock_gadgets
from minesmith.gadgets.piece import Piece, piece_of
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.grids.grid import Grid
from minesmith.tiles.diagrams import Block
from minesmith.tiles.tile import KINDS

# A gadget from a catalogue, or a block of tiles.
StockPiece = Piece | Block

# A tile's bulk is that of a crossover from the square catalogue, so that one scale of prices serves both.
_TILE_BULK = 36


class SideRelation(NamedTuple):
    """A relation between the signals at some sides. A peek's guard is at the first side."""

    sides: tuple[int, ...]
    rows: tuple[Row, ...]
    peek: bool = False


CROSSING = SideRelation((WEST, EAST, NORTH, SOUTH), KINDS["crossover"])


@cache
def joining(*sides: int) -> SideRelation:
    """The relation of a terminal, wire, curve or splitter."""
    return SideRelation(sides, ((0,) * len(sides), (1,) * len(sides)))


class Match(NamedTuple):
    """A piece that computes a relation, and how. Both tuples follow the relation's sides."""

    piece: StockPiece
    # A port's level is its signal, negated where the phase is 1.
    phases: Row
    # The mines that each port's signal adds when it is 1. Tiles need no ballast, and have none.
    weights: tuple[int, ...]


class Stock:
    """Pieces in all their orientations, indexed by the relations that they compute.

    A wire may carry its signal or the negation, so one piece matches many relations.
    """

    def __init__(self, pieces: Iterable[StockPiece] = (), unfolding: bool = False) -> None:
        self.unfolding = unfolding
        self._pieces: dict[tuple[frozenset[int], int], list[StockPiece]] = defaultdict(list)
        self._found: dict[SideRelation, tuple[Match, ...]] = {}
        for piece in pieces:
            self.add(piece)

    def add(self, piece: StockPiece) -> None:
        self._found.clear()
        # A tile set holds those of a tile's images that are sound.
        for image in piece.orientations() if isinstance(piece, Piece) else [piece]:
            self._pieces[frozenset(image.sides), len(image.rows)].append(image)

    def matches(self, relation: SideRelation) -> tuple[Match, ...]:
        """The smallest piece for each choice of phases and weights."""
        if relation not in self._found:
            best: dict[tuple[Row, tuple[int, ...]], Match] = {}
            pieces = self._pieces[frozenset(relation.sides), len(relation.rows)]
            for piece in sorted(pieces, key=lambda one: (bulk(one), len(one.flags) + len(one.covered))):
                for match in _matches_of(piece, relation):
                    if match[1:] not in best and (not self.unfolding or _unfolds(piece)):
                        best[match[1:]] = match
            self._found[relation] = tuple(best.values())
        return self._found[relation]


@cache
def catalogue_stock(grid: Grid, unfolding: bool) -> Stock:
    return Stock(filter(None, map(piece_of, stock_gadgets(grid, unfolding))), unfolding)


def bulk(piece: StockPiece) -> int:
    """The units that a piece takes, with its share of the rim. Reaching less than 2 rarely saves any."""
    if not isinstance(piece, Piece):
        east, south, west, north = piece.box
        return _TILE_BULK * (east + west + 1) * (south + north + 1)
    east, south, west, north = (max(reach, 2) for reach in piece.box)
    return (east + west + 2) * (south + north + 2)


def _unfolds(piece: StockPiece) -> bool:
    return isinstance(piece, Piece) and piece.unfolds


def _matches_of(piece: StockPiece, relation: SideRelation) -> Iterator[Match]:
    if bool(piece.peeks) != relation.peek:
        return
    if relation.peek and piece.sides[0] != relation.sides[0]:
        return
    order = [piece.sides.index(side) for side in relation.sides]
    rows = {tuple(row[port] for port in order) for row in piece.rows}
    for phases in product((0, 1), repeat=len(order)):
        if all(tuple(map(xor, row, phases)) in rows for row in relation.rows):
            weights = [piece.mine_formula[1 + port] if isinstance(piece, Piece) else 0 for port in order]
            yield Match(piece, phases, tuple(-w if p else w for w, p in zip(weights, phases, strict=True)))
