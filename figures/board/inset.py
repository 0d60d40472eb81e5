"""A board that is nearly all padding, shown as its working part with the whole as an inset."""

from collections.abc import Iterable

import numpy as np

from minesmith.figures.board.geometry import extent
from minesmith.figures.board.layers import Layers
from minesmith.figures.scene import legend
from minesmith.figures.scene.scene import PAPER, beside, paragraph, scene_of, shape
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle

# A board with fewer cells than this is drawn whole, and so is one whose working part is a greater share.
_FEWEST_CELLS = 2500
_GREATEST_SHARE = 0.25
_MARGIN = 2
_INSET_SIDE = 48.0
_CAPTION_WIDTH = 150.0


def working_window(board: Board, kept: Iterable[Cell]) -> Rectangle | None:
    """The window round all but a board's zeros, and some cells to be kept. None unless it is a small part."""
    if board.cells.size < _FEWEST_CELLS or not board.rule.counts_neighbours:
        return None
    xs, ys = (np.flatnonzero(board.cells.any(axis=axis)).tolist() for axis in (0, 1))
    if not xs:
        return None
    window = Rectangle.around([(xs[0], ys[0]), (xs[-1], ys[-1]), *kept]).grown(_MARGIN).within(board.bounds)
    return window if window.width * window.height <= _GREATEST_SHARE * board.cells.size else None


def add_inset(layers: Layers) -> None:
    """Show where the window lies on the whole board."""
    board, theme = layers.view.board, layers.theme
    whole, part = (extent(board.grid, one) for one in (board.bounds, layers.view.window))
    unit = _INSET_SIDE / max(whole.width, whole.height)
    inset = [
        shape([unit * whole.corners()], fill=PAPER, stroke=theme.edge, width=0.5, role="whole board"),
        shape([unit * part.corners()], fill=theme.accent, stroke=theme.accent, width=0.5, role="window"),
    ]
    words = (
        f"The whole board of {board.width:,} × {board.height:,} cells. Outside the part shown, all are zeros."
    )
    layers.notes.append([beside([scene_of(inset), paragraph(words, _CAPTION_WIDTH, legend.SIZE)], 4, 0.5)])
