"""A gadget as the placer uses it: centred on the origin, and cut down to its box."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from minesmith.gadgets.from_rows import carried_on, sketched, solved
from minesmith.gadgets.gadget import Case, Gadget, wired_port
from minesmith.gadgets.motions import motion, within
from minesmith.gadgets.one_click import UnfoldingContract
from minesmith.gadgets.standard import SIDES, Box, Standard, axis_phase, plain_wire, standard_for
from minesmith.gadgets.weights import mine_formula
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Piece(Gadget):
    """A sketch on the lattice, with one case a row. Each port is named after its side.

    Its rows hold the ports' *levels*. A level is 1 when the wire's even cells are mines. The cells at the
    edge of the box are flags or open, but for the wires' mouths, and the numbers outside it tell of
    nothing else. So two pieces can share the one line of numbers between them.
    """

    box: Box
    # Pieces key the placer's tables.
    __eq__, __hash__ = object.__eq__, object.__hash__

    @cached_property
    def standard(self) -> Standard:
        return standard_for(self.grid)

    @cached_property
    def mouths(self) -> list[tuple[Cell, int]]:
        """For each port, its wire's last covered cell in the box, and 1 if that is an odd one."""
        return [self.standard.mouth(side, self.box) for side in self.sides]

    @cached_property
    def mine_formula(self) -> tuple[int, ...]:
        """Its mines, with the cells that finish the wires' last periods. Whole periods lie between pieces."""
        ends = [self.standard.to_period_end(side, self.box) for side in self.sides]
        beyond = [(port, odd) for port, end in enumerate(ends) for odd in end.values()]
        return mine_formula(self, beyond)

    @cached_property
    def unfolds(self) -> bool:
        """Whether it meets the unfolding contract of one-click boards."""
        if not self.standard.crossable:
            return False
        area = Rectangle.around(self.standard.cells_in(self.box.grown(6)))
        whole = carried_on(self, area)
        contract = UnfoldingContract(self.standard, self.box, self.sides)
        return contract.is_met(whole.flags | whole.cases[0].mines, set(whole.covered))

    @cached_property
    def transposed(self) -> "Piece":
        """Its image with the two axes exchanged, which keeps every level."""
        images = zip(self.standard.symmetries.values(), self.orientations(), strict=True)
        return next(image for sides, image in images if sides == (1, 0, 3, 2))

    def orientations(self) -> Iterator["Piece"]:
        """Its images under the lattice's symmetries."""
        for orientation, images in self.standard.symmetries.items():
            box = Box(*(self.box[images.index(side)] for side in range(4)))
            turned = self.mapped(self.standard.turning(orientation))
            yield _on_sides(turned, [images[side] for side in self.sides], box)


def _on_sides(sketch: Gadget, sides: Sequence[int], box: Box) -> Piece:
    """A sketch that fills a box, with ports on the lattice's wires. Their levels are read off the mouths."""
    wires = [standard_for(sketch.grid).leaving(side, box) for side in sides]
    cases = tuple(
        Case(tuple(int((wire.cell in mines) == wire.cells[wire.cell]) for wire in wires), mines)
        for _, mines in sketch.cases
    )
    ports = tuple(wired_port(SIDES[side], wire, side) for side, wire in zip(sides, wires, strict=True))
    # A peek's cells change places when its guard is negated.
    is_guard_negated = cases[0].row[0] != sketch.rows[0][0]
    peeks = sketch.peeks[::-1] if is_guard_negated else sketch.peeks
    return Piece.of(sketch, ports=ports, peeks=peeks, sketched_from=cases, box=box)


def piece_of(gadget: Gadget) -> Piece | None:
    """The piece for a checked gadget, or None if its ports are not on the axes through its centre."""
    grid, centre, bounds = gadget.grid, gadget.centre, gadget.bounds
    if centre is None or gadget.relation is None or len(set(gadget.sides)) < len(gadget.ports):
        return None
    wires = [plain_wire(grid, port) for port in gadget.ports]
    centred = motion(grid, centre, (0, 0))
    phases = [wire and axis_phase(grid, centre, wire) for wire in wires]
    if centred is None or None in phases:
        return None
    area = bounds.grown(max(bounds.width, bounds.height))
    whole = carried_on(solved(gadget), area).mapped(centred)
    box = _box(whole, [bool(phase) for phase in phases])
    inside = frozenset(standard_for(grid).cells_in(box))
    cases = [Case(row, (whole.flags | mines) & inside) for row, mines in whole.cases]
    return _on_sides(sketched(whole, cases, inside.intersection(whole.covered)), gadget.sides, box)


def _box(whole: Gadget, phases: Sequence[int]) -> Box:
    """The smallest box that holds all but plain wire, and has a plain mouth for each port."""
    standard = standard_for(whole.grid)
    plain = set()
    least = [1, 1, 1, 1]
    reach = max(standard.box_around(whole.picture))
    for index, (side, port) in enumerate(zip(whole.sides, whole.ports, strict=True)):
        port_distance = abs(standard.unit(port.cell)[side % 2])
        for cell, odd in standard.wire(side, reach).items():
            if whole.follows(cell, index, None if odd is None else odd ^ phases[index] ^ 1):
                plain.add(cell)
            elif (distance := abs(standard.unit(cell)[side % 2])) < port_distance:
                # The box must hold this cell, and a plain mouth beyond it if it should be covered.
                least[side] = max(least[side], distance + (odd is not None))
    own = within(whole.rule, whole.covered.keys() - plain)
    own.update([(0, 0)], whole.flags - plain)
    reaches = list(map(max, least, standard.box_around(own)))
    for side in whole.sides:
        # The numbers that join a wire to the gadget must lie inside the box, clear of the other wires.
        reaches[side] = max(reaches[side], 2)
        while standard.mouth(side, Box(*reaches))[0] not in plain:
            reaches[side] += 1
    return Box(*reaches)
