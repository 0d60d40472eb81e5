"""Relations on a few variables, as sets of bit patterns.

A generated board repeats a few gadgets thousands of times, so every operation here is cached.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb, gcd
from typing import NamedTuple

from minesmith.grids.constraint import all_patterns, cover

# Bit i of a row is the value at position i.
Table = frozenset[int]
# A conjunction of literals: 2i says that position i is 1, and 2i + 1 that it is 0.
Cube = tuple[int, ...]

LARGEST_SUM = 15

_cached = lru_cache(maxsize=1 << 14)


@_cached
def equation_table(factors: tuple[int, ...], target: int) -> Table:
    sums = [0]
    for factor in factors:
        sums += [total + factor for total in sums]
    return frozenset(row for row, total in enumerate(sums) if total == target)


@_cached
def as_equation(table: Table, size: int) -> tuple[tuple[int, ...], int] | None:
    """The factors and total of an equation on every position that has this table, if one is found.

    It is found if the rows span a hyperplane, and the sizes of its factors add up to LARGEST_SUM at most.
    """
    from flint import fmpz_mat

    if not 0 < size <= len(table) <= comb(size, size // 2):
        return None
    kernel, nullity = fmpz_mat(
        [[*(row >> at & 1 for at in range(size)), -1] for row in sorted(table)]
    ).nullspace()
    if nullity != 1:
        return None
    terms = [int(kernel[at, 0]) for at in range(size + 1)]
    *factors, total = (term // gcd(*terms) for term in terms)
    fits = all(factors) and sum(map(abs, factors)) <= LARGEST_SUM
    return (tuple(factors), total) if fits and equation_table(tuple(factors), total) == table else None


@_cached
def joined(parts: tuple[tuple[Table, tuple[int, ...]], ...]) -> Table:
    """The rows that satisfy every part. A part is a table and the literals that its positions read.

    Position 0 of the result is the constant 0, so that literals 0 and 1 are constants.
    """
    rows, known = {0}, 1
    for table, literals in parts:
        used = sum({1 << (literal >> 1) for literal in literals})
        extensions: dict[int, list[int]] = {}
        for row in table:
            bits = [0, 0]
            for position, literal in enumerate(literals):
                bits[(row >> position ^ literal) & 1] |= 1 << (literal >> 1)
            if not bits[0] & bits[1]:
                extensions.setdefault(bits[1] & known, []).append(bits[1])
        rows = {row | more for row in rows for more in extensions.get(row & used, ())}
        known |= used
    return frozenset(rows)


@_cached
def without_constant(table: Table) -> Table:
    """A result of `joined` on its variables alone."""
    return frozenset(row >> 1 for row in table)


def _projected(table: Iterable[int], positions: Sequence[int]) -> Table:
    return frozenset(sum((row >> old & 1) << new for new, old in enumerate(positions)) for row in table)


def _distinct(table: Table, mask: int) -> int:
    return len({row & mask for row in table})


class Pieces(NamedTuple):
    """A relation taken apart: positions equal to an earlier literal, and independent smaller relations."""

    ties: tuple[tuple[int, int], ...]
    blocks: tuple[tuple[tuple[int, ...], Table], ...]


@_cached
def pieces(table: Table, size: int, without: int = 0) -> Pieces:
    """Take apart a result of `joined` that has `size` positions, after projecting one of them away."""
    rows = list(table)
    everywhere = (1 << len(rows)) - 1
    seen = {0: 0, everywhere: 1}
    ties = []
    blocks: list[int] = []
    for position in range(1, size):
        if position == without:
            continue
        column = sum((row >> position & 1) << index for index, row in enumerate(rows))
        if column in seen:
            ties.append((position, seen[column]))
            continue
        seen |= {column: 2 * position, column ^ everywhere: 2 * position + 1}
        # The blocks that stay independent of all the rest survive; the others merge with the newcomer.
        scope = sum(blocks) | 1 << position
        count = _distinct(table, scope)
        blocks = [b for b in blocks if _distinct(table, b) * _distinct(table, scope ^ b) == count]
        blocks.append(scope ^ sum(blocks))
    scopes = [tuple(i for i in range(size) if block >> i & 1) for block in blocks if block.bit_count() > 1]
    return Pieces(tuple(ties), tuple((scope, _projected(table, scope)) for scope in scopes))


@_cached
def determined(table: Table, position: int) -> bool:
    """Whether the other positions leave this one no choice."""
    return _distinct(table, ~(1 << position)) == len(table)


@_cached
def definition(table: Table, size: int, position: int) -> tuple[Cube, ...]:
    """A determined position as a disjunction of cubes, on few of the others."""
    bit = 1 << position
    support = (1 << size) - 1 - bit
    for other in reversed(range(size)):
        fewer = support & ~(1 << other)
        if _distinct(table, fewer) == _distinct(table, fewer | bit):
            support = fewer
    inputs = [i for i in range(size) if support >> i & 1]
    ones, zeros = (_projected((row for row in table if row & bit == value), inputs) for value in (bit, 0))
    cubes = _cover(len(inputs), ones, zeros)
    return tuple(tuple(2 * inputs[literal >> 1] + (literal & 1) for literal in cube) for cube in cubes)


@_cached
def forbidden(table: Table, size: int) -> tuple[Cube, ...]:
    """Cubes that together hold exactly the rows outside the table."""
    return _cover(size, frozenset(range(1 << size)) - table, table)


def _cover(size: int, inside: Table, outside: Table) -> tuple[Cube, ...]:
    """Large cubes that cover `inside` and avoid `outside`."""
    needed, avoided = (sum(1 << row for row in rows) for rows in (inside, outside))
    cubes = cover(size, needed, all_patterns(size) ^ avoided)[0]
    return tuple(tuple(2 * position + 1 - value for position, value in cube) for cube in cubes)


@_cached
def affine(table: Table, size: int, position: int) -> tuple[int | Fraction, ...] | None:
    """A position as a constant, given first, plus multiples of the others, if it is such a sum."""
    others = [i for i in range(1, size) if i != position]
    factors = _fitted({row: row >> position & 1 for row in table}, others)
    return factors and (*factors[:position], 0, *factors[position:])


def _fitted(values: Mapping[int, int], positions: Sequence[int]) -> tuple[int | Fraction, ...] | None:
    """A constant and a factor for each position that give each row's value, if there are any."""
    from flint import fmpq_mat

    matrix = fmpq_mat([[1, *(row >> i & 1 for i in positions), values[row]] for row in sorted(values)])
    reduced, rank = matrix.rref()
    factors: list[int | Fraction] = [0] * (1 + len(positions))
    for row in reduced.tolist()[:rank]:
        pivot = next(column for column, entry in enumerate(row) if entry)
        if pivot > len(positions):
            return None
        value = Fraction(int(row[-1].p), int(row[-1].q))
        factors[pivot] = int(value) if value.denominator == 1 else value
    return tuple(factors)


class Hidden(NamedTuple):
    """A relation on its outer positions alone, and the inner ones in terms of those."""

    table: Table
    definitions: tuple[tuple[int, tuple[Cube, ...]], ...]
    # The weighted sum of the inner positions: a constant, then a factor for each other outer one.
    factors: tuple[int | Fraction, ...]


@_cached
def hidden(table: Table, weights: tuple[int | None, ...]) -> Hidden | None:
    """Project away the positions that have a weight, if the rest determine them and their sum is affine."""
    inner = {position: weight for position, weight in enumerate(weights) if weight is not None}
    outer = [position for position in range(len(weights)) if position not in inner]
    visible = _projected(table, outer)
    if not table or len(visible) < len(table):
        return None
    sums = {row: sum(weight for at, weight in inner.items() if row >> at & 1) for row in table}
    factors = _fitted(sums, outer[1:])
    if factors is None:
        return None
    size = len(outer)
    definitions = ((at, definition(_projected(table, [*outer, at]), size + 1, size)) for at in inner)
    return Hidden(visible, tuple(definitions), factors)
