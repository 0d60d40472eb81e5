"""Sets of numbers, to which a tile set can be asked to keep."""

import re
from collections.abc import Collection, Iterable
from itertools import groupby

from minesmith.grids.rule import BLANK, Rule
from minesmith.support.errors import InputError
from minesmith.support.reading import quoted

# As a caller gives them: text such as "0-1,4", or the numbers, or a lone number.
Numbers = str | int | Collection[int]

_RANGE = re.compile(r"([0-9]{1,3})(?:\s*(?:-|–|\.\.)\s*([0-9]{1,3}))?")


def parse_numbers(numbers: Numbers) -> frozenset[int]:
    """
    >>> sorted(parse_numbers("0-1, 4")), sorted(parse_numbers(3))
    ([0, 1, 4], [3])
    """
    if not isinstance(numbers, str):
        chosen = frozenset([numbers] if isinstance(numbers, int) else numbers)
    else:
        ranges = [_RANGE.fullmatch(part.strip()) for part in numbers.strip("{} ").split(",")]
        spans = [range(int(one[1]), int(one[2] or one[1]) + 1) if one else range(0) for one in ranges]
        if not all(spans):
            raise InputError(f"{quoted(numbers)} is not a set of numbers such as 0-3, 1,3,5 or 0-1,4")
        chosen = frozenset().union(*spans)
    if not all(0 <= number < BLANK for number in chosen):
        raise InputError(f"a cell shows a number from 0 to {BLANK - 1}")
    return chosen


def numbers_text(numbers: Iterable[int]) -> str:
    """
    >>> numbers_text({0, 1, 2, 4, 6, 7})
    '0-2,4,6-7'
    """
    groups = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def codes_within(rule: Rule, numbers: Collection[int] | None) -> frozenset[int]:
    """The codes of the clues that have no other numbers. None allows all."""
    clues = enumerate(rule.clues)
    return frozenset(code for code, clue in clues if numbers is None or set(clue) <= set(numbers))
