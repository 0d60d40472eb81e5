"""How the solver's commands put cells, counts and chances into words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from minesmith.commands.common import Outcome
from minesmith.grids.board import Board
from minesmith.grids.tiling import Cell
from minesmith.solver.clash import Clash, find_clash
from minesmith.support.errors import LimitError
from minesmith.support.exact import exact_text
from minesmith.support.text import listed

# Longer numbers are shortened in text. JSON always has them whole.
_LONG_COUNT = 10**80
_LONG_DENOMINATOR = 10**24


def cell_name(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def cell_names(cells: Sequence[Cell], most: int = 12) -> str:
    return listed(map(cell_name, cells), most)


def count_text(count: int) -> str:
    digits = exact_text(count)
    return digits if count < _LONG_COUNT else f"{digits[:12]}... ({len(digits):,} digits)"


def chance_text(chance: Fraction) -> str:
    """The fraction if it is short, and a rounded percentage. Only a certainty reads as 0 or 1."""
    if chance.denominator == 1:
        return str(chance)
    percent = 100 * float(chance)
    rounded = "under 0.01%" if percent < 0.01 else "over 99.99%" if percent > 99.99 else f"{percent:.2f}%"
    if chance.denominator < _LONG_DENOMINATOR:
        return f"{chance} ({rounded})"
    return f"about {rounded}" if rounded[0].isdigit() else rounded


def table(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    every = list(rows)
    widths = [max(map(len, column)) for column in zip(*every, strict=True)]
    for row in every:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def no_layout(board: Board, data: dict[str, Any], limits: dict[str, Any]) -> Outcome:
    """The outcome for a position that is known to be impossible, with the cause."""
    try:
        clash = find_clash(board, **limits) or Clash((), False, "none fits the first click")
    except LimitError:
        clash = Clash((), False, "the limits were reached before the cause was found")
    return Outcome(data | {"clash": asdict(clash)}, f"no layout: {clash.reason}", 1)
