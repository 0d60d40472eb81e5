"""What the commands share: their result, and the kinds of argument that several take."""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from minesmith.grids.tiling import Cell
from minesmith.grids.tilings import GRIDS
from minesmith.support.errors import InputError


@dataclass(frozen=True)
class Outcome:
    """`data` is printed under `--json`, otherwise `text`. A command may leave the other one empty."""

    data: dict[str, Any]
    text: str
    status: int = 0


def add_grid(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--grid", type=str.lower, choices=GRIDS, default="square", help="default: square")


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
