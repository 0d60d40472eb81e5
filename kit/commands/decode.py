"""`minesmith decode`."""

import argparse
from collections.abc import Mapping

from minesmith.commands.common import Outcome
from minesmith.commands.solver_options import add_budget
from minesmith.grids.layout_file import read_layout
from minesmith.manifests.manifest_file import load
from minesmith.verifier.signals import Decoded, decode


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", metavar="BOARD", help="a board with its manifest beside it")
    parser.add_argument("--layout", metavar="FILE", help="read this layout instead of finding one")
    add_budget(parser)
    parser.epilog = "example:\n  minesmith reduce np 'a & ~b' -o and.mine\n  minesmith decode and.mine"


def run(args: argparse.Namespace) -> Outcome:
    construction = load(args.board)
    layout = None if args.layout is None else read_layout(args.layout)
    decoded = decode(construction, layout=layout, seconds=args.seconds, megabytes=args.megabytes)
    return signals_outcome(decoded, "The board has no layout.")


def signals_outcome(decoded: Decoded | None, otherwise: str) -> Outcome:
    if decoded is None:
        return Outcome({"consistent": False, "inputs": {}, "outputs": {}}, otherwise, 1)
    data = {"consistent": True, "inputs": decoded.inputs, "outputs": decoded.outputs}
    return Outcome(data, f"inputs:{_settings(decoded.inputs)}\noutputs:{_settings(decoded.outputs)}")


def _settings(values: Mapping[str, int]) -> str:
    return "".join(f" {name}={value}" for name, value in values.items())
