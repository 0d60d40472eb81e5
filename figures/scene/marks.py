"""The marks that a figure is made of, which every file format renders. y runs downwards."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minesmith.figures.scene.fonts import Face, printable, text_width
from minesmith.grids.grid import Cell, Grid

Points = NDArray[np.float64]
Anchor = Literal["start", "middle", "end"]

# The size of names, keys and titles, in points, whatever the size of the cells.
TEXT_SIZE = 8.5
INK = "#1a1a1a"
PAPER = "#ffffff"
ORIGIN = (0, 0)
_ANCHOR_SHARES = {"start": 0.0, "middle": 0.5, "end": 1.0}
# How far the baseline lies beneath the middle of a line of text.
_DROPS = {"digit": 0.365, "italic": 0.29, "roman": 0.29}


class Bounds(NamedTuple):
    """An upright rectangle in a drawing."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def grown(self, by: float) -> "Bounds":
        return Bounds(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def scaled(self, by: float) -> "Bounds":
        return Bounds(*(by * edge for edge in self))

    def corners(self) -> Points:
        left, top, right, bottom = self
        return points([(left, top), (right, top), (right, bottom), (left, bottom)])


def points(pairs: ArrayLike) -> Points:
    return np.asarray(pairs, np.float64).reshape(-1, 2)


def bounds_around(places: ArrayLike) -> Bounds:
    """The bounds of some points, or of some other bounds."""
    pairs = points(places)
    if len(pairs) < 2:
        x, y = pairs.ravel().tolist() or ORIGIN
        return Bounds(x, y, x, y)
    return Bounds(*pairs.min(axis=0).tolist(), *pairs.max(axis=0).tolist())


def circle(radius: float, corners: int = 20) -> Points:
    angles = np.arange(corners) * 2 * np.pi / corners
    return radius * np.column_stack((np.cos(angles), np.sin(angles)))


def square(side: float) -> Points:
    return Bounds(0, 0, 0, 0).grown(side / 2).corners()


@dataclass(frozen=True, eq=False)
class Mark:
    """A drawing that fills a `frame` about the origin. It is magnified by `size`, and stamped at `at`."""

    # What it is, which names its style in TikZ and its class in SVG.
    role: str
    frame: Bounds
    at: Points
    size: float

    def bounds(self) -> Bounds:
        edges = zip(self.frame, bounds_around(self.at), strict=True)
        return Bounds(*(self.size * edge + place for edge, place in edges))

    def placed(self, at: ArrayLike, scale: float = 1.0) -> Self:
        """The mark magnified about the origin, with a copy moved to each point of `at`."""
        return replace(self, at=points(points(at)[:, None] + scale * self.at), size=scale * self.size)


@dataclass(frozen=True, eq=False)
class Polylines(Mark):
    """A polygon, or some open lines."""

    lines: Sequence[Points]
    closed: bool
    fill: str | None
    stroke: str | None
    width: float


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """A line of plain text, whose middle is level with the origin."""

    text: str
    colour: str
    face: Face
    anchor: Anchor

    @property
    def drop(self) -> float:
        return self.size * _DROPS[self.face]

    @property
    def width(self) -> float:
        return self.size * self.frame.width


@dataclass(frozen=True, eq=False)
class Raster(Mark):
    """A Pillow image with a palette, stretched over the frame."""

    image: Any


@dataclass(frozen=True, eq=False)
class Glyph(Mark):
    """One sign made of several marks, such as a flag."""

    parts: Sequence[Polylines | Text]
    # For a signal's symbol, which TeX sets itself: its letter, subscript and prime.
    maths: tuple[str, str, bool] | None


@dataclass(frozen=True, eq=False)
class CellAxes(Mark):
    """The centre of a board's cell 0,0. It draws nothing, but lets TikZ give places by column and row."""

    grid: Grid
    ports: Mapping[str, Cell]


def plain_marks(marks: Iterable[Mark]) -> Iterator[Polylines | Text | Raster]:
    """The marks as lines, text and images, which is all that most formats need to know."""
    for mark in marks:
        if isinstance(mark, Glyph):
            yield from (part.placed(mark.at, mark.size) for part in mark.parts)
        elif isinstance(mark, Polylines | Text | Raster):
            yield mark


def shape(
    corners: ArrayLike,
    at: ArrayLike = ORIGIN,
    fill: str | None = None,
    stroke: str | None = None,
    width: float = 0.0,
    role: str = "lines",
) -> Polylines:
    frame = bounds_around(corners).grown(width / 2)
    return Polylines(role, frame, points(at), 1.0, [points(corners)], True, fill, stroke, width)


def strokes(
    lines: Iterable[ArrayLike], colour: str, width: float, at: ArrayLike = ORIGIN, role: str = "lines"
) -> Polylines:
    drawn = [*map(points, lines)]
    frame = bounds_around(np.concatenate(drawn) if drawn else ()).grown(width / 2)
    return Polylines(role, frame, points(at if drawn else ()), 1.0, drawn, False, None, colour, width)


def text(
    words: str,
    at: ArrayLike = ORIGIN,
    size: float = TEXT_SIZE,
    *,
    colour: str = INK,
    face: Face = "roman",
    anchor: Anchor = "middle",
    role: str = "words",
) -> Text:
    width = text_width(words, face)
    drop = _DROPS[face]
    left = -width * _ANCHOR_SHARES[anchor]
    frame = Bounds(left, drop - 0.75, left + width, drop + 0.22)
    places = points(at if words.strip() else ())
    return Text(role, frame, places, size, printable(words), colour, face, anchor)


def glyph(role: str, parts: Iterable[Polylines | Text], maths: tuple[str, str, bool] | None = None) -> Glyph:
    drawn = [part for part in parts if len(part.at)]
    frame = bounds_around([part.bounds() for part in drawn])
    return Glyph(role, frame, points(ORIGIN), 1.0, drawn, maths)
