"""What the signs of a board mean, including those that people use in two ways."""

import numpy as np

from minesmith.grids.board_rows import OTHER_SIGN
from minesmith.grids.board_text import BoardText
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rule import BLANK, COVERED, FLAG, Cells, Mask, Rule
from minesmith.grids.windows import neighbour_counts
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import quoted

DOT_MEANINGS = ("zero", "covered")
STAR_MEANINGS = ("flag", "covered")

_STATES = {"-": BLANK, "H": COVERED, "F": FLAG}
_OF_TWO_MEANINGS = ("?", ".", "*", "-", OTHER_SIGN)
_LETTERS = {"a": "10", "b": "11", "c": "12"}
_TOOLLIB_CODES = {"10": COVERED, "11": FLAG, "12": COVERED}


def cell_words(rule: Rule) -> dict[int, str]:
    """What a board file writes for each value of a cell. Under the plain rule each is one character."""
    letters = {number: letter for letter, number in _LETTERS.items()} if rule.is_plain else {}
    clues = map(rule.clue_text, range(len(rule.clues)))
    words = {code: letters.get(clue, clue) for code, clue in enumerate(clues)}
    return words | {value: sign for sign, value in _STATES.items()}


class Signs:
    """The different words in a board's rows, which get their meanings one by one."""

    def __init__(self, text: BoardText, rule: Rule) -> None:
        self._text = text
        self._rule = rule
        self._first_lines: dict[str, int] = {}
        for line, cells in text.rows:
            for word in sorted(set(cells).difference(self._first_lines)):
                self._first_lines[word] = line
        index = self._index = {word: number for number, word in enumerate(self._first_lines)}
        # For each cell, the index of its word.
        self._words = np.empty((len(text.rows), len(text.rows[0].cells)), np.min_scalar_type(len(index)))
        for y, row in enumerate(text.rows):
            self._words[y] = np.fromiter(map(index.__getitem__, row.cells), self._words.dtype)
        self._meanings: dict[str, int] = {}

    def cells(self, dot: str | None, star: str | None) -> Cells:
        """The cells' values. `dot` and `star` say what `.` and `*` mean, if the user did."""
        words, meanings = self._first_lines, self._meanings
        if self._text.is_nested_list:
            self._read_toollib_codes()
        for word in words:
            if word not in meanings and word not in _OF_TWO_MEANINGS:
                meanings[word] = _STATES.get(word.upper()) or self._clue(word, word)
        has_own_header = self._text.header and not self._text.is_hakank
        if "-" in words and (self._covered_signs() or has_own_header):
            meanings["-"] = BLANK
        if "?" in words:
            meanings["?"] = COVERED
        for sign in (OTHER_SIGN, "-"):
            if sign in words and sign not in meanings:
                has_rival = ("." in words and not dot) or ("*" in words and not star)
                self._read_as_covered(sign, has_rival)
        if "." in words:
            dot = dot or ("covered" if self._text.is_hakank else self._plain_dot())
            meanings["."] = COVERED if dot == "covered" else self._clue("0", ".")
        if "*" in words:
            meanings["*"] = COVERED if (star or self._plain_star()) == "covered" else FLAG
        if "?" in words and self._covered_signs() != ["?"]:
            cause = "'?' stands beside another sign for a covered cell, so what does it mean?"
            raise self._error(
                "?", f"{cause} Write H for a covered cell, and - for an open one that shows nothing"
            )
        return self._values()

    def _where(self, word: str) -> Mask:
        return self._words == self._index.get(word, -1)

    def _values(self) -> Cells:
        """The cells, covered where their word has no meaning yet."""
        meanings = [self._meanings.get(word, COVERED) for word in self._first_lines]
        return np.array(meanings, np.uint8)[self._words]

    def _covered_signs(self) -> list[str]:
        return [word for word, value in self._meanings.items() if value == COVERED]

    def _error(self, word: str, cause: str) -> InputError:
        return InputError(cause, self._text.name, self._first_lines[word])

    def _taken(self, sign: str, meaning: str, reason: str) -> str:
        option = "--dot" if sign == "." else "--star"
        cause = f"taking {sign!r} as {meaning}, since {reason}; {option} settles it"
        warn(cause, self._text.name, self._first_lines[sign])
        return meaning

    def _clue(self, word: str, written: str) -> int:
        rule = self._rule
        text = _LETTERS.get(word.lower(), word)
        if all(list(clue) == sorted(clue) for clue in rule.clues) and "+" in text:
            text = "+".join(sorted(text.split("+"), key=int))
        if (code := rule.clue_code(text)) is None:
            advice = ": name the board's rules in its header or with --rules" if rule.is_plain else ""
            raise self._error(written, f"no cell shows {quoted(word)} under the rule {rule.name}{advice}")
        return code

    def _read_toollib_codes(self) -> None:
        """Read the numbers by which ms-toollib marks unopened cells, and which no square cell can show."""
        codes = {word: value for word, value in _TOOLLIB_CODES.items() if word in self._first_lines}
        is_ordinary = self._rule.is_plain and self._rule.grid == SQUARE
        if codes and is_ordinary and all(map(str.isdecimal, self._first_lines)):
            cause = "taking 10 and 12 as covered and 11 as a flag, as ms-toollib writes them"
            warn(cause, self._text.name, self._text.rows[0].line)
            self._meanings |= codes

    def _fits(self, mines: Mask) -> bool:
        """Whether there are clues, and these mines with the flags give them all."""
        cells = self._values()
        is_wrong = self._rule.contradicted(cells, mines | (cells == FLAG))
        return bool((cells < BLANK).any() and not is_wrong.any())

    def _read_as_covered(self, sign: str, has_rival: bool) -> None:
        """Take `#`, `x`, `-1` or `-` for a covered cell, unless it could as well be a mine or be open."""
        written = "-" if sign == "-" else self._text.other_sign
        if sign == "-":
            could_be_open = "0" not in self._first_lines and (has_rival or self._fits(self._where("*")))
            other = "an open cell" if could_be_open or self._covered_signs() else None
        else:
            could_be_mines = written != "#" and self._fits(self._where(sign))
            other = "a mine" if could_be_mines or self._covered_signs() else None
        if other:
            advice = "write H for a covered cell, F for a flag and 0 for a zero"
            raise self._error(sign, f"{written!r} could be a covered cell or {other}: {advice}")
        self._meanings[sign] = COVERED

    def _plain_dot(self) -> str:
        """The meaning of `.`: zero or covered, whichever has no other sign on the board."""
        has_zeros = "0" in self._first_lines
        has_covered = bool(self._covered_signs())
        if has_zeros and not has_covered and "*" not in self._first_lines:
            return self._taken(".", "covered", "zeros are written 0")
        # In a game the neighbours of a zero are all open.
        dots = self._where(".")
        unopened = (self._values() >= COVERED) & ~dots
        if has_covered and not has_zeros and not neighbour_counts(self._rule.grid, unopened)[dots].any():
            return self._taken(".", "zero", "it touches no covered cell")
        raise self._error(".", "'.' could be a zero or a covered cell: give --dot zero or --dot covered")

    def _plain_star(self) -> str:
        """The meaning of `*`: a flag, unless nothing else is covered and the stars cannot all be mines."""
        if self._covered_signs():
            return "flag"
        if FLAG in self._meanings.values() or not self._fits(self._where("*")):
            return self._taken("*", "covered", "it cannot be a flag")
        raise self._error("*", "'*' could be a flag or a covered cell: give --star flag or --star covered")
