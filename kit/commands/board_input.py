"""The BOARD argument of every command that reads a board without its manifest."""

import argparse

from minesmith.grids.board import Board
from minesmith.grids.board_file import read_board


def add_board(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a board file, or - for standard input")


def board_from(args: argparse.Namespace) -> Board:
    return read_board(args.board)
