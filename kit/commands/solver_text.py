"""How the solver's commands put cells and clashes into words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from minesmith.commands.common import Outcome
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.solver.clash import Clash, find_clash
from minesmith.support.errors import LimitError
from minesmith.support.text import listed


def cell_name(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def cell_names(cells: Sequence[Cell], most: int = 12) -> str:
    return listed(map(cell_name, cells), most)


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
