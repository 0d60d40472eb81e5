"""The header lines and the rows of a picture that a person may have pasted, and what its words mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from minesmith.gadgets.gadget import UNLABELLED, Label
from minesmith.grids.board_header import Header, parse_header
from minesmith.grids.rule import BLANK, Rule
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.support.progress import warn
from minesmith.support.reading import plain_lines, quoted

MAX_PICTURE_CELLS = 1_000_000
_MAX_CHARACTERS = 32 * MAX_PICTURE_CELLS

PRIMES = "'′’‘´`ʹ"
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|%).*")
_ENTRY = re.compile(r"\s*([^\W\d][\w-]*)\s*:(.*)")
_SEPARATOR = re.compile("[&|,;]")
_WORD = re.compile(r'[^\s"$]+')
_CHARACTER = re.compile(f"\\S[{PRIMES}\u0304\u0305]?")
# The rules of a table, and the commands around one in TeX or Markdown.
_DECORATION = re.compile(
    r"\s*(\\(begin|end|hline).*|```.*|(\[\w\w?'?\]\s*)+|[-+=|:\s]*[-=]{3}[-+=|:\s]*|[\s,;\"]*)"
)
_ROW_END = re.compile(r"\\\\\s*(\\hline\s*)?$")
_ELLIPSES = frozenset(("...", "…", "⋯", "⋮", r"\dots", r"\ldots", r"\cdots", r"\vdots"))
_PROSE = re.compile(r"(?<![\\\w])[^\W\d_]{3}|=|[^\W\d_\x00-\u052f]")

# The code of a clue, a covered cell's label, or None for a flag.
Meaning = int | Label | None

LETTER = re.compile(r"[^\W\d_]\w*")
_SYMBOLS: dict[str, Meaning] = {
    **dict.fromkeys(("*", "∗", "•", "●", "⚑", "🚩", r"\ast", r"\bullet")),
    **dict.fromkeys("._-·", 0),
    "?": UNLABELLED,
}
_COMPLEMENT = re.compile(f"^[~!¬]|[{PRIMES}]$|[\u0304\u0305]|^\\\\(bar|overline)")
_BOARD_NUMBERS: dict[str, Meaning] = {"a": 10, "b": 11, "c": 12}


class Entry(NamedTuple):
    value: str
    line: int
    column: int


class PictureRow(NamedTuple):
    line: int
    words: list[str]
    columns: list[int]


class PictureText(NamedTuple):
    # Keys are in lower case.
    header: dict[str, Entry]
    rows: list[PictureRow]
    # One character a cell, with no spaces between.
    packed: bool
    # The size line of a board file, or hakank's two lines.
    size: Header | None
    is_hakank: bool
    # The numbered lines that are no row and no entry: titles, captions and comments.
    remarks: list[tuple[int, str]]


def split_picture(text: str, name: str) -> PictureText:
    """Header entries, and rows that are all of one width."""
    check_limit(len(text), _MAX_CHARACTERS, "characters in a gadget file", name)
    header: dict[str, Entry] = {}
    lines: list[tuple[int, str]] = []
    hashed: list[tuple[int, str]] = []
    numbered = list(enumerate(plain_lines(text).split("\n"), 1))
    for number, written in numbered:
        line = _COMMENT.sub("", written).rstrip()
        if "#" in written and not line:
            hashed.append((number, written))
        if match := _ENTRY.fullmatch(line):
            entry = Entry(match[2].strip(), number, len(line) - len(match[2].lstrip()) + 1)
            if header.setdefault(match[1].lower(), entry).value != entry.value:
                raise InputError(f"a second `{match[1]}` line disagrees with the first", name, number, 1)
        elif not _DECORATION.fullmatch(line):
            lines.append((number, _ROW_END.sub("", line)))
    size, is_hakank, lines = _without_size(lines, name)
    if all(line.endswith((",", ";")) for _, line in lines):
        lines = [(number, line[:-1]) for number, line in lines]
    plain = [line for _, line in lines if not _PROSE.search(line) or len(line.split()) == 1]
    spaced = sum(len(line.split()) > 1 or bool(_SEPARATOR.search(line)) for line in plain)
    packed = bool(plain) and 2 * spaced < len(plain)
    rows = [(row, line) for number, line in lines if (row := _row(number, line, packed)).words]
    check_limit(sum(len(row.words) for row, _ in rows), MAX_PICTURE_CELLS, "cells in a gadget", name)
    picture = _rectangle(rows, size, name)
    for row, line in ((_row(number, line, packed), line) for number, line in hashed):
        cells = _plain_cells(row)
        if cells and len(row.words) == len(picture[0].words) <= 2 * (cells + row.words.count("#") - 1):
            cause = "`#` starts a comment, but this line looks like a row: write ? for a covered cell"
            raise InputError(cause, name, row.line, line.index("#") + 1)
    if size and size.rules:
        entry = header.setdefault("rules", Entry(size.rules, size.line, 1))
        if entry.value != size.rules:
            raise InputError("this line and the `rules` line disagree", name, size.line, 1)
    read = {*(row.line for row in picture), *(entry.line for entry in header.values())}
    remarks = [(number, line) for number, line in numbered if number not in read and line.strip()]
    return PictureText(header, picture, packed, size, is_hakank, remarks)


def _without_size(
    lines: list[tuple[int, str]], name: str
) -> tuple[Header | None, bool, list[tuple[int, str]]]:
    """Whatever stands above the size is a title."""
    for index, (number, line) in enumerate(lines[:-1]):
        bare, following = line.strip(), [text.strip() for _, text in lines[index + 1 : index + 3]]
        # A packed row such as `1x1` reads as a size too, but is as long as the next row.
        if len(bare) != len(following[0]) and (size := parse_header(bare, name, number)):
            return size, False, lines[index + 1 :]
        numbers = re.fullmatch("[1-9][0-9]{0,3} [1-9][0-9]{0,3}", f"{bare} {following[0]}")
        if numbers and len(following[-1]) > max(len(bare), len(following[0])):
            return parse_header(f"{following[0]}x{bare}", name, number), True, lines[index + 2 :]
        if not _PROSE.search(line):
            break
    return None, False, lines


def _row(number: int, line: str, packed: bool) -> PictureRow:
    if not packed and _SEPARATOR.search(line):
        found = _fields(line)
    else:
        found = [(match[0], match.start() + 1) for match in (_CHARACTER if packed else _WORD).finditer(line)]
    found = [item for item in found if item[0] not in _ELLIPSES]
    return PictureRow(number, [word for word, _ in found], [column for _, column in found])


def _fields(line: str) -> list[tuple[str, int]]:
    """The cells of a row of a table. An empty one is a zero, except outside the bars that frame the row."""
    fields, column = [], 1
    for field in _SEPARATOR.split(line):
        fields.append((" ".join(_WORD.findall(field)), column + len(field) - len(field.lstrip())))
        column += len(field) + 1
    if line.strip().startswith("|"):
        fields = fields[1 : -1 if line.endswith("|") else None]
    return [(word or "0", column) for word, column in fields]


def _rectangle(lines: list[tuple[PictureRow, str]], size: Header | None, name: str) -> list[PictureRow]:
    widths = Counter(len(row.words) for row, line in lines if not _is_caption(row, line, None))
    if not widths:
        raise InputError("the file holds no picture", name, lines[-1][0].line if lines else 1, 1)
    width = widths.most_common(1)[0][0]
    inner = [index for index, (row, line) in enumerate(lines) if not _is_caption(row, line, width)]
    for row, line in lines[: inner[0]] + lines[inner[-1] + 1 :]:
        warn(f"taking {quoted(line.strip())} as a caption", name, row.line)
    rows = [row for row, _ in lines[inner[0] : inner[-1] + 1]]
    for row in rows:
        if len(row.words) != width:
            cause = f"ragged rows: this one has {len(row.words)} cells, not {width} (write . for a blank)"
            raise InputError(cause, name, row.line, row.columns[min(width, len(row.words) - 1)])
    if size is not None and (size.width, size.height) != (width, len(rows)):
        cause = (
            f"the size is given as {size.height} rows of {size.width}, but there are {len(rows)} of {width}"
        )
        if (size.height, size.width) != (width, len(rows)):
            raise InputError(cause, name, size.line, 1)
        warn(f"{cause}: going by the rows", name, size.line)
    return rows


def _is_caption(row: PictureRow, line: str, width: int | None) -> bool:
    """A row with a slip in it must not pass for a caption."""
    prose = len(_PROSE.findall(line))
    if not prose:
        return False
    cells = _plain_cells(row)
    if len(row.words) == width:
        return not cells and prose > 1 and 2 * prose >= len(line.split())
    return 2 * cells < len(row.words)


def _plain_cells(row: PictureRow) -> int:
    return sum(word.isdecimal() or word in (".", "*", "?") for word in row.words)


def meanings(text: PictureText, rule: Rule, dot: str | None, name: str) -> dict[str, Meaning]:
    """The meaning of each word of a picture. `dot` says what `.` means, if the user did."""
    words = {word for row in text.rows for word in row.words}
    found = {word: _own_meaning(word, rule) for word in words}
    is_second_format = "format" in text.header and text.header["format"].value == "2"
    if "-" in words and (is_second_format or not rule.is_plain or (text.size and not text.is_hakank)):
        found["-"] = BLANK
    known = {word: meaning for word, meaning in found.items() if not isinstance(meaning, str)}
    known |= _borrowed_letters(text, known)
    faults = {word: cause for word, cause in found.items() if isinstance(cause, str)}
    for row in text.rows if faults else ():
        for word, column in zip(row.words, row.columns, strict=True):
            if word in faults:
                raise InputError(f"{quoted(word)} {faults[word]}", name, row.line, column)
    labels = [meaning for meaning in known.values() if isinstance(meaning, Label)]
    if dot is None and text.is_hakank:
        dot = "covered"
    elif dot is None and "." in words and not labels and "format" not in text.header:
        line, dot = next(row.line for row in text.rows if "." in row.words), "covered"
        warn("taking '.' as covered, since nothing else is; --dot zero|covered settles it", name, line)
    if dot == "covered":
        known["."] = UNLABELLED
    cases = _by_case(labels)
    return {word: cases.get(m, m) if isinstance(m, Label) else m for word, m in known.items()}


def _own_meaning(word: str, rule: Rule) -> Meaning | str:
    """A word's meaning on its own, or why it has none."""
    if word in _SYMBOLS:
        return _SYMBOLS[word]
    bare, marks = _COMPLEMENT.subn("", unicodedata.normalize("NFD", word))
    bare = re.sub("_(?=.)|[{}]", "", bare) if "{" in bare else bare
    bare = unicodedata.normalize("NFKC", bare)
    if re.fullmatch(r"\d{1,8}(\+\d{1,8})*", bare) and not marks:
        code = rule.clue_code("+".join(str(int(number)) for number in bare.split("+")))
        if code is not None and any(code in codes for codes in rule.clue_sets):
            return code
        if rule.counts_neighbours and "+" not in bare:
            return f"is more than the {rule.grid.degree} neighbours of a cell on the {rule.grid.name} grid"
        return f"is no clue of the rule {rule.name}"
    if marks < 2 and LETTER.fullmatch(bare):
        return Label(bare, bool(marks))
    return (
        "is no cell: write a number, . (zero), * (flag), or for a covered cell ? or a letter such as x or x'"
    )


def _borrowed_letters(text: PictureText, known: dict[str, Meaning]) -> dict[str, Meaning]:
    """Other tools write M or F for a flag and H for a covered cell. In a `.gadget` file they are letters."""
    if text.size is not None and not text.is_hakank:
        board = _BOARD_NUMBERS | {"f": None, "h": UNLABELLED}
        return {word: board[word.lower()] for word in known if word.lower() in board}
    if "format" in text.header and not text.packed:
        return {}
    labels = {word: meaning for word, meaning in known.items() if isinstance(meaning, Label)}

    def alone(word: str) -> bool:
        return [other for other, label in labels.items() if label.letter.upper() == word] == [word]

    borrowed: dict[str, Meaning] = {}
    if None not in known.values():
        flags = [word for word in "MF" if alone(word) or (text.packed and word == "M" and word in labels)]
        borrowed = dict.fromkeys(flags[:1])
    if labels.keys() - borrowed.keys() == {"H"}:
        borrowed["H"] = UNLABELLED
    return borrowed


def _by_case(labels: Collection[Label]) -> dict[Label, Label]:
    """Where a letter comes in both cases, the upper case is the complement of the lower."""
    spellings: dict[str, str] = {}
    for letter in sorted(label.letter for label in labels):
        spellings[letter.lower()] = letter
    return {
        label: Label(spellings[label.letter.lower()], not label.primed)
        for label in labels
        if spellings[label.letter.lower()] != label.letter
    }
