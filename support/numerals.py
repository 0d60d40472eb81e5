"""Numbers in users' text, read exactly and at a bounded cost."""

import re
from fractions import Fraction

from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_DIGITS, check_limit
from minesmith.support.reading import quoted

_RATIONAL = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?)", re.IGNORECASE | re.ASCII)


def whole_number(word: str, file: str | None = None, line: int | None = None) -> int:
    """The number that decimal digits spell."""
    if not word.isdecimal():
        raise InputError(f"expected a whole number, found {quoted(word)}", file, line)
    check_limit(len(word), MAX_DIGITS, "digits in a number", file, line)
    return int(word)


def probability(word: str, file: str | None = None, line: int | None = None) -> Fraction:
    """A fraction or decimal from 0 to 1.

    >>> probability("0.670")
    Fraction(67, 100)
    """
    check_limit(len(word), MAX_DIGITS, "digits in a number", file, line)
    if not _RATIONAL.fullmatch(word) or not 0 <= Fraction(word) <= 1:
        cause = f"{quoted(word)} is not a probability: write a fraction or a decimal from 0 to 1"
        raise InputError(cause, file, line)
    return Fraction(word)
