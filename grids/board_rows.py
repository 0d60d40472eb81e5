"""The cells in a board's rows, in the many ways in which people and programs write them."""

import re
from typing import NamedTuple

from minesmith.grids.tilings import BUILT_IN_GRIDS
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import numbered_lines, quoted

CELL_CHARACTERS = "0123456789abchfABCHF?*."
NO_CELL = re.compile(f"[^{CELL_CHARACTERS}]")
NEAR_HEADER = re.compile(
    rf"-?[0-9]+\s*[x×]\s*-?[0-9]|({'|'.join(BUILT_IN_GRIDS)})\b[\s0-9x×]*$", re.IGNORECASE
)
SEPARATOR = re.compile(r"\s*[,;\t]\s*|\s+")
_SQUARES = "⬜⬛◻◼◽◾□■▢🔲🔳🟥🟦🟧🟨🟩🟪🟫"
# Quotes and brackets go, and so do the marks that make a digit a keycap emoji.
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\"'[]\ufe0e\ufe0f\u20e3"),
        **dict.fromkeys(_SQUARES + "❓❔", "?"),
        **dict.fromkeys("🚩⚑⛳", "F"),
    }
)
_INNER_LIST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_LIST_PUNCTUATION = "[](){},; \t\n"
# Numbers of several characters. A table of floats writes 3.0 for 3.
_NUMBERS = {f"{number}{point}": f"{number:x}" for number in range(13) for point in ("", ".0")}
# Lines of a file with their numbers.
Lines = list[tuple[int, str]]


class TypedRow(NamedTuple):
    line: int
    # One character a cell.
    cells: str


def cells_in(line: str) -> str | None:
    """A line's cells, if it has one to a character or one to a word."""
    if not NO_CELL.search(line):
        return line
    words = SEPARATOR.split(line.translate(_PLAIN).strip().rstrip(",; \t"))
    if len(words) == 1:
        return words[0]
    words = [_NUMBERS.get(word, word) for word in words]
    return "".join(words) if all(len(word) == 1 for word in words) else None


def rows_in(lines: Lines, name: str) -> list[TypedRow]:
    """The rows that these lines spell."""
    squares: set[str] = set()
    for number, line in lines:
        squares |= set() if line.isascii() else set(line) & set(_SQUARES)
        if len(squares) > 1:
            cause = f"either of {' and '.join(sorted(squares))} could be covered: write 0 for an open blank"
            raise InputError(cause, name, number)
    return [
        TypedRow(number, _typed_row(line, name, number) if NO_CELL.search(line) else line)
        for number, line in lines
    ]


def _typed_row(line: str, name: str, number: int) -> str:
    cells = cells_in(line)
    if NEAR_HEADER.match(line):
        names = ", ".join(BUILT_IN_GRIDS)
        header = f"WIDTHxHEIGHTxMINES and then {names} or the name of the grid whose file --grid gives"
        raise InputError(f"{quoted(line)} is neither a row nor the one header, {header}", name, number)
    if not cells:
        advice = "put spaces between all of them or none, and write 0 for a blank"
        raise InputError(f"cannot tell the cells of {quoted(line)}: {advice}", name, number)
    if stranger := NO_CELL.search(cells):
        cause = f"{stranger[0]!r} is no cell: write 0-9, a-c, H or ? (covered), F or * (flag)"
        raise InputError(cause, name, number)
    return cells


def with_lists_as_rows(lines: Lines) -> Lines | None:
    """The lines with a row each, if they end in a list of lists, however wrapped, or in `1 ?; ? ?`."""
    start = next((index for index, (_, line) in enumerate(lines) if line[0] in "[({"), len(lines) - 1)
    body = "\n".join(line for _, line in lines[start:])
    parts = [part.strip(" [],") for part in body.split(";")]
    if "\n" not in body and len(parts) > 1 and all(SEPARATOR.search(part) for part in parts):
        return lines[:start] + [(lines[start][0], part) for part in parts]
    inner_lists = list(_INNER_LIST.finditer(body))
    outside = _INNER_LIST.sub("", body)
    if outside.strip(_LIST_PUNCTUATION) or len(inner_lists) < (1 if "[" in outside else 2):
        return None
    rows = lines[:start]
    index, position = start, 0
    for inner in inner_lists:
        index += body.count("\n", position, inner.start())
        position = inner.start()
        rows.append((lines[index][0], " ".join(inner[1].split())))
    return rows


def warn_of_blank_cells(text: str, rows: list[TypedRow], name: str) -> None:
    """Name a spreadsheet's blank rim column or blank row, which is dropped though it may have meant zeros."""
    numbers = {row.line for row in rows}
    written = []
    for number, line in numbered_lines(text):
        if number in numbers:
            written.append(line.strip(" "))
        elif not line.strip(',;" \t'):
            warn("dropping a row of blank cells: write 0 for a zero", name, number)
    if all(line.endswith((",", ";")) or (line.endswith("\t") and "\t" in line.strip()) for line in written):
        column = len(rows[0].cells) + 1
        warn(f"dropping column {column}, whose cells are all blank: write 0 for a zero", name, rows[0].line)
    if all(line.startswith("\t") and "\t" in line.strip() for line in written):
        warn("dropping column 1, whose cells are all blank: write 0 for a zero", name, rows[0].line)


def refuse_hash_as_cell(text: str, name: str) -> None:
    """Refuse rows that use `#` for a covered cell. With no header, they would vanish as comments."""
    rows = [
        (number, "#" in line, len(cells))
        for number, line in numbered_lines(text)
        if (cells := cells_in(line.strip().replace("#", "H"))) and not NO_CELL.search(cells)
    ]
    widths = {width for _, has_hash, width in rows if not has_hash}
    for number, has_hash, width in rows:
        if has_hash and width > 1 and (width in widths or not widths):
            cause = "`#` starts a comment, but this line looks like a row: write H or ? for a covered cell"
            raise InputError(cause, name, number)
