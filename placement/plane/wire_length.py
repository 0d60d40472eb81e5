"""Simulated annealing of gates on an array of slots, for the least half-perimeter wire length."""

from typing import Any, NamedTuple

import numpy as np

from minesmith.placement.plane.compiled import SOURCES, Array, below, entry, inner, tolerance, wide

EMPTY = -1
CONTROL = np.dtype([(name, "i8") for name in ("seed", "width", "height", "shear", "reach", "temperature")])


class Slots(NamedTuple):
    """Gates on slots, and the nets between them as compressed rows."""

    control: Any
    # The gate on each slot, and each gate's column and row.
    holders: Array
    places: Array
    net_starts: Array
    net_gates: Array
    gate_starts: Array
    gate_nets: Array
    # For each net: its factor, its length, and its length if the move that is being tried is kept.
    factors: Array
    lengths: Array
    trials: Array


@inner
def _length(slots: Slots, net: int) -> int:
    """A net's half perimeter along the wires' axes, in half slots, times its factor."""
    left = top = 1 << 30
    right = bottom = -left
    for position in range(slots.net_starts[net], slots.net_starts[net + 1]):
        gate = slots.net_gates[position]
        y = slots.places[gate, 1]
        x = 2 * slots.places[gate, 0] - slots.control.shear * y
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
    return slots.factors[net] * (right - left + 2 * (bottom - top))


@inner
def _put(slots: Slots, gate: int, x: int, y: int) -> None:
    slots.holders[y * slots.control.width + x] = gate
    if gate != EMPTY:
        slots.places[gate, 0], slots.places[gate, 1] = x, y


@inner
def _change(slots: Slots, gate: int, keep: bool) -> int:
    """How much longer a moved gate's nets are. With `keep`, make the lengths last computed theirs."""
    change = 0
    if gate != EMPTY:
        for position in range(slots.gate_starts[gate], slots.gate_starts[gate + 1]):
            net = wide(slots.gate_nets[position])
            if keep:
                slots.lengths[net] = slots.trials[net]
            else:
                slots.trials[net] = _length(slots, net)
                change += slots.trials[net] - slots.lengths[net]
    return change


@entry
def sweep(slots: Slots, repeats: int, _sources: int = SOURCES) -> int:
    """Try to exchange each gate with a slot nearby, so many times. Returns how many exchanges were kept."""
    control, kept = slots.control, 0
    for net in range(len(slots.lengths)):
        slots.lengths[net] = _length(slots, net)
    for turn in range(repeats * len(slots.places)):
        gate = turn % len(slots.places)
        x, y, reach = wide(slots.places[gate, 0]), wide(slots.places[gate, 1]), control.reach
        to_x, to_y = x + below(control, 2 * reach + 1) - reach, y + below(control, 2 * reach + 1) - reach
        if not (0 <= to_x < control.width and 0 <= to_y < control.height) or (to_x == x and to_y == y):
            continue
        other = wide(slots.holders[to_y * control.width + to_x])
        _put(slots, gate, to_x, to_y)
        _put(slots, other, x, y)
        if _change(slots, gate, False) + _change(slots, other, False) <= tolerance(
            control, control.temperature
        ):
            _change(slots, gate, True)
            _change(slots, other, True)
            kept += 1
        else:
            _put(slots, gate, x, y)
            _put(slots, other, to_x, to_y)
    return kept
