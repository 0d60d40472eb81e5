"""Layouts found beforehand, for a page that cannot draw one at random by itself."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.grids.board import COVERED, Board, Mask, cells_of
from minesmith.solver.layouts import find_layout
from minesmith.support import sat
from minesmith.support.errors import LimitError

MOST_SAMPLES = 256
# Each further layout of a bare position costs a pass over its cells.
_SEARCHED_CELLS = 30_000


def tied_inputs(netlist: Circuit, ties: Sequence[int]) -> tuple[list[str], bool]:
    """Some values of the free wires that meet the ties, as strings of bits, and whether that is all.

    The circuit is searched, since it is far smaller than the board. Each search gets one slice of
    conflicts, so a hard formula cannot hold up its page.
    """
    wires, found = range(2, len(netlist.inputs) + 2), list[str]()
    with sat.new_solver([*_tseitin(netlist), *([_dimacs(tie)] for tie in ties)]) as solver:
        while (answer := sat.solve(solver, deadline=0.0)) and len(found) < MOST_SAMPLES:
            true = set(solver.get_model())
            found.append("".join(str(int(wire in true)) for wire in wires))
            solver.add_clause([-wire if wire in true else wire for wire in wires])
    return found, answer is False


def _dimacs(literal: int) -> int:
    variable = literal // 2 + 1
    return -variable if literal % 2 else variable


def _tseitin(circuit: Circuit) -> Iterator[list[int]]:
    yield [-_dimacs(0)]
    for node, (operator, left, right) in enumerate(circuit.gates, circuit.first_gate):
        a, b, out = _dimacs(left), _dimacs(right), _dimacs(2 * node)
        if operator == "and":
            yield from ([a, -out], [b, -out], [-a, -b, out])
        else:
            yield from ([a, b, -out], [-a, -b, -out], [-a, b, out], [a, -b, out])


def varied_layouts(board: Board, first: Mask, seconds: float | None) -> list[Mask]:
    """A layout, and others that differ from it at covered cells spread over the board."""
    covered = cells_of(board.cells == COVERED)
    tries = min(MOST_SAMPLES - 1, len(covered), _SEARCHED_CELLS // board.cells.size)
    found = {first.tobytes(): first}
    with contextlib.suppress(LimitError):
        for index in np.linspace(0, len(covered) - 1, tries).round().astype(int):
            x, y = covered[index]
            if (other := find_layout(board, {(x, y): not first[y, x]}, seconds=seconds)) is not None:
                found[other.tobytes()] = other
    return list(found.values())
