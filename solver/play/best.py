"""Best play: the highest chance of clearing a position, and every move that keeps it.

A move whose number is certain, given that it is safe, can be put off to the end at no loss. So of the
layouts S, best play wins

    W(S) = max(1, max of W(S, c) over the cells c that can show two numbers in S)
    W(S, c) = the sum, over the numbers k that c shows in S, of W(S where c shows k)

A covered cell c, silent or not, is a best move when W(S, c) = W(S). Where a cell may show any of a set of
clues, the set takes the place of the number. Two sets of one cell must then be equal or disjoint.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget
from minesmith.solver.play.branch_and_bound import search
from minesmith.solver.play.dynamic import GuessTable
from minesmith.solver.play.game import ListedGame, game_of, size_text
from minesmith.support.errors import InputError, LimitError

MAX_LAYOUTS = 1 << 18
# With more covered cells than this, looking for a symmetry costs more than it is likely to save.
_MOST_SYMMETRIC_CELLS = 1000


@dataclass(frozen=True)
class Play:
    """The value of a position: best play wins `won` of the `layouts`. `best` holds every best move."""

    win: Fraction
    best: tuple[Cell, ...]
    layouts: int
    won: int


def play(
    board: Board,
    *,
    first_click_safe: bool = False,
    max_layouts: int = MAX_LAYOUTS,
    seconds: float | None = SECONDS,
    megabytes: int = MEGABYTES,
) -> Play:
    """The exact win probability under best play, and every best move.

    With `first_click_safe` the board must be fully covered, and only the layouts in which the first
    cell opened is safe count. A position with no layout has `layouts == 0`. One whose layouts differ
    in their number of mines is refused.

    >>> from minesmith.grids.board_file import parse_board
    >>> play(parse_board("7x1x2\\nH1H1HHH"))
    Play(win=Fraction(2, 3), best=((0, 0), (4, 0), (6, 0)), layouts=3, won=2)
    """
    if first_click_safe:
        check_unopened(board)
    budget = Budget(seconds, megabytes)
    game = game_of(board, max_layouts, budget)
    if game is None:
        return Play(Fraction(0), (), 0, 0)
    if first_click_safe:
        return best_first_click(game, budget)
    won, best = best_play(game, game.everything, budget)
    return Play(Fraction(won, game.count), tuple(best), game.count, won)


def best_first_click(game: ListedGame, budget: Budget) -> Play:
    """Best play after a safe first click. The layouts are those that the first of the best clicks allows."""
    safe_sets = {one: game.safe[one] for one in np.unique(game.literals).tolist() if game.safe[one]}
    sizes = {layouts.bit_count() for layouts in safe_sets.values()}
    if len(sizes) == 1:
        (count,), (won, best) = sizes, best_play(game, game.everything, budget)
        return Play(Fraction(won, count), tuple(best), count, won)
    # Forbidden patterns make some cells safer than others, so each click is a game of its own.
    wins = {one: best_play(game, layouts, budget)[0] for one, layouts in safe_sets.items()}
    shares = {one: Fraction(wins[one], layouts.bit_count()) for one, layouts in safe_sets.items()}
    win = max(shares.values())
    best = game.cells(np.isin(game.literals, [one for one, share in shares.items() if share == win]))
    first = game.literal(best[0])
    return Play(win, tuple(best), safe_sets[first].bit_count(), wins[first])


def best_move(
    board: Board,
    *,
    max_layouts: int = MAX_LAYOUTS,
    seconds: float | None = SECONDS,
    megabytes: int = MEGABYTES,
) -> Cell:
    """A best player: the first best move that can show two numbers, or else the first best move.

    >>> from minesmith.grids.board_file import parse_board
    >>> best_move(parse_board("7x1x2\\nH1H1HHH"))
    (4, 0)
    """
    budget = Budget(seconds, megabytes)
    game = game_of(board, max_layouts, budget)
    best = [] if game is None else best_play(game, game.everything, budget)[1]
    if game is None or not best:
        raise InputError("there is no move: the position has no layout, or is already cleared")
    return next((cell for cell in best if cell in game.informative), best[0])


def best_play(game: ListedGame, layouts: int, budget: Budget) -> tuple[int, list[Cell]]:
    """W and the best moves, when only these layouts are still possible."""
    moves = list(dict.fromkeys(game.informative.values()))
    table = GuessTable(layouts, moves, budget)
    literals, is_small = game.literals, table.is_small()
    whole = layouts == game.everything and game.board.rule.is_plain
    if whole and not is_small and len(literals) <= _MOST_SYMMETRIC_CELLS:
        literals = np.array([game.literal(cell) for cell in symmetric_cells(game.board).values()])
    distinct, candidate_of = np.unique(literals, return_inverse=True)
    candidates = [game.safe[one] for one in distinct]
    try:
        won, is_best = table.solve(candidates) if is_small else search(layouts, moves, candidates, budget)
    except LimitError as error:
        raise LimitError(f"the game has {size_text(game.count)}: {error.cause}") from None
    return won, game.cells(np.array(is_best, bool)[candidate_of])


def symmetric_cells(board: Board) -> dict[Cell, Cell]:
    """For each covered cell, the least of its images under the symmetries of a plain position.

    Those are equally good moves. Only the covered cells, and the mines that the numbers beside them
    still lack, have to match.
    """
    grid, covered = board.grid, board.cells == COVERED
    lacking = board.cells.astype(int) - neighbour_counts(grid, board.cells == FLAG)
    clues = (board.cells < BLANK) & (neighbour_counts(grid, covered) > 0)
    least = {cell: cell for cell in cells_of(covered)}
    labels = dict.fromkeys(least, COVERED)
    labels |= {(x, y): lacking[y, x] for x, y in cells_of(clues)}
    corner = min(labels, key=grid.centre)
    for mirror in grid.mirrors:
        for turns in range(grid.turns):
            turned = {cell: grid.oriented(cell, turns, mirror) for cell in labels}
            source = min(turned.values(), key=grid.centre)
            images = {cell: grid.moved(image, source, corner) for cell, image in turned.items()}
            if all(image and labels.get(image) == labels[cell] for cell, image in images.items()):
                least = {cell: min(image, images[cell] or image) for cell, image in least.items()}
    return least


def check_unopened(board: Board) -> None:
    """Refuse a board on which a safe first click means nothing."""
    if (board.cells != COVERED).any():
        raise InputError("a safe first click needs a fully covered board")
    if board.mines == board.cells.size:
        raise InputError("the first click cannot be safe: every cell is a mine")
