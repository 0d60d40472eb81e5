"""A position: one byte a cell, and the mine total."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np

from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell, Grid, cell_name
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Cells, Mask, Rule, plain_rule
from minesmith.grids.windows import neighbour_counts
from minesmith.support.errors import InputError
from minesmith.support.notebook import Pictured

if TYPE_CHECKING:
    import networkx

_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Board(Pictured):
    """An immutable position. `cells[y, x]` is a clue, COVERED, FLAG, or BLANK: open, and showing nothing.

    A clue is held as its code in `rule`, which under the plain rule is the number. `mines` counts flags too;
    None means that there is no counter.
    """

    grid: Grid
    cells: Cells
    mines: int | None
    # The grid's plain rule, unless another is given.
    rule: Rule = cast(Rule, None)

    def __post_init__(self) -> None:
        if self.rule is None:
            object.__setattr__(self, "rule", plain_rule(self.grid))
        elif self.rule.grid != self.grid:
            raise InputError(f"the rule is for the {self.rule.grid.name} grid, not {self.grid.name}")
        cells = np.ascontiguousarray(self.cells, dtype=np.uint8)
        if cells.ndim != 2 or cells.size == 0:
            raise InputError("a board needs at least one row and one column")
        if cells.flags.writeable:
            cells = cells.copy()
            cells.flags.writeable = False
        object.__setattr__(self, "cells", cells)
        self._refuse_strays()

    def _refuse_strays(self) -> None:
        """Refuse a value that is neither a state nor the code of a clue."""
        codes = len(self.rule.clues)
        for rows in row_blocks(self.cells):
            block = self.cells[rows]
            # Bytes wrap round, so taking `codes` away leaves the values between clues and states lowest.
            if (block - codes).min() < BLANK - codes or block.max() > FLAG:
                is_stray = ~np.isin(block, [*range(codes), BLANK, COVERED, FLAG])
                cell = first_cell(is_stray, rows.start)
                known = f"no clue of the rule {self.rule.name}, nor minesmith.COVERED, FLAG or BLANK"
                raise InputError(f"cell {cell_name(cell)} holds {self[cell]}, which is {known}")

    def with_cells(self, cells: Cells) -> "Board":
        """A position with the same grid, rule and mine total."""
        return Board(self.grid, cells, self.mines, self.rule)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def bounds(self) -> Rectangle:
        return Rectangle(0, 0, self.width, self.height)

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def __getitem__(self, cell: Cell) -> int:
        self.require(cell)
        return int(self.cells[cell[1], cell[0]])

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Board)
            and (self.rule, self.mines) == (other.rule, other.mines)
            and np.array_equal(self.cells, other.cells)
        )

    def __hash__(self) -> int:
        return hash((self.grid, self.mines, self.cells.shape, self.cells.tobytes()))

    def __repr__(self) -> str:
        rule = "" if self.rule.is_plain else f" {self.rule.name}"
        return f"<Board {self.width}x{self.height} {self.grid.name}{rule}, mines={self.mines}>"

    def require(self, cell: Cell) -> None:
        """Refuse a cell that is not on the board."""
        if cell not in self:
            raise InputError(f"cell {cell_name(cell)} is outside the {self.width}x{self.height} board")

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [near for near in self.grid.neighbours(cell) if near in self]

    def constraints(self, cell: Cell) -> list[Constraint]:
        """What a cell's clue, and all that is forbidden round it, say of the covered cells."""
        constraints = self.rule.forbidden(cell, self.bounds)
        if self[cell] < BLANK:
            constraints.insert(0, self.rule.clue(cell, self[cell]))
        cells = {at for one in constraints for at in one.cells}
        hidden = {at for at in cells if at in self and self[at] >= COVERED}
        known = dict.fromkeys(cells - hidden, 0) | {at: 1 for at in hidden if self[at] == FLAG}
        rests = (one.given(known) for one in constraints)
        return [rest for rest in rests if not rest.is_trivial]

    def to_networkx(self) -> "networkx.Graph":
        """A plain position's constraints as a bipartite graph, whose nodes are cells (x, y).

        Covered cells have `bipartite` 0. Numbers have 1, and in `mines` how many of the covered cells joined
        to them are mines. A number that its flags satisfy and that touches no covered cell is left out.
        The graph's own `mines` is the total less the flags, or None.

        >>> from minesmith.grids.board_file import parse_board
        >>> graph = parse_board("4x1x2\\nF2HH").to_networkx()
        >>> list(graph.edges), graph.nodes[1, 0]["mines"], graph.graph["mines"]
        ([((2, 0), (1, 0))], 1, 1)
        """
        import networkx

        if not self.rule.is_plain:
            raise InputError(
                f"the rule {self.rule.name} is no graph of counts: use `constraints` or `export`"
            )
        covered, flags = self.cells == COVERED, self.cells == FLAG
        lacking = self.cells.astype(int) - neighbour_counts(self.grid, flags)
        telling = (self.cells < BLANK) & ((lacking != 0) | (neighbour_counts(self.grid, covered) > 0))
        graph = networkx.Graph(mines=None if self.mines is None else self.mines - int(flags.sum()))
        graph.add_nodes_from(cells_of(covered), bipartite=0)
        for x, y in cells_of(telling):
            graph.add_node((x, y), bipartite=1, mines=int(lacking[y, x]))
            graph.add_edges_from(((x, y), near) for near in self.neighbours((x, y)) if self[near] == COVERED)
        return graph


def cells_of(mask: Mask) -> list[Cell]:
    """The cells where a mask is true, in reading order."""
    ys, xs = np.nonzero(mask)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def first_cell(mask: Mask, top: int = 0) -> Cell:
    """The first cell where a mask is true, if its rows start at `top`."""
    y, x = divmod(int(mask.argmax()), mask.shape[1])
    return x, top + y


def row_blocks(cells: Cells) -> list[slice]:
    """Runs of rows, short enough that copies of them cost no memory to speak of."""
    step = max(1, _CELLS_AT_ONCE // cells.shape[1])
    return [slice(top, top + step) for top in range(0, len(cells), step)]


def layout_fault(board: Board, layout: Mask) -> str | None:
    """Why these mines are no layout of the position, or None if they are one."""
    if layout.shape != board.cells.shape:
        return f"it is {layout.shape[1]}x{layout.shape[0]}, and the board is {board.width}x{board.height}"
    for wrong, fault in (
        ((board.cells < COVERED) & layout, "it has a mine on the open cell {}"),
        ((board.cells == FLAG) & ~layout, "it has no mine under the flag at {}"),
        (board.rule.contradicted(board.cells, layout), "it disagrees with the number at {}"),
        (board.rule.broken(layout), f"it breaks the rule {board.rule.name} at {{}}"),
    ):
        if wrong.any():
            return fault.format(cell_name(first_cell(wrong)))
    mines = int(np.count_nonzero(layout))
    if board.mines not in (None, mines):
        return f"it has {mines} mines, and the board has {board.mines}"
    return None
