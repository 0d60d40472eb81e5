"""The fills, text and annotations of a board's figure, cell by cell, before its size is known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from minesmith.figures.board.geometry import Ints
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene.names import Symbol
from minesmith.figures.scene.scene import INK, PAPER, Points, Scene
from minesmith.figures.scene.theme import Theme
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Cells, Mask

FLAG_FILL, COVERED_FILL = 1, 2

# What a covered cell may hold: a symbol and whether it is primed, a probability, or the code of its clue.
Content = tuple[Symbol, bool] | Fraction | int


class Priority(IntEnum):
    """The kinds of callout, in the order in which they are kept when there are too many."""

    MOVE = 0
    OUTPUT = 1
    INPUT = 2
    PEEK = 3
    GADGET = 4


class Callout(NamedTuple):
    """Words beside a cell, with a line to it."""

    cell: Cell
    words: str
    priority: Priority
    colour: str = INK
    # What follows the words: the symbol that stands for them in the cells, and the signal's value.
    gloss: str = ""
    value: str = ""
    # Whether the cell's own text says it all.
    in_cell: bool = False
    # The corners that its line may start from, if they are not the cell's.
    corners: Points | None = None


class Outline(NamedTuple):
    """The border of one gadget on a board."""

    name: str
    # One of its cells, and each of its edges.
    cell: Cell
    edges: Points


class WireExit(NamedTuple):
    """A wire that leaves the window from a cell, along a vector of length 1."""

    cell: Cell
    direction: Points
    name: str = ""


class Fill(NamedTuple):
    """A colour of cells: as it is beneath text, and as it is in a picture too small for any."""

    role: str
    colour: str
    bold: str


@dataclass(eq=False)
class Layers:
    """Everything that is drawn on a view. Each overlay adds to it.

    `fills` and `mines` are arrays of the view's window. All cells are those of the view's board.
    """

    view: BoardView
    theme: Theme
    fills: Cells
    palette: list[Fill]
    # For the covered cells in the window. It is only called if cells are large enough to write in.
    contents: Callable[[], Sequence[Content | None]] = tuple
    mines: Mask | None = None
    # Pairs of cells (x, y, x, y) along wires, and the fill of each.
    ribbons: Callable[[], tuple[Ints, Ints]] | None = None
    rings: list[Cell] = field(default_factory=list)
    frames: list[Cell] = field(default_factory=list)
    callouts: list[Callout] = field(default_factory=list)
    outlines: Callable[[], Sequence[Outline]] = tuple
    exits: list[WireExit] = field(default_factory=list)
    # Pairs of cells to join by a dashed line.
    dashes: list[tuple[Cell, Cell]] = field(default_factory=list)
    # Whether columns and rows are numbered even if cells are large enough to count.
    coordinates: bool = False
    # Paragraphs of small scenes that explain this subject alone.
    notes: list[list[Scene]] = field(default_factory=list)
    # The entries of the key, by subject matter, so that panels can share them.
    key: dict[str, list[Scene]] = field(default_factory=dict)

    def add_fills(self, fills: Iterable[Fill]) -> int:
        """Extend the palette, and return the index of the first new fill."""
        first = len(self.palette)
        self.palette += fills
        return first

    def paint(self, cells: Iterable[Cell], fill: Fill) -> None:
        """Give a new fill to those of these cells that lie in the window."""
        index = self.add_fills([fill])
        for cell in cells:
            if self.view.window.holds(*cell):
                self.fills[self.view.window.local(cell)[::-1]] = index

    def highlight(self, cells: Sequence[Cell], role: str) -> None:
        """Make some cells stand out, by their fill and by a frame."""
        self.paint(cells, Fill(role, self.theme.highlight, self.theme.accent))
        self.frames += cells

    def fill_covered(self, fills: Ints, where: Mask) -> None:
        """Recolour the covered cells that `where` picks. Both arrays follow the window's covered cells."""
        self.fills.ravel()[self.view.covered_in_window[1][where]] = fills[where]


def plain_layers(view: BoardView, theme: Theme) -> Layers:
    """The layers of a view with no overlay: white, but for flags and covered cells."""
    by_state = np.zeros(256, np.uint8)
    by_state[[FLAG, COVERED]] = FLAG_FILL, COVERED_FILL
    fills = by_state[view.board.cells[view.window.slices]]
    fills[view.in_background] = 0
    palette = [
        Fill("open", PAPER, PAPER),
        Fill("flagged", theme.flagged, "#d9d9d9"),
        Fill("covered", theme.covered, "#808080"),
    ]
    return Layers(view, theme, fills, palette)
