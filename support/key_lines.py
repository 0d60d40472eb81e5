"""Files of `key: value` lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import numbered_lines, plain_lines, quoted

# After a board's size, a name such as `x3` would pass for its mine total.
_NAME = re.compile(r"(?!x[0-9])[a-z][a-z0-9_-]{0,39}")


class KeyLine(NamedTuple):
    """A key in lower case, its value, and the line's number."""

    key: str
    value: str
    number: int


def key_lines(text: str, file: str, what: str, version: int) -> Iterator[KeyLine]:
    """The lines of a text, without comments. A `format` other than `version` of `what` is refused."""
    text = plain_lines(text)
    # Only a line with no key, above a `format` that is the first key, can be a title.
    start = re.match(r"((?:[^:#\n]*+(?:#.*)?\n)*+)[ \t]*format[ \t]*:", text, re.IGNORECASE)
    titles = start[1].count("\n") if start else 0
    for number, line in numbered_lines(text):
        if bare := line.partition("#")[0].strip().replace("−", "-"):
            key, colon, value = bare.partition(":")
            if number <= titles:
                warn(f"taking {quoted(bare)} as a title", file, number)
                continue
            if not colon:
                raise InputError(f"expected `key: value`, found {quoted(bare)}", file, number)
            found = KeyLine(" ".join(key.lower().split()), value.strip(), number)
            # A later format may have keys that this one lacks.
            if found.key == "format" and found.value != str(version):
                cause = f"{what} format {quoted(found.value)} is unknown: this release reads {version}"
                raise InputError(cause, file, number)
            yield found


def header_name(text: str) -> str:
    """The name of a grid or a rule, in lower case."""
    if not _NAME.fullmatch(text.lower()):
        raise InputError(
            f"{quoted(text)} cannot stand in a board's header: a name is up to 40 letters, digits, "
            "- and _, and begins with a letter (not with x and a digit)"
        )
    return text.lower()
