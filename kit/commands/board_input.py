"""The BOARD argument of every command that reads a board without its manifest."""

import argparse
import contextlib

from minesmith.grids.board import Board
from minesmith.grids.board_file import read_board
from minesmith.grids.symbols import DOT_MEANINGS, STAR_MEANINGS
from minesmith.grids.tilings import GRIDS


def add_board(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a board file, or - for standard input")
    add_board_options(parser)


def add_board_options(parser: argparse.ArgumentParser) -> None:
    """The flags for boards typed by hand. A command that already has a `--grid` keeps its own."""
    group = parser.add_argument_group("boards typed by hand")
    with contextlib.suppress(argparse.ArgumentError):
        group.add_argument(
            "--grid",
            dest="board_grid",
            type=str.lower,
            choices=GRIDS,
            help="if the file names none; default: square",
        )
    group.add_argument("--mines", type=int, metavar="N", help="the mine total, flags included")
    group.add_argument("--dot", type=str.lower, choices=DOT_MEANINGS, help="what . means")
    group.add_argument("--star", type=str.lower, choices=STAR_MEANINGS, help="what * means")


def board_from(args: argparse.Namespace) -> Board:
    grid = getattr(args, "board_grid", None)
    return read_board(args.board, grid=grid, mines=args.mines, dot=args.dot, star=args.star)
