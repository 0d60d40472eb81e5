"""One view of a board, a construction or a gadget: its cells, the window shown, and its signals."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from math import prod

import numpy as np

from minesmith.figures.board.geometry import Ints, cell_rows, centres, extent
from minesmith.figures.board.signals import CellSignals, links, signals_of
from minesmith.figures.options import Mines
from minesmith.figures.scene.marks import Bounds, Points
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import common_period
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.board import Board
from minesmith.grids.grid import MAX_PERIOD, Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Cells, Mask, Rule
from minesmith.manifests.construction import Construction
from minesmith.support.errors import InputError

Position = Board | Construction | Gadget
_FEWEST_REPEATS = 4


@dataclass(frozen=True, eq=False)
class BoardView:
    """A subject's cells as a board, and the window of them that a figure shows.

    A gadget's cells may have negative coordinates, so `shift` is added to them to give those of `board`.
    """

    subject: Position
    board: Board
    window: Rectangle
    shift: Cell = (0, 0)

    def __contains__(self, cell: Cell) -> bool:
        return self.window.holds(*cell)

    @property
    def frame(self) -> Bounds:
        return extent(self.board.grid, self.window)

    def centres(self, cells: Mask | Iterable[Cell], most: float = np.inf) -> Points:
        """The centres of some cells, or of those that a mask of the window picks: at `most` so many."""
        if isinstance(cells, np.ndarray):
            flat = np.flatnonzero(cells)
            ys, xs = np.divmod(flat[:: int(len(flat) / most) + 1], self.window.width)
            cells = np.column_stack((xs, ys)) + self.window.corner
        return centres(self.board.grid, cells)

    @property
    def states(self) -> Cells:
        """The window's cells."""
        return self.board.cells[self.window.slices]

    @cached_property
    def covered(self) -> Ints:
        """The flat indices of the board's covered cells, in reading order."""
        return np.flatnonzero(self.board.cells == COVERED)

    @cached_property
    def shown(self) -> Ints | slice:
        """The places in `covered` of the window's covered cells."""
        if self.window == self.board.bounds:
            return slice(None)
        return self.places(self.window.cells(self.states == COVERED))

    def places(self, cells: Iterable[Cell] | Ints) -> Ints:
        """Where cells of `board` stand in `covered`, or -1."""
        flat = cell_rows(cells) @ (1, self.board.width)
        places = np.searchsorted(self.covered, flat)
        return np.where(np.searchsorted(self.covered, flat, "right") > places, places, -1)

    def to_board(self, cell: Cell) -> Cell:
        """A cell of the subject as a cell of `board`."""
        return cell[0] + self.shift[0], cell[1] + self.shift[1]

    def mask(self, mines: Mines) -> Mask:
        """A layout as a mask of `board`."""
        board = self.board
        if isinstance(mines, np.ndarray) and mines.dtype == np.bool_:
            if mines.shape != board.cells.shape:
                raise InputError(f"the layout is not of the board's size, {board.width}x{board.height}")
            return mines
        mask = np.zeros(board.cells.shape, np.bool_)
        for x, y in filter(board.__contains__, map(self.to_board, mines)):
            mask[y, x] = True
        return mask

    @property
    def ports(self) -> dict[str, Cell]:
        """The subject's own cell of each of its ports, or of its inputs and outputs."""
        if isinstance(self.subject, Gadget):
            return {port.name: port.cell for port in self.subject.ports}
        if isinstance(self.subject, Construction):
            return {**self.subject.manifest.inputs, **self.subject.manifest.outputs}
        return {}

    @cached_property
    def constants(self) -> dict[str, int]:
        """The values of a construction's inputs and outputs that are tied or fixed."""
        ports = self.ports if isinstance(self.subject, Construction) else {}
        states = {name: self.board[cell] for name, cell in ports.items()}
        return {name: int(state == FLAG) for name, state in states.items() if state != COVERED}

    @cached_property
    def in_background(self) -> Mask:
        """The window's cells that are as in the background, so that a figure can let them recede."""
        subject, rule = self.subject, self.board.rule
        background = subject.background if isinstance(subject, Gadget) else _margin_background(self.board)
        # A typed puzzle has no background, and plain zeros are blank already.
        if isinstance(subject, Board) or (background == EMPTY and rule.counts_neighbours):
            return np.zeros(self.states.shape, np.bool_)
        return self.states == repeated(background_cells(rule, background), self.window)

    @cached_property
    def signals(self) -> CellSignals:
        return signals_of(self)

    def literal_at(self, cell: Cell) -> int:
        """The literal that makes a covered cell a mine."""
        return int(self.signals.literals[self.places([cell])[0]])

    @cached_property
    def wire_links(self) -> tuple[Ints, Ints]:
        """The links of wire in and about the window, as [link, end, (x, y)], and the node of each."""
        pairs = links(self.board, self.window.grown(*self.board.grid.reach))
        places = np.searchsorted(self.covered, pairs).T
        literal, other = self.signals.literals[places]
        part, other_part = self.signals.parts[places]
        plain = (literal == other ^ 1) & ((part != other_part) | (part < 0))
        ys, xs = np.divmod(pairs[plain], self.board.width)
        return np.stack((xs, ys), axis=2), literal[plain] >> 1


def view_of(subject: Position, window: tuple[int, int, int, int] | None = None) -> BoardView:
    """The view of a whole subject, or of a window (x, y, width, height) in the subject's own coordinates."""
    if isinstance(subject, Gadget):
        view = gadget_view(subject)
    else:
        board = subject if isinstance(subject, Board) else subject.board
        view = BoardView(subject, board, board.bounds)
    if window is None:
        return view
    window = Rectangle(*view.to_board(window[:2]), *window[2:]).within(view.window)
    if min(window.width, window.height) < 1:
        raise InputError(f"the window holds no cell of the {view.window.width}x{view.window.height} board")
    return replace(view, window=window)


def gadget_view(gadget: Gadget, frame: Rectangle | None = None) -> BoardView:
    """The view of a rectangle of a gadget: by default, the least that leaves out only background."""
    states = gadget.states
    blank = background_cells(gadget.rule, gadget.background)
    rows, columns = blank.shape
    unusual = [(x, y) for (x, y), state in states.items() if state != blank[y % rows, x % columns]]
    frame = frame or Rectangle.around(unusual or [(0, 0)])
    whole = Rectangle.around([*unusual, frame.corner, (frame.right - 1, frame.bottom - 1)])
    left, top = whole.x - whole.x % columns, whole.y - whole.y % rows
    cells = repeated(blank, Rectangle(0, 0, whole.right - left, whole.bottom - top))
    for x, y in unusual:
        cells[y - top, x - left] = states[x, y]
    board = Board(gadget.grid, cells, None, gadget.rule)
    return BoardView(gadget, board, frame._replace(x=frame.x - left, y=frame.y - top), (-left, -top))


@cache
def background_cells(rule: Rule, background: Background) -> Cells:
    """One period of a background: its flags, and the least clue of each other cell."""

    def state(cell: Cell) -> int:
        return FLAG if cell in background else min(rule.shows(cell, background), default=BLANK)

    period = Rectangle(0, 0, *common_period(rule, background))
    return np.array([[*map(state, row)] for row in period.rows()], np.uint8)


def _margin_background(board: Board) -> Background:
    """The pattern of flags that repeats all along a construction's top and left, which its manifest omits."""
    periods = (range(1, min(MAX_PERIOD, side // _FEWEST_REPEATS) + 1) for side in (board.width, board.height))
    for columns, rows in sorted(product(*periods), key=prod):
        block = board.cells[:rows, :columns] == FLAG
        edges = Rectangle(0, 0, board.width, rows), Rectangle(0, 0, columns, board.height)
        repeats = (np.array_equal(repeated(block, one), board.cells[one.slices] == FLAG) for one in edges)
        if block.any() and all(repeats):
            return Background(tuple("".join(np.where(row, "*", ".")) for row in block))
    return EMPTY


def repeated(block: Ints, area: Rectangle) -> Ints:
    rows, columns = block.shape
    return block[np.arange(area.y, area.bottom) % rows][:, np.arange(area.x, area.right) % columns]
