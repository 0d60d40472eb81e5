"""The signs that figures draw in cells, as paths and text that a page's script stamps on its canvas."""

from minesmith.figures.board.geometry import outline
from minesmith.figures.explorer.packing import Data
from minesmith.figures.scene import glyphs
from minesmith.figures.scene.marks import Mark, Polylines, Text, plain_marks
from minesmith.figures.scene.theme import Theme
from minesmith.grids.rule import Rule

# The side of a cell, in the units in which the script draws one.
_UNIT = 100


def signs_data(rule: Rule, theme: Theme) -> Data:
    """`clues` has a sign for each code, and `wedges` one for each kind of the grid's cells and each shade."""
    grid = rule.grid
    clues = [_stamp(glyphs.clue(clue, theme)) for clue in rule.clues]
    if rule.counts_neighbours:
        clues[0] = []
    shades = range(1, max(rule.shades, default=0) + 1)
    return {
        "flag": _stamp(glyphs.flag(theme)),
        "mine": _stamp(glyphs.mine()),
        "dash": _stamp(glyphs.DASH),
        "clues": clues,
        "wedges": [
            [[], *(_stamp(glyphs.wedge(outline(grid, kind), one, theme)) for one in shades)]
            for kind in grid.kinds
        ],
    }


def _stamp(sign: Mark) -> list[Data]:
    parts: list[Data] = []
    for mark in plain_marks([sign.placed((0, 0), _UNIT)]):
        if isinstance(mark, Text):
            at = (mark.at[0] + (0, mark.drop)).round(1).tolist()
            parts.append({"text": mark.text, "at": at, "size": round(mark.size), "fill": mark.colour})
        elif isinstance(mark, Polylines):
            lines = (
                "L".join(f"{x:.1f} {y:.1f}" for x, y in _UNIT * line + mark.at[0]) for line in mark.lines
            )
            path = "".join(f"M{line}{'Z' * mark.closed}" for line in lines)
            parts.append(
                {"path": path, "fill": mark.fill, "stroke": mark.stroke, "width": _UNIT * mark.width}
            )
    return parts
