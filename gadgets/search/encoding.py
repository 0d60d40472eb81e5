"""A gadget request as clauses: one variable for each cell and row, "a mine in this row"."""

from functools import cached_property
from itertools import combinations, product

from minesmith.gadgets.search.request import SYMMETRIES, Request
from minesmith.gadgets.standard import WEST, standard_for
from minesmith.gadgets.weights import row_balances
from minesmith.grids.tiling import Cell
from minesmith.support.cardinality import FALSE, TRUE, Clauses

# Far enough for every number that a search looks at to see all of the wires near it.
STUB_UNITS = 12


class Encoding:
    """The clauses for constant numbers, silence and the mine count. Parsimony is left to refinement."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.standard = standard_for(request.grid)
        self.clauses = Clauses()
        self.rows = request.relation.rows
        self.region = self.standard.cells_in(request.box)
        self.rim = [c for c in self.standard.cells_in(request.box.grown(1)) if c not in set(self.region)]
        self.phases = self._phases()
        self.mines: dict[Cell, list[int]] = {}
        self.open: dict[Cell, int] = {}
        # For each port, the last cell of its wire inside the box, and whether that is an odd one.
        self.mouths: list[tuple[Cell, int]] = []
        # The mouths, and the covered cells of the wires beyond them.
        self.wire_cells: list[Cell] = []
        self._lay_wires()
        self._fill_region()
        self.telling = self._telling_cells()
        self._keep_silent()
        self._count_mines()
        self._keep_zeros_away()
        if request.most_cells is not None and request.most_cells < len(self.region):
            used = self.clauses.counter([-self.open[cell] for cell in self.region])
            self.clauses.add(-used[request.most_cells + 1])

    def mine(self, cell: Cell, row: int) -> int:
        return self.mines[cell][row] if cell in self.mines else FALSE

    def is_open(self, cell: Cell) -> int:
        return self.open.get(cell, TRUE)

    def around(self, cell: Cell, row: int) -> list[int]:
        return [self.mine(near, row) for near in self.request.grid.neighbours(cell)]

    def only_copies(self) -> int:
        """A literal: each covered cell is a copy of a port, or of its negation."""
        columns = [*zip(*self.rows, strict=True), (1,) * len(self.rows)]
        signs = sorted({tuple(sign * (2 * v - 1) for v in column) for column in columns for sign in (1, -1)})
        wanted, all_of = self.clauses.variable(), self.clauses.all_of
        for cell in self.region:
            ways = [all_of([m * s for m, s in zip(self.mines[cell], way, strict=True)]) for way in signs]
            self.clauses.add(-wanted, *ways)
        return wanted

    def _phases(self) -> list[int]:
        phases = self.request.phases or [None] * len(self.request.sides)
        return [self.clauses.variable() if phase is None else TRUE if phase else FALSE for phase in phases]

    def _lay_wires(self) -> None:
        for port, phase in enumerate(self.phases):
            wire = self.request.wire(port, STUB_UNITS)
            self.mouths.append(next((cell, kind) for cell, kind in wire.items() if kind is not None))
            for cell, kind in wire.items():
                self.open[cell] = FALSE
                if kind is not None:
                    self.wire_cells.append(cell)
                self.mines[cell] = [
                    TRUE if kind is None else -phase if row[port] != kind else phase for row in self.rows
                ]

    def _fill_region(self) -> None:
        for cell in self.region:
            if cell not in self.mines:
                # The rim's constant numbers leave a cell at the box's edge no choice but flag or open.
                if self.request.box.grown(-1).holds(self.standard.unit(cell)):
                    self.mines[cell] = [self.clauses.variable() for _ in self.rows]
                else:
                    self.mines[cell] = [self.clauses.variable()] * len(self.rows)
                self.open[cell] = self.clauses.all_of([-mine for mine in self.mines[cell]])
        for (cell_images, row_images), cell in product(self._symmetries, self.region):
            for row, image in enumerate(row_images):
                one, other = self.mine(cell, row), self.mine(cell_images[cell], image)
                self.clauses.add(-one, other)
                self.clauses.add(one, -other)

    @cached_property
    def _symmetries(self) -> list[tuple[dict[Cell, Cell], list[int]]]:
        """The maps of cells and rows that the gadget is asked to be invariant under."""
        request, found = self.request, []
        if request.symmetry == "none":
            return []
        mouths = [mouth for mouth, _ in self.mouths]
        flips = [odd ^ (phase == TRUE) for (_, odd), phase in zip(self.mouths, self.phases, strict=True)]
        for orientation, sides in self.standard.symmetries.items():
            wanted = sides in SYMMETRIES[request.symmetry]
            cells = {cell: self.standard.oriented(cell, orientation) for cell in self.region}
            if wanted and set(cells.values()) == set(cells) and {cells[m] for m in mouths} == set(mouths):
                sources = [[cells[mouth] for mouth in mouths].index(mouth) for mouth in mouths]
                if any(abs(self.phases[port]) != TRUE for port, one in enumerate(sources) if one != port):
                    continue
                images = [
                    tuple(row[source] ^ flips[source] ^ flips[port] for port, source in enumerate(sources))
                    for row in self.rows
                ]
                if set(images) == set(self.rows):
                    found.append((cells, [self.rows.index(image) for image in images]))
        return found

    def _telling_cells(self) -> list[dict[Cell, int]]:
        """For each value of a peek's guard, which cell is safe then and shows the other port."""
        if not self.request.peek:
            return []
        telling = []
        for guard in (0, 1):
            chosen = {cell: self.clauses.variable() for cell in self.region}
            self.clauses.exactly(list(chosen.values()), 1)
            low, high = (row for row, values in enumerate(self.rows) if values[0] == guard)
            for cell, choice in chosen.items():
                for row, values in enumerate(self.rows):
                    self.clauses.add(-choice, self.mine(cell, row) * (-1 if values[0] == guard else 1))
                one, other = (self.clauses.counter(self.around(cell, row)) for row in (low, high))
                for count in range(len(one) - 1):
                    self.clauses.add(-choice, -one[count], one[count + 1], -other[count], other[count + 1])
            telling.append(chosen)
        return telling

    def _keep_silent(self) -> None:
        for cell in self.region + self.rim:
            if self._mirrors_another(cell):
                continue
            exempt = [chosen[cell] for chosen in self.telling if cell in chosen]
            for one, other in combinations(range(len(self.rows)), 2):
                unless = [self.mine(cell, one), self.mine(cell, other), *exempt]
                nearby = self.request.grid.neighbours(cell)
                gained, lost = self._gained(nearby, one, other), self._gained(nearby, other, one)
                self.clauses.equal_counts(gained, lost, unless, self.request.most_changes)

    def _mirrors_another(self, cell: Cell) -> bool:
        """Whether symmetry gives a cell the counts of an earlier one, which is then enough to constrain."""
        return any(images.get(cell, cell) < cell for images, _ in self._symmetries)

    def _gained(self, cells: list[Cell], before: int, after: int) -> list[int]:
        """Which cells gain a mine between two rows. Counting these, not mines, keeps flags out of it."""
        gains = [self.clauses.all_of([-self.mine(cell, before), self.mine(cell, after)]) for cell in cells]
        return [gain for gain in gains if gain != FALSE]

    def _keep_zeros_away(self) -> None:
        """Allow no zero beside a wire, which it would open. Only a constant's wire could touch one."""
        for cell in {near for wire in self.wire_cells for near in self.request.grid.neighbours(wire)}:
            if cell in self.region:
                self.clauses.add(-self.is_open(cell), *self.around(cell, 0))

    def _count_mines(self) -> None:
        cells = list(self.region)
        for port, (side, (_, odd)) in enumerate(zip(self.request.sides, self.mouths, strict=True)):
            # A period ends with an odd cell going east or south, and with an even one going back.
            if odd != (side < WEST):
                cells.append(
                    [cell for cell, kind in self.request.wire(port, 3).items() if kind is not None][1]
                )
        for terms, surplus in row_balances(self.rows, self.request.weights):
            # The factors add up to 0, so the rows pair off.
            added, taken = ([row for row in terms for _ in range(sign * terms[row])] for sign in (1, -1))
            pairs = list(zip(taken, added, strict=True))
            left = [gain for before, after in pairs for gain in self._gained(cells, before, after)]
            right = [gain for before, after in pairs for gain in self._gained(cells, after, before)]
            if surplus is None:
                self.clauses.add(-self.clauses.parity(left + right))
            else:
                self.clauses.equal_counts(left + [TRUE] * -surplus, right + [TRUE] * surplus)
