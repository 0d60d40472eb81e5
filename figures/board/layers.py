"""The fills, text and annotations of a board's figure, cell by cell, before its size is known."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from minesmith.figures.board.geometry import Ints
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.marks import INK, PAPER, Mark, Points
from minesmith.figures.scene.scene import Scene
from minesmith.figures.scene.theme import Theme
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask

FLAG_FILL, COVERED_FILL = 1, 2

# The kinds of callout, in the order in which they are kept when there are too many.
Priority = IntEnum("Priority", "MOVE OUTPUT INPUT PEEK GADGET")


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
    # For a gadget: the edges of its outline, where the line starts.
    edges: Points = np.empty((0, 2, 2))

    @property
    def is_gadget(self) -> bool:
        return self.priority == Priority.GADGET


class Fill(NamedTuple):
    """A colour of cells, and a bolder one for a picture too small for text."""

    role: str
    colour: str
    bold: str | None = None


class Layers:
    """Everything that is drawn on a view, by the cells of its board. Each overlay adds to it."""

    def __init__(self, view: BoardView, theme: Theme) -> None:
        self.view = view
        self.theme = theme
        self.palette = [
            Fill("open", PAPER),
            Fill("flagged", theme.flagged, "#d9d9d9"),
            Fill("covered", theme.covered, "#808080"),
        ]
        # For each cell of the window, its index in the palette.
        self.fills = (view.states == FLAG).astype(np.uint8)
        self.fills[view.states == COVERED] = COVERED_FILL
        self.fills[view.in_background] = 0
        # A value for each covered cell in the window, and its sign in some colour and at some size of cell.
        self.contents: Sequence[Any] | Ints = ()
        self.sign: Callable[[Any, str, float], Mark | None] | None = None
        self.mines: Mask | None = None
        # For each hue, the fill between the cells of a wire.
        self.ribbons: list[Fill] = []
        self.rings: list[Cell] = []
        self.frames: list[Cell] = []
        self.callouts: list[Callout] = []
        # It is only called for the gadgets to outline if cells are large enough to show them.
        self.gadgets: Callable[[], Sequence[Callout]] = tuple
        # The wires that leave the window: the last cell of each, its direction, and its name.
        self.exits: list[tuple[Cell, Points, str]] = []
        # Pairs of cells to join by a dashed line.
        self.dashes: list[tuple[Cell, Cell]] = []
        # Whether columns and rows are numbered even if cells are large enough to count.
        self.coordinates = False
        # Paragraphs of small scenes that explain this subject alone.
        self.notes: list[list[Scene]] = []
        # The entries of the key, by subject matter, so that panels can share them.
        self.key: dict[str, list[Scene]] = {}

    @property
    def shown_mines(self) -> Mask:
        """The window's covered cells in which a mine is drawn."""
        mines = False if self.mines is None else self.mines[self.view.window.slices]
        return mines & (self.view.states == COVERED)

    def outlined(self, unit: float) -> Sequence[Callout]:
        return self.gadgets() if unit >= 1 else ()

    def paint(self, cells: Iterable[Cell], fill: Fill) -> None:
        """Give a new fill to those of these cells that lie in the window."""
        for cell in cells:
            if cell in self.view:
                self.fills[self.view.window.local(cell)[::-1]] = len(self.palette)
        self.palette.append(fill)

    def shade(self, where: Mask, fills: Sequence[Fill], choices: Ints) -> None:
        """Give some of the window's cells new fills: each that of its choice, unless that is negative."""
        self.fills[where] = np.where(choices < 0, self.fills[where], choices + len(self.palette))
        self.palette += fills

    def highlight(self, cells: Sequence[Cell], role: str) -> None:
        """Make some cells stand out, by their fill and by a frame."""
        self.paint(cells, Fill(role, self.theme.highlight, self.theme.accent))
        self.frames += cells

    def point_at(self, cell: Cell, words: str, priority: Priority) -> None:
        """Ring a cell, and write beside it."""
        self.rings.append(cell)
        self.callouts.append(Callout(cell, words, priority, self.theme.accent))

    def explain(self, words: str, *sample: Mark) -> None:
        """Add an entry to the key. Its sample is a ring, unless one is given."""
        self.key[words] = [legend.entry(sample or [glyphs.ring(self.theme.accent, 0.1)], words)]
