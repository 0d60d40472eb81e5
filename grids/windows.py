"""Sums over the cells round every cell of a board at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.grid import Cell, Grid, cells_in_block


def neighbour_counts(grid: Grid, mask: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """For every cell, how many of its neighbours the mask holds."""
    return _window_sums(mask, grid.period, grid.steps, as_bits=False)


def window_patterns(
    mask: NDArray[np.bool_], period: Cell, steps: Sequence[Sequence[Cell]]
) -> NDArray[np.uint16]:
    """For every cell, a number whose bit i is the mask at step i of its kind. Off the board that is 0."""
    return _window_sums(mask, period, steps, as_bits=True)


def _window_sums(
    mask: NDArray[np.bool_], period: Cell, steps: Sequence[Sequence[Cell]], as_bits: bool
) -> NDArray[Any]:
    height, width = mask.shape
    columns, rows = period
    dtype = np.uint16 if as_bits else np.uint8
    reach = max((abs(length) for own in steps for step in own for length in step), default=0)
    padded = np.pad(mask.astype(dtype, copy=False), reach)
    sums = np.zeros((height, width), dtype)
    for (x, y), own in zip(cells_in_block(columns, rows), steps, strict=True):
        view = sums[y::rows, x::columns]
        for index, (dx, dy) in enumerate(own):
            top, left = reach + dy, reach + dx
            term = padded[top + y : top + height : rows, left + x : left + width : columns]
            view += term << index if as_bits else term
    return sums
