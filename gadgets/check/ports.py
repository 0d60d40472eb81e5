"""How a gadget meets the world: its wires, its centre, and the numbers just outside its picture."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import GadgetCheck
from minesmith.gadgets.check.solver import Layout
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import SIDES, WEST, axis_phase, plain_wire, side_of
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, in_reading_order

# What is wrong, the cells at fault, and the layouts that show it.
_Fault = tuple[str, list[Cell], list[Layout]]


def check_wires(field: OpenField, layouts: Layouts) -> GadgetCheck | None:
    """The first fault of a wire, if there is one.

    `layouts` were listed on the claim that each wire goes on as its port says. They are the gadget's
    layouts only if this finds no fault.
    """
    fault = next(_wire_faults(field, layouts), None)
    return layouts.fault("ports", *fault) if fault else None


def _wire_faults(field: OpenField, layouts: Layouts) -> Iterator[_Fault]:
    gadget = field.gadget
    for index, port in enumerate(gadget.ports):
        if index not in field.plain and (port.wire or port.side is not None) and not _leads_out(port):
            yield f"no wire goes on from port {port.name} to its side", [port.cell], []
        if port.wire:
            yield from _inner_faults(layouts, port, port.wire.through(field.field))
    if field.collisions:
        yield f"a wire runs into another at {gadget.places(field.collisions)}", [], []
    if not field.stubs:
        return
    # With the wires' cells unknown, the clues alone must force each stub to follow its port.
    with field.solver(layouts.all_clues, assuming="flags") as solver:
        for (cell, (index, level)), state in product(field.stubs.items(), (0, 1)):
            port = gadget.ports[index]
            against = [solver.literal(port.cell, state), solver.literal(cell, state != level)]
            if (layout := solver.layout(against)) is not None:
                detail = f"no number ties port {port.name} to its wire outside the picture"
                cut = next(at for at, on in field.wires[index].line() if (at in layout) != (on == state))
                yield f"{detail}: it is cut before {gadget.place(cut)}", [port.cell, cut], [layout]


def _leads_out(port: Port) -> bool:
    if port.wire is None or port.side is None:
        return False
    return port.wire.step[port.side % 2] * (1 if port.side < WEST else -1) > 0


def _inner_faults(layouts: Layouts, port: Port, wire: Wire) -> Iterator[_Fault]:
    """In the picture, a wire needs its flags and open cells, and covered cells that follow the port."""
    gadget = layouts.gadget
    for cell in (cell for cell in (*wire.cells, *sorted(wire.opened)) if gadget.bounds.holds(*cell)):
        place, level = f"the wire of port {port.name} at {gadget.place(cell)}", wire.cells.get(cell)
        if cell in wire.opened:
            if cell not in gadget.numbers:
                yield f"{place} lacks an open cell", [cell], []
        elif cell not in (gadget.flags if level is None else gadget.covered):
            yield f"{place} lacks a {'flag' if level is None else 'covered cell'}", [cell], []
        if level is not None and (layout := layouts.disagreement(port.cell, cell, not level)) is not None:
            yield f"{place} does not follow the port", [port.cell, cell], [layout]


def check_ports(field: OpenField, layouts: Layouts) -> GadgetCheck:
    """The verdict on a gadget whose wires have passed `check_wires`."""
    gadget = field.gadget
    for fault in chain(_centre_faults(field), _field_faults(field, layouts)):
        return layouts.fault("ports", *fault)
    if not gadget.ports:
        return GadgetCheck("ports", True, "none: no wire leaves the picture")
    remarks = [
        ", ".join(
            f"{one.name} at {gadget.place(one.cell)} ({_direction(gadget, one)})" for one in gadget.ports
        ),
        f"on the lattice, centre {gadget.place(gadget.centre)}" if gadget.centre else "not on the lattice",
    ]
    if swaps_pairs(gadget, list(layouts.rows)):
        remarks.append("an inverter, since the mine leaves at the other end of each pair")
    return GadgetCheck("ports", True, "; ".join(remarks))


def _direction(gadget: Gadget, port: Port) -> str:
    if port.wire is None:
        return "no wire"
    side = side_of(gadget.grid, port.wire) if port.side is None else port.side
    return "third axis" if side is None else SIDES[side]


def swaps_pairs(gadget: Gadget, rows: Sequence[Row]) -> bool:
    """Whether a gadget is a straight wire whose mines lead their pairs on one side and trail on the other.

    Such a gadget is an inverter, whichever cells its picture letters alike. Only a wire whose covered
    cells come in pairs, as on the square grid, can show this.
    """
    wires = [wire for port in gadget.ports if (wire := plain_wire(gadget.grid, port))]
    is_straight = len(wires) == 2 and plus(wires[0].step, wires[1].step) == (0, 0)
    if not is_straight or not carries_one_signal(rows):
        return False
    inner_mines = []
    for wire, value in zip(wires, rows[0], strict=True):
        nearby = gadget.grid.neighbours(wire.cell)
        if (wire.following in nearby) == (wire.behind in nearby):
            return False
        inner_mines.append(value == (wire.following in nearby))
    return inner_mines[0] == inner_mines[1]


def carries_one_signal(rows: Iterable[Row]) -> bool:
    """Whether a relation is that of a wire or of an inverter."""
    return sorted(rows) in ([(0, 0), (1, 1)], [(0, 1), (1, 0)])


def _centre_faults(field: OpenField) -> Iterator[_Fault]:
    gadget = field.gadget
    if (centre := gadget.centre) is None:
        return
    place = gadget.place(centre)
    steps = [wire.step for wire in field.plain.values()]
    if gadget.has_open_rim:
        yield "a picture with an open rim cannot have a centre", [centre], []
    if not gadget.bounds.holds(*centre):
        yield f"the centre {place} is outside the picture", [], []
    for index, port in enumerate(gadget.ports):
        if index not in field.plain or axis_phase(gadget.grid, centre, field.plain[index]) is None:
            cause = f"is off the axes through the centre {place}, or out of phase"
            yield f"the wire of port {port.name} {cause}", [port.cell, centre], []
        elif steps.count(field.plain[index].step) > 1:
            yield f"port {port.name} shares its side with another", [port.cell], []


def _field_faults(field: OpenField, layouts: Layouts) -> Iterator[_Fault]:
    """Each open cell beside a stub, or beside the picture if all ports have wires, needs one clue."""
    gadget = field.gadget
    enclosed = gadget.ports and len(field.wires) == len(gadget.ports) and not gadget.has_open_rim
    beside = field.outside([*field.stubs, *(field.covered if enclosed else ())]) - field.given
    for cell in in_reading_order(cell for cell in beside if not field.sees_unknown(cell)):
        if not frozenset.intersection(*(shown := layouts.shown_by(cell))):
            cells = [at for at in gadget.rule.sees(cell) if at in gadget.covered or at in field.following]
            detail = f"no number would fit outside the picture, beside the covered {gadget.places(cells)}"
            yield detail, cells, [*shown.values()][:2]
