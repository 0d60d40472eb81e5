"""A circuit's schematic: gates in columns by depth, and each signal along a lane of its own.

A gate in lane y takes its inputs in lanes y - 1 and y + 1. Between columns, each signal that feeds a
gate has an upright track, so wires cross but never run along each other.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count

from minesmith.figures.circuit.gate_symbols import Connection, GateSymbol, GateSymbols

# A gate's symbol needs this many lanes to itself.
_GATE_LANES = 4


@dataclass
class GateColumn:
    """The gates of one depth, and the tracks that feed them."""

    # By node, each with its upper pin first.
    gates: dict[int, GateSymbol] = field(default_factory=dict)
    # For each signal that feeds these gates: its track, and the lanes of the pins that it feeds.
    tracks: dict[int, tuple[int, list[int]]] = field(default_factory=dict)


@dataclass
class Schematic:
    """The columns, and each node's lane. The last column has no gates, and feeds the outputs."""

    lanes: dict[int, int]
    columns: list[GateColumn] = field(default_factory=list)
    outputs: list[tuple[str, Connection, int]] = field(default_factory=list)
    boxes: list[list[tuple[Connection, int]]] = field(default_factory=list)


def arrange(inputs: int, symbols: GateSymbols) -> Schematic:
    """Give every gate a column and a lane."""
    gates = symbols.gates
    depth: dict[int, int] = defaultdict(int)
    levels: dict[int, list[int]] = defaultdict(list)
    last_use: dict[int, int] = {}
    for node, gate in gates.items():
        depth[node] = 1 + max(depth[pin.node] for pin in gate.pins)
        levels[depth[node]].append(node)
    for level in sorted(levels):
        last_use |= {pin.node: level for node in levels[level] for pin in gates[node].pins}
    last_use |= {
        pin.node: len(levels) + 1 for pin in chain((pin for _, pin in symbols.outputs), *symbols.boxes)
    }
    starts = [*range(1, inputs + 1), *[0] * (0 in last_use)]
    schematic = Schematic({node: 2 * index for index, node in enumerate(starts)})
    live = {lane: node for node, lane in schematic.lanes.items()}
    for level in sorted(levels):
        live = {lane: node for lane, node in live.items() if last_use.get(node, 0) >= level}
        ending = {node for node in live.values() if last_use[node] == level}
        column = _column({node: gates[node] for node in levels[level]}, schematic.lanes, live, ending)
        schematic.columns.append(column)
        live |= {schematic.lanes[node]: node for node in column.gates}
    _add_ends(symbols, schematic)
    return schematic


def _column(
    gates: dict[int, GateSymbol], lanes: dict[int, int], live: dict[int, int], ending: set[int]
) -> GateColumn:
    column = GateColumn()
    pins: dict[int, list[int]] = defaultdict(list)
    crowded: set[int] = set()
    # Gates with close inputs choose first, since they can be wired straight.
    for node in sorted(
        gates, key=lambda one: abs(lanes[gates[one].pins[0].node] - lanes[gates[one].pins[1].node])
    ):
        upper, lower = sorted(gates[node].pins, key=lambda pin: lanes[pin.node])
        lanes[node] = lane = _free_lane((upper.node, lower.node), lanes, live, ending, crowded)
        crowded.update(range(lane - _GATE_LANES + 1, lane + _GATE_LANES))
        column.gates[node] = gates[node]._replace(pins=(upper, lower))
        pins[upper.node].append(lane - 1)
        pins[lower.node].append(lane + 1)
    column.tracks = _tracks(pins, lanes)
    return column


def _free_lane(
    inputs: tuple[int, int], lanes: dict[int, int], live: dict[int, int], ending: set[int], crowded: set[int]
) -> int:
    """The lane for a gate that keeps its input wires shortest."""
    upper, lower = (lanes[node] for node in inputs)

    def fits(lane: int) -> bool:
        # A pin's lane may hold only that pin's own signal, and nothing may pass through the symbol.
        return (
            lane not in crowded
            and all(live.get(lane + side, node) == node for side, node in zip((-1, 1), inputs, strict=True))
            and all(live[near] in ending for near in (lane - 1, lane, lane + 1) if near in live)
        )

    def length(lane: int) -> float:
        runs = abs(lane - 1 - upper), abs(lane + 1 - lower)
        return sum(runs) + 3 * sum(map(bool, runs)) + abs(2 * lane - upper - lower) / 100

    middle = (upper + lower) // 2
    nearest = next(filter(fits, _outwards(middle)))
    return min(filter(fits, (nearest, upper + 1, lower - 1, 2 * middle - nearest)), key=length)


def _outwards(lane: int) -> Iterator[int]:
    return (lane + sign * step for step in count() for sign in (1, -1))


def _tracks(pins: dict[int, list[int]], lanes: dict[int, int]) -> dict[int, tuple[int, list[int]]]:
    """A track for each signal. Short spans lie nearest the gates, and those that do not meet share one."""
    spans = {node: (min(lanes[node], *fed), max(lanes[node], *fed)) for node, fed in pins.items()}
    used: dict[int, list[tuple[int, int]]] = defaultdict(list)
    tracks = {}
    for node in sorted(spans, key=lambda one: spans[one][1] - spans[one][0]):
        top, bottom = spans[node]
        track = next(one for one in count() if all(b < top or bottom < a for a, b in used[one]))
        used[track] += [spans[node]] * (top < bottom)
        tracks[node] = track, pins[node]
    return tracks


def _add_ends(symbols: GateSymbols, schematic: Schematic) -> None:
    """Give lanes to the outputs, and then to the boxes beneath them.

    An output keeps its signal's lane, unless another output is too near for both names.
    """
    lanes = schematic.lanes
    sources = {lanes[pin.node] for pin in chain((pin for _, pin in symbols.outputs), *symbols.boxes)}
    taken: set[int] = set()
    pins: dict[int, list[int]] = defaultdict(list)
    for name, pin in symbols.outputs:
        own = lanes[pin.node]
        lane = next(one for one in _outwards(own) if one not in taken and (one == own or one not in sources))
        taken |= {lane - 1, lane, lane + 1}
        pins[pin.node].append(lane)
        schematic.outputs.append((name, pin, lane))
    for box, middle in zip(
        symbols.boxes, count(max(sources | taken, default=0) + 3, _GATE_LANES), strict=False
    ):
        schematic.boxes.append(
            list(zip(box, (middle - 1, middle + 1) if box[1:] else (middle,), strict=True))
        )
        for pin, lane in schematic.boxes[-1]:
            pins[pin.node].append(lane)
    schematic.columns.append(GateColumn({}, _tracks(pins, lanes)))
