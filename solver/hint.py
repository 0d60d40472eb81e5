"""The next move, with the simplest proof that it is right."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isqrt

import numpy as np

from minesmith.grids.board import Board, first_cell
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED, FLAG
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget, NoLayout, TooWide
from minesmith.solver.count.frontier import frontier_tally
from minesmith.solver.count.presolve import presolve
from minesmith.solver.count.sums import speaking_cells
from minesmith.solver.deduce import wording
from minesmith.solver.deduce.statements import (
    MOST_CELLS,
    Refuter,
    Statement,
    Verdicts,
    are_nested,
    forced,
    forced_together,
    overlapping,
    statements,
)
from minesmith.solver.layouts import some_layout
from minesmith.solver.provable import certain_cells
from minesmith.solver.solve import SMALL_BOARD, count, suits_frontier
from minesmith.support import sat
from minesmith.support.errors import LimitError

_SIMPLEST_FIRST = ("single", "pattern", "subset", "overlap", "pair", "total")
# So many certain cells are tried, for the one with the shortest proof.
_CANDIDATES = 24
# With more covered cells than this, a SAT solver is slow to find which clues the mine total needs.
_MOST_CELLS_COUNTED = 40

# A rule of deduction, the statements that it uses, and what they prove.
_Proof = tuple[str, Sequence[Statement], Verdicts]


@dataclass(frozen=True)
class Hint:
    """A move and its reason.

    `action` is "open", "flag" or "guess", and `probability` is the cell's chance of being a mine.
    `rule` is "single", "pattern", "subset", "overlap", "pair", "total", "enumeration" or "lowest-risk".
    The proof rests on the open cells `numbers`, and on what the rule forbids on each of `patterns`.
    """

    cell: Cell
    action: str
    rule: str
    probability: Fraction
    numbers: tuple[Cell, ...]
    reason: str
    patterns: tuple[tuple[Cell, ...], ...] = ()


def hint(board: Board, *, seconds: float | None = SECONDS, megabytes: int = MEGABYTES) -> Hint | None:
    """The move with the simplest proof, or else the safest guess. None with no layout or no covered cell.

    >>> from minesmith.grids.board_file import parse_board
    >>> move = hint(parse_board("5x2\\nHHHHH\\n11211"))
    >>> move.action, move.cell, move.rule
    ('open', (2, 0), 'subset')
    """
    with contextlib.suppress(NoLayout):
        if (board.cells == COVERED).any():
            return _move(board, Budget(seconds, megabytes))
    return None


def _move(board: Board, budget: Budget) -> Hint | None:
    # On a large board only the statements near a certain cell are worth reading.
    is_large = np.count_nonzero(board.cells == COVERED) > MOST_CELLS
    if is_large:
        presolved = presolve(board)
        every = _statements_near(board, presolved.cells(presolved.literals < 2))
    else:
        every = statements(board)
    if move := _simplest(board, every, budget):
        return move if _has_layout(board, budget) else None
    certain = certain_cells(board, budget)
    if not certain:
        return _safest_guess(board, budget)
    if is_large:
        move = _simplest(board, _statements_near(board, list(certain)), budget)
    return move or _by_enumeration(board, certain, budget)


def _has_layout(board: Board, budget: Budget) -> bool:
    if suits_frontier(board):
        # Counting is quicker here than starting a SAT solver.
        with contextlib.suppress(TooWide):
            return frontier_tally(board, {}).layouts > 0
    return some_layout(board, {}, budget) is not None


def _statements_near(board: Board, cells: Sequence[Cell]) -> list[Statement]:
    """Those that read one of the cells, and those that overlap these."""
    near = np.zeros(board.cells.shape, bool)
    near[[y for _, y in cells], [x for x, _ in cells]] = True
    for _ in range(3):
        near = speaking_cells(board, near)
    return statements(board, near)


def _simplest(board: Board, every: list[Statement], budget: Budget) -> Hint | None:
    """The simplest move that follows from one statement, from two, or from the total."""
    proofs = list(_single_proofs(every))
    proofs = proofs or list(_pair_proofs(board, every, budget)) or list(_total_proofs(board, every))
    if not proofs:
        return None
    best = min(proofs, key=_rank)
    rule, used, _ = best
    _, mine, y, x = _rank(best)
    cell = x, y
    if rule in ("pattern", "pair") or not board.rule.counts_neighbours:
        return _proved(cell, mine, rule, used, wording.argument(board, cell, mine, used))
    if rule != "total":
        # The number that needs more mines comes first.
        used = sorted(used, key=lambda one: (cell in one.constraint.cells) != mine)
    return _proved(cell, mine, rule, used, wording.by_counts(board, rule, mine, used))


def _rank(proof: _Proof) -> tuple[int, bool, int, int]:
    """A proof's rule and the first cell that it settles. Safe cells come first, in reading order."""
    rule, _, verdicts = proof
    return _SIMPLEST_FIRST.index(rule), *min((mine, y, x) for (x, y), mine in verdicts.items())


def _single_proofs(every: list[Statement]) -> Iterator[_Proof]:
    for one in every:
        if verdicts := forced(one.constraint):
            yield "single" if one.is_clue else "pattern", [one], verdicts


def _pair_proofs(board: Board, every: list[Statement], budget: Budget) -> Iterator[_Proof]:
    for pair in budget.ticking(overlapping(every, every), "looking for a simple proof"):
        if verdicts := forced_together(*pair):
            by_counts = board.rule.counts_neighbours and all(one.is_clue for one in pair)
            count_rule = "subset" if are_nested(*pair) else "overlap"
            yield count_rule if by_counts else "pair", pair, verdicts


def _total_proofs(board: Board, every: list[Statement]) -> Iterator[_Proof]:
    """Proofs that plain numbers which share no cell account for all the mines, or all the safe cells."""
    if board.mines is None or not board.rule.counts_neighbours:
        return
    clues = [one for one in every if one.is_clue and one.constraint.allowed]
    mines = {one: one.constraint.patterns[0].bit_count() for one in clues}
    by_mines = sorted(clues, key=lambda one: (-mines[one], len(one.constraint.cells)))
    by_safe = sorted(clues, key=lambda one: (mines[one] - len(one.constraint.cells), mines[one]))
    for order in ([], by_mines, by_safe):
        rest, used = board.cells == COVERED, set()
        left = board.mines - np.count_nonzero(board.cells == FLAG)
        for clue in order:
            xs, ys = zip(*clue.constraint.cells, strict=True)
            if rest[ys, xs].all():
                rest[ys, xs] = False
                left -= mines[clue]
                used.add(clue)
        if rest.any() and left in (0, np.count_nonzero(rest)):
            yield "total", [one for one in clues if one in used], {first_cell(rest): bool(left)}


def _by_enumeration(board: Board, certain: Verdicts, budget: Budget) -> Hint:
    """Of the cells that need no mine total, one with a short proof; or else one that needs it."""
    settled = None
    with contextlib.suppress(LimitError):
        settled = certain if board.mines is None else certain_cells(replace(board, mines=None), budget)
    verdicts = settled or certain
    cells = sorted(verdicts, key=verdicts.__getitem__)
    covered = np.count_nonzero(board.cells == COVERED)
    searched = np.full(board.cells.shape, covered <= MOST_CELLS)
    surroundings = Rectangle.around(cells[:1]).grown(isqrt(MOST_CELLS) // 2 - 1)
    searched[surroundings.within(board.bounds).slices] = True
    every = statements(board, searched)
    proofs = {}
    if settled or covered <= _MOST_CELLS_COUNTED:
        with sat.new_solver() as solver:
            search = Refuter(solver, every, budget)
            if not settled:
                search.require_total(board)
            for cell in cells[: _CANDIDATES if settled and covered <= SMALL_BOARD else 1]:
                if (used := search.statements_against({cell: not verdicts[cell]})) is not None:
                    proofs[cell] = used
    cell = min(proofs, key=lambda cell: len(proofs[cell]), default=cells[0])
    mine = verdicts[cell]
    used = proofs.get(cell, every if covered <= MOST_CELLS else [])
    if settled and proofs:
        reason = wording.argument(board, cell, mine, used)
    else:
        grounds = wording.named(board, used) if proofs else wording.givens(board)
        total = "" if settled else "the mine total"
        reason = wording.in_every_way(mine, " and ".join(filter(None, [grounds, total])))
    return _proved(cell, mine, "enumeration", used, reason)


def _safest_guess(board: Board, budget: Budget) -> Hint:
    odds = count(board, budget, {})
    # Comparing weights spares reducing a fraction for each cell.
    literals, firsts = np.unique(odds.literals, return_index=True)
    _, first = min(zip(map(odds.weight, literals.tolist()), firsts, strict=True))
    (cell,) = odds.cells(np.array([first]))
    reason = "no cell is certain, and none is safer than this one"
    return Hint(cell, "guess", "lowest-risk", odds[cell], (), reason)


def _proved(cell: Cell, mine: bool, rule: str, used: Sequence[Statement], reason: str) -> Hint:
    numbers, patterns = wording.clue_cells(used), wording.pattern_cells(used)
    return Hint(cell, "flag" if mine else "open", rule, Fraction(mine), numbers, reason, patterns)
