"""A position as linear equations, with forced cells fixed and tied cells merged.

Each round reads every forced value and every tie off single equations, joins them all at once as
connected components, and substitutes. A wire of any length thus goes in one round.

A literal is 2v for variable v and 2v + 1 for its complement. Variable 0 is the constant 0.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import COVERED, FLAG, Board, Mask, neighbour_counts
from minesmith.grids.tiling import Cell
from minesmith.support.progress import Progress
from minesmith.support.tied_literals import merge_tied_literals

Ints = NDArray[Any]
# The sum of coefficient * variable over the two tuples is the last number.
Equation = tuple[tuple[int, ...], tuple[int, ...], int]

_BAND_CELLS = 1 << 21
# A chain of gates gives up one link a round. Past this effort the rest is left to the later stages.
_SLOW_ROUNDS = 100
_ENTRIES_WORTH_A_VARIABLE = 1000


class _Block(NamedTuple):
    """Some of the equations. Working in blocks bounds the size of temporary arrays."""

    matrix: Any
    targets: Ints
    clues: Ints


@dataclass(frozen=True, eq=False)
class Presolved:
    """A position as linear equations.

    The layouts of the numbers are, one to one, the 0/1 solutions of `matrix @ x == targets`.
    Such a layout has `base + weights @ x` mines, and no weight is negative. `covered` and `clues` hold
    flat indices: of the covered cells, which `literals` follows, and of each equation's number.
    If `consistent` is false there is no layout, and the rest means nothing.
    """

    board: Board
    consistent: bool
    covered: Ints
    literals: Ints
    matrix: Any
    targets: Ints
    clues: Ints
    weights: Ints
    base: int

    @cached_property
    def sizes(self) -> Ints:
        """How many cells each variable stands for."""
        return np.bincount(self.literals >> 1, minlength=len(self.weights))

    def literal(self, cell: Cell) -> int:
        """The literal that is true when the cell is a mine."""
        return cell_literal(self.board, self.covered, self.literals, cell)

    def layout(self, values: Ints) -> Mask:
        """The mines when the variables have these values."""
        mines = self.board.cells == FLAG
        mines.ravel()[self.covered] = values[self.literals >> 1] != (self.literals & 1)
        return mines

    def equations(self) -> list[Equation]:
        """The distinct equations, for work that is not done on arrays."""
        starts = self.matrix.indptr.tolist()
        variables, factors = self.matrix.indices.tolist(), self.matrix.data.tolist()
        return list(
            dict.fromkeys(
                (tuple(variables[start:end]), tuple(factors[start:end]), target)
                for start, end, target in zip(starts, starts[1:], self.targets.tolist(), strict=False)
            )
        )


def cell_literal(board: Board, covered: Ints, literals: Ints, cell: Cell) -> int:
    """A covered cell's entry in `literals`; 1 for a flag and 0 for an open cell."""
    if board[cell] != COVERED:
        return int(board[cell] == FLAG)
    return int(literals[covered.searchsorted(cell[1] * board.width + cell[0])])


def presolve(board: Board, assumptions: Mapping[Cell, bool] | None = None) -> Presolved:
    """Simplify a position's numbers, given that some cells are mines or safe. The counter is not used."""
    covered = np.flatnonzero(board.cells == COVERED)
    count = len(covered) + 1
    literals = np.arange(2, 2 * count, 2, dtype=np.int32)
    blocks = list(_clue_blocks(board, covered))
    given = [(cell_literal(board, covered, literals, at), mine) for at, mine in (assumptions or {}).items()]
    ties = [np.array(given, np.int32).reshape(-1, 2).T]
    progress = Progress("merging tied cells")
    slow_rounds = 0
    while slow_rounds < _SLOW_ROUNDS:
        ties += [_ties(block) for block in blocks]
        if not any(pairs.size for pairs in ties):
            break
        renaming, consistent = merge_tied_literals(np.concatenate(ties, axis=1), count)
        if not consistent:
            return _finished(board, covered, literals, blocks, count, consistent=False)
        ties, before, count = [], count, int(renaming.max() >> 1) + 1
        literals = renaming[literals >> 1] ^ (literals & 1)
        blocks = _substituted(blocks, renaming, count)
        entries = sum(block.matrix.nnz for block in blocks)
        slow_rounds += (before - count) * _ENTRIES_WORTH_A_VARIABLE < entries or before - count < 10
        progress.update(f"{count - 1:,} classes left")
    return _finished(board, covered, literals, blocks, count, consistent=True)


def clue_equations(board: Board) -> Presolved:
    """The equations as the numbers give them: variable v is the v-th covered cell."""
    covered = np.flatnonzero(board.cells == COVERED)
    count = len(covered) + 1
    literals = np.arange(2, 2 * count, 2, dtype=np.int32)
    return _finished(board, covered, literals, list(_clue_blocks(board, covered)), count, consistent=True)


def _clue_blocks(board: Board, covered: Ints) -> Iterator[_Block]:
    """An equation for each number that touches a covered cell or disagrees with its flags."""
    from scipy.sparse import csr_array

    grid, (height, width) = board.grid, board.cells.shape
    flags = neighbour_counts(grid, board.cells == FLAG)
    wanted = neighbour_counts(grid, board.cells == COVERED) > 0
    wanted |= flags != board.cells
    wanted &= board.cells < COVERED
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
        yield _Block(matrix, targets, clues.astype(np.int32))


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
        results.append(_Block(matrix[kept], targets[kept], block.clues[kept]))
        if len(results) > 1 and results[-2].matrix.nnz + results[-1].matrix.nnz < _BAND_CELLS:
            results[-2:] = [_joined(results[-2:])]
    return results


def _joined(blocks: list[_Block]) -> _Block:
    from scipy.sparse import vstack

    matrices, targets, clues = zip(*blocks, strict=True)
    return _Block(vstack(matrices, format="csr"), np.concatenate(targets), np.concatenate(clues))


def _finished(
    board: Board, covered: Ints, literals: Ints, blocks: list[_Block], count: int, *, consistent: bool
) -> Presolved:
    """Complement the variables whose truth would lower the number of mines, and gather the blocks."""
    cells = np.bincount(literals, minlength=2 * count)
    weights = cells[::2] - cells[1::2]
    weights[0] = 0
    renaming = 2 * np.arange(count, dtype=np.int32) + (weights < 0)
    literals = renaming[literals >> 1] ^ (literals & 1)
    block = _joined(_substituted(blocks, renaming, count))
    block.matrix.sort_indices()
    base = int(np.count_nonzero(board.cells == FLAG) + np.count_nonzero(literals & 1))
    return Presolved(board, consistent, covered, literals, *block, np.abs(weights), base)
