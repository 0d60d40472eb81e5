"""Row and column labels, and the lines that are drawn round a typed board."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from minesmith.grids.board_rows import SEPARATOR, Lines, cells_in
from minesmith.support.errors import InputError

_BARS = re.compile("[|│║┃]")
# Dashes alone may be a row of cells, so a border has some other stroke too.
_BORDER = re.compile(r"(?=.*(?:[+=_\u2500\u2501\u2550]|--:?\s?\||\|\s?:?--))[-=_+|:\s\u2500-\u257f]+")
_LABELLED = re.compile(r"""\|?\s*"?([0-9]{1,4}|[a-z])"?(\s*[|:)]\s*|\s*[,;]\s*|\s+)(.+)""", re.IGNORECASE)
# Fewer cells that count up are likelier to be clues than labels.
_SUSPECT_LENGTH = 4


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


def refuse_ruler_as_cells(rows: Sequence[tuple[int, Sequence[str]]], name: str) -> None:
    """Refuse a first row or column that counts up, where no header tells labels from clues."""
    for what, cells in (("row", rows[0][1]), ("column", [cells[0] for _, cells in rows])):
        if len(cells) >= _SUSPECT_LENGTH and (_counts_up(cells) or _counts_up(cells[::-1])):
            advice = "take them out, or give the header WIDTHxHEIGHT if they are clues"
            raise InputError(
                f"the first {what} counts up or down, as a ruler's labels do: {advice}", name, rows[0][0]
            )


def _unbarred(line: str) -> str:
    return line.replace("|", " ").strip() if "|" in line else line


def _labels_of(lines: Lines) -> list[re.Match[str]]:
    """Each row split after its label, if the labels count up or down. Otherwise nothing."""
    matches = []
    for _, line in lines:
        if not (match := _LABELLED.fullmatch(line)):
            return []
        matches.append(match)
    labels = [match[1] for match in matches]
    return matches if _counts_up(labels) or _counts_up(labels[::-1]) else []


def _are_set_apart(labelled: Sequence[re.Match[str]]) -> bool:
    """Whether a mark that stands between no two cells follows each label."""
    return all(match[2].strip() in ("|", ":", ")") and "|" not in match[3].rstrip("| ") for match in labelled)


def _is_ruler(line: str, row: str) -> bool:
    """Whether a line has one label for each cell of a row."""
    words = SEPARATOR.split(_unbarred(line).replace('"', "").strip(",; \t"))
    labels = words if len(words) > 1 else list(words[0])
    return len(labels) == len(cells_in(row) or "") and _counts_up(labels)


def _counts_up(labels: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2 or 1, 2, 3 or a, b, c and so on, perhaps by their last digits only."""
    written = [label.lower() for label in labels]
    counts = [range(first, first + len(written)) for first in (0, 1)]
    forms = [[str(index)[-digits:] for index in count] for count in counts for digits in (1, 4)]
    return written in [*forms, list(ascii_lowercase[: len(written)])]
