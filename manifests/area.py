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


_GATES, _CROSSINGS, _WIRE, _EMPTY = range(4)


def measured_area(construction: Construction) -> Area:
    """The area by the manifest's word. The verifier's `area_of` first checks that it is the board's."""
    board, manifest = construction.board, construction.manifest
    origins = defaultdict(list)
    for part in manifest.parts:
        shape = manifest.shapes[part.shape]
        use = _WIRE
        if part.gate is not None or part.tie is not None:
            use = _GATES
        elif len(shape.rows) > 2:
            # Any other piece with more than two rows carries two signals.
            use = _CROSSINGS if len(shape.ports) == 4 else _GATES
        origins[use, part.shape].append((part.x, part.y))
    # Zeros tell a plain board's empty cells. Under another rule all wire is in parts, and the rest is empty.
    is_plain = board.rule.is_plain
    uses = np.full(board.cells.shape, _WIRE if is_plain else _EMPTY, np.uint8)
    for (use, index), group in sorted(origins.items(), reverse=True):
        body = manifest.shapes[index].body
        if body and not (is_plain and use == _WIRE):
            x, y = group[0]
            placed = [(x + dx, y + dy) for dx, dy in body]
            cells = {(nx - x, ny - y) for cell in placed for nx, ny in (cell, *board.rule.near(cell))}
            xs, ys = np.moveaxis(np.array(group)[:, None] + np.array(sorted(cells)), 2, 0)
            on_board = board.bounds.holds(xs, ys)
            uses[ys[on_board], xs[on_board]] = use
    if is_plain:
        uses[board.cells == 0] = _EMPTY
    return Area(*(int(np.count_nonzero(uses == use)) for use in (_GATES, _CROSSINGS, _WIRE, _EMPTY)))
