"""A gadget cut free of its wires.

Each wire is cut where the rest of it touches no cell that the gadget's other cells touch. So when
bodies keep out of each other's halos, but for the joints of their wires, every number on a board
sees just what it sees in one gadget's picture, or in plain wire.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice, product

from minesmith.gadgets.from_rows import carried_on, complement, sketched, solved, wire_mines
from minesmith.gadgets.gadget import UNLABELLED, Case, Gadget, Port, wired_port
from minesmith.gadgets.motions import corners, minus, motion, plus
from minesmith.gadgets.standard import plain_wire
from minesmith.gadgets.weights import mine_formula
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid, cell_name
from minesmith.support.errors import InputError

# How far each wire is carried on beyond a picture, to let the wires part.
_SPARE_STEPS = 12
# On every grid with a catalogue these two cells have all the parities that there are.
ANCHORS = ((0, 0), (0, 1))

# The parity of a head's cell and the step to the next. Wires of one heading differ only by an offset.
Heading = tuple[int, Cell]


def halo(grid: Grid, cells: Iterable[Cell]) -> set[Cell]:
    """Some cells and their neighbours."""
    return {near for cell in cells for near in (cell, *grid.neighbours(cell))}


def heading(grid: Grid, head: Wire) -> Heading:
    return grid.parity(head.cell), minus(head.following, head.cell)


@lru_cache(maxsize=4096)
def joint(grid: Grid, head: Wire) -> set[Cell]:
    """The cells that touch a wire both up to its first cell and beyond it."""
    if (corner := grid.aligned(head.cell)) != (0, 0):
        at_origin = head.slid(minus((0, 0), corner))
        return {plus(corner, cell) for cell in joint(grid, at_origin)}
    return halo(grid, head.ahead(3)) & halo(grid, head.facing.ahead(3))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Body(Gadget):
    """A sketch in its place on the grid, with one case a row, and each wire cut as short as it can be."""

    # The cell that `placed` puts where it is told.
    centre: Cell
    # True for one cell of plain wire.
    plain: bool = False

    def __str__(self) -> str:
        return f"{self.name} at {cell_name(self.centre)}"

    @cached_property
    def halo(self) -> set[Cell]:
        return halo(self.grid, self.picture)

    @cached_property
    def mouths(self) -> list[Wire]:
        """For each port, the head at which its wire leaves."""
        return [wire.negated(self.negated_at(port)) for port, wire in self.wires.items()]

    @cached_property
    def mine_formula(self) -> tuple[int, ...]:
        return mine_formula(self)

    def negated_at(self, port: int) -> int:
        """1 if a port's mouth is a mine when the port is 0."""
        return int(self.ports[port].cell not in self.covered)

    def slid(self, cell: Cell, to: Cell) -> "Body":
        return self.mapped(partial(plus, minus(to, cell)))

    def placed(self, at: Cell, turns: int = 0, mirror: bool = False) -> "Body":
        """With its centre on `at`, or on the next cell to the right where `at` points the other way."""
        moves = (motion(self.grid, self.centre, (at[0] + dx, at[1]), turns, mirror) for dx in (0, 1))
        return self.mapped(next(filter(None, moves)))

    def images(self) -> Iterator["Body"]:
        """Its images in every orientation, with the centre on each kind of cell that they fit."""
        anchors = {self.grid.parity(anchor): anchor for anchor in ANCHORS}.values()
        for mirror, turns, anchor in product((False, True), range(self.grid.turns), anchors):
            if image := motion(self.grid, self.centre, anchor, turns, mirror):
                yield self.mapped(image)

    def overlap(self, other: "Body") -> set[Cell]:
        """The cells that touch both bodies, but for the joints of ports that face each other along a wire."""
        shared = self.halo & other.halo
        for mouth in self.mouths if shared else ():
            for head in (mouth, *islice(mouth.onwards(), 2)):
                if head.facing in other.mouths:
                    shared -= joint(self.grid, mouth) & joint(self.grid, head)
        return shared

    def clues(self, case: Case) -> dict[Cell, int]:
        """What each cell of its halo would show in a case, when its wires go on."""
        wires = ((port, wire.repeated(2)) for port, wire in self.wires.items())
        levels = {cell: (port, level) for port, wire in wires for cell, level in wire.cells.items()}
        mines = self.flags | case.mines | wire_mines(levels, case.row)
        return {cell: min(self.rule.shows(cell, mines)) for cell in self.halo}


def plain_body(grid: Grid, head: Wire) -> Body:
    """The cell of plain wire that follows a head."""
    later = next(head.onwards())
    ports = Port("a", later.cell, head.facing), Port("b", later.cell, later)
    cases = Case((0, 0), frozenset()), Case((1, 1), frozenset([later.cell]))
    cells = frozenset(later.flags), {later.cell: UNLABELLED}
    return Body("wire", grid, {}, *cells, ports, centre=later.cell, sketched_from=cases, plain=True)


def plain_wires(gadget: Gadget) -> list[Wire]:
    """The wire of each port. Raises InputError unless all are plain."""
    for port in gadget.ports:
        if not gadget.is_plain or not plain_wire(gadget.grid, port):
            raise InputError(
                f"port {port.name} of gadget {gadget.name} is not on a plain wire that leaves the picture"
            )
    return list(gadget.wires.values())


def body_of(gadget: Gadget) -> Body:
    """The body of a gadget whose ports lie on plain wires that leave its picture."""
    if not gadget.rows or not gadget.ports:
        raise InputError(f"gadget {gadget.name} needs ports, and a relation with at least one row")
    wires = plain_wires(gadget)
    area = gadget.bounds.grown_by_steps(gadget.grid, _SPARE_STEPS)
    whole = carried_on(solved(gadget), area)
    ends = [_far_end(whole, wire, gadget.covered) for wire in wires]
    mouths = [_mouth(whole, port, end, ends) for port, end in zip(gadget.ports, ends, strict=True)]
    cut = {cell for mouth in mouths for cell in mouth.ahead(len(whole.picture))}
    cases = [Case(row, (whole.flags | mines) - cut) for row, mines in whole.cases]
    ports = tuple(
        wired_port(name, mouth.negated((mouth.cell in cases[0].mines) ^ value), None)
        for name, mouth, value in zip(gadget.port_names, mouths, cases[0].row, strict=True)
    )
    sketch = sketched(whole, cases, whole.covered.keys() - cut)
    x, y = plus(*corners(sketch.bounds))
    body = Body.of(sketch, ports=ports, centre=gadget.centre or (x // 2, y // 2))
    _check_numbers(body, gadget.numbers, whole.picture)
    return body


def _check_numbers(body: Body, numbers: Mapping[Cell, int], closed: Container[Cell]) -> None:
    """The picture's numbers must hold in every row, with plain wires and nothing else round it."""
    expected = {**body.clues(body.cases[0]), **numbers}
    for case in body.cases:
        for cell, number in sorted(body.clues(case).items()):
            if cell not in closed and number != expected[cell]:
                raise InputError(
                    f"gadget {body.name} cannot stand in an open field with plain wires:"
                    f" cell {cell_name(cell)} would touch {number} mines in one row, not {expected[cell]}"
                )


def _far_end(whole: Gadget, wire: Wire, drawn: Container[Cell]) -> Wire:
    """The last head of a port's wire."""
    beyond = next(head for head in wire.onwards() if head.cell not in drawn)
    return _plain_from(whole, beyond)[-1]


def _plain_from(whole: Gadget, head: Wire) -> list[Wire]:
    """A head and those that follow it, as far as a sketch's cells are those of plain wire."""
    line = [head]
    for later in head.onwards():
        is_there = later.cell in whole.covered and whole.flags.issuperset(later.flags)
        if not is_there or whole.column(later.cell) != complement(whole.column(line[-1].cell)):
            break
        line.append(later)
    return line


def _turned_back(head: Wire) -> Wire:
    """The head at the same cell that points the other way."""
    return next(head.facing.onwards())


def _mouth(whole: Gadget, port: Port, end: Wire, ends: list[Wire]) -> Wire:
    """Where to cut the wire with this far end."""
    line = _plain_from(whole, _turned_back(end))
    passes_through = any(other.cell == line[-1].cell for other in ends)
    plain = line if passes_through else line[:-1]
    own = {cell for head in plain for cell in (head.cell, *head.flags)}
    # A gadget that is all wire keeps its middle cell.
    middle = sorted(head.cell for head in line)[len(line) // 2]
    near = halo(whole.grid, whole.picture - own or [middle])
    touching = [head for head in line if near & halo(whole.grid, (head.cell, *head.flags))]
    if not touching or touching[0] in line[:3]:
        raise InputError(
            f"the wire of port {port.name} of gadget {whole.name} never gets clear of the others"
        )
    return _turned_back(touching[0])
