"""Sets as the bits of an integer, to and from arrays, and the distinct rows of an array."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.rule import Mask

Ints = NDArray[Any]

# A counter's state packs small sums into one integer. The top bit of each sum's field catches carries.
SUM_FIELD = 5
SUM_GUARD = 1 << SUM_FIELD - 1
LARGEST_SUM = SUM_GUARD - 1


def to_bits(mask: Ints) -> int:
    """The set of the flat indices where an array is not zero."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def to_flags(bits: int, count: int) -> Mask:
    """Which of the first `count` indices are in a set."""
    data = np.frombuffer(bits.to_bytes(max(count, bits.bit_length()) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(data, count=count, bitorder="little").view(bool)


def packed(rows: Mask) -> list[int]:
    """Each column of an array as a set."""
    return [int.from_bytes(column.tobytes(), "little") for column in np.packbits(rows, 0, "little").T]


def unpacked(columns: Iterable[int], rows: int) -> Mask:
    size = (rows + 7) // 8
    data = np.frombuffer(b"".join(column.to_bytes(size, "little") for column in columns), np.uint8)
    return np.unpackbits(data.reshape(-1, size), 1, rows, "little").T.astype(bool)


def members(bits: int) -> Iterator[int]:
    """The positions of the ones, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def equal_rows(columns: Iterable[Ints], rows: int) -> tuple[Ints, Ints]:
    """The first of each set of equal rows, in their sorted order, and for each row the number of its set."""
    keys, span = np.zeros(rows, np.int64), 1
    for column in columns:
        least = column.min(initial=0)
        values = int(column.max(initial=0)) - int(least) + 1
        if span * values * 2 * rows >> 63:
            keys, span = np.unique(keys, return_inverse=True)[1], rows
        keys *= values
        keys += column - least
        span *= values
    # Sorting is far quicker than `argsort`, so each key ends in the number of its row.
    ordered = np.sort(keys << rows.bit_length() | np.arange(rows))
    is_first = np.diff(ordered >> rows.bit_length(), prepend=-1) != 0
    order = ordered & (1 << rows.bit_length()) - 1
    keys[order] = is_first.cumsum() - 1
    return order[is_first], keys
