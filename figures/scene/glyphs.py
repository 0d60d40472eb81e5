"""The signs that stand in cells, each drawn for a cell of size 1 about the origin."""

from fractions import Fraction

import numpy as np

from minesmith.figures.scene.fonts import text_width
from minesmith.figures.scene.marks import INK, PAPER, Mark, Points, Text, circle, glyph, shape, strokes, text
from minesmith.figures.scene.theme import Theme
from minesmith.grids.rule import Clue

# The share of a cell's width that text may take.
ROOM = 0.86
DASH = strokes([[(-0.17, 0), (0.17, 0)]], INK, 0.07, role="no clue")
_WEDGE = 0.36
_SUBSCRIPT = 0.68
_SMALLEST_POINTS = 4.0
_CLOTH = [(0.1, -0.33), (0.1, 0.05), (-0.27, -0.14)]
_POLE = [(0.05, 0.19), (0.05, -0.33), (0.12, -0.33), (0.12, 0.2)]
_FOOT = [(0.26, 0.25), (0.26, 0.3), (-0.2, 0.3), (-0.2, 0.25)]


def flag(theme: Theme, colour: str | None = None) -> Mark:
    return glyph("flag", [shape(_CLOTH, fill=colour or theme.flag), shape(_POLE + _FOOT, fill=colour or INK)])


def mine(colour: str = INK) -> Mark:
    spikes = strokes([(tip, -tip) for tip in circle(0.33, 8)[:4]], colour, 0.065)
    gleam = shape(circle(0.055, 6) - 0.08, fill=PAPER if colour == INK else INK)
    return glyph("mine", [spikes, shape(circle(0.235, 16), fill=colour), gleam])


def ring(colour: str, width: float) -> Mark:
    """A ring with a white edge, to stand out on any fill."""
    edge = shape(circle(0.5, 28), stroke=PAPER, width=1.6 * width, role="ring edge")
    return glyph("ring", [edge, shape(circle(0.5, 28), stroke=colour, width=width, role="ring")])


def wedge(corners: Points, shade: int, theme: Theme) -> Mark:
    """The sign of a coloured cell with these corners. Each shade has a corner and a colour of its own."""
    before, tip, after = np.roll(corners, 1 - shade, axis=0)[:3]
    cut = [tip, tip + _WEDGE * (after - tip), tip + _WEDGE * (before - tip)]
    return shape(cut, fill=theme.pen(shade + 3), role=f"shade {shade}")


def clue(numbers: Clue, theme: Theme, colour: str | None = None) -> Mark:
    """A number, or a tuple's numbers from left to right, stepping down and up so that they stay apart."""

    def digits(number: int, at: tuple[float, float], size: float) -> Text:
        own = theme.digits[(number - 1) % len(theme.digits)] if number else theme.edge
        size *= min(1, 1.55 / len(str(number)))
        return text(str(number), at, size, colour=colour or own, face="digit", role=f"number {number}")

    if len(numbers) == 1:
        return digits(numbers[0], (0, 0), 0.62)
    across = np.linspace(-1, 1, len(numbers)) * (0.19 if len(numbers) == 2 else 0.27)
    parts = [
        digits(number, (across[index], 0.17 if index % 2 else -0.17), min(0.5, 1.7 / len(numbers)))
        for index, number in enumerate(numbers)
    ]
    return glyph(f"clue {' '.join(map(str, numbers))}", parts)


def symbol(letter: str, subscript: str, primed: bool, colour: str = INK) -> Mark:
    """A letter, with its subscript and its prime one above the other."""
    stem = text_width(letter, "italic")
    tail = max(_SUBSCRIPT * text_width(subscript, "roman"), 0.3 * primed)
    size = min(0.78, ROOM / (stem + tail))
    x = size * (stem - tail) / 2
    y = -0.05 * size if subscript else 0
    # An italic f leans over its own width.
    lean = size * (0.16 if letter.endswith("f") else 0.03)
    parts = [
        text(letter, (x, y), size, colour=colour, face="italic", anchor="end"),
        text(subscript, (x, y + 0.3 * size), _SUBSCRIPT * size, colour=colour, anchor="start"),
        text("′" * primed, (x + lean, y), size, colour=colour, anchor="start"),
    ]
    return glyph("signal", parts, (letter, subscript, primed))


def chance(value: Fraction, colour: str, unit: float) -> Mark:
    """A fraction if that can be read in a cell of `unit` points, or else a percentage, never 0% or 100%."""
    if value == 1:
        # A 1 would read as an open cell.
        return mine(colour)
    if value == 0:
        return text("0", size=0.62, colour=colour, role="chance")
    if value.denominator < 10_000:
        wide = text_width(str(value.denominator), "roman")
        size = min(0.47, ROOM / wide)
        if size * unit >= _SMALLEST_POINTS or value.denominator < 100:
            above = text(str(value.numerator), (0, -0.43 * size), size, colour=colour)
            bar = strokes([[(-size * wide / 2, 0), (size * wide / 2, 0)]], colour, 0.05 * size)
            below = text(str(value.denominator), (0, 0.54 * size), size, colour=colour)
            return glyph(f"chance {value.numerator} in {value.denominator}", [above, bar, below])
    percent = round(100 * value)
    words = "<1%" if percent < 1 else ">99%" if percent > 99 else f"{percent}%"
    return text(words, size=min(0.47, ROOM / text_width(words, "roman")), colour=colour, role="chance")
