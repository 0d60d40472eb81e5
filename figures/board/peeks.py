"""The clue that each peek cell shows, worked out from its gadget's rows."""

from collections.abc import Mapping, Sequence

from minesmith.circuits.relation import Row
from minesmith.figures.board.view import BoardView
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Rule
from minesmith.manifests.manifest import Manifest


def peek_numbers(view: BoardView) -> dict[Cell, str]:
    """Each peek cell in view, with its number as a sum such as "3 + z"."""
    subject, rule = view.subject, view.board.rule
    if isinstance(subject, Board):
        return {}
    if isinstance(subject, Gadget):
        layouts = check_gadget(subject, unfolding=False).row_layouts if subject.peeks else {}
        ports = [(index, port.name, 0) for index, port in enumerate(subject.ports)]
        return {view.to_board(cell): clue_formula(rule, cell, layouts, ports[::-1]) for cell in subject.peeks}
    return {
        cell: _in_part(view, subject.manifest, cell, peek.shown >> 1)
        for peek in subject.manifest.peeks
        for cell in peek.cells
        if cell in view and view.board[cell] == COVERED
    }


def _in_part(view: BoardView, manifest: Manifest, cell: Cell, shown: int) -> str:
    board, names = view.board, view.signals.names
    [index] = view.signals.parts[view.places([cell])]
    if index < 0:
        return "?"
    part = manifest.parts[index]
    shape = manifest.shapes[part.shape]
    own = [(part.x + x, part.y + y) for x, y in shape.covered]
    around = {near for near in board.rule.sees(cell) if near in board}.difference(own)
    layouts = {}
    for row, bits, true in zip(shape.rows, shape.layouts, shape.cases(part.signals), strict=True):
        mines = {near for near, bit in zip(own, bits, strict=True) if bit}
        mines |= {near for near in around if board[near] == FLAG}
        mines |= {near for near in around if board[near] == COVERED and view.literal_at(near) in true}
        layouts[row] = frozenset(mines)
    ports = [
        (column, names[shown].full, names[shown].negated ^ signal & 1)
        for column, signal in enumerate(part.signals)
        if signal >> 1 == shown and shown in names
    ]
    return clue_formula(board.rule, cell, layouts, ports)


def clue_formula(
    rule: Rule, cell: Cell, layouts: Mapping[Row, frozenset[Cell]], ports: Sequence[tuple[int, str, int]]
) -> str:
    """The clues that a cell shows in each row in terms of one signal, such as "3 + z", or else as a list.

    `ports` are the candidates: a column of the rows, its signal's name, and whether it is negated.
    """
    shows = {row: rule.shows(cell, mines) for row, mines in layouts.items() if cell not in mines}
    for column, name, negated in ports:
        pairs = {(row[column] ^ negated, codes) for row, codes in shows.items()}
        if len(pairs) == len(dict(pairs)) == len(set(shows.values())) == 2:
            low, high = dict(pairs)[0], dict(pairs)[1]
            numbers = [number for codes in (low, high) for code in codes for number in rule.clues[code]]
            if len(numbers) > 2:
                return f"{either(rule, high)} if {name}, else {either(rule, low)}"
            step = numbers[1] - numbers[0]
            sign = "+" if step > 0 else "−"
            factor = f"{abs(step)} " if abs(step) > 1 else ""
            return f"{numbers[0]} {sign} {factor}{name}"
    return either(rule, frozenset().union(*shows.values())) or "never safe"


def either(rule: Rule, codes: frozenset[int]) -> str:
    return " or ".join(map(rule.clue_text, sorted(codes)))
