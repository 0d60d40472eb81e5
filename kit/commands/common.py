"""What the commands share: their result, and the kinds of argument that several take."""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from minesmith.grids.grid import Cell
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.grids.rules.number_sets import parse_numbers
from minesmith.support.errors import InputError

GRID_HELP = f"{', '.join(BUILT_IN_GRIDS)}, or a .grid file"
RULES_HELP = "a name from `minesmith rules` or a .rules file, or several joined by +"


@dataclass(frozen=True)
class Outcome:
    """`data` is printed under `--json`, otherwise `text`. A command may leave the other one empty."""

    data: dict[str, Any]
    text: str
    status: int = 0


def add_grid(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--grid", type=grid_argument, default="square", help=f"{GRID_HELP}; default: square")


def grid_argument(text: str) -> str:
    """A built-in grid's name, or a file's. The command reads the file, so that it counts as an input."""
    return text.lower() if text.lower() in BUILT_IN_GRIDS else text


def cell_argument(text: str) -> Cell:
    try:
        x, y = (int(part) for part in text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a cell: write X,Y") from None
    return x, y


def positive_integer(text: str) -> int:
    digits = text.replace(",", "").replace("_", "")
    if not digits.isdecimal() or int(digits) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(digits)


def assignments(settings: Iterable[str]) -> dict[str, int]:
    """The values in arguments of the form NAME=0 or NAME=1."""
    values: dict[str, int] = {}
    for setting in settings:
        name, _, value = setting.rpartition("=")
        if not name or value not in ("0", "1"):
            raise InputError(f"{setting!r} is not NAME=0 or NAME=1")
        if values.setdefault(name, int(value)) != int(value):
            raise InputError(f"{name!r} is given both values")
    return values


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="RULES", help=f"{RULES_HELP}; default: plain")


def add_numbers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--numbers", type=_numbers, metavar="SET", help="all that a cell may show, such as 0-3 or 1,3,5"
    )


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace files in the folder that were edited or are not the kit's",
    )


def _numbers(text: str) -> frozenset[int]:
    try:
        return parse_numbers(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(error.cause) from None
