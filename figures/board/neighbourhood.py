"""What a reader must be told of a rule: its words, its signs, and the cells that a clue reads."""

from minesmith.figures.board.geometry import centres, extent, outline, polygons
from minesmith.figures.board.layers import Layers
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.marks import INK, PAPER, circle, shape
from minesmith.figures.scene.scene import Scene, beside, scene_of
from minesmith.figures.scene.theme import Theme, tint
from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, Rule

_UNIT = 5.0
# A picture is at most so many units across.
_LARGEST = 9.0


def add_rule(layers: Layers) -> None:
    """State the rule in the key, unless it is the usual one, and explain cells that show nothing."""
    rule, theme = layers.view.board.rule, layers.theme
    if not rule.is_plain:
        words = legend.words(f"{rule.name.capitalize()}: {rule.description}")
        layers.key[f"rule {rule.name}"] = [words, *shade_key(rule, theme)]
    layers.key[f"neighbours on {rule.grid.name}"] = neighbourhood_key(rule, theme)
    # Where all cells look alike, only its coordinates tell which neighbourhood a cell has.
    layers.coordinates |= rule.grid.faces.period == (1, 1) and len(neighbourhoods(rule)) > 1
    if (layers.view.states == BLANK).any():
        layers.explain("open, and shows nothing", legend.swatch(PAPER, theme.edge), glyphs.DASH)


def shade_key(rule: Rule, theme: Theme) -> list[Scene]:
    """The sign of each shade by which the rule tells cells apart."""
    shades = max(rule.shades, default=0)
    entries = []
    for shade in range(1, shades + 1):
        cells = [cell for cell in rule.kinds if rule.shade(cell) == shade]
        words = "coloured cell" if shades == 1 else f"cell {_either(cells)} modulo {cell_name(rule.period)}"
        corners = outline(rule.grid, cells[0])
        cell = shape(corners, fill=PAPER, stroke=theme.edge, width=0.03, role="sample")
        entries.append(legend.entry([cell, glyphs.wedge(corners, shade, theme)], words))
    return entries


def neighbourhood_key(rule: Rule, theme: Theme) -> list[Scene]:
    """A picture of each neighbourhood, and a caption. Empty if a clue reads just the cells that touch."""
    grid = rule.grid
    kinds = neighbourhoods(rule)
    if all(steps == grid.faces.touching(cell) for steps, cells in kinds.items() for cell in cells):
        return []
    words = f"neighbours on the {grid.name} grid" if rule.counts_neighbours else "the cells that a clue reads"
    if len(kinds) == 1:
        return [neighbourhood_scene(rule, rule.kinds[0], theme), legend.words(words)]
    pictures = []
    for cells in kinds.values():
        picture = neighbourhood_scene(rule, cells[0], theme)
        pictures.append(beside([picture, legend.words(f"at {_either(cells)}")], 0, 0.5))
    return [*pictures, legend.words(f"{words} (modulo {cell_name(rule.period)})")]


def _either(cells: list[Cell]) -> str:
    return " or ".join(map(cell_name, cells))


def neighbourhoods(rule: Rule) -> dict[tuple[Cell, ...], list[Cell]]:
    """The cells of one period, by the steps to the cells that their clues read."""
    groups: dict[tuple[Cell, ...], list[Cell]] = {}
    for cell, table in zip(rule.kinds, rule.tables, strict=True):
        groups.setdefault(table.steps, []).append(cell)
    return groups


def neighbourhood_scene(rule: Rule, cell: Cell, theme: Theme, unit: float = _UNIT) -> Scene:
    """A cell with a dot, among the tinted cells that its clue reads."""
    grid = rule.grid
    around = rule.sees(cell)
    block = Rectangle.around([cell, *around])
    bounds = extent(grid, block)
    unit *= min(1, _LARGEST / max(bounds.width, bounds.height))
    every = [one for row in block.rows() for one in row]
    edges = {"stroke": theme.edge, "width": 0.04}
    marks = [
        *polygons(grid, every, fill=PAPER, role="no neighbour", **edges),
        *polygons(grid, around, fill=tint(theme.accent, 0.45), role="neighbour", **edges),
        shape(circle(0.25, 8), centres(grid, [cell]), INK, role="dot"),
    ]
    return scene_of(mark.placed((0, 0), unit) for mark in marks)
