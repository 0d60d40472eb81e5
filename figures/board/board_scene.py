"""The scene of a board's layers, with as much detail as its size allows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from minesmith.figures.board.callouts import place_callouts, shortened
from minesmith.figures.board.geometry import Ints, by_outline, centres, extent, pitch
from minesmith.figures.board.layers import Callout, Content, Layers, Priority
from minesmith.figures.board.overview import overview_image
from minesmith.figures.board.rulers import rulers
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene import glyphs
from minesmith.figures.scene.legend import paragraphs
from minesmith.figures.scene.scene import (
    INK,
    PAPER,
    TEXT_SIZE,
    Bounds,
    CellAxes,
    Mark,
    Points,
    Polylines,
    Raster,
    Scene,
    Text,
    bounds_around,
    circle,
    fitted,
    paragraph,
    points,
    scene_of,
    shape,
    stacked,
    strokes,
    text,
)
from minesmith.figures.scene.theme import is_dark
from minesmith.grids.rule import BLANK, COVERED, FLAG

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
_NARROWEST_NOTES = 120.0
_FAINT = "#a6a6a6"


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

    picture = fitted(partial(_picture, layers, image, small, width or np.inf), width or np.inf, unit)
    room = width or max(picture.width, _SMALLEST_KEY)
    above = [paragraph(title, width or picture.width + 20)] if title else []
    # Notes stay within their own picture's width, so that panels can stand side by side.
    notes = paragraphs(layers.notes, room if key else max(picture.width, _NARROWEST_NOTES))
    return stacked([*above, picture, *notes, *(key_scenes([layers], room) if key else ())], 1)


def _picture(layers: Layers, image: Any, small: bool, width: float, unit: float) -> Scene:
    """The cells at one size, as shapes or as an image, with all that stands on and about them."""
    frame = _scaled(extent(layers.view.board.grid, layers.view.window), unit)
    numbers = small and unit >= _SMALLEST_NUMBERED
    cells = [Raster(image, frame)] if image else _cell_marks(layers, unit, numbers)
    margins = [*rulers(layers.view, unit, dense=numbers)] if layers.coordinates or not numbers else []
    ruled = bounds_around(points([frame, *(mark.bounds() for mark in margins)]))
    margins += _exit_marks(layers, unit, ruled)
    callouts = [*layers.callouts, *_outline_callouts(layers, unit)]
    taken = [mark.bounds() for mark in margins]
    lines, names, left_out = place_callouts(layers, callouts, unit, width, taken, numbers)
    written = _written_marks(layers, unit) if numbers else ()
    emphasis = _emphasis(layers, unit, frame, numbers)
    scene = scene_of([_axes(layers.view, unit), *cells, *lines, *written, *emphasis, *margins, *names])
    note = f"{left_out:,} {'name is' if left_out == 1 else 'names are'} left out for lack of room."
    return stacked([scene, paragraph(note, scene.width, 6.5)], 0) if left_out else scene


def _axes(view: BoardView, unit: float) -> CellAxes:
    grid = view.board.grid
    firsts = centres(grid, grid.kinds)
    offsets = (firsts - firsts[0]) / pitch(grid) - grid.kinds
    return CellAxes(
        unit * centres(grid, [view.shift])[0], unit * pitch(grid), grid.period, offsets, view.ports
    )


def _own_unit(frame: Bounds, small: bool) -> float:
    """The size of a cell when no width is asked for."""
    longest = max(frame.width, frame.height)
    if small:
        return max(min(_UNIT, _LONGEST_VIEW / longest), _SMALLEST_NUMBERED)
    return min((_OVERVIEW_AREA / frame.width / frame.height) ** 0.5, _LONGEST_OVERVIEW / longest)


def key_scenes(boards: Sequence[Layers], width: float) -> list[Scene]:
    """One key for some boards, or none if it would be empty."""
    entries = {matter: scenes for layers in boards for matter, scenes in layers.key.items()}
    return paragraphs([[scene for scenes in entries.values() for scene in scenes]], width)


def _needs_image(layers: Layers, unit: float) -> bool:
    return unit < _SMALLEST_SHAPE or int(np.count_nonzero(layers.fills)) > _MOST_SHAPES


def _scaled(box: Bounds, unit: float) -> Bounds:
    return Bounds(*(unit * edge for edge in box))


def _polygons(layers: Layers, cells: Ints, unit: float, **style: object) -> Iterator[Mark]:
    for corners, at in by_outline(layers.view.board.grid, cells):
        yield shape([unit * corners], unit * at, **style)


def _colour_marks(layers: Layers, unit: float) -> Iterator[Mark]:
    """A wedge in each cell that the rule colours. The fills already tell open cells from covered ones."""
    rule, window = layers.view.board.rule, layers.view.window
    if not any(rule.shades):
        return
    cells = window.cells(np.ones(layers.fills.shape, np.bool_))
    shades = np.array(rule.shades)[rule.kind(*cells.T)]
    for shade in range(1, max(rule.shades) + 1):
        for corners, at in by_outline(rule.grid, cells[shades == shade]):
            yield glyphs.wedges(unit * corners, shade, unit * at, layers.theme)


def _cell_marks(layers: Layers, unit: float, numbers: bool) -> Iterator[Mark]:
    """The cells' polygons, in their fills."""
    view, theme, window = layers.view, layers.theme, layers.view.window
    states = view.board.cells[window.slices]
    # Cells are laid in this order, so that the darker edges are not painted over.
    for chosen, edge in (
        (states < COVERED, theme.rule),
        (states == FLAG, "#b4b4b4"),
        (states == COVERED, theme.edge),
    ):
        if edge == theme.edge and layers.ribbons:
            yield from _ribbon_marks(layers, unit, numbers)
        for index in np.unique(layers.fills[chosen]).tolist():
            fill, cells = layers.palette[index], window.cells(chosen & (layers.fills == index))
            if numbers or index:
                colour, stroke = (fill.colour, edge) if numbers else (fill.bold, fill.bold)
                yield from _polygons(
                    layers, cells, unit, fill=colour, stroke=stroke, width=0.03 * unit, role=fill.role
                )
    if layers.mines is not None and not numbers:
        at = unit * centres(view.board.grid, window.cells(layers.mines & (states == COVERED)))
        yield shape([circle(0.36 * unit, 8)], at, fill=INK, role="mine")


def _ribbon_marks(layers: Layers, unit: float, numbers: bool) -> Iterator[Mark]:
    """A ribbon from each cell of a wire to the next, for the eye to follow across the numbers between."""
    assert layers.ribbons
    ends, fills = layers.ribbons()
    starts, stops = (unit * centres(layers.view.board.grid, ends[:, side : side + 2]) for side in (0, 2))
    kinds = np.column_stack((fills, (stops - starts).round(3)))
    for index, dx, dy in np.unique(kinds, axis=0).tolist():
        at, fill = starts[(kinds == (index, dx, dy)).all(axis=1)], layers.palette[int(index)]
        colour, width = (fill.colour, 0.56) if numbers else (fill.bold, 0.7)
        yield strokes([[(0, 0), (dx, dy)]], colour, width * unit, at, fill.role)


def _written_marks(layers: Layers, unit: float) -> Iterator[Mark]:
    """What stands in the cells: numbers, flags, mines, and signals or probabilities."""
    view, window, rule = layers.view, layers.view.window, layers.view.board.rule
    states = view.board.cells[window.slices]
    dark = np.array([is_dark(fill.colour) for fill in layers.palette])[layers.fills]
    faint = view.in_background & ~dark

    def at(mask: np.ndarray) -> Points:
        return unit * centres(view.board.grid, window.cells(mask))

    yield from _colour_marks(layers, unit)
    # Only under a rule that counts does an empty cell plainly mean "no mine near".
    clues = {code: clue for code, clue in enumerate(rule.clues) if code or not rule.counts_neighbours}
    for code in sorted(clues.keys() & np.unique(states).tolist()):
        for colour, chosen in ((None, ~dark & ~faint), (PAPER, dark), (_FAINT, faint)):
            yield glyphs.clues(clues[code], at((states == code) & chosen), unit, layers.theme, colour)
    yield glyphs.dashes(at(states == BLANK), unit)
    yield glyphs.flags(at((states == FLAG) & ~faint), unit, layers.theme)
    yield glyphs.flags(at((states == FLAG) & faint), unit, layers.theme, _FAINT)
    covered = states == COVERED
    mined = covered & (layers.mines if layers.mines is not None else False)
    yield glyphs.mines(at(mined & ~dark), unit)
    yield glyphs.mines(at(mined & dark), unit, PAPER)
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
            yield glyphs.fractions(content, places[indices], unit, colour)
        elif isinstance(content, int):
            yield glyphs.clues(rule.clues[content], places[indices], unit, layers.theme)
        else:
            yield glyphs.symbols(*content, places[indices], unit, colour)


def _emphasis(layers: Layers, unit: float, frame: Bounds, numbers: bool) -> list[Mark]:
    """The frames and rings of cells, and the outlines of gadgets."""
    grid, window = layers.view.board.grid, layers.view.window
    marks: list[Mark] = (
        [] if numbers else [shape([frame.corners()], stroke=layers.theme.rule, width=0.5, role="border")]
    )
    frames, rings = (
        [cell for cell in cells if window.holds(*cell)] for cells in (layers.frames, layers.rings)
    )
    if numbers:
        marks += _polygons(layers, np.array(frames), unit, stroke=INK, width=0.085 * unit, role="frame")
    if unit >= 1:
        edges = [edge for one in layers.outlines() for edge in unit * one.edges]
        marks.append(strokes(edges, layers.theme.accent, max(0.06 * unit, 0.3), role="gadget border"))
    dashes = [dash for pair in layers.dashes for dash in _dashed(*unit * centres(grid, pair))]
    marks.append(strokes(dashes, layers.theme.accent, 1.0, role="dashes"))
    radius = 0.5 * unit if numbers else max(0.8 * unit, 2.5)
    return [
        *marks,
        *glyphs.rings(unit * centres(grid, rings), radius, layers.theme.accent, max(0.08 * unit, 0.7)),
    ]


def _dashed(start: Points, end: Points) -> list[Points]:
    stops = np.linspace(start, end, 2 * (int(np.linalg.norm(end - start) / 6) + 1))
    return list(stops.reshape(-1, 2, 2))


def _outline_callouts(layers: Layers, unit: float) -> list[Callout]:
    colour = layers.theme.accent
    return [
        Callout(one.cell, one.name, Priority.GADGET, colour, corners=one.edges[:, 0])
        for one in (layers.outlines() if unit >= 1 else ())
    ]


def _exit_marks(layers: Layers, unit: float, frame: Bounds) -> Iterator[Polylines | Text]:
    """Three dots beyond a frame for each wire that goes on, and its name."""
    grid, window = layers.view.board.grid, layers.view.window
    for cell, direction, name in layers.exits:
        if not window.holds(*cell):
            continue
        start = unit * centres(grid, [cell])[0]
        edges = np.where(direction > 0, frame[2:], frame[:2])
        moving = np.abs(direction) > 0.01
        start += direction * (
            ((edges - start)[moving] / direction[moving]).min() + 0.4 * unit * pitch(grid).min()
        )
        yield glyphs.dots(points(start), points(direction), unit)
        size = max(TEXT_SIZE, min(0.78 * unit, 11))
        label = text(shortened(name), (0, 0), size, face="italic", role="port name")
        reach = np.abs(direction) @ (label.width / 2, 0.4 * label.size)
        yield label.placed(1, start + direction * (0.7 * unit + 2.5 + reach))
