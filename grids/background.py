"""What stands on a board where no gadget does."""

from dataclasses import dataclass

import numpy as np

from minesmith.grids.grid import Cell, check_period
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import Mask
from minesmith.support.errors import InputError
from minesmith.support.reading import quoted


@dataclass(frozen=True)
class Background:
    """A pattern of flags (`*`) and open cells (`.`) that repeats from cell 0,0 in both directions.

    >>> sparse = parse_background("*. ..")
    >>> sparse.is_mine((4, -2)), sparse.mask(Rectangle(1, 0, 3, 1)).tolist(), str(sparse)
    (True, [[False, True, False]], '*. ..')
    """

    rows: tuple[str, ...] = (".",)

    def __post_init__(self) -> None:
        if len(set(map(len, self.rows))) != 1 or "".join(self.rows).strip("*."):
            raise InputError(f"{quoted(str(self))} is no background: write equally long rows of * and .")
        check_period(self.period)

    def __str__(self) -> str:
        return " ".join(self.rows)

    @property
    def period(self) -> Cell:
        return len(self.rows[0]), len(self.rows)

    @property
    def has_flags(self) -> bool:
        return "*" in str(self)

    def is_mine(self, cell: Cell) -> bool:
        columns, rows = self.period
        return self.rows[cell[1] % rows][cell[0] % columns] == "*"

    def __contains__(self, cell: object) -> bool:
        """As a set of mines, for `Rule.shows` and `Constraint.holds`."""
        return isinstance(cell, tuple) and self.is_mine(cell)

    def keeps(self, step: Cell) -> bool:
        """Whether sliding it by this step changes nothing."""
        block = Rectangle(0, 0, *self.period)
        return np.array_equal(self.mask(block), self.mask(Rectangle(*step, *self.period)))

    def mask(self, area: Rectangle) -> Mask:
        """Its flags in a rectangle, as an array [y, x]."""
        columns, rows = self.period
        block = np.array([[sign == "*" for sign in row] for row in self.rows])
        return block[np.ix_(np.arange(area.y, area.bottom) % rows, np.arange(area.x, area.right) % columns)]


EMPTY = Background()


def parse_background(text: str) -> Background:
    """The background whose rows stand apart by spaces."""
    return Background(tuple(text.split()))
