"""Proving that signals are equal. Proved equalities are merged, so the next proof stays local."""

import random
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import FALSE, TRUE, Circuit, Gate, Operator
from minesmith.support.progress import Progress
from minesmith.support.sat import new_solver
from minesmith.verifier.sat_time import SatTime

# A value for each input.
Assignment = dict[str, int]

_WORD = 256
# Each entry mixes that many random words by AND, or by OR if negative: long gates need lopsided inputs.
_BIASES = (1, 1, 1, 1, 3, -3)
PATTERN_ONES = (1 << _WORD * len(_BIASES)) - 1
_WINDOWS = (16, 128, 1024)
_CANDIDATES = 3


class Unequal(Exception):
    """A node of a circuit differs, on this assignment, from the signal that a step pairs it with."""

    def __init__(self, node: int, assignment: Assignment) -> None:
        self.node, self.assignment = node, assignment


def conjuncts(gates: Sequence[Gate], first_gate: int, literals: Iterable[int]) -> set[int]:
    """Literals that are no AND, and whose conjunction is that of the given ones."""
    seen, leaves, pending = {TRUE}, set(), list(literals)
    while pending:
        literal = pending.pop()
        if literal not in seen:
            seen.add(literal)
            gate = gates[literal // 2 - first_gate] if literal >= 2 * first_gate else None
            if gate is not None and gate.operator == "and" and not literal & 1:
                pending += (gate.left, gate.right)
            else:
                leaves.add(literal)
    return leaves


class Prover:
    """One graph for the signals to be compared. Random patterns only suggest what is worth proving."""

    def __init__(self, inputs: Sequence[str], sat_time: SatTime) -> None:
        self._builder, self._sat_time = Builder(inputs), sat_time
        self.inputs = self._builder.inputs
        self._first_gate = len(inputs) + 1
        self._merged: dict[int, int] = {}
        self._patterns: list[int] = []
        self._alike: dict[int, list[int]] = {}
        for word in (0, *random_patterns(len(inputs))):
            self._record(word)

    def gate(self, operator: Operator, left: int, right: int, *, merge: bool = True) -> int:
        """A gate's literal. With `merge`, that of an older signal if the two can be proved equal."""
        literal = self._builder.gate(operator, left, right)
        node = literal >> 1
        if node == len(self._patterns):
            operator, left, right = self._builder.gates[-1]
            words = self._pattern(left), self._pattern(right)
            rivals = self._record(words[0] & words[1] if operator == "and" else words[0] ^ words[1])
            if merge and self._patterns[node] not in (0, PATTERN_ONES) and not self._sat_time.spent:
                self._merge_with_equal(node, rivals)
        return self._merged.get(node, 2 * node) ^ (literal & 1)

    def and_(self, left: int, right: int) -> int:
        return self.gate("and", left, right)

    def or_(self, left: int, right: int) -> int:
        return self.gate("and", left ^ 1, right ^ 1) ^ 1

    def xor(self, left: int, right: int) -> int:
        return self.gate("xor", left, right)

    def include(
        self,
        circuit: Circuit,
        inputs: Sequence[int],
        *,
        merge: bool = True,
        steps: Mapping[int, int] | None = None,
    ) -> list[int]:
        """The literal here of each of a circuit's own. `steps` has literals that its nodes should equal."""
        steps, progress = steps or {}, Progress("comparing circuits")
        literals: list[int] = []
        for node in range(circuit.node_count):
            if node < circuit.first_gate:
                literal = inputs[node - 1] if node else FALSE
            else:
                operator, left, right = circuit.gates[node - circuit.first_gate]
                literal = self.gate(
                    operator, literals[left], literals[right], merge=merge and node not in steps
                )
            if node in steps:
                if (assignment := self.difference(literal, steps[node])) is not None:
                    raise Unequal(node, assignment)
                literal = steps[node]
            literals += (literal, literal ^ 1)
            progress.update(f"{node:,} of {circuit.node_count:,} signals")
        return literals

    def conjuncts(self, literals: Iterable[int]) -> set[int]:
        return conjuncts(self._builder.gates, self._first_gate, literals)

    def difference(self, one: int, other: int) -> Assignment | None:
        """Inputs on which two signals differ, or None once it is proved that there are none."""
        if one == other:
            return None
        if patterns := self._pattern(one) ^ self._pattern(other):
            return self._assignment_in(patterns)
        if self._locally_equal(one, other):
            return None
        found = self.unimplied([one], [other])
        return found if found is not None else self.unimplied([other], [one])

    def look_equal(self, one: int, other: int) -> bool:
        return self._pattern(one) == self._pattern(other)

    def equal_or_opposite(self, one: int, other: int) -> bool:
        return self.difference(one, other ^ ((self._pattern(one) ^ self._pattern(other)) & 1)) is None

    def likeness(self, literal: int) -> int:
        """A key that equal and opposite signals share."""
        return self._pattern(literal ^ (self._pattern(literal) & 1))

    def unimplied(self, premises: Iterable[int], goals: Iterable[int]) -> Assignment | None:
        """Inputs that meet every premise and not every goal. Shared conjuncts need no search."""
        given = self.conjuncts(premises)
        left = sorted(self.conjuncts(goals) - given)
        if not left:
            return None
        with new_solver() as solver:
            variables = self._encode(solver, [*sorted(given), *left])
            for premise in sorted(given):
                solver.add_clause([_signed(variables, premise)])
            for goal in left:
                if self._sat_time.solve(solver, [_signed(variables, goal ^ 1)]):
                    model = set(solver.get_model())
                    return {
                        name: int(variables.get(wire >> 1) in model) for name, wire in self.inputs.items()
                    }
        return None

    def values(self, literals: Iterable[int], assignment: Assignment) -> list[int]:
        values = self._builder.build(()).simulate([assignment[name] for name in self.inputs])
        return [values[literal] for literal in literals]

    def _pattern(self, literal: int) -> int:
        return self._patterns[literal >> 1] ^ (PATTERN_ONES if literal & 1 else 0)

    def _assignment_in(self, patterns: int) -> Assignment:
        pattern = patterns & -patterns
        return {name: int(self._pattern(wire) & pattern != 0) for name, wire in self.inputs.items()}

    def _record(self, word: int) -> list[int]:
        """Note a new node's pattern. Returns some older literals that have the same."""
        literal, negated = 2 * len(self._patterns), word & 1
        self._patterns.append(word)
        alike = self._alike.setdefault(self.likeness(literal), [])
        rivals = [other ^ negated for other in alike[:_CANDIDATES]]
        alike.append(literal ^ negated)
        return rivals

    def _merge_with_equal(self, node: int, rivals: list[int]) -> None:
        for rival in rivals:
            if rival >> 1 not in self._merged and self._locally_equal(2 * node, rival):
                self._merged[node] = rival
                return

    def _locally_equal(self, one: int, other: int) -> bool:
        """Whether two signals agree whatever enters a window of gates above them."""
        for size in _WINDOWS:
            with new_solver() as solver:
                variables = self._encode(solver, [one, other], size)
                left, right = _signed(variables, one), _signed(variables, other)
                solver.append_formula([[left, right], [-left, -right]])
                answer = self._sat_time.attempt(solver)
            if not answer or len(variables) <= size:
                return answer is False
        return False

    def _encode(self, solver: Any, roots: list[int], limit: int | None = None) -> dict[int, int]:
        """Add Tseitin clauses for the roots' cones, up to `limit` nodes. Returns the nodes' variables."""
        variables = {
            node: number for number, node in enumerate(dict.fromkeys([0, *(r >> 1 for r in roots)]), 1)
        }
        solver.add_clause([_signed(variables, TRUE)])
        pending = deque(variables)
        while pending and (limit is None or len(variables) <= limit):
            node = pending.popleft()
            if node >= self._first_gate:
                operator, left, right = self._builder.gates[node - self._first_gate]
                for above in (left >> 1, right >> 1):
                    if above not in variables:
                        variables[above] = len(variables) + 1
                        pending.append(above)
                a, b, c = _signed(variables, left), _signed(variables, right), variables[node]
                if operator == "and":
                    solver.append_formula([[a, -c], [b, -c], [-a, -b, c]])
                else:
                    solver.append_formula([[a, b, -c], [-a, -b, -c], [-a, b, c], [a, -b, c]])
        return variables


def _signed(variables: dict[int, int], literal: int) -> int:
    return -variables[literal >> 1] if literal & 1 else variables[literal >> 1]


def random_patterns(inputs: int) -> list[int]:
    """A word of seeded random bits for each input."""
    generator = random.Random(0)
    return [_random_word(generator) for _ in range(inputs)]


def _random_word(generator: random.Random) -> int:
    word = 0
    for bias in _BIASES:
        piece = generator.getrandbits(_WORD)
        for _ in range(abs(bias) - 1):
            piece = piece & generator.getrandbits(_WORD) if bias > 0 else piece | generator.getrandbits(_WORD)
        word = word << _WORD | piece
    return word
