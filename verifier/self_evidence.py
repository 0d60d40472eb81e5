"""Every flag follows from the clues and the bans."""

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import cell_name
from minesmith.grids.rule import COVERED, FLAG
from minesmith.solver.unfold.clues import Places, batches
from minesmith.support.progress import Progress
from minesmith.support.text import counted, listed
from minesmith.verifier.conditions import Conditions
from minesmith.verifier.lemmas import StrayLayout, lemmas
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.wording import Refusal

_MINES_SHOWN = 24


def check_evidence(board: Board, sat_time: SatTime) -> str:
    conditions, progress = Conditions(board, board.cells >= COVERED), Progress("proving flags")
    flags = np.flatnonzero(conditions.cells == FLAG)
    _follow(conditions, flags, progress)
    for alike in _by_surroundings(conditions, flags[conditions.unknown[flags]]):
        alike = alike[conditions.unknown[alike]]
        # These are proved without each other. If one helped the next, no lemma would fit a second time.
        try:
            for proved, _ in lemmas(conditions, alike, np.array([0]), [[1]], sat_time):
                progress.update(f"by SAT, near {cell_name(conditions.cell(alike[proved[0]]))}")
        except StrayLayout as stray:
            mines = listed(cell_name(conditions.cell(place)) for place in stray.mines[:_MINES_SHOWN])
            detail = f"the numbers round this flag also hold with no mine under it (nearest mines: {mines})"
            raise Refusal(detail, conditions.cell(stray.anchor)) from None
        conditions.unknown[alike] = False
        _follow(conditions, alike, progress)
    bans = " and the forbidden patterns" if board.rule.forbids else ""
    return f"the numbers{bans} force {counted(len(flags), 'flag')}"


def _follow(conditions: Conditions, places: Places, progress: Progress) -> None:
    """Take as known each flag that one condition forces, starting from the conditions near these places."""
    while places.size:
        found = []
        for batch in batches(places):
            mines = conditions.forced(conditions.keys_at(conditions.grown(batch)), 1)
            found.append(mines[conditions.cells[mines] == FLAG])
            conditions.unknown[found[-1]] = False
            progress.update("by single conditions")
        places = np.concatenate(found)


def _by_surroundings(conditions: Conditions, flags: Places) -> list[Places]:
    """Flags in groups, within which a lemma has a fair chance to apply again."""
    keys = np.zeros(len(flags), np.int64)
    for batch in batches(np.arange(len(flags))):
        states = np.maximum(conditions.cells[conditions.around(flags[batch])], COVERED - 1) % 4
        # A key may overflow, which only puts two groups together.
        keys[batch] = states @ 5 ** np.arange(states.shape[1])
    order = keys.argsort(kind="stable")
    return np.split(flags[order], np.flatnonzero(np.diff(keys[order])) + 1)
