"""A board too large for shapes, as one image."""

from typing import Any

import numpy as np

from minesmith.figures.painting import Painting
from minesmith.figures.theme import channels

_LONGEST_SIDE = 2400
_BAND_CELLS = 1 << 21
_COLOURS = 128


def overview_image(painting: Painting) -> Any:
    """A pixel for each cell, or for each block of cells. A wire through a block gives it its colour."""
    from PIL import Image

    fills = painting.fills
    palette = np.array([channels(colour) for colour in painting.bold_palette], np.uint8)
    block = -(-max(fills.shape) // _LONGEST_SIDE)
    if block == 1:
        # Viewers blur what they enlarge.
        zoom = _LONGEST_SIDE // max(fills.shape)
        image = Image.fromarray(fills.repeat(zoom, axis=0).repeat(zoom, axis=1))
        image.putpalette(palette.tobytes())
        return image
    rows = block * max(1, _BAND_CELLS // (block * fills.shape[1]))
    bands = [_pooled(fills[top : top + rows], 255 - palette, block) for top in range(0, len(fills), rows)]
    return Image.fromarray(np.concatenate(bands)).quantize(_COLOURS, Image.Quantize.FASTOCTREE)


def _pooled(fills: Any, inks: Any, block: int) -> Any:
    # A fourth channel counts the cells that have any ink.
    cells = np.column_stack((inks, inks.any(axis=1))).astype(np.uint8).view(np.uint32)[:, 0][fills]
    sums = cells.view(np.uint8).reshape(*fills.shape, 4)
    for axis in (0, 1):
        sums = np.add.reduceat(sums, np.arange(0, sums.shape[axis], block), axis, dtype=np.uint32)
    enough = min(block * max(1, block / 4), block * min(fills.shape))
    return (255 - sums[..., :3] / np.maximum(sums[..., 3:], enough)).round().astype(np.uint8)
