"""The header and rows of a board, found in text that a person may have typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from minesmith.grids.board_rows import (
    CELL_CHARACTERS,
    NEAR_HEADER,
    NO_CELL,
    SEPARATOR,
    Lines,
    TypedRow,
    cells_in,
    refuse_hash_as_cell,
    rows_in,
    warn_of_blank_cells,
    with_lists_as_rows,
)
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import BUILT_IN_GRIDS
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS, check_limit
from minesmith.support.numerals import whole_number
from minesmith.support.progress import warn
from minesmith.support.reading import numbered_lines, quoted

_HEADER = re.compile(
    r"""["']?([0-9]+)\s*[x×]\s*([0-9]+)(?:\s*[x×]\s*([0-9]+))?[\s,;]*+([^\W\d][\w-]*)?["',;\s]*""",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|%)")
_MARKDOWN_FENCE = "```"
_TITLE_LETTERS = 3


class Header(NamedTuple):
    width: int
    height: int
    mines: int | None
    grid: Grid | None
    line: int


class BoardText(NamedTuple):
    header: Header | None
    rows: list[TypedRow]
    # In hakank's form two lines give the height and width, and a dot is a covered cell.
    is_hakank: bool = False
    is_nested_list: bool = False


def parse_header(
    text: str, name: str, line: int, grids: Mapping[str, Grid] = BUILT_IN_GRIDS
) -> Header | None:
    """The header that a line states, if it is one and names none but these grids."""
    match = _HEADER.fullmatch(text)
    if not match or (match[4] and match[4].lower() not in grids):
        return None
    width, height = (whole_number(size, name, line) for size in match.group(1, 2))
    if not width or not height:
        raise InputError("a board needs at least one row and one column", name, line)
    check_limit(width * height, MAX_CELLS, "cells", name, line)
    mines = whole_number(match[3], name, line) if match[3] else None
    return Header(width, height, mines, grids[match[4].lower()] if match[4] else None, line)


def split_board(text: str, name: str, grids: Mapping[str, Grid] = BUILT_IN_GRIDS) -> BoardText:
    """Rows of known characters, all of one width, which agree with the header if there is one."""
    text = unicodedata.normalize("NFKC", text)
    lines = [(number, bare) for number, line in numbered_lines(text) if (bare := _without_comment(line))]
    listed = with_lists_as_rows(lines)
    lines = [(number, line) for number, line in listed or lines if line.strip(',;"[] \t')]
    for index, (number, line) in enumerate(lines):
        if header := parse_header(line, name, number, grids):
            _check_above_header(lines[:index], line, header, name)
            rows = rows_in(_without_trailer(lines[index + 1 :], header, name), name)
            return BoardText(header, _fitted(rows, header, name), is_nested_list=bool(listed))
    lines = _without_title(lines, name)
    if not listed and (header := _hakank_header(lines, name)):
        return BoardText(header, _fitted(rows_in(lines[2:], name), header, name), is_hakank=True)
    if "#" in text:
        refuse_hash_as_cell(text, name)
    if not lines:
        raise InputError("the file holds no board", name, 1)
    rows = rows_in(lines, name)
    _refuse_ragged(rows, Counter(len(row.cells) for row in rows).most_common(1)[0][0], name)
    check_limit(len(rows) * len(rows[0].cells), MAX_CELLS, "cells", name)
    if not listed:
        warn_of_blank_cells(text, rows, name)
    return BoardText(None, rows, is_nested_list=bool(listed))


def _without_comment(line: str) -> str:
    if "#" in line or "/" in line or "%" in line:
        line = _COMMENT.split(line, maxsplit=1)[0]
    return "" if line.lstrip().startswith(_MARKDOWN_FENCE) else line.strip()


def _check_above_header(above: Lines, written: str, header: Header, name: str) -> None:
    """Make sure that no row is lost as a title, as it would be above a mistyped row such as `3x1`."""
    for number, line in above[-1:]:
        cells = cells_in(line) or ""
        if not cells or NO_CELL.search(re.sub("[xX]", "H", cells)):
            continue
        if len(cells) == len(cells_in(written) or ""):
            cause = f"{quoted(written)} could be the header or a row, since {quoted(line)} stands above it"
            raise InputError(f"{cause}: 'x' is no cell, and a title needs a `#`", name, header.line)
        if len(cells) == header.width:
            warn(f"taking {quoted(line)} as a title, since it stands above the header", name, number)


def _without_trailer(lines: Lines, header: Header, name: str) -> Lines:
    """The lines up to the header's last row, if what follows is no further row or header."""
    if len(lines) <= header.height or len(cells_in(lines[0][1]) or "") != header.width:
        return lines
    number, line = lines[header.height]
    cells = cells_in(line) or ""
    is_row = len(cells) == header.width and len(NO_CELL.findall(cells)) < min(2, header.width)
    if is_row or NEAR_HEADER.match(line):
        return lines
    warn(f"ignoring the text after the last row, from {quoted(line)}", name, number)
    return lines[: header.height]


def _without_title(lines: Lines, name: str) -> Lines:
    """The lines after any title. With no header to mark the start, a mistyped row must not pass for one."""
    width = len(cells_in(lines[-1][1]) or "") if lines else 0
    for index, (number, line) in enumerate(lines[:-1]):
        if not _is_title(line, width):
            return lines[index:]
        warn(f"taking {quoted(line)} as a title", name, number)
    return lines[-1:]


def _is_title(line: str, width: int) -> bool:
    letters = {letter for letter in NO_CELL.findall(line) if letter.isalpha()}
    lone_cells = sum(len(word) == 1 and word in CELL_CHARACTERS for word in SEPARATOR.split(line))
    if NEAR_HEADER.match(line) or lone_cells >= max(2, width - 1):
        return False
    return len(letters) >= (_TITLE_LETTERS if len(cells_in(line) or "") == width else 1)


def _hakank_header(lines: Lines, name: str) -> Header | None:
    if len(lines) < 3 or not all(re.fullmatch("[1-9][0-9]{0,8}", line) for _, line in lines[:2]):
        return None
    (number, height), (_, width), (_, first) = lines[:3]
    cells = len(cells_in(first) or "")
    could_be_rows = len(height) == len(width) == cells
    has_dots = any("." in line for _, line in lines)
    fits = (cells, len(lines) - 2) == (int(width), int(height))
    if (fits and has_dots) if could_be_rows else (fits or has_dots):
        return parse_header(f"{width}x{height}", name, number)
    return None


def _refuse_ragged(rows: list[TypedRow], width: int, name: str) -> None:
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(f"ragged rows: this one has {len(cells)} cells, not {width}", name, line)


def _fitted(rows: list[TypedRow], header: Header, name: str) -> list[TypedRow]:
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
