"""The entries of the key beneath a picture."""

from collections.abc import Sequence

from minesmith.figures.scene.scene import (
    INK,
    TEXT_SIZE,
    Bounds,
    Mark,
    Scene,
    flowed,
    points,
    scene_of,
    shape,
    stacked,
    text,
)
from minesmith.figures.scene.theme import along

# The size of a sample, which is drawn about the origin.
SAMPLE = 9.0
_BAR = 72.0
_BAR_STEPS = 24
SIZE = TEXT_SIZE - 0.5


def entry(sample: Sequence[Mark], caption: str) -> Scene:
    return scene_of([*sample, text(caption, (SAMPLE / 2 + 3, 0), SIZE, anchor="start", role="key")])


def words(caption: str) -> Scene:
    return scene_of([text(caption, (0, 0), SIZE, role="key")])


def titled(scene: Scene, caption: str) -> Scene:
    """A picture above its caption."""
    return stacked([scene, words(caption)], 0)


def paragraphs(groups: Sequence[Sequence[Scene]], width: float) -> list[Scene]:
    """Each group of entries in rows of its own. An entry that is too wide is shrunk."""
    return [
        flowed([one.centred(min(width, one.width)) for one in group], width, 8, 0, 0.5)
        for group in groups
        if group
    ]


def swatch(colour: str, edge: str = INK, width: float = 0.3) -> Mark:
    return shape(
        [Bounds(0, 0, 0, 0).grown(SAMPLE / 2).corners()], fill=colour, stroke=edge, width=width, role="sample"
    )


def scale(colours: Sequence[str], title: str, low: str, high: str) -> Scene:
    step, half = _BAR / _BAR_STEPS, SAMPLE / 2
    marks: list[Mark] = [
        shape(
            [Bounds(index * step, -half, _BAR, half).corners()], fill=along(colours, index / (_BAR_STEPS - 1))
        )
        for index in range(_BAR_STEPS)
    ]
    marks.append(shape([Bounds(0, -half, _BAR, half).corners()], stroke=INK, width=0.3))
    marks.append(text(f"{title}: {low}", points((-3, 0)), SIZE, anchor="end"))
    marks.append(text(high, (_BAR + 3, 0), SIZE, anchor="start"))
    return scene_of(marks)
