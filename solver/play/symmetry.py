"""Cells that a turn or reflection of the position exchanges are equally good moves."""

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.windows import neighbour_counts


def symmetric_cells(board: Board) -> dict[Cell, Cell]:
    """For each covered cell, the least of its images under the symmetries of a plain position.

    Only the covered cells, and the mines that the numbers beside them still lack, have to match.
    """
    grid, covered = board.grid, board.cells == COVERED
    lacking = board.cells.astype(int) - neighbour_counts(grid, board.cells == FLAG)
    clues = (board.cells < BLANK) & (neighbour_counts(grid, covered) > 0)
    least = {cell: cell for cell in cells_of(covered)}
    labels = {**dict.fromkeys(least, COVERED), **{(x, y): lacking[y, x] for x, y in cells_of(clues)}}
    corner = min(labels, key=grid.centre)
    for mirror in grid.mirrors:
        for turns in range(grid.turns):
            turned = {cell: grid.oriented(cell, turns, mirror) for cell in labels}
            source = min(turned.values(), key=grid.centre)
            images = {cell: grid.moved(image, source, corner) for cell, image in turned.items()}
            matches = {
                cell: image for cell, image in images.items() if image and labels.get(image) == labels[cell]
            }
            if len(matches) == len(labels):
                least = {cell: min(image, matches[cell]) for cell, image in least.items()}
    return least
