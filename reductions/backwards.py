"""The reductions run backwards: a best player's moves answer weak MAJSAT, or decide a QBF.

The player is asked for moves until it opens a peek cell that is a bet. Every other cell that it opens
is given a number without solving the board. A silent cell has only one to show. A cell that shows a
share may show either of its two, since the shares are independent and uniform until s is guessed.
So there is at most one call for each covered cell, and a bounded amount of work for each call.
"""

from collections.abc import Callable
from dataclasses import replace

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest
from minesmith.support.cardinality import exactly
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
        cells[y, x] = _possible_number(board, (x, y), 2 if (x, y) in peek_cells else 1)
        position = replace(position, cells=cells)


def _bets(manifest: Manifest) -> dict[Cell, int]:
    """The value bet on by opening each cell of a peek that f, or s, guards."""
    guards = [peek.guard for peek in manifest.peeks if peek.cells == manifest.bets]
    if not guards:
        raise InputError("the manifest's bets are not the cells of a peek")
    return {
        cell: bit for peek in manifest.peeks if peek.guard == guards[0] for bit, cell in enumerate(peek.cells)
    }


def _possible_number(board: Board, cell: Cell, expected: int) -> int:
    """The least number that a cell can show, given that its gadget lets it show `expected` different ones.

    The numbers nearby allow all of those and perhaps more, so the window grows until they allow no more.
    """
    radius = _FIRST_RADIUS
    while len(numbers := _numbers_allowed(board, cell, radius)) > expected:
        if radius > max(board.width, board.height):
            raise InputError(f"cell {cell[0]},{cell[1]} leaks: the board is not what its manifest says")
        radius *= 2
    if not numbers:
        raise InputError(f"the player opened {cell[0]},{cell[1]}, a certain mine, so it is no best player")
    return min(numbers)


def _numbers_allowed(board: Board, cell: Cell, radius: int) -> list[int]:
    """What the cell can show if only the numbers within `radius` rows and columns of it must be met."""
    variables = {cell: 1}

    def surroundings(centre: Cell) -> tuple[list[int], int]:
        near = board.neighbours(centre)
        covered = [variables.setdefault(one, len(variables) + 1) for one in near if board[one] == COVERED]
        return covered, sum(board[one] == FLAG for one in near)

    clauses = [[-1]]
    for y in range(max(0, cell[1] - radius), min(board.height, cell[1] + radius + 1)):
        for x in range(max(0, cell[0] - radius), min(board.width, cell[0] + radius + 1)):
            if board[x, y] < COVERED:
                covered, flags = surroundings((x, y))
                clauses += exactly(covered, board[x, y] - flags)
    covered, flags = surroundings(cell)
    numbers = []
    with new_solver(clauses) as solver:
        for mines in range(len(covered) + 1):
            selector = len(variables) + 1 + mines
            for clause in exactly(covered, mines):
                solver.add_clause([-selector, *clause])
            if solve(solver, [selector]):
                numbers.append(flags + mines)
    return numbers
