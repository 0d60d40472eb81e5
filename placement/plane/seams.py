"""Seams: paths across an array, along which one place of each row can be taken out.

A seam runs from the first row to the last. In each row it may step sideways, over a stretch of places.
"""

import numpy as np

from minesmith.placement.plane.compiled import Array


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
    seam, leaving = np.zeros(costs.shape, np.bool_), int(least[-1].argmin())
    for row in reversed(range(len(costs))):
        stretches = np.maximum(through[row], through[row, leaving]) - np.minimum(
            before[row], before[row, leaving]
        )
        entry = int((least[row] + stretches).argmin())
        seam[row, min(entry, leaving) : max(entry, leaving) + 1] = True
        leaving = entry
    return seam
