"""Annealing with the router in the loop: move a gate or rip up a wire, route again, and keep it or not."""

from minesmith.placement.plane.compiled import SOURCES, Array, below, entry, inner, tolerance, wide
from minesmith.placement.plane.fabric import (
    CONFLICT_PRICE,
    NOBODY,
    PORT_SHIFT,
    SLOTS,
    TRACK_PRICE,
    Fabric,
    add_end,
    degree,
    distance,
    occupy,
    overused,
    price,
    set_state,
    state_of,
    step,
    undo,
)
from minesmith.placement.plane.links import make_room_inline, signature, signature_at
from minesmith.placement.plane.routing import UNLIMITED, cut, reconnect

# A site's history grows once in so many moves at it. Any faster, and a conflict is solved by making several.
_HISTORY_RARITY = 8
# Of 16 moves, so many are made at a conflict, and the others anywhere.
_FOCUS = 13
# Dangling wire is taken away only after routing, so a move may pass its limit by this much until then.
_ALLOWANCE = 6 * TRACK_PRICE
_NO_PORT = 1 << 20
# The columns of `scratch`, which has a row for each pin and side.
_COST, _FACING = 0, 1


@inner
def _claim(fabric: Fabric, number: int, change: int) -> None:
    """Put a gate's claims on the sites, or take them off."""
    gate = fabric.gates[number]
    pose = fabric.poses[gate.pose]
    for position in range(pose.first_claim, pose.last_claim):
        claim = fabric.claims[position]
        occupy(fabric, gate.site + claim.dx + claim.dy * fabric.state.stride, wide(claim.tracks), change)
    fabric.sites[gate.site].gate = number if change > 0 else NOBODY


@inner
def _clear(fabric: Fabric, index: int, depth: int) -> None:
    """Cut every net off a site."""
    site = fabric.sites[index]
    for slot in range(SLOTS):
        if site.states[slot]:
            cut(fabric, index, wide(site.nets[slot]), depth)


@inner
def _price_ports(fabric: Fabric, number: int, scratch: Array) -> None:
    """Estimate the wire from each side of a gate's site to the nearest loose end of each pin's net."""
    state, sites, gate = fabric.state, fabric.sites, fabric.gates[number]
    for pin in range(3):
        net = wide(gate.nets[pin])
        for side in range(4):
            index = gate.site + step(state, side)
            front, nearest = sites[index], _NO_PORT
            for position in range(state.ends):
                end = fabric.ends[position]
                if end.net == net:
                    nearest = min(nearest, distance(front, sites[end.site]))
            bits, facing = state_of(front, net), _NO_PORT
            cost = (0 if nearest == _NO_PORT else nearest * TRACK_PRICE) + below(state, 2 * TRACK_PRICE)
            if front.wall:
                cost = _NO_PORT
            elif bits >> PORT_SHIFT >> (side ^ 2) & 1:
                facing = signature_at(fabric, index, net, side ^ 2)
            elif bits >> PORT_SHIFT:
                cost = _NO_PORT
            elif not bits:
                cost += price(front, side & 1) >> 1
            scratch[4 * pin + side, _COST], scratch[4 * pin + side, _FACING] = cost, facing


@inner
def _drop(fabric: Fabric, number: int, index: int, scratch: Array) -> None:
    """Put a gate on a clear site, in the pose that looks best, and list its pins as loose ends."""
    state, gate = fabric.state, fabric.gates[number]
    gate.site = index
    _price_ports(fabric, number, scratch)
    least, passing = UNLIMITED, below(state, 4 * TRACK_PRICE) if state.wired else -_NO_PORT
    for candidate in range(gate.first_pose, gate.last_pose):
        pose, cost = fabric.poses[candidate], below(state, 4)
        for pin in range(3):
            ports = wide(pose.ports[pin])
            if ports == 5 or ports == 10:
                cost -= passing if _branches(fabric, wide(gate.nets[pin])) else -_NO_PORT
            while ports and gate.nets[pin] != NOBODY:
                side = degree((ports & -ports) - 1)
                ports &= ports - 1
                cost += scratch[4 * pin + side, _COST]
                facing = scratch[4 * pin + side, _FACING]
                if facing != _NO_PORT and facing != signature(gate, pose, pin, side):
                    cost += 2 * CONFLICT_PRICE
        if cost < least:
            # The first claim is the gate's own site.
            for position in range(pose.first_claim + 1, pose.last_claim):
                claim = fabric.claims[position]
                site = fabric.sites[index + claim.dx + claim.dy * state.stride]
                cost += (price(site, 0) + price(site, 1)) >> 1
        if cost < least:
            least, gate.pose = cost, candidate
    state.work += gate.last_pose - gate.first_pose
    _claim(fabric, number, 1)
    for pin in range(3):
        if gate.nets[pin] != NOBODY:
            ports = wide(fabric.poses[gate.pose].ports[pin])
            set_state(fabric, index, wide(gate.nets[pin]), ports << PORT_SHIFT)
            add_end(fabric, index, wide(gate.nets[pin]))


@inner
def _branches(fabric: Fabric, net: int) -> bool:
    """Whether a net has two loose ends, for a pose that lets it pass through."""
    count = 0
    for position in range(fabric.state.ends):
        count += fabric.ends[position].net == net
    return count > 1


@inner
def _kept(fabric: Fabric, limit: int) -> bool:
    """Route the loose ends, and undo all changes of wire unless the cost stays within a limit."""
    if reconnect(fabric, limit + _ALLOWANCE) and fabric.state.cost <= limit:
        return True
    undo(fabric)
    return False


@inner
def _move_gate(fabric: Fabric, number: int, limit: int, scratch: Array) -> None:
    """Try a gate in another pose or on a site nearby. A gate that stands there takes its place."""
    state, sites, gate = fabric.state, fabric.sites, fabric.gates[number]
    source, pose = wide(gate.site), gate.pose
    reach = 1 + below(state, 3) * below(state, 3) // 2
    dx, dy = below(state, 2 * reach + 1) - reach, below(state, 2 * reach + 1) - reach
    target = source + dx + dy * state.stride
    if sites[target].wall:
        return
    other = wide(NOBODY if target == source else sites[target].gate)
    other_pose = fabric.gates[other].pose
    depth = 1 + reach + below(state, 3)
    _clear(fabric, source, depth)
    _clear(fabric, target, depth)
    _claim(fabric, number, -1)
    if other != NOBODY:
        _claim(fabric, other, -1)
    _drop(fabric, number, target, scratch)
    if other != NOBODY:
        _drop(fabric, other, source, scratch)
    if not _kept(fabric, limit):
        _claim(fabric, number, -1)
        if other != NOBODY:
            _claim(fabric, other, -1)
            fabric.gates[other].site, fabric.gates[other].pose = target, other_pose
            _claim(fabric, other, 1)
        gate.site, gate.pose = source, pose
        _claim(fabric, number, 1)


@inner
def _move_at(fabric: Fabric, index: int, wires: int, scratch: Array) -> None:
    """Try one move at a site: `wires` times in 16 of a wire on it, otherwise of a gate on it or nearby."""
    state, sites = fabric.state, fabric.sites
    state.ends = state.journal = 0
    state.work += 20
    limit = state.cost + tolerance(state, state.temperature)
    site, first = sites[index], below(state, SLOTS)
    for offset in range(SLOTS if below(state, 16) < wires else 0):
        slot = (first + offset) % SLOTS
        if site.states[slot] and not site.states[slot] >> PORT_SHIFT:
            cut(fabric, index, wide(site.nets[slot]), 3 << below(state, 4))
            _kept(fabric, limit)
            return
    for tries in range(12):
        reach = (tries + 3) // 4
        dx, dy = below(state, 2 * reach + 1) - reach, below(state, 2 * reach + 1) - reach
        number = wide(sites[index + dx + dy * state.stride].gate)
        if number != NOBODY and (tries or below(state, 4)):
            _move_gate(fabric, number, limit, scratch)
            return


@inner
def _recheck_links(fabric: Fabric) -> None:
    """A move looks only at the wires that it touched, and may have straightened a longer one."""
    for gate in fabric.gates:
        for pin in range(3):
            if gate.nets[pin] != NOBODY:
                fabric.state.journal = 0
                make_room_inline(fabric, wide(gate.site), wide(gate.nets[pin]))
    fabric.state.work += 3 * len(fabric.gates)


@inner
def _drop_conflict(fabric: Fabric, position: int) -> None:
    fabric.sites[fabric.conflicts[position]].listed = 0
    fabric.state.conflicts -= 1
    fabric.conflicts[position] = fabric.conflicts[fabric.state.conflicts]


@inner
def _wire_up(fabric: Fabric, starts: Array, members: Array, scratch: Array) -> bool:
    """Pose every gate on its site and route every net. `members` lists the gates of each net in turn."""
    state, gates = fabric.state, fabric.gates
    for number in range(len(gates)):
        state.ends = state.journal = 0
        for pin in range(3):
            net = wide(gates[number].nets[pin])
            if net != NOBODY:
                for position in range(starts[net], min(starts[net + 1], starts[net] + 8)):
                    if members[position] != number:
                        add_end(fabric, wide(gates[members[position]].site), net)
        _drop(fabric, number, wide(gates[number].site), scratch)
    for net in range(len(starts) - 1):
        state.ends = state.journal = 0
        for position in range(starts[net], starts[net + 1]):
            add_end(fabric, wide(gates[members[position]].site), net)
        if not reconnect(fabric, state.cost + UNLIMITED):
            return False
    return True


@entry
def anneal(
    fabric: Fabric, starts: Array, members: Array, scratch: Array, until: int, _sources: int = SOURCES
) -> bool:
    """Make moves until no site is overused, which gives True, or until the count of work reaches `until`.

    A fabric that is not yet wired is wired up instead, and False means that this failed. One entry does
    both, since each would compile the router anew.
    """
    state = fabric.state
    if not state.wired:
        return _wire_up(fabric, starts, members, scratch)
    while state.work < until:
        if not state.conflicts and state.work >= state.stir_until:
            _recheck_links(fabric)
            if not state.conflicts:
                return True
        if state.conflicts and below(state, 16) < _FOCUS:
            position = below(state, state.conflicts)
            index, wires = wide(fabric.conflicts[position]), 8
            if not overused(fabric.sites[index]):
                _drop_conflict(fabric, position)
                continue
            fabric.sites[index].history += below(state, _HISTORY_RARITY) == 0
        else:
            index, wires = wide(fabric.gates[below(state, len(fabric.gates))].site), 4
            index += step(state, below(state, 4)) * below(state, 2)
        _move_at(fabric, index, wires, scratch)
    return False
