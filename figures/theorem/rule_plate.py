"""A variant in pictures: the cells that a clue reads, an example, forbidden patterns and the background."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from minesmith.figures.board.board_scene import board_scene
from minesmith.figures.board.geometry import centres
from minesmith.figures.board.layers import Fill, Layers
from minesmith.figures.board.neighbourhood import neighbourhood_scene, neighbourhoods, shade_key
from minesmith.figures.board.view import background_cells, repeated, view_of
from minesmith.figures.scene.legend import titled
from minesmith.figures.scene.marks import PAPER
from minesmith.figures.scene.scene import Scene, flowed
from minesmith.figures.scene.theme import Theme
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED, FLAG, Cells, Mask, Rule
from minesmith.grids.rules.example import rule_example

_UNIT = 12.0
_NEIGHBOURS_UNIT = 8.0
_GAP = 10.0
_MOST_NEIGHBOURHOODS = 12
_MOST_PATTERNS = 4


def rule_scene(rule: Rule, background: Background, theme: Theme, width: float) -> Scene:
    kinds = unlike_cells(rule)
    panels = []
    for cell in kinds[:_MOST_NEIGHBOURHOODS]:
        scene = neighbourhood_scene(rule, cell, theme, _NEIGHBOURS_UNIT)
        panels.append(titled(scene, f"at {cell_name(cell)}" if kinds[1:] else "neighbours"))
    if example := rule_example(rule):
        layout = example.board.cells == FLAG
        cells = np.where(layout, COVERED, rule.numbers(layout))
        panels.append(titled(_cells_scene(rule, cells, theme, layout), "a layout"))
    panels += [titled(scene, "forbidden") for scene in islice(_forbidden(rule, theme), _MOST_PATTERNS)]
    if background != EMPTY:
        piece = Rectangle(0, 0, *(max(4, 2 * period) for period in background.period))
        cells = repeated(background_cells(rule, background), piece)
        panels.append(titled(_cells_scene(rule, cells, theme), "background"))
    return flowed([*panels, *shade_key(rule, theme)], width, _GAP, align=1)


def unlike_cells(rule: Rule) -> list[Cell]:
    """A cell of the period for each neighbourhood that looks different, as those of staggered rows do not."""
    looks: dict[bytes, Cell] = {}
    for cell, *_ in neighbourhoods(rule).values():
        places = centres(rule.grid, rule.sees(cell)) - centres(rule.grid, [cell])
        looks.setdefault((places.round(4) + 0.0).tobytes(), cell)
    return list(looks.values())


def _cells_scene(rule: Rule, cells: Cells, theme: Theme, mines: Mask | None = None) -> Scene:
    layers = Layers(view_of(Board(rule.grid, cells, None, rule)), theme)
    layers.mines = mines
    return board_scene(layers, None, _UNIT)


def _forbidden(rule: Rule, theme: Theme) -> Iterator[Scene]:
    """Patterns that the rule forbids away from the rim. Cells that do not matter are left out."""
    seen = set()
    for (x, y), bans in zip(rule.kinds, rule.bans, strict=True):
        # Whole periods further on, all the cells that it reads have positive coordinates.
        anchor = x + rule.period[0] * rule.reach[0], y + rule.period[1] * rule.reach[1]
        for constraint in rule.forbidden(anchor) if bans else ():
            for clause in constraint.clauses(range(1, len(constraint.cells) + 1)):
                pattern = {constraint.cells[abs(literal) - 1]: literal < 0 for literal in clause}
                shape = frozenset((Rectangle.around(pattern).local(cell), pattern[cell]) for cell in pattern)
                if shape not in seen:
                    seen.add(shape)
                    yield _pattern_scene(rule, pattern, theme)


def _pattern_scene(rule: Rule, pattern: dict[Cell, bool], theme: Theme) -> Scene:
    window = Rectangle.around(pattern)
    board = Board(rule.grid, np.full((window.bottom, window.right), COVERED, np.uint8), None, rule)
    view = view_of(board, window)
    layers = Layers(view, replace(theme, covered=PAPER))
    layers.mines = view.mask([cell for cell, is_mine in pattern.items() if is_mine])
    layers.paint(pattern, Fill("read", theme.covered))
    return board_scene(layers, None, _UNIT)
