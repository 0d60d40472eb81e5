"""A board's rows in the many ways in which people and programs write them, with rulers and borders."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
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
_BARS = re.compile("[|│║┃]")
# Dashes alone may be a row of cells, so a border has some other stroke too.
_BORDER = re.compile(r"(?=.*(?:[+=_\u2500\u2501\u2550]|--:?\s?\||\|\s?:?--))[-=_+|:\s\u2500-\u257f]+")
_LABELLED = re.compile(r"""\|?\s*"?([0-9]{1,4}|[a-z])"?(\s*[|:)]\s*|\s*[,;]\s*|\s+)(.+)""", re.IGNORECASE)
# Lines of a file with their numbers.
Lines = list[tuple[int, str]]


class TypedRow(NamedTuple):
    line: int
    # A string, if each cell is one character.
    cells: Sequence[str]


def cells_in(line: str) -> Sequence[str]:
    """A line's cells, if it has one to a character or one to a word. Otherwise none."""
    if not NO_CELL.search(line):
        return line
    words = SEPARATOR.split(line.translate(_PLAIN).strip().rstrip(",; \t"))
    if len(words) == 1 and not ("+" in words[0] and _LONG_CLUE.fullmatch(words[0])):
        return words[0]
    words = [_SHORTER.get(word, word) for word in words]
    long = {word for word in set(words) if len(word) != 1}
    if not long:
        return "".join(words)
    return words if all(map(_LONG_CLUE.fullmatch, long)) else ""


def strangers(cells: Sequence[str]) -> list[str]:
    """The characters among some cells that stand for no cell."""
    return NO_CELL.findall(cells if isinstance(cells, str) else "".join(one[0] for one in cells))


def rows_in(lines: Lines) -> list[TypedRow]:
    """The rows that these lines spell."""
    squares: set[str] = set()
    for number, line in lines:
        squares |= set() if line.isascii() else set(line) & set(_SQUARES)
        if len(squares) > 1:
            cause = f"either of {' and '.join(sorted(squares))} could be covered: write 0 for an open blank"
            raise InputError(cause, line=number)
    return [TypedRow(number, _row(line, number)) for number, line in lines]


def _row(line: str, number: int) -> Sequence[str]:
    if not NO_CELL.search(line):
        return line
    if NEAR_HEADER.match(line):
        names = ", ".join(BUILT_IN_GRIDS)
        header = f"WIDTHxHEIGHTxMINES, then {names} or the name in a --grid file, and then any rules"
        raise InputError(f"{quoted(line)} is neither a row nor the one header, {header}", line=number)
    if not (cells := cells_in(line)):
        advice = "put spaces between all of them or none, and write 0 for a blank"
        raise InputError(f"cannot tell the cells of {quoted(line)}: {advice}", line=number)
    if unknown := strangers(cells):
        cause = f"{unknown[0]!r} is no cell: write 0-9, a-c, H or ? (covered), F or * (flag)"
        raise InputError(cause, line=number)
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


def without_rulers(lines: Lines) -> Lines:
    """The rows without borders, and without labels where those cannot be cells."""
    lines = [(number, _BARS.sub("|", line)) for number, line in lines if not _BORDER.fullmatch(line)]
    for top in (lines[:1], []):
        body = lines[len(top) :]
        if top and len(body) > 1 and re.fullmatch("-{3,}", body[0][1]) and _labels_of(body[1:]):
            body = body[1:]
        labelled = _labels_of(body)
        rows = [(number, _unbarred(match[3])) for (number, _), match in zip(body, labelled, strict=False)]
        if rows and (_is_ruler(top[0][1], rows[0][1]) if top else _are_set_apart(labelled)):
            return rows
    rows = [(number, _unbarred(line)) for number, line in lines]
    is_lettered = len(rows) > 1 and "d" in rows[0][1].lower() and _is_ruler(rows[0][1], rows[1][1])
    return rows[1:] if is_lettered else rows


def _unbarred(line: str) -> str:
    return line.replace("|", " ").strip() if "|" in line else line


def _labels_of(lines: Lines) -> list[re.Match[str]]:
    """Each row split after its label, if the labels count up or down. Otherwise nothing."""
    matches = []
    for _, line in lines:
        if not (match := _LABELLED.fullmatch(line)):
            return []
        matches.append(match)
    return matches if counts_up_or_down([match[1] for match in matches]) else []


def _are_set_apart(labelled: Sequence[re.Match[str]]) -> bool:
    """Whether a mark that stands between no two cells follows each label."""
    return all(match[2].strip() in ("|", ":", ")") and "|" not in match[3].rstrip("| ") for match in labelled)


def _is_ruler(line: str, row: str) -> bool:
    """Whether a line has one label for each cell of a row."""
    words = SEPARATOR.split(_unbarred(line).replace('"', "").strip(",; \t"))
    labels = words if len(words) > 1 else list(words[0])
    return len(labels) == len(cells_in(row)) and _counts_up(labels)


def counts_up_or_down(labels: Sequence[str]) -> bool:
    return _counts_up(labels) or _counts_up(labels[::-1])


def _counts_up(labels: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2 or 1, 2, 3 or a, b, c and so on, perhaps by their last digits only."""
    written = [label.lower() for label in labels]
    counts = [range(first, first + len(written)) for first in (0, 1)]
    forms = [[str(index)[-digits:] for index in count] for count in counts for digits in (1, 4)]
    return written in [*forms, list(ascii_lowercase[: len(written)])]
