"""Options that bound the solver's work, or share work out."""

import argparse

from minesmith.commands.common import positive_integer
from minesmith.solver.budget import MEGABYTES, SECONDS


def add_budget(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds", type=float, default=SECONDS, metavar="S", help=f"time limit (default: {SECONDS:g})"
    )
    parser.add_argument(
        "--megabytes",
        type=positive_integer,
        default=MEGABYTES,
        metavar="N",
        help=f"limit on the size of the solver's tables (default: {MEGABYTES})",
    )


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=positive_integer, default=1, metavar="N", help="processes (default: 1)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler instead")
