"""The clue that each peek cell shows, worked out from its gadget's rows."""

from collections.abc import Iterator, Mapping, Sequence

from minesmith.circuits.relation import Row
from minesmith.figures.board.view import BoardView
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Rule
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Part, Peek, Shape


def peek_numbers(view: BoardView) -> dict[Cell, str]:
    """Each peek cell in view, with its number as a sum such as "3 + z"."""
    if isinstance(view.subject, Gadget):
        return dict(_in_gadget(view, view.subject))
    if not isinstance(view.subject, Construction):
        return {}
    manifest = view.subject.manifest
    numbers = {}
    for peek in manifest.peeks:
        for cell in peek.cells:
            if view.window.holds(*cell) and view.board[cell] == COVERED:
                index = int(view.signals.parts[view.places([cell])[0]])
                part = manifest.parts[index]
                numbers[cell] = (
                    _in_part(view, manifest.shapes[part.shape], part, peek, cell) if index >= 0 else "?"
                )
    return numbers


def _in_gadget(view: BoardView, gadget: Gadget) -> Iterator[tuple[Cell, str]]:
    rule = view.board.rule
    layouts = check_gadget(gadget, unfolding=False).row_layouts if gadget.peeks else {}
    ports = [(index, port.name, 0) for index, port in enumerate(gadget.ports)]
    for cell in gadget.peeks:
        shows = {row: rule.shows(cell, mines) for row, mines in layouts.items() if cell not in mines}
        yield view.to_board(cell), clue_formula(rule, shows, ports[::-1])


def _in_part(view: BoardView, shape: Shape, part: Part, peek: Peek, cell: Cell) -> str:
    board, signals = view.board, view.signals
    own = {(part.x + x, part.y + y): index for index, (x, y) in enumerate(shape.covered)}
    around = [near for near in board.rule.sees(cell) if near in board]
    wire = [near for near in around if board[near] == COVERED and near not in own]
    literals = signals.literals[view.places(wire)].tolist()
    shows = {}
    for row, mines in zip(shape.rows, shape.layouts, strict=True):
        true = {signal ^ 1 ^ value for signal, value in zip(part.signals, row, strict=True)}
        if not mines[own[cell]]:
            inside = {near for near in around if (mines[own[near]] if near in own else board[near] == FLAG)}
            beyond = {near for near, literal in zip(wire, literals, strict=True) if literal in true}
            shows[row] = board.rule.shows(cell, inside | beyond)
    if peek.shown >> 1 not in signals.names:
        return clue_formula(board.rule, shows, [])
    name = signals.names[peek.shown >> 1]
    ports = [
        (index, name.full, name.negated ^ signal & 1)
        for index, signal in enumerate(part.signals)
        if signal >> 1 == peek.shown >> 1
    ]
    return clue_formula(board.rule, shows, ports)


def clue_formula(
    rule: Rule, shows: Mapping[Row, frozenset[int]], ports: Sequence[tuple[int, str, int]]
) -> str:
    """The clues shown in each row in terms of one signal, such as "3 + z", or else as a list.

    `ports` are the candidates: a column of the rows, its signal's name, and whether it is negated.
    """
    for column, name, negated in ports:
        pairs = {(row[column] ^ negated, codes) for row, codes in shows.items()}
        if len(pairs) == len(dict(pairs)) == len(set(shows.values())) == 2:
            low, high = dict(pairs)[0], dict(pairs)[1]
            numbers = [number for codes in (low, high) for code in codes for number in rule.clues[code]]
            if len(numbers) > 2:
                return f"{_either(rule, high)} if {name}, else {_either(rule, low)}"
            step = numbers[1] - numbers[0]
            return f"{numbers[0]} {'+' if step > 0 else '−'} {f'{abs(step)} ' * (abs(step) > 1)}{name}"
    return _either(rule, frozenset().union(*shows.values())) or "never safe"


def _either(rule: Rule, codes: frozenset[int]) -> str:
    return " or ".join(map(rule.clue_text, sorted(codes)))
