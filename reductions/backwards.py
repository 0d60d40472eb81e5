"""The reductions run backwards: a best player's moves answer weak MAJSAT, or decide a QBF.

The player is asked for moves until it opens a peek cell that is a bet. Every other cell that it opens
is given a clue without solving the board. A silent cell has only one to show. A cell that shows a
share may show either of its two, since the shares are independent and uniform until s is guessed.
So there is at most one call for each covered cell, and a bounded amount of work for each call.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import count

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest
from minesmith.support.errors import InputError
from minesmith.support.progress import Progress
from minesmith.support.sat import new_solver, solve

Player = Callable[[Board], Cell]

_FIRST_RADIUS = 2


def majority(construction: Construction, player: Player) -> int:
    """A value that f takes on at least half of its inputs, read off a best player's game on a pp board.

    `player` is any function from a position to one of its best moves.

    >>> import minesmith
    >>> board = minesmith.reduce("pp", minesmith.parse_expression("a | b"))
    >>> majority(board, minesmith.best_move)
    1
    """
    manifest = construction.manifest
    if manifest.kind != "pp":
        raise InputError(f"the majority is read off a pp board, and this one is {manifest.kind}")
    if manifest.bets is None:
        # With no input left, f is a constant, and its cell shows which.
        (cell,) = manifest.outputs.values()
        return int(construction.board[cell] == FLAG)
    return _bet(construction, player)


def qbf_truth(construction: Construction, player: Player) -> bool:
    """Whether a QBF is true, read off a best player's game on its pspace board, built with `switch`.

    `player` is any function from a position to one of its best moves.

    >>> import minesmith
    >>> qbf = minesmith.parse_expression("forall x; exists y: x ^ y")
    >>> qbf_truth(minesmith.reduce("pspace", qbf, switch=True), minesmith.best_move)
    True
    """
    if construction.manifest.kind != "pspace" or not construction.manifest.options.switch:
        raise InputError("a QBF is decided on a pspace board built with --switch")
    return bool(_bet(construction, player))


def _bet(construction: Construction, player: Player) -> int:
    board = position = construction.board
    bets = _bets(construction.manifest)
    peek_cells = {cell for peek in construction.manifest.peeks for cell in peek.cells}
    progress = Progress("asking the player")
    while True:
        x, y = map(int, player(position))
        if (x, y) not in position or position[x, y] != COVERED:
            raise InputError(f"the player chose {x},{y}, which is not a covered cell")
        if (x, y) in bets:
            return bets[x, y]
        progress.update(f"it opened {x},{y}")
        cells = position.cells.copy()
        cells[y, x] = _possible_clue(board, (x, y), 2 if (x, y) in peek_cells else 1)
        position = position.with_cells(cells)


def _bets(manifest: Manifest) -> dict[Cell, int]:
    """The value bet on by opening each cell of a peek that f, or s, guards."""
    guards = [peek.guard for peek in manifest.peeks if peek.cells == manifest.bets]
    if not guards:
        raise InputError("the manifest's bets are not the cells of a peek")
    return {
        cell: bit for peek in manifest.peeks if peek.guard == guards[0] for bit, cell in enumerate(peek.cells)
    }


def _possible_clue(board: Board, cell: Cell, expected: int) -> int:
    """The least clue that a cell can show, given that its gadget lets it tell `expected` different things.

    The clues nearby allow all of those and perhaps more, so the window grows until they allow no more.
    """
    radius = _FIRST_RADIUS
    while len(outcomes := _outcomes(board, cell, radius)) > expected:
        if radius > max(board.width, board.height):
            raise InputError(f"cell {cell[0]},{cell[1]} leaks: the board is not what its manifest says")
        radius *= 2
    if not outcomes:
        raise InputError(f"the player opened {cell[0]},{cell[1]}, a certain mine, so it is no best player")
    return min(map(min, outcomes))


def _outcomes(board: Board, cell: Cell, radius: int) -> set[frozenset[int]]:
    """Each choice of clues that the cell can have, if only the cells within `radius` of it must be obeyed."""
    variables: dict[Cell, int] = defaultdict(count(1).__next__)
    clauses = [[-variables[cell]]]
    for row in Rectangle(*cell, 1, 1).grown(radius).within(board.bounds).rows():
        for constraint in (one for centre in row for one in board.constraints(centre)):
            clauses += constraint.clauses([variables[one] for one in constraint.cells])
    seen = [one for one in board.rule.sees(cell) if one in board]
    flags = {one for one in seen if board[one] == FLAG}
    covered = {one: variables[one] for one in seen if board[one] == COVERED}
    outcomes = set()
    with new_solver(clauses) as solver:
        while solve(solver):
            model = set(solver.get_model())
            mines = {one for one, variable in covered.items() if variable in model}
            outcomes.add(board.rule.shows(cell, flags | mines))
            solver.add_clause([-variable if one in mines else variable for one, variable in covered.items()])
    return outcomes
