"""The arguments that name a gadget, say how to read its picture, and say what is required of it."""

import argparse

from minesmith.commands.common import GRID_HELP, RULES_HELP, grid_argument
from minesmith.gadgets.files.gadget_file import RIMS
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.symbols import DOT_MEANINGS
from minesmith.tiles.named import gadget_named


def add_gadget(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    meaning = "a file, - for standard input, or the name of one of the kit's"
    parser.add_argument("gadget", metavar="GADGET", nargs=nargs, help=meaning)
    parser.add_argument("--grid", type=grid_argument, help=f"{GRID_HELP}; default: the header's, or square")
    parser.add_argument("--rules", help=f"{RULES_HELP}; default: the header's, or plain")
    parser.add_argument("--dot", type=str.lower, choices=DOT_MEANINGS, help="what . means")
    parser.add_argument(
        "--rim", type=str.lower, choices=RIMS, help="open: the outermost numbers count unknown mines outside"
    )


def gadget_from(argument: str, args: argparse.Namespace) -> Gadget:
    return gadget_named(argument, grid=args.grid, rules=args.rules, dot=args.dot, rim=args.rim)


def add_requirements(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--balanced", action="store_true", help="require a constant mine count")
    parser.add_argument("--require", action="append", metavar="P,P", help=meaning)


def requirements(args: argparse.Namespace) -> list[str] | None:
    return ",".join(args.require).split(",") if args.require else None
