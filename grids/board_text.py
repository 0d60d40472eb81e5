"""The header and rows of a board, found in text that a person may have typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from minesmith.grids.board_blanks import check_blanks
from minesmith.grids.board_header import Header, hakank_header, is_header, parse_header, size_line_header
from minesmith.grids.board_rows import (
    CELL_CHARACTERS,
    NEAR_HEADER,
    NO_CELL,
    OTHER_SIGN,
    SEPARATOR,
    Lines,
    TypedRow,
    cells_in,
    rows_in,
    strangers,
    with_lists_as_rows,
)
from minesmith.grids.board_rulers import refuse_ruler_as_cells, without_rulers
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS, check_limit
from minesmith.support.progress import warn
from minesmith.support.reading import numbered_lines, quoted

_COMMENT = re.compile(r"(?:^|\s)(?:#|//|%)")
_MARKDOWN_FENCE = "```"
_TITLE_LETTERS = 3
_MOST_TITLES = 50


class BoardText(NamedTuple):
    header: Header | None
    rows: list[TypedRow]
    # Titles and comments.
    remarks: Lines
    # What the file writes where the rows have OTHER_SIGN.
    other_sign: str
    # In hakank's form two lines give the height and width, and a dot is a covered cell.
    is_hakank: bool
    is_nested_list: bool


def split_board(text: str, name: str, grids: Mapping[str, Grid] = BUILT_IN_GRIDS) -> BoardText:
    """Rows of known cells, all of one width, which agree with the header if there is one."""
    text = unicodedata.normalize("NFKC", text)
    written, other_sign = _with_other_sign(list(numbered_lines(text)), name, grids)
    lines = [(number, bare) for number, line in written if (bare := _without_comment(line))]
    listed = with_lists_as_rows(lines)
    lines = [(number, line) for number, line in listed or lines if line.strip(',;"[] \t')]
    header, lines, is_hakank = _header_and_body(lines, name, grids, may_be_hakank=not listed)
    if header:
        rows = _fitted(rows_in(lines, name), header, name)
    else:
        _refuse_hash_as_cell(written, name)
        rows = _unheaded(rows_in(lines, name), name)
        if not listed:
            check_blanks(text, rows, name)
    taken = {row.line for row in rows} | {header.line if header else 0}
    remarks = [(n, rest) for n, line in written if (rest := _comment(line) if n in taken else line.strip())]
    return BoardText(header, rows, remarks, other_sign, is_hakank, bool(listed))


def _header_and_body(
    lines: Lines, name: str, grids: Mapping[str, Grid], may_be_hakank: bool
) -> tuple[Header | None, Lines, bool]:
    """The header, the lines of the rows, and whether the form is hakank's."""
    for index, (number, line) in enumerate(lines):
        if header := parse_header(line, name, number, grids):
            _check_above_header(lines[:index], line, header, name)
            body = lines[index + 1 :]
            if body and len(cells_in(body[0][1]) or "") != header.width or len(body) != header.height:
                body = without_rulers(body)
            return header, _without_trailer(body, header, name), False
    lines = _without_title(without_rulers(lines), name)
    if may_be_hakank and (header := hakank_header(lines, name)):
        return header, lines[2:], True
    header = size_line_header(lines, name)
    return header, lines[1:] if header else lines, False


def _without_comment(line: str) -> str:
    if "#" in line or "/" in line or "%" in line:
        line = _COMMENT.split(line, maxsplit=1)[0]
    return "" if line.lstrip().startswith(_MARKDOWN_FENCE) else line.strip()


def _comment(line: str) -> str:
    return line.strip()[len(_without_comment(line)) :].strip()


def _row_width(line: str) -> int:
    """The number of cells in a line that has nothing else but a ruler's marks, or 0."""
    cells = cells_in(re.sub(r"^\W*\w{1,4}\s*[|│:)]|[|│]", " ", line).strip(",; \t")) or ""
    return 0 if strangers(cells) else len(cells)


def _with_other_sign(lines: Lines, name: str, grids: Mapping[str, Grid]) -> tuple[Lines, str]:
    """The lines with OTHER_SIGN for `#` or `x`, if rows have that and neither `H` nor `?`; and the sign."""
    for sign in ("#", "x"):
        if not any(sign in line or sign.upper() in line for _, line in lines):
            continue
        changed = {n: re.sub(sign, OTHER_SIGN, line, flags=re.IGNORECASE) for n, line in lines}
        rows = _likely_rows(lines, changed, name, grids)
        plain_rows = [changed[n] for n, line in lines if n in rows and not is_header(line.strip())]
        signs = set().union(*plain_rows)
        if OTHER_SIGN in signs and not signs & set("Hh?"):
            return [(number, changed[number] if number in rows else line) for number, line in lines], sign
    return lines, "-1"


def _likely_rows(lines: Lines, changed: Mapping[int, str], name: str, grids: Mapping[str, Grid]) -> set[int]:
    """The lines that are rows if they are read as `changed`. None, if a header's rows are there without."""
    widths = {number: _row_width(line) or _row_width(line.strip()[2:]) for number, line in changed.items()}
    last = next((width for width in reversed(widths.values()) if width), 0)
    rows = {number for number, width in widths.items() if width > 1 and abs(width - last) <= 1}
    for number, line in lines[:8]:
        header = parse_header(_without_comment(line), name, number, grids) if "0" not in line[:1] else None
        below = {row for row in rows if row > number}
        if header and header.height <= len(below) <= header.height + 1 and abs(header.width - last) <= 1:
            untouched = sum(OTHER_SIGN not in changed[row] for row in below)
            return set() if untouched >= header.height else below
    return rows


def _refuse_hash_as_cell(lines: Lines, name: str) -> None:
    """Refuse rows that have `#` beside another sign. With no header, they would vanish as comments."""
    if not any("#" in line for _, line in lines):
        return
    rows = [(n, "#" in line, width) for n, line in lines if (width := _row_width(line.replace("#", "H")))]
    widths = {width for _, has_hash, width in rows if not has_hash}
    for number, has_hash, width in rows:
        if has_hash and width > 1 and (width in widths or not widths):
            cause = "`#` starts a comment, but this line looks like a row: write H or ? for a covered cell"
            raise InputError(cause, name, number)


def _check_above_header(above: Lines, written: str, header: Header, name: str) -> None:
    """Make sure that no row is lost as a title, as it would be above a mistyped row such as `3x1`."""
    for number, line in above[-1:]:
        cells = cells_in(line) or ""
        if not cells or set(strangers(cells)) - set("xX"):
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
    is_row = len(cells) == header.width and len(strangers(cells)) < min(2, header.width)
    if is_row or NEAR_HEADER.match(line):
        return lines
    warn(f"ignoring the text after the last row, from {quoted(line)}", name, number)
    return lines[: header.height]


def _without_title(lines: Lines, name: str) -> Lines:
    """The lines after any title. With no header to mark the start, a mistyped row must not pass for one."""
    for _ in range(_MOST_TITLES):
        if len(lines) < 2 or not _is_title(lines[0][1], len(cells_in(lines[-1][1]) or "")):
            break
        warn(f"taking {quoted(lines[0][1])} as a title", name, lines[0][0])
        lines = without_rulers(lines[1:])
    return lines


def _is_title(line: str, width: int) -> bool:
    letters = {letter for letter in NO_CELL.findall(line) if letter.isalpha()}
    lone_cells = sum(len(word) == 1 and word in CELL_CHARACTERS for word in SEPARATOR.split(line))
    if NEAR_HEADER.match(line) or lone_cells >= max(2, width - 1):
        return False
    return len(letters) >= (_TITLE_LETTERS if len(cells_in(line) or "") == width else 1)


def _refuse_ragged(rows: list[TypedRow], width: int, name: str) -> None:
    for line, cells in rows:
        if len(cells) != width:
            cause = f"ragged rows: this one has {len(cells)} cells, not {width} (a blank is no cell: write 0)"
            raise InputError(cause, name, line)


def _unheaded(rows: list[TypedRow], name: str) -> list[TypedRow]:
    """The rows, if they make a board by themselves."""
    if not rows:
        raise InputError("the file holds no board", name, 1)
    _refuse_ragged(rows, Counter(len(row.cells) for row in rows).most_common(1)[0][0], name)
    check_limit(len(rows) * len(rows[0].cells), MAX_CELLS, "cells", name)
    refuse_ruler_as_cells(rows, name)
    return rows


def _fitted(rows: list[TypedRow], header: Header, name: str) -> list[TypedRow]:
    """The rows, if they are as many and as long as the header says."""
    if header.width == 1 and header.rules:
        rows = [TypedRow(line, [cells] if isinstance(cells, str) else cells) for line, cells in rows]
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
