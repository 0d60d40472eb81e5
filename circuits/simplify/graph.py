"""A circuit that can be edited in place. Equal gates stay shared, and unused ones go at once."""

from collections.abc import Sequence

from minesmith.circuits.builder import normal_form
from minesmith.circuits.circuit import FALSE, Circuit, Gate, Operator
from minesmith.circuits.walk import operands_first


class Graph:
    """An editable circuit. Nodes keep their numbers and new ones come last, so `places` orders them."""

    def __init__(self, circuit: Circuit, keep: Sequence[int]) -> None:
        """The gates that `keep` needs, of a Builder's circuit, which has no equal or trivial ones."""
        # None for the constant, the inputs and removed gates.
        self.gates: list[Gate | None] = [*[None] * circuit.first_gate, *circuit.gates]
        # Dictionaries serve as sets with a fixed order.
        self.users: list[dict[int, None]] = [{} for _ in self.gates]
        self.pins = [0] * len(self.gates)
        self.places = list(range(len(self.gates)))
        self._moved: dict[int, int] = {}
        self._known: dict[Gate | None, int] = {None: FALSE}
        for literal in keep:
            self.pins[literal >> 1] += 1
        for node, gate in enumerate(circuit.gates, circuit.first_gate):
            self._attach(node, gate)
        for node in reversed(range(circuit.first_gate, circuit.node_count)):
            self.release(node)

    def gate(self, node: int) -> Gate:
        gate = self.gates[node]
        assert gate is not None
        return gate

    def uses(self, node: int) -> int:
        return len(self.users[node]) + self.pins[node]

    def current(self, literal: int) -> int:
        """The literal that stands for this one, after all replacements."""
        trail = []
        while literal >> 1 in self._moved:
            trail.append(literal)
            literal = self._moved[literal >> 1] ^ (literal & 1)
        for step in trail:
            self._moved[step >> 1] = literal ^ (step & 1)
        return literal

    def find(self, gate: Gate) -> int | None:
        """The literal of a gate that is trivial or present."""
        key, negated = normal_form(*gate)
        known = self._known.get(key)
        return None if known is None else known ^ negated

    def add(self, operator: Operator, left: int, right: int, place: int) -> int:
        gate = Gate(operator, left, right)
        if (known := self.find(gate)) is not None:
            return known
        self.gates.append(gate)
        self.users.append({})
        self.pins.append(0)
        self.places.append(place)
        self._attach(len(self.gates) - 1, gate)
        return 2 * (len(self.gates) - 1)

    def replace(self, node: int, literal: int) -> None:
        """Let an equal literal, which does not depend on the node, serve all its users."""
        # A pin holds each replacement until its turn comes.
        self.pins[literal >> 1] += 1
        pending = [(node, literal)]
        while pending:
            old, new = pending.pop()
            new = self.current(new)
            if self.gates[old] is not None and new >> 1 != old:
                pending += self._redirect(old, new)
            self.pins[new >> 1] -= 1
            self.release(new >> 1)

    def _redirect(self, old: int, new: int) -> list[tuple[int, int]]:
        """Move a node's users to a literal. Returns those now trivial or duplicate, with their values."""
        self._moved[old] = new
        self.pins[new >> 1] += self.pins[old]
        self.pins[old] = 0
        merges = []
        for user in list(self.users[old]):
            operator, *operands = self._detach(user)
            left, right = (new ^ (operand & 1) if operand >> 1 == old else operand for operand in operands)
            gate = Gate(operator, left, right)
            same = self.find(gate)
            self._attach(user, gate)
            if same is not None:
                same = self.current(same)
                self.pins[same >> 1] += 1
                merges.append((user, same))
        self.release(old)
        return merges

    def release(self, node: int) -> None:
        """Remove a gate if nothing uses it, and then its operands likewise."""
        pending = [node]
        while pending:
            node = pending.pop()
            if self.gates[node] is not None and not self.uses(node):
                pending += self.operands(node)
                self._detach(node)

    def _attach(self, node: int, gate: Gate) -> None:
        self.gates[node] = gate
        self.users[gate.left >> 1][node] = self.users[gate.right >> 1][node] = None
        key, negated = normal_form(*gate)
        self._known.setdefault(key, 2 * node ^ negated)

    def _detach(self, node: int) -> Gate:
        gate = self.gate(node)
        self.gates[node] = None
        self.users[gate.left >> 1].pop(node, None)
        self.users[gate.right >> 1].pop(node, None)
        key, _ = normal_form(*gate)
        if self._known.get(key, 0) >> 1 == node:
            del self._known[key]
        return gate

    def operands(self, node: int) -> tuple[int, int]:
        _, left, right = self.gate(node)
        return left >> 1, right >> 1

    def ordered(self) -> list[int]:
        """The gates by place, except that each follows its operands."""
        live = [node for node, gate in enumerate(self.gates) if gate]
        live.sort(key=self.places.__getitem__)
        return list(operands_first(live, lambda node: filter(self.gates.__getitem__, self.operands(node))))
