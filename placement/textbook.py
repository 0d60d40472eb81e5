"""The textbook matrix: a circuit as a table of named blocks, whatever tiles they are made of.

Each signal runs south on a *track* of its own, from where it is made to its last use. Each gate has a row:
its operands leave their tracks, come from the west and the east, crossing the tracks between, and the
result starts a track to the south. A tie or a peek is a row like it. Nothing is searched for.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product, takewhile
from typing import NamedTuple

from minesmith.circuits.circuit import FALSE, TRUE, cone
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.drawing import Floorplan, Placed, counting
from minesmith.placement.logic import NO_ROLE, Role, TiedCircuit
from minesmith.placement.options import PlacerOptions
from minesmith.placement.supply.tiles import TileLattice
from minesmith.tiles.blocks import block_name
from minesmith.tiles.diagrams import Block, Slot, Stretching, opposite, stepped
from minesmith.tiles.stamping import board_area


class MatrixEntry(NamedTuple):
    """A block in the matrix: its kind, the literal on each side in the order of its ports, and its role."""

    kind: str
    signals: Mapping[int, int]
    role: Role = NO_ROLE


class _Use(NamedTuple):
    """What one row of the matrix does with one or two literals."""

    kind: str
    literals: tuple[int, ...]
    role: Role = NO_ROLE


@dataclass(eq=False)
class _Column:
    """A column of the matrix, with the literal of the track that it holds at present."""

    literal: int | None = None


def textbook_floorplan(logic: TiedCircuit, lattice: TileLattice, options: PlacerOptions) -> Floorplan[Block]:
    """The matrix of some logic, stretched so that its blocks fit."""
    blocks = lattice.blocks
    entries = working_entries(logic)
    least = board_area(blocks.frame, entries)
    options.check_cells(least.width * least.height, "at least ")
    entries = with_wires(entries)
    table = {slot: blocks[block_name(one.kind, [*one.signals])] for slot, one in entries.items()}
    stretching = Stretching(table)
    columns, rows = stretching.size
    bounds = board_area(blocks.frame, list(product((0, columns - 1), (0, rows - 1))))
    options.check_cells(bounds.width * bounds.height, "about ")
    pieces: list[Placed[Block]] = []
    for slot, (_, levels, role) in counting("stretching the matrix", entries.items()):
        pieces.append(Placed(table[slot], stretching.centre(slot), levels, role))
        for gap, side in stretching.gaps(slot):
            through = dict.fromkeys((side, opposite(side)), levels[side])
            pieces.append(Placed(blocks.wires[side % 2], gap, through))
    return Floorplan(pieces, [], bounds, logic.circuit, logic.images)


def working_entries(logic: TiedCircuit) -> dict[Slot, MatrixEntry]:
    """The matrix without its plain wires and crossovers. Every row and column holds an entry."""
    uses = _uses(logic)
    rows = _Rows(Counter(literal >> 1 for use in uses for literal in use.literals))
    for use in uses:
        if len(use.literals) == 1:
            rows.add_end(use)
        else:
            rows.add_between(use)
    return rows.entries()


def with_wires(entries: Mapping[Slot, MatrixEntry]) -> dict[Slot, MatrixEntry]:
    """The whole matrix: wires run east and south from entry to entry, with a crossover where two meet."""
    passing: dict[Slot, dict[int, int]] = defaultdict(dict)
    for side, (slot, entry) in product((EAST, SOUTH), entries.items()):
        while side in entry.signals and (slot := stepped(slot, side)) not in entries:
            passing[slot] |= dict.fromkeys((opposite(side), side), entry.signals[side])
    matrix = dict(entries)
    for slot, sides in passing.items():
        matrix[slot] = MatrixEntry("wire" if len(sides) == 2 else "crossover", sides)
    return matrix


def _uses(logic: TiedCircuit) -> list[_Use]:
    """The rows, each as soon as its operands exist. A gate that nothing needs is left out."""
    circuit = logic.circuit
    ties = dict.fromkeys(tie for tie in logic.ties if tie != TRUE)
    uses = [_Use("constant", (tie,), Role(tie=tie)) for tie in ties]
    uses += [_Use("peek", peek, Role(peek=index)) for index, peek in enumerate(logic.peeks)]
    needed = cone(circuit, [*logic.wired, *logic.ties])
    for node, (operator, *operands) in enumerate(circuit.gates, circuit.first_gate):
        if node in needed:
            kind = "and" if operator == "and" else "adder"
            uses.append(_Use(kind, tuple(operands), Role(gate=node)))
    read = {literal >> 1 for use in uses for literal in use.literals}
    kept = {literal >> 1: literal for literal in logic.kept}
    # Every input has a wire, and a board is never empty.
    wired = {node: 2 * node for node in range(1, circuit.first_gate)} | kept or {FALSE: TRUE}
    uses += [_Use("terminal", (literal,)) for node, literal in wired.items() if node not in read]
    return sorted(uses, key=_turn)


def _turn(use: _Use) -> tuple[int, int]:
    """The node with which a row comes: first its gate, then its ends, then its peeks."""
    if use.role.gate:
        return use.role.gate, 0
    return max(use.literals) >> 1, len(use.literals)


class _Rows:
    """The matrix as it grows southwards. A column is used again once its track has ended.

    An entry lies in a column or just beside it, where inverters go, and in a row or just above it, where
    tracks start.
    """

    def __init__(self, uses_left: Counter[int]) -> None:
        self._uses_left = uses_left
        self._columns: list[_Column] = []
        self._tracks: dict[int, _Column] = {}
        self._row = 0
        self._entries: list[tuple[_Column, int, int, MatrixEntry]] = []

    def entries(self) -> dict[Slot, MatrixEntry]:
        order = {column: index for index, column in enumerate(self._columns)}
        places = [((order[column], beside), row, entry) for column, beside, row, entry in self._entries]
        columns, rows = (
            {line: index for index, line in enumerate(sorted({place[axis] for place in places}))}
            for axis in (0, 1)
        )
        return {(columns[column], rows[row]): entry for column, row, entry in places}

    def add_end(self, use: _Use) -> None:
        """A terminal or a constant: on the track itself if that ends here, and otherwise east of it."""
        self._row += 2
        kind, (literal,), role = use
        node = literal >> 1
        track = self._tracks.get(node) or self._start(node, self._free_at_end())
        if track.literal == literal and self._uses_left[node] == 1:
            self._put(track, MatrixEntry(kind, {NORTH: literal}, role))
            self._tracks.pop(node).literal = None
        else:
            [column] = self._free_beside(track, EAST, 1)
            self._lead(track, literal, column, WEST)
            self._put(column, MatrixEntry(kind, {WEST: literal}, role))

    def add_between(self, use: _Use) -> None:
        """A gate or a peek, between the tracks of its operands."""
        first, second = (literal >> 1 for literal in use.literals)
        self._row += 2
        if first == second:
            tracks = self._forked(first)
        else:
            self._start_missing(first, second)
            tracks = self._tracks[first], self._tracks[second]
        west, east = sorted(map(self._columns.index, tracks))
        free = (column for column in self._columns[west + 1 : east] if column.literal is None)
        column = next(free, None) or self._free_beside(self._columns[west], EAST, 1)[0]
        sides = (WEST, EAST) if tracks[0] is self._columns[west] else (EAST, WEST)
        signals = dict(zip(sides, use.literals, strict=True))
        for track, side in zip(tracks, sides, strict=True):
            self._lead(track, signals[side], column, side)
        if (gate := use.role.gate) is not None:
            self._tracks[gate] = column
            column.literal = 2 * gate
            signals = {WEST: signals[WEST], EAST: signals[EAST], SOUTH: 2 * gate}
        self._put(column, MatrixEntry(use.kind, signals, use.role))

    def _start_missing(self, first: int, second: int) -> None:
        """Start the tracks of inputs at their first use, where their way to the gate crosses nothing."""
        if first not in self._tracks and second not in self._tracks:
            self._start(first, self._free_at_end())
        for node, other in ((first, second), (second, first)):
            if node not in self._tracks:
                track = self._tracks[other]
                side = WEST if len(self._free_run(track, WEST)) >= 2 else EAST
                self._start(node, self._free_beside(track, side, 2)[1])

    def _forked(self, node: int) -> tuple[_Column, _Column]:
        """A signal's track and a short copy of it, for a row that takes the signal twice."""
        track = self._tracks.get(node) or self._start(node, self._free_at_end())
        literal = track.literal or 0
        copy = self._free_beside(track, EAST, 2)[1]
        self._put(track, MatrixEntry("splitter", dict.fromkeys((NORTH, SOUTH, EAST), literal)))
        self._put(copy, MatrixEntry("curve", dict.fromkeys((WEST, SOUTH), literal)))
        copy.literal = literal
        self._row += 2
        return copy, track

    def _start(self, node: int, column: _Column) -> _Column:
        """Start the track of an input at a terminal, or that of the constant node at a constant."""
        column.literal = 2 * node if node else TRUE
        kind, role = ("terminal", NO_ROLE) if node else ("constant", Role(gate=FALSE))
        self._put(column, MatrixEntry(kind, {SOUTH: column.literal}, role), above=1)
        self._tracks[node] = column
        return column

    def _lead(self, track: _Column, literal: int, column: _Column, side: int) -> None:
        """Lead a track's signal to one side of a column, through an inverter if `literal` is its negation."""
        node = literal >> 1
        carried = track.literal
        assert carried is not None
        self._uses_left[node] -= 1
        goes_on = self._uses_left[node] and self._tracks[node] is track
        sides = (NORTH, SOUTH, opposite(side)) if goes_on else (NORTH, opposite(side))
        self._put(track, MatrixEntry("splitter" if goes_on else "curve", dict.fromkeys(sides, carried)))
        if not goes_on:
            track.literal = None
        if literal != carried:
            signals = {WEST: carried, EAST: literal} if side == WEST else {WEST: literal, EAST: carried}
            self._put(column, MatrixEntry("inverter", signals), beside=-1 if side == WEST else 1)

    def _put(self, column: _Column, entry: MatrixEntry, beside: int = 0, above: int = 0) -> None:
        self._entries.append((column, beside, self._row - above, entry))

    def _free_run(self, column: _Column, side: int) -> list[_Column]:
        """The free columns next to one, nearest first, up to the next track."""
        index = self._columns.index(column)
        beyond = self._columns[index + 1 :] if side == EAST else self._columns[:index][::-1]
        return list(takewhile(lambda other: other.literal is None, beyond))

    def _free_beside(self, column: _Column, side: int, count: int) -> list[_Column]:
        """So many free columns next to one, nearest first. New ones are put in if there are too few."""
        while len(free := self._free_run(column, side)) < count:
            self._columns.insert(self._columns.index(column) + (side == EAST), _Column())
        return free[:count]

    def _free_at_end(self) -> _Column:
        """The first column east of all tracks."""
        in_use = [column for column in self._columns if column.literal is not None]
        if not self._columns:
            self._columns.append(_Column())
        return self._free_beside(in_use[-1], EAST, 1)[0] if in_use else self._columns[0]
