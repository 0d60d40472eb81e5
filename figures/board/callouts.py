"""Placing callouts: names beside their cells, each where it hides least and meets no other."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from minesmith.figures.board.geometry import Ints, centres, extent, outline
from minesmith.figures.board.layers import Callout, Layers
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene.scene import (
    INK,
    PAPER,
    TEXT_SIZE,
    Bounds,
    Mark,
    Points,
    Text,
    circle,
    points,
    shape,
    strokes,
    text,
)
from minesmith.grids.rule import COVERED, Mask

_LONGEST_NAME = 40
# The most names on a picture with numbers, and on one without.
_MOST_NAMES = {True: 200, False: 48}
# More names than this are set smaller, and may be left out where they would crowd the picture.
_FEW = 16
_SMALL_SIZE = 6.5
_LEGIBLE = 9.0
# Costs are in points of line: for a square point of ink hidden, a point of line through ink, and a meeting.
_HIDING = 12.0
_STRIKING = 4.0
_CROSSING = 150.0
_DEAREST = 190.0
_SLIDES = np.array(sorted(np.arange(-12, 13) / 2, key=abs))


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 10]}…{name[-9:]}"


class PlacedCallouts(NamedTuple):
    """The marks of the callouts that found room. Lines go beneath the cells' text, and names above it."""

    lines: list[Mark]
    names: list[Mark]
    left_out: int


def place_callouts(
    layers: Layers,
    callouts: Sequence[Callout],
    unit: float,
    width: float,
    taken: Sequence[Bounds],
    numbers: bool,
) -> PlacedCallouts:
    """Place callouts greedily, by priority, clear of the boxes already `taken` and within the width.

    Those that find no room are counted. `numbers` says whether cells have text in them.
    """
    grid, window = layers.view.board.grid, layers.view.window
    legible = numbers and unit >= _LEGIBLE
    wanted = [one for one in callouts if window.holds(*one.cell) and not (legible and one.in_cell)]
    wanted.sort(key=lambda one: one.priority)
    # Names of one priority stay or go together: a few inputs out of hundreds would only puzzle.
    most = _MOST_NAMES[numbers]
    callouts = [one for one in wanted if len(wanted) <= most or one.priority < wanted[most].priority]
    if not callouts:
        return PlacedCallouts([], [], len(wanted))
    size, dearest = (TEXT_SIZE, np.inf) if len(callouts) <= _FEW else (_SMALL_SIZE, _DEAREST)
    ink = _InkMap(layers, unit, numbers, taken, width)
    lines: list[Mark] = []
    names: list[Mark] = []
    dots: list[Mark] = []
    for callout in callouts:
        words = _words(callout, size, numbers)
        half = np.array((max(words.width + 0.6 * words.size, 1.25 * words.size), 1.25 * words.size)) / 2
        corners = callout.corners
        if corners is None:
            corners = centres(grid, [callout.cell]) + outline(grid, callout.cell)
        if place := ink.take_place(unit * corners, half, dearest, may_hide=callout.corners is None):
            middle, start, end = place
            lines += _leader(start, end, callout.colour, numbers)
            if callout.corners is not None:
                dots.append(shape([circle(1.1, 10)], start, fill=callout.colour, role="leader dot"))
            names.append(
                shape(
                    [_pill(half)],
                    middle,
                    fill=PAPER,
                    stroke=callout.colour,
                    width=0.08 * words.size,
                    role="callout",
                )
            )
            names.append(words.placed(1, middle))
    return PlacedCallouts(lines, [*dots, *names], len(wanted) - len(names) // 2)


def _words(callout: Callout, size: float, numbers: bool) -> Text:
    if callout.corners is not None:
        return text(shortened(callout.words), (0, 0), _SMALL_SIZE, colour=callout.colour, role="gadget name")
    return text(
        shortened(callout.words) + callout.gloss * numbers + callout.value,
        (0, 0),
        size,
        face="italic",
        role="callout name",
    )


def _leader(start: Points, end: Points, colour: str, numbers: bool) -> list[Mark]:
    """The line from a cell to its name."""
    if numbers:
        return [
            strokes([(start, end)], PAPER, 1.1, role="leader edge"),
            strokes([(start, end)], colour, 0.6, role="leader"),
        ]
    # Among bare wires, a coloured line would pass for one more.
    return [
        strokes([(start, end)], INK, 0.3, role="leader"),
        shape([circle(1.2, 10)], start, fill=colour, stroke=INK, width=0.3),
    ]


def _pill(half: Points) -> Points:
    """A rounded box with this half width and half height."""
    arc = circle(2.5, 16)
    quarters = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    return np.vstack(
        [
            arc[np.arange(4 * turn, 4 * turn + 5) % 16] + (half - 2.5) * signs
            for turn, signs in enumerate(quarters)
        ]
    )


class _InkMap:
    """A coarse map of a picture's ink, with the names and lines that have been placed on it."""

    def __init__(
        self, layers: Layers, unit: float, numbers: bool, taken: Sequence[Bounds], width: float
    ) -> None:
        view = layers.view
        self._unit = unit
        self._frame = Bounds(*(unit * edge for edge in extent(view.board.grid, view.window)))
        self._middle, self._reach = (self._frame.left + self._frame.right) / 2, width / 2 - 2.5
        self._boxes = np.array(taken).reshape(-1, 4)
        self._lines = points([])
        self._step = max(unit / 5, 1.0)
        # A border of blank squares stands for the margins.
        self._origin = np.array(self._frame[:2]) - self._step
        self._ink = np.zeros(
            (int(self._frame.height / self._step) + 4, int(self._frame.width / self._step) + 4)
        )
        stride = max(1, int(self._step / unit))
        closed = (view.board.cells[view.window.slices] >= COVERED) & ~view.in_background
        for cell in layers.rings:
            if view.window.holds(*cell):
                closed[view.window.local(cell)[::-1]] = True
        for axis in (0, 1):
            closed = np.logical_or.reduceat(closed, np.arange(0, closed.shape[axis], stride), axis)
        self._paint(view, closed, stride, 0.45)
        self._closed_sums = _running_sums(self._ink)
        if numbers:
            self._paint(view, (view.board.cells[view.window.slices] > 0) & ~view.in_background, 1, 0.28)
        for gadget in layers.outlines() if numbers else ():
            self._ink[self._squares(unit * np.linspace(gadget.edges[:, 0], gadget.edges[:, 1], 6))] = 1
        self._sums = _running_sums(self._ink)

    def _paint(self, view: BoardView, blocks: Mask, stride: int, reach: float) -> None:
        """Ink some blocks of `stride` by `stride` cells, so far about their centres."""
        at = self._unit * centres(view.board.grid, np.argwhere(blocks)[:, ::-1] * stride + view.window[:2])
        for offset in product(np.linspace(-reach, reach, 6 if self._unit > 2 else 1), repeat=2):
            self._ink[self._squares(at + self._unit * np.array(offset))] = 1

    def _squares(self, places: Points) -> tuple[Ints, Ints]:
        squares = (
            ((places - self._origin) // self._step).clip(0, np.array(self._ink.shape[::-1]) - 1).astype(int)
        )
        return squares[..., 1], squares[..., 0]

    def take_place(
        self, corners: Points, half: Points, dearest: float, *, may_hide: bool
    ) -> tuple[Points, Points, Points] | None:
        """The middle of a name for the cell with these corners, and the two ends of its line.

        A name never hides a flag, a covered cell or a ring, and hides numbers only if it `may_hide`.
        """
        middles = np.vstack(list(self._places(corners.mean(axis=0), half, np.ptp(corners, axis=0) / 2)))
        slack = max(0.0, self._reach - half[0])
        middles[:, 0] = middles[:, 0].clip(self._middle - slack, self._middle + slack)
        low, high = middles - half, middles + half
        # From a corner, a line can run between the numbers.
        starts = corners[np.linalg.norm(corners - middles[:, None], axis=2).argmin(axis=1)]
        ends = np.clip(starts, low + 1, high - 1)
        lengths = np.linalg.norm(ends - starts, axis=1)
        along = starts[:, None] + (ends - starts)[:, None] * np.linspace(0.02, 0.98, 48)[:, None]
        costs = lengths * (1 + _STRIKING * self._ink[self._squares(along)].mean(axis=1))
        costs += _HIDING * self._hidden(self._sums, low, high)
        costs[self._hidden(self._closed_sums if may_hide else self._sums, low, high) > 0] = np.inf
        costs += _CROSSING * _within(self._lines[-4000:], low[:, None], high[:, None]).any(axis=1)
        on_names = _within(along[:, ::3, None], self._boxes[:, :2], self._boxes[:, 2:])
        costs += _CROSSING * on_names.any(axis=(1, 2))
        costs[
            _within(middles[:, None], self._boxes[:, :2] - half - 1, self._boxes[:, 2:] + half + 1).any(
                axis=1
            )
        ] = np.inf
        best = int(costs.argmin())
        if costs[best] >= dearest:
            return None
        self._boxes = np.vstack((self._boxes, (*low[best], *high[best])))
        self._lines = np.vstack(
            (self._lines, np.linspace(starts[best], ends[best], 2 + int(lengths[best] / 6)))
        )
        return middles[best], starts[best], ends[best]

    def _hidden(self, sums: Points, low: Points, high: Points) -> Points:
        """The inked area under each box."""
        (top, left), (bottom, right) = self._squares(low), self._squares(high)
        squares = (
            sums[bottom + 1, right + 1] - sums[top, right + 1] - sums[bottom + 1, left] + sums[top, left]
        )
        return squares * self._step**2

    def _places(self, target: Points, half: Points, spread: Points) -> Iterator[Points]:
        """Candidates for a name's middle: rings about the target, then the margins on all four sides."""
        directions = circle(1, 24)
        reach = np.abs(directions / (half + spread)).max(axis=1, keepdims=True)
        for ring in range(7):
            yield (
                target
                + directions / reach
                + directions * (0.2 * self._unit + 3 + ring * max(self._unit, 8) / 2)
            )
        frame = self._frame.grown(3)
        for axis in (0, 1):
            depths = half[axis] + np.arange(1 + 2 * axis) * (2 * half[axis] + 1.5)
            for edge in (*(frame[axis] - depths), *(frame[axis + 2] + depths)):
                margin = np.empty((len(_SLIDES), 2))
                margin[:, axis] = edge
                margin[:, 1 - axis] = target[1 - axis] + _SLIDES * (half[1 - axis] + 0.6)
                yield margin


def _running_sums(ink: Points) -> Points:
    return np.pad(ink.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))


def _within(places: Points, low: Points, high: Points) -> Any:
    return ((places > low) & (places < high)).all(axis=-1)
