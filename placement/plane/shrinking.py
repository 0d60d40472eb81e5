"""Taking seams out of a settled floor, for as long as the work lasts."""

import random
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from minesmith.placement.plane.compiled import Array
from minesmith.placement.plane.fabric import NOBODY
from minesmith.placement.plane.floor import Floor
from minesmith.placement.plane.seams import cheapest_seam

# The temperature at the end of the work.
_COOLEST = 5
# A seam is given up on after this share of the work, and the next after half as much again.
_PATIENCE = Fraction(1, 10)
# What a seam pays for a site, and on top for each user to be cleared, for a gate, and for a failure there.
_SITE_COST, _USER_COST, _GATE_COST, _FAILURE_COST = 4, 8, 4, 3
_OFF_STRIP = 1 << 24


class _Seams(NamedTuple):
    """Seams that would shorten a floor along an axis, with their cost for each site gained."""

    cost: Fraction
    axis: int
    masks: list[Array]


class Shrinker:
    """Shrinks floors whose sites have so many cells, towards a shape in sites and any limits in cells."""

    def __init__(
        self, site: tuple[int, ...], aspect: Fraction, fit: tuple[int, int] | None, rng: random.Random
    ) -> None:
        self._site, self._aspect, self._fit, self._rng = site, aspect, fit, rng

    def shrink(self, floor: Floor, work: int, temperature: int) -> None:
        """Shrink until the floor's work reaches `work`, cooling from a temperature."""
        patience, batch = int(work * _PATIENCE), max(floor.width, floor.height) // 40 + 1
        # How often each site has been on a seam that could not be taken out, for each axis.
        failures = np.zeros((2, *floor.sites.shape), np.int64)
        while floor.work < work and floor.width * floor.height > 1:
            floor.heat(temperature - (temperature - _COOLEST) * floor.work // work)
            choices = (self._seams(floor, axis, batch, failures[axis]) for axis in self._axes(floor))
            _, axis, seams = min(choices, key=lambda choice: choice.cost)
            if floor.take_out(axis, seams, min(patience, work - floor.work)):
                failures = np.zeros((2, *floor.sites.shape), np.int64)
            else:
                failures[axis] += np.any(seams, axis=0)
                patience += patience // 2
                batch = max(batch // 2, 1)

    def _seams(self, floor: Floor, axis: int, batch: int, failures: Array) -> _Seams:
        """The cheapest seam in each of up to `batch` strips, which lie side by side along an axis."""
        costs = _SITE_COST + _USER_COST * floor.loads(axis) + _FAILURE_COST * failures
        costs += _GATE_COST * (floor.sites["gate"] != NOBODY)
        places, (size, length) = floor.places(axis), (floor.width, floor.height)[:: 1 - 2 * axis]
        count = min(batch, size // 8 + 1)
        seams = []
        for strip in range(count):
            within = places * count // size == strip
            own = np.where(within, costs, _OFF_STRIP)
            span = np.flatnonzero(within.any(axis=axis))
            window = slice(span[0], span[-1] + 1)
            seams.append(np.zeros(costs.shape, np.bool_))
            (seams[-1].T if axis else seams[-1])[:, window] = cheapest_seam(
                (own.T if axis else own)[:, window]
            )
        return _Seams(Fraction(int(costs[np.any(seams, axis=0)].sum()), count * length), axis, seams)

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
