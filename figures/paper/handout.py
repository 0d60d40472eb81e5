"""A handout: puzzles with their mine totals, and a sheet that solves each of them step by step."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Annotated, Any

import numpy as np

from minesmith.figures.board.layers import Fill, Layers
from minesmith.figures.board.view import view_of
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import arranged, layers_of
from minesmith.figures.render.formats import check_figure_names
from minesmith.figures.render.pdf import pdf_bytes
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.marks import Bounds
from minesmith.figures.scene.scene import Scene, beside, in_lines, paragraph, stacked
from minesmith.figures.subjects import Drawable, subject_of
from minesmith.grids.board import Board, cells_of
from minesmith.grids.board_file import BoardOptions
from minesmith.grids.grid import cell_name
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.manifests.construction import Construction
from minesmith.solver.budget import SECONDS, Budget
from minesmith.solver.hint import Hint, hint
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import check_limit
from minesmith.support.reading import PathLike
from minesmith.support.text import counted
from minesmith.support.writing import write_files

# Widths and heights, in points like all lengths here.
PAPERS = {"a4": (595.3, 841.9), "letter": (612.0, 792.0)}
MOST_COVERED = 500
_MARGIN = 48.0
_GAP = 16.0
# A cell is as large as the first if its board fits, and is never smaller than the second.
_UNIT = 18.0
_SMALLEST_UNIT = 7.0
# What a page needs for a puzzle's rulers, and for its title and notes.
_BESIDE = 30.0
_BELOW = 130.0
_TITLE_SIZE = 14.0
_STEP_SIZE = 9.5
_MINE = "#4a4a4a"
_TASK = (
    "Which grey cells are certainly safe, and which are certainly mines? "
    "An empty white cell is a 0, and cell X,Y is in column X of row Y."
)


def write_handout(
    puzzles: Sequence[Drawable],
    path: PathLike,
    *,
    solution: PathLike | None = None,
    title: str = "Minesweeper",
    paper: str = "a4",
    theme: str = "colour",
    seconds: float | None = SECONDS,
    **typed: Annotated[Any, BoardOptions],
) -> None:
    """Write a PDF of puzzles, several to a page, and then their solutions, with a reason for every step.

    A puzzle is to tell the covered cells that are certainly safe, or certainly mines, from what is printed.
    `solution` names a second PDF for the solutions. `paper` is "a4" or "letter". The other options are
    those of `read_board`.
    """
    check_figure_names(path, solution, [".pdf"])
    if paper.lower() not in PAPERS:
        raise InputError(f"unknown paper {paper!r}: choose from {', '.join(PAPERS)}")
    if not puzzles:
        raise InputError("a handout needs a puzzle")
    page = Bounds(0, 0, *PAPERS[paper.lower()]).grown(-_MARGIN)
    options = FigureOptions(theme=theme, labels=False, coordinates=True, **typed)
    boards = {f"Puzzle {number}": _board_of(one, options) for number, one in enumerate(puzzles, 1)}
    pictures = [_picture(layers_of(view_of(board), options), name, page) for name, board in boards.items()]
    blocks = [paragraph(title, page.width, _TITLE_SIZE), paragraph(_TASK, page.width, _STEP_SIZE)]
    blocks += [beside(row, _GAP) for row in in_lines(pictures, "width", page.width, _GAP)]
    questions = _pages(blocks, page, _GAP)
    budget = Budget(seconds)
    blocks = [paragraph(f"{title}: solutions", page.width, _TITLE_SIZE)]
    for name, board in boards.items():
        blocks += _solution(layers_of(view_of(board), options), steps_of(board, name, budget), name, page)
    answers = _pages(blocks, page, 0)
    sheets = {path: questions + answers} if solution is None else {path: questions, solution: answers}
    write_files({name: pdf_bytes(*pages) for name, pages in sheets.items()})


def _board_of(puzzle: Drawable, typed: BoardOptions) -> Board:
    subject = subject_of(puzzle, typed)
    board = subject.board if isinstance(subject, Construction) else subject
    if not isinstance(board, Board):
        raise InputError(f"a puzzle must be a board, not a {type(board).__name__.lower()}")
    check_limit(int(np.count_nonzero(board.cells == COVERED)), MOST_COVERED, "covered cells in a puzzle")
    return board


def steps_of(board: Board, name: str, budget: Budget) -> list[list[Hint]]:
    """All the certain moves, simplest first, with those that have one reason together.

    On paper a cell that is found to be safe shows nothing, so no later step may use its number.
    """
    moves: list[Hint] = []
    while (board.cells == COVERED).any():
        budget.tick(f"{name}, {counted(len(moves), 'cell')} settled")
        move = hint(board, seconds=budget.seconds)
        if move is None:
            raise InputError(f"{name.lower()} has no layout")
        if move.action == "guess":
            break
        moves.append(move)
        cells = board.cells.copy()
        cells[move.cell[::-1]] = FLAG if move.action == "flag" else BLANK
        board = board.with_cells(cells)
    return [list(step) for _, step in groupby(moves, lambda move: (move.action, move.reason))]


def _picture(layers: Layers, name: str, page: Bounds) -> Scene:
    board, frame = layers.view.board, layers.view.frame
    unit = min(_UNIT, (page.width - _BESIDE) / frame.width, (page.height - _BELOW) / frame.height)
    if unit < _SMALLEST_UNIT:
        raise LimitError(f"{name.lower()}, of {board.width}x{board.height} cells, is too large for a page")
    return arranged([layers], [name], None, unit).within(page.width)


def _solution(layers: Layers, steps: Sequence[Sequence[Hint]], name: str, page: Bounds) -> Iterator[Scene]:
    """A board with the number of its step in each settled cell, and then a paragraph for each step."""
    numbers = {move.cell: str(number) for number, step in enumerate(steps, 1) for move in step}
    layers.contents = [numbers.get(cell) for cell in cells_of(layers.view.states == COVERED)]
    layers.sign = lambda number, colour, _: number and glyphs.symbol(number, "", False, colour)
    for action, colour, words in (
        ("open", layers.theme.highlight, "safe"),
        ("flag", _MINE, "mine, with the number of its step"),
    ):
        layers.paint([move.cell for move in chain(*steps) if move.action == action], Fill(action, colour))
        layers.explain(words, legend.swatch(colour))
    picture = _picture(layers, name, page)
    yield Scene(picture.placed(0, _GAP), picture.width, picture.height + 1.3 * _GAP)
    lines = [f"{number}. {_step_text(step)}" for number, step in enumerate(steps, 1)]
    if left := len(layers.contents) - len(numbers):
        lines.append(
            f"That leaves {counted(left, 'cell')}. Each is a mine in one layout and safe in another."
        )
    for line in lines:
        block = paragraph(line, page.width, _STEP_SIZE, "start")
        yield Scene(block.marks, page.width, block.height)


def _step_text(step: Sequence[Hint]) -> str:
    cells = " and ".join(cell_name(move.cell) for move in step)
    is_safe = step[0].action == "open"
    reason = step[0].reason
    if step[1:]:
        return f"Cells {cells} are {'safe' if is_safe else 'mines'}: {re.sub('^it is', 'each is', reason)}."
    return f"Cell {cells} is {'safe' if is_safe else 'a mine'}: {reason}."


def _pages(blocks: Sequence[Scene], page: Bounds, gap: float) -> list[Scene]:
    """Blocks from top to bottom, on as many pages as they need."""
    columns = in_lines([block.centred(page.width) for block in blocks], "height", page.height, gap)
    size = page.right + _MARGIN, page.bottom + _MARGIN
    return [Scene(stacked(column, gap).placed(_MARGIN, _MARGIN), *size) for column in columns]
