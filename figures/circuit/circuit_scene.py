"""A circuit in the usual gate symbols."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Quantifier
from minesmith.figures.circuit.gate_symbols import choose_symbols
from minesmith.figures.circuit.schematic import BODY, BUBBLE, Point, Schematic
from minesmith.figures.options import MAX_GATES
from minesmith.figures.scene import glyphs, legend
from minesmith.figures.scene.marks import INK, PAPER, Bounds, Mark, Points, circle, shape, strokes, text
from minesmith.figures.scene.names import shortened
from minesmith.figures.scene.scene import Scene, fitted, paragraph, scene_of, stacked
from minesmith.support.errors import LimitError

# Lengths below are in lanes, and a lane is this many points if there is room.
_UNIT = 6.0
_HALF = 1.6
_PEN = 0.14
_NAME_POINTS = 9.0
_NARROWEST_WORDS = 160.0
_MOST_QUANTIFIERS = 40


def _curve(start: Point, control: Point, end: Point) -> Points:
    share = np.linspace(0, 1, 9)[:, None]
    return (1 - share) ** 2 * start + 2 * share * (1 - share) * control + share**2 * end


_BACK = _curve((0, _HALF), (1.0, 0), (0, -_HALF))
_NOSE = _curve((0.9, -_HALF), (2.7, -_HALF), (BODY, 0))
_OR = np.vstack((_BACK, _NOSE, _NOSE[-2::-1] * (1, -1)))
_DOME = circle(_HALF, 32)[np.arange(-8, 9)] + (BODY - _HALF, 0)
_BODIES = {
    "and": np.vstack(([(0, _HALF), (0, -_HALF)], _DOME)),
    "box": Bounds(0, -_HALF, BODY, _HALF).corners(),
    "or": _OR,
    "xor": _OR * (0.86, 1) + (0.14 * BODY, 0),
}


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
    # By node: its wire's colour, and for a gate the letter and subscript of that wire.
    colours: Mapping[int, str] = field(default_factory=dict)
    names: Mapping[int, tuple[str, str]] = field(default_factory=dict)
    # The literals that wires must carry, each with the literal of the board's wire that has its value.
    carried: Mapping[int, int] = field(default_factory=dict)
    # The inputs and outputs that are fixed.
    constants: Mapping[str, int] = field(default_factory=dict)
    boxes: Sequence[EndBox] = ()
    notes: Sequence[str] = ()


def circuit_scene(
    drawn: LabelledCircuit,
    width: float | None,
    values: Mapping[str, int] | None = None,
    max_gates: int = MAX_GATES,
) -> Scene:
    """A circuit's schematic, beneath its quantifiers. With `values`, wires that carry 1 are heavy.

    Each wire's marks have the role `literal N`, for the literal that it carries.
    """
    circuit = drawn.circuit
    if max(len(circuit.gates), len(circuit.inputs), len(circuit.outputs), len(drawn.boxes)) > max_gates:
        raise LimitError(
            f"more than the limit of {max_gates:,} gates, inputs or outputs; --max-gates raises it"
        )
    known = dict(drawn.constants)
    truth = [0] * (2 * circuit.node_count)
    if values is not None:
        known |= {**circuit(values), **values}
        truth = circuit.simulate([values[name] for name in circuit.inputs])
    outputs = [literal for _, literal in circuit.outputs]
    boxes = [box.literals for box in drawn.boxes]
    symbols = choose_symbols(circuit, {*chain(outputs, *boxes)}, drawn.carried)
    plan = Schematic(len(circuit.inputs), symbols, outputs, boxes, drawn.names)
    marks = list(_marks(drawn, plan, truth))
    labels = list(_labels(drawn, plan, known))

    def at_size(unit: float) -> Scene:
        names = (label.placed(unit * np.array(at), min(_NAME_POINTS, 1.8 * unit)) for label, at in labels)
        return scene_of([*(mark.placed((0, 0), unit) for mark in marks), *names])

    picture = fitted(at_size, width or np.inf, _UNIT)
    room = max(picture.width, _NARROWEST_WORDS)
    above = [paragraph(_prefix(drawn.prefix), width or room)] if drawn.prefix else []
    below = legend.paragraphs([[*map(legend.words, drawn.notes)]], min(room, width or room))
    return stacked([*above, picture, *below], 2)


def _prefix(prefix: Sequence[Quantifier]) -> str:
    runs = []
    for (kind, chance), run in groupby(prefix[:_MOST_QUANTIFIERS], lambda one: (one.kind, one.probability)):
        odds = f" {chance}" if kind == "random" else ""
        runs.append(f"{kind}{odds} {', '.join(shortened(one.variable) for one in run)}")
    return "; ".join(runs + ["…"] * (len(prefix) > _MOST_QUANTIFIERS))


def _marks(drawn: LabelledCircuit, plan: Schematic, truth: Sequence[int]) -> Iterator[Mark]:
    for node, lines in plan.wires.items():
        literal = plan.symbols.wires[node]
        colour = drawn.colours.get(node, INK)
        width, radius = (0.32, 0.36) if truth[literal] else (_PEN, 0.27)
        yield strokes(lines, colour, width, role=f"literal {literal}")
        yield shape(circle(radius, 10), plan.forks[node], colour, role=f"fork {literal}")
    bodies: dict[str, list[Point]] = {kind: [] for kind in _BODIES}
    bodies["box"] = [(plan.right, lane) for lane in plan.box_lanes]
    for node, (x, y) in plan.gates.items():
        bodies[plan.symbols.gates[node].kind].append((x, y))
        if node in drawn.names:
            name = glyphs.symbol(*drawn.names[node], primed=False)
            yield name.placed((x + BODY + 1.1, y - 1.1), 1.7)
    for kind, places in bodies.items():
        yield shape(_BODIES[kind], places, "#f2f2f2", INK, _PEN, f"{kind} gate")
    yield strokes([_BACK], INK, _PEN, bodies["xor"])
    yield shape(circle(BUBBLE, 12), plan.bubbles, PAPER, INK, 0.12, "bubble")
    for box, (x, y) in zip(drawn.boxes, bodies["box"], strict=True):
        yield text(box.word, (x + BODY / 2, y), 1.4, role="box word")


def _labels(
    drawn: LabelledCircuit, plan: Schematic, known: Mapping[str, int]
) -> Iterator[tuple[Mark, Point]]:
    """The names at the ends of wires, each of size 1, with its place."""

    def valued(name: str) -> str:
        return f"{shortened(name)} = {known[name]}" if name in known else shortened(name)

    for node in plan.starts:
        name = valued(drawn.circuit.inputs[node - 1]) if node else "0"
        yield text(name, size=1, face="italic", anchor="end", role="input"), (-0.5, plan.lanes[node])
    ends = [(valued(name), plan.right) for name, _ in drawn.circuit.outputs]
    ends += [(box.caption, plan.right + BODY) for box in drawn.boxes]
    for (words, x), lane in zip(ends, [*plan.output_lanes, *plan.box_lanes], strict=True):
        yield text(words, size=1, face="italic", anchor="start", role="output"), (x + 0.5, lane)
