"""What a reader must be told before a board can be solved: its rule, its signs and its mine total."""

from minesmith.figures.board.geometry import outline
from minesmith.figures.board.layers import Layers
from minesmith.figures.board.neighbourhood import neighbourhood_key
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.scene import PAPER, Scene, paragraph, points, shape
from minesmith.figures.scene.theme import Theme
from minesmith.grids.rule import BLANK, Rule
from minesmith.support.text import counted

_RULE_WIDTH = 232.0


def add_rule(layers: Layers) -> None:
    """State the rule in the key, unless it is the usual one, and explain cells that show nothing."""
    board, theme = layers.view.board, layers.theme
    rule = board.rule
    if not rule.is_plain:
        words = f"{rule.name.capitalize()}: {rule.description}"
        layers.key[f"rule {rule.name}"] = [
            paragraph(words, _RULE_WIDTH, legend.SIZE),
            *shade_key(rule, theme),
        ]
    layers.key[f"neighbours on {board.grid.name}"] = neighbourhood_key(rule, theme)
    if (board.cells[layers.view.window.slices] == BLANK).any():
        sample = [legend.swatch(PAPER, theme.edge), glyphs.dashes(points((0, 0)), legend.SAMPLE)]
        layers.key["blank"] = [legend.entry(sample, "open, and shows nothing")]


def shade_key(rule: Rule, theme: Theme) -> list[Scene]:
    """The sign of each shade by which the rule tells cells apart."""
    shades, entries = max(rule.shades, default=0), []
    for shade in range(1, shades + 1):
        cells = " or ".join(f"{x},{y}" for x, y in rule.kinds if rule.shade((x, y)) == shade)
        words = "coloured cell" if shades == 1 else "cell {} modulo {},{}".format(cells, *rule.period)
        corners = legend.SAMPLE * outline(rule.grid, next(c for c in rule.kinds if rule.shade(c) == shade))
        cell = shape([corners], fill=PAPER, stroke=theme.edge, width=0.3, role="sample")
        entries.append(legend.entry([cell, glyphs.wedges(corners, shade, points((0, 0)), theme)], words))
    return entries


def add_total(layers: Layers) -> None:
    """Give the mine total, without which a puzzle may have no one answer."""
    view = layers.view
    if view.board.mines is not None:
        where = "in all" if view.window == view.board.bounds else "on the whole board"
        layers.notes.append([legend.words(f"{counted(view.board.mines, 'mine')} {where}, flags included")])
