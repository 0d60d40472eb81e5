"""Wired parts as one gadget: its rows, its picture and its ports."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from minesmith.circuits.relation import Row
from minesmith.gadgets.from_rows import framed, wired_port
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.plain_wire import side_of
from minesmith.gadgets.solved import from_patterns
from minesmith.grids.grid import Cell
from minesmith.grids.rule import plain_rule
from minesmith.placement.manual.geometry import halo
from minesmith.placement.manual.nets import WiredBody, body_name
from minesmith.placement.manual.wiring import Wired
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit

MAX_ROWS = 4096
# How many covered cells of each open wire the picture shows, at least.
_SHOWN_CELLS = 2

# A value for each net.
_Solution = dict[int, int]


def as_gadget(
    name: str, wired: Wired, ports: Mapping[str, int], centre: Cell | None, covered: Collection[Cell] = ()
) -> Gadget:
    """Wired bodies as one gadget. `ports` gives the name and literal of each wire that leaves.

    A cell that never changes becomes a flag or a number, unless it is among `covered`.
    """
    grid = wired.parts[0].body.grid
    by_row = dict(sorted(_by_row(name, wired.parts, list(ports.values())).items()))
    cells = _cells(wired.parts, list(by_row.values()))
    peeks = _peek_cells(name, wired.parts, next(iter(ports.values())))
    shown = halo(grid, cells).union(*(stub.head.ahead(_SHOWN_CELLS) for stub in wired.stubs))
    leaving = [
        wired_port(port, head.negated(literal ^ signal), side_of(grid, head))
        for (head, literal), (port, signal) in zip(wired.stubs, ports.items(), strict=True)
    ]
    solved = from_patterns(name, list(by_row), cells, covered, peeks)
    return replace(
        framed(solved, plain_rule(grid), leaving, shown | {centre} if centre else shown), centre=centre
    )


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
