"""A tiling lists its faces' corners. Neighbours, parities and symmetries are derived here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

Cell = tuple[int, int]
Point = tuple[int, int]


@dataclass(frozen=True)
class Grid:
    """A periodic tiling whose cells are addressed as (column, row).

    Corners have integer coordinates, so geometry is exact; `scale` makes them lengths for drawing.
    Moving by two columns or two rows must map the tiling to itself.
    """

    name: str
    corners: Callable[[int, int], tuple[Point, ...]] = field(compare=False, repr=False)
    scale: tuple[float, float] = field(compare=False, repr=False)
    # Twice the matrix of the smallest clockwise turn about the origin, row by row.
    doubled_turn: tuple[int, int, int, int] = field(compare=False, repr=False)
    turns: int = field(compare=False, repr=False)

    @cached_property
    def _offsets(self) -> dict[Cell, tuple[Cell, ...]]:
        nearby = [(dx, dy) for dy in range(-2, 3) for dx in range(-2, 3) if (dx, dy) != (0, 0)]
        return {
            (x, y): tuple(
                (dx, dy) for dx, dy in nearby if set(self.corners(x, y)) & set(self.corners(x + dx, y + dy))
            )
            for y in (0, 1)
            for x in (0, 1)
        }

    def offsets(self, x: int, y: int) -> tuple[Cell, ...]:
        """The steps from a cell to its neighbours, in reading order. They depend on x and y modulo 2."""
        return self._offsets[x & 1, y & 1]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells that share a corner with this one, in the endless grid."""
        x, y = cell
        return [(x + dx, y + dy) for dx, dy in self._offsets[x & 1, y & 1]]

    @property
    def degree(self) -> int:
        return len(self.offsets(0, 0))

    @cached_property
    def reach(self) -> Cell:
        """How many columns and rows away a neighbour can be."""
        steps = [step for offsets in self._offsets.values() for step in offsets]
        return max(dx for dx, _ in steps), max(dy for _, dy in steps)

    def parity(self, cell: Cell) -> int:
        """0 if the cell's neighbours lie as those of (0, 0) do, otherwise 1."""
        return int(self.offsets(*cell) != self.offsets(0, 0))

    def polygon(self, cell: Cell) -> list[tuple[float, float]]:
        """A cell's outline for drawing, with y downwards."""
        return [(x * self.scale[0], y * self.scale[1]) for x, y in self.corners(*cell)]

    def centre(self, cell: Cell) -> Point:
        """The sum of a cell's corners: its centre, scaled so as to be exact."""
        xs, ys = zip(*self.corners(*cell), strict=True)
        return sum(xs), sum(ys)

    @cached_property
    def _centres(self) -> dict[Cell, Point]:
        return {cell: self.centre(cell) for cell in (*self._offsets, (2, 2))}

    def cell_at(self, centre: Point) -> Cell | None:
        """The cell with this centre, if there is one."""
        (left, top), (right, bottom) = self._centres[0, 0], self._centres[2, 2]
        for x, y in self._offsets:
            columns, x_rest = divmod(centre[0] - self._centres[x, y][0], right - left)
            rows, y_rest = divmod(centre[1] - self._centres[x, y][1], bottom - top)
            if x_rest == y_rest == 0:
                return x + 2 * columns, y + 2 * rows
        return None

    def oriented(self, cell: Cell, turns: int = 0, mirror: bool = False) -> Cell:
        """A cell's image when the plane is mirrored left to right, then turned clockwise."""
        x, y = self.centre(cell)
        if mirror:
            x = -x
        a, b, c, d = self.doubled_turn
        for _ in range(turns % self.turns):
            x, y = (a * x + b * y) // 2, (c * x + d * y) // 2
        image = self.cell_at((x, y))
        assert image is not None
        return image

    def moved(self, cell: Cell, source: Cell, target: Cell) -> Cell | None:
        """A cell's image under the slide that takes `source` to `target`, if that keeps the tiling."""
        (x, y), (sx, sy), (tx, ty) = self.centre(cell), self.centre(source), self.centre(target)
        if self.corners(*target)[0] != self._slid_corner(source, tx - sx, ty - sy):
            return None
        return self.cell_at((x + tx - sx, y + ty - sy))

    def _slid_corner(self, cell: Cell, dx: int, dy: int) -> Point:
        corners = self.corners(*cell)
        return corners[0][0] + dx // len(corners), corners[0][1] + dy // len(corners)

    def ball(self, cell: Cell, radius: int) -> set[Cell]:
        """The cells within `radius` steps from neighbour to neighbour."""
        reached, edge = {cell}, {cell}
        for _ in range(radius):
            edge = {near for one in edge for near in self.neighbours(one)} - reached
            reached |= edge
        return reached
