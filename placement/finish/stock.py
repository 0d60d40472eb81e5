"""The pieces that a placer can draw on, looked up by what they do."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.piece import Piece


class SideRelation(NamedTuple):
    """A relation between the signals at some sides. A peek's guard is at the first side."""

    sides: tuple[int, ...]
    rows: tuple[Row, ...]
    peek: bool = False


class Match(NamedTuple):
    """A piece that computes a relation, and how. Both tuples follow the relation's sides."""

    piece: Piece
    # A port's level is its signal, negated where the phase is 1.
    phases: Row
    # The mines that each port's signal adds when it is 1.
    weights: tuple[int, ...]


class Stock:
    """Pieces in all their orientations, indexed by the relations that they compute.

    A wire may carry its signal or the negation, so one piece matches many relations.
    """

    def __init__(self, pieces: Iterable[Piece] = (), unfolding: bool = False) -> None:
        self._unfolding = unfolding
        self._pieces: dict[tuple[frozenset[int], int], list[Piece]] = defaultdict(list)
        self._found: dict[SideRelation, list[Match]] = {}
        for piece in pieces:
            self.add(piece)

    def add(self, piece: Piece) -> None:
        self._found.clear()
        for image in piece.orientations():
            self._pieces[frozenset(image.sides), len(image.rows)].append(image)

    def matches(self, relation: SideRelation) -> list[Match]:
        """The smallest piece for each choice of phases and weights."""
        if relation not in self._found:
            best: dict[tuple[Row, tuple[int, ...]], Match] = {}
            pieces = self._pieces[frozenset(relation.sides), len(relation.rows)]
            for piece in sorted(pieces, key=lambda one: (bulk(one), len(one.flags) + len(one.covered))):
                for match in _matches_of(piece, relation):
                    if match[1:] not in best and (not self._unfolding or piece.unfolds):
                        best[match[1:]] = match
            self._found[relation] = list(best.values())
        return self._found[relation]


@cache
def bulk(piece: Piece) -> int:
    """The units that a piece takes, with its share of the rim. Reaching less than 2 rarely saves any."""
    east, south, west, north = (max(reach, 2) for reach in piece.box)
    return (east + west + 2) * (south + north + 2)


def _matches_of(piece: Piece, relation: SideRelation) -> Iterable[Match]:
    if bool(piece.peeks) != relation.peek or (relation.peek and piece.sides[0] != relation.sides[0]):
        return
    order = [piece.sides.index(side) for side in relation.sides]
    rows = {tuple(row[port] for port in order) for row in piece.rows}
    for phases in product((0, 1), repeat=len(order)):
        if all(tuple(a ^ b for a, b in zip(row, phases, strict=True)) in rows for row in relation.rows):
            weights = [piece.mine_formula[1 + port] for port in order]
            yield Match(piece, phases, tuple(-w if p else w for w, p in zip(weights, phases, strict=True)))
