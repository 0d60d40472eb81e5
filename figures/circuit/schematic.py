"""A circuit's schematic: gates in columns by depth, and each signal along a lane of its own.

A gate in lane y takes its inputs in lanes y - 1 and y + 1. Between columns, each signal that feeds a
gate has an upright track, so wires cross but never run along each other. Lengths are in lanes.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count
from math import inf
from operator import sub
from typing import NamedTuple

from minesmith.figures.circuit.gate_symbols import GateSymbols

BODY = 3.6
BUBBLE = 0.34
# A gate's symbol needs this many lanes to itself.
_GATE_LANES = 4
_CLEARANCE = 1.5
# How far the hollow back of an OR or an XOR lies within its symbol.
_HOLLOW = 0.3
_NAME_ROOM = 0.8

Point = tuple[float, float]


class _Pin(NamedTuple):
    """Where a literal is read: its lane, and how far into a symbol."""

    literal: int
    lane: int
    depth: float = 0.0


class Schematic:
    """The places and lines of some gates, and of the outputs and boxes in which their wires end."""

    def __init__(
        self,
        inputs: int,
        symbols: GateSymbols,
        outputs: Sequence[int],
        boxes: Sequence[Sequence[int]],
        named: Collection[int] = (),
    ) -> None:
        """Room is left for a name after each gate that is `named`."""
        self.symbols = symbols
        depths: dict[int, int] = defaultdict(int)
        columns: dict[int, list[int]] = defaultdict(list)
        # The last column that reads each node.
        last_use: dict[int, float] = defaultdict(int)
        for literal in chain(outputs, *boxes):
            last_use[literal >> 1] = inf
        for node, gate in symbols.gates.items():
            depths[node] = 1 + max(depths[one >> 1] for one in gate.reads)
            columns[depths[node]].append(node)
            for one in gate.reads:
                last_use[one >> 1] = max(last_use[one >> 1], depths[node])
        self.starts = [*range(1, inputs + 1), *([0] if 0 in last_use else [])]
        self.lanes = {node: 2 * index for index, node in enumerate(self.starts)}
        # By node: the left end of its gate, the lines of its wire, and the dots where that forks.
        self.gates: dict[int, Point] = {}
        self.wires: dict[int, list[list[Point]]] = defaultdict(list)
        self.forks: dict[int, list[Point]] = defaultdict(list)
        self.bubbles: list[Point] = []
        # How far the whole drawing has come, and each wire.
        self.right = 0.0
        self._ends = dict.fromkeys(self.starts, 0.0)
        live = {lane: node for node, lane in self.lanes.items()}
        for depth, column in sorted(columns.items()):
            live = {lane: node for lane, node in live.items() if last_use[node] >= depth}
            self._add_column(column, live, {node for node in live.values() if last_use[node] == depth})
            self.right += BODY + _NAME_ROOM * any(node in named for node in column)
            live |= {self.lanes[node]: node for node in column}
        self.output_lanes, self.box_lanes = self._add_ends(outputs, boxes)

    def _add_column(self, nodes: list[int], live: dict[int, int], ending: set[int]) -> None:
        """`live` has the node whose wire is in each lane, and the wires of `ending` go no further."""
        gates, lanes = self.symbols.gates, self.lanes
        pins: list[_Pin] = []
        crowded: set[int] = set()

        def lane_of(literal: int) -> int:
            return lanes[literal >> 1]

        # Gates with close inputs choose first, since they can be wired straight.
        for node in sorted(nodes, key=lambda one: abs(sub(*map(lane_of, gates[one].reads)))):
            upper, lower = sorted(gates[node].reads, key=lane_of)
            lanes[node] = lane = self._free_lane(upper >> 1, lower >> 1, live, ending, crowded)
            crowded.update(range(lane - _GATE_LANES + 1, lane + _GATE_LANES))
            depth = 0.0 if gates[node].kind == "and" else _HOLLOW
            pins += _Pin(upper, lane - 1, depth), _Pin(lower, lane + 1, depth)
        self._connect(pins, _HOLLOW)
        for node in nodes:
            self.gates[node] = self.right, lanes[node]
            self._ends[node] = self.right + BODY
            if self.symbols.has_bubble(gates[node].gives):
                self.bubbles.append((self.right + BODY + BUBBLE, lanes[node]))

    def _free_lane(
        self, first: int, second: int, live: dict[int, int], ending: set[int], crowded: set[int]
    ) -> int:
        """The lane for a gate on two nodes that keeps their wires shortest."""
        upper, lower = self.lanes[first], self.lanes[second]

        def fits(lane: int) -> bool:
            # A pin's lane may hold only that pin's own signal, and nothing may pass through the symbol.
            return (
                lane not in crowded
                and live.get(lane - 1, first) == first
                and live.get(lane + 1, second) == second
                and all(live[near] in ending for near in (lane - 1, lane, lane + 1) if near in live)
            )

        def length(lane: int) -> float:
            runs = abs(lane - 1 - upper), abs(lane + 1 - lower)
            return sum(runs) + 3 * sum(map(bool, runs)) + abs(2 * lane - upper - lower) / 100

        middle = (upper + lower) // 2
        nearest = next(filter(fits, _outwards(middle)))
        return min(filter(fits, (nearest, upper + 1, lower - 1, 2 * middle - nearest)), key=length)

    def _add_ends(self, outputs: Sequence[int], boxes: Sequence[Sequence[int]]) -> tuple[list[int], range]:
        """Give lanes to the outputs, and then to the boxes beneath them.

        An output keeps its signal's lane, unless another output is too near for both names.
        """
        sources = {self.lanes[literal >> 1] for literal in chain(outputs, *boxes)}
        taken: set[int] = set()
        pins = []
        for literal in outputs:
            own = self.lanes[literal >> 1]
            free = (one for one in _outwards(own) if one not in taken)
            lane = next(one for one in free if one == own or one not in sources)
            taken |= {lane - 1, lane, lane + 1}
            pins.append(_Pin(literal, lane))
        first = max(sources | taken, default=0) + 3
        middles = range(first, first + _GATE_LANES * len(boxes), _GATE_LANES)
        for box, middle in zip(boxes, middles, strict=True):
            pins += map(_Pin, box, (middle - 1, middle + 1) if box[1:] else [middle])
        self._connect(pins, 0.0)
        return [pin.lane for pin in pins[: len(outputs)]], middles

    def _connect(self, pins: Sequence[_Pin], overlap: float) -> None:
        """Lead wires to some pins. Short spans lie nearest them, and those that are apart share a track."""
        fed: dict[int, list[int]] = defaultdict(list)
        for pin in pins:
            fed[pin.literal >> 1].append(pin.lane)
        spans = {node: sorted([self.lanes[node], *ys]) for node, ys in fed.items()}
        used: dict[int, list[tuple[int, int]]] = defaultdict(list)
        tracks = {}
        for node in sorted(spans, key=lambda one: spans[one][-1] - spans[one][0]):
            top, *_, bottom = spans[node]
            tracks[node] = next(one for one in count() if all(b < top or bottom < a for a, b in used[one]))
            if top < bottom:
                used[tracks[node]].append((top, bottom))
        self.right += 2 * _CLEARANCE + max(tracks.values(), default=0)
        for node, track in tracks.items():
            self._feed(node, self.right - _CLEARANCE - track, fed[node], self.right + overlap)
        for literal, lane, depth in pins:
            if self.symbols.has_bubble(literal):
                self.bubbles.append((self.right + depth - BUBBLE, lane))

    def _feed(self, node: int, track: float, ys: list[int], end: float) -> None:
        lane, lines = self.lanes[node], self.wires[node]
        top, bottom = min(lane, *ys), max(lane, *ys)
        if lines:
            # The wire goes on from its last track.
            self.forks[node].append((self._ends[node], lane))
        lines.append([(self._ends[node], lane), (end if lane in ys else track, lane)])
        lines += [[(track, y), (end, y)] for y in ys if y != lane]
        if top < bottom:
            lines.append([(track, top), (track, bottom)])
        for y in {lane, *ys}:
            if (y == lane) + (y in ys) + (y > top) + (y < bottom) > 2:
                self.forks[node].append((track, y))
        self._ends[node] = track


def _outwards(lane: int) -> Iterator[int]:
    return (lane + sign * step for step in count() for sign in (1, -1))
