"""The header and rows of a board, found in text that a person may have typed."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import GRIDS
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS, check_limit
from minesmith.support.numerals import whole_number
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

_CELLS = "0123456789abchfABCHF?*."
_STRANGER = re.compile(f"[^{_CELLS}]")
_HEADER = re.compile(
    r"""["']?([0-9]+)\s*[x×]\s*([0-9]+)(?:\s*[x×]\s*([0-9]+))?[\s,;]*+([^\W\d]\w*)?["',;\s]*""", re.IGNORECASE
)
_NEAR_HEADER = re.compile(rf"-?[0-9]+\s*[x×]\s*-?[0-9]|({'|'.join(GRIDS)})\b[\s0-9x×]*$", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|%)")
_SEPARATOR = re.compile(r"\s*[,;\t]\s*|\s+")
_UNQUOTED = str.maketrans("", "", "\"'[]")
_TWO_DIGITS = {"10": "a", "11": "b", "12": "c"}
_TITLE_LETTERS = 3


class Header(NamedTuple):
    width: int
    height: int
    mines: int | None
    grid: Grid | None
    line: int


class Row(NamedTuple):
    line: int
    # One character a cell.
    cells: str


class BoardText(NamedTuple):
    header: Header | None
    rows: list[Row]
    # In hakank's form two lines give the height and width, and a dot is a covered cell.
    is_hakank: bool = False


def parse_header(text: str, name: str, line: int) -> Header | None:
    """The header that a line states, if it is one."""
    match = _HEADER.fullmatch(text)
    if not match or (match[4] and match[4].lower() not in GRIDS):
        return None
    width, height = (whole_number(size, name, line) for size in match.group(1, 2))
    if not width or not height:
        raise InputError("a board needs at least one row and one column", name, line)
    check_limit(width * height, MAX_CELLS, "cells", name, line)
    mines = whole_number(match[3], name, line) if match[3] else None
    return Header(width, height, mines, GRIDS[match[4].lower()] if match[4] else None, line)


def split_board(text: str, name: str) -> BoardText:
    """Rows of known characters, all of one width, which agree with the header if there is one."""
    written = unicodedata.normalize("NFKC", text).split("\n")
    lines = [(number, bare) for number, line in enumerate(written, 1) if (bare := _without_comment(line))]
    for index, (number, line) in enumerate(lines):
        if header := parse_header(line, name, number):
            return BoardText(header, _fitted(_rows(lines[index + 1 :], name), header, name))
    lines = _without_title(lines, name)
    if header := _hakank_header(lines, name):
        return BoardText(header, _fitted(_rows(lines[2:], name), header, name), is_hakank=True)
    _refuse_hash_as_cell(written, name)
    if not lines:
        raise InputError("the file holds no board", name, 1)
    rows = _rows(lines, name)
    _refuse_ragged(rows, Counter(len(row.cells) for row in rows).most_common(1)[0][0], name)
    check_limit(len(rows) * len(rows[0].cells), MAX_CELLS, "cells", name)
    return BoardText(None, rows)


def _without_comment(line: str) -> str:
    if "#" in line or "/" in line or "%" in line:
        line = _COMMENT.split(line, maxsplit=1)[0]
    line = line.strip()
    return line if line.strip(',;"[] \t') else ""


def _cells(line: str) -> str | None:
    """A line's cells, if it has one to a character or one to a word."""
    if not _STRANGER.search(line):
        return line
    words = _SEPARATOR.split(line.translate(_UNQUOTED).strip().rstrip(",; \t"))
    if len(words) == 1:
        return words[0]
    words = [_TWO_DIGITS.get(word, word) for word in words]
    return "".join(words) if all(len(word) == 1 for word in words) else None


def _rows(lines: list[tuple[int, str]], name: str) -> list[Row]:
    return [
        Row(number, _typed_row(line, name, number) if _STRANGER.search(line) else line)
        for number, line in lines
    ]


def _typed_row(line: str, name: str, number: int) -> str:
    cells = _cells(line)
    if _NEAR_HEADER.match(line):
        cause = f"{quoted(line)} is neither a row nor the one header, WIDTHxHEIGHTxMINES and then hex or tri"
        raise InputError(cause, name, number)
    if not cells:
        advice = "put spaces between all of them or none, and write 0 for a blank"
        raise InputError(f"cannot tell the cells of {quoted(line)}: {advice}", name, number)
    if stranger := _STRANGER.search(cells):
        cause = f"{stranger[0]!r} is no cell: write 0-9, a-c, H or ? (covered), F or * (flag)"
        raise InputError(cause, name, number)
    return cells


def _without_title(lines: list[tuple[int, str]], name: str) -> list[tuple[int, str]]:
    """With no header to mark the start, a mistyped first row must not pass for a title."""
    width = len(_cells(lines[-1][1]) or "") if lines else 0
    for index, (number, line) in enumerate(lines[:-1]):
        if not _is_title(line, width):
            return lines[index:]
        warn(f"taking {quoted(line)} as a title", name, number)
    return lines[-1:]


def _is_title(line: str, width: int) -> bool:
    letters = {letter for letter in _STRANGER.findall(line) if letter.isalpha()}
    lone_cells = sum(len(word) == 1 and word in _CELLS for word in _SEPARATOR.split(line))
    if _NEAR_HEADER.match(line) or lone_cells >= max(2, width - 1):
        return False
    return len(letters) >= (_TITLE_LETTERS if len(_cells(line) or "") == width else 1)


def _hakank_header(lines: list[tuple[int, str]], name: str) -> Header | None:
    if len(lines) < 3 or not all(re.fullmatch("[1-9][0-9]{0,8}", line) for _, line in lines[:2]):
        return None
    (number, height), (_, width), (_, first) = lines[:3]
    cells = len(_cells(first) or "")
    could_be_rows = len(height) == len(width) == cells
    has_dots = any("." in line for _, line in lines)
    fits = (cells, len(lines) - 2) == (int(width), int(height))
    if (fits and has_dots) if could_be_rows else (fits or has_dots):
        return parse_header(f"{width}x{height}", name, number)
    return None


def _refuse_hash_as_cell(written: list[str], name: str) -> None:
    """With no header to count against, rows that use `#` for a covered cell would vanish as comments."""
    rows = [
        (number, "#" in line, len(cells))
        for number, line in enumerate(written, 1)
        if (cells := _cells(line.strip().replace("#", "H"))) and not _STRANGER.search(cells)
    ]
    widths = {width for _, has_hash, width in rows if not has_hash}
    for number, has_hash, width in rows:
        if has_hash and width > 1 and (width in widths or not widths):
            cause = "`#` starts a comment, but this line looks like a row: write H or ? for a covered cell"
            raise InputError(cause, name, number)


def _refuse_ragged(rows: list[Row], width: int, name: str) -> None:
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(f"ragged rows: this one has {len(cells)} cells, not {width}", name, line)


def _fitted(rows: list[Row], header: Header, name: str) -> list[Row]:
    """The rows, if they are as many and as long as the header says."""
    widths = {len(row.cells) for row in rows}
    if header.width != header.height and (widths, len(rows)) == ({header.height}, header.width):
        warn("the header has width and height the wrong way round: going by the rows", name, header.line)
        return rows
    if len(rows) > 1 and len(widths) == 1 and header.width not in widths:
        cause = f"the header gives {header.width} columns, but the rows have {len(rows[0].cells)} cells"
        raise InputError(cause, name, header.line)
    _refuse_ragged(rows, header.width, name)
    counts = f"the header gives {header.height} rows, but there are {len(rows)}"
    if len(rows) < header.height:
        raise InputError(f"{counts}: is the file truncated?", name, rows[-1].line if rows else header.line)
    if len(rows) > header.height:
        raise InputError(counts, name, rows[header.height].line)
    return rows
