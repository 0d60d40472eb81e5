"""`minesmith open`."""

import argparse

import numpy as np

from minesmith.commands.board_input import add_board, add_layout, board_from, layout_from
from minesmith.commands.common import Outcome, cell_argument
from minesmith.commands.solver_text import cell_name
from minesmith.grids.board_file import board_bytes, write_board
from minesmith.grids.rule import COVERED
from minesmith.solver.games.moves import flag_cell, open_cell
from minesmith.support.inputs import allow_update
from minesmith.support.text import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "example:\n"
        "  minesmith generate -o game.mine\n"
        "  minesmith open game.mine 0,0 --layout game.layout -o next.mine"
    )
    add_board(parser)
    parser.add_argument("cell", type=cell_argument, metavar="X,Y", help="the cell to open")
    add_layout(parser)
    parser.add_argument("--flag", action="store_true", help="flag the cell instead")
    parser.add_argument("-o", "--output", metavar="FILE", help="the new position (default: standard output)")


def run(args: argparse.Namespace) -> Outcome:
    board, (x, y) = board_from(args), args.cell
    allow_update(args.board)
    layout = layout_from(args, board)
    is_mine = board[args.cell] >= COVERED and bool(layout[y, x])
    data = {"cell": args.cell, "mine": is_mine, "opened": 0, "won": False}
    if is_mine != args.flag:
        return Outcome(data, f"{cell_name(args.cell)} is {'not ' if args.flag else ''}a mine", 1)
    after = (flag_cell if args.flag else open_cell)(board, args.cell, layout)
    data["opened"] = opened = int(np.count_nonzero((after.cells < COVERED) & (board.cells == COVERED)))
    data["won"] = bool((layout | (after.cells < COVERED)).all())
    if not args.output:
        text = board_bytes(after).decode()
        return Outcome(data | {"board": text}, text)
    write_board(after, args.output)
    done = "flagged 1 cell" if args.flag else f"opened {counted(opened, 'cell')}"
    return Outcome(data, f"{done}{'; the game is won' if data['won'] else ''}; wrote {args.output}")
