"""The header and rows of a board, found in text that a person may have typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from minesmith.grids.board_header import Header, hakank_header, parse_header, size_line_header
from minesmith.grids.board_rows import (
    CELL_CHARACTERS,
    NEAR_HEADER,
    NO_CELL,
    OTHER_SIGN,
    SEPARATOR,
    Lines,
    TypedRow,
    cells_in,
    counts_up_or_down,
    rows_in,
    strangers,
    with_lists_as_rows,
    without_rulers,
)
from minesmith.grids.grid import Grid
from minesmith.support.errors import InputError, errors_at
from minesmith.support.limits import MAX_CELLS, check_limit
from minesmith.support.progress import warn
from minesmith.support.reading import numbered_lines, quoted

_COMMENT = re.compile(r"(?:^|\s)(?:#|//|%)")
_BARE_HEADER = re.compile(r"[1-9][0-9]*(\s*[x×]\s*[0-9]+){1,2}", re.IGNORECASE)
_MARKDOWN_FENCE = "```"
_TITLE_LETTERS = 3
_MOST_TITLES = 50
# Fewer cells that count up are likelier to be clues than labels.
_SUSPECT_LENGTH = 4
_ABOUT_ZEROS = "write 0 for a zero, or give the header WIDTHxHEIGHT"


class BoardText:
    """The text of the file `name`, whose header may name one of `grids`, taken apart.

    Its `rows` have known cells, are all of one width, and agree with the `header` if there is one.
    """

    header: Header | None = None
    # What the file writes where the rows have OTHER_SIGN.
    other_sign = "-1"
    # In hakank's form two lines give the height and width, and a dot is a covered cell.
    is_hakank = False

    def __init__(self, text: str, name: str, grids: Mapping[str, Grid]) -> None:
        self.name = name
        self._grids = grids
        text = unicodedata.normalize("NFKC", text)
        written = self._with_other_sign(list(numbered_lines(text)))
        lines = [(number, bare) for number, line in written if (bare := _without_comment(line))]
        listed = with_lists_as_rows(lines)
        self.is_nested_list = bool(listed)
        lines = [(number, line) for number, line in listed or lines if line.strip(',;"[] \t')]
        lines = self._body(lines)
        with errors_at(name):
            if self.header:
                self.rows = self._fitted(rows_in(lines), self.header)
            else:
                _refuse_hash_as_cell(written)
                self.rows = _unheaded(rows_in(lines))
                if not listed:
                    self._check_blanks(["", *text.split("\n")])
        taken = {row.line for row in self.rows} | {self.header.line if self.header else 0}
        rests = ((number, _comment(line) if number in taken else line.strip()) for number, line in written)
        # Titles and comments.
        self.remarks = [(number, rest) for number, rest in rests if rest]

    def _with_other_sign(self, lines: Lines) -> Lines:
        """The lines with OTHER_SIGN for `#` or `x`, if rows have that and neither `H` nor `?`."""
        for sign in ("#", "x"):
            if any(sign in line or sign.upper() in line for _, line in lines):
                either_case = re.compile(sign, re.IGNORECASE)
                changed = {number: either_case.sub(OTHER_SIGN, line) for number, line in lines}
                rows = self._likely_rows(lines, changed)
                headers = {number for number, line in lines if _BARE_HEADER.fullmatch(line.strip())}
                signs = set().union(*(changed[number] for number in rows - headers))
                if OTHER_SIGN in signs and not signs & set("Hh?"):
                    self.other_sign = sign
                    return [(number, changed[number] if number in rows else line) for number, line in lines]
        return lines

    def _likely_rows(self, lines: Lines, changed: Mapping[int, str]) -> set[int]:
        """The lines that are rows if they are read as `changed`. Empty, if a header has its rows already."""
        widths = {
            number: _row_width(line) or _row_width(line.strip()[2:]) for number, line in changed.items()
        }
        last = next((width for width in reversed(widths.values()) if width), 0)
        rows = {number for number, width in widths.items() if width > 1 and abs(width - last) <= 1}
        for number, line in lines[:8]:
            if line.startswith("0"):
                continue
            header = parse_header(_without_comment(line), self.name, number, self._grids)
            below = {row for row in rows if row > number}
            if header and header.height <= len(below) <= header.height + 1 and abs(header.width - last) <= 1:
                untouched = sum(OTHER_SIGN not in changed[row] for row in below)
                return set() if untouched >= header.height else below
        return rows

    def _body(self, lines: Lines) -> Lines:
        """Find the header, and return the lines of the rows."""
        for index, (number, line) in enumerate(lines):
            if header := parse_header(line, self.name, number, self._grids):
                self.header = header
                body = lines[index + 1 :]
                if index:
                    self._check_above_header(*lines[index - 1], line, header)
                if len(body) != header.height or len(cells_in(body[0][1])) != header.width:
                    body = without_rulers(body)
                return self._without_trailer(body, header)
        lines = without_rulers(lines)
        # With no header to mark the start, a mistyped row must not pass for a title.
        for _ in range(_MOST_TITLES):
            if len(lines) < 2 or not _is_title(lines[0][1], len(cells_in(lines[-1][1]))):
                break
            warn(f"taking {quoted(lines[0][1])} as a title", self.name, lines[0][0])
            lines = without_rulers(lines[1:])
        if not self.is_nested_list and (header := hakank_header(lines, self.name)):
            self.header = header
            self.is_hakank = True
            return lines[2:]
        self.header = size_line_header(lines, self.name)
        return lines[1:] if self.header else lines

    def _check_above_header(self, number: int, line: str, written: str, header: Header) -> None:
        """Make sure that no row is lost as a title, as it would be above a mistyped row such as `3x1`."""
        cells = cells_in(line)
        if cells and not set(strangers(cells)) - set("xX"):
            if len(cells) == len(cells_in(written)):
                doubt = f"{quoted(written)} could be the header or a row"
                cause = f"{doubt}, since {quoted(line)} stands above it"
                raise InputError(f"{cause}: 'x' is no cell, and a title needs a `#`", self.name, header.line)
            if len(cells) == header.width:
                warn(f"taking {quoted(line)} as a title, since it stands above the header", self.name, number)

    def _without_trailer(self, lines: Lines, header: Header) -> Lines:
        """The lines up to the header's last row, if what follows is no further row or header."""
        if len(lines) <= header.height or len(cells_in(lines[0][1])) != header.width:
            return lines
        number, line = lines[header.height]
        cells = cells_in(line)
        is_row = len(cells) == header.width and len(strangers(cells)) < min(2, header.width)
        if is_row or NEAR_HEADER.match(line):
            return lines
        warn(f"ignoring the text after the last row, from {quoted(line)}", self.name, number)
        return lines[: header.height]

    def _fitted(self, rows: list[TypedRow], header: Header) -> list[TypedRow]:
        """The rows, if they are as many and as long as the header says."""
        width, height, _, line, *_ = header
        if width == 1 and header.rules:
            rows = [TypedRow(number, [cells] if isinstance(cells, str) else cells) for number, cells in rows]
        widths = {len(row.cells) for row in rows}
        if width != height and (widths, len(rows)) == ({height}, width):
            warn("the header has width and height the wrong way round: going by the rows", self.name, line)
            return rows
        if len(rows) > 1 and len(widths) == 1 and width not in widths:
            cause = f"the header gives {width} columns, but the rows have {min(widths)} cells"
            raise InputError(cause, line=line)
        _refuse_ragged(rows, width)
        counts = f"the header gives {height} rows, but there are {len(rows)}"
        if len(rows) < height:
            last = rows[-1].line if rows else line
            raise InputError(f"{counts}: is the file truncated?", line=last)
        if len(rows) > height:
            raise InputError(counts, line=rows[height].line)
        return rows

    def _check_blanks(self, lines: Sequence[str]) -> None:
        """Refuse blanks that would change the board if they were zeros, or parted two boards."""
        rows = self.rows
        between = (range(above.line + 1, below.line) for above, below in pairwise(rows))
        gaps = [[number for number in numbers if _is_blank(lines[number])] for numbers in between]
        least = min(map(len, gaps), default=0)
        for gap in gaps:
            if len(gap) > least or any(lines[number].strip() for number in gap):
                cause = "this blank line could part two boards, or be a row of zeros"
                raise InputError(f"{cause}: keep one board to a file, and {_ABOUT_ZEROS}", line=gap[0])
        top, first = rows[0]
        written = [lines[row.line] for row in rows]
        # In a game the cells beside a zero are all open.
        if not any("0" in row.cells or "." in row.cells for row in rows):
            risk = f"could be zeros, which would move every cell: {_ABOUT_ZEROS}"
            if all(line[0] in " \t" for line in written) and _are_open([row.cells[0] for row in rows]):
                raise InputError(f"the blanks before each row {risk}", line=top)
            above = lines[top - 1]
            if len(above) >= len(first) - 1 > 0 and _is_blank(above) and _are_open(first):
                raise InputError(f"this row of blanks {risk}", line=top - 1)
        bare = [line.strip(" ") for line in written]
        dropping = "dropping column {}, whose cells are all blank: write 0 for a zero"
        if all(line.endswith((",", ";")) or (line.endswith("\t") and "\t" in line.strip()) for line in bare):
            warn(dropping.format(len(first) + 1), self.name, top)
        if all(line.startswith("\t") and "\t" in line.strip() for line in bare):
            warn(dropping.format(1), self.name, top)


def _without_comment(line: str) -> str:
    if "#" in line or "/" in line or "%" in line:
        line = _COMMENT.split(line, maxsplit=1)[0]
    return "" if line.lstrip().startswith(_MARKDOWN_FENCE) else line.strip()


def _comment(line: str) -> str:
    return line.strip()[len(_without_comment(line)) :].strip()


def _is_blank(line: str) -> bool:
    return not line.strip(',;" \t')


def _are_open(cells: Sequence[str]) -> bool:
    return all(cell[0].isdecimal() for cell in cells)


def _row_width(line: str) -> int:
    """The number of cells in a line that has nothing else but a ruler's marks, or 0."""
    cells = cells_in(re.sub(r"^\W*\w{1,4}\s*[|│:)]|[|│]", " ", line).strip(",; \t"))
    return 0 if strangers(cells) else len(cells)


def _is_title(line: str, width: int) -> bool:
    letters = {letter for letter in NO_CELL.findall(line) if letter.isalpha()}
    lone_cells = sum(len(word) == 1 and word in CELL_CHARACTERS for word in SEPARATOR.split(line))
    if NEAR_HEADER.match(line) or lone_cells >= max(2, width - 1):
        return False
    return len(letters) >= (_TITLE_LETTERS if len(cells_in(line)) == width else 1)


def _refuse_hash_as_cell(lines: Lines) -> None:
    """Refuse rows that have `#` beside another sign. With no header, they would vanish as comments."""
    suspects = {number: _row_width(line.replace("#", "H")) for number, line in lines if "#" in line}
    if not suspects:
        return
    widths = {_row_width(line) for number, line in lines if number not in suspects} - {0}
    for number, width in suspects.items():
        if width > 1 and (width in widths or not widths):
            cause = "`#` starts a comment, but this line looks like a row: write H or ? for a covered cell"
            raise InputError(cause, line=number)


def _refuse_ragged(rows: list[TypedRow], width: int) -> None:
    for line, cells in rows:
        if len(cells) != width:
            cause = f"ragged rows: this one has {len(cells)} cells, not {width} (a blank is no cell: write 0)"
            raise InputError(cause, line=line)


def _unheaded(rows: list[TypedRow]) -> list[TypedRow]:
    """The rows, if they make a board by themselves. With no header, labels cannot be told from clues."""
    if not any(row.cells for row in rows):
        raise InputError("the file holds no board", line=1)
    widths = Counter(len(row.cells) for row in rows)
    _refuse_ragged(rows, widths.most_common(1)[0][0])
    check_limit(len(rows) * len(rows[0].cells), MAX_CELLS, "cells")
    for what, cells in (("row", rows[0].cells), ("column", [row.cells[0] for row in rows])):
        if len(cells) >= _SUSPECT_LENGTH and counts_up_or_down(cells):
            advice = "take them out, or give the header WIDTHxHEIGHT if they are clues"
            cause = f"the first {what} counts up or down, as a ruler's labels do: {advice}"
            raise InputError(cause, line=rows[0].line)
    return rows
