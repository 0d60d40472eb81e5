"""Sets of cells of a small board as integers, so that one operation handles the whole board.

Cell (x, y) is bit y * width + x. A number for every cell is four such integers, its binary digits.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rule import Cells, Mask

Digits = tuple[int, int, int, int]


def to_bits(mask: NDArray[Any]) -> int:
    """The set of the flat indices where an array is not zero."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def to_flags(bits: int, count: int) -> Mask:
    """Which of the first `count` indices are in a set."""
    data = np.frombuffer(bits.to_bytes(max(count, bits.bit_length()) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(data, count=count, bitorder="little").view(bool)


def to_digits(cells: Cells) -> Digits:
    return to_bits(cells & 1), to_bits(cells & 2), to_bits(cells & 4), to_bits(cells & 8)


def members(bits: int) -> Iterator[int]:
    """The positions of the ones, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class BitGrid:
    """The neighbourhoods of a rectangle of cells."""

    def __init__(self, grid: Grid, width: int, height: int) -> None:
        self.grid, self.width, self.height = grid, width, height
        self.everything = (1 << width * height) - 1
        self.around = _Neighbourhoods(self)
        having: dict[Cell, Mask] = {}
        ys, xs = np.ogrid[:height, :width]
        kinds = grid.kind(xs, ys)
        for kind, steps in enumerate(grid.steps):
            for dx, dy in steps:
                inside = (xs + dx >= 0) & (xs + dx < width) & (ys + dy >= 0) & (ys + dy < height)
                having[dx, dy] = having.get((dx, dy), False) | (inside & (kinds == kind))
        # Each step to a neighbour, and the cells that have a neighbour there.
        self._steps = [(dy * width + dx, to_bits(cells)) for (dx, dy), cells in having.items()]

    def cell(self, index: int) -> Cell:
        return index % self.width, index // self.width

    def index(self, cell: Cell) -> int:
        return cell[1] * self.width + cell[0]

    def mask(self, bits: int) -> Mask:
        return to_flags(bits, self.width * self.height).reshape(self.height, self.width)

    def spread(self, bits: int) -> int:
        """The cells that have a neighbour in the set."""
        near = 0
        for step, having in self._steps:
            near |= (bits >> step if step > 0 else bits << -step) & having
        return near

    def seen(self, bits: int) -> int:
        """The neighbours of the cells in the set."""
        near = 0
        for step, having in self._steps:
            near |= (bits & having) << step if step > 0 else (bits & having) >> -step
        return near

    def counts(self, bits: int) -> Digits:
        """For every cell, how many of its neighbours are in the set."""
        ones = twos = fours = eights = 0
        for step, having in self._steps:
            carry = (bits >> step if step > 0 else bits << -step) & having
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, eights = fours ^ carry, eights | fours & carry
        return ones, twos, fours, eights

    def differing(self, bits: int, numbers: Digits) -> int:
        """The cells whose number is not their count of neighbours in the set."""
        ones, twos, fours, eights = self.counts(bits)
        return ones ^ numbers[0] | twos ^ numbers[1] | fours ^ numbers[2] | eights ^ numbers[3]


class _Neighbourhoods(dict[int, int]):
    """Each cell's neighbours, worked out when first asked for."""

    def __init__(self, area: BitGrid) -> None:
        self._area = area

    def __missing__(self, index: int) -> int:
        self[index] = self._area.seen(1 << index)
        return self[index]


@lru_cache(maxsize=16)
def bit_grid(grid: Grid, width: int, height: int) -> BitGrid:
    return BitGrid(grid, width, height)
