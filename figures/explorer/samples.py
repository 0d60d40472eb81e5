"""Values of the free wires that are found beforehand, for a page that cannot hit on any at random."""

from collections.abc import Iterator, Sequence

from minesmith.circuits.circuit import Circuit
from minesmith.support import sat

MOST_SAMPLES = 256


def tied_inputs(netlist: Circuit, ties: Sequence[int], most: int = MOST_SAMPLES) -> tuple[list[str], bool]:
    """Some values of the free wires that meet the ties, as strings of bits, and whether that is all.

    The circuit is searched, since it is far smaller than the board. Each search gets one slice of
    conflicts, so a hard formula cannot hold up its page.
    """
    wires, found = range(2, len(netlist.inputs) + 2), list[str]()
    with sat.new_solver([*_tseitin(netlist), *([_dimacs(tie)] for tie in ties)]) as solver:
        while (answer := sat.solve(solver, deadline=0.0)) and len(found) < most:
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
