"""Following the wires of a board, to learn which signal each covered cell carries."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from minesmith.figures.board.geometry import Ints, cell_rows
from minesmith.grids.board import Board
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask, Rule
from minesmith.grids.windows import window_patterns
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Shape
from minesmith.support.tied_literals import merge_tied_literals

# A covered cell that carries no one signal, such as those inside a gate.
INNER = -1
_BAND_CELLS = 1 << 21


class TracedSignals(NamedTuple):
    """For the covered cells in reading order: the literal that makes each a mine, and its part or -1."""

    literals: Ints
    parts: Ints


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
    kinds, both, given, codes = rule.kind(xs, ys), covered[ys, xs], flags[ys, xs], cells[ys, xs]
    second = both & both - 1
    first = both ^ second
    neither, only_first, only_second, together = (
        _clue_table(rule)[kinds, given | mines, codes] for mines in (0, first, second, both)
    )
    linking = only_first & only_second & ~neither & ~together & window.holds(xs + left, ys + top)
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


def part_cells(construction: Construction, covered: Ints) -> Iterator[tuple[Shape, Ints, Ints]]:
    """Each shape, with its parts' indices and, for each of those, its covered cells' places in `covered`.

    The shape's ports follow its own cells. A cell that the board does not cover has the place -1.
    """
    manifest, width = construction.manifest, construction.board.width
    table = np.array([part[:3] for part in manifest.parts], np.int64).reshape(-1, 3)
    for index, shape in enumerate(manifest.shapes):
        parts = np.flatnonzero(table[:, 0] == index)
        flat = (table[parts, 1:] @ (1, width))[:, None] + cell_rows(shape.covered + shape.ports) @ (1, width)
        yield shape, parts, places_in(covered, flat)


def places_in(covered: Ints, flat: Ints) -> Ints:
    """Where flat indices stand in the sorted list of covered cells, or -1."""
    if not len(covered):
        return np.full(np.shape(flat), -1)
    places = np.searchsorted(covered, flat).clip(max=len(covered) - 1)
    return np.where(covered[places] == flat, places, -1)


def trace(construction: Construction, covered: Ints) -> TracedSignals:
    """Each covered cell's signal. Parts name those of their own cells, and plain wire carries them on."""
    # The last place takes whatever is written to -1.
    literals, owners = np.full((2, len(covered) + 1), INNER, np.int32)
    for shape, parts, places in part_cells(construction, covered):
        signals = _signals(construction.manifest, parts, len(shape.ports))
        owners[places[:, : len(shape.covered)]] = parts[:, None]
        for column, port, negated in _followers(shape):
            literals[places[:, column]] = signals[:, port] ^ negated
    literals, owners = literals[:-1], owners[:-1]
    board = construction.board
    rows = max(1, _BAND_CELLS // board.width)
    pairs = []
    for top in range(0, board.height, rows):
        found = np.searchsorted(covered, links(board, Rectangle(0, top, board.width, rows))).astype(np.int32)
        pairs.append(found[(owners[found] < 0).any(axis=1)])
    return TracedSignals(_spread(literals, np.concatenate(pairs)), owners)


def _signals(manifest: Manifest, parts: Ints, ports: int) -> Ints:
    return np.array([manifest.parts[part].signals for part in parts.tolist()]).reshape(len(parts), ports)


def _followers(shape: Shape) -> Iterator[tuple[int, int, int]]:
    """The cells that always equal a port or its complement, as (column of `part_cells`, port, negated)."""
    columns: dict[tuple[int, ...], tuple[int, int]] = {}
    for port, values in enumerate(zip(*shape.rows, strict=True)):
        columns.setdefault(values, (port, 0))
        columns.setdefault(tuple(1 - value for value in values), (port, 1))
    for column, values in enumerate(zip(*shape.layouts, strict=True)):
        if values in columns:
            yield column, *columns[values]
    for port in range(len(shape.ports)):
        yield len(shape.covered) + port, port, 0


def _spread(literals: Ints, pairs: Ints) -> Ints:
    """The literals, carried to every cell that a chain of linked pairs ties to a known one."""
    tied, _ = merge_tied_literals(np.array([2 * pairs[:, 0], 2 * pairs[:, 1] + 1]), len(literals))
    known = literals != INNER
    of_tied = np.full(2 * len(literals), INNER, np.int32)
    of_tied[tied[known]], of_tied[tied[known] ^ 1] = literals[known], literals[known] ^ 1
    return np.where(known, literals, of_tied[tied])
