"""`minesmith hint`."""

import argparse

from minesmith.commands.board_input import add_board, board_from
from minesmith.commands.common import Outcome
from minesmith.commands.solver_options import add_budget, budget_from
from minesmith.commands.solver_text import cell_name, no_layout
from minesmith.grids.rule import COVERED
from minesmith.solver.hint import hint
from minesmith.solver.layouts import find_layout
from minesmith.support.exact import chance_text, exact_text

_NO_MOVE = {"cell": None, "action": None, "rule": None, "probability": None}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith generate -o game.mine\n  minesmith hint game.mine"
    add_board(parser)
    add_budget(parser)


def run(args: argparse.Namespace) -> Outcome:
    board, limits = board_from(args), budget_from(args)
    move = hint(board, **limits)
    if move is None:
        if COVERED in board.cells or find_layout(board, **limits) is None:
            return no_layout(board, _NO_MOVE, limits)
        return Outcome(_NO_MOVE, "no move: no cell is covered")
    data = {
        "cell": move.cell,
        "action": move.action,
        "rule": move.rule,
        "probability": exact_text(move.probability),
        "numbers": move.numbers,
        "patterns": move.patterns,
        "reason": move.reason,
    }
    risk = f"; its chance of a mine is {chance_text(move.probability)}" if move.action == "guess" else ""
    lines = [f"{move.action} {cell_name(move.cell)} ({move.rule}): {move.reason}{risk}"]
    if not board.rule.is_plain:
        lines.append(f"{board.rule.name}: {board.rule.description}")
    return Outcome(data, "\n".join(lines))
