"""An arrangement as a sketch, and the netlist that it computes."""

from collections.abc import Iterator

from minesmith.circuits.circuit import Circuit, Gate, Operator
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.finish.sketch import Station, linked, wire_station
from minesmith.placement.logic import NO_ROLE, WIDEST_CLAUSE, Bar, Matrix, Role
from minesmith.placement.matrix.arrangement import Arrangement
from minesmith.placement.matrix.pin_uses import Stop, relation_for, stops_of
from minesmith.placement.supply.stock import Stock
from minesmith.support.progress import Progress

# Tracks are spread out, to leave detours a column on each side of every net, and a row for every pin.
_COLUMNS = 4
_ROWS = 2 * WIDEST_CLAUSE + 1


class ChainedCircuit:
    """The circuit again, with each wide AND grouped as its bar computes it."""

    def __init__(self, inputs: tuple[str, ...]) -> None:
        self._inputs = inputs
        self._gates: list[Gate] = []
        # Its literal for each literal of the matrix so far.
        self.images = {literal: literal for literal in range(2 * len(inputs) + 2)}

    def build(self) -> Circuit:
        return Circuit(self._inputs, tuple(self._gates), ())

    def add(self, bar: Bar, stops: list[Stop]) -> list[int]:
        """Add a bar's gates. Returns the literals of the wires between its stops."""
        literals = [bar.literals[stop.pin] for stop in stops]
        if bar.kind not in ("and", "xor", "clause"):
            return [self.images[bar.literals[0]]]
        kinds = [stop.use.kind for stop in stops]
        goal = kinds.index("clause") if bar.kind == "clause" else literals.index(bar.literals[0])
        operator: Operator = "xor" if bar.kind == "xor" else "and"
        west = self._chain(operator, literals[:goal])
        east = self._chain(operator, literals[:goal:-1])
        ends = west[-1:] + east[-1:]
        output = literals[goal]
        if bar.role.tie is not None:
            # A clause forbids the AND of all its pins.
            ends.append(self.images[output])
            output = bar.role.tie ^ 1
        result = self._gate(operator, *ends) if len(ends) == 2 else ends[0]
        self.images |= {output: result, output ^ 1: result ^ 1}
        return west + east[::-1]

    def _chain(self, operator: Operator, literals: list[int]) -> list[int]:
        chain: list[int] = []
        for literal in map(self.images.__getitem__, literals):
            chain.append(self._gate(operator, chain[-1], literal) if chain else literal)
        return chain

    def _gate(self, operator: Operator, left: int, right: int) -> int:
        self._gates.append(Gate(operator, left, right))
        return 2 * (len(self._inputs) + len(self._gates))


def sketch_of(
    matrix: Matrix, arrangement: Arrangement, stock: Stock, netlist: ChainedCircuit
) -> list[Station]:
    """The stations of a matrix. Its gates are added to `netlist`."""
    rows = arrangement.rows
    tops = [min(rows[bar] for bar in bars) for bars in matrix.taps]
    bottoms = [max(rows[bar] for bar in bars) for bars in matrix.taps]
    # Bars that share a row are kept apart too, for their detours.
    ranks = {index: rank for rank, index in enumerate(sorted(range(len(rows)), key=rows.__getitem__))}
    progress = Progress("planning gates")
    stations = []
    # Gates come first, since other bars only read their literals.
    for index, bar in sorted(enumerate(matrix.bars), key=lambda item: not item[1].is_gate):
        row = rows[index]
        progress.update(f"row {row}")
        columns = [_COLUMNS * (arrangement.columns[net] + 1) for net in bar.nets]
        uprights = [_upright(tops[net] < row, bottoms[net] > row) for net in bar.nets]
        stops = stops_of(stock, bar, columns, uprights)
        wires = netlist.add(bar, stops)
        y = _ROWS * ranks[index]
        for place, stop in enumerate(stops):
            pin, x, use, detour = stop
            value = netlist.images[bar.literals[pin]]
            along = [value if use.kind == "join" else wires[place - (side == WEST)] for side in use.along]
            signals = (*along, *[value] * len(detour.sides))
            role = _role(bar, stop, signals, netlist)
            stations.append(Station((x, y), relation_for(use, detour.sides), signals, role))
            for column, dy, sides in _detour_joints(stop, columns[pin], uprights[pin]):
                stations.append(wire_station((column, y + dy * (place + 1)), sides, value))
    return linked(stations)


def _upright(north: bool, south: bool) -> tuple[int, ...]:
    return (NORTH,) * north + (SOUTH,) * south


def _role(bar: Bar, stop: Stop, signals: tuple[int, ...], netlist: ChainedCircuit) -> Role:
    if stop.use.kind in ("and in", "and out", "xor"):
        # A gate is numbered after its inputs.
        return Role(gate=max(signals) // 2)
    if stop.use.kind == "join" and bar.kind != "port":
        return NO_ROLE
    return bar.role if bar.role.tie is None else Role(tie=netlist.images[bar.role.tie])


def _detour_joints(
    stop: Stop, home: int, upright: tuple[int, ...]
) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """The ends and corners of a pin's detour: each one's column, -1 if it is north of the bar, and sides."""
    for side in stop.detour.sides:
        dy = -1 if side == NORTH else 1
        outwards = EAST if stop.column > home else WEST
        if stop.detour.links:
            yield home, dy, (outwards, *upright)
            yield stop.column, dy, (outwards ^ 2, side ^ 2)
        elif side not in upright:
            yield home, dy, (side ^ 2,)
