"""What the words of a picture mean: numbers, flags, and covered cells with their labels."""

import re
import unicodedata
from collections.abc import Collection

from minesmith.gadgets.files.picture_text import PRIMES, PictureText
from minesmith.gadgets.gadget import UNLABELLED, Label
from minesmith.grids.rule import BLANK, Rule
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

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
