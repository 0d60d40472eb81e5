"""Win probabilities found by playing boards, set against the theorems."""

import csv
import io
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.circuits.readers.expression import parse_expression
from minesmith.circuits.ssat import value
from minesmith.figures.board.geometry import outline
from minesmith.figures.paper.checks import GRID_WORDS, require, verified
from minesmith.figures.scene import legend
from minesmith.figures.scene.marks import INK, Bounds, Mark, Points, points, shape, strokes, text
from minesmith.figures.scene.scene import Scene, beside, flowed, scene_of, stacked
from minesmith.figures.scene.theme import Theme
from minesmith.grids.grid import Grid
from minesmith.solver.play.best import play
from minesmith.support.progress import Progress

_PP = ("a & ~a", "a & b & c", "a & b", "a & (b | c)", "a ^ b", "a | b & c", "a | b", "a | b | c", "a | ~a")
_PSPACE = (
    "random x, z: x & z",
    "random x: x",
    "random 2/3 x: x",
    "random x: x | ~x",
    "exists y; random x: y & x & ~x",
    "exists y; random 1/3 x: y & x",
    "exists y; random x: y ^ x",
    "exists y; random x, z: y & x | ~y & (x | z)",
    "random x; exists y: y ^ x",
    "exists y, w; random x, z: (y ^ x) & (w ^ z)",
    "exists y; random x; exists w: (y ^ x) & (w ^ x)",
    "exists y; forall x; exists w: y & (w ^ x)",
)
_SIDE = 140.0
_POINT_SIZES = (11.5, 6.7, 3.6)
_TICKS = [Fraction(quarter, 4) for quarter in range(5)]


class Measurement(NamedTuple):
    """One board's chance of winning, as played and as its theorem gives it.

    `value` is Pr[f = 1] for pp, and the formula's value for pspace.
    """

    kind: str
    formula: str
    grid: Grid
    guesses: int
    value: Fraction
    theorem: Fraction
    played: Fraction


def theorem(kind: str, guesses: int, chance: Fraction) -> Fraction:
    return max(chance, 1 - chance) if kind == "pp" else (1 + chance) / 2 ** (guesses + 1)


def measurements() -> Iterator[Measurement]:
    """Build, verify and play a board for each formula on each grid. A disagreement is an error."""
    progress = Progress("playing boards")
    for kind, formula in [("pp", one) for one in _PP] + [("pspace", one) for one in _PSPACE]:
        progress.update(formula)
        source = parse_expression(formula)
        if isinstance(source, Circuit):
            source = Formula(tuple(Quantifier("random", name) for name in source.inputs), source)
        guesses = sum(one.kind == "exists" for one in source.prefix)
        chance = value(source)
        claimed = theorem(kind, guesses, chance)
        for grid in GRID_WORDS:
            played = play(verified(kind, formula, grid, effort=0).board).win
            failure = f"best play on the {grid.name} board of {formula} wins {played}, not {claimed}"
            require(played == claimed, failure)
            yield Measurement(kind, formula, grid, guesses, chance, claimed, played)


def table_text(measured: Sequence[Measurement]) -> str:
    stream = io.StringIO()
    writer = csv.DictWriter(stream, Measurement._fields, lineterminator="\n")
    writer.writeheader()
    writer.writerows(one._asdict() | {"grid": one.grid.name} for one in measured)
    return stream.getvalue()


def win_chart(measured: Sequence[Measurement], theme: Theme) -> Scene:
    pp = [*_axes("PP", "p, the chance that f = 1"), _curve("pp", 0)]
    pp.append(text("max(p, 1 − p)", _at(0.5, 0.86), face="italic"))
    pspace = [*_axes("PSPACE", "v, the formula's value")]
    for guesses in sorted({one.guesses for one in measured}):
        pspace.append(_curve("pspace", guesses))
        pspace.append(text(f"e = {guesses}", _at(1.06, 0.5**guesses), face="italic", anchor="start"))
    entries = [legend.entry([strokes([[(-0.5, 0), (0.5, 0)]], INK, 0.09)], "theorem")]
    for index, grid in enumerate(GRID_WORDS):
        # A point is drawn as its grid's cell. Sizes differ, since they lie on one another.
        cell, pen = outline(grid, (0, 0)), theme.pen(index)
        for kind, marks in (("pp", pp), ("pspace", pspace)):
            at = [_at(one.value, one.played) for one in measured if (one.kind, one.grid) == (kind, grid)]
            marks.append(shape(_POINT_SIZES[index] * cell, at, stroke=pen, width=0.6))
        sample = shape(0.78 * cell, stroke=pen, width=0.07)
        entries.append(legend.entry([sample], f"played, {grid.name} grid"))
    return stacked([beside([scene_of(pp), scene_of(pspace)], 24), flowed(entries, 3 * _SIDE, align=0.5)])


def _at(x: float | Fraction, y: float | Fraction) -> Points:
    return _SIDE * points((float(x), -float(y)))


def _curve(kind: str, guesses: int) -> Mark:
    return strokes([[_at(tick, theorem(kind, guesses, tick)) for tick in _TICKS]], INK, 0.8)


def _axes(title: str, across: str) -> Iterator[Mark]:
    frame = Bounds(-9, -_SIDE - 9, _SIDE + 7, 0)
    for tick in _TICKS:
        (x, y), words = _at(tick, tick)[0], str(tick)
        yield strokes([[(frame.left, y), (frame.right, y)], [(x, frame.top), (x, 0)]], "#e2e2e2", 0.4)
        yield text(words, (x, 7), 8)
        yield text(words, (frame.left - 3, y), 8, anchor="end")
    yield strokes([frame.corners()[[0, 3, 2]]], INK, 0.6)
    yield text(across, (_SIDE / 2, 18))
    yield text(f"{title} boards: the chance of winning", (_SIDE / 2, frame.top - 8))
