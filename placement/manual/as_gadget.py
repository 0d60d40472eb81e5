"""Wired parts as one gadget: its rows, its picture and its ports."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.from_rows import ONWARD_UNITS, PortWire, framed
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.placement.manual.geometry import halo
from minesmith.placement.manual.nets import WiredBody, body_name
from minesmith.placement.manual.wiring import LiveWire, Wired
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit

MAX_ROWS = 4096
# How many covered cells of each open wire the picture shows, at least.
_SHOWN_CELLS = 2

# A value for each net.
_Solution = dict[int, int]


def as_gadget(name: str, wired: Wired, ports: Mapping[str, int], centre: Cell | None) -> Gadget:
    """Wired bodies as one gadget. `ports` gives the name and literal of each wire that leaves."""
    grid = wired.parts[0].body.grid
    by_row = _by_row(name, wired.parts, list(ports.values()))
    relation, solutions = Relation(tuple(ports), tuple(by_row)), [by_row[row] for row in sorted(by_row)]
    cells = _cells(wired.parts, solutions)
    shown = halo(grid, cells).union(*(stub.head.ahead(_SHOWN_CELLS) for stub in wired.stubs))
    shown |= {centre} if centre else set()
    frame = Rectangle.around(shown)
    wires = [_wire_out(stub, signal, frame) for stub, signal in zip(wired.stubs, ports.values(), strict=True)]
    gadget = framed(grid, name, relation, cells, wires, shown)
    return replace(gadget, peeks=_peek_cells(name, wired.parts, next(iter(ports.values()))), centre=centre)


def _wire_out(stub: LiveWire, signal: int, frame: Rectangle) -> PortWire:
    """A port's wire, from a stub to well beyond the frame."""
    inside = next(index for index, head in enumerate(stub.head.beyond()) if not frame.holds(*head.cell))
    values = {stub.head.cell: 1, **stub.head.ahead(inside + 3 * ONWARD_UNITS)}
    negated = stub.literal ^ signal
    cells = {cell: None if value is None else value ^ negated for cell, value in values.items()}
    return PortWire(stub.head.side, cells)


def _column(solutions: Sequence[_Solution], literal: int) -> Row:
    return tuple(solution[literal >> 1] ^ literal & 1 for solution in solutions)


def _cells(parts: Sequence[WiredBody], solutions: Sequence[_Solution]) -> dict[Cell, Row]:
    """The value of each flag and covered cell in each solution."""
    cells: dict[Cell, Row] = {}
    for body, signals in parts:
        rows = [body.rows.index(row) for row in zip(*(_column(solutions, s) for s in signals), strict=True)]
        cells |= dict.fromkeys(body.flags, (1,) * len(rows))
        cells |= {cell: tuple(values[row] for row in rows) for cell, values in body.covered.items()}
    return cells


def _by_row(name: str, parts: Sequence[WiredBody], signals: Sequence[int]) -> dict[Row, _Solution]:
    solutions = _solutions(parts)
    by_row = {tuple(solution[s >> 1] ^ s & 1 for s in signals): solution for solution in solutions}
    if not solutions:
        raise InputError(f"gadget {name} would have no layout")
    if len(by_row) < len(solutions):
        raise InputError(f"gadget {name} would not be parsimonious: its ports leave a signal inside it free")
    return by_row


def _solutions(parts: Sequence[WiredBody]) -> list[_Solution]:
    """Join the parts' relations, always taking a part that brings in the fewest new nets."""
    solutions: list[_Solution] = [{}]
    pending = [part for part in parts if not part.body.plain]
    while pending and solutions:
        part = min(pending, key=lambda one: len({s >> 1 for s in one.signals} - solutions[0].keys()))
        pending.remove(part)
        rows = [
            [(s >> 1, value ^ s & 1) for s, value in zip(part.signals, row, strict=True)]
            for row in part.body.rows
        ]
        grown = ((dict(row) | solution, row) for solution in solutions for row in rows)
        fitting = (solution for solution, row in grown if all(solution[net] == value for net, value in row))
        solutions = list(islice(fitting, MAX_ROWS + 1))
        check_limit(len(solutions), MAX_ROWS, "rows in one gadget")
    return solutions


def _peek_cells(name: str, parts: Sequence[WiredBody], guard: int) -> tuple[Cell, ...]:
    peeks = [part for part in parts if part.body.peeks]
    if not peeks:
        return ()
    body, signals = peeks[-1]
    if len(peeks) > 1 or signals[0] >> 1 != guard >> 1:
        raise InputError(
            f"gadget {name} may hold one peek, whose guard is its first port: not the {body_name(body)}"
        )
    return body.peeks if signals[0] == guard else body.peeks[::-1]
