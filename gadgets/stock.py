"""The pieces that a placer can draw on, looked up by what they do."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.piece import Piece


class Need(NamedTuple):
    """A relation between the signals at some sides. A peek's guard is at the first side."""

    sides: tuple[int, ...]
    rows: tuple[Row, ...]
    peek: bool = False


class Offer(NamedTuple):
    """A piece that meets a need. Both tuples follow the need's sides."""

    piece: Piece
    # A port's level is its signal, negated where the phase is 1.
    phases: Row
    # The mines that each port's signal adds when it is 1.
    weights: tuple[int, ...]


class Stock:
    """Negation is free where a wire may be in either phase, so one piece meets many needs."""

    def __init__(self, pieces: Iterable[Piece] = (), unfolding: bool = False) -> None:
        self._unfolding = unfolding
        self._pieces: dict[tuple[frozenset[int], int], list[Piece]] = defaultdict(list)
        self._offers: dict[Need, list[Offer]] = {}
        for piece in pieces:
            self.add(piece)

    def add(self, piece: Piece) -> None:
        self._offers.clear()
        for image in piece.orientations():
            self._pieces[frozenset(image.sides), len(image.rows)].append(image)

    def offers(self, need: Need) -> list[Offer]:
        """The smallest piece for each choice of phases and weights."""
        if need not in self._offers:
            best: dict[tuple[Row, tuple[int, ...]], Offer] = {}
            pieces = self._pieces[frozenset(need.sides), len(need.rows)]
            for piece in sorted(pieces, key=lambda one: (bulk(one), len(one.flags) + len(one.covered))):
                for offer in _matches(piece, need):
                    if offer[1:] not in best and (not self._unfolding or piece.unfolds):
                        best[offer[1:]] = offer
            self._offers[need] = list(best.values())
        return self._offers[need]


@cache
def bulk(piece: Piece) -> int:
    """The units that a piece takes, with its share of the rim. Reaching less than 2 rarely saves any."""
    east, south, west, north = (max(reach, 2) for reach in piece.box)
    return (east + west + 2) * (south + north + 2)


def _matches(piece: Piece, need: Need) -> Iterable[Offer]:
    if bool(piece.peeks) != need.peek or (need.peek and piece.sides[0] != need.sides[0]):
        return
    order = [piece.sides.index(side) for side in need.sides]
    rows = {tuple(row[port] for port in order) for row in piece.rows}
    for phases in product((0, 1), repeat=len(order)):
        if all(tuple(a ^ b for a, b in zip(row, phases, strict=True)) in rows for row in need.rows):
            weights = [piece.mine_formula[1 + port] for port in order]
            yield Offer(piece, phases, tuple(-w if p else w for w, p in zip(weights, phases, strict=True)))
