"""Choosing gate symbols. A circuit keeps only AND and XOR, and a reader expects OR and NAND too."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit, Gate


class Connection(NamedTuple):
    """Where a wire ends: the node that it comes from, and whether a bubble negates it."""

    node: int
    bubble: bool


class GateSymbol(NamedTuple):
    kind: str
    pins: tuple[Connection, ...]
    bubble: bool = False


class GateSymbols(NamedTuple):
    """The gates that some output needs, by node. The wire of a node in `flipped` carries its complement."""

    gates: dict[int, GateSymbol]
    outputs: list[tuple[str, Connection]]
    flipped: set[int]
    # The wires that end in each box.
    boxes: list[tuple[Connection, ...]]


def choose_symbols(
    circuit: Circuit, boxes: Sequence[Sequence[int]] = (), carried: Collection[int] = ()
) -> GateSymbols:
    """Symbols for a circuit's gates, chosen by De Morgan's laws to have few bubbles, above all on inputs.

    A gate's wire carries either of its literals, unless one of them is in `carried`.
    """
    choices = (_bubbles_at_outputs(_symbols(circuit, boxes, eagerness), carried) for eagerness in range(3))
    return min(choices, key=_clutter)


def _clutter(symbols: GateSymbols) -> int:
    return sum(gate.bubble + 2 * sum(pin.bubble for pin in gate.pins) for gate in symbols.gates.values())


def _symbols(circuit: Circuit, boxes: Sequence[Sequence[int]], eagerness: int) -> GateSymbols:
    """Symbols with ANDs turned into ORs as eagerly as asked.

    That is never (0), if both inputs are negated (1), or also if one input and the output are (2).
    """
    ends = {one for _, one in circuit.outputs}.union(*boxes)
    needed = _needed_gates(circuit, ends)
    used = {one for gate in needed.values() for one in gate[1:]} | ends
    flipped: set[int] = set()

    def pin(literal: int, negate: bool = False) -> Connection:
        return Connection(literal >> 1, bool(literal & 1) ^ (literal >> 1 in flipped) ^ negate)

    gates = {}
    for node, (operator, left, right) in needed.items():
        bubbles = pin(left).bubble + pin(right).bubble
        if operator == "xor":
            gates[node] = GateSymbol("xor", (Connection(left >> 1, False), Connection(right >> 1, False)))
            flip = bubbles == 1
        else:
            flip = (bubbles == 2 and eagerness > 0) or (
                bubbles == 1 and eagerness == 2 and 2 * node not in used
            )
            gates[node] = GateSymbol("or" if flip else "and", (pin(left, flip), pin(right, flip)))
        flipped |= {node} if flip else set()
    outputs = [(name, pin(one)) for name, one in circuit.outputs]
    return GateSymbols(gates, outputs, flipped, [tuple(map(pin, box)) for box in boxes])


def _needed_gates(circuit: Circuit, ends: set[int]) -> dict[int, Gate]:
    needed = {literal >> 1 for literal in ends}
    numbered = list(enumerate(circuit.gates, circuit.first_gate))
    for node, gate in reversed(numbered):
        if node in needed:
            needed |= {gate.left >> 1, gate.right >> 1}
    return {node: gate for node, gate in numbered if node in needed}


def _bubbles_at_outputs(symbols: GateSymbols, carried: Collection[int]) -> GateSymbols:
    """The symbols with a bubble at a gate's output if `carried` needs it, or else if all its ends had one."""
    ends: dict[int, set[bool]] = defaultdict(set)
    for pins in (
        *(gate.pins for gate in symbols.gates.values()),
        [pin for _, pin in symbols.outputs],
        *symbols.boxes,
    ):
        for node, bubble in pins:
            ends[node].add(bubble)
    moved = set()
    for node in symbols.gates:
        literal = 2 * node + (node in symbols.flipped)
        if literal ^ 1 in carried or (ends[node] == {True} and literal not in carried):
            moved.add(node)

    def cleared(pin: Connection) -> Connection:
        return Connection(pin.node, pin.bubble != (pin.node in moved))

    return GateSymbols(
        {
            node: GateSymbol(gate.kind, tuple(map(cleared, gate.pins)), node in moved)
            for node, gate in symbols.gates.items()
        },
        [(name, cleared(pin)) for name, pin in symbols.outputs],
        symbols.flipped ^ moved,
        [tuple(map(cleared, box)) for box in symbols.boxes],
    )
