"""The number that each peek cell shows, worked out from its gadget's rows."""

from collections.abc import Iterator, Mapping, Sequence

from minesmith.circuits.relation import Row
from minesmith.figures.board.view import BoardView
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import COVERED, FLAG
from minesmith.grids.tiling import Cell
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
    layouts = check_gadget(gadget, unfolding=False).row_layouts if gadget.peeks else {}
    ports = [(index, port.name, 0) for index, port in enumerate(gadget.ports)]
    for cell in gadget.peeks:
        around = gadget.grid.neighbours(cell)
        shows = {row: len(mines.intersection(around)) for row, mines in layouts.items() if cell not in mines}
        yield view.to_board(cell), _as_sum(shows, ports[::-1])


def _in_part(view: BoardView, shape: Shape, part: Part, peek: Peek, cell: Cell) -> str:
    board, signals = view.board, view.signals
    own = {(part.x + x, part.y + y): index for index, (x, y) in enumerate(shape.covered)}
    around = board.neighbours(cell)
    wire = [near for near in around if board[near] == COVERED and near not in own]
    literals = signals.literals[view.places(wire)].tolist()
    shows = {}
    for row, mines in zip(shape.rows, shape.layouts, strict=True):
        true = {signal ^ 1 ^ value for signal, value in zip(part.signals, row, strict=True)}
        if not mines[own[cell]]:
            inside = sum(mines[own[near]] if near in own else board[near] == FLAG for near in around)
            shows[row] = inside + sum(literal in true for literal in literals)
    if peek.shown >> 1 not in signals.names:
        return _as_sum(shows, [])
    name = signals.names[peek.shown >> 1]
    ports = [
        (index, name.full, name.negated ^ signal & 1)
        for index, signal in enumerate(part.signals)
        if signal >> 1 == peek.shown >> 1
    ]
    return _as_sum(shows, ports)


def _as_sum(shows: Mapping[Row, int], ports: Sequence[tuple[int, str, int]]) -> str:
    """The number shown in each row as a formula of one signal, such as "3 + z", or else as a list.

    `ports` are the candidates: a column of the rows, its signal's name, and whether it is negated.
    """
    for column, name, negated in ports:
        pairs = sorted({(row[column] ^ negated, number) for row, number in shows.items()})
        if [value for value, _ in pairs] == [0, 1] and (step := pairs[1][1] - pairs[0][1]):
            return f"{pairs[0][1]} {'+' if step > 0 else '−'} {f'{abs(step)} ' * (abs(step) > 1)}{name}"
    return " or ".join(map(str, sorted(set(shows.values())))) or "never safe"
