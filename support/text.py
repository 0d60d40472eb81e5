"""Counts, lists and tables as text."""

from collections.abc import Iterable, Mapping, Sequence


def counted(count: int, noun: str) -> str:
    """A number with its noun, in the plural unless the number is 1.

    >>> counted(1, "cell"), counted(1200, "cell")
    ('1 cell', '1,200 cells')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str], most: int | None = 64) -> str:
    """Words apart by spaces. Those past `most` are only counted, so pass None where each one matters.

    >>> listed("abc", most=2), listed([])
    ('a b and 1 more', 'none')
    """
    every = list(words)
    shown = every[:most]
    rest = f" and {len(every) - len(shown):,} more" if len(shown) < len(every) else ""
    return " ".join(shown) + rest if every else "none"


def defined(meanings: Mapping[str, str]) -> str:
    return "; ".join(f"{word}: {meaning}" for word, meaning in meanings.items())


def table(rows: Iterable[Sequence[str]], gap: int = 2) -> list[str]:
    """Lines whose columns are aligned."""
    every = list(rows)
    widths = [max(map(len, column)) for column in zip(*every, strict=True)]
    return [(" " * gap).join(map(str.ljust, row, widths)).rstrip() for row in every]
