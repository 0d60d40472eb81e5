"""Layout files: where all the mines are, flags included.

    layout 1 4x2x3
    *..*
    .*..

The header gives the format's version, then width, height and mines.
A name ending in `.mbf` or `.abf` selects that format instead: a byte each for width and height, a 16-bit
big-endian count, then x and y of each mine.
"""

import re
from pathlib import Path

import numpy as np

from minesmith.grids.rule import Mask
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import (
    PathLike,
    decode_text,
    display_name,
    numbered_lines,
    read_bytes,
    suffix_of,
)
from minesmith.support.writing import write_file

FORMAT = 1
# Minesweeper Arbiter saves the same bytes as `.abf`.
MBF_SUFFIXES = (".mbf", ".abf")

_HEADER = re.compile(r"layout\s+(\d{1,9})\s+(\d{1,9})\s*x\s*(\d{1,9})\s*x\s*(\d{1,12})", re.IGNORECASE)
_MBF_HEADER = 4
_LONGEST_SIDE = 255
_UTF_16_STARTS = (b"\xff\xfe", b"\xfe\xff", b"\0")


def layout_path(board_path: PathLike) -> Path:
    """The layout that lies beside a board. An `.mbf` file is its own."""
    path = Path(board_path)
    if is_mbf_name(path):
        return path
    return path.parent / (re.sub(r"(\.mine)?(\.gz)?$", "", path.name, flags=re.IGNORECASE) + ".layout")


def parse_layout(text: str, name: str = "<layout>") -> Mask:
    """The mines in a layout file's text. Blanks, comments and a title are skipped; the header is optional.

    >>> parse_layout("layout 1 3x1x1\\n.*.").tolist()
    [[False, True, False]]
    """
    lines = [(number, line.partition("#")[0].strip()) for number, line in numbered_lines(text)]
    headers = ((number, header) for number, line in lines if (header := _HEADER.fullmatch(line)))
    header_line, header = next(headers, (0, None))
    if header and int(header[1]) != FORMAT:
        raise InputError(f"layout format {header[1]} is unknown to this release", name, header_line)
    rows = {number: "".join(line.split()) for number, line in lines if line and number > header_line}
    if not rows:
        raise InputError("the layout has no rows", name)
    width = len(rows[min(rows)])
    for number, row in rows.items():
        if stray := re.search(r"[^.*]", row):
            raise InputError(
                f"{stray[0]!r} is no cell of a layout: `*` is a mine and `.` is safe", name, number
            )
        if len(row) != width:
            raise InputError(f"this row has {len(row)} cells, but the first has {width}", name, number)
    signs = np.frombuffer("".join(rows.values()).encode(), np.uint8)
    layout = signs.reshape(-1, width) == ord("*")
    if header and (int(header[2]), int(header[3])) != (width, len(rows)):
        cause = f"the header says {header[2]}x{header[3]}, the rows {width}x{len(rows)}"
        raise InputError(cause, name, header_line)
    if header and (mines := np.count_nonzero(layout)) != int(header[4]):
        warn(f"the header says {header[4]} mines, but the rows hold {mines}", name, header_line)
    return layout


def read_layout(path: PathLike) -> Mask:
    """The mines in a layout or `.mbf` file, as a boolean array `[y, x]`."""
    data, name = read_bytes(path, "layout"), display_name(path)
    if is_mbf_name(path) or _looks_like_mbf(data):
        return parse_mbf(data, name)
    return parse_layout(decode_text(data, name), name)


def layout_rows(layout: Mask) -> bytes:
    """A line of `*` and `.` for each row."""
    codes = np.pad(layout.astype(np.uint8), ((0, 0), (0, 1)), constant_values=2)
    return codes.tobytes().translate(bytes.maketrans(b"\0\1\2", b".*\n"))


def layout_bytes(layout: Mask, path: PathLike = "") -> bytes:
    """A layout file's content, in the format that its name selects."""
    if is_mbf_name(path):
        return _mbf_bytes(layout)
    height, width = layout.shape
    return f"layout {FORMAT} {width}x{height}x{np.count_nonzero(layout)}\n".encode() + layout_rows(layout)


def write_layout(layout: Mask, path: PathLike) -> None:
    """Write a layout file, or an `.mbf` file if it is so named."""
    write_file(path, layout_bytes(layout, path), ["layout"])


def is_mbf_name(path: PathLike) -> bool:
    """Whether a file's name selects the `.mbf` format."""
    return suffix_of(path) in MBF_SUFFIXES


def _looks_like_mbf(data: bytes) -> bool:
    """Whether the length is exactly what the header announces, and the content is not by chance text."""
    announced = _MBF_HEADER + 2 * int.from_bytes(data[2:_MBF_HEADER])
    return len(data) == announced and min(data) < ord("\t") and not data.startswith(_UTF_16_STARTS)


def parse_mbf(data: bytes, name: str = "<mbf>") -> Mask:
    if len(data) < _MBF_HEADER:
        raise InputError("truncated .mbf file: it has no whole header", name)
    width, height, count = data[0], data[1], int.from_bytes(data[2:_MBF_HEADER])
    end = _MBF_HEADER + 2 * count
    if not width or not height:
        raise InputError(f"the .mbf header gives an empty board, {width}x{height}", name)
    if len(data) < end:
        raise InputError(f"truncated .mbf file: {count} mines need {end} bytes, not {len(data)}", name)
    if len(data) > end:
        warn(f"ignoring {len(data) - end} bytes after the last of the {count} mines", name)
    layout = np.zeros((height, width), bool)
    for x, y in zip(data[_MBF_HEADER:end:2], data[_MBF_HEADER + 1 : end : 2], strict=True):
        if x >= width or y >= height:
            raise InputError(f"the mine at {x},{y} is outside the {width}x{height} board", name)
        if layout[y, x]:
            raise InputError(f"the mine at {x},{y} is listed twice", name)
        layout[y, x] = True
    return layout


def _mbf_bytes(layout: Mask) -> bytes:
    height, width = layout.shape
    if max(width, height) > _LONGEST_SIDE:
        raise InputError(f"an .mbf file holds at most {_LONGEST_SIDE} cells a side: write a .layout file")
    mines = np.argwhere(layout)[:, ::-1]
    return bytes([width, height]) + len(mines).to_bytes(2) + mines.astype(np.uint8).tobytes()
