"""Exact numbers as text, at any length."""

from decimal import Decimal
from fractions import Fraction

_SHORT_BITS = 10_000
# Longer numbers are shortened for a reader. JSON always has them whole.
_LONG_COUNT = 10**80
_LONG_DENOMINATOR = 10**24


def exact_text(value: int | Fraction) -> str:
    """`"8"` or `"2/3"`. Unlike `str`, this has no limit on digits.

    >>> exact_text(Fraction(4, 6))
    '2/3'
    """
    if value.denominator == 1:
        return _digits(value.numerator)
    return f"{_digits(value.numerator)}/{_digits(value.denominator)}"


def count_text(count: int) -> str:
    digits = exact_text(count)
    return digits if count < _LONG_COUNT else f"{digits[:12]}... ({len(digits):,} digits)"


def chance_text(chance: Fraction) -> str:
    """The fraction if it is short, and a rounded percentage. Only a certainty reads as 0 or 1."""
    if chance.denominator == 1:
        return str(chance)
    percent = 100 * float(chance)
    rounded = "under 0.01%" if percent < 0.01 else "over 99.99%" if percent > 99.99 else f"{percent:.2f}%"
    if chance.denominator < _LONG_DENOMINATOR:
        return f"{chance} ({rounded})"
    return f"about {rounded}" if rounded[0].isdigit() else rounded


def _digits(value: int) -> str:
    return str(value) if value.bit_length() < _SHORT_BITS else str(Decimal(value))
