"""Taking seams out of a settled floor, for as long as the work lasts.

A seam runs from the first row to the last. In each row it may step sideways, over a stretch of sites.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from minesmith.placement.plane.compiled import Array
from minesmith.placement.plane.fabric import NOBODY
from minesmith.placement.plane.floor import Floor

# The temperature at the end of the work.
_COOLEST = 5
# A seam is given up on after this share of the work, and the next after half as much again.
_PATIENCE = Fraction(1, 10)
# What a seam pays for a site, and on top for each user to be cleared, for a gate, and for a failure there.
_SITE_COST = 4
_USER_COST = 8
_GATE_COST = 4
_FAILURE_COST = 3
_OFF_STRIP = 1 << 24


class _Seams(NamedTuple):
    """Seams that would shorten a floor along an axis, with their cost for each site gained."""

    cost: Fraction
    axis: int
    masks: list[Array]


def shrink(floor: Floor, work: int, temperature: int, aspect: Fraction, fit: tuple[int, int] | None) -> None:
    """Shrink until the floor's work reaches `work`, cooling from a temperature.

    With a `fit` in cells, the floor keeps to that, and to its `aspect` in sites.
    """
    patience = int(work * _PATIENCE)
    batch = max(floor.width, floor.height) // 40 + 1
    # How often each site has been on a seam that could not be taken out, for each axis.
    failures = np.zeros((2, *floor.sites.shape), np.int64)
    while floor.work < work and floor.width * floor.height > 1:
        floor.heat(temperature - (temperature - _COOLEST) * floor.work // work)
        choices = [_seams(floor, axis, batch, failures[axis]) for axis in _axes(floor, aspect, fit)]
        _, axis, seams = min(choices, key=lambda choice: choice.cost)
        if floor.take_out(axis, seams, min(patience, work - floor.work)):
            failures = np.zeros((2, *floor.sites.shape), np.int64)
        else:
            failures[axis] += np.any(seams, axis=0)
            patience += patience // 2
            batch = max(batch // 2, 1)


def _axes(floor: Floor, aspect: Fraction, fit: tuple[int, int] | None) -> list[int]:
    """The axes along which a floor may shrink next, if it is to get or keep the shape asked for."""
    sizes = (floor.width, floor.height)
    site = floor.circuit.lattice.site
    axes = [axis for axis in (0, 1) if sizes[axis] > 1]
    if fit is None:
        return axes
    # One site more allows for what compaction cannot avoid.
    if over := [axis for axis in axes if (sizes[axis] + 1) * site[axis] > fit[axis]]:
        return [max(over, key=lambda axis: Fraction(sizes[axis] * site[axis] + 1, fit[axis]))]
    shape = Fraction(floor.width, floor.height) / aspect
    return [axis for axis in axes if (1 / shape if axis else shape) * 10 > 9] or axes


def _seams(floor: Floor, axis: int, batch: int, failures: Array) -> _Seams:
    """The cheapest seam in each of up to `batch` strips, which lie side by side along an axis."""
    costs = _SITE_COST + _USER_COST * floor.loads(axis) + _FAILURE_COST * failures
    costs += _GATE_COST * (floor.sites["gate"] != NOBODY)
    size, length = (floor.height, floor.width) if axis else (floor.width, floor.height)
    count = min(batch, size // 8 + 1)
    # From here on, seams run down.
    costs = costs.swapaxes(0, axis)
    strips = floor.places(axis).swapaxes(0, axis) * count // size
    seams = np.zeros((count, *costs.shape), np.bool_)
    for strip, seam in enumerate(seams):
        columns = np.flatnonzero((strips == strip).any(axis=0))
        seam[:, columns] = cheapest_seam(np.where(strips == strip, costs, _OFF_STRIP)[:, columns])
    total = int(costs[seams.any(axis=0)].sum())
    masks = [seam.swapaxes(0, axis) for seam in seams]
    return _Seams(Fraction(total, count * length), axis, masks)


def cheapest_seam(costs: Array) -> Array:
    """The places of the seam whose costs have the least sum, as a mask."""
    through = costs.cumsum(axis=1)
    before = through - costs
    # The least cost of a seam that leaves a row at each place, with a row of zeros on top.
    least = np.zeros((len(costs) + 1, costs.shape[1]), np.int64)
    for row, above in enumerate(least[:-1]):
        eastwards = np.minimum.accumulate(above - before[row]) + through[row]
        westwards = np.minimum.accumulate((above + through[row])[::-1])[::-1] - before[row]
        least[row + 1] = np.minimum(eastwards, westwards)
    seam = np.zeros(costs.shape, np.bool_)
    leaving = int(least[-1].argmin())
    for row in reversed(range(len(costs))):
        ends = np.maximum(through[row], through[row, leaving])
        starts = np.minimum(before[row], before[row, leaving])
        entry = int(np.argmin(least[row] + ends - starts))
        seam[row, min(entry, leaving) : max(entry, leaving) + 1] = True
        leaving = entry
    return seam
