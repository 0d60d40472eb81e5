"""An assembly as far as it goes, for drawing: its gadgets, the wires that fit, and what is still wrong."""

from collections.abc import Sequence
from typing import NamedTuple

from minesmith.gadgets.files.picture_cells import UNLABELLED
from minesmith.gadgets.gadget import Gadget, Label
from minesmith.grids.grid import Cell
from minesmith.placement.manual.bodies import Body
from minesmith.placement.manual.nets import End, Link, WiredBody
from minesmith.placement.manual.wiring import wire_what_fits


class FailedRoute(NamedTuple):
    """A connection whose wire does not fit: the cells of its two ports, and the reason."""

    start: Cell
    end: Cell
    cause: str


class Draft(NamedTuple):
    # Every cell in the assembly's own coordinates. Each net has a letter: w1, w2 and so on.
    picture: Gadget
    bodies: Sequence[Body]
    # The name of each unconnected port, at its mouth.
    open_ports: dict[Cell, str]
    failed: list[FailedRoute]


def draft_of(bodies: Sequence[Body], links: Sequence[Link]) -> Draft:
    used = {end[:2] for link in links for end in link}
    open_ports: dict[Cell, list[str]] = {}
    for index, body in enumerate(bodies):
        for port, name in enumerate(body.ports):
            if (index, port) not in used:
                open_ports.setdefault(body.mouths[port].cell, []).append(name)
    parts, failures = wire_what_fits(bodies, links, balance=not open_ports)

    def mouth(end: End) -> Cell:
        return bodies[end.body].mouths[end.port].cell

    failed = [FailedRoute(mouth(start), mouth(end), cause) for (start, end), cause in failures.items()]
    return Draft(
        _picture(parts), bodies, {cell: ", ".join(names) for cell, names in open_ports.items()}, failed
    )


def _picture(parts: Sequence[WiredBody]) -> Gadget:
    flags = frozenset(cell for part in parts for cell in part.body.flags)
    covered = {cell: label for part in parts for cell, label in _labels(part).items()}
    numbers = {
        cell: number
        for part in parts
        for cell, number in part.body.numbers().items()
        if cell not in flags and cell not in covered
    }
    return Gadget("assembly", parts[0].body.grid, numbers, flags, covered, (), None)


def _labels(part: WiredBody) -> dict[Cell, Label]:
    """A cell that follows a port takes the letter of that port's net."""
    labels = {}
    for signal, column in zip(part.signals, zip(*part.body.rows, strict=True), strict=True):
        for negated in (0, 1):
            pattern = tuple(value ^ negated for value in column)
            labels[pattern] = Label(f"w{signal >> 1}", bool(signal & 1 ^ negated))
    return {cell: labels.get(values, UNLABELLED) for cell, values in part.body.covered.items()}
