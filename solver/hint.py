"""The next move, with the simplest proof that it is right."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from minesmith.grids.board import COVERED, FLAG, Board, cells_of, neighbour_counts
from minesmith.grids.tiling import Cell
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget
from minesmith.solver.clash import cell_list, clashing_numbers
from minesmith.solver.deduce.bitboard import members
from minesmith.solver.deduce.cropping import overlapping_parts
from minesmith.solver.deduce.knowledge import Knowledge
from minesmith.solver.deduce.rules import Proof, pair_proofs, single_proofs, total_proofs
from minesmith.solver.layouts import find_layout
from minesmith.solver.solve import SMALL_BOARD, solve
from minesmith.support.errors import LimitError


@dataclass(frozen=True)
class Hint:
    """A move and its reason.

    `action` is "open", "flag" or "guess", and `probability` is the cell's chance of being a mine.
    `rule` is "single", "subset", "overlap", "total", "enumeration" or "lowest-risk".
    `numbers` are the open cells that the proof rests on.
    """

    cell: Cell
    action: str
    rule: str
    probability: Fraction
    numbers: tuple[Cell, ...]
    reason: str


def hint(board: Board, *, seconds: float | None = SECONDS, megabytes: int = MEGABYTES) -> Hint | None:
    """The move with the simplest proof, or else the safest guess. None with no layout or no covered cell.

    >>> from minesmith.grids.board_file import parse_board
    >>> move = hint(parse_board("5x2\\nHHHHH\\n11211"))
    >>> move.action, move.cell, move.rule
    ('open', (2, 0), 'subset')
    """
    if not (board.cells == COVERED).any():
        return None
    proved = _by_rule(board, Budget(seconds, megabytes))
    if proved is not None:
        return proved if find_layout(board, seconds=seconds, megabytes=megabytes) is not None else None
    probabilities = solve(board, seconds=seconds, megabytes=megabytes).probabilities
    if not probabilities:
        return None
    odds = dict(probabilities.items())
    if certain := {cell: bool(chance) for cell, chance in odds.items() if chance.denominator == 1}:
        return _by_enumeration(board, certain, seconds, megabytes)
    # Equal cells share one Fraction, and comparing long ones is slow.
    lowest = min({id(chance): chance for chance in odds.values()}.values())
    cell = next(cell for cell, chance in odds.items() if chance == lowest)
    return Hint(
        cell, "guess", "lowest-risk", lowest, (), "no cell is certain, and none is safer than this one"
    )


def _by_rule(board: Board, budget: Budget) -> Hint | None:
    """The move that the simplest rule proves. Within a rule safe cells come first, in reading order."""
    order = ("single", "subset", "overlap", "total")
    best = None
    for origin, known, proof in _proofs(board, budget):
        x, y = known.area.cell(next(members(proof.safe or proof.mines)))
        rank = (order.index(proof.rule), not proof.safe, origin[1] + y, origin[0] + x)
        if best is None or rank < best[0]:
            best = rank, origin, known, proof
    if best is None:
        return None
    (_, mine, y, x), (left, top), known, proof = best
    numbers = [(left + column, top + row) for column, row in map(known.area.cell, proof.numbers)]
    return _certain((x, y), mine, proof.rule, numbers, _reason(board, proof.rule, numbers, mine))


def _proofs(board: Board, budget: Budget) -> Iterator[tuple[Cell, Knowledge, Proof]]:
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


def _reason(board: Board, rule: str, numbers: list[Cell], mine: bool) -> str:
    names = [f"the {board[cell]} at {cell_list([cell])}" for cell in numbers]
    if rule == "single":
        return f"{names[0]} needs all its covered neighbours" if mine else f"{names[0]} has all its mines"
    if rule == "total":
        kind = "safe cell" if mine else "mine"
        if not numbers:
            return f"by the mine total, no {kind} is left"
        return f"by the mine total, every {kind} that is left touches {' or '.join(names)}"
    more, fewer = names
    if mine:
        return f"{more} needs more mines than {fewer}: one for each covered cell that only it touches"
    return f"{more} puts all the mines that {fewer} needs on cells that they share"


def _by_enumeration(
    board: Board, certain: Mapping[Cell, bool], seconds: float | None, megabytes: int
) -> Hint:
    """A cell that the numbers settle alone, if there is one; otherwise one that needs the total too."""
    try:
        alone = dict(
            solve(replace(board, mines=None), seconds=seconds, megabytes=megabytes).probabilities.items()
        )
        settled = [cell for cell in certain if alone[cell].denominator == 1]
    except LimitError:
        settled = []
    cell = min(settled or certain, key=certain.__getitem__)
    state = "a mine" if certain[cell] else "safe"
    numbers = list(clashing_numbers(board, {cell: not certain[cell]})) if settled else []
    if numbers:
        reason = f"it is {state} in every way to satisfy the numbers at {cell_list(numbers)}"
    else:
        numbers = cells_of(
            (board.cells < COVERED) & (neighbour_counts(board.grid, board.cells == COVERED) > 0)
        )
        reason = (
            f"it is {state} in every way to satisfy the numbers{'' if settled else ' and the mine total'}"
        )
    return _certain(cell, certain[cell], "enumeration", numbers, reason)


def _certain(cell: Cell, mine: bool, rule: str, numbers: list[Cell], reason: str) -> Hint:
    return Hint(cell, "flag" if mine else "open", rule, Fraction(mine), tuple(numbers), reason)
