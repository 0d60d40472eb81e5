"""Where a board's area went."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from minesmith.manifests.construction import Construction


class Area(NamedTuple):
    """Cells, adding up to the board's. A gadget counts with the numbers that touch it."""

    gates: int
    crossings: int
    wire: int
    empty: int


def measured_area(construction: Construction) -> Area:
    """Ties and peeks count as gates; curves, splitters, inverters and ballast as wire; zeros as empty.

    The manifest is believed. The verifier's `area_of` first checks that it is the board's.
    """
    board, manifest = construction.board, construction.manifest
    origins = defaultdict(list)
    for part in manifest.parts:
        origins[part.shape, part.gate is not None or part.tie is not None].append((part.x, part.y))
    gates, crossings = 1, 2
    owners = np.zeros(board.cells.shape, np.uint8)
    for (index, computes), group in origins.items():
        shape = manifest.shapes[index]
        # Any other piece with more than two rows carries two signals.
        if computes or len(shape.rows) > 2:
            cells = {near for cell in shape.body for near in (cell, *board.grid.neighbours(cell))}
            xs, ys = np.moveaxis(np.array(group)[:, None] + np.array(sorted(cells)), 2, 0)
            owners[ys, xs] = crossings if not computes and len(shape.ports) == 4 else gates
    owners[board.cells == 0] = 3
    return Area(*(int(np.count_nonzero(owners == owner)) for owner in (gates, crossings, 0, 3)))
