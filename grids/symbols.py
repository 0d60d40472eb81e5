"""What the characters of a board mean, including the two that people use in two ways."""

import numpy as np

from minesmith.grids.board import BLANK, COVERED, FLAG, Cells, neighbour_counts
from minesmith.grids.board_text import BoardText
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import SQUARE
from minesmith.support.errors import InputError
from minesmith.support.progress import warn

# The character that is written for each value of a cell.
SYMBOLS = b"0123456789abc".ljust(BLANK, b"\n") + b"-HF\n"
DOT_MEANINGS = {"zero": 0, "covered": COVERED}
STAR_MEANINGS = {"flag": FLAG, "covered": COVERED}

_TOOLLIB_CODES = {10: COVERED, 11: FLAG, 12: COVERED}
_DOT = 13
_STAR = _DOT + 1
_VALUES = {
    **{
        ord(case): value
        for value, symbol in enumerate(SYMBOLS.decode())
        for case in (symbol, symbol.swapcase())
        if symbol != "\n"
    },
    ord("?"): COVERED,
    ord("."): _DOT,
    ord("*"): _STAR,
}
# For `bytes.translate`. Whatever is not plainly a cell comes out above FLAG.
CELL_VALUES = bytes(_VALUES.get(byte, 15) for byte in range(256))


def cells_from(text: BoardText, grid: Grid, name: str, dot: str | None, star: str | None) -> Cells:
    """The cells' values. `dot` and `star` say what `.` and `*` mean, if the user did."""
    cells = np.empty((len(text.rows), len(text.rows[0].cells)), np.uint8)
    for y, row in enumerate(text.rows):
        cells[y] = np.frombuffer(row.cells.encode().translate(CELL_VALUES), np.uint8)
    if text.is_nested_list and grid == SQUARE and not (cells >= _DOT).any():
        _read_toollib_codes(cells, name, text.rows[0].line)
    if line := _first_line(text, "."):
        dot = dot or ("covered" if text.is_hakank else _plain_dot(cells, grid, name, line))
        cells[cells == _DOT] = DOT_MEANINGS[dot]
    if line := _first_line(text, "*"):
        star = star or _plain_star(cells, grid, name, line)
        cells[cells == _STAR] = STAR_MEANINGS[star]
    return cells


def _read_toollib_codes(cells: Cells, name: str, line: int) -> None:
    """Replace the numbers by which ms-toollib marks unopened cells, and which no square cell can show."""
    if cells.max() >= min(_TOOLLIB_CODES):
        warn("taking 10 and 12 as covered and 11 as a flag, as ms-toollib writes them", name, line)
        for code, value in _TOOLLIB_CODES.items():
            cells[cells == code] = value


def _first_line(text: BoardText, symbol: str) -> int | None:
    return next((line for line, cells in text.rows if symbol in cells), None)


def _plain_dot(cells: Cells, grid: Grid, name: str, line: int) -> str:
    """The meaning of `.`: zero or covered, whichever has no other character on the board."""
    has_zeros, has_covered = (cells == 0).any(), (cells == COVERED).any()
    if has_zeros and not has_covered and not (cells == _STAR).any():
        warn("taking '.' as covered, since zeros are written 0; --dot zero|covered settles it", name, line)
        return "covered"
    # In a game the neighbours of a zero are all open.
    unopened = cells > _DOT
    if has_covered and not has_zeros and not neighbour_counts(grid, unopened)[cells == _DOT].any():
        warn(
            "taking '.' as zero, since it touches no covered cell; --dot zero|covered settles it", name, line
        )
        return "zero"
    raise InputError("'.' could be a zero or a covered cell: give --dot zero or --dot covered", name, line)


def _plain_star(cells: Cells, grid: Grid, name: str, line: int) -> str:
    """The meaning of `*`: a flag, unless nothing else is covered and the stars cannot all be mines."""
    if (cells == COVERED).any():
        return "flag"
    numbers = cells < _DOT
    could_be_mines = np.array_equal(neighbour_counts(grid, ~numbers)[numbers], cells[numbers])
    meaning = "flag" if could_be_mines and numbers.any() and not (cells == FLAG).any() else "covered"
    warn(f"'*' could be a flag or a covered cell: taking it as --star {meaning}", name, line)
    return meaning
