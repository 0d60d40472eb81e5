"""How a gadget meets the world: its wires, its centre, and the numbers just outside its picture."""

import operator
from collections.abc import Sequence
from itertools import product

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.embedding import in_reading_order
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.open_field import OpenField
from minesmith.gadgets.check.report import GadgetCheck
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.plain_wire import axis_phase, is_plain, side_of
from minesmith.gadgets.standard import SIDES, WEST

_NAME = "ports"


def check_wires(field: OpenField, layouts: Layouts) -> GadgetCheck | None:
    """The first fault of a wire, if there is one.

    `layouts` were listed on the claim that each wire goes on as its port says. They are the gadget's
    layouts only if this finds no fault.
    """
    for index, port in enumerate(field.gadget.ports):
        if index not in field.plain and (port.wire or port.side is not None) and not _leads_out(port):
            return layouts.fault(_NAME, f"no wire goes on from port {port.name} to its side", [port.cell])
        if fault := _inner_fault(field, layouts, port):
            return fault
    if field.collisions:
        return layouts.fault(_NAME, f"a wire runs into another at {field.places(field.collisions)}")
    return _untied_fault(field, layouts)


def _leads_out(port: Port) -> bool:
    if port.wire is None or port.side is None:
        return False
    return port.wire.step[port.side % 2] * (1 if port.side < WEST else -1) > 0


def _inner_fault(field: OpenField, layouts: Layouts, port: Port) -> GadgetCheck | None:
    """In the picture, a wire needs its flags and open cells, and covered cells that follow the port."""
    if port.wire is None:
        return None
    gadget, wire = field.gadget, port.wire.through(field.field)
    for cell in (cell for cell in (*wire.cells, *sorted(wire.opened)) if gadget.bounds.holds(*cell)):
        place, level = f"the wire of port {port.name} at {gadget.place(cell)}", wire.cells.get(cell)
        if cell in wire.opened:
            if cell not in gadget.numbers:
                return layouts.fault(_NAME, f"{place} lacks an open cell", [cell])
        elif cell not in (gadget.flags if level is None else gadget.covered):
            return layouts.fault(
                _NAME, f"{place} lacks a {'flag' if level is None else 'covered cell'}", [cell]
            )
        if level is not None and (layout := layouts.disagreement(port.cell, cell, not level)) is not None:
            return layouts.fault(_NAME, f"{place} does not follow the port", [port.cell, cell], [layout])
    return None


def _untied_fault(field: OpenField, layouts: Layouts) -> GadgetCheck | None:
    """With the wires' cells unknown, the clues alone must force each stub to follow its port."""
    if not field.stubs:
        return None
    with field.solver(layouts.deadline, layouts.all_clues, assuming="flags") as solver:
        for (cell, (index, level)), state in product(field.stubs.items(), (0, 1)):
            port = field.gadget.ports[index]
            against = [solver.literal(port.cell, state), solver.literal(cell, state != level)]
            if (layout := solver.layout(against)) is not None:
                detail = f"no number ties port {port.name} to its wire outside the picture"
                cut = next(at for at, on in field.wires[index].line() if (at in layout) != (on == state))
                return layouts.fault(
                    _NAME, f"{detail}: it is cut before {field.place(cut)}", [port.cell, cut], [layout]
                )
    return None


def check_ports(field: OpenField, layouts: Layouts) -> GadgetCheck:
    """The verdict on a gadget whose wires have passed `check_wires`."""
    gadget = field.gadget
    if fault := _centre_fault(field, layouts) or _field_fault(field, layouts):
        return fault
    if not gadget.ports:
        return GadgetCheck(_NAME, True, "none: no wire leaves the picture")
    described = ", ".join(
        f"{port.name} at {gadget.place(port.cell)} ({_direction(gadget, port)})" for port in gadget.ports
    )
    detail = f"{described}; "
    detail += (
        f"on the lattice, centre {gadget.place(gadget.centre)}" if gadget.centre else "not on the lattice"
    )
    if swaps_pairs(gadget, list(layouts.rows)):
        detail += "; an inverter, since the mine leaves at the other end of each pair"
    return GadgetCheck(_NAME, True, detail)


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
    wires = [port.wire for port in gadget.ports if port.wire and is_plain(gadget.grid, port)]
    if len(wires) != 2 or len(rows) != 2 or len(rows[0]) != 2 or any(map(operator.eq, *rows)):
        return False
    if any(map(operator.add, wires[0].step, wires[1].step)):
        return False
    inner_mines = []
    for wire, value in zip(wires, rows[0], strict=True):
        nearby = gadget.grid.neighbours(wire.cell)
        if (wire.following in nearby) == (wire.behind in nearby):
            return False
        inner_mines.append(value == (wire.following in nearby))
    return inner_mines[0] == inner_mines[1]


def _centre_fault(field: OpenField, layouts: Layouts) -> GadgetCheck | None:
    gadget = field.gadget
    if (centre := gadget.centre) is None:
        return None
    place = gadget.place(centre)
    if gadget.has_open_rim:
        return layouts.fault(_NAME, "a picture with an open rim cannot have a centre", [centre])
    if not gadget.bounds.holds(*centre):
        return layouts.fault(_NAME, f"the centre {place} is outside the picture")
    steps = [wire.step for wire in field.plain.values()]
    for index, port in enumerate(gadget.ports):
        if index not in field.plain or axis_phase(gadget.grid, centre, field.plain[index]) is None:
            detail = (
                f"the wire of port {port.name} is off the axes through the centre {place}, or out of phase"
            )
            return layouts.fault(_NAME, detail, [port.cell, centre])
        if steps.count(field.plain[index].step) > 1:
            return layouts.fault(_NAME, f"port {port.name} shares its side with another", [port.cell])
    return None


def _field_fault(field: OpenField, layouts: Layouts) -> GadgetCheck | None:
    """Each open cell beside a stub, or beside the picture if all ports have wires, needs one clue."""
    gadget = field.gadget
    enclosed = gadget.ports and len(field.wires) == len(gadget.ports) and not gadget.has_open_rim
    beside = field.outside([*field.stubs, *(field.covered if enclosed else ())]) - field.given
    for cell in in_reading_order(cell for cell in beside if not field.sees_unknown(cell)):
        if not frozenset.intersection(*(shown := layouts.shown_by(cell))):
            cells = [at for at in gadget.rule.sees(cell) if at in gadget.covered or at in field.following]
            detail = f"no number would fit outside the picture, beside the covered {field.places(cells)}"
            return layouts.fault(_NAME, detail, cells, [*shown.values()][:2])
    return None
