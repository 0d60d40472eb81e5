"""Relations on a few variables, as truth tables.

A generated board repeats a few gadgets thousands of times, so every operation here is cached.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from minesmith.grids.constraint import WeightedSum, all_patterns, cover
from minesmith.solver.bits import Ints, to_bits, to_flags

# Bit p says whether pattern p is allowed, and bit i of a pattern is the value at position i.
Table = int
# A conjunction, as pairs of a position and its value.
Cube = tuple[tuple[int, int], ...]
# Pairs of a position and a literal that equals it. 0 and 1 are constants, and 2i + 2 is position i.
Ties = tuple[tuple[int, int], ...]
Weight = int | Fraction

_cached = lru_cache(maxsize=1 << 14)


class BitRelation(NamedTuple):
    """A table on some variables, and the same as an equation if it is known to be one."""

    table: Table
    scope: tuple[int, ...]
    equation: WeightedSum | None = None

    def forbidden(self) -> Sequence[Cube]:
        """Cubes that together hold exactly the patterns that are not allowed."""
        return _forbidden(self.table, len(self.scope))

    def determines(self) -> bool:
        """Whether the other positions leave some position no choice."""
        return _determines(self.table, len(self.scope))

    def clauses(self, numbers: Sequence[int]) -> Iterator[list[int]]:
        """The relation in DIMACS, given the number of each position."""
        for cube in self.forbidden():
            yield [-numbers[at] if value else numbers[at] for at, value in cube]


@_cached
def _forbidden(table: Table, size: int) -> list[Cube]:
    others = all_patterns(size) ^ table
    return cover(size, others, others)[0]


def connected(relations: Sequence[BitRelation], links: Ints) -> list[list[BitRelation]]:
    """The relations in groups, where the variables that the mask `links` holds connect them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(relations)
    holders = np.repeat(np.arange(count), [len(relation.scope) for relation in relations])
    variables = np.fromiter(chain.from_iterable(relation.scope for relation in relations), int)
    nodes = count + len(links)
    graph = coo_array((links[variables], (holders, count + variables)), shape=(nodes, nodes))
    graph.eliminate_zeros()
    _, labels = connected_components(graph, directed=False)
    groups: dict[int, list[BitRelation]] = {}
    for label, relation in zip(labels.tolist(), relations, strict=False):
        groups.setdefault(label, []).append(relation)
    return list(groups.values())


@cache
def patterns(size: int) -> Ints:
    """An array with a row of values for each pattern."""
    return np.arange(1 << size)[:, None] >> np.arange(size) & 1


@cache
def _ones(size: int) -> list[Table]:
    """For each position, the patterns in which it is 1."""
    return list(map(to_bits, patterns(size).T))


def of_sums(allowed: int, factors: Sequence[int], offset: int) -> Table:
    """The patterns whose weighted sum, with the offset, is in a set. No such sum may be negative."""
    sums = patterns(len(factors)) @ np.array(factors, int) + offset
    return to_bits(to_flags(allowed, int(sums.max()) + 1)[sums])


@_cached
def _reading(table: Table, literals: tuple[int, ...], size: int) -> Table:
    """The table on `size` positions that holds when this one does of the literals, which are as in `Ties`."""
    factors, offset = [0] * (size + 1), 0
    for place, literal in enumerate(literals):
        factors[literal >> 1] += -(1 << place) if literal & 1 else 1 << place
        offset += (literal & 1) << place
    return of_sums(table, factors[1:], offset)


@_cached
def joined(parts: tuple[tuple[Table, tuple[int, ...]], ...], size: int) -> Table:
    """The patterns that satisfy every part: a table, and the literals that its positions read."""
    table = all_patterns(size)
    for part, literals in parts:
        table &= _reading(part, literals, size)
    return table


def _freed(table: Table, size: int, positions: Iterable[int]) -> Table:
    """The patterns that are allowed, or would be with other values at these positions."""
    for at in positions:
        ones = table & _ones(size)[at]
        table |= ones >> (1 << at) | (table ^ ones) << (1 << at)
    return table


def projected(table: Table, size: int, kept: Sequence[int]) -> Table:
    """The table on some of its positions, which are given in rising order."""
    if len(kept) == size:
        return table
    literals = tuple(2 * kept.index(at) + 2 if at in kept else 0 for at in range(size))
    return _reading(_freed(table, size, set(range(size)).difference(kept)), literals, len(kept))


def support(table: Table, size: int) -> tuple[int, ...]:
    """The positions whose values matter."""
    return tuple(at for at in range(size) if _freed(table, size, [at]) != table)


@_cached
def ties(table: Table, size: int) -> Ties:
    """The positions that are constant, or equal or opposite to an earlier one."""
    seen, found = {0: 0, table: 1}, []
    for at, ones in enumerate(_ones(size)):
        if (column := table & ones) in seen:
            found.append((at, seen[column]))
        else:
            seen |= {column: 2 * at + 2, table ^ column: 2 * at + 3}
    return tuple(found)


@_cached
def pieces(table: Table, size: int) -> list[BitRelation]:
    """Independent relations on its positions, which with the ties make up a table."""
    tied = dict(ties(table, size))
    later = [at for at in range(size) if at not in tied]
    blocks: list[list[int]] = []
    while later:
        newcomer = [later.pop(0)]
        so_far = _freed(table, size, [*tied, *later])
        # The blocks that stay independent of all the rest survive; the others merge with the newcomer.
        for block in list(blocks):
            alone = _freed(so_far, size, set(range(size)).difference(block))
            if alone & _freed(so_far, size, block) != so_far:
                blocks.remove(block)
                newcomer += block
        blocks.append(sorted(newcomer))
    return [BitRelation(projected(table, size, block), tuple(block)) for block in blocks if len(block) > 1]


@_cached
def _determines(table: Table, size: int) -> bool:
    return any(_is_determined(table, size, [at]) for at in range(size))


def _is_determined(table: Table, size: int, positions: list[int]) -> bool:
    return _freed(table, size, positions).bit_count() == table.bit_count() << len(positions)


class Hidden(NamedTuple):
    """A relation on its outer positions alone, and each inner one as a disjunction of cubes on those.

    `factors` has a constant and a factor for each outer position, if those give the inner ones' weighted sum.
    """

    table: Table
    definitions: dict[int, list[Cube]]
    factors: list[Weight] | None


@_cached
def hidden(table: Table, weights: tuple[Weight | None, ...]) -> Hidden | None:
    """Project away the inner positions, which are those that have a weight, if the others determine them."""
    size = len(weights)
    inner = [at for at, weight in enumerate(weights) if weight is not None]
    outer = [at for at in range(size) if at not in inner]
    if not _is_determined(table, size, inner):
        return None
    rows = patterns(size)[to_flags(table, 1 << size)]
    sums = rows[:, inner] @ np.array([weights[at] for at in inner], object)
    definitions = {at: _definition(table, size, at, inner, outer) for at in inner}
    return Hidden(projected(table, size, outer), definitions, _fitted(rows[:, outer], sums))


def _definition(table: Table, size: int, position: int, inner: list[int], outer: list[int]) -> list[Cube]:
    """A determined position as cubes on few of the outer ones."""
    ones = table & _ones(size)[position]
    ones, zeros = _freed(ones, size, inner), _freed(table ^ ones, size, inner)
    for at in reversed(outer):
        if not _freed(ones, size, [at]) & zeros:
            ones, zeros = _freed(ones, size, [at]), _freed(zeros, size, [at])
    return cover(size, ones, all_patterns(size) ^ zeros)[0]


def _fitted(rows: Ints, values: Ints) -> list[Weight] | None:
    """A constant and a factor for each column that give each row's value, if there are any."""
    from flint import fmpq_mat

    factors: list[Weight] = [0] * (1 + rows.shape[1])
    if not values.any():
        return factors
    # FLINT reads a Fraction from its text.
    equations = [[1, *row, str(value)] for row, value in zip(rows.tolist(), values, strict=True)]
    reduced, rank = fmpq_mat(equations).rref()
    for row in reduced.tolist()[:rank]:
        pivot = next(column for column, entry in enumerate(row) if entry)
        if pivot == len(factors):
            return None
        value = Fraction(str(row[-1]))
        factors[pivot] = int(value) if value.denominator == 1 else value
    return factors
