"""The cells in a board's rows, in the many ways in which people and programs write them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.support.errors import InputError
from minesmith.support.reading import quoted

# Stands for `#`, `x` or `-1`, once that is known to be a cell.
OTHER_SIGN = "\ue000"
CELL_CHARACTERS = f"0123456789abchfABCHF?*.{OTHER_SIGN}-"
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
        **dict.fromkeys(_SQUARES, "H"),
        **dict.fromkeys("❓❔", "?"),
        **dict.fromkeys("🚩⚑⛳", "F"),
        **dict.fromkeys("−–—", "-"),
    }
)
_INNER_LIST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_LIST_PUNCTUATION = "[](){},; \t\n"
# A table of floats writes 3.0 for 3.
_SHORTER = {f"{number}.0": str(number) for number in range(13)} | dict.fromkeys(("-1", "-1.0"), OTHER_SIGN)
_LONG_CLUE = re.compile(r"[1-9][0-9]{1,18}|[0-9]{1,19}(\+[0-9]{1,19})+")
# Lines of a file with their numbers.
Lines = list[tuple[int, str]]


class TypedRow(NamedTuple):
    line: int
    # A string, if each cell is one character.
    cells: Sequence[str]


def cells_in(line: str) -> Sequence[str] | None:
    """A line's cells, if it has one to a character or one to a word."""
    if not NO_CELL.search(line):
        return line
    words = SEPARATOR.split(line.translate(_PLAIN).strip().rstrip(",; \t"))
    if len(words) == 1 and not ("+" in words[0] and _LONG_CLUE.fullmatch(words[0])):
        return words[0]
    words = [_SHORTER.get(word, word) for word in words]
    long = {word for word in set(words) if len(word) != 1}
    if not long:
        return "".join(words)
    return words if all(map(_LONG_CLUE.fullmatch, long)) else None


def strangers(cells: Sequence[str]) -> list[str]:
    """The characters among some cells that stand for no cell."""
    return NO_CELL.findall(cells if isinstance(cells, str) else "".join(one[0] for one in cells))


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


def _typed_row(line: str, name: str, number: int) -> Sequence[str]:
    cells = cells_in(line)
    if NEAR_HEADER.match(line):
        names = ", ".join(BUILT_IN_GRIDS)
        header = f"WIDTHxHEIGHTxMINES, then {names} or the name in a --grid file, and then any rules"
        raise InputError(f"{quoted(line)} is neither a row nor the one header, {header}", name, number)
    if not cells:
        advice = "put spaces between all of them or none, and write 0 for a blank"
        raise InputError(f"cannot tell the cells of {quoted(line)}: {advice}", name, number)
    if unknown := strangers(cells):
        cause = f"{unknown[0]!r} is no cell: write 0-9, a-c, H or ? (covered), F or * (flag)"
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
