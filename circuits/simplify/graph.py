"""A circuit that can be edited in place. Equal gates stay shared, and unused ones go at once."""

from collections.abc import Sequence

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit, Gate, Operator


class Graph:
    """An editable circuit. Nodes keep their numbers and new ones come last, so `places` orders them."""

    def __init__(self, circuit: Circuit, keep: Sequence[int]) -> None:
        """The gates that `keep` needs, of a Builder's circuit, which has no equal or trivial ones."""
        self.inputs = circuit.inputs
        # None for the constant, the inputs and removed gates.
        self.gates: list[Gate | None] = [*[None] * circuit.first_gate, *circuit.gates]
        # Dictionaries serve as sets with a fixed order.
        self.users: list[dict[int, None]] = [{} for _ in self.gates]
        self.pins = [0] * len(self.gates)
        self.places = list(range(len(self.gates)))
        self._moved: dict[int, int] = {}
        self._known: dict[tuple[str, int, int], int] = {}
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
        operator, left, right = gate
        if left > right:
            left, right = right, left
        if operator == "xor":
            if left >> 1 in (0, right >> 1):
                return left ^ right
        elif left in (FALSE, right ^ 1):
            return FALSE
        elif left in (TRUE, right):
            return right
        key, negated = _key(gate)
        known = self._known.get(key)
        return None if known is None else known ^ negated

    def add(self, operator: Operator, left: int, right: int, place: int) -> int:
        gate = Gate(operator, left, right)
        known = self.find(gate)
        if known is not None:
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
            self._attach(user, gate, is_known=same is not None)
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
                _, left, right = self._detach(node)
                pending += (left >> 1, right >> 1)

    def _attach(self, node: int, gate: Gate, is_known: bool = False) -> None:
        self.gates[node] = gate
        self.users[gate.left >> 1][node] = self.users[gate.right >> 1][node] = None
        if not is_known:
            key, negated = _key(gate)
            self._known[key] = 2 * node ^ negated

    def _detach(self, node: int) -> Gate:
        gate = self.gate(node)
        self.gates[node] = None
        self.users[gate.left >> 1].pop(node, None)
        self.users[gate.right >> 1].pop(node, None)
        key, _ = _key(gate)
        if self._known.get(key, 0) >> 1 == node:
            del self._known[key]
        return gate

    def ordered(self) -> list[tuple[int, Gate]]:
        """The gates by place, except that each follows its operands."""
        done: dict[int, Gate] = {}
        live = [node for node, gate in enumerate(self.gates) if gate is not None]
        pending = sorted(live, key=self.places.__getitem__)[::-1]
        while pending:
            node = pending.pop()
            gate = self.gates[node]
            if gate is not None and node not in done:
                operands = (gate.right >> 1, gate.left >> 1)
                waiting = [other for other in operands if self.gates[other] is not None and other not in done]
                if waiting:
                    pending += (node, *waiting)
                else:
                    done[node] = gate
        return list(done.items())

    def copy_into(self, builder: Builder) -> dict[int, int]:
        """Build the gates over the same inputs. Returns the builder's literal for each literal in use."""
        literals = {literal: literal for literal in range(2 * len(self.inputs) + 2)}
        for node, (operator, left, right) in self.ordered():
            literals[2 * node] = builder.gate(operator, literals[left], literals[right])
            literals[2 * node + 1] = literals[2 * node] ^ 1
        return literals


def _key(gate: Gate) -> tuple[tuple[str, int, int], int]:
    """What equal gates have in common, and whether this one is the negation of that."""
    operator, left, right = gate
    if left > right:
        left, right = right, left
    if operator == "xor":
        return (operator, left & ~1, right & ~1), (left ^ right) & 1
    return (operator, left, right), 0
