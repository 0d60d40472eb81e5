"""`minesmith generate`."""

import argparse
import os
from typing import Any

from minesmith.commands.common import Outcome, add_grid
from minesmith.commands.solver_options import add_rule, add_seconds, add_start
from minesmith.commands.solver_text import cell_name
from minesmith.grids.board_file import board_bytes
from minesmith.grids.layout_file import layout_bytes, layout_path
from minesmith.grids.tilings import SQUARE
from minesmith.solver.dealing import PRESETS
from minesmith.solver.generate import generate
from minesmith.solver.logic import LOGICS
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike, suffix_of
from minesmith.support.writing import write_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith generate expert --no-guess --seed 7 -o game.mine"
    parser.add_argument(
        "size",
        nargs="?",
        default="beginner",
        metavar="SIZE",
        help=f"WIDTHxHEIGHTxMINES or one of {', '.join(PRESETS)} (default: beginner)",
    )
    add_grid(parser)
    add_start(parser)
    add_rule(parser, "zero")
    parser.add_argument(
        "--no-guess", action="store_true", help="a game that logic clears from the first click"
    )
    parser.add_argument(
        "--logic", type=str.lower, choices=LOGICS, help="the logic that --no-guess may need (default: full)"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="the position after the first click, with a .layout beside it; or an .mbf file of the mines",
    )
    parser.add_argument("--layout", metavar="FILE", help="write the mines here instead, as .layout or .mbf")
    add_seconds(parser)


def run(args: argparse.Namespace) -> Outcome:
    if args.logic and not args.no_guess:
        raise InputError("--logic needs --no-guess")
    game = generate(
        args.size,
        grid=args.grid,
        seed=args.seed,
        first_click=args.first_click,
        rule=args.rule or "zero",
        no_guess=args.no_guess,
        logic=args.logic or "full",
        seconds=args.seconds,
    )
    board, position = game.board, board_bytes(game.board)
    files: dict[PathLike, bytes] = {}
    if args.layout or args.output:
        target = args.layout or layout_path(args.output)
        files[target] = layout_bytes(game.layout, target)
    if args.output and suffix_of(args.output) == ".mbf":
        files[args.output] = layout_bytes(game.layout, args.output)
    elif args.output:
        if os.path.abspath(args.output) == os.path.abspath(target):
            raise InputError("the position and the layout need different names", args.output)
        files = {args.output: position} | files
    if board.grid != SQUARE and ".mbf" in map(suffix_of, files):
        warn(f"an .mbf file does not record its grid: read it with --grid {board.grid.name}")
    write_files(files)
    data: dict[str, Any] = {"width": board.width, "height": board.height, "mines": board.mines}
    data |= {"grid": board.grid.name, "first_click": game.first_click, "files": [os.fspath(f) for f in files]}
    if not args.output:
        return Outcome(data | {"board": position.decode()}, position.decode())
    return Outcome(
        data, f"wrote {' and '.join(data['files'])}; the first click is {cell_name(game.first_click)}"
    )
