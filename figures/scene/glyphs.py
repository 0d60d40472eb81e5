"""The small drawings in cells: flags, mines, numbers, names and fractions. `unit` is a cell's size."""

from fractions import Fraction

import numpy as np

from minesmith.figures.scene.fonts import text_width
from minesmith.figures.scene.names import Symbol
from minesmith.figures.scene.scene import (
    INK,
    PAPER,
    Glyph,
    Points,
    Polylines,
    Text,
    circle,
    points,
    shape,
    strokes,
    text,
)
from minesmith.figures.scene.theme import Theme
from minesmith.grids.rule import Clue

# The share of a cell's width that text may take.
_ROOM = 0.86
_WEDGE = 0.36
_SUBSCRIPT = 0.68
_SMALLEST_TEXT = 4.0


def flags(at: Points, unit: float, theme: Theme, colour: str | None = None) -> Glyph:
    cloth = points([(0.1, -0.33), (0.1, 0.05), (-0.27, -0.14)])
    mast = [(0.05, -0.33), (0.12, -0.33), (0.12, 0.2), (0.26, 0.25), (0.26, 0.3), (-0.2, 0.3), (-0.2, 0.25)]
    parts = [
        shape([unit * cloth], fill=colour or theme.flag),
        shape([unit * points([*mast, (0.05, 0.19)])], fill=colour or INK),
    ]
    return Glyph("flag", parts, at)


def mines(at: Points, unit: float, colour: str = INK) -> Glyph:
    spikes = circle(0.33 * unit, 8)
    parts = [
        strokes([spikes[[index, index + 4]] for index in range(4)], colour, 0.065 * unit),
        shape([circle(0.235 * unit, 16)], fill=colour),
        shape([circle(0.055 * unit, 6) - 0.08 * unit], fill=PAPER if colour == INK else INK),
    ]
    return Glyph("mine", parts, at)


def rings(at: Points, radius: float, colour: str, width: float) -> list[Polylines]:
    """A ring about each point, with a white edge to stand out on any fill."""
    ring = [circle(radius, 28)]
    return [
        shape(ring, at, stroke=PAPER, width=1.6 * width, role="ring edge"),
        shape(ring, at, stroke=colour, width=width, role="ring"),
    ]


def clues(clue: Clue, at: Points, unit: float, theme: Theme, colour: str | None = None) -> Glyph | Text:
    """A number, or a tuple's numbers from left to right, stepping down and up so that they stay apart."""
    if len(clue) == 1:
        return _number(clue[0], at, 0.62 * unit, theme, colour)
    across = np.linspace(-1, 1, len(clue)) * (0.19 if len(clue) == 2 else 0.27)
    size = unit * min(0.5, 1.7 / len(clue))
    parts = [
        _number(number, unit * points((x, 0.17 if index % 2 else -0.17)), size, theme, colour)
        for index, (number, x) in enumerate(zip(clue, across, strict=True))
    ]
    return Glyph(f"clue {' '.join(map(str, clue))}", parts, at)


def _number(number: int, at: Points, size: float, theme: Theme, colour: str | None) -> Text:
    size *= min(1, 1.55 / len(str(number)))
    colour = colour or (theme.digits[(number - 1) % len(theme.digits)] if number else theme.edge)
    return text(str(number), at, size, colour=colour, face="digit", role=f"number {number}")


def dashes(at: Points, unit: float, colour: str = INK) -> Polylines:
    """The sign of an open cell that shows nothing."""
    return strokes([[(-0.17 * unit, 0), (0.17 * unit, 0)]], colour, 0.07 * unit, at, "no clue")


def wedges(corners: Points, shade: int, at: Points, theme: Theme) -> Polylines:
    """The sign of a coloured cell with these corners. Each shade has a corner and a colour of its own."""
    before, tip, after = np.roll(corners, 1 - shade, axis=0)[:3]
    wedge = [tip, tip + _WEDGE * (after - tip), tip + _WEDGE * (before - tip)]
    return shape([wedge], at, fill=theme.pen(shade + 3), role=f"shade {shade}")


def symbols(symbol: Symbol, primed: bool, at: Points, unit: float, colour: str) -> Glyph:
    """A letter, with its subscript and its prime one above the other."""
    letter = text_width(symbol.letter, "italic")
    tail = max(_SUBSCRIPT * text_width(symbol.subscript, "roman"), 0.3 * primed)
    size = unit * min(0.78, _ROOM / (letter + tail))
    joint = points((size * (letter - tail) / 2, -0.05 * size * bool(symbol.subscript)))
    # An italic f leans over its own width.
    lean = size * (0.16 if symbol.letter.endswith("f") else 0.03)
    parts = [
        text(symbol.letter, joint, size, colour=colour, face="italic", anchor="end"),
        text(symbol.subscript, joint + (0, 0.3 * size), _SUBSCRIPT * size, colour=colour, anchor="start"),
        text("′" * primed, joint + (lean, 0), size, colour=colour, anchor="start"),
    ]
    return Glyph("signal", parts, at, (*symbol, primed), _ROOM * unit)


def fractions(value: Fraction, at: Points, unit: float, colour: str) -> Glyph | Text:
    """A probability: a fraction if that can be read, or else a percentage that is never 0% or 100%."""
    if value == 1:
        # A 1 would read as an open cell.
        return mines(at, unit, colour)
    if value == 0:
        return text("0", at, 0.62 * unit, colour=colour, role="chance")
    if value.denominator < 10_000:
        wide = text_width(str(value.denominator), "roman")
        size = unit * min(0.47, _ROOM / wide)
        if size >= _SMALLEST_TEXT or value.denominator < 100:
            parts: list[Polylines | Text] = [
                text(str(value.numerator), (0, -0.43 * size), size, colour=colour),
                strokes([[(-size * wide / 2, 0), (size * wide / 2, 0)]], colour, 0.05 * size),
                text(str(value.denominator), (0, 0.54 * size), size, colour=colour),
            ]
            return Glyph(f"chance {value.numerator} in {value.denominator}", parts, at)
    percent = round(100 * value)
    words = "<1%" if percent < 1 else ">99%" if percent > 99 else f"{percent}%"
    return text(words, at, unit * min(0.47, _ROOM / text_width(words, "roman")), colour=colour, role="chance")


def dots(starts: Points, directions: Points, unit: float) -> Polylines:
    """Three dots from each start, for a wire that goes on."""
    at = starts[:, None] + directions[:, None] * unit * np.array((0.0, 0.3, 0.6))[:, None]
    return shape([circle(0.065 * unit, 8)], at, fill=INK, role="dot")
