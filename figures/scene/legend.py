"""The entries of the key beneath a picture."""

from collections.abc import Sequence

from minesmith.figures.scene.marks import INK, ORIGIN, Bounds, Mark, shape, square, text
from minesmith.figures.scene.scene import Scene, flowed, paragraph, scene_of, stacked
from minesmith.figures.scene.theme import along

SIZE = 8.0
_SAMPLE = 9.0
_BAR = Bounds(0, -_SAMPLE / 2, 72, _SAMPLE / 2)
_BAR_STEPS = 24
_COLUMN = 232.0


def entry(sample: Sequence[Mark], caption: str) -> Scene:
    """A sample, which is drawn as for a cell of size 1, and its meaning."""
    meaning = text(caption, (_SAMPLE / 2 + 3, 0), SIZE, anchor="start", role="key")
    return scene_of([*(mark.placed(ORIGIN, _SAMPLE) for mark in sample), meaning])


def swatch(colour: str, edge: str = INK, width: float = 1 / 30) -> Mark:
    return shape(square(1), ORIGIN, colour, edge, width, "sample")


def words(caption: str, width: float = _COLUMN) -> Scene:
    return paragraph(caption, width, SIZE)


def titled(scene: Scene, caption: str) -> Scene:
    """A picture above its caption."""
    return stacked([scene, words(caption)], 0)


def paragraphs(groups: Sequence[Sequence[Scene]], width: float) -> list[Scene]:
    """Each group of entries in rows of its own. An entry that is too wide is shrunk."""
    return [flowed([one.within(width) for one in group], width, 8, 0, 0.5) for group in groups if group]


def scale(colours: Sequence[str], title: str, low: str, high: str) -> Scene:
    marks: list[Mark] = []
    for step in range(_BAR_STEPS):
        rest = _BAR._replace(left=_BAR.width * step / _BAR_STEPS)
        marks.append(shape(rest.corners(), fill=along(colours, step / (_BAR_STEPS - 1))))
    marks.append(shape(_BAR.corners(), stroke=INK, width=0.3))
    marks.append(text(f"{title}: {low}", (-3, 0), SIZE, anchor="end"))
    marks.append(text(high, (_BAR.right + 3, 0), SIZE, anchor="start"))
    return scene_of(marks)
