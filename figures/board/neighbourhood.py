"""Pictures of the cells that a clue reads, for grids and rules where a board does not make that plain."""

from minesmith.figures.board.geometry import by_outline, centres, extent
from minesmith.figures.scene import legend
from minesmith.figures.scene.scene import INK, PAPER, Mark, Scene, beside, circle, scene_of, shape
from minesmith.figures.scene.theme import Theme, tint
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import Rule

_UNIT = 5.0
# A picture is at most so many units across.
_LARGEST = 9.0


def neighbourhood_key(rule: Rule, theme: Theme) -> list[Scene]:
    """A picture of each neighbourhood, and a caption. Empty if a clue reads just the cells that touch."""
    grid = rule.grid
    if all(_steps(rule, cell) == grid.faces.touching(cell) for cell in rule.kinds):
        return []
    kinds = neighbourhoods(rule)
    pictures = [neighbourhood_scene(rule, cells[0], theme) for cells in kinds]
    if len(kinds) > 1:
        places = [" or ".join(f"{x},{y}" for x, y in cells) for cells in kinds]
        pictures = [
            beside([picture, legend.words(f"at {place}")], 0, 0.5)
            for picture, place in zip(pictures, places, strict=True)
        ]
    period = " (modulo {},{})".format(*rule.period) if len(kinds) > 1 else ""
    what = f"neighbours on the {grid.name} grid" if rule.counts_neighbours else "the cells that a clue reads"
    return [*pictures, legend.words(what + period)]


def neighbourhoods(rule: Rule) -> list[list[Cell]]:
    """The cells of one period, in groups whose clues read the cells at the same steps."""
    groups: dict[tuple[Cell, ...], list[Cell]] = {}
    for cell in rule.kinds:
        groups.setdefault(_steps(rule, cell), []).append(cell)
    return list(groups.values())


def _steps(rule: Rule, cell: Cell) -> tuple[Cell, ...]:
    return rule.tables[rule.kind(*cell)].steps


def needs_coordinates(rule: Rule) -> bool:
    """Whether only its coordinates tell which neighbourhood a cell has, since all cells look alike."""
    return rule.grid.faces.period == (1, 1) and len(neighbourhoods(rule)) > 1


def neighbourhood_scene(rule: Rule, cell: Cell, theme: Theme, unit: float = _UNIT) -> Scene:
    """A cell with a dot, among the tinted cells that its clue reads."""
    grid = rule.grid
    around = rule.sees(cell)
    block = Rectangle.around([cell, *around])
    bounds = extent(grid, block)
    unit *= min(1, _LARGEST / max(bounds.width, bounds.height))
    every = [one for row in block.rows() for one in row]
    marks: list[Mark] = [
        shape([unit * corners], unit * at, fill=fill, stroke=theme.edge, width=0.04 * unit, role=role)
        for cells, fill, role in (
            (every, PAPER, "no neighbour"),
            (around, tint(theme.accent, 0.45), "neighbour"),
        )
        for corners, at in by_outline(grid, cells)
    ]
    return scene_of(
        [*marks, shape([circle(0.25 * unit, 8)], unit * centres(grid, [cell]), fill=INK, role="dot")]
    )
