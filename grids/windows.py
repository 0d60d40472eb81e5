"""Sums over the cells round every cell of a board at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.grid import Cell, Grid, cells_in_block


def neighbour_counts(grid: Grid, mask: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """For every cell, how many of its neighbours the mask holds."""
    return window_patterns(mask, grid.period, grid.steps, counting=True)


def window_patterns(
    mask: NDArray[np.bool_], period: Cell, steps: Sequence[Sequence[Cell]], counting: bool = False
) -> NDArray[Any]:
    """For every cell, a number whose bit i is the mask at step i of its kind; or the count of those bits."""
    height, width = mask.shape
    columns, rows = period
    dtype = np.uint8 if counting else np.uint16
    reach = max((abs(length) for own in steps for step in own for length in step), default=0)
    padded = np.pad(mask.astype(dtype, copy=False), reach)
    sums = np.zeros((height, width), dtype)
    for (x, y), own in zip(cells_in_block(columns, rows), steps, strict=True):
        view = sums[y::rows, x::columns]
        for index, (dx, dy) in enumerate(own):
            top, left = reach + dy, reach + dx
            term = padded[top + y : top + height : rows, left + x : left + width : columns]
            view += term if counting else term << index
    return sums
