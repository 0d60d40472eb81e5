"""A circuit in the usual gate symbols."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import groupby

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.figures.board.callouts import shortened
from minesmith.figures.circuit.gate_symbols import choose_symbols
from minesmith.figures.circuit.schematic import Schematic, arrange
from minesmith.figures.scene import glyphs
from minesmith.figures.scene.names import Symbol
from minesmith.figures.scene.scene import (
    INK,
    PAPER,
    TEXT_SIZE,
    Mark,
    Points,
    Scene,
    circle,
    fitted,
    paragraph,
    points,
    scene_of,
    shape,
    stacked,
    strokes,
    text,
)
from minesmith.support.errors import LimitError

MAX_GATES = 5000
# Lengths below are in lanes, and a lane is this many points if there is room.
_UNIT = 6.0
_BODY = 3.6
_HALF = 1.6
_BUBBLE = 0.34
_TRACK = 1.0
_CLEARANCE = 1.5
_MOST_QUANTIFIERS = 40

Point = tuple[float, float]


def _curve(start: Point, control: Point, end: Point) -> Points:
    share = np.linspace(0, 1, 9)[:, None]
    return (1 - share) ** 2 * start + 2 * share * (1 - share) * control + share**2 * end


_BACK = _curve((0, _HALF), (1.0, 0), (0, -_HALF))
_NOSE = _curve((0.9, -_HALF), (2.7, -_HALF), (_BODY, 0))
_OR = np.vstack((_BACK, _NOSE, _NOSE[-2::-1] * (1, -1)))
_BODIES = {
    "and": np.vstack(([(0, _HALF), (0, -_HALF)], circle(_HALF, 32)[np.arange(-8, 9)] + (_BODY - _HALF, 0))),
    "or": _OR,
    "xor": _OR * (0.86, 1) + (0.14 * _BODY, 0),
}
# How far into its box a symbol's pins reach.
_PIN = {"and": 0.0, "or": 0.3, "xor": 0.3}


def circuit_scene(
    source: Circuit | Formula,
    width: float | None,
    *,
    colours: Mapping[int, str],
    names: Mapping[int, tuple[Symbol, bool]],
    values: Mapping[str, int] | None = None,
    title: str = "",
    max_gates: int = MAX_GATES,
) -> Scene:
    """A circuit's schematic, beneath its title and quantifiers.

    `colours` and the `names` of gates are by node. With `values`, the wires that carry 1 are heavy.
    """
    circuit = source.circuit if isinstance(source, Formula) else source
    if max(len(circuit.gates), len(circuit.inputs), len(circuit.outputs)) > max_gates:
        raise LimitError(
            f"more than the limit of {max_gates:,} gates, inputs or outputs; --max-gates raises it"
        )
    symbols = choose_symbols(circuit)
    starts = dict(enumerate(("0", *circuit.inputs)))
    heavy: set[int] = set()
    if values is not None:
        results = circuit(values)
        truth = circuit.simulate([values[name] for name in circuit.inputs])
        heavy = {node for node in range(circuit.node_count) if truth[2 * node + (node in symbols.flipped)]}
        starts |= {node: f"{name} = {values[name]}" for node, name in enumerate(circuit.inputs, 1)}
        symbols = symbols._replace(
            outputs=[(f"{name} = {results[name]}", pin) for name, pin in symbols.outputs]
        )
    schematic = arrange(len(circuit.inputs), symbols)
    starts = {node: name for node, name in starts.items() if node in schematic.lanes}
    carried = {
        node: (symbol, primed != (node in symbols.flipped)) for node, (symbol, primed) in names.items()
    }
    drawing = _Geometry(schematic, starts, carried)
    picture = fitted(partial(drawing.scene, colours=colours, heavy=heavy), width or np.inf, _UNIT)
    headings = [title] * bool(title) + ([_prefix(source)] if isinstance(source, Formula) else [])
    return stacked([*(paragraph(words, width or max(picture.width, 160)) for words in headings), picture], 2)


def _prefix(formula: Formula) -> str:
    runs = []
    for (kind, chance), run in groupby(
        formula.prefix[:_MOST_QUANTIFIERS], lambda one: (one.kind, one.probability)
    ):
        odds = f" {chance}" if kind == "random" else ""
        runs.append(f"{kind}{odds} {', '.join(shortened(one.variable) for one in run)}")
    return "; ".join(runs + ["…"] * (len(formula.prefix) > _MOST_QUANTIFIERS))


class _Geometry:
    """The schematic's lines and places, in lanes."""

    def __init__(
        self, schematic: Schematic, starts: Mapping[int, str], names: Mapping[int, tuple[Symbol, bool]]
    ) -> None:
        self.wires: dict[int, list[list[Point]]] = defaultdict(list)
        self.junctions: dict[int, list[Point]] = defaultdict(list)
        self.bodies: dict[str, list[Point]] = defaultdict(list)
        self.bubbles: list[Point] = []
        self.gate_names: list[tuple[tuple[Symbol, bool], Point]] = []
        self._lanes = schematic.lanes
        # How far each signal's wire has come, and the tracks at which it would fork if it went on.
        self._ends = dict.fromkeys(starts, 0.0)
        self._forks: dict[int, Point] = {}
        x = 0.0
        for column in schematic.columns:
            x += 2 * _CLEARANCE + _TRACK * max((track for track, _ in column.tracks.values()), default=0)
            for node, (track, pins) in column.tracks.items():
                self._feed(node, x - _CLEARANCE - _TRACK * track, pins, x + 0.3 * bool(column.gates))
            for node, gate in column.gates.items():
                lane = self._lanes[node]
                self.bodies[gate.kind].append((x, lane))
                for side, pin in zip((-1, 1), gate.pins, strict=True):
                    self.bubbles += [(x + _PIN[gate.kind] - _BUBBLE, lane + side)] * pin.bubble
                self.bubbles += [(x + _BODY + _BUBBLE, lane)] * gate.bubble
                self._ends[node] = x + _BODY
                self.gate_names += [(names[node], (x + _BODY + 1.1, lane - 1.1))] if node in names else []
            x += _BODY * bool(column.gates) + 0.8 * any(node in names for node in column.gates)
        self.names = [(name, (-0.5, self._lanes[node]), True) for node, name in starts.items()]
        for name, pin, lane in schematic.outputs:
            self.names.append((name, (x + 0.5, lane), False))
            self.bubbles += [(x - _BUBBLE, lane)] * pin.bubble

    def _feed(self, node: int, track: float, pins: list[int], end: float) -> None:
        lane = self._lanes[node]
        top, bottom = min(lane, *pins), max(lane, *pins)
        self.wires[node].append([(self._ends[node], lane), (end if lane in pins else track, lane)])
        self.wires[node] += [[(track, y), (end, y)] for y in pins if y != lane]
        self.wires[node] += [[(track, top), (track, bottom)]] * (top < bottom)
        self.junctions[node] += [self._forks.pop(node)] if node in self._forks else []
        for y in {lane, *pins}:
            if (y == lane) + (y in pins) + (y > top) + (y < bottom) > 2:
                self.junctions[node].append((track, y))
        self._ends[node], self._forks[node] = track, (track, lane)

    def scene(self, unit: float, colours: Mapping[int, str], heavy: set[int]) -> Scene:
        size = min(TEXT_SIZE + 0.5, 1.8 * unit)
        labels = [
            text(shortened(name), unit * points(at), size, face="italic", anchor="end" if before else "start")
            for name, at, before in self.names
        ]
        return scene_of([*(mark.placed(unit, np.zeros(2)) for mark in self._marks(colours, heavy)), *labels])

    def _marks(self, colours: Mapping[int, str], heavy: set[int]) -> Iterator[Mark]:
        styles: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for node in self.wires:
            styles[colours.get(node, INK), node in heavy].append(node)
        for (colour, on), nodes in styles.items():
            yield strokes([line for node in nodes for line in self.wires[node]], colour, 0.32 if on else 0.14)
            yield shape(
                [circle(0.36 if on else 0.27, 10)],
                [at for one in nodes for at in self.junctions[one]],
                fill=colour,
            )
        for name, at in self.gate_names:
            yield from glyphs.symbols(*name, points(at), 1.7, INK)
        for kind, places in self.bodies.items():
            yield shape([_BODIES[kind]], places, fill="#f2f2f2", stroke=INK, width=0.14)
        yield strokes([_BACK], INK, 0.14, self.bodies.get("xor", []))
        yield shape([circle(_BUBBLE, 12)], self.bubbles, fill=PAPER, stroke=INK, width=0.12)
