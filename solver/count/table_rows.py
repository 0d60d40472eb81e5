"""Many table constraints as arrays. Boards repeat themselves, so each distinct case is worked out once."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from minesmith.solver.count import tables
from minesmith.solver.count.constraints import Ints, VariableConstraint, constraint_of
from minesmith.solver.count.tables import Table


class TableRows(NamedTuple):
    """Constraints of one size: the values of `literals[i]` must be a row of `tables[kinds[i]]`."""

    tables: list[Table]
    kinds: Ints
    literals: Ints


class TableSystem:
    """Table constraints under substitution."""

    def __init__(self, blocks: Iterable[TableRows]) -> None:
        self._blocks, self._ties = _simplified(blocks)

    def ties(self) -> list[Ints]:
        """What single constraints prove: arrays of two rows of literals that are equal column by column."""
        return self._ties

    def substitute(self, renaming: Ints, count: int) -> None:
        """Replace each variable by its literal in `renaming`, of one of `count` new variables."""
        renamed = (rows._replace(literals=renaming[rows.literals >> 1]) for rows in self._blocks)
        self._blocks, self._ties = _simplified(renamed)

    def scopes(self) -> list[Ints]:
        """Each variable, as often as it occurs."""
        return [rows.literals.ravel() >> 1 for rows in self._blocks]

    def listed(self) -> Iterator[VariableConstraint]:
        for rows in self._blocks:
            for kind, scope in zip(rows.kinds.tolist(), (rows.literals >> 1).tolist(), strict=True):
                yield constraint_of(rows.tables[kind], tuple(scope))


def _simplified(blocks: Iterable[TableRows]) -> tuple[list[TableRows], list[Ints]]:
    """The same constraints, and the ties that they prove.

    Constants and repeats leave a scope, a table falls into its independent parts, and tables on one scope
    are intersected. What is left has distinct variables in rising order, uncomplemented.
    """
    while True:
        ties: list[Ints] = []
        by_size: dict[int, list[tuple[Table, Ints]]] = {}
        for table, variables in (case for rows in blocks for case in _cases(rows)):
            size = variables.shape[1]
            tied, parts = tables.pieces(table, size) if table else (((0, 1),), ())
            ties += [np.stack([variables[:, at], variables[:, to >> 1] ^ (to & 1)]) for at, to in tied]
            # A table is kept whole until its ties have been made.
            for positions, part in [(range(1, size), tables.without_constant(table))] if tied else parts:
                by_size.setdefault(len(positions), []).append((part, variables[:, list(positions)]))
        gathered = [_gathered(parts) for _, parts in sorted(by_size.items())]
        blocks = [_intersected(rows) for rows in gathered]
        if ties or all(len(new.kinds) == len(old.kinds) for new, old in zip(blocks, gathered, strict=True)):
            return blocks, ties


def _cases(rows: TableRows) -> Iterator[tuple[Table, Ints]]:
    """The constraints in groups: a result of `tables.joined`, and the literals that each member reads."""
    count, size = rows.literals.shape
    variables = np.pad(rows.literals & ~1, ((0, 0), (1, 0)))
    order = np.argsort(variables, axis=1, kind="stable")
    rising = np.take_along_axis(variables, order, 1)
    ranks = (np.diff(rising, axis=1, prepend=0) > 0).cumsum(axis=1, dtype=np.int8)
    distinct, positions = np.zeros_like(rising), np.zeros_like(ranks)
    np.put_along_axis(distinct, ranks, rising, 1)
    np.put_along_axis(positions, order, ranks, 1)
    reads = 2 * positions[:, 1:] + (rows.literals & 1).astype(np.int8)
    members = np.lexsort((*reads.T, rows.kinds))
    changes = (np.diff(reads[members], axis=0) != 0).any(axis=1) | (np.diff(rows.kinds[members]) != 0)
    for group in np.split(members, np.flatnonzero(changes) + 1) if count else ():
        first = group[0]
        table = tables.joined(((rows.tables[rows.kinds[first]], tuple(reads[first].tolist())),))
        yield table, distinct[group, : ranks[first, size] + 1]


def _gathered(parts: list[tuple[Table, Ints]]) -> TableRows:
    numbers: dict[Table, int] = {}
    kinds = [numbers.setdefault(table, len(numbers)) for table, _ in parts]
    counts = [len(literals) for _, literals in parts]
    return TableRows(list(numbers), np.repeat(kinds, counts), np.concatenate([one for _, one in parts]))


def _intersected(rows: TableRows) -> TableRows:
    """One constraint for each scope."""
    order = np.lexsort((rows.kinds, *rows.literals.T[::-1]))
    kinds, literals = rows.kinds[order], rows.literals[order]
    is_first = np.append(True, (literals[1:] != literals[:-1]).any(axis=1))
    scope_of = is_first.cumsum() - 1
    merged, numbers = kinds[is_first], {table: number for number, table in enumerate(rows.tables)}
    later = np.flatnonzero(~is_first & (np.diff(kinds, prepend=0) != 0))
    while later.size:
        # Each scope takes in one more of its tables.
        is_next = np.diff(scope_of[later], prepend=-1) != 0
        scopes, known = scope_of[later[is_next]], list(numbers)
        pairs, pair_of = np.unique(merged[scopes] * len(known) + kinds[later[is_next]], return_inverse=True)
        both = (known[pair // len(known)] & known[pair % len(known)] for pair in pairs.tolist())
        merged[scopes] = np.array([numbers.setdefault(table, len(numbers)) for table in both])[pair_of]
        later = later[~is_next]
    return TableRows(list(numbers), merged, literals[is_first])
