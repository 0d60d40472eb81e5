"""Straight wires from gate to gate.

A curve or a splitter can change a wire's phase and cancel its weight, and plain wire cannot. So a straight
wire between two ports that disagree needs a whole site for an inverter or ballast.
"""

from typing import Any

from minesmith.placement.plane.compiled import inner, wide
from minesmith.placement.plane.fabric import (
    INLINE,
    NOBODY,
    PORT_SHIFT,
    SIDE_BITS,
    WEST_EAST,
    Fabric,
    is_straight,
    price,
    set_state,
    state_of,
    step,
)


@inner
def pin_of(gate: Any, net: int) -> int:
    return 0 if gate.nets[0] == net else 1 if gate.nets[1] == net else 2


@inner
def signature(gate: Any, pose: Any, pin: int, side: int) -> int:
    """A port's phase and weight as its net sees them, in one number.

    Two ports that face each other agree if they have one phase and their weights cancel, which is when the
    signatures are equal. A net with more pins has other places for its weight.
    """
    weight = pose.weights[pin] * gate.paired[pin] * (1 - 2 * gate.negated[pin]) * (1 - (side & 2))
    return 2 * weight + ((pose.phases[pin] >> side & 1) ^ gate.negated[pin])


@inner
def signature_at(fabric: Fabric, index: int, net: int, side: int) -> int:
    """The signature of a port of the gate on a site."""
    gate = fabric.gates[fabric.sites[index].gate]
    return signature(gate, fabric.poses[gate.pose], pin_of(gate, net), side)


@inner
def make_room_inline(fabric: Fabric, index: int, net: int) -> None:
    """Bring the INLINE marks up to date on the straight wires through a site, or out of its gate."""
    state, sites = fabric.state, fabric.sites
    bits = state_of(sites[index], net) & ~INLINE
    if is_straight(bits):
        straight = bits
        while bits == straight:
            index += step(state, straight >> 1 & 1)
            bits = state_of(sites[index], net) & ~INLINE
    if not bits >> PORT_SHIFT:
        return
    # A port that has lost its wire is a conflict too.
    cramped = bits & SIDE_BITS != bits >> PORT_SHIFT
    for side in range(4):
        if bits >> side & 1 and not _serve(fabric, index, net, side):
            cramped = True
    set_state(fabric, index, net, bits | INLINE if cramped else bits)


@inner
def _serve(fabric: Fabric, start: int, net: int, side: int) -> bool:
    """Mark the cheapest site of a straight wire, if it needs one. False if it has none."""
    sites, stride, straight = fabric.sites, step(fabric.state, side), WEST_EAST << (side & 1)
    here, best, least = start + stride, NOBODY, 0
    while state_of(sites[here], net) & ~INLINE == straight:
        if state_of(sites[here], net) & INLINE:
            set_state(fabric, here, net, wide(straight))
        cost = price(sites[here], 1 - (side & 1))
        if best == NOBODY or cost < least:
            best, least = here, cost
        here += stride
    needed = _reserves(fabric, start, net, side)
    if state_of(sites[here], net) >> PORT_SHIFT:
        needed = needed or _reserves(fabric, here, net, side ^ 2)
        agree = signature_at(fabric, start, net, side) == signature_at(fabric, here, net, side ^ 2)
        needed = needed or not agree or (best != NOBODY and not fabric.state.neutral_crossings)
    if needed and best != NOBODY:
        set_state(fabric, best, net, straight | INLINE)
    return best != NOBODY or not needed


@inner
def _reserves(fabric: Fabric, index: int, net: int, side: int) -> bool:
    """Whether a port of the gate on a site keeps a site in any case. Of a pin's two ports, the first does."""
    gate = fabric.gates[fabric.sites[index].gate]
    pin = pin_of(gate, net)
    return gate.reserving[pin] != 0 and not fabric.poses[gate.pose].ports[pin] & (1 << side) - 1
