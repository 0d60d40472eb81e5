"""Every flag follows from the numbers."""

import numpy as np

from minesmith.grids.board import COVERED, FLAG, Board
from minesmith.solver.unfold.clues import Clues, Places, batches, distinct
from minesmith.support.progress import Progress
from minesmith.support.text import counted, listed
from minesmith.verifier.lemmas import StrayLayout, prove
from minesmith.verifier.report import Refusal
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.wording import at

_MINES_SHOWN = 24


def check_evidence(board: Board, sat_time: SatTime) -> str:
    clues, progress = Clues(board, board.cells < COVERED), Progress("proving flags")
    flags = np.flatnonzero(clues.cells == FLAG)
    for batch in batches(flags):
        near = clues.around(batch).ravel()
        _follow(clues, distinct(near[clues.speaks(near)]))
        progress.update("by the simple rules")
    for alike in _by_surroundings(clues, flags[~clues.known[flags]]):
        while (alike := alike[~clues.known[alike]]).size:
            flag = int(alike[0])
            proof = prove(clues, flag, [flag], [[1]], sat_time)
            if isinstance(proof, StrayLayout):
                mines = listed(at(clues.cell(place)) for place in proof.mines[:_MINES_SHOWN])
                detail = (
                    f"the numbers round this flag also hold with no mine under it (nearest mines: {mines})"
                )
                raise Refusal(detail, clues.cell(flag))
            _follow(clues, clues.settle(alike[proof.applies(clues, alike)]))
            progress.update(f"by SAT, near {at(clues.cell(flag))}")
    return f"the numbers force {counted(len(flags), 'flag')}"


def _follow(clues: Clues, changed: Places) -> None:
    while changed.size:
        changed = clues.settle(clues.consequences(changed))


def _by_surroundings(clues: Clues, flags: Places) -> list[Places]:
    """Flags in groups, within which a lemma has a fair chance to apply again."""
    keys = np.zeros(len(flags), np.int64)
    weights = 4 ** np.arange(len(clues.bits))
    for batch in batches(np.arange(len(flags))):
        keys[batch] = (np.maximum(clues.cells[clues.around(flags[batch])], COVERED - 1) % 4) @ weights
    order = keys.argsort(kind="stable")
    return np.split(flags[order], np.flatnonzero(np.diff(keys[order])) + 1)
