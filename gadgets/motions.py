"""Moving cells: by an offset, by steps to cells that are near, or by any symmetry of their grid."""

from collections.abc import Callable, Iterable
from functools import cache
from math import lcm

from minesmith.grids.background import Background
from minesmith.grids.grid import Cell, Grid, cells_in_block
from minesmith.grids.rule import Rule


def plus(cell: Cell, offset: Cell) -> Cell:
    return cell[0] + offset[0], cell[1] + offset[1]


def minus(cell: Cell, origin: Cell) -> Cell:
    return cell[0] - origin[0], cell[1] - origin[1]


def within(rule: Rule, cells: Iterable[Cell], steps: int = 1) -> set[Cell]:
    """These cells, and those so many steps from them or fewer. A step leads to a cell that is near."""
    reached = set(cells)
    for _ in range(steps):
        reached = reached.union(*map(rule.near, reached))
    return reached


def keeps(rule: Rule, background: Background, step: Cell) -> bool:
    """Whether a slide by this step keeps the grid, the rule and the background."""
    return rule.keeps(step) and background.keeps(step)


def common_period(rule: Rule, background: Background) -> Cell:
    """The columns and rows after which the grid, the rule and the background all repeat."""
    columns, rows = map(lcm, rule.period, background.period)
    return columns, rows


@cache
def parities(rule: Rule, background: Background) -> dict[Cell, int]:
    """For each cell of the common period, a number shared by just those from which all looks alike."""
    firsts: list[Cell] = []
    numbers = {}
    for cell in cells_in_block(*common_period(rule, background)):
        alike = (index for index, first in enumerate(firsts) if keeps(rule, background, minus(cell, first)))
        numbers[cell] = next(alike, len(firsts))
        firsts += [cell] * (numbers[cell] == len(firsts))
    return numbers


def motion(
    grid: Grid, pivot: Cell, to: Cell, turns: int = 0, mirror: bool = False
) -> Callable[[Cell], Cell] | None:
    """The map that mirrors, turns, and then slides `pivot` onto `to`, if that keeps the tiling."""
    source = grid.oriented(pivot, turns, mirror)
    if grid.moved(source, source, to) is None:
        return None
    offset = minus(grid.centre(to), grid.centre(source))

    def image(cell: Cell) -> Cell:
        moved = grid.cell_at(plus(_turned_centre(grid, cell, turns, mirror), offset))
        assert moved is not None
        return moved

    return image


@cache
def _turned_centre(grid: Grid, cell: Cell, turns: int, mirror: bool) -> Cell:
    return grid.centre(grid.oriented(cell, turns, mirror))
