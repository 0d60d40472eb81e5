"""What a placer is asked for, and what it returns."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.finish.drawing import Drawing
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import MAX_CELLS

# What each effort multiplies the budgets by.
_WORK = (0, 1, 5, 25)
MAX_EFFORT = len(_WORK) - 1


class SizeLimits(NamedTuple):
    """The most cells that a board may have, and the most columns and rows."""

    max_cells: int = MAX_CELLS
    fit: tuple[int, int] | None = None

    @classmethod
    def parse(cls, max_cells: int, fit: tuple[int, int] | str | None) -> "SizeLimits":
        """The limits as a user gives them. `fit` may be "WxH"."""
        if max_cells > MAX_CELLS:
            raise InputError(f"--max-cells can be {MAX_CELLS:,} at most, since no larger board can be read")
        words = re.fullmatch(r"\s*(\d{1,12})\s*[xX]\s*(\d{1,12})\s*", fit) if isinstance(fit, str) else None
        size = (int(words[1]), int(words[2])) if words else fit
        if isinstance(size, str) or (size is not None and min(size) < 1):
            raise InputError(f"--fit takes a positive width and height, as in 255x255, not {fit!r}")
        return cls(max_cells, size)

    def excess(self, width: int, height: int) -> Fraction:
        """By what factor a board passes the columns or rows of `fit`, or 1 if it does not."""
        if self.fit is None:
            return Fraction(1)
        return max(Fraction(1), Fraction(width, self.fit[0]), Fraction(height, self.fit[1]))

    def check(self, width: int, height: int) -> None:
        self.check_cells(width * height)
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


DEFAULT_LIMITS = SizeLimits()


class PlacerOptions(NamedTuple):
    """How hard the placer tries, whether the board must unfold from one click, and its limits."""

    effort: int = 1
    unfolds: bool = False
    limits: SizeLimits = DEFAULT_LIMITS

    @property
    def work(self) -> int:
        return _WORK[self.effort]

    def rank(self, floorplan: "Floorplan") -> tuple[Fraction, int]:
        """The key by which the best floorplan is the least: one that fits, then the smallest."""
        return self.limits.excess(floorplan.bounds.width, floorplan.bounds.height), floorplan.cells


@dataclass(frozen=True)
class Floorplan:
    """A drawing, the board's rectangle round it, and the circuit that its gates compute."""

    drawing: Drawing
    bounds: Rectangle
    netlist: Circuit
    # The netlist's literal for each node of the logic that has one.
    images: dict[int, int]

    @property
    def cells(self) -> int:
        return self.bounds.width * self.bounds.height
