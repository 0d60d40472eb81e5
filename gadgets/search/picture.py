"""A search's result as a gadget, with plain wires drawn beyond its box."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from minesmith.gadgets.from_rows import SHOWN_UNITS, framed, wired_port
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.request import Request
from minesmith.gadgets.solved import from_patterns
from minesmith.gadgets.standard import standard_for
from minesmith.gadgets.wire import repeating
from minesmith.grids.rule import plain_rule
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
    ports = []
    for index, (side, phase) in enumerate(zip(request.sides, phases, strict=True)):
        shown += request.wire(index, SHOWN_UNITS - standard.wire_reach)
        kinds = request.wire(index, 2 * standard.period)
        levels = {cell: None if kind is None else 1 ^ kind ^ phase for cell, kind in kinds.items()}
        ports.append(
            wired_port(request.relation.ports[index], repeating(standard.side_steps[side], levels), side)
        )
    solved = from_patterns(name, request.relation.rows, patterns, peeks=peeks)
    return replace(
        framed(solved, plain_rule(request.grid), ports, shown),
        centre=None if any(request.shift) else (0, 0),
        notes={"found": request.command()},
    )
