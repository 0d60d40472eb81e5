"""The key that shows which cells a number counts, on a grid where the picture does not make that plain."""

from collections.abc import Iterator

from minesmith.figures.board.geometry import by_outline, centres, extent
from minesmith.figures.scene import legend
from minesmith.figures.scene.scene import INK, PAPER, Mark, Scene, beside, circle, scene_of, shape
from minesmith.figures.scene.theme import Theme, tint
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell, Grid

_UNIT = 5.0
_LARGEST = 45.0


def neighbourhood_key(grid: Grid, theme: Theme) -> list[Scene]:
    """A picture of each neighbourhood, and a caption. Empty if neighbours are just the cells that touch."""
    if all(grid.offsets(*cell) == grid.faces.touching(cell) for cell in grid.kinds):
        return []
    kinds: dict[tuple[Cell, ...], list[Cell]] = {}
    for cell in grid.kinds:
        kinds.setdefault(grid.offsets(*cell), []).append(cell)
    pictures = [scene_of(_neighbours(grid, cells[0], theme)) for cells in kinds.values()]
    if len(kinds) > 1:
        places = [" or ".join(f"{x},{y}" for x, y in cells) for cells in kinds.values()]
        pictures = [
            beside([picture, legend.words(f"at {place}")], 0, 0.5)
            for picture, place in zip(pictures, places, strict=True)
        ]
    period = f" (modulo {grid.period[0]},{grid.period[1]})" if len(kinds) > 1 else ""
    return [*pictures, legend.words(f"neighbours on the {grid.name} grid{period}")]


def needs_coordinates(grid: Grid) -> bool:
    """Whether only its coordinates tell which neighbourhood a cell has, since all cells look alike."""
    return grid.faces.period == (1, 1) and len(set(grid.steps)) > 1


def _neighbours(grid: Grid, cell: Cell, theme: Theme) -> Iterator[Mark]:
    around = grid.neighbours(cell)
    block = Rectangle.around([cell, *around])
    bounds = extent(grid, block)
    unit = min(_UNIT, _LARGEST / max(bounds.width, bounds.height))
    every = [one for row in block.rows() for one in row]
    for cells, fill, role in (
        (every, PAPER, "no neighbour"),
        (around, tint(theme.accent, 0.45), "neighbour"),
    ):
        for corners, at in by_outline(grid, cells):
            yield shape([unit * corners], unit * at, fill=fill, stroke=theme.edge, width=0.2, role=role)
    yield shape([circle(0.25 * unit, 8)], unit * centres(grid, [cell]), fill=INK, role="dot")
