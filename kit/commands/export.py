"""`minesmith export`."""

import argparse
from typing import Any

from minesmith.commands.board_input import add_board, board_from
from minesmith.commands.common import Outcome
from minesmith.commands.solver_options import add_megabytes
from minesmith.commands.solver_text import cell_name
from minesmith.solver.export import export
from minesmith.support.writing import check_writable, write_file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith generate -o game.mine\n  minesmith export game.mine -o game.cnf"
    add_board(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the DIMACS file to write")
    parser.add_argument(
        "--total",
        action=argparse.BooleanOptionalAction,
        help="whether models must meet the mine total (default: yes, if the board has one)",
    )
    add_megabytes(parser)


def run(args: argparse.Namespace) -> Outcome:
    check_writable(args.output)
    cnf = export(board_from(args), total=args.total, megabytes=args.megabytes)
    write_file(args.output, cnf.text)
    data: dict[str, Any] = {"variables": cnf.variables, "clauses": cnf.clauses}
    data["cells"] = {cell_name(cell): variable for variable, cell in enumerate(cnf.cells, 1) if args.json}
    return Outcome(data, f"wrote {args.output}: {cnf.variables:,} variables, {cnf.clauses:,} clauses")
