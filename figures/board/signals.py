"""Following the wires of a board, to learn which signal each covered cell carries."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from minesmith.figures.board.geometry import Ints, cell_rows
from minesmith.figures.scene.names import HUES, Names, free_wire_names, hues, or_gates, target_cells
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board import Board, row_blocks
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask, Rule
from minesmith.grids.windows import window_patterns
from minesmith.manifests.manifest import Manifest, Shape
from minesmith.support.errors import InputError
from minesmith.support.tied_literals import merge_tied_literals

if TYPE_CHECKING:
    from minesmith.figures.board.view import BoardView

# A covered cell that carries no one signal, such as those inside a gate.
INNER = -1
# In a gadget, so many cells with one letter are a wire, even if it reaches no port.
_SHORTEST_WIRE = 12


class CellSignals(NamedTuple):
    """The signal that each covered cell carries, with the signals' names and colours."""

    # For the covered cells in reading order: the literal that makes each a mine, and its part or -1.
    literals: Ints
    parts: Ints
    names: Names
    # Each node's colour. One with none stays grey.
    hues: Ints
    # The cells at which to write signals' names.
    named: Mapping[Cell, list[str]]


def signals_of(view: "BoardView") -> CellSignals:
    if isinstance(view.subject, Gadget):
        return _letters(view, view.subject)
    if isinstance(view.subject, Board):
        return _tied_sets(view.board)
    return _manifest_signals(view, view.subject.manifest)


def _letters(view: "BoardView", gadget: Gadget) -> CellSignals:
    """A signal for each letter of a gadget's picture."""
    sizes = Counter(label.letter for label in gadget.covered.values() if label.letter)
    at_ports = [gadget.covered[port.cell].letter for port in gadget.ports if port.cell in gadget.covered]
    letters = dict.fromkeys(filter(None, [*at_ports, *sorted(sizes)]))
    given = {letter: 2 * node for node, letter in enumerate(letters)}
    literals = np.empty(len(view.covered), np.int32)
    literals[view.places(map(view.to_board, gadget.covered))] = [
        given[letter] + primed if letter else INNER for letter, primed in gadget.covered.values()
    ]
    wired = [letter in at_ports or not at_ports or sizes[letter] >= _SHORTEST_WIRE for letter in letters]
    colours = np.where(wired, (np.cumsum(wired) - 1) % HUES, INNER).astype(np.int8)
    return CellSignals(literals, np.full_like(literals, -1), Names([*given.items()], ()), colours, {})


def _tied_sets(board: Board) -> CellSignals:
    """The signals of a board with no manifest: each is a set of cells that the numbers tie together."""
    from minesmith.solver.count.presolve import presolve

    merged = presolve(board)
    if not merged.consistent:
        raise InputError("the board has no layout, so it has no wires to colour")
    variables, firsts, sizes = np.unique(merged.literals >> 1, return_index=True, return_counts=True)
    # Wires are numbered in reading order, and the first cell of each has no prime.
    firsts = np.sort(firsts[(sizes > 1) & (variables > 0)])
    wires = range(len(firsts))
    known = np.full_like(merged.literals, INNER)
    known[firsts] = 2 * np.array(wires)
    literals = _spread(known, merged.literals)
    given = [("xyz"[node], 2 * node) for node in wires] if len(wires) <= 3 else []
    colours = (np.array(wires) % HUES).astype(np.int8)
    return CellSignals(literals, np.full_like(literals, -1), Names(given, wires, "x"), colours, {})


def _manifest_signals(view: "BoardView", manifest: Manifest) -> CellSignals:
    literals, parts = _traced(view, manifest)
    cells = cells_of_literals(view, literals)
    named: dict[Cell, list[str]] = {}
    given = []
    for name, cell in (*manifest.inputs.items(), *manifest.outputs.items(), *target_cells(manifest).items()):
        if view.board[cell] == COVERED:
            named.setdefault(cell, []).append(name)
            if (literal := int(literals[view.places([cell])[0]])) != INNER:
                given.append((name, literal))
    if manifest.kind != "assembled":
        wires = [(name, 2 * node) for node, name in enumerate(free_wire_names(manifest), 1)]
        unnamed = cells.keys() - {literal & ~1 for _, literal in given}
        named |= {cells[literal]: [name] for name, literal in wires if literal in unnamed}
        given = [*wires, *given]
    if manifest.kind == "pspace" and manifest.peeks and manifest.peeks[-1].shown > 1:
        # The last peek shows the last share of the result.
        index = manifest.guesses if (manifest.guesses or 0) > 1 else ""
        given.append((f"u{index}", manifest.peeks[-1].shown))
    nodes = list(dict.fromkeys(literal >> 1 for literal in cells))
    if 0 in nodes:
        given.append(("true", 1))
    names = Names(given, nodes, negated=or_gates(manifest.netlist))
    return CellSignals(literals, parts, names, hues(manifest, names.given), named)


def cells_of_literals(view: "BoardView", literals: Ints) -> dict[int, Cell]:
    """For each literal in order, the first cell that is a mine just when it is true, if it has one."""
    # The last place takes the inner cells.
    firsts = np.full(literals.max(initial=0) + 2, view.board.cells.size)
    np.minimum.at(firsts, literals, view.covered)
    ys, xs = np.divmod(firsts[:-1], view.board.width)
    cells = enumerate(zip(xs.tolist(), ys.tolist(), strict=True))
    return {literal: cell for literal, cell in cells if cell in view.board}


def _traced(view: "BoardView", manifest: Manifest) -> tuple[Ints, Ints]:
    """Each covered cell's literal and part. Parts name their own cells' signals, and wire carries them on."""
    board = view.board
    # The last place takes whatever is written for a cell that the board does not cover.
    literals, owners = np.full((2, len(view.covered) + 1), INNER, np.int32)
    shapes = np.array([part.shape for part in manifest.parts])
    origins = cell_rows((part.x, part.y) for part in manifest.parts)
    for index, shape in enumerate(manifest.shapes):
        parts = np.flatnonzero(shapes == index)
        cells = cell_rows(shape.covered + shape.ports)
        places = view.places(origins[parts] + cells[:, None]).reshape(len(cells), len(parts))
        owners[places[: len(shape.covered)]] = parts
        signals = np.transpose([manifest.parts[part].signals for part in parts.tolist()])
        for cell, port, negated in _followers(shape) if len(parts) else ():
            literals[places[cell]] = signals[port] ^ negated
    literals, owners = literals[:-1], owners[:-1]
    bands = []
    for rows in row_blocks(board.cells):
        band = links(board, Rectangle(0, rows.start, board.width, rows.stop - rows.start))
        bands.append(np.searchsorted(view.covered, band).astype(np.int32))
    pairs = np.concatenate(bands)
    of_wire = pairs[(owners[pairs] < 0).any(axis=1)]
    tied, _ = merge_tied_literals(2 * of_wire.T + np.array([[0], [1]], np.int32), len(literals))
    return _spread(literals, tied), owners


def _followers(shape: Shape) -> Iterator[tuple[int, int, int]]:
    """The cells that always equal a port or its complement, as (cell, port, negated).

    The shape's covered cells are numbered first, and then its ports.
    """
    columns: dict[tuple[int, ...], tuple[int, int]] = {}
    for port, values in enumerate(zip(*shape.rows, strict=True)):
        columns.setdefault(values, (port, 0))
        columns.setdefault(tuple(1 - value for value in values), (port, 1))
    for cell, values in enumerate(zip(*shape.layouts, strict=True)):
        if values in columns:
            yield cell, *columns[values]
    for port in range(len(shape.ports)):
        yield len(shape.covered) + port, port, 0


def _spread(literals: Ints, tied: Ints) -> Ints:
    """The literals, carried to every cell that is tied to a known one. `tied` has each cell's class."""
    known = literals != INNER
    of_tied = np.full(2 * len(literals) + 2, INNER, np.int32)
    of_tied[tied[known]] = literals[known]
    of_tied[tied[known] ^ 1] = literals[known] ^ 1
    return np.where(known, literals, of_tied[tied])


def links(board: Board, window: Rectangle) -> Ints:
    """The pairs of covered cells of which a clue in the window says "exactly one", as flat indices."""
    rule = board.rule
    around = window.grown(*rule.reach).within(board.bounds)
    # The part of the board that is looked at must begin with a whole period.
    left, top = np.subtract(around.corner, np.mod(around.corner, rule.period)).tolist()
    cells = board.cells[top : around.bottom, left : around.right]
    steps = [table.steps for table in rule.tables]
    covered, flags = (window_patterns(cells == state, rule.period, steps) for state in (COVERED, FLAG))
    ys, xs = np.nonzero((np.bitwise_count(covered) == 2) & (cells < BLANK))
    kinds, codes = rule.kind(xs, ys), cells[ys, xs]
    both, given = covered[ys, xs], flags[ys, xs]
    second = both & both - 1
    first = both ^ second
    linking = window.holds(xs + left, ys + top)
    for mines, fits in ((0, False), (first, True), (second, True), (both, False)):
        linking &= _clue_table(rule)[kinds, given | mines, codes] == fits
    offsets = np.zeros((len(steps), max(map(len, steps))), np.int64)
    for kind, own in enumerate(steps):
        offsets[kind, : len(own)] = cell_rows(own) @ (1, board.width)
    flat = (ys + top) * board.width + xs + left
    low, high = ((flat + offsets[kinds, np.bitwise_count(bit - 1)])[linking] for bit in (first, second))
    keys = np.sort(low * board.cells.size + high)
    return np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) != 0], board.cells.size))


@cache
def _clue_table(rule: Rule) -> Mask:
    """Whether each kind of cell, with each pattern of mines, may show each code."""
    table = np.zeros((len(rule.tables), max(len(one.shown) for one in rule.tables), BLANK), np.bool_)
    for kind, (_, shown) in enumerate(rule.tables):
        for pattern, codes in enumerate(shown):
            table[kind, pattern, sorted(codes)] = True
    return table
