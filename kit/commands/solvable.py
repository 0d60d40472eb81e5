"""`minesmith solvable`."""

import argparse
from dataclasses import replace

import numpy as np

from minesmith.commands.board_input import add_board, add_layout, board_from, layout_from, with_manifest
from minesmith.commands.common import Outcome, cell_argument
from minesmith.commands.solver_options import add_seconds
from minesmith.commands.solver_text import cell_names
from minesmith.grids.board import Board
from minesmith.grids.board_file import board_bytes, write_board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED
from minesmith.solver.games.solvability import solvable
from minesmith.support.errors import InputError
from minesmith.support.reading import display_name
from minesmith.support.text import counted
from minesmith.support.writing import check_writable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  minesmith generate --no-guess -o game.mine\n  minesmith solvable game.mine"
    add_board(parser)
    add_layout(parser)
    add = parser.add_argument
    add("--first-click", type=cell_argument, metavar="X,Y", help="open this cell first, without a proof")
    add("--covered", action="store_true", help="cover every cell, and begin with the first click")
    add("-o", "--output", metavar="FILE", help="write the position where play ends")
    add_seconds(parser)


def run(args: argparse.Namespace) -> Outcome:
    board, click = board_from(args), args.first_click
    layout = layout_from(args, board)
    if args.output:
        check_writable(args.output)
    if args.covered:
        click = click or _start(args, board)
        board = replace(board, cells=np.full_like(board.cells, COVERED))
    game = solvable(board, layout, first_click=click, seconds=args.seconds)
    left = int(np.count_nonzero((game.position.cells == COVERED) & ~layout))
    data = {"solvable": game.won, "rounds": game.rounds, "left": left}
    lines = [f"{number}. open {cell_names(cells)}" for number, cells in enumerate(game.rounds, 1)]
    rounds = counted(len(game.rounds), "round")
    lines.append(
        f"won without a guess, in {rounds}"
        if game.won
        else f"stuck after {rounds}: no cell is provably safe, with {counted(left, 'safe cell')} left"
    )
    if args.output:
        write_board(game.position, args.output)
        lines.append(f"wrote {args.output}")
    elif not game.won:
        data["board"] = text = board_bytes(game.position).decode()
        lines.append(text)
    return Outcome(data, "\n".join(lines), int(not game.won))


def _start(args: argparse.Namespace, board: Board) -> Cell:
    construction = with_manifest(args, board, "its start is not used")
    if construction is None or construction.manifest.start is None:
        raise InputError(
            "--covered needs --first-click, or a board made with --one-click", display_name(args.board)
        )
    return construction.manifest.start
