"""`minesmith handout`."""

import argparse

from minesmith.commands.board_input import add_board_options
from minesmith.commands.common import Outcome
from minesmith.commands.draw import add_theme, subjects_from, written
from minesmith.commands.solver_options import add_seconds
from minesmith.figures.paper.handout import PAPERS, write_handout


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("subjects", nargs="+", metavar="BOARD", help="the puzzles")
    parser.add_argument("-o", dest="file", required=True, metavar="FILE", help="a .pdf")
    parser.add_argument("--solution", metavar="FILE", help="put the solutions in a .pdf of their own")
    parser.add_argument("--title", default="Minesweeper", metavar="TEXT", help="the heading")
    parser.add_argument("--paper", default="a4", type=str.lower, choices=PAPERS, help="default: a4")
    add_theme(parser)
    add_seconds(parser)
    add_board_options(parser)
    parser.epilog = "example:\n  minesmith handout one.mine two.mine -o sheet.pdf --solution answers.pdf"


def run(args: argparse.Namespace) -> Outcome:
    names = ("solution", "title", "paper", "theme", "seconds")
    write_handout(subjects_from(args, read=True), args.file, **{name: getattr(args, name) for name in names})
    return written(args)
