"""A figure as marks on a sheet, and the ways of setting several together. Lengths are points."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from minesmith.figures.scene.fonts import text_width
from minesmith.figures.scene.marks import TEXT_SIZE, Anchor, Mark, bounds_around, text

MARGIN = 2.0
_ROUNDING = 1e-6
_FITTING_TRIES = 6


@dataclass(frozen=True, eq=False)
class Scene:
    """A list of marks, from the bottom up, between (0, 0) and (width, height)."""

    marks: Sequence[Mark]
    width: float
    height: float

    def placed(self, x: float, y: float, scale: float = 1.0) -> Sequence[Mark]:
        if (x, y, scale) == (0, 0, 1):
            return self.marks
        return [mark.placed((x, y), scale) for mark in self.marks]

    def scaled(self, scale: float) -> "Scene":
        return Scene(self.placed(0, 0, scale), self.width * scale, self.height * scale)

    def centred(self, width: float) -> "Scene":
        """The scene at exactly this width: with margins if it is narrower, and shrunk if it is wider."""
        if self.width > width:
            return self.scaled(width / self.width)
        return Scene(self.placed((width - self.width) / 2, 0), width, self.height)

    def within(self, width: float) -> "Scene":
        return self.centred(min(width, self.width))


def scene_of(marks: Iterable[Mark]) -> Scene:
    """The scene that just holds these marks, less those that are stamped nowhere."""
    kept = [mark for mark in marks if len(mark.at)]
    box = bounds_around([mark.bounds() for mark in kept]).grown(MARGIN)
    return Scene([mark.placed((-box.left, -box.top)) for mark in kept], box.width, box.height)


def beside(scenes: Sequence[Scene], gap: float = 10.0, align: float = 0.0) -> Scene:
    """Scenes from left to right. `align` is 0 for level tops, 0.5 for middles and 1 for bottoms."""
    height = max(scene.height for scene in scenes)
    marks: list[Mark] = []
    x = 0.0
    for scene in scenes:
        marks += scene.placed(x, align * (height - scene.height))
        x += scene.width + gap
    return Scene(marks, x - gap, height)


def stacked(scenes: Sequence[Scene], gap: float = 4.0) -> Scene:
    """Scenes from top to bottom, centred."""
    width = max(scene.width for scene in scenes)
    marks: list[Mark] = []
    y = 0.0
    for scene in scenes:
        marks += scene.placed((width - scene.width) / 2, y)
        y += scene.height + gap
    return Scene(marks, width, y - gap)


def in_lines(
    scenes: Sequence[Scene], side: Literal["width", "height"], room: float, gap: float
) -> list[list[Scene]]:
    """Scenes in order, broken into rows that have room for their widths, or columns for their heights."""
    lines: list[list[Scene]] = []
    left = 0.0
    for scene in scenes:
        if not lines or getattr(scene, side) > left + _ROUNDING:
            lines.append([])
            left = room
        lines[-1].append(scene)
        left -= getattr(scene, side) + gap
    return lines


def flowed(
    scenes: Sequence[Scene], width: float, gap: float = 10.0, leading: float = 8.0, align: float = 0.0
) -> Scene:
    """Scenes in rows no wider than `width`, like words."""
    return stacked([beside(row, gap, align) for row in in_lines(scenes, "width", width, gap)], leading)


def paragraph(words: str, width: float, size: float = TEXT_SIZE, anchor: Anchor = "middle") -> Scene:
    lines: list[str] = []
    for word in words.split(" "):
        if lines and size * text_width(f"{lines[-1]} {word}", "roman") <= width - 2 * MARGIN:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return scene_of(text(line, (0, 1.2 * size * row), size, anchor=anchor) for row, line in enumerate(lines))


def fitted(build: Callable[[float], Scene], width: float, unit: float) -> Scene:
    """What `build` gives for the greatest unit, up to this one, at which it fits a width.

    Text keeps its size while cells shrink, so the width is not proportional to the unit.
    """
    scene = build(unit)
    for _ in range(_FITTING_TRIES):
        if scene.width > width:
            unit *= 0.99 * width / scene.width
            scene = build(unit)
    return scene.within(width)
