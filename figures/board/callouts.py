"""Placing callouts: names beside their cells, each where it hides least and meets no other."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from minesmith.figures.board.geometry import Ints, centres, extent
from minesmith.figures.board.layers import Callout, Layers
from minesmith.figures.scene.marks import (
    INK,
    PAPER,
    TEXT_SIZE,
    Mark,
    Points,
    Text,
    circle,
    points,
    shape,
    strokes,
    text,
)
from minesmith.figures.scene.names import shortened
from minesmith.grids.rule import COVERED, Mask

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
# Of more cells than this, a sample shows where the ink is.
_MOST_INKED = 300_000
_DIRECTIONS = circle(1, 24)
_SLIDES = np.array(sorted(np.arange(-12, 13) / 2, key=abs))
_ROUNDING = 2.5
_ARC = circle(_ROUNDING, 32)[1::2]


def placed_callouts(
    layers: Layers, unit: float, width: float, margins: Sequence[Mark], numbers: bool
) -> tuple[list[Mark], list[Mark], int]:
    """The lines of the callouts, their names, and how many found no room.

    They are placed greedily, by priority, clear of the marks in the margins and within the width.
    `numbers` says whether cells have text in them.
    """
    legible = numbers and unit >= _LEGIBLE
    offered = [*layers.callouts, *(layers.gadgets() if unit >= 1 else ())]
    wanted = [one for one in offered if layers.view.window.holds(*one.cell) and not (legible and one.in_cell)]
    wanted.sort(key=lambda one: one.priority)
    # Names of one priority stay or go together: a few inputs out of hundreds would only puzzle.
    most = _MOST_NAMES[numbers]
    callouts = [one for one in wanted if len(wanted) <= most or one.priority < wanted[most].priority]
    if not callouts:
        return [], [], len(wanted)
    size, dearest = (TEXT_SIZE, np.inf) if len(callouts) <= _FEW else (_SMALL_SIZE, _DEAREST)
    ink = _InkMap(layers, unit, width, margins, numbers)
    lines: list[Mark] = []
    dots: list[Mark] = []
    names: list[Mark] = []
    for callout in callouts:
        words = _words(callout, size, numbers)
        half = np.array((max(words.width + 0.6 * words.size, 1.25 * words.size), 1.25 * words.size)) / 2
        if place := ink.take_place(callout, half, dearest):
            middle, start, end = place
            lines += _leader(start, end, callout.colour, numbers)
            if callout.edges is not None:
                dots.append(shape(circle(1.1, 10), start, callout.colour, role="leader dot"))
            box = _ARC + np.sign(_ARC) * (half - _ROUNDING)
            names += (
                shape(box, middle, PAPER, callout.colour, 0.08 * words.size, "callout"),
                words.placed(middle),
            )
    return lines, [*dots, *names], len(wanted) - len(names) // 2


def _words(callout: Callout, size: float, numbers: bool) -> Text:
    words = shortened(callout.words) + callout.gloss * numbers + callout.value
    if callout.edges is None:
        return text(words, size=size, face="italic", role="callout name")
    return text(words, size=_SMALL_SIZE, colour=callout.colour, role="gadget name")


def _leader(start: Points, end: Points, colour: str, numbers: bool) -> Iterator[Mark]:
    """The line from a cell to its name."""
    if numbers:
        yield strokes([(start, end)], PAPER, 1.1, role="leader edge")
        yield strokes([(start, end)], colour, 0.6, role="leader")
    else:
        # Among bare wires, a coloured line would pass for one more.
        yield strokes([(start, end)], INK, 0.3, role="leader")
        yield shape(circle(1.2, 10), start, colour, INK, 0.3)


class _InkMap:
    """A coarse map of a picture's ink, with the names and lines that have been placed on it."""

    def __init__(
        self, layers: Layers, unit: float, width: float, margins: Sequence[Mark], numbers: bool
    ) -> None:
        self._view = view = layers.view
        self._unit = unit
        self._width = width
        self._frame = extent(view.board.grid, view.window).scaled(unit)
        self._boxes = np.array([mark.bounds() for mark in margins if len(mark.at)]).reshape(-1, 4)
        self._lines = points([])
        self._step = max(unit / 5, 1.0)
        # A border of blank squares stands for the margins.
        self._ink = np.zeros([int(side / self._step) + 4 for side in (self._frame.height, self._frame.width)])
        closed = (view.states >= COVERED) & ~view.in_background
        for cell in layers.rings:
            if view.window.holds(*cell):
                closed[view.window.local(cell)[::-1]] = True
        self._closed_sums = self._painted(closed, 0.45)
        self._sums = self._closed_sums
        if numbers:
            for edges in (one.edges for one in layers.gadgets() if one.edges is not None):
                self._ink[self._squares(unit * np.linspace(edges[:, 0], edges[:, 1], 6))] = 1
            self._sums = self._painted((view.states > 0) & ~view.in_background, 0.28)

    def _painted(self, chosen: Mask, reach: float) -> Points:
        """Ink some cells so far about their centres, and give the running sums of all the ink."""
        flat = np.flatnonzero(chosen)
        ys, xs = np.divmod(flat[:: len(flat) // _MOST_INKED + 1], chosen.shape[1])
        at = centres(self._view.board.grid, np.column_stack((xs, ys)) + self._view.window.corner)
        for offset in product(np.linspace(-reach, reach, 6 if self._unit > 2 else 1), repeat=2):
            self._ink[self._squares(self._unit * (at + offset))] = 1
        return np.pad(self._ink.cumsum(axis=0).cumsum(axis=1), (1, 0))

    def _squares(self, places: Points) -> tuple[Ints, Ints]:
        xs, ys = np.moveaxis((places - self._frame[:2]) / self._step + 1, -1, 0).astype(int)
        return ys.clip(0, self._ink.shape[0] - 1), xs.clip(0, self._ink.shape[1] - 1)

    def take_place(
        self, callout: Callout, half: Points, dearest: float
    ) -> tuple[Points, Points, Points] | None:
        """The middle of a name of this half width and half height, and the two ends of its line.

        A name never hides a flag, a covered cell or a ring, and a gadget's name hides no number either.
        """
        if callout.edges is None:
            corners, sacred = (
                self._unit * points(self._view.board.grid.polygon(callout.cell)),
                self._closed_sums,
            )
        else:
            corners, sacred = self._unit * callout.edges[:, 0], self._sums
        middles = np.vstack(list(self._places(corners.mean(axis=0), half, np.ptp(corners, axis=0) / 2)))
        centre = (self._frame.left + self._frame.right) / 2
        slack = max(0.0, self._width / 2 - 2.5 - half[0])
        middles[:, 0] = middles[:, 0].clip(centre - slack, centre + slack)
        middles = middles[self._hidden(sacred, middles, half) == 0]
        middles = middles[
            ~_meet(middles, self._boxes[:, :2] - half - 1, self._boxes[:, 2:] + half + 1).any(1)
        ]
        # From a corner, a line can run between the numbers.
        starts = corners[np.linalg.norm(corners - middles[:, None], axis=2).argmin(axis=1)]
        ends = np.clip(starts, middles - half + 1, middles + half - 1)
        lengths = np.linalg.norm(ends - starts, axis=1)
        along = starts[:, None] + (ends - starts)[:, None] * np.linspace(0.02, 0.98, 48)[:, None]
        costs = lengths * (1 + _STRIKING * self._ink[self._squares(along)].mean(axis=1))
        costs += _HIDING * self._hidden(self._sums, middles, half)
        costs += _CROSSING * _meet(self._lines[-4000:], middles - half, middles + half).any(axis=0)
        costs += _CROSSING * _meet(along[:, ::3], self._boxes[:, :2], self._boxes[:, 2:]).any(axis=(1, 2))
        if costs.min(initial=np.inf) >= dearest:
            return None
        best = costs.argmin()
        self._boxes = np.vstack((self._boxes, (*middles[best] - half, *middles[best] + half)))
        self._lines = np.vstack(
            (self._lines, np.linspace(starts[best], ends[best], 2 + int(lengths[best] / 6)))
        )
        return middles[best], starts[best], ends[best]

    def _hidden(self, sums: Points, middles: Points, half: Points) -> Points:
        """The inked area under each box."""
        top, left = self._squares(middles - half)
        bottom, right = np.add(self._squares(middles + half), 1)
        return (sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]) * self._step**2

    def _places(self, target: Points, half: Points, spread: Points) -> Iterator[Points]:
        """Candidates for a name's middle: rings about the target, then the margins on all four sides."""
        touching = target + _DIRECTIONS / np.abs(_DIRECTIONS / (half + spread)).max(axis=1, keepdims=True)
        for ring in range(7):
            yield touching + _DIRECTIONS * (0.2 * self._unit + 3 + ring * max(self._unit, 8) / 2)
        frame = self._frame.grown(3)
        for axis in (0, 1):
            depths = half[axis] + np.arange(1 + 2 * axis) * (2 * half[axis] + 1.5)
            for edge in (*(frame[axis] - depths), *(frame[axis + 2] + depths)):
                margin = target + np.outer(_SLIDES, half + 0.6)
                margin[:, axis] = edge
                yield margin


def _meet(places: Points, low: Points, high: Points) -> Any:
    """Whether each place lies in each of the boxes with these corners, as [..., box]."""
    xs, ys = places[..., :1], places[..., 1:]
    return (xs > low[:, 0]) & (xs < high[:, 0]) & (ys > low[:, 1]) & (ys < high[:, 1])
