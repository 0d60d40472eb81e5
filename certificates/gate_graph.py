"""The AND gates that a certificate speaks of, and a circuit as ASCII AIGER."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from minesmith.circuits.circuit import FALSE, TRUE, Circuit, Gate


class GateGraph:
    """An and-inverter graph over free wires. Equal gates are shared, and nothing is simplified.

    The checker builds its goals gate for gate in the same way, and so finds these gates again.
    """

    def __init__(self, wires: int) -> None:
        self.wires = wires
        # The operands of each gate, by its literal.
        self.operands: dict[int, tuple[int, int]] = {}
        self._known: dict[tuple[int, int], int] = {}
        self._records: list[list[int]] = []

    @property
    def literal_count(self) -> int:
        return 2 * (1 + self.wires + len(self.operands))

    def and_(self, left: int, right: int) -> int:
        operands = min(left, right), max(left, right)
        if operands not in self._known:
            self._known[operands] = gate = self.literal_count
            self.operands[gate] = operands
        for record in self._records:
            record.append(self._known[operands])
        return self._known[operands]

    def or_(self, left: int, right: int) -> int:
        return self.and_(left ^ 1, right ^ 1) ^ 1

    def xor(self, left: int, right: int) -> int:
        return self.and_(self.and_(left, right) ^ 1, self.or_(left, right))

    @contextmanager
    def recording(self) -> Iterator[list[int]]:
        """A list of the gates that are made or used again within the block."""
        self._records.append([])
        try:
            yield self._records[-1]
        finally:
            self._records.pop()

    def gate(self, gate: Gate, literals: Sequence[int]) -> int:
        """Copy one gate of a circuit whose earlier literals have these images."""
        return (self.and_ if gate.operator == "and" else self.xor)(literals[gate.left], literals[gate.right])

    def include(self, circuit: Circuit, inputs: Sequence[int]) -> list[int]:
        """Copy a circuit in, fed by these literals. Returns the image of each of its own literals."""
        literals = [literal ^ negated for literal in (FALSE, *inputs) for negated in (0, 1)]
        for gate in circuit.gates:
            literal = self.gate(gate, literals)
            literals += (literal, literal ^ 1)
        return literals

    def as_circuit(self) -> Circuit:
        gates = tuple(Gate("and", *operands) for operands in self.operands.values())
        return Circuit(tuple(map(str, range(self.wires))), gates, ())


class FoldingGates:
    """Adds gates to a graph, but none with a constant operand. For signals that the checker never builds."""

    def __init__(self, graph: GateGraph) -> None:
        self._graph = graph

    def and_(self, left: int, right: int) -> int:
        low, high = sorted((left, right))
        return {FALSE: FALSE, TRUE: high}[low] if low <= TRUE else self._graph.and_(low, high)

    def or_(self, left: int, right: int) -> int:
        return self.and_(left ^ 1, right ^ 1) ^ 1

    def xor(self, left: int, right: int) -> int:
        return self.and_(self.and_(left, right) ^ 1, self.or_(left, right))


def aiger_text(circuit: Circuit) -> str:
    """A circuit in ASCII AIGER, with each XOR as three ANDs."""
    graph = GateGraph(len(circuit.inputs))
    wires = range(2, graph.literal_count, 2)
    images = graph.include(circuit, wires)
    sides = {"i": circuit.inputs, "o": [name for name, _ in circuit.outputs]}
    lines = [
        f"aag {graph.literal_count // 2 - 1} {graph.wires} 0 {len(circuit.outputs)} {len(graph.operands)}",
        *map(str, wires),
        *(str(images[literal]) for _, literal in circuit.outputs),
        *(f"{gate} {right} {left}" for gate, (left, right) in graph.operands.items()),
        *(
            f"{side}{index} {name}"
            for side, names in sides.items()
            for index, name in enumerate(names)
            if name and name.isprintable()
        ),
    ]
    return "\n".join(lines) + "\n"
