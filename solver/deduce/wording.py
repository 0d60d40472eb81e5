"""Cells, statements and short proofs in words."""

from collections.abc import Iterable, Sequence

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, cell_name, cell_names
from minesmith.solver.deduce.statements import Statement, forced

_MOST_WAYS = 3
_MOST_STEPS = 6
_MOST_PATTERNS = 6


def cell_list(cells: Sequence[Cell]) -> str:
    """Cells for a sentence."""
    *most, last = map(cell_name, cells)
    return f"{' '.join(most)} and {last}" if most else last


def clue_cells(statements: Iterable[Statement]) -> tuple[Cell, ...]:
    return tuple(one.place[0] for one in statements if one.is_clue)


def pattern_cells(statements: Iterable[Statement]) -> tuple[tuple[Cell, ...], ...]:
    return tuple(dict.fromkeys(one.place for one in statements if not one.is_clue))


def _clue_name(board: Board, cell: Cell) -> str:
    return f"the {board.rule.clue_text(board[cell])} at {cell_name(cell)}"


def givens(board: Board) -> str:
    """All that a position says, but for its total."""
    return f"the numbers and the rule {board.rule.name}" if board.rule.forbids else "the numbers"


def named(board: Board, statements: Sequence[Statement]) -> str:
    """Some statements as the subject of a sentence."""
    clues, patterns = clue_cells(statements), pattern_cells(statements)
    parts = [f"the number{'s' if len(clues) > 1 else ''} at {cell_list(clues)}"] if clues else []
    if len(patterns) > _MOST_PATTERNS:
        parts.append(f"the rule {board.rule.name} in {len(patterns)} places")
    elif patterns:
        places = " and on ".join(f"({cell_names(cells, None)})" for cells in patterns)
        parts.append(f"the rule {board.rule.name} on {places}")
    return " and ".join(parts)


def argument(board: Board, cell: Cell, mine: bool, statements: Sequence[Statement]) -> str:
    """Why the statements, of which none can be spared, make a cell a mine or safe."""
    if len(statements) == 1:
        return _ways(board, statements[0], mine)
    steps = _steps_to_contradiction(board, {cell: not mine}, statements)
    if steps is None or len(steps) > _MOST_STEPS:
        return in_every_way(mine, _names(board, statements))
    return f"if it were {_state(not mine)}, {'; then '.join(steps)}"


def by_counts(board: Board, rule: str, mine: bool, statements: Sequence[Statement]) -> str:
    """The reason for a move by one of the ways in which people combine plain numbers."""
    names = [_clue_name(board, cell) for cell in clue_cells(statements)]
    if rule == "single":
        return f"{names[0]} needs all its covered neighbours" if mine else f"{names[0]} has all its mines"
    if rule == "total":
        kind = "safe cell" if mine else "mine"
        if not names:
            return f"by the mine total, no {kind} is left"
        return f"by the mine total, every {kind} that is left touches {' or '.join(names)}"
    more, fewer = names
    if mine:
        return f"{more} needs more mines than {fewer}: one for each covered cell that only it touches"
    return f"{more} puts all the mines that {fewer} needs on cells that they share"


def in_every_way(mine: bool, grounds: str) -> str:
    return f"it is {_state(mine)} in every way to satisfy {grounds}"


def _ways(board: Board, statement: Statement, mine: bool) -> str:
    """The ways to meet one statement, which agree on a cell. They are listed if they are few."""
    cells, patterns = statement.constraint.cells, statement.constraint.patterns
    subject = f"{_names(board, [statement])} can be met"
    if len(patterns) > _MOST_WAYS:
        return f"{subject} in {len(patterns)} ways, and this cell is {_state(mine)} in each"
    ways = ([cell for at, cell in enumerate(cells) if pattern >> at & 1] for pattern in patterns)
    words = (f"{_mines(way)} at {cell_list(way)}" if way else "no more mines" for way in ways)
    return f"{subject} only with {', or with '.join(words)}"


def _steps_to_contradiction(
    board: Board, known: dict[Cell, bool], statements: Sequence[Statement]
) -> list[str] | None:
    """What the statements force one after another, until one of them fails. None if cases are needed."""
    steps: list[tuple[Statement, dict[Cell, bool]]] = []
    while True:
        left = [(one, one.constraint.given(known)) for one in statements]
        if broken := next((one for one, constraint in left if not constraint.allowed), None):
            break
        step = next(((one, found) for one, constraint in left if (found := forced(constraint))), None)
        if step is None:
            return None
        steps.append(step)
        known = known | step[1]
    # Only what a later step reads is worth telling.
    words, read = [f"{_names(board, [broken])} could not be met"], set(broken.constraint.cells)
    for statement, found in reversed(steps):
        if used := {cell: mine for cell, mine in found.items() if cell in read}:
            words.append(f"{_names(board, [statement])} would make {_made(used)}")
            read.update(statement.constraint.cells)
    return words[::-1]


def _names(board: Board, statements: Sequence[Statement]) -> str:
    """As `named`, but one or two clues are given with what they show."""
    clues, patterns = clue_cells(statements), [one for one in statements if not one.is_clue]
    if len(clues) > 2:
        return named(board, statements)
    names = [_clue_name(board, cell) for cell in clues]
    return " and ".join([*names, named(board, patterns)] if patterns else names)


def _made(verdicts: dict[Cell, bool]) -> str:
    mines, safe = ([cell for cell in verdicts if verdicts[cell] == mine] for mine in (True, False))
    parts = [f"{cell_list(mines)} {_mines(mines)}"] if mines else []
    return ", and ".join([*parts, f"{cell_list(safe)} safe"] if safe else parts)


def _mines(cells: Sequence[Cell]) -> str:
    return "mines" if len(cells) > 1 else "a mine"


def _state(mine: bool) -> str:
    return "a mine" if mine else "safe"
