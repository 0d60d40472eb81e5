"""The start of a one-click board, and the padding that makes a random first click likely to be one."""

from dataclasses import replace
from fractions import Fraction
from math import ceil, isqrt

import numpy as np

from minesmith.manifests.construction import Construction
from minesmith.placement.options import PlacerOptions
from minesmith.solver.unfold.unfold import unfolding_zeros


def started(construction: Construction, options: PlacerOptions) -> Construction:
    """The board with its start cell, padded to the east and south as `--first-click` asks.

    Unfolding starts from the zeros around the whole drawing, and the corner is one of them.
    Padding joins those zeros, so it changes nothing for a click elsewhere.
    """
    board = construction.board
    manifest = replace(construction.manifest, start=(0, 0))
    chance = manifest.options.first_click
    if chance is None:
        return Construction(board, manifest)
    others = board.cells.size - unfolding_zeros(board, (0, 0))
    needed = ceil(others / (1 - chance))
    width = max(board.width, min(isqrt(needed), -(-needed // board.height)))
    if (fit := options.fit) is not None:
        width = min(max(width, -(-needed // fit[1])), fit[0])
    height = max(board.height, -(-needed // width))
    options.check(width, height, "with its padding ")
    cells = np.pad(board.cells, ((0, height - board.height), (0, width - board.width)))
    cells.flags.writeable = False
    reached = 1 - Fraction(others, width * height)
    return Construction(board.with_cells(cells), replace(manifest, first_click_chance=reached))
