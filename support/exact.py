"""Exact numbers as text, at any length."""

from decimal import Decimal
from fractions import Fraction

_SHORT_BITS = 10_000


def exact_text(value: int | Fraction) -> str:
    """`"8"` or `"2/3"`. Unlike `str`, this has no limit on digits.

    >>> exact_text(Fraction(4, 6))
    '2/3'
    """
    if value.denominator == 1:
        return _digits(value.numerator)
    return f"{_digits(value.numerator)}/{_digits(value.denominator)}"


def _digits(value: int) -> str:
    return str(value) if value.bit_length() < _SHORT_BITS else str(Decimal(value))
