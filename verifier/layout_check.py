"""Checking a layout against any position: the easy half of Minesweeper's place in NP."""

import numpy as np

from minesmith.grids.board import Board, layout_fault
from minesmith.grids.rule import Mask
from minesmith.support.text import counted
from minesmith.verifier.report import Check, Report
from minesmith.verifier.wording import rule_name


def verify_layout(board: Board, layout: Mask) -> Report:
    """Whether these mines, `layout[y, x]`, agree with every number, every flag, the rule and the total.

    >>> from minesmith.grids.board_file import parse_board
    >>> verify_layout(parse_board("3x1x1\\nH1H"), np.array([[True, False, True]])).statement
    'The layout does not fit the board: it disagrees with the number at 1,0.'
    """
    layout = np.asarray(layout, np.bool_)
    fault = layout_fault(board, layout)
    total = "" if board.mines is None else ", and with the total"
    mines = counted(int(np.count_nonzero(layout)), "mine")
    rule = "" if board.rule.is_plain else f"under the rule {rule_name(board.rule)} "
    agreement = f"it has {mines}, and {rule}agrees with every number and flag{total}"
    check = Check("layout", fault is None, "counting each cell's neighbours", fault or agreement)
    return Report(f"The layout {'fits' if check.ok else 'does not fit'} the board: {check.detail}.", (check,))
