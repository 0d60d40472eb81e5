"""A picture in the making as clauses: one literal for each cell and row, "a mine in this row"."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from minesmith.circuits.relation import Row
from minesmith.gadgets.weights import row_balances
from minesmith.grids.tiling import Cell, Grid
from minesmith.support.cardinality import FALSE, TRUE, Clauses


class RowEncoding:
    """The demands that searches for gadgets, tiles and wires share. A cell with no literals is open.

    A subclass lays out the cells and makes the demands. Parsimony is left to refinement.
    """

    def __init__(self, grid: Grid, rows: Sequence[Row], most_number: int | None) -> None:
        self.grid, self.rows, self.most_number = grid, rows, most_number
        self.clauses = Clauses()
        self.mines: dict[Cell, list[int]] = {}
        self.open: dict[Cell, int] = {}
        # The cells of the ports' wires that stay covered, even if they are the same in every row.
        self.wire_cells: list[Cell] = []
        # For each port, one of those.
        self.port_cells: list[Cell] = []
        # The cells that the numbers must force into a row, and the cells whose numbers may be used for it.
        self.own: list[Cell] = []
        self.watched: list[Cell] = []
        # For each value of a peek's guard, literals that choose the cell which shows the other port.
        self.telling: list[dict[Cell, int]] = []

    def mine(self, cell: Cell, row: int) -> int:
        return self.mines[cell][row] if cell in self.mines else FALSE

    def is_open(self, cell: Cell) -> int:
        return self.open.get(cell, TRUE)

    def is_covered(self, cell: Cell) -> int:
        """A literal: the cell is a mine in some rows but not in all."""
        flag = self.clauses.all_of([self.mine(cell, row) for row in range(len(self.rows))])
        return self.clauses.all_of([-flag, -self.is_open(cell)])

    def around(self, cell: Cell, row: int) -> list[int]:
        return [self.mine(near, row) for near in self.grid.neighbours(cell)]

    def row_after_swap(self, row: int, swapped: Collection[Cell]) -> int | None:
        """The other row whose ports a row would have with these cells inverted, if there is one."""
        ports = zip(self.rows[row], self.port_cells, strict=True)
        values = tuple(value ^ (cell in swapped) for value, cell in ports)
        return self.rows.index(values) if values in self.rows and values != self.rows[row] else None

    def add_wire_cell(self, cell: Cell, kind: int | None, port: int, phase: int) -> None:
        """A flag, or a cell that is a mine when the port is not `kind`, unless the `phase` literal holds."""
        self.open[cell] = FALSE
        if kind is not None:
            self.wire_cells.append(cell)
        self.mines[cell] = [
            TRUE if kind is None else -phase if row[port] != kind else phase for row in self.rows
        ]

    def add_free_cell(self, cell: Cell, may_be_covered: bool) -> None:
        """A cell that the search makes open, a flag, or perhaps covered."""
        if may_be_covered:
            self.mines[cell] = [self.clauses.variable() for _ in self.rows]
        else:
            self.mines[cell] = [self.clauses.variable()] * len(self.rows)
        self.open[cell] = self.clauses.all_of([-mine for mine in self.mines[cell]])

    def choose_telling_cells(self, cells: Sequence[Cell]) -> None:
        """For each value of the first port, one of these cells is safe just then, and shows the second."""
        for guard in (0, 1):
            chosen = {cell: self.clauses.variable() for cell in cells}
            self.clauses.exactly(list(chosen.values()), 1)
            low, high = (row for row, values in enumerate(self.rows) if values[0] == guard)
            for cell, choice in chosen.items():
                for row, values in enumerate(self.rows):
                    self.clauses.add(-choice, self.mine(cell, row) * (-1 if values[0] == guard else 1))
                one, other = (self.clauses.counter(self.around(cell, row)) for row in (low, high))
                for count in range(len(one) - 1):
                    self.clauses.add(-choice, -one[count], one[count + 1], -other[count], other[count + 1])
            self.telling.append(chosen)

    def keep_silent(self, cells: Iterable[Cell], most_changes: int | None) -> None:
        """Each of these cells shows one number in all rows where it is safe, unless it is a telling cell."""
        for cell in cells:
            exempt = [chosen[cell] for chosen in self.telling if cell in chosen]
            for one, other in combinations(range(len(self.rows)), 2):
                unless = [self.mine(cell, one), self.mine(cell, other), *exempt]
                nearby = self.grid.neighbours(cell)
                gained, lost = self._gained(nearby, one, other), self._gained(nearby, other, one)
                self.clauses.equal_counts(gained, lost, unless, most_changes)

    def keep_numbers_low(self, cells: Iterable[Cell]) -> None:
        """None of these cells shows more than `most_number` where it is safe."""
        if self.most_number is None:
            return
        for cell in cells:
            for row in range(len(self.rows)):
                too_many = self.clauses.counter(self.around(cell, row), self.most_number)[-1]
                self.clauses.add(self.mine(cell, row), -too_many)

    def keep_zeros_away(self, cells: Collection[Cell]) -> None:
        """None of these cells is a zero beside a wire, which it would open. Only constants risk that."""
        for cell in {near for wire in self.wire_cells for near in self.grid.neighbours(wire)}:
            if cell in cells:
                self.clauses.add(-self.is_open(cell), *self.around(cell, 0))

    def count_mines(self, cells: Sequence[Cell], weights: Sequence[int | None] | None) -> None:
        """The mines among these cells are an affine function of the ports. None is any whole weight."""
        for terms, surplus in row_balances(self.rows, weights):
            # The factors add up to 0, so the rows pair off.
            added, taken = ([row for row in terms for _ in range(sign * terms[row])] for sign in (1, -1))
            pairs = list(zip(taken, added, strict=True))
            left = [gain for before, after in pairs for gain in self._gained(cells, before, after)]
            right = [gain for before, after in pairs for gain in self._gained(cells, after, before)]
            if surplus is None:
                self.clauses.add(-self.clauses.parity(left + right))
            else:
                self.clauses.equal_counts(left + [TRUE] * -surplus, right + [TRUE] * surplus)

    def _gained(self, cells: Sequence[Cell], before: int, after: int) -> list[int]:
        """Which cells gain a mine between two rows. Counting these, not mines, keeps flags out of it."""
        gains = [self.clauses.all_of([-self.mine(cell, before), self.mine(cell, after)]) for cell in cells]
        return [gain for gain in gains if gain != FALSE]

    def layouts(self, model: Collection[int], optional: Iterable[Cell]) -> list[set[Cell]]:
        """Each row's mines. An `optional` flag that could be a number becomes one, which only helps."""
        layouts = [
            {cell for cell, mines in self.mines.items() if mines[row] in model}
            for row in range(len(self.rows))
        ]
        needless = set()
        for cell in set(optional).difference(self.wire_cells).intersection(*layouts):
            shown = {len(mines.intersection(self.grid.neighbours(cell))) for mines in layouts}
            if len(shown) == 1 and (self.most_number is None or max(shown) <= self.most_number):
                needless.add(cell)
        return [mines - needless for mines in layouts]

    def telling_cells(self, model: Collection[int]) -> tuple[Cell, ...]:
        return tuple(cell for chosen in self.telling for cell in chosen if chosen[cell] in model)
