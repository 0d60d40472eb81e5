"""Evaluating an elimination's gates on many assignments at once.

A value is a set of assignments: any type with `&`, `|` and `^` serves.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from minesmith.grids.rule import Mask
from minesmith.solver.bits import members, packed, unpacked
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.tables import Cube

Value = Any


class SolvedCircuit:
    """A snapshot of an elimination, as a circuit from the remaining variables to all the others."""

    def __init__(self, elimination: Elimination) -> None:
        def formula(scope: Sequence[int], cubes: Sequence[Cube]) -> list[list[int]]:
            return [[elimination.resolve(2 * scope[at] + 1 - value) for at, value in cube] for cube in cubes]

        self.inputs = sorted(elimination.holders)
        self.literals = {variable: elimination.resolve(2 * variable) for variable in elimination.variables}
        self.weights = dict(elimination.weights)
        self.relations = list(elimination.relations.values())
        self._budget = elimination.budget
        # Disjunctions of conjunctions of literals, each after those that it reads. The first is the constant.
        self.gates: dict[int, list[list[int]]] = {0: []}
        self.gates |= {variable: formula(*gate) for variable, gate in reversed(elimination.gates.items())}
        # Checks are gates that must be 0.
        self._checks = range(-1, -1 - len(elimination.checks), -1)
        for name, check in zip(self._checks, elimination.checks, strict=True):
            self.gates[name] = formula(check.scope, check.forbidden())

    def clauses(self, inputs: Sequence[int]) -> Iterator[list[int]]:
        """The relations on the inputs in DIMACS, with these inputs numbered from 1."""
        numbers = {variable: number for number, variable in enumerate(inputs, 1)}
        for relation in self.relations:
            yield from relation.clauses([numbers[variable] for variable in relation.scope])

    def reads(self, variable: int) -> set[int]:
        return {literal >> 1 for cube in self.gates.get(variable, ()) for literal in cube}

    def evaluate(
        self, inputs: Mapping[int, Value], everything: Value, wanted: Collection[int]
    ) -> Iterator[tuple[int, Value]]:
        """The values of the wanted variables. Others are computed only if needed, and kept only while so."""
        readers: Counter[int] = Counter()
        for variable in reversed(self.gates):
            if variable in wanted or readers[variable]:
                readers.update(self.reads(variable))
        nothing = everything ^ everything
        values = dict(inputs)
        yield from ((variable, value) for variable, value in values.items() if variable in wanted)
        for variable, formula in self.gates.items():
            if variable not in wanted and not readers[variable]:
                continue
            self._budget.tick("evaluating gates")
            value = nothing
            for cube in formula:
                term = everything
                for literal in cube:
                    term &= values[literal >> 1] ^ everything if literal & 1 else values[literal >> 1]
                value |= term
            for source in self.reads(variable):
                readers[source] -= 1
                if not readers[source]:
                    del values[source]
            if readers[variable]:
                values[variable] = value
            if variable in wanted:
                yield variable, value

    def solutions(self, inputs: Mapping[int, Value], everything: Value) -> dict[int, Value]:
        """The assignments that pass the checks, sorted by their number of mines."""
        nothing, passed = everything ^ everything, everything
        for _, failed in self.evaluate(inputs, everything, self._checks):
            passed &= failed ^ everything
        weights = {variable: weight for variable, weight in self.weights.items() if variable and weight}
        scale = lcm(*(weight.denominator for weight in weights.values()))
        offset = self.weights[0]
        # The sum is kept in binary, one value a digit. A negative weight counts the complement instead.
        digits: dict[int, Value] = {}
        for variable, value in self.evaluate(inputs, everything, weights):
            weight = weights[variable]
            offset += min(weight, 0)
            term = passed & (value if weight > 0 else value ^ everything)
            for place in members(abs(int(weight * scale))):
                carry = term
                while carry != nothing:
                    self._budget.tick("adding up mines")
                    digit = digits.get(place, nothing)
                    digits[place], carry, place = digit ^ carry, digit & carry, place + 1
        groups = {0: passed} if passed != nothing else {}
        for place, digit in digits.items():
            self._budget.tick("adding up mines")
            halves = ((0, digit ^ everything), (1 << place, digit))
            split = ((total + more, group & half) for total, group in groups.items() for more, half in halves)
            groups = {total: group for total, group in split if group != nothing}
        return {int(offset + Fraction(total, scale)): groups[total] for total in sorted(groups)}

    def simulated(self, inputs: Mapping[int, int], count: int) -> Iterator[int]:
        """For each of the variables in `literals`, the set of these `count` assignments in which it is 1."""
        everything = (1 << count) - 1
        wanted = {literal >> 1 for literal in self.literals.values()}
        # Every crossover repeats the signals that pass through it, so equal values share their memory.
        distinct: dict[int, int] = {}
        values = {}
        for variable, value in self.evaluate(inputs, everything, wanted):
            values[variable] = distinct.setdefault(value, value)
            self._budget.require(len(distinct) * count // 2)
        return (values[at >> 1] ^ everything if at & 1 else values[at >> 1] for at in self.literals.values())

    def extended(self, points: Mask) -> Mask:
        """From rows of values of `inputs`, rows of values of the variables in `literals`."""
        inputs = dict(zip(self.inputs, packed(points), strict=True))
        return unpacked(self.simulated(inputs, len(points)), len(points))
