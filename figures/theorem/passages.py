"""The prose of `theorem.tex`, which stands in `section.tex` as passages with gaps."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path


@cache
def _passages() -> dict[str, str]:
    """Each passage follows a line `%%% NAME`."""
    _, *parts = re.split(r"(?m)^%%% (.*)\n", Path(__file__).with_name("section.tex").read_text())
    return {name: words.removesuffix("\n") for name, words in zip(parts[::2], parts[1::2], strict=True)}


def passage(title: str, /, **fields: str) -> str:
    """A passage with each `<<field>>` filled in."""
    return re.sub("<<([a-z_]+)>>", lambda gap: fields[gap[1]], _passages()[title])


def fixed_labels() -> list[str]:
    """The labels that the passages set whatever the variants are, without their prefix."""
    return re.findall(r"\\label\{ms:(\w+)\}", "".join(_passages().values()))


def in_words(words: Sequence[str], joint: str = "and") -> str:
    """
    >>> in_words("abc"), in_words("a")
    ('a, b and c', 'a')
    """
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if words[1:] else words[0]
