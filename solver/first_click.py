"""The rules by which a game protects the first click, as weights on layouts."""

from collections.abc import Iterator
from itertools import product

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Rule
from minesmith.support.errors import InputError

RULES = {
    "any": "the first click may hit a mine",
    "safe": "mines are dealt anywhere but on the first click",
    "zero": "mines are dealt anywhere but on the first click and its neighbours",
    "moved": "a mine under the first click moves to the first free cell in reading order",
}


def check_protection(protection: str, rule: Rule) -> None:
    """Refuse a first-click rule that is unknown, or that the game's rule leaves no room for."""
    if protection not in RULES:
        raise InputError(f"unknown first-click rule {protection!r}: choose from {', '.join(RULES)}")
    if protection == "moved" and rule.forbids:
        raise InputError(f"the first-click rule 'moved' could move a mine to where {rule.name} forbids it")


def protected(board: Board, click: Cell, protection: str) -> list[Cell]:
    """The cells that hold no mine once the click is made."""
    if protection == "any":
        return []
    return [click, *board.neighbours(click)] if protection == "zero" else [click]


def cases(board: Board, click: Cell, protection: str) -> Iterator[dict[Cell, bool]]:
    """A rule as sets of assumptions: a layout's weight is how many it meets. Each implies the one before.

    Under "moved", a layout arises when dealt as it is, and also once for each mine in the unbroken run of
    mines that starts the board, since any of those may have come from under the click.
    """
    check_protection(protection, board.rule)
    board.require(click)
    if protection == "moved" and board.mines is None:
        raise InputError("the rule 'moved' needs a board with a mine total")
    assumptions = dict.fromkeys(protected(board, click, protection), False)
    yield dict(assumptions)
    if protection == "moved":
        for y, x in product(range(board.height), range(board.width)):
            if (x, y) != click:
                assumptions[x, y] = True
                yield dict(assumptions)
