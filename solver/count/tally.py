"""The result of a count, and the arithmetic of cells that touch no number."""

import numbers
from collections.abc import ItemsView, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb
from operator import mul
from typing import Any, NamedTuple

from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED
from minesmith.solver.bits import equal_rows
from minesmith.solver.budget import NoLayout
from minesmith.solver.count.sums import CellLiterals

_LARGE = 5000
_LONG_BITS = 4000


@dataclass(frozen=True, eq=False, repr=False)
class Tally(CellLiterals, Mapping[Cell, Fraction]):
    """The result of a count, which reads as each covered cell's chance of a mine, in reading order.

    The layouts weigh `total` in all, and those in which variable v is 1 weigh `ones[v]`. Equal cells share
    one Fraction, which is reduced when it is first read.
    """

    layouts: int
    total: int
    ones: list[int]
    _by_weight: dict[int, Fraction] = field(default_factory=dict)

    def weight(self, literal: int) -> int:
        return self.total - self.ones[literal >> 1] if literal & 1 else self.ones[literal >> 1]

    def chance(self, literal: int) -> Fraction:
        weight = self.weight(literal)
        if weight not in self._by_weight:
            self._by_weight[weight] = _ratio(weight, self.total)
        return self._by_weight[weight]

    def plus(self, other: "Tally") -> "Tally":
        """The tally in which some of these layouts also have the weight that another tally gives them."""
        samples, kinds = equal_rows([self.literals, other.literals], len(self))
        pairs = zip(self.literals[samples].tolist(), other.literals[samples].tolist(), strict=True)
        ones = [0, *(self.weight(own) + other.weight(theirs) for own, theirs in pairs)]
        return Tally(self.board, self.covered, 2 * kinds + 2, self.layouts, self.total + other.total, ones)

    def __getitem__(self, cell: Cell) -> Fraction:
        if cell not in self.board or self.board[cell] != COVERED:
            raise KeyError(cell)
        return self.chance(self.literal(cell))

    def __len__(self) -> int:
        return len(self.covered)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells())

    def __repr__(self) -> str:
        return repr(dict(self.items()))

    def items(self) -> ItemsView[Cell, Fraction]:
        return dict(zip(self, self.values(), strict=True)).items()

    def values(self) -> Any:
        literals = self.literals.tolist()
        fractions = {literal: self.chance(literal) for literal in set(literals)}
        return [fractions[literal] for literal in literals]


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """A fraction known to be reduced. `Fraction` copies its terms, which spares Python's quadratic gcd."""

    numerator: int
    denominator: int


def _ratio(numerator: int, denominator: int) -> Fraction:
    if denominator.bit_length() < _LONG_BITS:
        return Fraction(numerator, denominator)
    from flint import fmpq

    reduced = fmpq(numerator, denominator)
    terms: Any = _LowestTerms(int(reduced.p), int(reduced.q))
    return Fraction(terms)


def binomials(cells: int, mines: int, length: int) -> list[int]:
    """The ways to place `mines`, `mines - 1` and so on among the cells."""
    ways = [0] * length
    most = min(mines, cells)
    if most < 0 or mines - most >= length:
        return ways
    if cells < _LARGE:
        value = comb(cells, most)
    else:
        from flint import fmpz

        value = int(fmpz.bin_uiui(cells, most))
    for k in range(most, max(mines - length, -1), -1):
        ways[mines - k] = value
        value = value * k // (cells - k + 1)
    return ways


def weigh_interior(counts: Sequence[int], ways: Sequence[int], cells: int, mines: int) -> tuple[int, int]:
    """All the layouts, and those with a mine on one given interior cell.

    `counts[k]` frontier patterns each leave `mines - k` mines to the interior, which has `ways[k]` for them.
    """
    terms = list(map(mul, counts, ways))
    if not any(terms):
        raise NoLayout
    interior_mines = sum(map(mul, terms, range(mines, mines - len(terms), -1)))
    return sum(terms), interior_mines // max(cells, 1)
