"""A board too large for shapes, as one image."""

import math
from typing import Any

import numpy as np
from PIL import Image

from minesmith.figures.board.layers import FLAG_FILL, Layers
from minesmith.figures.scene.marks import ORIGIN, Mark, Raster, points
from minesmith.figures.scene.theme import channels

_LONGEST_SIDE = 3000
_PIXELS = 2_000_000
_BAND_CELLS = 1 << 21
_COLOURS = 128
_WEIGHT = 8


def overview(layers: Layers) -> Mark:
    """A pixel for each cell, or for each block of cells. A wire through a block gives it its colour."""
    fills = layers.fills
    palette = np.array([channels(fill.bold or fill.colour) for fill in layers.palette], np.uint8)
    density = min(_LONGEST_SIDE / max(fills.shape), (_PIXELS / fills.size) ** 0.5)
    block = math.ceil(1 / density)
    if block == 1:
        # Viewers blur what they enlarge.
        zoom = int(density)
        image = Image.fromarray(fills.repeat(zoom, axis=0).repeat(zoom, axis=1))
        image.putpalette(palette.tobytes())
    else:
        rows = block * max(1, _BAND_CELLS // (block * fills.shape[1]))
        bands = [_pooled(fills[top : top + rows], 255 - palette, block) for top in range(0, len(fills), rows)]
        image = with_palette(Image.fromarray(np.concatenate(bands)), _COLOURS)
    return Raster("overview", layers.view.frame, points(ORIGIN), 1.0, image)


def with_palette(image: Any, colours: int) -> Any:
    """An image reduced to so many colours, with white kept white."""
    reduced = image.quantize(colours, Image.Quantize.FASTOCTREE)
    palette = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)
    # Averaging with its near neighbours would leave the paper off-white.
    palette[palette.min(axis=1) >= 248] = 255
    reduced.putpalette(palette.tobytes())
    return reduced


def _pooled(fills: Any, inks: Any, block: int) -> Any:
    """The mean colour of each block of cells, weighted so that thin wires stay visible."""
    # A fourth channel counts the cells that have ink. Flags count for little, or they would fade the wires.
    table = np.column_stack((inks, _WEIGHT * inks.any(axis=1))).astype(np.uint8)
    table[FLAG_FILL] = *(inks[FLAG_FILL] // 2), 1
    sums = table.view(np.uint32)[:, 0][fills].view(np.uint8).reshape(*fills.shape, 4)
    for axis in (0, 1):
        sums = np.add.reduceat(sums, np.arange(0, sums.shape[axis], block), axis, dtype=np.uint32)
    # So many cells of wire fill a pixel.
    enough = min(block * max(0.6, block / 5), block * min(fills.shape))
    ink = sums[..., :3] / np.maximum(sums[..., 3:] / _WEIGHT, enough)
    return (255 - ink).clip(0).round().astype(np.uint8)
