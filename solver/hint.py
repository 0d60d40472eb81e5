"""The next move, with the simplest proof that it is right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget
from minesmith.solver.deduce.bitboard import members
from minesmith.solver.deduce.cropping import overlapping_parts
from minesmith.solver.deduce.knowledge import Knowledge
from minesmith.solver.deduce.refutation import MOST_CELLS, refuter, surroundings
from minesmith.solver.deduce.rules import Proof, pair_proofs, single_proofs, total_proofs
from minesmith.solver.deduce.statements import (
    Statement,
    Verdicts,
    forced,
    forced_together,
    overlapping,
    statements,
)
from minesmith.solver.deduce.wording import (
    argument,
    clue_cells,
    clue_name,
    givens,
    in_every_way,
    named,
    pattern_cells,
)
from minesmith.solver.layouts import some_layout
from minesmith.solver.provable import certain_among, certain_cells
from minesmith.solver.solve import SMALL_BOARD, chances
from minesmith.support.errors import LimitError

_SIMPLEST_FIRST = ("single", "pattern", "subset", "overlap", "pair", "total")
# So many certain cells are tried, for the one with the shortest proof.
_CANDIDATES = 24
# With more covered cells than this, a SAT solver is slow to find which clues the mine total needs.
_MOST_CELLS_COUNTED = 40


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
    if not (board.cells == COVERED).any():
        return None
    budget = Budget(seconds, megabytes)
    simple = [move for move in (_by_counts(board, budget), _by_tables(board, budget)) if move]
    if simple:
        best = min(simple, key=lambda move: _rank(move.rule, move.cell, move.action == "flag"))
        return best if some_layout(board, {}, budget) is not None else None
    # Under other rules counting can cost far more than proving, so it waits until a guess is needed.
    certain = {} if board.rule.is_plain else certain_cells(board, budget)
    if certain == {} and (odds := chances(board, budget)) is not None:
        certain = certain_among(odds)
        if not certain:
            return _safest_guess(dict(odds.items()))
    return _by_enumeration(board, certain, budget) if certain else None


def _rank(rule: str, cell: Cell, mine: bool) -> tuple[int, bool, int, int]:
    """Within a rule safe cells come first, in reading order."""
    return _SIMPLEST_FIRST.index(rule), mine, cell[1], cell[0]


def _by_counts(board: Board, budget: Budget) -> Hint | None:
    """The simplest move that follows from the ways in which people combine plain numbers."""
    best = None
    for (left, top), known, proof in _count_proofs(board, budget) if board.rule.counts_neighbours else ():
        x, y = known.area.cell(next(members(proof.safe or proof.mines)))
        rank = _rank(proof.rule, (left + x, top + y), not proof.safe)
        if best is None or rank < best[0]:
            best = rank, (left, top), known, proof
    if best is None:
        return None
    (_, mine, y, x), (left, top), known, proof = best
    numbers = tuple((left + column, top + row) for column, row in map(known.area.cell, proof.numbers))
    reason = _count_reason(proof.rule, [clue_name(board, cell) for cell in numbers], mine)
    return Hint((x, y), _action(mine), proof.rule, Fraction(mine), numbers, reason)


def _count_proofs(board: Board, budget: Budget) -> Iterator[tuple[Cell, Knowledge, Proof]]:
    # Sets of cells are only quick on a small board, so a large one is searched piece by piece.
    for origin, known in overlapping_parts(board):
        budget.tick("looking for a simple proof")
        clues = known.clues()
        for proof in (*single_proofs(clues), *pair_proofs(known, clues)):
            yield origin, known, proof
    flags, covered = (np.count_nonzero(board.cells == kind) for kind in (FLAG, COVERED))
    if covered <= SMALL_BOARD or board.mines in (flags, flags + covered):
        known = Knowledge.of(board)
        for proof in total_proofs(known, known.clues() if covered <= SMALL_BOARD else {}):
            yield (0, 0), known, proof


def _count_reason(rule: str, names: list[str], mine: bool) -> str:
    if rule == "single":
        return f"{names[0]} needs all its covered neighbours" if mine else f"{names[0]} has all its mines"
    if rule == "total":
        kind = "safe cell" if mine else "mine"
        if not names:
            return f"by the mine total, no {kind} is left"
        return f"by the mine total, every {kind} that is left touches {' or '.join(names)}"
    more, fewer = names
    if mine:
        return f"{more} needs more mines than {fewer}: one for each covered cell that only it touches"
    return f"{more} puts all the mines that {fewer} needs on cells that they share"


def _by_tables(board: Board, budget: Budget) -> Hint | None:
    """The simplest move that follows from one or two statements. A plain board has only counts."""
    if board.rule.is_plain or np.count_nonzero(board.cells == COVERED) > MOST_CELLS:
        return None
    every = statements(board)
    proofs = [("single" if one.is_clue else "pattern", [one], forced(one.constraint)) for one in every]
    if not any(verdicts for _, _, verdicts in proofs):
        pairs = budget.ticking(list(overlapping(every, every)), "looking for a simple proof")
        proofs = [
            ("pair", [one, other], forced_together(one.constraint, other.constraint)) for one, other in pairs
        ]
    moves = [(rule, cell, mine, used) for rule, used, verdicts in proofs for cell, mine in verdicts.items()]
    if not moves:
        return None
    rule, cell, mine, used = min(moves, key=lambda move: _rank(*move[:3]))
    return _proved(cell, mine, rule, used, argument(board, cell, mine, used))


def _by_enumeration(board: Board, certain: Verdicts, budget: Budget) -> Hint:
    """Of the cells that need no mine total, one with a short proof; or else one that needs it."""
    try:
        settled = certain if board.mines is None else certain_cells(replace(board, mines=None), budget)
    except LimitError:
        settled = None
    verdicts = settled or certain
    cells = sorted(verdicts, key=verdicts.__getitem__)
    covered = np.count_nonzero(board.cells == COVERED)
    every = statements(board, surroundings(board, cells[0]) if covered > MOST_CELLS else None)
    tried = cells[: _CANDIDATES if settled and covered <= SMALL_BOARD else 1]
    proofs = {}
    if settled or covered <= _MOST_CELLS_COUNTED:
        with refuter(every, budget) as search:
            if not settled:
                search.require_total(board)
            found = {cell: search.statements_against({cell: not verdicts[cell]}) for cell in tried}
        proofs = {cell: used for cell, used in found.items() if used is not None}
    cell = min(proofs, key=lambda cell: len(proofs[cell]), default=cells[0])
    mine, used = verdicts[cell], proofs.get(cell, every if covered <= MOST_CELLS else [])
    if settled and proofs:
        return _proved(cell, mine, "enumeration", used, argument(board, cell, mine, used))
    grounds = [named(board, used) if proofs else givens(board), "" if settled else "the mine total"]
    return _proved(cell, mine, "enumeration", used, in_every_way(mine, " and ".join(filter(None, grounds))))


def _safest_guess(odds: dict[Cell, Fraction]) -> Hint:
    # Equal cells share one Fraction, and comparing long ones is slow.
    lowest = min({id(chance): chance for chance in odds.values()}.values())
    cell = next(cell for cell, chance in odds.items() if chance == lowest)
    return Hint(
        cell, "guess", "lowest-risk", lowest, (), "no cell is certain, and none is safer than this one"
    )


def _proved(cell: Cell, mine: bool, rule: str, used: Sequence[Statement], reason: str) -> Hint:
    return Hint(cell, _action(mine), rule, Fraction(mine), clue_cells(used), reason, pattern_cells(used))


def _action(mine: bool) -> str:
    return "flag" if mine else "open"
