"""Truth tables as integers: bit i is the value where the variables spell i in binary."""

from functools import cache


def all_ones(variables: int) -> int:
    return (1 << (1 << variables)) - 1


@cache
def variable_tables(variables: int) -> tuple[int, ...]:
    """The table of each variable, from the lowest bit of i."""
    ones = all_ones(variables)
    return tuple(ones // ((1 << (1 << index)) + 1) << (1 << index) for index in range(variables))
