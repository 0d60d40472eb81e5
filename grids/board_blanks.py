"""Blank space round the rows of a board with no header, where it may stand for cells."""

from collections.abc import Sequence
from itertools import pairwise

from minesmith.grids.board_rows import TypedRow
from minesmith.support.errors import InputError
from minesmith.support.progress import warn

_ADVICE = "write 0 for a zero, or give the header WIDTHxHEIGHT"


def check_blanks(text: str, rows: list[TypedRow], name: str) -> None:
    """Refuse blanks that would change the board if they were zeros or parted two boards."""
    lines = dict(enumerate(text.split("\n"), 1))
    _refuse_gap(lines, rows, name)
    written = [lines[row.line] for row in rows]
    if not any("0" in row.cells or "." in row.cells for row in rows):
        # In a game the cells beside a zero are all open.
        if all(line[0] in " \t" for line in written) and _are_open([row.cells[0] for row in rows]):
            cause = "the blanks before each row could be zeros, which would move every cell"
            raise InputError(f"{cause}: {_ADVICE}", name, rows[0].line)
        above = lines.get(rows[0].line - 1, "")
        if len(above) >= len(rows[0].cells) - 1 > 0 and _is_blank(above) and _are_open(rows[0].cells):
            cause = "this row of blanks could be zeros, which would move every cell"
            raise InputError(f"{cause}: {_ADVICE}", name, rows[0].line - 1)
    bare = [line.strip(" ") for line in written]
    if all(line.endswith((",", ";")) or (line.endswith("\t") and "\t" in line.strip()) for line in bare):
        column = len(rows[0].cells) + 1
        warn(f"dropping column {column}, whose cells are all blank: write 0 for a zero", name, rows[0].line)
    if all(line.startswith("\t") and "\t" in line.strip() for line in bare):
        warn("dropping column 1, whose cells are all blank: write 0 for a zero", name, rows[0].line)


def _refuse_gap(lines: dict[int, str], rows: list[TypedRow], name: str) -> None:
    """Refuse more blank lines between some rows than between others."""
    gaps = [
        [number for number in range(above.line + 1, below.line) if _is_blank(lines[number])]
        for above, below in pairwise(rows)
    ]
    least = min(map(len, gaps), default=0)
    for gap in gaps:
        if len(gap) > least or any(lines[number].strip() for number in gap):
            cause = "this blank line could part two boards, or be a row of zeros"
            raise InputError(f"{cause}: keep one board to a file, and {_ADVICE}", name, gap[0])


def _is_blank(line: str) -> bool:
    return not line.strip(',;" \t')


def _are_open(cells: Sequence[str]) -> bool:
    return all(cell[0].isdecimal() for cell in cells)
