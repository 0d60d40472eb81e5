"""Variants whose consistency problem is in P by Schaefer's theorem (1978).

A position is a set of constraints, each one of the variant's tables with some cells fixed. If one of four
operations takes allowed patterns to an allowed pattern in every table, those are Horn clauses, dual Horn
clauses, clauses of two literals, or linear equations modulo 2. Fixing cells keeps that; a counter does not.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.constraint import table_of
from minesmith.grids.rule import Rule
from minesmith.grids.rules.number_sets import codes_within

# For each pattern of some cells, whether it is allowed.
_Table = NDArray[np.bool_]


def why_easy(rule: Rule, numbers: frozenset[int] | None = None) -> str | None:
    """A reason why consistency without a counter is in P, or None if this test finds none.

    >>> from minesmith.grids.rules.named import rule_named
    >>> why_easy(rule_named("parity"))[:48], why_easy(rule_named("plain"))
    ('Every table is closed under the sum of three mod', None)
    """
    tables = list(dict.fromkeys(_tables(rule, numbers)))
    for operation, (_, form) in _OPERATIONS.items():
        if all(_is_closed(size, table, operation) for size, table in tables):
            return (
                f"Every table is closed under {operation}, so a position is a set of {form} (Schaefer 1978)."
            )
    return None


@cache
def _is_closed(size: int, table: int, operation: str) -> bool:
    is_closed, _ = _OPERATIONS[operation]
    return not table or is_closed(np.array([table >> pattern & 1 for pattern in range(1 << size)], bool))


def _tables(rule: Rule, numbers: frozenset[int] | None) -> Iterator[tuple[int, int]]:
    """The number of cells and the table of each constraint that a position can have, under either reading."""
    codes = codes_within(rule, numbers)
    for cell, clues, bans in zip(rule.kinds, rule.tables, rule.all_bans, strict=True):
        size = len(clues.steps)
        yield from ((size, rule.clue(cell, code).allowed) for code in codes)
        yield from ((len(ban.steps), ban.allowed) for ban in bans)
        # The cell itself comes last: it is a mine, or it can show one of the numbers.
        yield size + 1, table_of([*(shown & codes for shown in clues.shown), *[True] * len(clues.shown)])


def _closed_under(operation: Callable[..., NDArray[np.intp]]) -> Callable[[_Table], bool]:
    def is_closed(table: _Table) -> bool:
        patterns = np.flatnonzero(table)
        return all(table[operation(patterns, one, patterns[0])].all() for one in patterns)

    return is_closed


def _is_closed_under_majority(table: _Table) -> bool:
    """Such a table allows every pattern that agrees with an allowed one on each pair of cells."""
    every, implied = np.arange(len(table)), np.ones(len(table), bool)
    for first, second in combinations_with_replacement(range(len(table).bit_length() - 1), 2):
        on_pair = every & (1 << first | 1 << second)
        implied &= np.isin(on_pair, on_pair[table])
    return bool(np.array_equal(implied, table))


_OPERATIONS = {
    "and": (_closed_under(lambda a, b, _: a & b), "Horn clauses"),
    "or": (_closed_under(lambda a, b, _: a | b), "dual Horn clauses"),
    "majority": (_is_closed_under_majority, "clauses of two literals"),
    # One of the three patterns may be fixed, since the others then span the same linear space.
    "the sum of three modulo 2": (_closed_under(lambda a, b, c: a ^ b ^ c), "linear equations modulo 2"),
}
