"""How a gadget meets the world: its wires, its centre, and the numbers just outside its picture."""

import operator
from collections.abc import Sequence

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.constraints import GadgetConstraints
from minesmith.gadgets.check.embedding import Embedding, in_reading_order
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import GadgetCheck, Layout
from minesmith.gadgets.gadget import Port
from minesmith.gadgets.plain_wire import Wire
from minesmith.gadgets.standard import SIDES
from minesmith.gadgets.wires import axis_phase
from minesmith.grids.tiling import Cell

_NAME = "ports"


def check_wires(layouts: Layouts, deadline: float) -> GadgetCheck | None:
    """The first fault of a wire, if there is one.

    `layouts` were listed on the claim that each wire goes on as its port says. They are the gadget's
    layouts only if this finds no fault.
    """
    embedding = layouts.embedding
    for port, wire, repeated in zip(embedding.gadget.ports, embedding.wires, embedding.repeated, strict=True):
        if not (wire or repeated) and (port.onward or port.side is not None):
            return layouts.fault(_NAME, f"what goes on from port {port.name} is not plain wire", [port.cell])
        if wire is not None and (fault := _inner_fault(layouts, port, wire)):
            return fault
    if embedding.collisions:
        return layouts.fault(
            _NAME,
            f"a wire runs into another, or into the picture, at {embedding.places(embedding.collisions)}",
        )
    return _untied_fault(layouts, deadline)


def _inner_fault(layouts: Layouts, port: Port, wire: Wire) -> GadgetCheck | None:
    """Inside the picture, a wire must have its flags, and covered cells that follow the port."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    for cell, value in wire.within(embedding.field):
        if cell not in embedding.picture:
            continue
        place = f"the wire of port {port.name} at {gadget.place(cell)}"
        if cell not in (gadget.flags if value is None else gadget.covered):
            return layouts.fault(
                _NAME, f"{place} lacks a {'flag' if value is None else 'covered cell'}", [cell]
            )
        if value is not None and (layout := layouts.disagreement(port.cell, cell, not value)) is not None:
            return layouts.fault(_NAME, f"{place} does not follow the port", [port.cell, cell], [layout])
    return None


def _untied_fault(layouts: Layouts, deadline: float) -> GadgetCheck | None:
    """With the onward cells unknown, the numbers alone must force each stub to follow its port."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    if not embedding.stubs:
        return None
    with GadgetConstraints(embedding, layouts.field_numbers | embedding.numbers, deadline) as constraints:
        constraints.assume_mines(embedding.flags)
        for cell, (index, value) in embedding.stubs.items():
            port = gadget.ports[index]
            for state in () if value is None else (0, 1):
                against = [constraints.literal(port.cell, state), constraints.literal(cell, state != value)]
                if (layout := constraints.layout(against)) is not None:
                    detail = f"no number ties port {port.name} to its wire outside the picture"
                    cut = _first_astray(embedding, index, layout)
                    return layouts.fault(
                        _NAME, f"{detail}: it is cut before {gadget.place(cut)}", [port.cell, cut], [layout]
                    )
    return None


def _first_astray(embedding: Embedding, index: int, layout: Layout) -> Cell:
    """The first covered cell of a port's wire that does not follow the port in a layout."""
    wire, state = embedding.wires[index], embedding.gadget.ports[index].cell in layout
    stub = (
        (cell, value)
        for cell, (port, value) in embedding.stubs.items()
        if port == index and value is not None
    )
    return next(
        cell for cell, value in (wire.line() if wire else stub) if (cell in layout) != (value == state)
    )


def check_ports(layouts: Layouts) -> GadgetCheck:
    """The verdict on a gadget whose wires have passed `check_wires`."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    if fault := _centre_fault(layouts) or _field_fault(layouts):
        return fault
    if not gadget.ports:
        return GadgetCheck(_NAME, True, "none: no wire leaves the picture")
    described = ", ".join(
        f"{port.name} at {gadget.place(port.cell)} ({_direction(port, wire)})"
        for port, wire in zip(gadget.ports, embedding.wires, strict=True)
    )
    detail = f"{described}; "
    detail += (
        f"on the lattice, centre {gadget.place(gadget.centre)}" if gadget.centre else "not on the lattice"
    )
    if swaps_pairs(embedding, list(layouts.rows)):
        detail += "; an inverter, since the mine leaves at the other end of each pair"
    return GadgetCheck(_NAME, True, detail)


def _direction(port: Port, wire: Wire | None) -> str:
    side = wire.side if wire else port.side
    return SIDES[side] if side is not None else "third axis" if wire else "no plain wire"


def swaps_pairs(embedding: Embedding, rows: Sequence[Row]) -> bool:
    """Whether a gadget is a straight wire whose mines lead their pairs on one side and trail on the other.

    Such a gadget is an inverter, whichever cells its picture letters alike. Only a wire whose covered
    cells come in pairs, as on the square grid, can show this.
    """
    wires = [wire for wire in embedding.wires if wire]
    if len(wires) != 2 or len(rows) != 2 or len(rows[0]) != 2 or any(map(operator.eq, *rows)):
        return False
    if any(map(operator.add, wires[0].step, wires[1].step)):
        return False
    inner_mines = []
    for wire, value in zip(wires, rows[0], strict=True):
        nearby = embedding.grid.neighbours(wire.cell)
        if (wire.onward in nearby) == (wire.behind in nearby):
            return False
        inner_mines.append(value == (wire.onward in nearby))
    return inner_mines[0] == inner_mines[1]


def _centre_fault(layouts: Layouts) -> GadgetCheck | None:
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    if (centre := gadget.centre) is None:
        return None
    place = gadget.place(centre)
    if embedding.open_rim:
        return layouts.fault(_NAME, "a picture with an open rim cannot have a centre", [centre])
    if not embedding.bounds.holds(*centre):
        return layouts.fault(_NAME, f"the centre {place} is outside the picture")
    sides = [wire.side for wire in embedding.wires if wire]
    for port, wire in zip(gadget.ports, embedding.wires, strict=True):
        if wire is None or axis_phase(embedding.grid, centre, wire) is None:
            detail = (
                f"the wire of port {port.name} is off the axes through the centre {place}, or out of phase"
            )
            return layouts.fault(_NAME, detail, [port.cell, centre])
        if sides.count(wire.side) > 1:
            return layouts.fault(_NAME, f"port {port.name} shares its side with another", [port.cell])
    return None


def _field_fault(layouts: Layouts) -> GadgetCheck | None:
    """Each open cell beside a stub, or beside the picture if all ports have wires, must have one number."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    enclosed = gadget.ports and all(port.onward for port in gadget.ports) and not embedding.open_rim
    for cell in in_reading_order(
        embedding.outside([*embedding.stubs, *(embedding.covered if enclosed else ())])
    ):
        nearby = embedding.grid.neighbours(cell)
        if not embedding.sees_unknown(cell) and len(shown := layouts.sums(nearby)) > 1:
            cells = [near for near in nearby if near in gadget.covered or near in embedding.onward]
            detail = f"no number would fit outside the picture, beside the covered {embedding.places(cells)}"
            return layouts.fault(_NAME, detail, cells, [*shown.values()][:2])
    return None
