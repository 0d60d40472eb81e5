"""Simulated annealing of gates on an array of slots, for the least half-perimeter wire length."""

from typing import Any, NamedTuple

import numpy as np

from minesmith.placement.plane.compiled import SOURCES, Array, below, entry, inner, tolerance, wide

EMPTY = -1
CONTROL = np.dtype([(name, "i8") for name in ("seed", "width", "height", "shear", "reach", "temperature")])
# A gate's slot, and its stretch of `gate_nets`.
SLOTTED_GATE = np.dtype([(name, "i4") for name in ("x", "y", "first", "last")])
# A net's stretch of `net_gates`, its length, and its length if the move that is being tried is kept.
MEASURED_NET = np.dtype(
    [("first", "i4"), ("last", "i4"), ("factor", "i8"), ("length", "i8"), ("trial", "i8")]
)


class Slots(NamedTuple):
    """Gates on slots, and the nets between them."""

    control: Any
    # The gate on each slot.
    holders: Array
    gates: Array
    nets: Array
    net_gates: Array
    gate_nets: Array


@inner
def _length(slots: Slots, net: Any) -> int:
    """A net's half perimeter along the wires' axes, in half slots, times its factor."""
    left = top = 1 << 30
    right = bottom = -left
    for position in range(net.first, net.last):
        gate = slots.gates[slots.net_gates[position]]
        x, y = 2 * gate.x - slots.control.shear * gate.y, wide(gate.y)
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
    return net.factor * (right - left + 2 * (bottom - top))


@inner
def _put(slots: Slots, number: int, x: int, y: int) -> None:
    slots.holders[y * slots.control.width + x] = number
    if number != EMPTY:
        slots.gates[number].x, slots.gates[number].y = x, y


@inner
def _change(slots: Slots, number: int, keep: bool) -> int:
    """How much longer a moved gate's nets are. With `keep`, make the lengths last computed theirs."""
    change = 0
    if number != EMPTY:
        for position in range(slots.gates[number].first, slots.gates[number].last):
            net = slots.nets[slots.gate_nets[position]]
            if keep:
                net.length = net.trial
            else:
                net.trial = _length(slots, net)
                change += net.trial - net.length
    return change


@entry
def sweep(slots: Slots, repeats: int, _sources: int = SOURCES) -> int:
    """Try to exchange each gate with a slot nearby, so many times. Returns how many exchanges were kept."""
    control, kept = slots.control, 0
    for net in slots.nets:
        net.length = _length(slots, net)
    for turn in range(repeats * len(slots.gates)):
        gate = turn % len(slots.gates)
        x, y, reach = wide(slots.gates[gate].x), wide(slots.gates[gate].y), control.reach
        to_x, to_y = x + below(control, 2 * reach + 1) - reach, y + below(control, 2 * reach + 1) - reach
        if not (0 <= to_x < control.width and 0 <= to_y < control.height) or (to_x == x and to_y == y):
            continue
        other = wide(slots.holders[to_y * control.width + to_x])
        _put(slots, gate, to_x, to_y)
        _put(slots, other, x, y)
        change = _change(slots, gate, False) + _change(slots, other, False)
        if change <= tolerance(control, control.temperature):
            _change(slots, gate, True)
            _change(slots, other, True)
            kept += 1
        else:
            _put(slots, gate, x, y)
            _put(slots, other, to_x, to_y)
    return kept
