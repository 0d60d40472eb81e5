"""Counts and lists as they stand in a sentence."""

from collections.abc import Iterable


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
