"""Building a circuit gate by gate. Constants fold, and equal gates are shared."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

from minesmith.circuits.circuit import FALSE, TRUE, Circuit, Gate, Operator


def normal_form(operator: Operator, left: int, right: int) -> tuple[Gate | None, int]:
    """A gate's standard form, and 1 if it is that negated. A trivial gate gives None and its value."""
    if left > right:
        left, right = right, left
    if operator == "xor":
        if left >> 1 in (0, right >> 1):
            return None, left ^ right
        return Gate("xor", left & ~1, right & ~1), (left ^ right) & 1
    if left in (FALSE, right ^ 1):
        return None, FALSE
    if left in (TRUE, right):
        return None, right
    return Gate("and", left, right), 0


class Builder:
    """A circuit under construction. Its methods take and return literals: negate one with `literal ^ 1`."""

    def __init__(self, inputs: Iterable[str]) -> None:
        self.inputs = {name: 2 * node for node, name in enumerate(inputs, 1)}
        self.gates: list[Gate] = []
        self._known: dict[Gate, int] = {}

    def and_(self, left: int, right: int) -> int:
        return self._shared(*normal_form("and", left, right))

    def or_(self, left: int, right: int) -> int:
        return self.and_(left ^ 1, right ^ 1) ^ 1

    def xor(self, left: int, right: int) -> int:
        return self._shared(*normal_form("xor", left, right))

    def mux(self, select: int, low: int, high: int) -> int:
        """`high` if `select` is 1, and otherwise `low`."""
        return self.or_(self.and_(select ^ 1, low), self.and_(select, high))

    def gate(self, operator: Operator, left: int, right: int) -> int:
        return self.and_(left, right) if operator == "and" else self.xor(left, right)

    def all_of(self, literals: Iterable[int]) -> int:
        return _folded(self.and_, iter(literals), TRUE)

    def any_of(self, literals: Iterable[int]) -> int:
        return _folded(self.or_, iter(literals), FALSE)

    def parity_of(self, literals: Iterable[int]) -> int:
        return _folded(self.xor, iter(literals), FALSE)

    def include(self, circuit: Circuit, inputs: Sequence[int]) -> list[int]:
        """Copy a circuit in, fed by these literals. Returns the new literal for each of its own."""
        literals = [FALSE, TRUE]
        for literal in inputs:
            literals += (literal, literal ^ 1)
        for operator, left, right in circuit.gates:
            literal = self.gate(operator, literals[left], literals[right])
            literals += (literal, literal ^ 1)
        return literals

    def build(self, outputs: Iterable[tuple[str, int]]) -> Circuit:
        """The circuit so far. Every literal handed out keeps its meaning in it."""
        return Circuit(tuple(self.inputs), tuple(self.gates), tuple(outputs))

    def _shared(self, gate: Gate | None, negated: int) -> int:
        """The literal for a result of `normal_form`. The gate is added if it is new."""
        if gate is None:
            return negated
        literal = self._known.get(gate)
        if literal is None:
            self.gates.append(gate)
            literal = self._known[gate] = 2 * (len(self.inputs) + len(self.gates))
        return literal ^ negated


def _folded(operation: Callable[[int, int], int], literals: Iterator[int], empty: int) -> int:
    return reduce(operation, literals, next(literals, empty))
