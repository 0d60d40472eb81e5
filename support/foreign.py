"""File formats that are recognised only so that they can be refused by name."""

from collections.abc import Iterable
from typing import NamedTuple

from minesmith.support.errors import InputError
from minesmith.support.reading import line_starting, suffix_of


class ForeignFormat(NamedTuple):
    """A format that is not read. `signature` is a pattern that one of its lines starts with."""

    title: str
    suffixes: tuple[str, ...]
    signature: str | None
    advice: str


def refuse_foreign(formats: Iterable[ForeignFormat], text: str, name: str) -> None:
    """Raise an error that names the format, if the text or the file's name shows one of these."""
    for title, suffixes, signature, advice in formats:
        match = line_starting(signature, text) if signature else None
        if match or suffix_of(name) in suffixes:
            line = text.count("\n", 0, match.start()) + 1 if match else 1
            raise InputError(f"this is {title}, which is not read: {advice}", name, line) from None
