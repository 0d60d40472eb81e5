"""The BOARD argument of every command that needs no manifest."""

import argparse
import contextlib
import os

from minesmith.commands.common import GRID_HELP, RULES_HELP, grid_argument
from minesmith.grids.board import Board, layout_fault
from minesmith.grids.board_file import BoardOptions, read_board_with
from minesmith.grids.layout_file import layout_path, read_layout
from minesmith.grids.rule import Mask
from minesmith.grids.symbols import DOT_MEANINGS, STAR_MEANINGS
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest_file import carried, manifest_beside, manifest_path
from minesmith.support.errors import InputError
from minesmith.support.inputs import note_input
from minesmith.support.progress import warn
from minesmith.support.reading import display_name


def add_board(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a board file, or - for standard input")
    add_board_options(parser)


def add_board_options(parser: argparse.ArgumentParser) -> None:
    """The flags for boards typed by hand. A command that already has `--grid` or `--rules` keeps its own."""
    group = parser.add_argument_group("boards typed by hand")
    with contextlib.suppress(argparse.ArgumentError):
        group.add_argument(
            "--grid",
            dest="board_grid",
            metavar="GRID",
            type=grid_argument,
            help=f"{GRID_HELP}; default: the header's, or square",
        )
    with contextlib.suppress(argparse.ArgumentError):
        group.add_argument(
            "--rules",
            dest="board_rules",
            metavar="RULES",
            help=f"{RULES_HELP}; default: the header's, or plain",
        )
    group.add_argument("--mines", type=int, metavar="N", help="the mine total, flags included")
    group.add_argument("--dot", type=str.lower, choices=DOT_MEANINGS, help="what . means")
    group.add_argument("--star", type=str.lower, choices=STAR_MEANINGS, help="what * means")


def board_from(args: argparse.Namespace) -> Board:
    """The board that the arguments name. The files that belong to it are inputs too, even if unread."""
    known, args.manifest_document = None, None
    if args.board != "-":
        note_input(manifest_path(args.board))
        note_input(layout_path(args.board))
        # A damaged manifest must not keep a board from being read.
        with contextlib.suppress(InputError):
            args.manifest_document = manifest_beside(args.board)
            known = carried(args.manifest_document)
    grid, rules = getattr(args, "board_grid", None), getattr(args, "board_rules", None)
    return read_board_with(args.board, BoardOptions(grid, args.mines, args.dot, args.star, rules, known))


def add_layout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--layout", metavar="FILE", help="where the mines are (default: the one beside BOARD)"
    )


def layout_from(args: argparse.Namespace, board: Board) -> Mask:
    """The layout that the arguments name, or the one beside the board. It must fit the board."""
    source = args.layout or layout_path(args.board)
    if not args.layout and not os.path.exists(source):
        raise InputError("no layout file lies beside it: name one with --layout", display_name(args.board))
    layout = read_layout(source)
    if fault := layout_fault(board, layout):
        raise InputError(f"the layout does not fit the board: {fault}", display_name(source))
    return layout


def with_manifest(args: argparse.Namespace, board: Board, otherwise: str) -> Construction | None:
    """The board with the manifest beside it, if any. A bad one gets a warning that ends in `otherwise`."""
    if args.manifest_document is None:
        return None
    # Most boards have no manifest, and need not wait for the verifier to load.
    from minesmith.verifier.belonging import check_belongs

    try:
        construction = Construction(board, args.manifest_document.manifest(board))
        check_belongs(construction, args.board)
    except InputError as error:
        warn(f"{error.cause}; {otherwise}", error.file, error.line)
        return None
    return construction
