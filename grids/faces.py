"""The polygons of a grid's cells, in exact coordinates."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import hypot, lcm

from minesmith.support.errors import InputError

Cell = tuple[int, int]
Point = tuple[int, int]
Polygon = tuple[Point, ...]


def cells_in_block(width: int, height: int) -> list[Cell]:
    """The cells of a block at the origin, in reading order."""
    return [(x, y) for y in range(height) for x in range(width)]


def _sides(polygon: Polygon) -> list[tuple[Point, Point]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))


@dataclass(frozen=True)
class Faces:
    """One period of a tiling: a polygon for each of its columns and rows, in reading order.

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
        if len(self._cell_by_centre) < len(polygons):
            raise InputError("two cells have the same centre")

    def corners(self, x: int, y: int) -> Polygon:
        (across, column), (down, row) = divmod(x, self.period[0]), divmod(y, self.period[1])
        dx, dy = across * self.span[0], down * self.span[1]
        return tuple((px + dx, py + dy) for px, py in self.polygons[row * self.period[0] + column])

    def edges(self, cell: Cell) -> list[tuple[Point, Point]]:
        """A cell's edges, each as a start and a direction that its copies in all periods share."""
        ends = (sorted(side) for side in _sides(self.corners(*cell)))
        return [((x % self.span[0], y % self.span[1]), (u - x, v - y)) for (x, y), (u, v) in ends]

    def scaled(self, scale: tuple[float, float] | None) -> "Faces":
        """With this scale, or else with one that makes the narrowest cell about one unit across."""
        # Four times the area over the perimeter is the diameter of an inscribed circle.
        narrowest = min(
            2
            * abs(sum(x * v - y * u for (x, y), (u, v) in sides))
            / sum(hypot(u - x, v - y) for (x, y), (u, v) in sides)
            for sides in map(_sides, self.polygons)
        )
        if not narrowest:
            raise InputError("a polygon has no area")
        return replace(self, scale=scale or (round(1 / narrowest, 12),) * 2)

    def centre(self, cell: Cell) -> Point:
        """The mean of a cell's corners, times a factor that makes every such mean whole."""
        (across, column), (down, row) = divmod(cell[0], self.period[0]), divmod(cell[1], self.period[1])
        x, y = self._first_centres[column, row]
        return x + across * self.centre_span[0], y + down * self.centre_span[1]

    def cell_at(self, centre: Point) -> Cell | None:
        """The cell with this centre, if there is one."""
        width, height = self.centre_span
        first = self._cell_by_centre.get((centre[0] % width, centre[1] % height))
        if first is None:
            return None
        x, y = self._first_centres[first]
        across, down = (centre[0] - x) // width, (centre[1] - y) // height
        return first[0] + across * self.period[0], first[1] + down * self.period[1]

    def touching(self, cell: Cell, shared_corners: int = 1) -> tuple[Cell, ...]:
        """The steps from a cell to those that share at least so many corners with it, in reading order."""
        shared: dict[Cell, int] = {}
        for (x, y), (column, row) in product(set(self.corners(*cell)), cells_in_block(*self.period)):
            for px, py in set(self.corners(column, row)):
                (across, x_rest), (down, y_rest) = divmod(x - px, self.span[0]), divmod(y - py, self.span[1])
                if x_rest == y_rest == 0:
                    step = column + across * self.period[0] - cell[0], row + down * self.period[1] - cell[1]
                    shared[step] = shared.get(step, 0) + 1
        steps = [step for step, count in shared.items() if count >= shared_corners and step != (0, 0)]
        return tuple(sorted(steps, key=lambda step: step[::-1]))

    @cached_property
    def centre_span(self) -> Point:
        """`span`, in the units of `centre`."""
        return self.span[0] * self._centre_factor, self.span[1] * self._centre_factor

    @cached_property
    def _centre_factor(self) -> int:
        return lcm(*map(len, self.polygons))

    @cached_property
    def _first_centres(self) -> dict[Cell, Point]:
        centres = {}
        for cell, polygon in zip(cells_in_block(*self.period), self.polygons, strict=True):
            xs, ys = zip(*polygon, strict=True)
            factor = self._centre_factor // len(polygon)
            centres[cell] = factor * sum(xs), factor * sum(ys)
        return centres

    @cached_property
    def _cell_by_centre(self) -> dict[Point, Cell]:
        width, height = self.centre_span
        return {(x % width, y % height): cell for cell, (x, y) in self._first_centres.items()}


UNIT_SQUARES = Faces((1, 1), (((-1, -1), (1, -1), (1, 1), (-1, 1)),), (2, 2), (0.5, 0.5))
