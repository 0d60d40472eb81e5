"""Dealing mines at random, under a first-click rule."""

import re
from dataclasses import dataclass
from random import Random

from minesmith.grids.tiling import Cell, Grid
from minesmith.solver.first_click import check_rule
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS, check_limit

PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}
STARTS = ("centre", "corner", "random")


def game_size(size: str | tuple[int, int, int]) -> tuple[int, int, int]:
    """Width, height and mines, from a preset's name or from `WIDTHxHEIGHTxMINES`."""
    if not isinstance(size, str):
        return size
    if match := re.fullmatch(r"(\d{1,12})x(\d{1,12})x(\d{1,12})", size.lower()):
        return int(match[1]), int(match[2]), int(match[3])
    if size.lower() not in PRESETS:
        raise InputError(f"unknown size {size!r}: write WIDTHxHEIGHTxMINES, or one of {', '.join(PRESETS)}")
    return PRESETS[size.lower()]


def below(chance: Random, limit: int) -> int:
    """A random integer from 0 to `limit` - 1. Only `Random.random` is promised to repeat in every Python."""
    return int(chance.random() * limit)


@dataclass(frozen=True)
class Dealer:
    """The settings of a game. `start` is the first click, or one of STARTS. Cells are flat indices here."""

    grid: Grid
    width: int
    height: int
    mines: int
    rule: str
    start: Cell | str

    def __post_init__(self) -> None:
        check_rule(self.rule)
        if self.width < 1 or self.height < 1 or self.mines < 0:
            raise InputError("a game needs at least one row and one column, and no fewer than 0 mines")
        check_limit(self.width * self.height, MAX_CELLS, "cells")
        if isinstance(self.start, str):
            if self.start not in STARTS:
                raise InputError(
                    f"unknown first click {self.start!r}: write X,Y or one of {', '.join(STARTS)}"
                )
        elif not self._holds(self.start):
            x, y = self.start
            raise InputError(f"cell {x},{y} is outside the {self.width}x{self.height} board")

    def _holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def click(self, chance: Random) -> Cell:
        """The cell of the first click."""
        if self.start == "random":
            return below(chance, self.width), below(chance, self.height)
        if isinstance(self.start, str):
            return (0, 0) if self.start == "corner" else (self.width // 2, self.height // 2)
        return self.start

    def spared(self, click: Cell) -> list[int]:
        """The cells that hold no mine once the click is made."""
        around = self.grid.neighbours(click) if self.rule == "zero" else []
        cells = [] if self.rule == "any" else [click, *filter(self._holds, around)]
        return sorted(y * self.width + x for x, y in cells)

    def deal(self, click: Cell, chance: Random) -> list[int]:
        """Random mines that obey the first-click rule."""
        size, spared = self.width * self.height, self.spared(click)
        if self.mines > size - len(spared):
            raise InputError(
                f"{self.mines} mines do not fit: the rule {self.rule!r} leaves {size - len(spared)} cells"
            )
        # A partial shuffle of a deck that is stored only where it differs from 0, 1, 2 and so on.
        deck: dict[int, int] = {}
        for cell in reversed([] if self.rule == "moved" else spared):
            size -= 1
            deck[cell] = deck.get(size, size)
        mines = []
        for left in range(size, size - self.mines, -1):
            drawn = below(chance, left)
            mines.append(deck.get(drawn, drawn))
            deck[drawn] = deck.get(left - 1, left - 1)
        if self.rule == "moved" and spared[0] in (taken := set(mines)):
            mines[mines.index(spared[0])] = next(cell for cell in range(size) if cell not in taken)
        return mines
