"""The numbers of a plain board as a sparse matrix of equations: the fast case of `table_rows`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.solver.count.constraints import Equation, Ints, VariableConstraint

_BAND_CELLS = 1 << 21


class _Block(NamedTuple):
    """Some equations, `matrix @ x == targets`. Working in blocks bounds the size of temporary arrays."""

    matrix: Any
    targets: Ints


class EquationSystem:
    """Equations under substitution, with the methods of `TableSystem`."""

    def __init__(self, board: Board, covered: Ints) -> None:
        self._blocks = list(_clue_blocks(board, covered))

    def ties(self) -> list[Ints]:
        return [_ties(block) for block in self._blocks]

    def substitute(self, renaming: Ints, count: int) -> None:
        self._blocks = _substituted(self._blocks, renaming, count)

    def scopes(self) -> list[Ints]:
        return [block.matrix.indices for block in self._blocks]

    def listed(self) -> Iterator[VariableConstraint]:
        for matrix, targets in self._blocks:
            matrix.sort_indices()
            starts, variables, factors = matrix.indptr.tolist(), matrix.indices.tolist(), matrix.data.tolist()
            for start, end, target in zip(starts, starts[1:], targets.tolist(), strict=False):
                yield Equation(tuple(variables[start:end]), tuple(factors[start:end]), target)


def _clue_blocks(board: Board, covered: Ints) -> Iterator[_Block]:
    """An equation for each number that touches a covered cell or disagrees with its flags."""
    from scipy.sparse import csr_array

    grid, (height, width) = board.grid, board.cells.shape
    flags = neighbour_counts(grid, board.cells == FLAG)
    wanted = neighbour_counts(grid, board.cells == COVERED) > 0
    wanted |= flags != board.cells
    wanted &= board.cells < BLANK
    reach_x, reach_y = grid.reach
    stride = width + 2 * reach_x
    # The table's padding leads to the number itself, which has no variable.
    steps = grid.step_table @ (1, stride)
    rows = max(1, _BAND_CELLS // width)
    for top in range(0, height, rows):
        bottom = min(height, top + rows)
        first, last = covered.searchsorted([(top - reach_y) * width, (bottom + reach_y) * width])
        ys, xs = np.divmod(covered[first:last], width)
        variable_at = np.zeros((bottom - top + 2 * reach_y) * stride, np.int32)
        variable_at[(ys - top + reach_y) * stride + xs + reach_x] = np.arange(first + 1, last + 1)
        clues = np.flatnonzero(wanted[top:bottom]) + top * width
        ys, xs = np.divmod(clues, width)
        centres = (ys - top + reach_y) * stride + xs + reach_x
        around = variable_at[centres[:, None] + steps[grid.kind(xs, ys)]]
        present = around > 0
        starts = np.concatenate([[0], present.sum(axis=1).cumsum()]).astype(np.int32)
        matrix = csr_array(
            (np.ones(starts[-1], np.int8), around[present], starts), shape=(len(clues), len(covered) + 1)
        )
        targets = board.cells.ravel()[clues].astype(np.int8) - flags.ravel()[clues].astype(np.int8)
        yield _Block(matrix, targets)


def _row_sums(values: Ints, starts: Ints) -> Ints:
    running = np.concatenate([np.zeros(1, np.int32), values.cumsum(dtype=np.int32)])
    return running[starts[1:]] - running[starts[:-1]]


def _ties(block: _Block) -> Ints:
    """Two rows of literals that are equal column by column, each pair proved by one equation."""
    starts, factors = block.matrix.indptr, block.matrix.data
    sizes, odd = np.abs(factors), factors & 1
    # Complementing the variables with negative coefficients makes every coefficient positive.
    terms = 2 * block.matrix.indices.astype(np.int32, copy=False) + (factors < 0)
    needed = block.targets - _row_sums(np.minimum(factors, 0), starts)
    spare = _row_sums(sizes, starts) - needed
    odd_terms = _row_sums(odd, starts)
    if ((needed < 0) | (spare < 0) | ((odd_terms == 0) & (needed & 1 == 1))).any():
        return np.array([[0], [1]], np.int32)
    row = np.repeat(np.arange(len(needed), dtype=np.int32), np.diff(starts))
    off, on = terms[sizes > needed[row]], terms[sizes > spare[row]]
    # Modulo 2, an equation with one odd term fixes it, and one with two ties them.
    odd_at = np.where(odd, odd_terms[row], 0)
    lone, paired = np.flatnonzero(odd_at == 1), np.flatnonzero(odd_at == 2)
    first, second = paired[::2], paired[1::2]
    found = [
        (off, np.zeros_like(off)),
        (on, np.ones_like(on)),
        (terms[lone], needed[row[lone]] & 1),
        (terms[first], terms[second] ^ (needed[row[first]] & 1)),
    ]
    if sizes.max(initial=0) > 1:
        # Two terms too large to be both on or both off are complements.
        heavy = np.flatnonzero(sizes > 1)
        largest = np.full(len(needed), -1)
        largest[row[heavy]] = heavy
        partner = largest[row]
        opposed = (partner >= 0) & (partner != np.arange(len(row)))
        opposed &= sizes + sizes[partner] > np.maximum(needed, spare)[row]
        found.append((terms[opposed], terms[partner[opposed]] ^ 1))
    keys = np.sort(np.concatenate([left.astype(np.int64) << 32 | right for left, right in found]))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return np.stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32)


def _substituted(blocks: list[_Block], renaming: Ints, count: int) -> list[_Block]:
    """The equations in the new variables, without those that now read 0 = 0. Empties `blocks`."""
    from scipy.sparse import csr_array

    offsets = (renaming & 1).astype(np.int8)
    signs = np.where(renaming > 1, 1 - 2 * offsets, 0).astype(np.int8)
    starts = np.arange(len(renaming) + 1, dtype=np.int32)
    change = csr_array((signs, renaming >> 1, starts), shape=(len(renaming), count))
    results: list[_Block] = []
    while blocks:
        block = blocks.pop(0)
        matrix, targets = block.matrix @ change, block.targets - block.matrix @ offsets
        matrix.eliminate_zeros()
        kept = np.flatnonzero((np.diff(matrix.indptr) > 0) | (targets != 0))
        results.append(_Block(matrix[kept], targets[kept]))
        if len(results) > 1 and results[-2].matrix.nnz + results[-1].matrix.nnz < _BAND_CELLS:
            results[-2:] = [_joined(results[-2:])]
    return results


def _joined(blocks: list[_Block]) -> _Block:
    from scipy.sparse import vstack

    matrices, targets = zip(*blocks, strict=True)
    return _Block(vstack(matrices, format="csr"), np.concatenate(targets))
