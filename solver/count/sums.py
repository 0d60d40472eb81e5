"""A position's clues and forbidden patterns on whole arrays, each as a sum that must lie in a set.

A plain number adds up its cells, and allows one sum. Any table is such a constraint too, with powers of two
as its weights. So under every rule, putting literals in the place of variables is one sparse product.

A literal is 2v for variable v and 2v + 1 for its complement. Variable 0 is the constant 0.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.constraint import WeightedSum
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.solver.bits import LARGEST_SUM, Ints, equal_rows, to_bits, to_flags
from minesmith.solver.count import tables
from minesmith.solver.count.tables import BitRelation, Table

_ALWAYS = BitRelation(1, ())


@dataclass(frozen=True, eq=False)
class CellLiterals:
    """For each covered cell, a literal that is true when it is a mine. `covered` has their flat indices."""

    board: Board
    covered: Ints
    literals: Ints

    def literal(self, cell: Cell) -> int:
        """A covered cell's literal; 1 for a flag and 0 for an open cell."""
        if self.board[cell] != COVERED:
            return int(self.board[cell] == FLAG)
        x, y = cell
        return int(self.literals[self.covered.searchsorted(y * self.board.width + x)])

    def cells(self, chosen: Ints | slice = slice(None)) -> list[Cell]:
        """The covered cells, or those that a mask or an array of indices chooses."""
        ys, xs = np.divmod(self.covered[chosen], self.board.width)
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def around(self, xs: Ints, ys: Ints, steps: Sequence[Cell]) -> Ints:
        """For each cell, a row of the literals at these steps from it. Off the board they are 0."""
        left, top = self.board.rule.reach
        width = self._padded.shape[1]
        shifts = np.array([(top + dy) * width + left + dx for dx, dy in steps], int)
        return self._padded.take((ys * width + xs)[:, None] + shifts)

    @cached_property
    def _padded(self) -> Ints:
        board = self.board
        left, top = board.rule.reach
        padded = np.zeros((board.height + 2 * top, board.width + 2 * left), np.int32)
        inner = padded[top : top + board.height, left : left + board.width]
        inner[board.cells == FLAG] = 1
        inner[board.cells == COVERED] = self.literals
        return padded


def speaking_cells(board: Board, subjects: Mask) -> Mask:
    """The cells that have one of the subjects within reach, or where the flags alone break the rule."""
    near, flags = subjects.copy(), board.cells == FLAG
    for lines, reach in zip((near.T, near), board.rule.reach, strict=True):
        for _ in range(reach):
            lines[1:] |= lines[:-1]
            lines[:-1] |= lines[1:]
    return near | board.rule.contradicted(board.cells, flags) | board.rule.broken(flags)


class Sums:
    """Constraints on variables: entry i of `matrix @ x + offsets` is in the set `allowed[kinds[i]]`.

    Boards repeat themselves, so each distinct case is worked out once. Row j of `scopes` has the constant,
    and then the variables of the relation `cases[case_of[j]]`. Constraints that always hold are dropped.
    """

    def __init__(self, matrix: Any, offsets: Ints, kinds: Ints, allowed: list[int]) -> None:
        matrix.eliminate_zeros()
        matrix.sort_indices()
        factors = _left_aligned(matrix, matrix.data)
        samples, case_of = equal_rows([kinds, offsets, *factors.T], len(kinds))
        self._cases = []
        for row in samples.tolist():
            own = tuple(filter(None, factors[row].tolist()))
            self._cases.append(_case(allowed[kinds[row]], int(offsets[row]), own))
        can_fail = np.array([case != _ALWAYS for case in self._cases], bool)
        kept = np.flatnonzero(can_fail[case_of])
        self._matrix, self._offsets = matrix[kept], offsets[kept]
        self._kinds, self._allowed = kinds[kept], allowed
        self._case_of = case_of[kept]
        self.scopes = _left_aligned(self._matrix, self._matrix.indices)
        if any(sums.bit_count() > 1 for sums in allowed):
            self._intersect()

    @classmethod
    def made_at(cls, places: Ints, position: CellLiterals) -> "Sums":
        """The constraints of the cells at these flat indices, in that order."""
        from scipy.sparse import csr_array

        owners, lengths, variables, factors, offsets, allowed = [], [], [], [], [], []
        for own, literals, (weights, offset, sums) in _windows(places, position):
            owners.append(own)
            lengths.append(np.full(len(own), len(weights)))
            variables.append(literals.ravel() >> 1)
            factors.append((weights * (literals > 1)).ravel())
            offsets.append(np.einsum("ij,j", literals == 1, weights) + offset)
            allowed.append(sums)
        starts = np.concatenate([[0], *lengths]).cumsum(dtype=np.int32)
        shape = len(starts) - 1, len(position.covered) + 1
        matrix = csr_array((np.concatenate(factors), np.concatenate(variables), starts), shape=shape)
        matrix.eliminate_zeros()
        kinds = np.repeat(np.arange(len(allowed)), list(map(len, owners)))
        order = np.argsort(np.concatenate(owners), kind="stable")
        return cls(matrix[order], np.concatenate(offsets)[order], kinds[order], allowed)

    def substituted(self, renaming: Ints) -> "Sums":
        """The constraints with each variable replaced by its literal in `renaming`."""
        from scipy.sparse import csr_array

        complemented = (renaming & 1).astype(np.int16)
        signs = np.where(renaming > 1, 1 - 2 * complemented, 0)
        starts = np.arange(len(renaming) + 1, dtype=np.int32)
        change = csr_array((signs, renaming >> 1, starts))
        offsets = self._offsets + self._matrix @ complemented
        return Sums(self._matrix @ change, offsets, self._kinds, self._allowed)

    def ties(self) -> Ints:
        """Two rows of literals that are equal column by column, each pair proved by one relation."""
        # For each case, the literal that each column of `scopes` is tied to, or -1.
        partners = np.full((len(self._cases), self.scopes.shape[1]), -1, np.int8)
        for row, (table, scope, _) in zip(partners, self._cases, strict=True):
            if not table:
                return np.array([[0], [1]], np.int32)
            for position, literal in tables.ties(table, len(scope)):
                row[1 + position] = literal
        rows, columns = np.nonzero((partners >= 0)[self._case_of])
        tied = partners[self._case_of[rows], columns]
        own, other = self.scopes[rows, columns], self.scopes[rows, tied >> 1]
        return np.stack([2 * own, 2 * other + (tied & 1)])

    def relations(self) -> Iterator[BitRelation]:
        for number, scope in zip(self._case_of.tolist(), self.scopes.tolist(), strict=True):
            table, positions, equation = self._cases[number]
            yield BitRelation(table, tuple(scope[1 : 1 + len(positions)]), equation)

    def _intersect(self) -> None:
        """Leave one relation on each scope. A wire may rest on a clue and a forbidden pattern together."""
        columns = np.zeros((len(self._cases), self.scopes.shape[1]), np.int8)
        for row, case in zip(columns, self._cases, strict=True):
            row[1 : 1 + len(case.scope)] = np.add(case.scope, 1)
        scopes = np.take_along_axis(self.scopes, columns[self._case_of], axis=1)
        samples, scope_of = equal_rows(scopes.T, len(scopes))
        own = np.array([case.table for case in self._cases], object)
        joint = np.full(len(samples), -1, object)
        np.bitwise_and.at(joint, scope_of, own[self._case_of])
        self.scopes = scopes[samples]
        numbers: dict[tuple[Table, int], int] = {}
        keys = zip(joint, np.count_nonzero(self.scopes, axis=1).tolist(), strict=True)
        self._case_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
        equations = {(table, len(scope)): equation for table, scope, equation in self._cases}
        self._cases = []
        for table, size in numbers:
            self._cases.append(BitRelation(table, tuple(range(size)), equations.get((table, size))))


def _left_aligned(matrix: Any, entries: Ints) -> Ints:
    """A value for each entry of a sparse matrix, in dense rows that have one zero first and the rest last."""
    lengths = np.diff(matrix.indptr)
    width = lengths.max(initial=0)
    dense = np.zeros((len(lengths), 1 + width), entries.dtype)
    dense[:, 1:][np.arange(width, dtype=lengths.dtype) < lengths[:, None]] = entries
    return dense


@lru_cache(maxsize=1 << 15)
def _case(allowed: int, offset: int, factors: tuple[int, ...]) -> BitRelation:
    """A constraint as a relation on those of its positions that matter."""
    table, size = tables.of_sums(allowed, factors, offset), len(factors)
    scope = tables.support(table, size)
    equation = None
    if scope and allowed.bit_count() == 1 and sum(map(abs, factors)) <= LARGEST_SUM:
        equation = WeightedSum(factors, allowed.bit_length() - 1 - offset)
    return BitRelation(tables.projected(table, size, scope), scope, equation)


# The weights of a constraint's cells, an offset that lifts their least sum to 0, and the allowed sums.
_Form = tuple[Ints, int, int]


def _windows(places: Ints, position: CellLiterals) -> Iterator[tuple[Ints, Ints, _Form]]:
    """The constraints in groups of one form: which of the places have one, and a row of literals for each."""
    board, rule = position.board, position.board.rule
    ys, xs = np.divmod(places, board.width)
    kinds = rule.kind(xs, ys)
    for kind, cell in enumerate(rule.kinds):
        alike = np.flatnonzero(kinds == kind)
        codes = board.cells.take(places[alike])
        steps = rule.tables[kind].steps
        for code in np.flatnonzero(np.bincount(codes)[:BLANK]).tolist():
            own = alike[codes == code]
            form = _form(rule.clue(cell, code).allowed, len(steps), rule.weights(cell))
            yield own, position.around(xs[own], ys[own], steps), form
        for ban in rule.all_bans[kind]:
            applies = ban.applies(xs[alike], ys[alike], board.bounds)
            own = alike[np.broadcast_to(applies, len(alike))]
            form = _form(ban.allowed, len(ban.steps), None)
            yield own, position.around(xs[own], ys[own], ban.steps), form


@lru_cache(maxsize=1 << 12)
def _form(table: Table, size: int, weights: tuple[int, ...] | None) -> _Form:
    """A table as a sum: with the rule's own weights, or as a count, or else with powers of two."""
    for factors in (weights or (1,) * size, [1 << at for at in range(size)]):
        offset = -sum(factor for factor in factors if factor < 0)
        sums = tables.patterns(size) @ np.array(factors, int) + offset
        allowed = to_bits(np.bincount(sums[to_flags(table, 1 << size)]))
        if tables.of_sums(allowed, factors, offset) == table:
            break
    return np.array(factors, np.int16), offset, allowed
