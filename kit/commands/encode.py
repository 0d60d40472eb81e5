"""`minesmith encode`."""

import argparse

from minesmith.commands.common import Outcome, assignments
from minesmith.commands.decode import signals_outcome
from minesmith.commands.solver_options import add_budget
from minesmith.grids.layout_file import layout_bytes, layout_rows, write_layout
from minesmith.support.progress import log
from minesmith.support.writing import check_writable
from minesmith.verifier.belonging import load_matching
from minesmith.verifier.signals import decode, encode

_NO_LAYOUT = "The board has no layout with these inputs."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a board with its manifest beside it")
    parser.add_argument(
        "values", nargs="*", metavar="NAME=0|1", help="a value for each input that is not fixed"
    )
    parser.add_argument("-o", dest="file", metavar="FILE", help="the layout file; default: standard output")
    add_budget(parser)
    parser.epilog = "example:\n  minesmith encode and.mine a=1 b=0 -o and.layout"


def run(args: argparse.Namespace) -> Outcome:
    values, construction = assignments(args.values), load_matching(args.board)
    to_file = args.file not in (None, "-")
    if to_file:
        check_writable(args.file)
    layout = encode(construction, values, seconds=args.seconds, megabytes=args.megabytes)
    if layout is None:
        # Standard output may be going to a layout file.
        log.error(_NO_LAYOUT)
        return signals_outcome(None, "")
    signals = signals_outcome(decode(construction, layout=layout), "")
    if to_file:
        write_layout(layout, args.file)
        return signals
    if args.json:
        return Outcome(signals.data | {"layout": layout_rows(layout).decode().split()}, "")
    return Outcome({}, layout_bytes(layout).decode())
