"""Options that several of the solver's commands share."""

import argparse
from typing import Any

from minesmith.commands.common import cell_argument, positive_integer
from minesmith.grids.grid import Cell
from minesmith.solver.budget import MEGABYTES, SECONDS
from minesmith.solver.first_click import RULES
from minesmith.solver.games.dealing import STARTS


def add_seconds(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds", type=float, default=SECONDS, metavar="S", help=f"time limit (default: {SECONDS:g})"
    )


def add_megabytes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--megabytes",
        type=positive_integer,
        default=MEGABYTES,
        metavar="N",
        help=f"limit on the size of the solver's tables (default: {MEGABYTES})",
    )


def add_budget(parser: argparse.ArgumentParser) -> None:
    add_seconds(parser)
    add_megabytes(parser)


def budget_from(args: argparse.Namespace) -> dict[str, Any]:
    return {"seconds": args.seconds, "megabytes": args.megabytes}


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=positive_integer, default=1, metavar="N", help="processes (default: 1)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler instead")


def add_rule(parser: argparse.ArgumentParser, default: str, action: str = "store") -> None:
    """Add `--rule`, the first-click rule. `default` is for the help text: the command applies it."""
    meanings = "; ".join(f"{rule}: {meaning}" for rule, meaning in RULES.items())
    parser.add_argument(
        "--rule", type=str.lower, choices=RULES, action=action, help=f"{meanings} (default: {default})"
    )


def add_start(parser: argparse.ArgumentParser) -> None:
    """Add the options that decide a random game, beside its size and rule."""
    parser.add_argument(
        "--first-click",
        type=_start,
        default="centre",
        metavar="CELL",
        help=f"X,Y or one of {', '.join(STARTS)} (default: centre)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


def _start(text: str) -> Cell | str:
    return cell_argument(text) if "," in text else text.lower().replace("center", "centre")
