"""Playing a game by logic alone, at several strengths."""

from dataclasses import replace

from minesmith.solver.budget import TooWide
from minesmith.solver.count.frontier import count_frontier
from minesmith.solver.deduce.bitboard import BitGrid
from minesmith.solver.deduce.knowledge import Knowledge
from minesmith.solver.deduce.rules import pair_proofs
from minesmith.solver.solve import solve
from minesmith.support.errors import InputError, LimitError

# Each strength proves all that those before it do.
LOGICS = {
    "single": "one number at a time",
    "subset": "two numbers, if one touches all the covered cells that the other does",
    "pair": "any two numbers",
    "frontier": "all the numbers together",
    "full": "all the numbers and the mine total",
}
_ORDER = list(LOGICS)
MOST_CELLS = 1 << 16


def strength(logic: str) -> int:
    if logic not in LOGICS:
        raise InputError(f"unknown logic {logic!r}: choose from {', '.join(LOGICS)}")
    return _ORDER.index(logic)


def check_playable(cells: int) -> None:
    if cells > MOST_CELLS:
        raise LimitError(f"games are played by logic on at most {MOST_CELLS:,} cells")


def first_position(area: BitGrid, layout: int, click: int) -> Knowledge:
    """What is known once a safe cell is open."""
    return Knowledge(
        area, area.counts(layout), 1 << click, 0, area.everything ^ 1 << click, layout.bit_count()
    )


def play_out(known: Knowledge, strongest: int) -> int | None:
    """Open cells as they are proved safe. Returns the weakest strength that wins, or None on getting stuck.

    Knowing more never spoils a proof, so trying the weakest rule first finds the weakest that is enough.
    """
    assert known.total is not None
    needed = 0
    while known.area.everything.bit_count() - known.opened.bit_count() > known.total:
        for level in range(strongest + 1):
            safe, mines = _proved(known, _ORDER[level])
            if safe or mines:
                break
        else:
            return None
        needed = max(needed, level)
        known.settle(safe, mines)
        known.opened |= safe
    return needed


def _proved(known: Knowledge, logic: str) -> tuple[int, int]:
    """The cells that one strength shows to be safe, and to be mines."""
    if logic == "single":
        return known.forced()
    safe = mines = 0
    if logic in ("subset", "pair"):
        for proof in pair_proofs(known, known.clues()):
            if logic in ("pair", proof.rule):
                safe, mines = safe | proof.safe, mines | proof.mines
        return safe, mines
    total = known.total if logic == "full" else None
    try:
        layouts, groups = count_frontier(known, total)
    except TooWide:
        odds = solve(replace(known.board(), mines=total)).probabilities.items()
        layouts, groups = 1, [(1 << known.area.index(cell), int(p)) for cell, p in odds if p.denominator == 1]
    return sum(c for c, mined in groups if not mined), sum(c for c, mined in groups if mined == layouts)
