"""The signs that figures draw in cells, as paths and text that a page's script stamps on its canvas."""

from minesmith.figures.board.geometry import outline
from minesmith.figures.explorer.packing import Data
from minesmith.figures.scene import glyphs
from minesmith.figures.scene.scene import Glyph, Polylines, Text, points
from minesmith.figures.scene.theme import Theme
from minesmith.grids.rule import Rule

# The side of a cell, in the units in which the script draws one.
_UNIT = 100


def signs_data(rule: Rule, theme: Theme) -> Data:
    """`clues` has a sign for each code, and `wedges` one for each kind of the grid's cells and each shade."""
    centre, grid = points((0, 0)), rule.grid
    clues = [_stamp(glyphs.clues(clue, centre, _UNIT, theme)) for clue in rule.clues]
    if rule.counts_neighbours:
        clues[0] = []
    shades = range(1, max(rule.shades, default=0) + 1)
    return {
        "flag": _stamp(glyphs.flags(centre, _UNIT, theme)),
        "mine": _stamp(glyphs.mines(centre, _UNIT)),
        "dash": _stamp(glyphs.dashes(centre, _UNIT)),
        "clues": clues,
        "wedges": [
            [[], *(_stamp(glyphs.wedges(_UNIT * outline(grid, kind), one, centre, theme)) for one in shades)]
            for kind in grid.kinds
        ],
    }


def _stamp(mark: Glyph | Polylines | Text) -> list[Data]:
    if isinstance(mark, Glyph):
        return [part for one in mark.stamped() for part in _stamp(one)]
    if isinstance(mark, Text):
        at = mark.at[0].round(1).tolist()
        return [{"text": mark.text, "at": at, "size": round(mark.size), "fill": mark.colour}]
    lines = ("L".join(f"{x:.1f} {y:.1f}" for x, y in line + mark.at[0]) for line in mark.lines)
    path = "".join(f"M{line}{'Z' * mark.closed}" for line in lines)
    return [{"path": path, "fill": mark.fill, "stroke": mark.stroke, "width": mark.width}]
