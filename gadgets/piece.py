"""A gadget as the placer uses it: centred on the origin, cut down to its box, with its rows solved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from minesmith.circuits.relation import Row
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.one_click.contract import UnfoldingContract
from minesmith.gadgets.search.clauses import Clauses
from minesmith.gadgets.standard import Box, Standard, standard_for
from minesmith.gadgets.weights import mine_formula_of
from minesmith.grids.tiling import Cell
from minesmith.support import sat
from minesmith.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Piece:
    """Ports are known by their sides. A port's *level* is 1 when its wire's even cells are mines.

    The cells at the edge of the box are flags or open, but for the wires' mouths, and the numbers
    outside it tell of nothing else. So two pieces can share the one line of numbers between them.
    """

    name: str
    standard: Standard
    sides: tuple[int, ...]
    box: Box
    flags: tuple[Cell, ...]
    # Each covered cell in the box, with its value in each row.
    covered: Mapping[Cell, Row]
    # The levels of the ports in each row.
    rows: tuple[Row, ...]
    # For a peek, whose guard is its first port: the cell that is safe at each level of the guard.
    peeks: tuple[Cell, ...]

    @cached_property
    def mouths(self) -> list[tuple[Cell, int]]:
        """For each port, its wire's last covered cell in the box, and 1 if that is an odd one."""
        return [self.standard.mouth(side, self.box) for side in self.sides]

    @cached_property
    def mine_formula(self) -> tuple[int, ...]:
        """A constant and a weight for each port's level, with the wires cut after whole periods."""
        extra = [
            (port, kind)
            for port, side in enumerate(self.sides)
            for kind in self.standard.to_period_end(side, self.box).values()
        ]
        if len(self.rows) == 1:
            # A constant's row fits any formula. Count its wire as if it could change, as the verifier does.
            wire = extra + [(0, values[0] ^ self.rows[0][0]) for values in self.covered.values()]
            weights = [sum(1 - 2 * k for p, k in wire if p == port) for port in range(len(self.sides))]
            return len(self.flags) + sum(kind for _, kind in wire), *weights
        counts = [
            len(self.flags)
            + sum(values[index] for values in self.covered.values())
            + sum(row[port] ^ kind for port, kind in extra)
            for index, row in enumerate(self.rows)
        ]
        return mine_formula_of(self.name, self.rows, counts)

    @cached_property
    def unfolds(self) -> bool:
        """Whether it meets the unfolding contract of one-click boards."""
        if not self.standard.crossable:
            return False
        levels = dict(zip(self.sides, self.rows[0], strict=True))
        layout = {cell: values[0] for cell, values in self.covered.items()}
        flags = set(self.flags)
        for side in self.sides:
            for cell, kind in self.standard.stub(side, self.box, 6).items():
                if kind is None:
                    flags.add(cell)
                else:
                    layout[cell] = levels[side] ^ kind
        mines = flags.union(cell for cell, mine in layout.items() if mine)
        return UnfoldingContract(self.standard, self.box, self.sides).is_met(mines, set(layout))

    @cached_property
    def transposed(self) -> "Piece":
        """Its image with the two axes exchanged, which keeps every level."""
        images = zip(self.standard.symmetries.values(), self.orientations(), strict=True)
        return next(image for sides, image in images if sides == (1, 0, 3, 2))

    def orientations(self) -> Iterator["Piece"]:
        """Its images under the lattice's symmetries."""
        standard = self.standard
        for orientation, images in standard.symmetries.items():
            moved = {cell: standard.oriented(cell, orientation) for cell in (*self.flags, *self.covered)}
            box = Box(*(self.box[images.index(side)] for side in range(4)))
            sides = tuple(images[side] for side in self.sides)
            flips = [
                standard.mouth(side, box)[1] ^ kind
                for side, (_, kind) in zip(sides, self.mouths, strict=True)
            ]
            peeks = [moved[cell] for cell in self.peeks]
            yield replace(
                self,
                sides=sides,
                box=box,
                flags=tuple(moved[cell] for cell in self.flags),
                covered={moved[cell]: values for cell, values in self.covered.items()},
                rows=tuple(tuple(a ^ b for a, b in zip(row, flips, strict=True)) for row in self.rows),
                peeks=tuple(peeks[::-1] if peeks and flips[0] else peeks),
            )


def piece_of(gadget: Gadget) -> Piece | None:
    """The piece for a checked gadget, or None if its ports are not on the axes through its centre."""
    standard, grid = standard_for(gadget.grid), gadget.grid
    sides = tuple(port.side for port in gadget.ports if port.side is not None)
    centre = gadget.centre
    if centre is None or gadget.relation is None or len(set(sides)) < len(gadget.ports):
        return None
    if grid.moved(centre, centre, (0, 0)) is None:
        return None

    def centred(cell: Cell) -> Cell:
        if grid.parity(centre):
            return grid.moved(cell, centre, (0, 0)) or cell
        return cell[0] - centre[0], cell[1] - centre[1]

    rows = gadget.relation.rows
    covered = {centred(cell): values for cell, values in row_values(gadget).items()}
    flags = {centred(cell) for cell in gadget.flags}
    frame = {*covered, *flags, *map(centred, gadget.numbers)}
    reach = max(standard.box_around(list(frame))) + 2 * standard.period
    plain: set[Cell] = set()
    least = [1, 1, 1, 1]
    phases = []
    for index, (port, side) in enumerate(zip(gadget.ports, sides, strict=True)):
        wire = standard.wire(side, reach)
        first, value = next((centred(cell), value) for cell, value in port.onward if value is not None)
        kind = wire.get(first)
        if kind is None:
            return None
        phases.append(1 ^ kind ^ value)
        for cell, kind in wire.items():
            expected = None if kind is None else tuple(row[index] ^ kind ^ phases[-1] for row in rows)
            distance = abs(standard.unit(cell)[side % 2])
            if cell not in frame and distance >= abs(standard.unit(centred(port.cell))[side % 2]):
                (flags.add(cell) if expected is None else covered.setdefault(cell, expected))
            if (cell in flags) if expected is None else (covered.get(cell) == expected):
                plain.add(cell)
            else:
                # The box must hold this cell, and a plain mouth beyond it if it should be covered.
                least[side] = max(least[side], distance + (kind is not None))
    odd = [cell for cell in flags if cell not in plain]
    odd += [near for cell in covered if cell not in plain for near in grid.neighbours(cell)]
    box = Box(*map(max, least, standard.box_around([(0, 0), *odd])))
    # The numbers that join a wire to the gadget must lie inside the box, clear of the other wires.
    box = Box(*(max(reach, 2) if side in sides else reach for side, reach in enumerate(box)))
    for side in sides:
        while standard.mouth(side, box)[0] not in plain:
            box = Box(*(reach + (other == side) for other, reach in enumerate(box)))
    inside = set(standard.cells_in(box))
    peeks = [centred(cell) for cell in gadget.peeks]
    return Piece(
        gadget.name,
        standard,
        sides,
        box,
        tuple(sorted(flags & inside)),
        {cell: covered[cell] for cell in sorted(inside.intersection(covered))},
        tuple(tuple(value ^ phase for value, phase in zip(row, phases, strict=True)) for row in rows),
        tuple(peeks[::-1] if peeks and phases[0] else peeks),
    )


def row_values(gadget: Gadget) -> dict[Cell, Row]:
    """Each covered cell's value in each row of a parsimonious gadget."""
    assert gadget.relation is not None
    clauses = Clauses()
    mine = {cell: clauses.variable() for cell in gadget.covered}
    literals = dict.fromkeys(gadget.flags, 1) | mine
    for port in gadget.ports:
        for cell, value in port.onward:
            literals[cell] = 1 if value is None else mine[port.cell] * (1 if value else -1)
    for cell in {near for one in mine for near in gadget.grid.neighbours(one)}.intersection(gadget.numbers):
        nearby = [literals[near] for near in gadget.grid.neighbours(cell) if near in literals]
        clauses.exactly(nearby, gadget.numbers[cell])
    models = []
    with sat.new_solver(clauses.take()) as solver:
        for row in gadget.relation.rows:
            ports = [mine[p.cell] * (1 if value else -1) for p, value in zip(gadget.ports, row, strict=True)]
            if not sat.solve(solver, ports):
                raise InputError(f"gadget {gadget.name} has no layout for the row {row}")
            models.append(set(solver.get_model()))
    return {cell: tuple(int(variable in model) for model in models) for cell, variable in mine.items()}
