"""What a placer is asked for, and what it returns."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.finish.compaction import Drawing
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import MAX_CELLS

# What each effort multiplies the budgets by.
_WORK = (0, 1, 5, 25)
MAX_EFFORT = len(_WORK) - 1


class PlacerOptions(NamedTuple):
    """How hard the placer tries, whether the board must unfold from one click, and its limits."""

    effort: int = 1
    unfolds: bool = False
    max_cells: int = MAX_CELLS
    # The most columns and rows.
    fit: tuple[int, int] | None = None

    @property
    def work(self) -> int:
        return _WORK[self.effort]

    def excess(self, width: int, height: int) -> Fraction:
        """By what factor a board passes the columns or rows of `fit`, or 1 if it does not."""
        if self.fit is None:
            return Fraction(1)
        return max(Fraction(1), Fraction(width, self.fit[0]), Fraction(height, self.fit[1]))

    def rank(self, floorplan: "Floorplan") -> tuple[Fraction, int]:
        """The key by which the best floorplan is the least: one that fits, then the smallest."""
        return self.excess(floorplan.bounds.width, floorplan.bounds.height), floorplan.cells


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


def parse_fit(fit: tuple[int, int] | str | None) -> tuple[int, int] | None:
    """The most columns and rows, given as a pair or as "WxH"."""
    if fit is None:
        return None
    words = re.fullmatch(r"\s*(\d{1,12})\s*[xX]\s*(\d{1,12})\s*", fit) if isinstance(fit, str) else None
    size = (int(words[1]), int(words[2])) if words else fit
    if isinstance(size, str) or min(size) < 1:
        raise InputError(f"--fit takes a positive width and height, as in 255x255, not {fit!r}")
    return size


def check_fit(width: int, height: int, fit: tuple[int, int] | None) -> None:
    if fit is not None and (width > fit[0] or height > fit[1]):
        raise LimitError(f"no board was found that fits {fit[0]}x{fit[1]}: the best is {width}x{height}")
