"""Names beside their cells, each where it hides least and meets no other."""

from collections.abc import Iterator, Sequence

import numpy as np

from minesmith.figures.geometry import centres, extent, outline, pitch
from minesmith.figures.painting import Callout, Painting
from minesmith.figures.scene import PAPER, TEXT_SIZE, Box, Mark, Points, circle, points, shape, strokes, text

_LONGEST_NAME = 40
_MOST_CALLOUTS = 400
_HEIGHT = 1.25 * TEXT_SIZE
# Costs are in points of line. One cell that is hidden costs as much as this many cells of line.
_HIDING = 14.0
_CROSSING = 60.0


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 10]}…{name[-9:]}"


def callout_marks(
    painting: Painting, unit: float, taken: Sequence[Box], *, numbers: bool
) -> tuple[list[Mark], list[Mark]]:
    """The lines, which go beneath the cells' text, and the names.

    Names that find no room are left out. `numbers` says whether open cells have anything to hide.
    """
    view = painting.plate.view
    ground = _Ground(painting, unit, numbers)
    callouts = [callout for callout in painting.callouts if view.holds(*callout.cell)]
    boxes, leaders = list(taken), points([])
    lines: list[Mark] = []
    labels: list[Mark] = []
    for callout in callouts[:: -(-len(callouts) // _MOST_CALLOUTS) or 1]:
        target = unit * centres(painting.plate.board.grid, [callout.cell])[0]
        words = text(shortened(callout.words), (0, 0), face="italic")
        half = np.array((max(words.width + 5, _HEIGHT), _HEIGHT)) / 2
        middle = _best_place(target, half, ground, boxes, leaders)
        if middle is None:
            continue
        boxes.append(Box(*(middle - half), *(middle + half)))
        # From a corner, a line runs between the numbers and not through them.
        corners = target + unit * outline(painting.plate.board.grid, callout.cell)
        start = corners[np.hypot(*(corners - middle).T).argmin()]
        end = np.clip(start, middle - half + 1, middle + half - 1)
        leaders = np.vstack((leaders, np.linspace(start, end, 2 + int(np.hypot(*(end - start)) / 3))))
        lines += _leader(callout, start, end, unit)
        labels += [
            shape([_pill(half)], middle, fill=PAPER, stroke=callout.colour, width=0.7),
            words.placed(1, middle),
        ]
    return lines, labels


def _leader(callout: Callout, start: Points, end: Points, unit: float) -> list[Mark]:
    dot = [shape([circle(1.1, 10)], start, fill=callout.colour)] if unit < 3 else []
    return [strokes([(start, end)], PAPER, 1.2), strokes([(start, end)], callout.colour, 0.7), *dot]


def _pill(half: Points) -> Points:
    arc = circle(2.5, 16)
    quarters = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    return np.vstack(
        [
            arc[np.arange(4 * turn, 4 * turn + 5) % 16] + (half - 2.5) * signs
            for turn, signs in enumerate(quarters)
        ]
    )


class _Ground:
    """The picture beneath the names."""

    def __init__(self, painting: Painting, unit: float, numbers: bool) -> None:
        plate = painting.plate
        self.unit = unit
        self.frame = Box(*(unit * edge for edge in extent(plate.board.grid, plate.view)))
        stride = max(1, int(1 / unit))
        self._step = unit * stride * pitch(plate.board.grid)
        self._origin = unit * centres(plate.board.grid, [plate.view[:2]])[0] - self._step / 2
        cells = plate.board.cells[plate.view.slices][::stride, ::stride]
        busy = 3 * (painting.fills[::stride, ::stride] > 0) + numbers * (cells > 0)
        self._sums = np.pad(busy.cumsum(axis=0, dtype=np.int32).cumsum(axis=1), ((1, 0), (1, 0)))

    def hidden(self, low: Points, high: Points) -> Points:
        """How much each box hides, counted in cells of at least the size of a name."""
        limits = np.array(self._sums.shape[::-1]) - 1
        left, top = np.floor((low - self._origin) / self._step + 0.15).clip(0, limits).astype(int).T
        right, bottom = np.ceil((high - self._origin) / self._step - 0.15).clip(0, limits).astype(int).T
        sums = self._sums
        cells = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return cells * min(1.0, self._step.prod() / _HEIGHT**2)


def _best_place(
    target: Points, half: Points, ground: _Ground, boxes: Sequence[Box], leaders: Points
) -> Points | None:
    middles = np.vstack(list(_places(target, half, ground)))
    low, high = middles - half, middles + half
    ends = np.clip(target, low, high)
    costs = np.hypot(*(ends - target).T) + _HIDING * max(ground.unit, _HEIGHT) * ground.hidden(low, high)
    others = np.array(boxes).reshape(-1, 4)
    meets = (low[:, None] < others[:, 2:] + 1) & (high[:, None] > others[:, :2] - 1)
    costs[meets.all(axis=2).any(axis=1)] = np.inf
    near = leaders[((leaders > low.min(axis=0)) & (leaders < high.max(axis=0))).all(axis=1)][-2000:]
    costs += _CROSSING * ((low[:, None] < near) & (high[:, None] > near)).all(axis=2).any(axis=1)
    for share in np.linspace(0.1, 0.9, 9):
        on_line = (target + share * (ends - target))[:, None]
        costs += _CROSSING * ((on_line > others[:, :2]) & (on_line < others[:, 2:])).all(axis=2).any(axis=1)
    return middles[costs.argmin()] if np.isfinite(costs.min()) else None


def _places(target: Points, half: Points, ground: _Ground) -> Iterator[Points]:
    """Rings about the target, then the margins on all four sides."""
    directions = circle(1, 16)
    reach = np.abs(directions / half).max(axis=1, keepdims=True)
    for ring in range(6):
        yield (
            target
            + directions / reach
            + directions * (0.8 * ground.unit + 3 + ring * max(ground.unit, 6) / 2)
        )
    slides = np.array(sorted(range(-6, 7), key=abs))
    frame = ground.frame.grown(3)
    for axis in (0, 1):
        for edge in (frame[axis] - half[axis], frame[axis + 2] + half[axis]):
            margin = np.empty((len(slides), 2))
            margin[:, axis] = edge
            margin[:, 1 - axis] = target[1 - axis] + slides * (half[1 - axis] + 0.6)
            yield margin
