"""The entries of the key beneath a picture."""

from collections.abc import Sequence

from minesmith.figures.scene.scene import INK, TEXT_SIZE, Bounds, Mark, Scene, points, scene_of, shape, text
from minesmith.figures.scene.theme import along

# The size of a sample, which is drawn about the origin.
SAMPLE = 9.0
_BAR = 72.0
_BAR_STEPS = 24
_SIZE = TEXT_SIZE - 0.5


def entry(sample: Sequence[Mark], words: str) -> Scene:
    # The invisible frame gives all entries one height.
    frame = shape([Bounds(0, 0, 0, 0).grown(SAMPLE / 2 + 0.5).corners()])
    return scene_of([frame, *sample, text(words, (SAMPLE / 2 + 3, 0), _SIZE, anchor="start")])


def swatch(colour: str, edge: str = INK, width: float = 0.3) -> Mark:
    return shape([Bounds(0, 0, 0, 0).grown(SAMPLE / 2).corners()], fill=colour, stroke=edge, width=width)


def scale(colours: Sequence[str], title: str, low: str, high: str) -> Scene:
    step, half = _BAR / _BAR_STEPS, SAMPLE / 2
    marks: list[Mark] = [
        shape(
            [Bounds(index * step, -half, _BAR, half).corners()], fill=along(colours, index / (_BAR_STEPS - 1))
        )
        for index in range(_BAR_STEPS)
    ]
    marks.append(shape([Bounds(0, -half, _BAR, half).corners()], stroke=INK, width=0.3))
    marks.append(text(f"{title}: {low}", points((-3, 0)), _SIZE, anchor="end"))
    marks.append(text(high, (_BAR + 3, 0), _SIZE, anchor="start"))
    return scene_of(marks)
