"""A request for a gadget on the lattice, as clauses."""

from functools import cached_property
from itertools import product

from minesmith.gadgets.search.request import SYMMETRIES, Request
from minesmith.gadgets.search.row_encoding import RowEncoding
from minesmith.gadgets.standard import WEST, standard_for
from minesmith.grids.tiling import Cell
from minesmith.support.cardinality import FALSE, TRUE

# Far enough for every number that a search looks at to see all of the wires near it.
STUB_UNITS = 12


class Encoding(RowEncoding):
    """A box of free cells between plain wires, in a rim of numbers."""

    def __init__(self, request: Request) -> None:
        super().__init__(request.grid, request.relation.rows, request.most_number)
        self.request = request
        self.standard = standard_for(request.grid)
        self.region = self.standard.cells_in(request.box)
        rim = [c for c in self.standard.cells_in(request.box.grown(1)) if c not in set(self.region)]
        self.own = self.watched = self.region + rim
        self.phases = self._phases()
        # For each port, the last cell of its wire inside the box, and whether that is an odd one.
        self.mouths: list[tuple[Cell, int]] = []
        self._lay_wires()
        self._fill_region()
        if request.peek:
            self.choose_telling_cells(self.region)
        self.keep_silent((cell for cell in self.own if not self._mirrors_another(cell)), request.most_changes)
        self.count_mines(self._whole_periods(), request.weights)
        self.keep_zeros_away(self.region)
        self.keep_numbers_low(self.standard.cells_in(request.box.grown(2 * self.standard.period)))
        if request.most_cells is not None and request.most_cells < len(self.region):
            used = self.clauses.counter([-self.open[cell] for cell in self.region])
            self.clauses.add(-used[request.most_cells + 1])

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
            self.port_cells.append(self.mouths[-1][0])
            for cell, kind in wire.items():
                self.add_wire_cell(cell, kind, port, phase)

    def _fill_region(self) -> None:
        for cell in self.region:
            if cell not in self.mines:
                # The rim's constant numbers leave a cell at the box's edge no choice but flag or open.
                self.add_free_cell(cell, self.request.box.grown(-1).holds(self.standard.unit(cell)))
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
        mouths = self.port_cells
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

    def _mirrors_another(self, cell: Cell) -> bool:
        """Whether symmetry gives a cell the counts of an earlier one, which is then enough to constrain."""
        return any(images.get(cell, cell) < cell for images, _ in self._symmetries)

    def _whole_periods(self) -> list[Cell]:
        """The box, with each wire up to the end of a period."""
        cells = list(self.region)
        for port, (side, (_, odd)) in enumerate(zip(self.request.sides, self.mouths, strict=True)):
            # A period ends with an odd cell going east or south, and with an even one going back.
            if odd != (side < WEST):
                cells.append(
                    [cell for cell, kind in self.request.wire(port, 3).items() if kind is not None][1]
                )
        return cells
