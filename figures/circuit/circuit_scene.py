"""A circuit in the usual gate symbols."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Quantifier
from minesmith.figures.board.callouts import shortened
from minesmith.figures.circuit.gate_symbols import Connection, choose_symbols
from minesmith.figures.circuit.schematic import Schematic, arrange
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.names import Symbol
from minesmith.figures.scene.scene import (
    INK,
    PAPER,
    TEXT_SIZE,
    Bounds,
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
    "box": Bounds(0, -_HALF, _BODY, _HALF).corners(),
    "or": _OR,
    "xor": _OR * (0.86, 1) + (0.14 * _BODY, 0),
}
# How far into its box a symbol's pins reach.
_PIN = {"and": 0.0, "or": 0.3, "xor": 0.3}


class EndBox(NamedTuple):
    """A box in which one or two wires end, such as a peek: the word in it, and those beside it."""

    word: str
    caption: str
    literals: tuple[int, ...]


@dataclass(frozen=True)
class LabelledCircuit:
    """A circuit with all that is drawn on and about it."""

    circuit: Circuit
    prefix: Sequence[Quantifier] = ()
    # By node: its wire's colour, and for a gate its symbol and whether that is primed.
    colours: Mapping[int, str] = field(default_factory=dict)
    names: Mapping[int, tuple[Symbol, bool]] = field(default_factory=dict)
    # The literals that wires must carry, each with the literal of the board's wire that has its value.
    carried: Mapping[int, int] = field(default_factory=dict)
    # The inputs and outputs that are fixed.
    constants: Mapping[str, int] = field(default_factory=dict)
    boxes: Sequence[EndBox] = ()
    notes: Sequence[str] = ()


def circuit_scene(
    drawn: LabelledCircuit,
    width: float | None,
    *,
    values: Mapping[str, int] | None = None,
    title: str = "",
    max_gates: int = MAX_GATES,
) -> Scene:
    """A circuit's schematic, beneath its title and quantifiers. With `values`, wires that carry 1 are heavy.

    Each wire's marks have the role `literal N`, for the literal that it carries.
    """
    circuit = drawn.circuit
    if max(len(circuit.gates), len(circuit.inputs), len(circuit.outputs), len(drawn.boxes)) > max_gates:
        raise LimitError(
            f"more than the limit of {max_gates:,} gates, inputs or outputs; --max-gates raises it"
        )
    known, truth = dict(drawn.constants), [0] * (2 * circuit.node_count)
    if values is not None:
        known |= {**circuit(values), **values}
        truth = circuit.simulate([values[name] for name in circuit.inputs])
    symbols = choose_symbols(circuit, [box.literals for box in drawn.boxes], drawn.carried)
    geometry = _Geometry(arrange(len(circuit.inputs), symbols), drawn, symbols.flipped, known)
    picture = fitted(partial(geometry.scene, truth=truth), width or np.inf, _UNIT)
    room = width or max(picture.width, 160)
    above = [paragraph(words, room) for words in (title, _prefix(drawn.prefix)) if words]
    below = legend.paragraphs([[*map(legend.words, drawn.notes)]], min(room, max(picture.width, 160)))
    return stacked([*above, picture, *below], 2)


def _prefix(prefix: Sequence[Quantifier]) -> str:
    runs = []
    for (kind, chance), run in groupby(prefix[:_MOST_QUANTIFIERS], lambda one: (one.kind, one.probability)):
        odds = f" {chance}" if kind == "random" else ""
        runs.append(f"{kind}{odds} {', '.join(shortened(one.variable) for one in run)}")
    return "; ".join(runs + ["…"] * (len(prefix) > _MOST_QUANTIFIERS))


class _Geometry:
    """The schematic's lines and places, in lanes."""

    def __init__(
        self, schematic: Schematic, drawn: LabelledCircuit, flipped: Collection[int], known: Mapping[str, int]
    ) -> None:
        def valued(name: str) -> str:
            return f"{shortened(name)} = {known[name]}" if name in known else shortened(name)

        self._drawn, self._flipped = drawn, flipped
        starts = dict(enumerate(["0", *map(valued, drawn.circuit.inputs)]))
        starts = {node: name for node, name in starts.items() if node in schematic.lanes}
        names = {
            node: (symbol, primed != (node in flipped)) for node, (symbol, primed) in drawn.names.items()
        }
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
        self.names: list[tuple[str, Point, bool]] = [
            (name, (-0.5, self._lanes[node]), True) for node, name in starts.items()
        ]
        for name, pin, lane in schematic.outputs:
            self.names.append((valued(name), (x + 0.5, lane), False))
            self.bubbles += [(x - _BUBBLE, lane)] * pin.bubble
        self.box_words: list[tuple[str, Point]] = []
        for box, ends in zip(drawn.boxes, schematic.boxes, strict=True):
            self._add_box(box, x, ends)

    def _add_box(self, box: EndBox, x: float, ends: Sequence[tuple[Connection, int]]) -> None:
        middle = (ends[0][1] + ends[-1][1]) / 2
        self.bodies["box"].append((x, middle))
        self.box_words.append((box.word, (x + _BODY / 2, middle)))
        self.names.append((box.caption, (x + _BODY + 0.5, middle), False))
        self.bubbles += [(x - _BUBBLE, lane) for pin, lane in ends if pin.bubble]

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

    def scene(self, unit: float, truth: Sequence[int]) -> Scene:
        size = min(TEXT_SIZE + 0.5, 1.8 * unit)
        labels = [
            text(
                name,
                unit * points(at),
                size,
                face="italic",
                anchor="end" if before else "start",
                role="input" if before else "output",
            )
            for name, at, before in self.names
        ]
        return scene_of([*(mark.placed(unit, np.zeros(2)) for mark in self._marks(truth)), *labels])

    def _marks(self, truth: Sequence[int]) -> Iterator[Mark]:
        for node, lines in self.wires.items():
            literal, colour = 2 * node + (node in self._flipped), self._drawn.colours.get(node, INK)
            width, radius = (0.32, 0.36) if truth[literal] else (0.14, 0.27)
            yield strokes(lines, colour, width, role=f"literal {literal}")
            yield shape([circle(radius, 10)], self.junctions[node], fill=colour, role=f"fork {literal}")
        for name, at in self.gate_names:
            yield glyphs.symbols(*name, points(at), 1.7, INK)
        for kind, places in self.bodies.items():
            yield shape([_BODIES[kind]], places, fill="#f2f2f2", stroke=INK, width=0.14, role=f"{kind} gate")
        yield strokes([_BACK], INK, 0.14, self.bodies.get("xor", []))
        yield shape([circle(_BUBBLE, 12)], self.bubbles, fill=PAPER, stroke=INK, width=0.12, role="bubble")
        yield from (text(word, at, 1.4, role="box word") for word, at in self.box_words)
