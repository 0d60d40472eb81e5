"""A grid: a periodic table of the steps from each cell to its neighbours, and what follows from it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import product
from math import gcd, lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.support.errors import InputError
from minesmith.support.text import listed

Cell = tuple[int, int]
Point = tuple[int, int]
Polygon = tuple[Point, ...]
# Twice the matrix of a linear map, row by row. Doubling keeps sixth turns whole.
Doubled = tuple[int, int, int, int]

# A number is one character of a board file.
MAX_DEGREE = 12
MAX_PERIOD = 12
MAX_REACH = 8

_IDENTITY: Doubled = (2, 0, 0, 2)
_MIRROR: Doubled = (-2, 0, 0, 2)
# The clockwise turns that a grid is tried with, and how many of each make a full circle. Sixth turns
# come in two forms, for coordinates whose unit of length is the longer across, or down.
_TURNS: tuple[tuple[Doubled, int], ...] = (
    ((1, -1, 3, 1), 6),
    ((1, -3, 1, 1), 6),
    ((0, -2, 2, 0), 4),
    ((-2, 0, 0, -2), 2),
)


def cell_name(cell: Cell) -> str:
    """A cell as messages and files write it: `x,y`."""
    return f"{cell[0]},{cell[1]}"


def cell_names(cells: Iterable[Cell], most: int | None = 12) -> str:
    return listed(map(cell_name, cells), most)


def cells_in_block(width: int, height: int) -> list[Cell]:
    """The cells of a block at the origin, in reading order."""
    return [(x, y) for y in range(height) for x in range(width)]


def in_reading_order(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: cell[::-1])


def check_period(period: Cell) -> None:
    if not 1 <= min(period) <= max(period) <= MAX_PERIOD:
        raise InputError(f"a period has 1 to {MAX_PERIOD} columns and rows, not {period[0]}x{period[1]}")


def check_steps(cell: Cell, given: Iterable[Cell]) -> tuple[Cell, ...]:
    """The steps to a cell's neighbours in reading order, if a grid may have them."""
    steps = in_reading_order((dx, dy) for dx, dy in given)
    name = cell_name(cell)
    if not 1 <= len(steps) <= MAX_DEGREE:
        raise InputError(f"cell {name} has {len(steps)} neighbours; a cell has 1 to {MAX_DEGREE}")
    for dx, dy in steps:
        if (dx, dy) == (0, 0):
            raise InputError(f"cell {name} is its own neighbour")
        if steps.count((dx, dy)) > 1:
            raise InputError(f"cell {name} has the step {dx},{dy} twice")
        if max(abs(dx), abs(dy)) > MAX_REACH:
            raise InputError(f"cell {name} has the step {dx},{dy}, of more than {MAX_REACH} cells")
    return tuple(steps)


class Periodic:
    """Something that repeats after `period` columns and rows. Each cell of one period is a *kind*."""

    period: Cell

    @cached_property
    def kinds(self) -> tuple[Cell, ...]:
        """One cell of each kind: those of the period at the origin, in reading order."""
        return tuple(cells_in_block(*self.period))

    def kind(self, x: Any, y: Any) -> Any:
        """A cell's index in `kinds`, and in every table by kind. Arrays give an array."""
        columns, rows = self.period
        return y % rows * columns + x % columns


@dataclass(frozen=True)
class Faces(Periodic):
    """One period of a tiling: a polygon for each kind of cell.

    The next period lies `span[0]` to the right, or `span[1]` down. Corners are integers, so
    geometry is exact, and `scale` turns them into lengths for drawing.
    """

    period: Cell
    polygons: tuple[Polygon, ...]
    span: Point
    scale: tuple[float, float] = (1.0, 1.0)

    def __post_init__(self) -> None:
        polygons = tuple(tuple((x, y) for x, y in polygon) for polygon in self.polygons)
        object.__setattr__(self, "polygons", polygons)
        columns, rows = self.period
        if min(self.period) < 1 or len(polygons) != columns * rows:
            raise InputError(f"a period of {columns}x{rows} does not fit {len(polygons)} polygons")
        if any(len(set(polygon)) < 3 for polygon in polygons):
            raise InputError("a polygon needs at least three corners")
        if min(*self.span, *self.scale) <= 0:
            raise InputError("the polygons' span and scale must be positive")
        if len(self.kind_by_centre) < len(polygons):
            raise InputError("two cells have the same centre")

    def corners(self, x: int, y: int) -> Polygon:
        dx = x // self.period[0] * self.span[0]
        dy = y // self.period[1] * self.span[1]
        return tuple((px + dx, py + dy) for px, py in self.polygons[self.kind(x, y)])

    def touching(self, cell: Cell, shared_corners: int = 1) -> tuple[Cell, ...]:
        """The steps from a cell to those that share at least so many corners with it, in reading order."""
        shared: Counter[Cell] = Counter()
        for (x, y), (column, row) in product(set(self.corners(*cell)), self.kinds):
            for px, py in set(self.corners(column, row)):
                (across, x_rest), (down, y_rest) = divmod(x - px, self.span[0]), divmod(y - py, self.span[1])
                if x_rest == y_rest == 0:
                    dx = column + across * self.period[0] - cell[0]
                    dy = row + down * self.period[1] - cell[1]
                    shared[dx, dy] += 1
        del shared[0, 0]
        return tuple(in_reading_order(step for step, count in shared.items() if count >= shared_corners))

    @cached_property
    def centres(self) -> tuple[Point, dict[Cell, Point]]:
        """The span, and the mean of each kind's corners, times a factor that makes all those means whole."""
        factor = lcm(*map(len, self.polygons))
        means = {}
        for cell, polygon in zip(self.kinds, self.polygons, strict=True):
            xs, ys = zip(*polygon, strict=True)
            means[cell] = factor * sum(xs) // len(xs), factor * sum(ys) // len(ys)
        return (factor * self.span[0], factor * self.span[1]), means

    @cached_property
    def kind_by_centre(self) -> dict[Point, Cell]:
        """The cell of the first period that has each centre, modulo the span."""
        (width, height), means = self.centres
        return {(x % width, y % height): cell for cell, (x, y) in means.items()}


UNIT_SQUARES = Faces((1, 1), (((-1, -1), (1, -1), (1, 1), (-1, 1)),), (2, 2), (0.5, 0.5))


@dataclass(frozen=True, repr=False)
class Grid(Periodic):
    """Cells addressed as (column, row), and which of them are neighbours.

    `steps[kind]` leads from a cell of that kind to its neighbours. Neighbours need not touch, and a step may
    lead one way only: `faces` just say where the cells lie.

    >>> rook = Grid("orthogonal", (1, 1), (((1, 0), (-1, 0), (0, 1), (0, -1)),))
    >>> rook.neighbours((5, 5)), rook.turns
    ([(5, 4), (4, 5), (6, 5), (5, 6)], 4)
    """

    name: str
    period: Cell
    steps: tuple[tuple[Cell, ...], ...]
    faces: Faces = UNIT_SQUARES

    def __post_init__(self) -> None:
        columns, rows = self.period
        check_period(self.period)
        if len(self.steps) != columns * rows:
            cause = f"a period of {columns}x{rows} needs steps for {columns * rows} cells"
            raise InputError(f"{cause}, not {len(self.steps)}")
        if columns % self.faces.period[0] or rows % self.faces.period[1]:
            raise InputError(f"the polygons do not repeat after {columns}x{rows} cells")
        object.__setattr__(self, "period", (columns, rows))
        object.__setattr__(self, "steps", tuple(map(check_steps, self.kinds, self.steps)))

    def __hash__(self) -> int:
        # Grids key many caches, so the hash is kept cheap. Equality looks at everything.
        return hash(self.name)

    def __repr__(self) -> str:
        return f"Grid(name={self.name!r})"

    # Neighbours

    def offsets(self, x: int, y: int) -> tuple[Cell, ...]:
        """The steps from a cell to its neighbours, in reading order."""
        return self.steps[self.kind(x, y)]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """A cell's neighbours in the endless grid, in reading order."""
        x, y = cell
        columns, rows = self.period
        return [(x + dx, y + dy) for dx, dy in self.steps[y % rows * columns + x % columns]]

    def has_neighbours_of(self, other: "Grid") -> bool:
        """Whether both grids are the same game, whatever their names, periods and polygons."""
        cells = cells_in_block(*map(lcm, self.period, other.period))
        return all(self.offsets(*cell) == other.offsets(*cell) for cell in cells)

    def always_has(self, step: Cell) -> bool:
        """Whether this step leads from every cell to a neighbour."""
        return all(step in kind for kind in self.steps)

    @cached_property
    def is_mutual(self) -> bool:
        """Whether every cell is a neighbour of each of its neighbours."""
        return all(cell in self.neighbours(near) for cell in self.kinds for near in self.neighbours(cell))

    @cached_property
    def degree(self) -> int:
        """The most neighbours that any cell has."""
        return max(map(len, self.steps))

    @cached_property
    def step_table(self) -> NDArray[np.int64]:
        """`steps` as an array [kind, side, (dx, dy)]. Short rows end in (0, 0), the cell itself."""
        table = np.array([[*kind, *[(0, 0)] * (self.degree - len(kind))] for kind in self.steps], np.int64)
        table.flags.writeable = False
        return table

    @cached_property
    def reach(self) -> Cell:
        """How many columns and rows away a neighbour can be."""
        steps = [step for kind in self.steps for step in kind]
        return max(abs(dx) for dx, _ in steps), max(abs(dy) for _, dy in steps)

    def ball(self, cell: Cell, radius: int) -> set[Cell]:
        """The cells within `radius` steps from neighbour to neighbour."""
        reached, edge = {cell}, {cell}
        for _ in range(radius):
            edge = {near for one in edge for near in self.neighbours(one)} - reached
            reached |= edge
        return reached

    def aligned(self, corner: Cell) -> Cell:
        """The nearest cell of kind 0 at or before a corner. A board cut from there keeps its grid."""
        return corner[0] - corner[0] % self.period[0], corner[1] - corner[1] % self.period[1]

    def parity(self, cell: Cell) -> int:
        """A number, from 0, shared by just those cells from which the whole table of steps looks alike.

        So a pattern keeps its meaning when it is shifted to a cell of the same parity.
        """
        return self.parities[self.kind(*cell)]

    @cached_property
    def parities(self) -> tuple[int, ...]:
        """Each kind's parity."""
        views = [tuple(self.offsets(x + dx, y + dy) for dx, dy in self.kinds) for x, y in self.kinds]
        distinct = list(dict.fromkeys(views))
        return tuple(map(distinct.index, views))

    # Geometry

    @property
    def has_square_cells(self) -> bool:
        return self.faces == UNIT_SQUARES

    def corners(self, x: int, y: int) -> Polygon:
        """A cell's outline in exact coordinates."""
        return self.faces.corners(x, y)

    @property
    def scale(self) -> tuple[float, float]:
        return self.faces.scale

    def polygon(self, cell: Cell) -> list[tuple[float, float]]:
        """A cell's outline for drawing, with y downwards."""
        return [(x * self.scale[0], y * self.scale[1]) for x, y in self.corners(*cell)]

    def centre(self, cell: Cell) -> Point:
        """A cell's centre, scaled so as to be exact."""
        (width, height), means = self.faces.centres
        columns, rows = self.faces.period
        (across, column), (down, row) = divmod(cell[0], columns), divmod(cell[1], rows)
        x, y = means[column, row]
        return x + across * width, y + down * height

    def cell_at(self, centre: Point) -> Cell | None:
        """The cell with this centre, if there is one."""
        (width, height), means = self.faces.centres
        first = self.faces.kind_by_centre.get((centre[0] % width, centre[1] % height))
        if first is None:
            return None
        x, y = means[first]
        across, down = (centre[0] - x) // width, (centre[1] - y) // height
        columns, rows = self.faces.period
        return first[0] + across * columns, first[1] + down * rows

    # Symmetries

    @property
    def doubled_turn(self) -> Doubled:
        """The smallest clockwise turn about the origin that keeps the grid."""
        return self._smallest_turn[0]

    @property
    def turns(self) -> int:
        """How many of the smallest turn make a full circle: 1 if the grid has no turn."""
        return self._smallest_turn[1]

    @cached_property
    def mirrors(self) -> tuple[bool, ...]:
        """The values that `oriented` takes for `mirror`: True only if the grid is its own mirror image."""
        return (False, True) if self._is_kept_by(_MIRROR) else (False,)

    def oriented(self, cell: Cell, turns: int = 0, mirror: bool = False) -> Cell:
        """A cell's image when the plane is mirrored left to right, then turned clockwise."""
        if mirror not in self.mirrors:
            raise InputError(f"the {self.name} grid is not its own mirror image")
        x, y = self.centre(cell)
        if mirror:
            x = -x
        (a, b, c, d), full_circle = self._smallest_turn
        for _ in range(turns % full_circle):
            x, y = (a * x + b * y) // 2, (c * x + d * y) // 2
        image = self.cell_at((x, y))
        assert image is not None
        return image

    def moved(self, cell: Cell, source: Cell, target: Cell) -> Cell | None:
        """A cell's image under the slide that takes `source` to `target`, if that keeps the grid."""
        keeps = _slide_keeps(self, self.kind(*source), self.kind(*target))
        return self._slid(source, target, cell) if keeps else None

    def _slid(self, source: Cell, target: Cell, cell: Cell) -> Cell | None:
        (x, y), (sx, sy), (tx, ty) = self.centre(cell), self.centre(source), self.centre(target)
        return self.cell_at((x + tx - sx, y + ty - sy))

    @cached_property
    def _smallest_turn(self) -> tuple[Doubled, int]:
        return next((turn for turn in _TURNS if self._is_kept_by(turn[0])), (_IDENTITY, 1))

    def _is_kept_by(self, doubled: Doubled) -> bool:
        a, b, c, d = doubled

        def image(cell: Cell) -> Cell | None:
            x, y = self.centre(cell)
            (new_x, x_rest), (new_y, y_rest) = divmod(a * x + b * y, 2), divmod(c * x + d * y, 2)
            return None if x_rest or y_rest else self.cell_at((new_x, new_y))

        # The map repeats after as many periods as it takes to send a period's sides to whole periods.
        (left, top), (right, bottom) = self.centre((0, 0)), self.centre(self.period)
        width, height = right - left, bottom - top
        sides = ((a * width, width), (c * width, height), (b * height, width), (d * height, height))
        return self._keeps_neighbours(image, lcm(*(2 * span // gcd(side, 2 * span) for side, span in sides)))

    def _keeps_neighbours(self, image: Callable[[Cell], Cell | None], periods: int) -> bool:
        """Whether a map that repeats after so many periods takes each cell's neighbours to its image's."""
        for y in range(periods * self.period[1]):
            for x in range(periods * self.period[0]):
                target = image((x, y))
                if target is None or set(map(image, self.neighbours((x, y)))) != set(self.neighbours(target)):
                    return False
        return True


@cache
def _slide_keeps(grid: Grid, source: int, target: int) -> bool:
    """Whether the slide from one kind of cell to another keeps the grid."""
    slide = partial(grid._slid, grid.kinds[source], grid.kinds[target])
    return grid._keeps_neighbours(slide, periods=1)
