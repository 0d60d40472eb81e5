"""The scene of a board's layers, with as much detail as its size allows."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

import numpy as np

from minesmith.figures.board.callouts import place_callouts, shortened
from minesmith.figures.board.geometry import Ints, by_outline, centres, extent, pitch
from minesmith.figures.board.layers import Callout, Content, Layers, Priority
from minesmith.figures.board.overview import overview_image
from minesmith.figures.scene import glyphs
from minesmith.figures.scene.scene import (
    INK,
    PAPER,
    TEXT_SIZE,
    Anchor,
    Bounds,
    Mark,
    Points,
    Raster,
    Scene,
    bounds_around,
    circle,
    fitted,
    flowed,
    paragraph,
    points,
    scene_of,
    shape,
    stacked,
    strokes,
    text,
)
from minesmith.figures.scene.theme import is_dark
from minesmith.grids.board import COVERED, FLAG
from minesmith.grids.faces import cells_in_block

# Numbers are drawn in views of up to so many cells, if a cell gets so many points.
_MOST_NUMBERED = 40_000
_MOST_NUMBERED_ON_REQUEST = 250_000
_SMALLEST_NUMBERED = 5.0
# With more covered cells and flags than this, or smaller ones, the board becomes an image.
_SMALLEST_SHAPE = 0.4
_MOST_SHAPES = 20_000
_UNIT = 14.0
_LARGEST_UNIT = 20.0
_OVERVIEW_AREA = 600.0 * 500.0
_LONGEST_OVERVIEW = 1100.0
_LONGEST_VIEW = 3000.0
_SMALLEST_KEY = 240.0


def board_scene(
    layers: Layers, width: float | None, *, title: str = "", unit: float | None = None, key: bool = True
) -> Scene:
    """A board's picture with its title and key, at most `width` wide.

    A cell is `unit` points across if that fits, and by default a comfortable size.
    """
    frame = extent(layers.view.board.grid, layers.view.window)
    roomy = width is not None and width > (_SMALLEST_NUMBERED + 1) * frame.width
    small = layers.fills.size <= (_MOST_NUMBERED_ON_REQUEST if roomy else _MOST_NUMBERED)
    if unit is None and width is None:
        unit = _own_unit(frame, small)
    unit = min(unit or _LARGEST_UNIT, ((width or np.inf) - 5) / frame.width)
    image = overview_image(layers) if not small and _needs_image(layers, unit) else None

    def build(size: float) -> Scene:
        numbers = small and size >= _SMALLEST_NUMBERED
        cells = [Raster(image, _scaled(frame, size))] if image else _cell_marks(layers, size, numbers)
        exits = [*_exit_marks(layers, size), *(() if numbers else _rulers(layers, size))]
        callouts = [*layers.callouts, *_outline_callouts(layers, size)]
        taken = [mark.bounds() for mark in exits]
        lines, names, left_out = place_callouts(layers, callouts, size, width or np.inf, taken, numbers)
        written = _written_marks(layers, size) if numbers else ()
        scene = scene_of([*cells, *lines, *written, *_emphasis(layers, size, frame, numbers), *exits, *names])
        note = f"{left_out:,} {'name is' if left_out == 1 else 'names are'} left out for lack of room."
        return stacked([scene, paragraph(note, scene.width, 6.5)], 0) if left_out else scene

    picture = fitted(build, width or np.inf, unit)
    room = width or max(picture.width, _SMALLEST_KEY)
    above = [paragraph(title, width or picture.width + 20)] if title else []
    return stacked([*above, picture, *([key_scene(layers, room)] if key and layers.key else [])], 1)


def _own_unit(frame: Bounds, small: bool) -> float:
    """The size of a cell when no width is asked for."""
    longest = max(frame.width, frame.height)
    if small:
        return max(min(_UNIT, _LONGEST_VIEW / longest), _SMALLEST_NUMBERED)
    return min((_OVERVIEW_AREA / frame.width / frame.height) ** 0.5, _LONGEST_OVERVIEW / longest)


def key_scene(layers: Layers, width: float) -> Scene:
    return flowed([entry.centred(min(width, entry.width)) for entry in layers.key], width, 8, 0, 0.5)


def _needs_image(layers: Layers, unit: float) -> bool:
    return unit < _SMALLEST_SHAPE or int(np.count_nonzero(layers.fills)) > _MOST_SHAPES


def _scaled(box: Bounds, unit: float) -> Bounds:
    return Bounds(*(unit * edge for edge in box))


def _polygons(layers: Layers, cells: Ints, unit: float, **style: object) -> Iterator[Mark]:
    for corners, at in by_outline(layers.view.board.grid, cells):
        yield shape([unit * corners], unit * at, **style)


def _cell_marks(layers: Layers, unit: float, numbers: bool) -> Iterator[Mark]:
    """The cells' polygons, in their fills."""
    view, theme, window = layers.view, layers.theme, layers.view.window
    states = view.board.cells[window.slices]
    palette = layers.palette if numbers else layers.bold_palette
    # Cells are laid in this order, so that the darker edges are not layers_of over.
    for chosen, edge in (
        (states < COVERED, theme.rule),
        (states == FLAG, "#b4b4b4"),
        (states == COVERED, theme.edge),
    ):
        if edge == theme.edge and layers.ribbons:
            yield from _ribbon_marks(layers, unit, palette, 0.56 if numbers else 0.7)
        for fill in np.unique(layers.fills[chosen]).tolist():
            if numbers or fill:
                stroke = edge if numbers else palette[fill]
                cells = window.cells(chosen & (layers.fills == fill))
                yield from _polygons(
                    layers, cells, unit, fill=palette[fill], stroke=stroke, width=0.03 * unit
                )
    if layers.mines is not None and not numbers:
        at = unit * centres(view.board.grid, window.cells(layers.mines & (states == COVERED)))
        yield shape([circle(0.36 * unit, 8)], at, fill=INK)


def _ribbon_marks(layers: Layers, unit: float, palette: list[str], width: float) -> Iterator[Mark]:
    """A ribbon from each cell of a wire to the next, for the eye to follow across the numbers between."""
    assert layers.ribbons
    ends, fills = layers.ribbons()
    starts, stops = (unit * centres(layers.view.board.grid, ends[:, side : side + 2]) for side in (0, 2))
    kinds = np.column_stack((fills, (stops - starts).round(3)))
    for fill, dx, dy in np.unique(kinds, axis=0).tolist():
        at = starts[(kinds == (fill, dx, dy)).all(axis=1)]
        yield strokes([[(0, 0), (dx, dy)]], palette[int(fill)], width * unit, at)


def _written_marks(layers: Layers, unit: float) -> Iterator[Mark]:
    """What stands in the cells: numbers, flags, mines, and signals or probabilities."""
    view, window = layers.view, layers.view.window
    states = view.board.cells[window.slices]
    dark = np.array([is_dark(colour) for colour in layers.palette])[layers.fills]

    def at(mask: np.ndarray) -> Points:
        return unit * centres(view.board.grid, window.cells(mask))

    for number in range(1, COVERED):
        yield glyphs.numbers(number, at((states == number) & ~dark), unit, layers.theme)
        yield glyphs.numbers(number, at((states == number) & dark), unit, layers.theme, PAPER)
    yield from glyphs.flags(at(states == FLAG), unit, layers.theme)
    covered = states == COVERED
    mined = covered & (layers.mines if layers.mines is not None else False)
    yield from glyphs.mines(at(mined & ~dark), unit)
    yield from glyphs.mines(at(mined & dark), unit, PAPER)
    groups: dict[tuple[Content, bool], list[int]] = {}
    for index, entry in enumerate(
        zip(layers.contents(), dark[covered].tolist(), mined[covered], strict=False)
    ):
        if entry[0] is not None and not entry[2]:
            groups.setdefault((entry[0], entry[1]), []).append(index)
    places = at(covered)
    for (content, on_dark), indices in groups.items():
        colour = PAPER if on_dark else INK
        if isinstance(content, Fraction):
            yield from glyphs.fractions(content, places[indices], unit, colour)
        else:
            yield from glyphs.symbols(*content, places[indices], unit, colour)


def _emphasis(layers: Layers, unit: float, frame: Bounds, numbers: bool) -> list[Mark]:
    """The frames and rings of cells, and the outlines of gadgets."""
    grid, window = layers.view.board.grid, layers.view.window
    marks: list[Mark] = (
        [] if numbers else [shape([unit * frame.corners()], stroke=layers.theme.rule, width=0.5)]
    )
    frames, rings = (
        [cell for cell in cells if window.holds(*cell)] for cells in (layers.frames, layers.rings)
    )
    if numbers:
        marks += _polygons(layers, np.array(frames), unit, stroke=INK, width=0.085 * unit)
    if unit >= 1:
        marks += _outline_marks(layers, unit)
    radius = 0.5 * unit if numbers else max(0.8 * unit, 2.5)
    return marks + glyphs.rings(
        unit * centres(grid, rings), radius, layers.theme.accent, max(0.08 * unit, 0.7)
    )


def _names_fit_between_rows(layers: Layers, unit: float) -> bool:
    """Whether rows lie far enough apart for a gadget's name to stand between their numbers."""
    grid = layers.view.board.grid
    columns, rows = grid.period
    heights = centres(grid, cells_in_block(columns, rows + 1))[:, 1].reshape(-1, columns)
    return unit >= 9 and (heights[1:].min(axis=1) - heights[:-1].max(axis=1)).min() > 0.99


def _outline_marks(layers: Layers, unit: float) -> Iterator[Mark]:
    outlines, colour = layers.outlines(), layers.theme.accent
    yield strokes([edge for one in outlines for edge in unit * one.edges], colour, max(0.06 * unit, 0.3))
    size = min(0.54 * unit, TEXT_SIZE)
    for outline in outlines if _names_fit_between_rows(layers, unit) else ():
        label = text(shortened(outline.name), unit * outline.top, size, colour=colour)
        if label.width < unit * (np.ptp(outline.edges[..., 0]) + 1):
            half = label.width / 2 + 1, 0.36 * size
            yield shape([bounds_around(np.outer((-1, 1), half)).corners()], unit * outline.top, fill=PAPER)
            yield label


def _outline_callouts(layers: Layers, unit: float) -> list[Callout]:
    if unit < 1 or _names_fit_between_rows(layers, unit):
        return []
    colour = layers.theme.accent
    return [
        Callout(one.cell, one.name, Priority.GADGET, colour, corners=one.edges[:, 0])
        for one in layers.outlines()
    ]


def _rulers(layers: Layers, unit: float) -> Iterator[Mark]:
    """Columns and rows along two sides, so that a reader can name a window."""
    grid, window = layers.view.board.grid, layers.view.window
    frame = _scaled(extent(grid, window), unit)
    for axis, outwards in enumerate(points([(0, 1), (-1, 0)])):
        spacing = (70, 30)[axis] / (unit * pitch(grid)[axis])
        step = next(
            size for power in count() for first in (1, 2, 5) if (size := first * 10**power) >= spacing
        )
        for tick in range(-(-window[axis] // step) * step, window[axis] + window[axis + 2], step):
            at = np.array((frame.left, frame.bottom))
            at[axis] = unit * centres(grid, [(tick, tick)])[0, axis]
            yield strokes([(at, at + 2 * outwards)], layers.theme.edge, 0.4)
            anchor: Anchor = "end" if axis else "middle"
            yield text(str(tick), at + (3 if axis else 6) * outwards, 6, colour="#555555", anchor=anchor)


def _exit_marks(layers: Layers, unit: float) -> Iterator[Mark]:
    """Three dots beyond the picture's edge for each wire that goes on, and its name."""
    grid, window = layers.view.board.grid, layers.view.window
    frame = extent(grid, window)
    for cell, direction, name in layers.exits:
        if not window.holds(*cell):
            continue
        start = centres(grid, [cell])[0]
        edges = np.where(direction > 0, frame[2:], frame[:2])
        moving = np.abs(direction) > 0.01
        start = unit * (
            start
            + direction * (((edges - start)[moving] / direction[moving]).min() + 0.4 * pitch(grid).min())
        )
        yield glyphs.dots(points(start), points(direction), unit)
        label = text(shortened(name), (0, 0), max(TEXT_SIZE, min(0.78 * unit, 11)), face="italic")
        reach = np.abs(direction) @ (label.width / 2, 0.4 * label.size)
        yield label.placed(1, start + direction * (0.7 * unit + 2.5 + reach))
