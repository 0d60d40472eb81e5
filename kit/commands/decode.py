"""`minesmith decode`."""

import argparse

from minesmith.commands.common import Outcome
from minesmith.commands.solver_options import add_budget
from minesmith.grids.layout_file import read_layout
from minesmith.verifier.belonging import load_matching
from minesmith.verifier.signals import Decoded, decode
from minesmith.verifier.wording import settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a board with its manifest beside it")
    parser.add_argument("--layout", metavar="FILE", help="read this layout instead of finding one")
    add_budget(parser)
    parser.epilog = "example:\n  minesmith reduce np 'a & ~b' -o and.mine\n  minesmith decode and.mine"


def run(args: argparse.Namespace) -> Outcome:
    construction = load_matching(args.board)
    layout = None if args.layout is None else read_layout(args.layout)
    decoded = decode(construction, layout=layout, seconds=args.seconds, megabytes=args.megabytes)
    return signals_outcome(decoded, "The board has no layout.")


def signals_outcome(decoded: Decoded | None, otherwise: str) -> Outcome:
    if decoded is None:
        return Outcome({"consistent": False, "inputs": {}, "outputs": {}}, otherwise, 1)
    data = {"consistent": True, "inputs": decoded.inputs, "outputs": decoded.outputs}
    lines = f"inputs: {settings(decoded.inputs)}", f"outputs: {settings(decoded.outputs)}"
    return Outcome(data, "\n".join(map(str.rstrip, lines)))
