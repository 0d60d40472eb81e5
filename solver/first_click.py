"""The rules by which a game protects the first click, as weights on layouts."""

from collections.abc import Iterator

from minesmith.grids.board import Board
from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError

RULES = {
    "any": "the first click may hit a mine",
    "safe": "mines are dealt anywhere but on the first click",
    "zero": "mines are dealt anywhere but on the first click and its neighbours",
    "moved": "a mine under the first click moves to the first free cell in reading order",
}


def check_rule(rule: str) -> None:
    if rule not in RULES:
        raise InputError(f"unknown first-click rule {rule!r}: choose from {', '.join(RULES)}")


def cases(board: Board, click: Cell, rule: str) -> Iterator[dict[Cell, bool]]:
    """A rule as sets of assumptions: a layout's weight is how many it meets. Each implies the one before.

    Under "moved", a layout arises when dealt as it is, and also once for each mine in the unbroken run of
    mines that starts the board, since any of those may have come from under the click.
    """
    check_rule(rule)
    board.require(click)
    if rule == "moved" and board.mines is None:
        raise InputError("the rule 'moved' needs a board with a mine total")
    safe = [] if rule == "any" else [click, *board.neighbours(click)] if rule == "zero" else [click]
    assumptions = dict.fromkeys(safe, False)
    yield dict(assumptions)
    if rule == "moved":
        for cell in ((x, y) for y in range(board.height) for x in range(board.width) if (x, y) != click):
            assumptions[cell] = True
            yield dict(assumptions)
