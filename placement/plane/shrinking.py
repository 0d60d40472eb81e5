"""Taking rows and columns out of a settled floor, for as long as the work lasts."""

import random
from fractions import Fraction

import numpy as np

from minesmith.placement.plane.floor import Floor

# The temperature at the end of the work.
_COOLEST = 5
# One line is given up on after this share of the work, and the next after half as much again.
_PATIENCE = Fraction(1, 14)


class Shrinker:
    """Shrinks floors whose sites have so many cells, towards a shape in sites and any limits in cells."""

    def __init__(
        self, site: tuple[int, ...], aspect: Fraction, fit: tuple[int, int] | None, rng: random.Random
    ) -> None:
        self._site, self._aspect, self._fit, self._rng = site, aspect, fit, rng

    def shrink(self, floor: Floor, work: int, temperature: int) -> None:
        patience = int(work * _PATIENCE)
        batch = max(floor.width, floor.height) // 40 + 1
        while floor.work < work and floor.width * floor.height > 1:
            floor.heat(temperature - (temperature - _COOLEST) * floor.work // work)
            axis, lines = self._lines(floor, batch)
            if not floor.take_out(axis, lines, min(patience, work - floor.work)):
                patience += patience // 2
                batch = max(batch // 2, 1)

    def _lines(self, floor: Floor, batch: int) -> tuple[int, list[int]]:
        """An axis, and up to `batch` lightly used lines that are spread along it."""
        options = []
        for axis in self._axes(floor):
            across, length = (floor.height, floor.width) if axis else (floor.width, floor.height)
            loads = [(load + 1) * (16 + self._rng.randrange(6)) for load in floor.line_loads(axis).tolist()]
            parts = np.array_split(np.arange(len(loads)), min(batch, across // 8 + 1))
            lines = [min(part.tolist(), key=loads.__getitem__) for part in parts]
            options.append((Fraction(sum(loads[line] for line in lines), len(lines) * length), axis, lines))
        return min(options)[1:]

    def _axes(self, floor: Floor) -> list[int]:
        """The axes along which a floor may shrink next, if it is to get or keep the shape asked for."""
        sizes = floor.width, floor.height
        axes = [axis for axis in (0, 1) if sizes[axis] > 1]
        limits = self._fit
        if limits is None:
            return axes
        # One site more allows for what compaction cannot avoid.
        over = [axis for axis in axes if (sizes[axis] + 1) * self._site[axis] > limits[axis]]
        if over:
            return [
                max(
                    over,
                    key=lambda axis: Fraction(sizes[axis] * self._site[axis] + 1, limits[axis]),
                )
            ]
        shape = Fraction(floor.width, floor.height) / self._aspect
        return [axis for axis in axes if (1 / shape if axis else shape) * 10 > 9] or axes
