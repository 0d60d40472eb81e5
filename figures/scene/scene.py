"""One description of a figure, which every file format renders. Lengths are points, and y runs downwards."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minesmith.figures.scene.fonts import Face, printable, text_width

Points = NDArray[np.float64]
Anchor = Literal["start", "middle", "end"]

# The size of names, keys and titles, whatever the size of the cells.
TEXT_SIZE = 8.5
INK = "#1a1a1a"
PAPER = "#ffffff"
ANCHOR_SHARE = {"start": 0.0, "middle": 0.5, "end": 1.0}
_MARGIN = 2.0
_EXACT = 1e-6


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

    def meets(self, other: "Bounds") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def corners(self) -> Points:
        left, top, right, bottom = self
        return points([(left, top), (right, top), (right, bottom), (left, bottom)])


def points(pairs: ArrayLike) -> Points:
    return np.asarray(pairs, np.float64).reshape(-1, 2)


def bounds_around(places: Points) -> Bounds:
    return Bounds(*places.min(axis=0).tolist(), *places.max(axis=0).tolist())


@dataclass(frozen=True, eq=False)
class Polylines:
    """Polygons or open lines, stamped once at each point of `at`."""

    lines: Sequence[Points]
    at: Points
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.0
    closed: bool = True
    # What it is, which names its style in TikZ.
    role: str = "lines"

    def bounds(self) -> Bounds:
        stamp = bounds_around(np.concatenate(self.lines)).grown(self.width / 2)
        return Bounds(*np.add(stamp, bounds_around(self.at)).tolist())

    def placed(self, scale: float, shift: Points) -> "Polylines":
        lines = [line * scale for line in self.lines]
        return replace(self, lines=lines, at=self.at * scale + shift, width=self.width * scale)


@dataclass(frozen=True, eq=False)
class Text:
    """Plain text, set once with its baseline at each point of `at`."""

    text: str
    at: Points
    size: float
    colour: str
    face: Face
    anchor: Anchor
    role: str = "words"

    @property
    def drop(self) -> float:
        """How far its baseline lies beneath its middle."""
        return self.size * (0.365 if self.face == "digit" else 0.29)

    @property
    def middles(self) -> Points:
        return self.at - (0, self.drop)

    @property
    def width(self) -> float:
        return self.size * text_width(self.text, self.face)

    def bounds(self) -> Bounds:
        left = -self.width * ANCHOR_SHARE[self.anchor]
        stamp = left, -0.75 * self.size, left + self.width, 0.22 * self.size
        return Bounds(*np.add(stamp, bounds_around(self.at)).tolist())

    def placed(self, scale: float, shift: Points) -> "Text":
        return replace(self, at=self.at * scale + shift, size=self.size * scale)


@dataclass(frozen=True, eq=False)
class Raster:
    """A Pillow image with a palette, stretched over a box."""

    image: Any
    frame: Bounds

    def bounds(self) -> Bounds:
        return self.frame

    def placed(self, scale: float, shift: Points) -> "Raster":
        return replace(self, frame=bounds_around(self.frame.corners() * scale + shift))


@dataclass(frozen=True, eq=False)
class Glyph:
    """One sign made of several marks, such as a flag. They lie about the origin, and are stamped at `at`."""

    role: str
    parts: Sequence[Polylines | Text]
    at: Points
    # For a signal's symbol, which TeX sets itself: its letter, subscript and prime, and its greatest width.
    maths: tuple[str, str, bool] | None = None
    room: float = 0.0

    def stamped(self) -> list[Polylines | Text]:
        return [replace(part, at=points(self.at[:, None] + part.at)) for part in self.parts if _draws(part)]

    def bounds(self) -> Bounds:
        return bounds_around(points([part.bounds() for part in self.stamped()]))

    def placed(self, scale: float, shift: Points) -> "Glyph":
        parts = [part.placed(scale, np.zeros(2)) for part in self.parts]
        return replace(self, parts=parts, at=self.at * scale + shift, room=self.room * scale)


@dataclass(frozen=True, eq=False)
class CellAxes:
    """Where a board's cells lie. It draws nothing, but lets TikZ give later marks by column and row."""

    # The centre of cell (0, 0), and the mean step from a column, and a row, to the next.
    origin: Points
    pitch: Points
    # How far, in columns and rows, each cell of one period lies from where those steps would put it.
    period: tuple[int, int]
    offsets: Points
    ports: Mapping[str, tuple[int, int]]

    @property
    def is_lattice(self) -> bool:
        return bool(np.abs(self.offsets).max() < _EXACT)

    def cells_at(self, places: Points) -> list[tuple[int, int]] | None:
        """The cells with these centres, or None if some place is no cell's centre."""
        exact = (places - self.origin)[:, None] / self.pitch - self.offsets
        cells = exact.round().astype(int)
        kinds = (cells % self.period) @ (1, self.period[0])
        fits = (np.abs(exact - cells).max(axis=2) < _EXACT) & (kinds == np.arange(len(self.offsets)))
        return [(x, y) for x, y in cells[fits].tolist()] if fits.any(axis=1).all() else None

    def placed(self, scale: float, shift: Points) -> "CellAxes":
        return replace(self, origin=self.origin * scale + shift, pitch=self.pitch * scale)


PlainMark = Polylines | Text | Raster
Mark = PlainMark | Glyph | CellAxes


def shape(lines: Iterable[ArrayLike], at: ArrayLike = (0, 0), **style: Any) -> Polylines:
    return Polylines([points(line) for line in lines], points(at), **style)


def strokes(
    lines: Iterable[ArrayLike], colour: str, width: float, at: ArrayLike = (0, 0), role: str = "lines"
) -> Polylines:
    return shape(lines, at, stroke=colour, width=width, closed=False, role=role)


def text(
    words: str,
    at: ArrayLike,
    size: float = TEXT_SIZE,
    *,
    colour: str = INK,
    face: Face = "roman",
    anchor: Anchor = "middle",
    role: str = "words",
) -> Text:
    """Text that is centred vertically on `at`."""
    on_baseline = Text(printable(words), points(at), size, colour, face, anchor, role)
    return on_baseline.placed(1, np.array((0, on_baseline.drop)))


def circle(radius: float, corners: int = 20) -> Points:
    angles = np.arange(corners) * 2 * np.pi / corners
    return radius * np.column_stack((np.cos(angles), np.sin(angles)))


@dataclass(frozen=True, eq=False)
class Scene:
    """A figure as a list of marks, from the bottom up, between (0, 0) and (width, height)."""

    marks: Sequence[Mark]
    width: float
    height: float

    def placed(self, x: float, y: float, scale: float = 1.0) -> list[Mark]:
        return [mark.placed(scale, np.array((x, y))) for mark in self.marks]

    def plain_marks(self) -> Iterator[PlainMark]:
        """The marks as lines, text and images, which is all that most formats need to know."""
        for mark in self.marks:
            if isinstance(mark, Glyph):
                yield from mark.stamped()
            elif not isinstance(mark, CellAxes):
                yield mark

    def scaled(self, scale: float) -> "Scene":
        return Scene(self.placed(0, 0, scale), self.width * scale, self.height * scale)

    def centred(self, width: float) -> "Scene":
        """The scene at exactly this width: with margins if it is narrower, and shrunk if it is wider."""
        if self.width > width:
            return self.scaled(width / self.width)
        return Scene(self.placed((width - self.width) / 2, 0), width, self.height)


def scene_of(marks: Iterable[Mark]) -> Scene:
    """The scene that just holds these marks, less those that draw nothing."""
    kept = [mark for mark in marks if _draws(mark)]
    box = bounds_around(
        points([mark.bounds() for mark in kept if not isinstance(mark, CellAxes)] or [0, 0])
    ).grown(_MARGIN)
    return Scene([mark.placed(1, -np.array(box[:2])) for mark in kept], box.width, box.height)


def _draws(mark: Mark) -> bool:
    if isinstance(mark, Raster | CellAxes):
        return True
    if isinstance(mark, Polylines):
        return len(mark.at) > 0 and bool(mark.lines) and bool(mark.fill or mark.stroke)
    return len(mark.at) > 0 and (isinstance(mark, Glyph) or bool(mark.text.strip()))


def beside(scenes: Sequence[Scene], gap: float = 10.0, align: float = 0.0) -> Scene:
    """Scenes from left to right. `align` is 0 for level tops, 0.5 for middles and 1 for bottoms."""
    height = max(scene.height for scene in scenes)
    marks, x = [], 0.0
    for scene in scenes:
        marks += scene.placed(x, align * (height - scene.height))
        x += scene.width + gap
    return Scene(marks, x - gap, height)


def stacked(scenes: Sequence[Scene], gap: float = 4.0) -> Scene:
    """Scenes from top to bottom, centred."""
    width = max(scene.width for scene in scenes)
    marks, y = [], 0.0
    for scene in scenes:
        marks += scene.placed((width - scene.width) / 2, y)
        y += scene.height + gap
    return Scene(marks, width, y - gap)


def flowed(
    scenes: Sequence[Scene], width: float, gap: float = 10.0, leading: float = 8.0, align: float = 0.0
) -> Scene:
    """Scenes in rows no wider than `width`, like words."""
    return stacked([beside(row, gap, align) for row in in_rows(scenes, width, gap)], leading)


def in_rows(scenes: Sequence[Scene], width: float, gap: float) -> list[list[Scene]]:
    return _in_lines(scenes, attrgetter("width"), width, gap)


def in_columns(scenes: Sequence[Scene], height: float, gap: float) -> list[list[Scene]]:
    return _in_lines(scenes, attrgetter("height"), height, gap)


def _in_lines(
    scenes: Sequence[Scene], size: Callable[[Scene], float], room: float, gap: float
) -> list[list[Scene]]:
    lines: list[list[Scene]] = [[]]
    for scene in scenes:
        if lines[-1] and sum(size(one) + gap for one in lines[-1]) + size(scene) > room + _EXACT:
            lines.append([])
        lines[-1].append(scene)
    return lines


def paragraph(words: str, width: float, size: float = TEXT_SIZE, anchor: Anchor = "middle") -> Scene:
    """Lines of text, centred unless another anchor is given."""
    lines: list[str] = []
    for word in words.split(" "):
        if lines and size * text_width(f"{lines[-1]} {word}", "roman") <= width - 2 * _MARGIN:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return scene_of(text(line, (0, 1.2 * size * row), size, anchor=anchor) for row, line in enumerate(lines))


def fitted(build: Callable[[float], Scene], width: float, unit: float) -> Scene:
    """What `build` gives for the greatest unit, up to this one, at which it fits a width.

    Text keeps its size while cells shrink, so the width is not proportional to the unit.
    """
    scene = build(unit)
    for _ in range(6):
        if scene.width <= width:
            break
        unit *= 0.99 * width / scene.width
        scene = build(unit)
    return scene.centred(min(width, scene.width))
