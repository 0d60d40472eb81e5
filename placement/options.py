"""What a placer is asked for: how hard to try, and how large the board may be."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from minesmith.placement.drawing import Floorplan
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import MAX_CELLS

# What each effort multiplies the budgets by. They count steps, so a board is the same on any machine.
_WORK = (0, 1, 5, 25)
MAX_EFFORT = len(_WORK) - 1
_SIZE = re.compile(r"\s*(\d{1,12})\s*[xX]\s*(\d{1,12})\s*")


@dataclass(frozen=True)
class PlacerOptions:
    """The effort, the most cells that a board may have, and the most columns and rows."""

    effort: int = 1
    max_cells: int = MAX_CELLS
    fit: tuple[int, int] | None = None

    @classmethod
    def parse(cls, effort: int, max_cells: int, fit: tuple[int, int] | str | None) -> "PlacerOptions":
        """The options as a user gives them. `fit` may be "WxH"."""
        if effort not in range(MAX_EFFORT + 1):
            raise InputError(f"the effort must be a whole number from 0 to {MAX_EFFORT}")
        if max_cells > MAX_CELLS:
            raise InputError(f"--max-cells can be {MAX_CELLS:,} at most, since no larger board can be read")
        size = fit
        if isinstance(fit, str) and (words := _SIZE.fullmatch(fit)):
            size = int(words[1]), int(words[2])
        if isinstance(size, str) or (size is not None and min(size) < 1):
            raise InputError(f"--fit takes a positive width and height, as in 255x255, not {fit!r}")
        return cls(effort, max_cells, size)

    @property
    def work(self) -> int:
        return _WORK[self.effort]

    def rank(self, floorplan: Floorplan[Any]) -> tuple[Fraction, int]:
        """The key by which the best floorplan is the least: one that fits, then the smallest."""
        return self.excess(floorplan.bounds.width, floorplan.bounds.height), floorplan.cells

    def excess(self, width: int, height: int) -> Fraction:
        """By what factor a board passes the columns or rows of `fit`, or 1 if it does not."""
        columns, rows = self.fit or (width, height)
        return max(Fraction(1), Fraction(width, columns), Fraction(height, rows))

    def check(self, width: int, height: int, hedge: str = "") -> None:
        self.check_cells(width * height, hedge)
        if self.fit is not None and self.excess(width, height) > 1:
            raise LimitError(
                f"no board was found that fits {self.fit[0]}x{self.fit[1]}: the best is {width}x{height}"
            )

    def check_cells(self, cells: int, hedge: str = "") -> None:
        """Refuse too many cells. `hedge` stands before a number that is not exact."""
        if cells > self.max_cells:
            advice = ": raise --max-cells" if self.max_cells < MAX_CELLS else ""
            raise LimitError(
                f"the board would have {hedge}{cells:,} cells, over the limit of {self.max_cells:,}{advice}"
            )
