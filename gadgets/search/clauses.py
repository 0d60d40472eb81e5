"""Clauses with constant literals and shared counters, as the gadget search needs them."""

from collections.abc import Sequence
from itertools import product

# Variable 1 is always true, so that fixed cells are literals like any other.
TRUE = 1
FALSE = -1


class Clauses:
    def __init__(self) -> None:
        self.pending: list[list[int]] = [[TRUE]]
        self._variables = 1
        self._counters: dict[tuple[tuple[int, ...], int], list[int]] = {}
        self._conjunctions: dict[tuple[int, ...], int] = {}

    def variable(self) -> int:
        self._variables += 1
        return self._variables

    def add(self, *literals: int) -> None:
        if TRUE not in literals:
            self.pending.append([literal for literal in literals if literal != FALSE] or [FALSE])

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
            self.add(*unless, -one, other)
            self.add(*unless, one, -other)
        self.add(*unless, -counters[0][-1])

    def exactly(self, literals: Sequence[int], count: int) -> None:
        if not 0 <= count <= len(literals):
            self.add()
            return
        counts = self.counter(literals, count)
        self.add(counts[count])
        self.add(-counts[count + 1])
