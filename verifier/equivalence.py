"""Proving that signals are equal. Proved equalities are merged, so the next proof stays local."""

import random
from collections import deque
from collections.abc import Container, Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import TRUE, Circuit, Gate
from minesmith.support.progress import Progress
from minesmith.support.sat import new_solver
from minesmith.verifier.sat_time import SatTime

# A value for each input.
Assignment = dict[str, int]

_WORD = 256
# Each entry mixes so many random words in that way: long gates need lopsided inputs.
_MIXES = [(1, and_)] * 4 + [(3, and_), (3, or_)]
PATTERN_ONES = (1 << _WORD * len(_MIXES)) - 1
_WINDOWS = (16, 128, 1024)
CANDIDATES = 3


def conjuncts(gates: Sequence[Gate], first_gate: int, literals: Iterable[int]) -> set[int]:
    """Literals that are no AND, and whose conjunction is that of the given ones."""
    seen = {TRUE}
    leaves = set()
    pending = list(literals)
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


def cone(circuit: Circuit, roots: Iterable[int], known: Container[int] = ()) -> list[int]:
    """The nodes on which the roots depend, in order, down to the known ones and without those."""
    found = set()
    pending = list(roots)
    while pending:
        node = pending.pop()
        if node not in found and node not in known:
            found.add(node)
            if node >= circuit.first_gate:
                pending += (fanin >> 1 for fanin in circuit.gates[node - circuit.first_gate][1:])
    return sorted(found)


def random_patterns(inputs: int) -> list[int]:
    """A word of seeded random bits for each input."""
    generator = random.Random(0)
    words = [0] * inputs
    for index in range(inputs):
        for count, mix in _MIXES:
            piece = reduce(mix, (generator.getrandbits(_WORD) for _ in range(count)))
            words[index] = words[index] << _WORD | piece
    return words


class Prover(Builder):
    """A circuit, and more gates to be compared with it. Random patterns only suggest what is worth proving.

    `literals` has the image of each of the circuit's own. While `merges` is set, a new gate gives way to an
    older signal if the two can be proved equal.
    """

    def __init__(self, circuit: Circuit, sat_time: SatTime) -> None:
        super().__init__(circuit.inputs)
        self._first_gate = circuit.first_gate
        self._sat_time = sat_time
        self._progress = Progress("comparing circuits")
        self._merged: dict[int, int] = {}
        self._patterns: list[int] = []
        self._alike: dict[int, list[int]] = {}
        for word in (0, *random_patterns(len(circuit.inputs))):
            self._record(word)
        self.merges = False
        self.literals = self.include(circuit, list(self.inputs.values()))
        self.merges = True

    def and_(self, left: int, right: int) -> int:
        return self._swept(super().and_(left, right))

    def xor(self, left: int, right: int) -> int:
        return self._swept(super().xor(left, right))

    def conjuncts(self, literals: Iterable[int]) -> set[int]:
        return conjuncts(self.gates, self._first_gate, literals)

    def difference(self, one: int, other: int) -> Assignment | None:
        """Inputs on which two signals differ, or None once it is proved that there are none."""
        if patterns := self.pattern(one) ^ self.pattern(other):
            lowest = patterns & -patterns
            return {name: int(self.pattern(wire) & lowest != 0) for name, wire in self.inputs.items()}
        if one == other or self._locally_equal(one, other):
            return None
        found = self.unimplied([one], [other])
        return found if found is not None else self.unimplied([other], [one])

    def pattern(self, literal: int) -> int:
        return self._patterns[literal >> 1] ^ (PATTERN_ONES if literal & 1 else 0)

    def upright(self, literal: int) -> int:
        """The literal or its complement, so chosen that equal and opposite signals become equal."""
        return literal ^ (self.pattern(literal) & 1)

    def unimplied(self, premises: Iterable[int], goals: Iterable[int]) -> Assignment | None:
        """Inputs that meet every premise and not every goal. Shared conjuncts need no search."""
        given = self.conjuncts(premises)
        left = sorted(self.conjuncts(goals) - given)
        if not left:
            return None
        with new_solver() as solver:
            variables = self._encode(solver, [*sorted(given), *left])
            solver.append_formula([_signed(variables, premise)] for premise in sorted(given))
            if not any(self._sat_time.solve(solver, [_signed(variables, goal ^ 1)]) for goal in left):
                return None
            model = set(solver.get_model())
        return {name: int(variables.get(wire >> 1) in model) for name, wire in self.inputs.items()}

    def _swept(self, literal: int) -> int:
        node = literal >> 1
        if node == len(self._patterns):
            operator, left, right = self.gates[-1]
            words = self.pattern(left), self.pattern(right)
            rivals = self._record(words[0] & words[1] if operator == "and" else words[0] ^ words[1])
            if self.merges and self._patterns[node] not in (0, PATTERN_ONES) and not self._sat_time.spent:
                for rival in rivals:
                    if rival >> 1 not in self._merged and self._locally_equal(2 * node, rival):
                        self._merged[node] = rival
                        break
            self._progress.update(f"{node:,} signals")
        return self._merged.get(node, 2 * node) ^ (literal & 1)

    def _record(self, word: int) -> list[int]:
        """Note a new node's pattern. Returns some older literals that have the same."""
        self._patterns.append(word)
        upright = self.upright(2 * len(self._patterns) - 2)
        alike = self._alike.setdefault(self.pattern(upright), [])
        rivals = [other ^ (upright & 1) for other in alike[:CANDIDATES]]
        alike.append(upright)
        return rivals

    def _locally_equal(self, one: int, other: int) -> bool:
        """Whether two signals agree whatever enters a window of gates above them."""
        for size in _WINDOWS:
            with new_solver() as solver:
                variables = self._encode(solver, [one, other], size)
                left = _signed(variables, one)
                right = _signed(variables, other)
                solver.append_formula([[left, right], [-left, -right]])
                answer = self._sat_time.attempt(solver)
            if not answer or len(variables) <= size:
                return answer is False
        return False

    def _encode(self, solver: Any, roots: list[int], limit: int | None = None) -> dict[int, int]:
        """Add Tseitin clauses for the roots' cones, up to `limit` nodes. Returns the nodes' variables."""
        pending = deque(dict.fromkeys([0, *(root >> 1 for root in roots)]))
        variables = {node: number for number, node in enumerate(pending, 1)}
        solver.add_clause([_signed(variables, TRUE)])
        while pending and (limit is None or len(variables) <= limit):
            node = pending.popleft()
            if node >= self._first_gate:
                operator, left, right = self.gates[node - self._first_gate]
                for above in (left >> 1, right >> 1):
                    if above not in variables:
                        variables[above] = len(variables) + 1
                        pending.append(above)
                a = _signed(variables, left)
                b = _signed(variables, right)
                c = variables[node]
                if operator == "and":
                    solver.append_formula([[a, -c], [b, -c], [-a, -b, c]])
                else:
                    solver.append_formula([[a, b, -c], [-a, -b, -c], [-a, b, c], [a, -b, c]])
        return variables


def _signed(variables: dict[int, int], literal: int) -> int:
    return -variables[literal >> 1] if literal & 1 else variables[literal >> 1]
