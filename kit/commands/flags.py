"""The flags that several commands take, and the kinds of value that flags have."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterable
from contextlib import suppress

from minesmith.commands.declaring import Flag, Section
from minesmith.grids.grid import Cell
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.grids.rules.number_sets import parse_numbers
from minesmith.solver import budget
from minesmith.support.errors import InputError

RULES_MEANING = "a name from `minesmith rules` or a .rules file, or several joined by +"


def words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def integers(form: str) -> Callable[[str], tuple[int, ...]]:
    """The kind of value that has a whole number for each word of `form`, as in `X,Y`."""

    def parse(text: str) -> tuple[int, ...]:
        with suppress(ValueError):
            if len(numbers := words(text.lower().replace("x", ","))) == len(words(form)):
                return tuple(map(int, numbers))
        raise ArgumentTypeError(f"write {form}, not {text!r}")

    return parse


def parse_cell(text: str) -> Cell:
    if not (match := re.fullmatch(r"\s*([+-]?\d{1,18})\s*,\s*([+-]?\d{1,18})\s*", text)):
        raise ArgumentTypeError(f"{text!r} is not a cell: write X,Y")
    return int(match[1]), int(match[2])


def positive(text: str) -> int:
    digits = text.replace(",", "").replace("_", "")
    if not digits.isdecimal() or int(digits) < 1:
        raise ArgumentTypeError(f"{text!r} is not a positive whole number")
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


def _duration(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number of seconds")


def _grid(text: str) -> str:
    """A built-in grid's name, or a file's. The command reads the file, so that it counts as an input."""
    return text.lower() if text.lower() in BUILT_IN_GRIDS else text


def _numbers(text: str) -> frozenset[int]:
    try:
        return parse_numbers(text)
    except InputError as error:
        raise ArgumentTypeError(error.cause) from None


def grid_flag(default: str | None = None) -> Flag:
    unnamed = "" if default else " (default: the one that a file names, or square)"
    return Flag(
        "--grid GRID", f"{', '.join(BUILT_IN_GRIDS)}, or a .grid file{unnamed}", type=_grid, default=default
    )


def seconds_flag(default: float = budget.SECONDS, meaning: str = "time limit") -> Flag:
    return Flag("--seconds S", meaning, type=_duration, default=default)


def output_flag(meaning: str, **settings: object) -> Flag:
    return Flag("-o --output FILE", meaning, **settings)


def effort_flag(meaning: str) -> Flag:
    return Flag("--effort N", meaning, type=int, default=1)


RULES = Flag("--rules RULES", f"{RULES_MEANING} (default: those that a file names, or plain)")
NUMBERS = Flag("--numbers SET", "all that a cell may show, such as 0-3 or 1,3,5", type=_numbers)
SEED = Flag("--seed N", "of the random choices", type=int, default=0)
THEME = Flag("--theme NAME", "colour, or grey for print", default="colour")
FOLDER = Flag("-o DIR", "made if it does not exist", dest="folder", required=True)
FORCE = Flag("--force", "replace files in the folder that were edited or are not the kit's")
MEGABYTES = Flag("--megabytes N", "limit on the solver's tables", type=positive, default=budget.MEGABYTES)
LIMITS = Section("limits", [seconds_flag(), MEGABYTES], "limits")
WORKERS = [
    Flag("--jobs N", "processes", type=positive, default=1),
    Flag("--scheduler ADDRESS", "run on this Dask scheduler instead"),
]
