"""Moving cells: by an offset, by steps to cells that are near, or by any symmetry of their grid."""

from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from math import lcm

from minesmith.grids.background import Background
from minesmith.grids.grid import Cell, Grid, cells_in_block, in_reading_order
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import Rule

# A map of the cells.
Motion = Callable[[Cell], Cell]


def plus(cell: Cell, offset: Cell) -> Cell:
    return cell[0] + offset[0], cell[1] + offset[1]


def minus(cell: Cell, origin: Cell) -> Cell:
    return cell[0] - origin[0], cell[1] - origin[1]


def cells_in(area: Rectangle) -> list[Cell]:
    """A rectangle's cells, in reading order."""
    return [(x, y) for y in range(area.y, area.bottom) for x in range(area.x, area.right)]


def corners(area: Rectangle) -> tuple[Cell, Cell]:
    """A rectangle's first cell and its last."""
    return area.corner, (area.right - 1, area.bottom - 1)


def holding(area: Rectangle, cells: Iterable[Cell]) -> Rectangle:
    """A rectangle, grown to hold some cells."""
    return Rectangle.around([*corners(area), *cells])


def snapped(area: Rectangle, period: Cell) -> Rectangle:
    """A rectangle, grown up and left until its corner is at the start of a period."""
    columns, rows = period
    return holding(area, [(area.x - area.x % columns, area.y - area.y % rows)])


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


@lru_cache(maxsize=1024)
def motion(grid: Grid, pivot: Cell, to: Cell, turns: int = 0, mirror: bool = False) -> Motion | None:
    """The map that mirrors, turns, and then slides `pivot` onto `to`, if that keeps the tiling."""
    source = grid.oriented(pivot, turns, mirror)
    if grid.moved(source, source, to) is None:
        return None
    offset = minus(grid.centre(to), grid.centre(source))

    @cache
    def image(cell: Cell) -> Cell:
        moved = grid.cell_at(plus(_turned_centre(grid, cell, turns, mirror), offset))
        assert moved is not None
        return moved

    return image


@cache
def _turned_centre(grid: Grid, cell: Cell, turns: int, mirror: bool) -> Cell:
    return grid.centre(grid.oriented(cell, turns, mirror))


def clusters(cells: Collection[Cell], joined: Iterable[Iterable[Cell]]) -> list[set[Cell]]:
    """The connected parts that hold some cells, in reading order, if each of some sets of cells is joined."""
    if not cells:
        return []
    import networkx as nx

    graph = nx.empty_graph(in_reading_order(cells))
    for path in joined:
        nx.add_path(graph, path)
    return [part for part in nx.connected_components(graph) if not part.isdisjoint(cells)]
