"""Cardinality constraints and weighted sums as clauses on DIMACS literals.

Every auxiliary variable is defined by the others, so no model is gained or lost.
"""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import lcm
from typing import Any

# In `Clauses`, variable 1 is always true, so that fixed cells are literals like any other.
TRUE = 1
FALSE = -1


def exactly(literals: Sequence[int], count: int) -> list[list[int]]:
    """Clauses that hold when exactly `count` of the literals do: the binomial encoding.

    It adds no variable, and suits a dozen literals at most. An impossible count gives the empty clause.

    >>> exactly([1, 2, -3], 1)
    [[-1, -2], [-1, 3], [-2, 3], [1, 2, -3]]
    """
    if not 0 <= count <= len(literals):
        return [[]]
    at_most = combinations([-literal for literal in literals], count + 1)
    at_least = combinations(literals, len(literals) - count + 1)
    return [*map(list, at_most), *map(list, at_least)]


class Adders:
    """Makes binary adders on DIMACS literals, numbering their outputs from `variables + 1`."""

    def __init__(self, variables: int) -> None:
        self.variables = variables

    def total(self, weights: Mapping[int, int | Fraction], total: int | Fraction) -> Iterator[list[int]]:
        """Clauses that say that the weights of the true literals add up to `total`."""
        scale = lcm(total.denominator, *(weight.denominator for weight in weights.values()))
        target = int(total * scale)
        places: dict[int, deque[int]] = {}
        for literal, fraction in weights.items():
            weight = int(fraction * scale)
            if weight < 0:
                target, weight, literal = target - weight, -weight, -literal
            for place in range(weight.bit_length()):
                if weight >> place & 1:
                    places.setdefault(place, deque()).append(literal)
        place = 0
        while places:
            bits = places.pop(place, deque())
            while len(bits) > 1:
                yield from self._adder([bits.popleft() for _ in range(min(3, len(bits)))])
                bits.append(self.variables - 1)
                places.setdefault(place + 1, deque()).append(self.variables)
            if bits:
                yield [bits[0] if target >> place & 1 else -bits[0]]
                target &= ~(1 << place)
            place += 1
        if target:
            yield []

    def _adder(self, bits: list[int]) -> Iterator[list[int]]:
        self.variables += 2
        low, carry = self.variables - 1, self.variables
        for signs in product((1, -1), repeat=len(bits)):
            yield [
                *(-sign * bit for sign, bit in zip(signs, bits, strict=True)),
                low * (signs.count(1) % 2 or -1),
            ]
        pairs = [(a, b) for index, a in enumerate(bits) for b in bits[:index]]
        yield from ([-a, -b, carry] for a, b in pairs)
        yield from ([*group, -carry] for group in (pairs if len(bits) == 3 else zip(bits)))


class Clauses:
    """A growing formula, with constant literals, and with totalizers and conjunctions that are shared."""

    def __init__(self) -> None:
        self.pending: list[list[int]] = [[TRUE]]
        # What other builders of clauses have defined, under keys of their own.
        self.shared: dict[Hashable, Any] = {}
        self._variables = 1
        self._counters: dict[tuple[tuple[int, ...], int], list[int]] = {}
        self._conjunctions: dict[tuple[int, ...], int] = {}

    def variable(self) -> int:
        self._variables += 1
        return self._variables

    def add(self, *literals: int) -> None:
        if TRUE in literals:
            return
        if FALSE in literals or not literals:
            self.pending.append([literal for literal in literals if literal != FALSE] or [FALSE])
        else:
            self.pending.append([*literals])

    def equate(self, one: int, other: int, unless: Sequence[int] = ()) -> None:
        """Two literals agree, unless one of `unless` is true."""
        self.add(*unless, -one, other)
        self.add(*unless, one, -other)

    def take(self) -> list[list[int]]:
        """The clauses added since the last call."""
        clauses, self.pending = self.pending, []
        return clauses

    def all_of(self, literals: Sequence[int]) -> int:
        """A literal that is true exactly when all of these are."""
        rest = [literal for literal in dict.fromkeys(literals) if literal != TRUE]
        if FALSE in rest or any(-literal in rest for literal in rest):
            return FALSE
        if len(rest) < 2:
            return rest[0] if rest else TRUE
        key = tuple(sorted(rest))
        if key not in self._conjunctions:
            result = self._conjunctions[key] = self.variable()
            self.add(result, *(-literal for literal in rest))
            for literal in rest:
                self.add(-result, literal)
        return self._conjunctions[key]

    def parity(self, literals: Sequence[int]) -> int:
        """A literal that is true exactly when an odd number of these are."""
        result = FALSE
        for literal in literals:
            result = self.all_of([-self.all_of([result, literal]), -self.all_of([-result, -literal])])
        return result

    def counter(self, literals: Sequence[int], cap: int | None = None) -> list[int]:
        """Literals for "at least k of these are true", for k from 0 to one more than `cap`.

        The cap is by default their number.
        """
        size = (len(literals) if cap is None else cap) + 2
        free = tuple(literal for literal in literals if abs(literal) != TRUE)
        counts = [TRUE] * list(literals).count(TRUE) + self._totalizer(free, size - 1)
        return (counts + [FALSE] * size)[:size]

    def _totalizer(self, literals: tuple[int, ...], most: int) -> list[int]:
        """Literals for "at least k", for k from 0 to `most` or to their number."""
        most = min(most, len(literals))
        if len(literals) < 2:
            return [TRUE, *literals]
        if (literals, most) not in self._counters:
            half = len(literals) // 2
            left, right = (
                [*self._totalizer(part, most), FALSE] for part in (literals[:half], literals[half:])
            )
            total = [TRUE, *(self.variable() for _ in range(most))]
            for i, j in product(range(len(left) - 1), range(len(right) - 1)):
                if i + j <= most:
                    self.add(-left[i], -right[j], total[i + j])
                if i + j < most:
                    self.add(left[i + 1], right[j + 1], -total[i + j + 1])
            self._counters[literals, most] = total
        return self._counters[literals, most]

    def equal_counts(
        self, left: Sequence[int], right: Sequence[int], unless: Sequence[int] = (), cap: int | None = None
    ) -> None:
        """As many of `left` are true as of `right`, and at most `cap`, unless one of `unless` is true."""
        if TRUE in unless:
            return
        cap = min(len(left), len(right), len(left) if cap is None else cap)
        counters = self.counter(left, cap), self.counter(right, cap)
        for one, other in zip(*counters, strict=True):
            self.equate(one, other, unless)
        self.add(*unless, -counters[0][-1])

    def exactly(self, literals: Sequence[int], count: int) -> None:
        *_, enough, too_many = self.counter(literals, count)
        self.add(enough)
        self.add(-too_many)
