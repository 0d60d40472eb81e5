"""Cardinality constraints and weighted sums as clauses on DIMACS literals.

Every auxiliary variable is defined by the others, so no model is gained or lost.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import lcm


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
