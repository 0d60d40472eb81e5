"""Evaluating an elimination's gates on many assignments at once.

A value is a set of assignments: any type with `&`, `|` and `^` serves.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from minesmith.grids.rule import Mask
from minesmith.solver.budget import Budget
from minesmith.solver.count.circuit.elimination import Elimination

Value = Any
# A disjunction of conjunctions of literals.
Formula = list[list[int]]


class Network:
    """A snapshot of an elimination, as a circuit from the remaining variables to all the others."""

    def __init__(self, elimination: Elimination, variables: Sequence[int], budget: Budget) -> None:
        resolve = elimination.resolve
        self.inputs = elimination.remaining
        self.literals = {variable: resolve(2 * variable) for variable in variables}
        self._budget = budget
        # In an order in which each gate follows those it reads. Checks are gates that must be 0.
        self.gates: dict[int, Formula] = {
            variable: [[resolve(2 * scope[at >> 1] ^ (at & 1)) for at in cube] for cube in cubes]
            for variable, scope, cubes in reversed(elimination.gates)
        }
        self.checks = range(-1, -1 - len(elimination.checks), -1)
        for name, check in zip(self.checks, elimination.checks, strict=True):
            self.gates[name] = [[resolve(literal) for literal in cube] for cube in check.forbidden()]
        self._weights: dict[int, int | Fraction] = {
            variable: weight for variable, weight in elimination.weights.items() if weight
        }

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
        values = {0: nothing, **inputs}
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
        for _, failed in self.evaluate(inputs, everything, self.checks):
            passed &= failed ^ everything
        scale = lcm(*(weight.denominator for weight in self._weights.values()))
        offset = self._weights.get(0, 0)
        # The sum is kept in binary, one value a digit. A negative weight counts the complement instead.
        digits: dict[int, Value] = {}
        for variable, value in self.evaluate(inputs, everything, self._weights.keys() - {0}):
            weight = self._weights[variable]
            offset += min(weight, 0)
            term = passed & (value if weight > 0 else value ^ everything)
            amount = abs(int(weight * scale))
            for place in (place for place in range(amount.bit_length()) if amount >> place & 1):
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

    def extended(self, points: Mask) -> Mask:
        """From rows of values of `inputs`, rows of values of the variables in `literals`."""
        everything = (1 << len(points)) - 1
        wanted = {literal >> 1 for literal in self.literals.values()}
        values = dict(self.evaluate(dict(zip(self.inputs, packed(points), strict=True)), everything, wanted))
        columns = (values[at >> 1] ^ (everything if at & 1 else 0) for at in self.literals.values())
        return unpacked(columns, len(points))


def packed(rows: Mask) -> list[int]:
    """Each column of an array as an integer."""
    return [int.from_bytes(column.tobytes(), "little") for column in np.packbits(rows, 0, "little").T]


def unpacked(columns: Iterable[int], rows: int) -> Mask:
    size = (rows + 7) // 8
    data = np.frombuffer(b"".join(column.to_bytes(size, "little") for column in columns), np.uint8)
    return np.unpackbits(data.reshape(-1, size), 1, rows, "little").T.astype(bool)
