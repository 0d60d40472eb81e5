"""The picture of a board's layers, with as much detail as its size allows."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from minesmith.figures.board.callouts import placed_callouts
from minesmith.figures.board.geometry import centres, outline, pitch, polygons
from minesmith.figures.board.layers import Layers
from minesmith.figures.board.overview import overview
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene import glyphs, marks
from minesmith.figures.scene.marks import INK, ORIGIN, PAPER, Bounds, Mark, circle, shape, strokes, text
from minesmith.figures.scene.names import shortened
from minesmith.figures.scene.scene import Scene, fitted, paragraph, scene_of, stacked
from minesmith.figures.scene.theme import is_dark
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask

# Numbers are drawn in views of up to so many cells, if a cell gets so many points.
_MOST_NUMBERED = 40_000
_MOST_NUMBERED_ON_REQUEST = 250_000
_SMALLEST_NUMBERED = 5.0
# With more covered cells and flags than this, or smaller ones, the board becomes an image.
_SMALLEST_SHAPE = 0.4
_MOST_SHAPES = 20_000
UNIT = 14.0
LARGEST_UNIT = 20.0
_OVERVIEW_AREA = 600.0 * 500.0
_LONGEST_OVERVIEW = 1100.0
_LONGEST_VIEW = 3000.0
_FAINT = "#a6a6a6"
_FLAG_EDGE = "#b4b4b4"
_RULER = "#555555"
_RULER_SIZE = 6.0
# For columns and for rows: a tick, the step from there to its number, and that number's anchor and role.
_RULERS: list[Any] = [
    ((0, 2), (0, 6), "middle", "column number"),
    ((-2, 0), (-3, 0), "end", "row number"),
]
# The least distance between the numbers of columns, and of rows, on a picture too small for every cell's.
_SPARSE = (70.0, 30.0)


def board_scene(layers: Layers, width: float | None, unit: float | None = None) -> Scene:
    """A board's picture, at most `width` wide, without its notes and key.

    A cell is `unit` points across if that fits, and by default a comfortable size.
    """
    frame = layers.view.frame
    roomy = width is not None and width > (_SMALLEST_NUMBERED + 1) * frame.width
    small = layers.fills.size <= (_MOST_NUMBERED_ON_REQUEST if roomy else _MOST_NUMBERED)
    room = width or np.inf
    if unit is None:
        unit = LARGEST_UNIT if width else _own_unit(frame, small)
    unit = min(unit, (room - 5) / frame.width)
    is_image = not small and (unit < _SMALLEST_SHAPE or np.count_nonzero(layers.fills) > _MOST_SHAPES)
    image = [overview(layers)] if is_image else []
    return fitted(lambda size: _picture(layers, image, size, room, small), room, unit)


def _own_unit(frame: Bounds, small: bool) -> float:
    """The size of a cell when no width is asked for."""
    longest = max(frame.width, frame.height)
    if small:
        return max(min(UNIT, _LONGEST_VIEW / longest), _SMALLEST_NUMBERED)
    return min((_OVERVIEW_AREA / frame.width / frame.height) ** 0.5, _LONGEST_OVERVIEW / longest)


def _picture(layers: Layers, image: list[Mark], unit: float, width: float, small: bool) -> Scene:
    """The cells at one size, with all that stands on and about them."""
    view = layers.view
    numbers = small and unit >= _SMALLEST_NUMBERED
    margins = [*_rulers(view, unit, numbers)] if layers.coordinates or not numbers else []
    ruled = marks.bounds_around([view.frame.scaled(unit), *map(Mark.bounds, margins)])
    margins += _exits(layers, unit, ruled)
    lines, names, left_out = placed_callouts(layers, unit, width, margins, numbers)
    first = view.centres([view.shift])
    frame = marks.bounds_around(view.frame.corners() - first)
    axes = marks.CellAxes("axes", frame, first, 1.0, view.board.grid, view.ports)
    cells = [mark.placed(ORIGIN, unit) for mark in (axes, *(image or _cells(layers, numbers)))]
    signs = [*(_signs(layers, unit) if numbers else ()), *_emphasis(layers, unit, numbers)]
    scene = scene_of([*cells, *lines, *(mark.placed(ORIGIN, unit) for mark in signs), *margins, *names])
    note = f"{left_out:,} {'name is' if left_out == 1 else 'names are'} left out for lack of room."
    return stacked([scene, paragraph(note, scene.width, 6.5)], 0) if left_out else scene


# What lies within the window is drawn with cells of size 1.


def _cells(layers: Layers, numbers: bool) -> Iterator[Mark]:
    """The cells' polygons in their fills, in an order in which darker edges are not painted over."""
    view, states = layers.view, layers.view.states

    def filled(chosen: Mask, edge: str) -> Iterator[Mark]:
        for index in np.unique(layers.fills[chosen]).tolist():
            role, colour, bold = layers.palette[index]
            fill = colour if numbers else bold or colour
            stroke = edge if numbers else fill
            if numbers or index:
                cells = view.window.cells(chosen & (layers.fills == index))
                yield from polygons(view.board.grid, cells, fill=fill, stroke=stroke, width=0.03, role=role)

    yield from filled(states < COVERED, layers.theme.rule)
    yield from filled(states == FLAG, _FLAG_EDGE)
    if layers.ribbons:
        yield from _ribbons(layers, numbers)
    yield from filled(states == COVERED, layers.theme.edge)
    if not numbers:
        yield shape(circle(0.36, 8), view.centres(layers.shown_mines), INK, role="mine")


def _ribbons(layers: Layers, numbers: bool) -> Iterator[Mark]:
    """A ribbon from each cell of a wire to the next, for the eye to follow across the numbers between."""
    view = layers.view
    ends, nodes = view.wire_links
    inside = view.window.holds(*ends.T).all(axis=0)
    starts, stops = (centres(view.board.grid, cells) for cells in ends[inside].swapaxes(0, 1))
    kinds = np.column_stack((view.signals.hues[nodes[inside]], (stops - starts).round(4)))
    for hue, dx, dy in np.unique(kinds, axis=0).tolist():
        role, colour, bold = layers.ribbons[int(hue)]
        at = starts[(kinds == (hue, dx, dy)).all(axis=1)]
        pen = (colour, 0.56) if numbers else (bold or colour, 0.7)
        yield strokes([[ORIGIN, (dx, dy)]], *pen, at, role)


def _signs(layers: Layers, unit: float) -> Iterator[Mark]:
    """What stands in the cells: numbers, flags, mines, and signals or probabilities."""
    view, theme = layers.view, layers.theme
    rule, states = view.board.rule, view.states
    if any(rule.shades):
        cells = view.window.cells(np.ones_like(states))
        for kind, cell in enumerate(rule.kinds):
            if shade := rule.shade(cell):
                at = centres(rule.grid, cells[rule.kind(*cells.T) == kind])
                yield glyphs.wedge(outline(rule.grid, cell), shade, theme).placed(at)
    dark = np.array([is_dark(fill.colour) for fill in layers.palette])[layers.fills]
    faint = view.in_background & ~dark
    for colour, chosen in ((None, ~dark & ~faint), (PAPER, dark), (_FAINT, faint)):
        for state in np.unique(states[chosen]).tolist():
            at = view.centres(chosen & (states == state))
            if state == FLAG:
                yield glyphs.flag(theme, None if colour == PAPER else colour).placed(at)
            elif state == BLANK:
                yield glyphs.DASH.placed(at)
            # Only under a rule that counts does an empty cell plainly mean "no mine near".
            elif state < len(rule.clues) and (state or not rule.counts_neighbours):
                yield glyphs.clue(rule.clues[state], theme, colour).placed(at)
    yield from _covered_signs(layers, unit, dark)


def _covered_signs(layers: Layers, unit: float, dark: Mask) -> Iterator[Mark]:
    view = layers.view
    covered = view.states == COVERED
    places = view.centres(covered)
    mined = layers.shown_mines[covered]
    for colour, chosen in ((INK, ~dark[covered]), (PAPER, dark[covered])):
        if (chosen & mined).any():
            yield glyphs.mine(colour).placed(places[chosen & mined])
        if layers.sign is None:
            continue
        groups = defaultdict(list)
        for index in np.flatnonzero(chosen & ~mined).tolist():
            groups[layers.contents[index]].append(index)
        for content, indices in groups.items():
            if sign := layers.sign(content, colour, unit):
                yield sign.placed(places[indices])


def _emphasis(layers: Layers, unit: float, numbers: bool) -> Iterator[Mark]:
    """The frames and rings of cells, and the outlines of gadgets."""
    view, accent = layers.view, layers.theme.accent
    point = 1 / unit
    if numbers:
        framed = [cell for cell in layers.frames if cell in view]
        yield from polygons(view.board.grid, framed, stroke=INK, width=0.085, role="frame")
    else:
        yield shape(view.frame.corners(), stroke=layers.theme.rule, width=point / 2, role="border")
    edges = [edge for gadget in layers.outlined(unit) for edge in gadget.edges]
    yield strokes(edges, accent, max(0.06, 0.3 * point), role="gadget border")
    for start, end in map(view.centres, layers.dashes):
        stops = np.linspace(start, end, 2 * (int(unit * np.linalg.norm(end - start) / 6) + 1))
        yield strokes(stops.reshape(-1, 2, 2), accent, point, role="dashes")
    if ringed := [cell for cell in layers.rings if cell in view]:
        size = 1 if numbers else max(1.6, 5 * point)
        yield glyphs.ring(accent, max(0.08, 0.7 * point) / size).placed(view.centres(ringed), size)


# What lies in the margins is drawn in points.


def _rulers(view: BoardView, unit: float, dense: bool) -> Iterator[Mark]:
    """The subject's own coordinates. Dense rulers number every column and row that they have room for."""
    window = view.window
    frame = view.frame.scaled(unit)
    for axis, (outwards, gap, anchor, role) in enumerate(_RULERS):
        first = window[axis] - view.shift[axis]
        end = first + window[axis + 2]
        widest = max(text(str(number), size=_RULER_SIZE).width for number in (first, end - 1))
        room = ((widest + 1.5, _RULER_SIZE) if dense else _SPARSE)[axis]
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(one for one in steps if one * unit * pitch(view.board.grid)[axis] >= room)
        for number in range(-(-first // step) * step, end, step):
            # Where rows are staggered, a number stands by its cell in the outermost row or column.
            place = number + view.shift[axis]
            cell = (window.x, place) if axis else (place, window.bottom - 1)
            at = np.where(outwards, (frame.left, frame.bottom), unit * view.centres([cell]))
            if step > 1:
                yield strokes([(ORIGIN, outwards)], _RULER, 0.4, at, "tick")
            yield text(str(number), at + gap, _RULER_SIZE, colour=_RULER, anchor=anchor, role=role)


def _exits(layers: Layers, unit: float, frame: Bounds) -> Iterator[Mark]:
    """Three dots beyond a frame for each wire that goes on, and its name."""
    grid = layers.view.board.grid
    for cell, direction, name in layers.exits:
        start = unit * layers.view.centres([cell])[0]
        moving = np.abs(direction) > 0.01
        to_frame = (np.where(direction > 0, frame[2:], frame[:2]) - start)[moving] / direction[moving]
        start += direction * (to_frame.min() + 0.4 * unit * pitch(grid).min())
        dots = shape(circle(0.065, 8), np.outer((0, 0.3, 0.6), direction), INK, role="dot")
        yield dots.placed(start, unit)
        size = max(marks.TEXT_SIZE, min(0.78 * unit, 11))
        label = text(shortened(name), size=size, face="italic", role="port name")
        reach = np.abs(direction) @ (label.width / 2, 0.4 * size)
        if name:
            yield label.placed(start + direction * (0.7 * unit + 2.5 + reach))
