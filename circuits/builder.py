"""Building a circuit gate by gate. Constants fold, and equal gates are shared."""

from collections.abc import Iterable, Sequence
from functools import reduce

from minesmith.circuits.circuit import FALSE, TRUE, Circuit, Gate, Operator


class Builder:
    """A circuit under construction. Its methods take and return literals: negate one with `literal ^ 1`."""

    def __init__(self, inputs: Iterable[str]) -> None:
        self.inputs = {name: 2 * node for node, name in enumerate(inputs, 1)}
        self.gates: list[Gate] = []
        self._known: dict[Gate, int] = {}

    def and_(self, left: int, right: int) -> int:
        left, right = sorted((left, right))
        if left == FALSE or left == right ^ 1:
            return FALSE
        if left in (TRUE, right):
            return right
        return self._shared(Gate("and", left, right))

    def or_(self, left: int, right: int) -> int:
        return self.and_(left ^ 1, right ^ 1) ^ 1

    def xor(self, left: int, right: int) -> int:
        negated = (left ^ right) & 1
        left, right = sorted((left & ~1, right & ~1))
        if left == right:
            return negated
        if left == FALSE:
            return right ^ negated
        return self._shared(Gate("xor", left, right)) ^ negated

    def mux(self, select: int, low: int, high: int) -> int:
        """`high` if `select` is 1, and otherwise `low`."""
        return self.or_(self.and_(select ^ 1, low), self.and_(select, high))

    def gate(self, operator: Operator, left: int, right: int) -> int:
        return self.and_(left, right) if operator == "and" else self.xor(left, right)

    def all_of(self, literals: Iterable[int]) -> int:
        return reduce(self.and_, literals, TRUE)

    def any_of(self, literals: Iterable[int]) -> int:
        return reduce(self.or_, literals, FALSE)

    def parity_of(self, literals: Iterable[int]) -> int:
        return reduce(self.xor, literals, FALSE)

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

    def _shared(self, gate: Gate) -> int:
        if gate not in self._known:
            self.gates.append(gate)
            self._known[gate] = 2 * (len(self.inputs) + len(self.gates))
        return self._known[gate]
