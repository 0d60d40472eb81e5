"""The result of a count, and the arithmetic of cells that touch no number."""

from collections.abc import Sequence
from math import comb
from operator import mul
from typing import NamedTuple

import numpy as np

from minesmith.solver.count.constraints import Ints

_LARGE = 5000


class Tally(NamedTuple):
    """The result of a count.

    The layouts weigh `total` in all, and those in which variable v is 1 weigh `ones[v]`.
    `covered` and `literals` tie cells to variables, as in `Presolved`.
    """

    layouts: int
    total: int
    covered: Ints
    literals: Ints
    ones: list[int]

    def weight(self, literal: int) -> int:
        return self.total - self.ones[literal >> 1] if literal & 1 else self.ones[literal >> 1]


NO_LAYOUT = Tally(0, 0, np.zeros(0, np.intp), np.zeros(0, np.int32), [0])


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
    return sum(terms), sum(map(mul, terms, range(mines, mines - len(terms), -1))) // max(cells, 1)
