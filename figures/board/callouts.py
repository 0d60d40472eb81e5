"""Placing callouts: names beside their cells, each where it hides least and meets no other."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from minesmith.figures.board.geometry import Ints
from minesmith.figures.board.layers import Callout, Layers
from minesmith.figures.scene.marks import INK, PAPER, TEXT_SIZE, Mark, Points, circle, shape, strokes, text
from minesmith.figures.scene.names import shortened
from minesmith.grids.rule import COVERED

# The most names on a picture with numbers, and on one without.
_MOST_NAMES = {True: 200, False: 48}
# More names than this are set smaller, and may be left out where they would crowd the picture.
_FEW = 16
_SMALL_SIZE = 6.5
_LEGIBLE = 9.0
# What a square of the ink map may hold, and the costs of hiding a square point of it and of a point of
# line through it. Costs are in points of line.
_BLANK, _NUMBER, _LINE, _CLOSED, _NAME = range(5)
_HIDING = np.array((0, 12, 12, np.inf, np.inf))
_STRIKING = np.array((1, 5, 1, 5, 18))
_DEAREST = 190.0
# How far the map reaches beyond the cells, in points.
_MARGIN = 200
# Of more cells than this, a sample shows where the ink is.
_MOST_INKED = 300_000
# A name is tried in so many rings about its cell, half a cell apart.
_RINGS = 14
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
    offered = [*layers.callouts, *layers.outlined(unit)]
    wanted = [one for one in offered if one.cell in layers.view and not (legible and one.in_cell)]
    wanted.sort(key=lambda one: one.priority)
    # Names of one priority stay or go together: a few inputs out of hundreds would only puzzle.
    excess = wanted[_MOST_NAMES[numbers] :]
    callouts = [one for one in wanted if not excess or one.priority < excess[0].priority]
    if not callouts:
        return [], [], len(wanted)
    size, dearest = (TEXT_SIZE, np.inf) if len(callouts) <= _FEW else (_SMALL_SIZE, _DEAREST)
    ink = _InkMap(layers, unit, width, numbers)
    for mark in margins:
        ink.fill(mark.bounds().corners()[::2], _NAME)
    lines: list[Mark] = []
    names: list[Mark] = []
    left_out = len(wanted)
    for callout in callouts:
        words = shortened(callout.words) + callout.gloss * numbers + callout.value
        if callout.is_gadget:
            label = text(words, size=_SMALL_SIZE, colour=callout.colour, role="gadget name")
        else:
            label = text(words, size=size, face="italic", role="callout name")
        half = np.maximum((label.width + 0.6 * label.size, 0), 1.25 * label.size) / 2
        if place := ink.take_place(callout, half, dearest):
            middle, leader = place
            lines += _leader(leader, callout.colour, numbers)
            if callout.is_gadget:
                names.insert(0, shape(circle(1.1, 10), leader[0], callout.colour, role="leader dot"))
            box = _ARC + np.sign(_ARC) * (half - _ROUNDING)
            names.append(shape(box, middle, PAPER, callout.colour, 0.08 * label.size, "callout"))
            names.append(label.placed(middle))
            left_out -= 1
    return lines, names, left_out


def _leader(line: Points, colour: str, numbers: bool) -> Iterator[Mark]:
    """The line from a cell to its name."""
    if numbers:
        yield strokes([line], PAPER, 1.1, role="leader edge")
        yield strokes([line], colour, 0.6, role="leader")
    else:
        # Among bare wires, a coloured line would pass for one more.
        yield strokes([line], INK, 0.3, role="leader")
        yield shape(circle(1.2, 10), line[0], colour, INK, 0.3)


class _InkMap:
    """A coarse map of what stands where in a picture, to which names and their lines are added."""

    def __init__(self, layers: Layers, unit: float, width: float, numbers: bool) -> None:
        view = layers.view
        self._grid = view.board.grid
        self._unit = unit
        self._width = width
        self._frame = view.frame.scaled(unit)
        self._step = max(unit / 8, 1.0)
        self._sheet = self._frame.grown(_MARGIN)
        squares = self._sheet.scaled(1 / self._step)
        self._ink = np.zeros((int(squares.width), int(squares.height)), np.uint8)
        if numbers:
            self._stamp(view.centres((view.states > 0) & ~view.in_background), 0.28, _NUMBER)
            for gadget in layers.outlined(unit):
                border = np.linspace(gadget.edges[:, 0], gadget.edges[:, 1], 9)
                self._ink[self._squares(unit * border)] = _NUMBER
        closed = (view.states >= COVERED) & ~view.in_background
        self._stamp(view.centres(closed, most=_MOST_INKED), 0.45, _CLOSED)
        self._stamp(view.centres(layers.rings), 0.45, _CLOSED)

    def _stamp(self, centres: Points, reach: float, kind: int) -> None:
        """Ink some cells so far about their centres."""
        offsets = np.linspace(-reach, reach, 1 + int(self._unit / self._step))
        for offset in product(offsets, repeat=2):
            self._ink[self._squares(self._unit * (centres + offset))] = kind

    def _squares(self, places: Points) -> tuple[Ints, Ints]:
        squares = ((places - self._sheet[:2]) / self._step).astype(int)
        return tuple(np.moveaxis(squares.clip(0, np.subtract(self._ink.shape, 1)), -1, 0))

    def fill(self, corners: Points, kind: int) -> None:
        (left, right), (top, bottom) = self._squares(corners)
        self._ink[left : right + 1, top : bottom + 1] = kind

    def take_place(self, callout: Callout, half: Points, dearest: float) -> tuple[Points, Points] | None:
        """The middle of a name of this half width and half height, and its line.

        A name never hides a flag, a covered cell or a ring, and a gadget's name hides no number either.
        """
        hiding = _HIDING * self._step**2
        corners = self._unit * np.array(self._grid.polygon(callout.cell))
        if callout.is_gadget:
            corners = self._unit * callout.edges[:, 0]
            hiding[_NUMBER] = np.inf
        middles = self._places(corners, half)
        # From a corner, a line can run between the numbers.
        starts = corners[np.linalg.norm(corners - middles[:, None], axis=2).argmin(axis=1)]
        ends = np.clip(starts, middles - half + 1, middles + half - 1)
        along = self._ink[self._squares(np.linspace(starts, ends, 50)[1:-1])]
        costs = np.linalg.norm(ends - starts, axis=1) * _STRIKING[along].mean(axis=0)
        boxes = np.column_stack((*self._squares(middles - half), *self._squares(middles + half)))
        best = None
        # Boxes are slow to cost, and those whose lines alone cost too much are not looked at.
        for index in costs.argsort(kind="stable").tolist():
            if costs[index] < dearest:
                left, top, right, bottom = boxes[index].tolist()
                cost = costs[index] + hiding[self._ink[left : right + 1, top : bottom + 1]].sum()
                if cost < dearest:
                    best, dearest = index, cost
        if best is None:
            return None
        line = self._squares(np.linspace(starts[best], ends[best], 500))
        self._ink[line] = self._ink[line].clip(min=_LINE)
        self.fill(middles[best] + [-half, half], _NAME)
        return middles[best], np.array((starts[best], ends[best]))

    def _places(self, corners: Points, half: Points) -> Points:
        """Candidates for a name's middle: rings about some corners, then the margins on all four sides."""
        target = corners.mean(axis=0)
        reach = half + np.ptp(corners, axis=0) / 2
        touching = target + _DIRECTIONS / np.abs(_DIRECTIONS / reach).max(axis=1, keepdims=True)
        gaps = 0.2 * self._unit + 3 + np.arange(_RINGS) * max(self._unit, 8) / 2
        places = [touching + gap * _DIRECTIONS for gap in gaps]
        frame = self._frame.grown(3)
        for axis in (0, 1):
            depths = half[axis] + np.arange(1 + 2 * axis) * (2 * half[axis] + 2)
            for edge in (*(frame[axis] - depths), *(frame[axis + 2] + depths)):
                places.append(target + np.outer(_SLIDES, half + 1))
                places[-1][:, axis] = edge
        centre = (frame.left + frame.right) / 2
        slack = max(0.0, self._width / 2 - 2.5 - half[0])
        return np.vstack(places).clip((centre - slack, -np.inf), (centre + slack, np.inf))
