"""`minesmith generate`."""

import argparse
import os
from typing import Any

from minesmith.commands.common import Outcome, add_grid, add_rules
from minesmith.commands.solver_options import add_rule, add_seconds, add_start
from minesmith.commands.solver_text import cell_name, cell_names
from minesmith.grids.board_file import board_bytes
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.layout_file import is_mbf_name, layout_bytes, layout_path
from minesmith.solver.games.dealing import PRESETS
from minesmith.solver.games.generate import Game, generate
from minesmith.solver.games.strengths import LOGICS
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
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
    add_rules(parser)
    add_start(parser)
    add_rule(parser, "zero, or safe if --rules allows no zero")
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
        rules=args.rules,
        seed=args.seed,
        first_click=args.first_click,
        rule=args.rule,
        no_guess=args.no_guess,
        logic=args.logic or "full",
        seconds=args.seconds,
    )
    board = game.board
    files = _files(game, args.output, args.layout)
    if any(map(is_mbf_name, files)) and board.grid != SQUARE:
        warn(f"an .mbf file does not record its grid: read it with --grid {board.grid.name}")
    write_files(dict(files.items()))
    data: dict[str, Any] = {"width": board.width, "height": board.height, "mines": board.mines}
    data |= {"grid": board.grid.name, "rules": board.rule.name, "first_click": game.first_click}
    data |= {"given": game.given, "files": list(files)}
    if not args.output:
        position = board_bytes(board).decode()
        return Outcome(data | {"board": position}, position)
    lines = [f"wrote {' and '.join(files)}; the first click is {cell_name(game.first_click)}"]
    if game.given:
        lines.append(f"so that no guess is needed, these cells are open too: {cell_names(game.given)}")
    if board.rule.sources:
        lines.append(f"the board names its rule but does not hold it: read it with --rules {args.rules}")
    return Outcome(data, "\n".join(lines))


def _files(game: Game, output: str | None, layout: str | None) -> dict[str, bytes]:
    """An `.mbf` output is the layout itself. Any other is the position, and has the layout beside it."""
    files = {}
    if output and is_mbf_name(output):
        if not game.board.rule.is_plain:
            raise InputError("an .mbf file cannot record a rule: write a .mine file", output)
        files[output] = layout_bytes(game.layout, output)
    elif output:
        layout = layout or os.fspath(layout_path(output))
        if os.path.abspath(output) == os.path.abspath(layout):
            raise InputError("the position and the layout need different names", output)
        files[output] = board_bytes(game.board)
    if layout:
        files[layout] = layout_bytes(game.layout, layout)
    return files
