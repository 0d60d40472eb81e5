"""A condition on the mines of a few cells, as a table. Clues and forbidden patterns both come to this."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from minesmith.grids.grid import Cell

_cached = lru_cache(maxsize=1 << 16)


class WeightedSum(NamedTuple):
    """The mines on some cells, each times its weight, add up to `total`."""

    weights: tuple[int, ...]
    total: int


class Constraint(NamedTuple):
    """Which patterns of mines some cells may hold.

    Bit i of a *pattern* is 1 if `cells[i]` is a mine, and bit p of `allowed` is 1 if pattern p may occur.

    >>> one_of_two = Constraint(((0, 0), (1, 0)), 0b0110)
    >>> one_of_two.holds({(1, 0)}), one_of_two.given({(0, 0): 1}).patterns, one_of_two.clauses([7, 8])
    (True, (0,), [[7, 8], [-7, -8]])
    """

    cells: tuple[Cell, ...]
    allowed: int
    # The same condition, if it comes from a clue that is a weighted sum.
    equation: WeightedSum | None = None

    @property
    def is_trivial(self) -> bool:
        """Whether it allows every pattern."""
        return self.allowed == all_patterns(len(self.cells))

    @property
    def patterns(self) -> tuple[int, ...]:
        """The allowed patterns, in order."""
        return _ones(self.allowed)

    def holds(self, mines: Container[Cell]) -> bool:
        return bool(self.allowed >> pattern_of(self.cells, mines) & 1)

    def given(self, known: Mapping[Cell, int]) -> "Constraint":
        """What is left to say of the other cells, when some are known to be mines (1) or safe (0)."""
        values = tuple(map(known.get, self.cells))
        cells = tuple(cell for cell, value in zip(self.cells, values, strict=True) if value is None)
        return Constraint(cells, *_restricted(self.allowed, self.equation, values))

    def clauses(self, literals: Sequence[int]) -> list[list[int]]:
        """The table as clauses with no new variable, given the DIMACS literal of each cell."""
        size = len(self.cells)
        return [
            [-literals[index] if mine else literals[index] for index, mine in cube]
            for cube in _cubes(size, all_patterns(size) ^ self.allowed)
        ]


def pattern_of(cells: Sequence[Cell], mines: Container[Cell]) -> int:
    return sum(1 << index for index, cell in enumerate(cells) if cell in mines)


def all_patterns(size: int) -> int:
    """The table that allows every pattern on so many cells."""
    return (1 << (1 << size)) - 1


def table_of(verdicts: Sequence[object]) -> int:
    """The table that allows pattern p if `verdicts[p]` is true."""
    return int("".join("1" if verdict else "0" for verdict in reversed(verdicts)), 2)


@_cached
def _ones(table: int) -> tuple[int, ...]:
    return tuple(index for index, bit in enumerate(reversed(f"{table:b}")) if bit == "1")


@_cached
def _restricted(
    allowed: int, equation: WeightedSum | None, values: tuple[int | None, ...]
) -> tuple[int, WeightedSum | None]:
    patterns = [sum(1 << index for index, value in enumerate(values) if value)]
    for index, value in enumerate(values):
        if value is None:
            patterns += [pattern | 1 << index for pattern in patterns]
    if equation is not None:
        terms = list(zip(equation.weights, values, strict=True))
        weights = tuple(weight for weight, value in terms if value is None)
        equation = WeightedSum(weights, equation.total - sum(weight for weight, value in terms if value))
    return table_of([allowed >> pattern & 1 for pattern in patterns]), equation


_Cube = tuple[tuple[int, int], ...]


@_cached
def _cubes(size: int, table: int) -> list[_Cube]:
    """Partial patterns, as pairs (index, value), whose completions are just the table's patterns."""
    return cover(size, table, table)[0]


def cover(size: int, needed: int, permitted: int) -> tuple[list[_Cube], int]:
    """Minato and Morreale's irredundant cover of all `needed` patterns within `permitted`, and its table."""
    if not needed:
        return [], 0
    if permitted == all_patterns(size):
        return [()], permitted
    last = size - 1
    half, lower = 1 << last, all_patterns(last)
    needed_safe, needed_mine = needed & lower, needed >> half
    permitted_safe, permitted_mine = permitted & lower, permitted >> half
    safe_cubes, safe = cover(last, needed_safe & ~permitted_mine, permitted_safe)
    mine_cubes, mine = cover(last, needed_mine & ~permitted_safe, permitted_mine)
    left = needed_safe & ~safe | needed_mine & ~mine
    either_cubes, either = cover(last, left, permitted_safe & permitted_mine)
    cubes = [(*cube, (last, 0)) for cube in safe_cubes] + [(*cube, (last, 1)) for cube in mine_cubes]
    return cubes + either_cubes, safe | either | (mine | either) << half
