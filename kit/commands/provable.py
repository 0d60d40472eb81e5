"""`minesmith provable`."""

import argparse

from minesmith.commands.board_input import add_board, board_from
from minesmith.commands.common import Outcome
from minesmith.commands.solver_options import add_seconds
from minesmith.commands.solver_text import cell_names, no_layout
from minesmith.solver.provable import provable
from minesmith.support.text import counted

_CELLS_LISTED = 200


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith generate -o game.mine\n  minesmith provable game.mine"
    add_board(parser)
    add_seconds(parser)


def run(args: argparse.Namespace) -> Outcome:
    board = board_from(args)
    found = provable(board, seconds=args.seconds)
    if found is None:
        return no_layout(board, {"consistent": False, "safe": [], "mines": []}, {"seconds": args.seconds})
    lines = [
        f"{counted(len(cells), noun)}: {cell_names(cells, _CELLS_LISTED)}"
        for noun, cells in (("provably safe cell", found.safe), ("provable mine", found.mines))
        if cells
    ]
    data = {"consistent": True, "safe": found.safe, "mines": found.mines}
    return Outcome(data, "\n".join(lines) or "no covered cell is provable")
