"""A gadget cut free of its wires.

Each wire is cut where the rest of it touches no cell that the gadget's other cells touch. So when
bodies keep out of each other's halos, but for the joints of their wires, every number on a board
sees just what it sees in one gadget's picture, or in plain wire.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product, takewhile

from minesmith.circuits.relation import Row
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.motions import motion
from minesmith.gadgets.plain_wire import is_plain
from minesmith.gadgets.solved import SolvedGadget, solved
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rule import plain_rule
from minesmith.placement.manual.geometry import ANCHORS, halo, joint
from minesmith.support.errors import InputError

# How far each wire is carried on beyond a picture, to let the wires part.
_SPARE_STEPS = 12


@dataclass(frozen=True, eq=False)
class Body(SolvedGadget):
    """A gadget in its place on the grid, with each wire cut as short as it can be."""

    grid: Grid
    ports: tuple[str, ...]
    # For each port, the head at which its wire leaves.
    mouths: tuple[Wire, ...]
    # The cell that `place` puts where it is told.
    pivot: Cell
    # True for one cell of plain wire.
    plain: bool = False

    @cached_property
    def halo(self) -> set[Cell]:
        return halo(self.grid, (*self.covered, *self.flags))

    def negated_at(self, port: int) -> int:
        """1 if a port's mouth is a mine when the port is 0."""
        return self.covered[self.mouths[port].cell][0] ^ self.rows[0][port]

    def port_cell(self, port: int, negated: int = 0) -> Cell:
        """The mouth or the cell after it: the one that is a mine when a port, or its negation, is 1."""
        mouth = self.mouths[port]
        return mouth.following if self.negated_at(port) ^ negated else mouth.cell

    def mapped(self, image: Callable[[Cell], Cell]) -> "Body":
        mouths = tuple(mouth.mapped(image) for mouth in self.mouths)
        return self.with_cells_mapped(image, mouths=mouths, pivot=image(self.pivot))

    def placed(self, at: Cell, turns: int = 0, mirror: bool = False) -> "Body":
        """With its pivot on `at`, or on the next cell to the right where `at` points the other way."""
        moves = (motion(self.grid, self.pivot, (at[0] + dx, at[1]), turns, mirror) for dx in (0, 1))
        return self.mapped(next(filter(None, moves)))

    def images(self) -> Iterator["Body"]:
        """Its images in every orientation, with the pivot on each kind of cell that they fit."""
        anchors = {self.grid.parity(anchor): anchor for anchor in ANCHORS}.values()
        for mirror, turns, anchor in product((False, True), range(self.grid.turns), anchors):
            if image := motion(self.grid, self.pivot, anchor, turns, mirror):
                yield self.mapped(image)

    def overlap(self, other: "Body") -> set[Cell]:
        """The cells that touch both bodies, but for the joints of ports that face each other along a wire."""
        shared = self.halo & other.halo
        for mouth in self.mouths if shared else ():
            for head in (mouth, *islice(mouth.onwards(), 2)):
                if head.facing in other.mouths:
                    shared -= joint(self.grid, mouth) & joint(self.grid, head)
        return shared

    def numbers(self, row: int = 0) -> dict[Cell, int]:
        """The mines round each cell of its halo, when its wires go on."""
        mines = {*self.flags, *(cell for cell, values in self.covered.items() if values[row])}
        for mouth in self.mouths:
            wire = {**mouth.cells, **mouth.later(1).cells}
            mines.update(
                cell for cell, level in wire.items() if level in (None, self.covered[mouth.cell][row])
            )
        shows = plain_rule(self.grid).shows
        return {cell: min(shows(cell, mines)) for cell in self.halo}


def plain_body(grid: Grid, head: Wire) -> Body:
    """The cell of plain wire that follows a head."""
    later = next(head.onwards())
    return Body(
        name="wire",
        rows=((0, 0), (1, 1)),
        covered={later.cell: (0, 1)},
        flags=later.flags,
        peeks=(),
        grid=grid,
        ports=("a", "b"),
        mouths=(head.facing, later),
        pivot=later.cell,
        plain=True,
    )


def port_wire(gadget: Gadget, port: Port) -> Wire:
    if port.wire is None or not is_plain(gadget.grid, port) or not gadget.is_plain:
        raise InputError(
            f"port {port.name} of gadget {gadget.name} is not on a plain wire that leaves the picture"
        )
    return port.wire


def body_of(gadget: Gadget) -> Body:
    """The body of a gadget whose ports lie on plain wires that leave its picture."""
    if gadget.relation is None or not gadget.relation.rows or not gadget.ports:
        raise InputError(f"gadget {gadget.name} needs ports, and a relation with at least one row")
    wires = [port_wire(gadget, port) for port in gadget.ports]
    picture = _Valued(gadget)
    ends = [picture.far_end(wire) for wire in wires]
    mouths = [picture.mouth(port, end, ends) for port, end in zip(gadget.ports, ends, strict=True)]
    cut = {cell for mouth in mouths for cell in mouth.ahead(len(picture.cells))}
    kept = {cell: values for cell, values in sorted(picture.cells.items()) if cell not in cut}
    xs, ys = zip(*kept, strict=True)
    body = Body(
        name=gadget.name,
        grid=gadget.grid,
        ports=tuple(port.name for port in gadget.ports),
        rows=gadget.relation.rows,
        covered={cell: values for cell, values in kept.items() if values is not None},
        flags=tuple(cell for cell, values in kept.items() if values is None),
        mouths=tuple(mouths),
        pivot=gadget.centre or ((min(xs) + max(xs)) // 2, (min(ys) + max(ys)) // 2),
        peeks=gadget.peeks,
    )
    _check_numbers(body, picture)
    return body


def _check_numbers(body: Body, picture: "_Valued") -> None:
    """The picture's numbers must hold in every row, with plain wires and nothing else round it."""
    expected = body.numbers() | dict(picture.gadget.numbers)
    for row in range(len(body.rows)):
        for (x, y), number in sorted(body.numbers(row).items()):
            if (x, y) not in picture.cells and number != expected[x, y]:
                raise InputError(
                    f"gadget {body.name} cannot stand in an open field with plain wires:"
                    f" cell {x},{y} would touch {number} mines in one row, not {expected[x, y]}"
                )


class _Valued:
    """A gadget's covered cells with their values in each row, and its flags with None, wires included."""

    def __init__(self, gadget: Gadget) -> None:
        self.gadget = gadget
        whole = solved(gadget, gadget.bounds.grown_by_steps(gadget.grid, _SPARE_STEPS))
        self.cells: dict[Cell, Row | None] = {**dict.fromkeys(whole.flags), **whole.covered}

    def _line(self, head: Wire) -> list[Wire]:
        """The heads that follow one, as far as the cells are those of plain wire."""

        def fits(before: Wire, later: Wire) -> bool:
            flagged = all(self.cells.get(flag, ()) is None for flag in later.flags)
            return flagged and self.cells.get(later.cell) == tuple(
                1 - value for value in self.cells[before.cell] or ()
            )

        line = [head]
        for later in takewhile(lambda later: fits(line[-1], later), head.onwards()):
            line.append(later)
        return line[1:]

    def far_end(self, wire: Wire) -> Wire:
        """The last head of a port's wire."""
        return self._line(next(head for head in wire.onwards() if head.cell not in self.gadget.covered))[-1]

    def _turned_back(self, head: Wire) -> Wire:
        """The head at the same cell that points the other way."""
        return next(head.facing.onwards())

    def mouth(self, port: Port, end: Wire, ends: list[Wire]) -> Wire:
        """Where to cut the wire with this far end."""
        line = [self._turned_back(end), *self._line(self._turned_back(end))]
        own = {cell for head in line for cell in (head.cell, *head.flags)}
        rest = self.cells.keys() - own
        if not any(other.cell == line[-1].cell for other in ends):
            rest.update((line[-1].cell, *line[-1].flags))
        near = halo(self.gadget.grid, rest or [sorted(head.cell for head in line)[len(line) // 2]])
        touching = [head for head in line if near & halo(self.gadget.grid, (head.cell, *head.flags))]
        if not touching or touching[0] in line[:3]:
            raise InputError(
                f"the wire of port {port.name} of gadget {self.gadget.name} never gets clear of the others"
            )
        return self._turned_back(touching[0])
