"""Files of `key: value` lines, as grids and rules have them."""

import re
from collections.abc import Callable, Container
from typing import TypeVar

from minesmith.grids.grid import Cell, check_period
from minesmith.support.errors import InputError, errors_at
from minesmith.support.progress import warn
from minesmith.support.reading import numbered_lines, plain_lines, quoted

FORMAT = 1
TWO_COORDINATES = "a grid is flat, so it has two coordinates, X,Y, and not three"

_Value = TypeVar("_Value")
# Only a line with no key, above a `format` that is the first key, can be a title.
_TITLE = re.compile(r"((?:[^:#\n]*+(?:#.*)?\n)*+)[ \t]*format[ \t]*:", re.IGNORECASE)
# After a board's size, a name such as `x3` would pass for its mine total.
_NAME = re.compile(r"(?!x[0-9])[a-z][a-z0-9_-]{0,39}")
_PERIOD = re.compile(r"([0-9]{1,9})\s*[x×]\s*([0-9]{1,9})((?:\s*[x×]\s*[0-9]+)?)", re.IGNORECASE)


class KeyFile:
    """The lines of a file that describes `what`, and the `name` that it gives that.

    `spelling` gives a key's standard form, or refuses it. Only the `repeated` keys may stand twice.
    """

    def __init__(
        self, text: str, file: str, what: str, spelling: Callable[[str], str], repeated: Container[str] = ()
    ) -> None:
        self.file = file
        # For each key, its values by the numbers of their lines.
        self.values: dict[str, dict[int, str]] = {}
        text = plain_lines(text)
        title = _TITLE.match(text)
        titles = title[1].count("\n") if title else 0
        for number, line in numbered_lines(text):
            bare = line.partition("#")[0].strip().replace("−", "-")
            key, colon, value = map(str.strip, bare.partition(":"))
            if bare and number <= titles:
                warn(f"taking {quoted(bare)} as a title", file, number)
            elif bare:
                with errors_at(file, number):
                    if not colon:
                        raise InputError(f"expected `key: value`, found {quoted(bare)}")
                    key = spelling(" ".join(key.lower().split()))
                    if key == "format" and value != str(FORMAT):
                        raise InputError(
                            f"{what} format {quoted(value)} is unknown: this release reads {FORMAT}"
                        )
                    if key in self.values and key not in repeated:
                        raise InputError(f"`{key}` already stands on line {self.line(key)}")
                self.values.setdefault(key, {})[number] = value
        self.read("format", str)
        self.name = self.read("name", _header_name)

    def line(self, key: str) -> int:
        return min(self.values[key])

    def read(self, key: str, parse: Callable[[str], _Value], default: str | None = None) -> _Value:
        """A key's value, parsed. An error is placed on its line."""
        if key in self.values:
            with errors_at(self.file, self.line(key)):
                return parse(self.values[key][self.line(key)])
        if default is None:
            last = max(map(max, self.values.values()), default=1)
            raise InputError(f"the line `{key}: ...` is missing", self.file, last)
        return parse(default)


def parse_period(text: str) -> Cell:
    if not (match := _PERIOD.fullmatch(text)):
        raise InputError(f"expected a period such as 2x2, found {quoted(text)}")
    if match[3]:
        raise InputError(f"{quoted(text)} is no period: {TWO_COORDINATES}")
    period = int(match[1]), int(match[2])
    check_period(period)
    return period


def _header_name(text: str) -> str:
    if not _NAME.fullmatch(text.lower()):
        form = "up to 40 letters, digits, - and _, and begins with a letter (not with x and a digit)"
        raise InputError(f"{quoted(text)} cannot stand in a board's header: a name is {form}")
    return text.lower()
