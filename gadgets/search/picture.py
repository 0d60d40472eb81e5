"""A search's result as a gadget, with plain wires drawn beyond its box."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from minesmith.gadgets.from_rows import SHOWN_UNITS, PortWire, framed
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.standard import standard_for
from minesmith.grids.tiling import Cell


def pictured(
    request: Request,
    name: str,
    layouts: Sequence[Collection[Cell]],
    phases: Sequence[int],
    peeks: Sequence[Cell],
) -> Gadget:
    """The gadget whose rows have these mines in the request's box, with plain wires outside it."""
    standard = standard_for(request.grid)
    patterns = {
        cell: tuple(int(cell in mines) for mines in layouts) for cell in standard.cells_in(request.box)
    }
    shown = standard.cells_in(request.box.grown(1))
    wires = []
    for index, (side, phase) in enumerate(zip(request.sides, phases, strict=True)):
        shown += request.wire(index, SHOWN_UNITS - standard.wire_reach)
        wire = request.wire(index, 4 * max(request.box) + 12)
        wires.append(
            PortWire(side, {c: None if kind is None else 1 ^ kind ^ phase for c, kind in wire.items()})
        )
    return replace(
        framed(request.grid, name, request.relation, patterns, wires, shown),
        peeks=tuple(peeks),
        centre=None if any(request.shift) else (0, 0),
        notes={"found": request.command()},
    )
