"""The numbers of columns and rows, beneath a picture and to its left."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from minesmith.figures.board.geometry import centres, extent, pitch
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene.scene import Anchor, Polylines, Text, points, strokes, text

_COLOUR = "#555555"
_SIZE = 6.0
# The least distance between the numbers of columns, and of rows, on a picture too small for every cell's.
_SPARSE = (70.0, 30.0)


def rulers(view: BoardView, unit: float, *, dense: bool) -> Iterator[Polylines | Text]:
    """The subject's own coordinates. Dense rulers number every column and row that they have room for."""
    grid, window = view.board.grid, view.window
    frame = extent(grid, window)
    for axis, outwards in enumerate(points([(0, 1), (-1, 0)])):
        first = window[axis] - view.shift[axis]
        end = first + window[axis + 2]
        widest = max(text(str(number), (0, 0), _SIZE).width for number in (first, end - 1))
        room = ((widest + 1.5, _SIZE) if dense else _SPARSE)[axis]
        step = _round_step(room / (unit * pitch(grid)[axis]))
        for number in range(-(-first // step) * step, end, step):
            # Where rows are staggered, a number stands by its cell in the outermost row or column.
            cell = [window.x, window.bottom - 1]
            cell[axis] = number + view.shift[axis]
            at = unit * np.array((frame.left, frame.bottom))
            at[axis] = unit * centres(grid, np.array(cell))[0, axis]
            if step > 1:
                yield strokes([(at, at + 2 * outwards)], _COLOUR, 0.4, role="tick")
            anchor: Anchor = "end" if axis else "middle"
            role = "row number" if axis else "column number"
            yield text(
                str(number),
                at + (3 if axis else 6) * outwards,
                _SIZE,
                colour=_COLOUR,
                anchor=anchor,
                role=role,
            )


def _round_step(least: float) -> int:
    return next(size for power in count() for first in (1, 2, 5) if (size := first * 10**power) >= least)
