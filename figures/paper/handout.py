"""A handout: puzzles with their mine totals, and a sheet that solves each of them step by step."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from minesmith.figures.board.board_scene import board_scene, key_scenes
from minesmith.figures.board.geometry import extent
from minesmith.figures.board.layers import Content, Fill, Layers
from minesmith.figures.board.view import view_of
from minesmith.figures.options import FigureOptions
from minesmith.figures.panels import layers_of
from minesmith.figures.render.formats import check_figure_names
from minesmith.figures.scene import legend
from minesmith.figures.scene.names import Symbol
from minesmith.figures.scene.scene import Scene, beside, in_columns, in_rows, paragraph, stacked
from minesmith.figures.scene.theme import theme_named
from minesmith.figures.subjects import Subject, subject_of
from minesmith.grids.board import Board, cells_of
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.manifests.construction import Construction
from minesmith.solver.budget import SECONDS, Budget
from minesmith.solver.games.generate import Game
from minesmith.solver.hint import Hint, hint
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import check_limit
from minesmith.support.reading import PathLike
from minesmith.support.text import counted
from minesmith.support.writing import write_files

Puzzle = Subject | Game | PathLike

# Widths and heights, in points like all lengths here.
PAPERS = {"a4": (595.3, 841.9), "letter": (612.0, 792.0)}
MOST_COVERED = 500
_MARGIN = 48.0
_GAP = 16.0
# A cell is as large as the first if its board fits, and is never smaller than the second.
_UNIT = 18.0
_SMALLEST_UNIT = 7.0
# What a page needs for the title, rulers and notes of a puzzle, and a key's least width.
_TRIMMINGS = (30.0, 130.0)
_KEY_WIDTH = 236.0
_STEP_SIZE = 9.5
_MINE = "#4a4a4a"
_TASK = (
    "Which grey cells are certainly safe, and which are certainly mines? "
    "An empty white cell is a 0, and cell X,Y is in column X of row Y."
)


class _Page(NamedTuple):
    """The room within a page's margins."""

    width: float
    height: float


def write_handout(
    puzzles: Sequence[Puzzle],
    path: PathLike,
    *,
    solution: PathLike | None = None,
    title: str = "Minesweeper",
    paper: str = "a4",
    theme: str = "colour",
    seconds: float | None = SECONDS,
) -> None:
    """Write a PDF of puzzles, several to a page, and then their solutions, with a reason for every step.

    A puzzle is to tell the covered cells that are certainly safe, or certainly mines, from what is printed.
    `solution` names a second PDF for the solutions. `paper` is "a4" or "letter".
    """
    check_figure_names(path, solution, [".pdf"])
    if paper.lower() not in PAPERS:
        raise InputError(f"unknown paper {paper!r}: choose from {', '.join(PAPERS)}")
    if not puzzles:
        raise InputError("a handout needs a puzzle")
    page = _Page(*(side - 2 * _MARGIN for side in PAPERS[paper.lower()]))
    options = FigureOptions(theme_named(theme), labels=False, coordinates=True)
    boards = {f"Puzzle {number}": _board_of(one) for number, one in enumerate(puzzles, 1)}
    pictures = [_picture(layers_of(view_of(board), options), name, page) for name, board in boards.items()]
    rows = [beside(row, _GAP) for row in in_rows(pictures, page.width, _GAP)]
    questions = _pages([_heading(title, page), paragraph(_TASK, page.width, _STEP_SIZE), *rows], page, _GAP)
    budget, blocks = Budget(seconds), [_heading(f"{title}: solutions", page)]
    for name, board in boards.items():
        blocks += _solution(board, steps_of(board, name, budget), name, options, page)
    answers = _pages(blocks, page, 0)
    from minesmith.figures.render.matplotlib_backend import pdf_bytes

    sheets = {path: questions + answers} if solution is None else {path: questions, solution: answers}
    write_files({name: pdf_bytes(*pages) for name, pages in sheets.items()})


def _board_of(puzzle: Puzzle) -> Board:
    subject = subject_of(puzzle)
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


def _heading(words: str, page: _Page) -> Scene:
    return paragraph(words, page.width, 14)


def _picture(layers: Layers, name: str, page: _Page) -> Scene:
    board = layers.view.board
    frame = extent(board.grid, board.bounds)
    unit = min(_UNIT, *np.subtract(page, _TRIMMINGS) / (frame.width, frame.height))
    if unit < _SMALLEST_UNIT:
        raise LimitError(f"{name.lower()}, of {board.width}x{board.height} cells, is too large for a page")
    picture = board_scene(layers, page.width, title=name, unit=unit, key=False)
    return stacked([picture, *key_scenes([layers], max(picture.width, _KEY_WIDTH))], 1)


def _solution(
    board: Board, steps: Sequence[Sequence[Hint]], name: str, options: FigureOptions, page: _Page
) -> Iterator[Scene]:
    """A board with the number of its step in each settled cell, and then a paragraph for each step."""
    layers = layers_of(view_of(board), options)
    colours = {"open": options.theme.highlight, "flag": _MINE}
    fills = {action: layers.add_fills([Fill(action, colour, colour)]) for action, colour in colours.items()}
    contents: dict[tuple[int, int], Content | None] = dict.fromkeys(cells_of(board.cells == COVERED))
    for number, step in enumerate(steps, 1):
        for move in step:
            contents[move.cell] = Symbol(str(number)), False
            layers.fills[move.cell[::-1]] = fills[move.action]
    layers.contents = lambda: list(contents.values())
    words = {"open": "safe", "flag": "mine, with the number of its step"}
    layers.key["steps"] = [legend.entry([legend.swatch(colours[one])], words[one]) for one in colours]
    picture = _picture(layers, name, page)
    yield Scene(picture.placed(0, _GAP), picture.width, picture.height + 1.3 * _GAP)
    lines = [f"{number}. {_step_text(step)}" for number, step in enumerate(steps, 1)]
    if left := sum(content is None for content in contents.values()):
        lines.append(
            f"That leaves {counted(left, 'cell')}. Each is a mine in one layout and safe in another."
        )
    for line in lines:
        block = paragraph(line, page.width, _STEP_SIZE, "start")
        yield Scene(block.marks, page.width, block.height)


def _step_text(step: Sequence[Hint]) -> str:
    cells = " and ".join("{},{}".format(*move.cell) for move in step)
    verdicts = ("is safe", "are safe") if step[0].action == "open" else ("is a mine", "are mines")
    if step[1:]:
        return f"Cells {cells} {verdicts[1]}: {re.sub('^it is', 'each is', step[0].reason)}."
    return f"Cell {cells} {verdicts[0]}: {step[0].reason}."


def _pages(blocks: Sequence[Scene], page: _Page, gap: float) -> list[Scene]:
    """Blocks from top to bottom, on as many pages as they need."""
    columns = in_columns([block.centred(page.width) for block in blocks], page.height, gap)
    size = page.width + 2 * _MARGIN, page.height + 2 * _MARGIN
    return [Scene(stacked(column, gap).placed(_MARGIN, _MARGIN), *size) for column in columns]
