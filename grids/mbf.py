"""`.mbf` files: a byte each for width and height, a 16-bit big-endian count, then x and y of each mine."""

import numpy as np

from minesmith.grids.board import Mask
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike, suffix_of

# Minesweeper Arbiter saves the same bytes as `.abf`.
MBF_SUFFIXES = (".mbf", ".abf")

_HEADER = 4
_LONGEST_SIDE = 255
_UTF_16_STARTS = (b"\xff\xfe", b"\xfe\xff", b"\0")


def is_mbf_name(path: PathLike) -> bool:
    """Whether a file's name selects this format."""
    return suffix_of(path) in MBF_SUFFIXES


def looks_like_mbf(data: bytes) -> bool:
    """Whether the length is exactly what the header announces, and the content is not by chance text."""
    announced = _HEADER + 2 * int.from_bytes(data[2:_HEADER])
    return len(data) == announced and min(data) < ord("\t") and not data.startswith(_UTF_16_STARTS)


def parse_mbf(data: bytes, name: str = "<mbf>") -> Mask:
    if len(data) < _HEADER:
        raise InputError("truncated .mbf file: it has no whole header", name)
    width, height, count = data[0], data[1], int.from_bytes(data[2:_HEADER])
    end = _HEADER + 2 * count
    if not width or not height:
        raise InputError(f"the .mbf header gives an empty board, {width}x{height}", name)
    if len(data) < end:
        raise InputError(f"truncated .mbf file: {count} mines need {end} bytes, not {len(data)}", name)
    if len(data) > end:
        warn(f"ignoring {len(data) - end} bytes after the last of the {count} mines", name)
    layout = np.zeros((height, width), bool)
    for x, y in zip(data[_HEADER:end:2], data[_HEADER + 1 : end : 2], strict=True):
        if x >= width or y >= height:
            raise InputError(f"the mine at {x},{y} is outside the {width}x{height} board", name)
        if layout[y, x]:
            raise InputError(f"the mine at {x},{y} is listed twice", name)
        layout[y, x] = True
    return layout


def mbf_bytes(layout: Mask) -> bytes:
    height, width = layout.shape
    if max(width, height) > _LONGEST_SIDE:
        raise InputError(f"an .mbf file holds at most {_LONGEST_SIDE} cells a side: write a .layout file")
    mines = np.argwhere(layout)[:, ::-1]
    return bytes([width, height]) + len(mines).to_bytes(2) + mines.astype(np.uint8).tobytes()
