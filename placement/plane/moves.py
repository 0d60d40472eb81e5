"""Annealing with the router in the loop: move a gate or rip up a wire, route again, and keep it or not."""

from minesmith.placement.plane.compiled import SOURCES, below, borrowed, entry, inner, tolerance, wide
from minesmith.placement.plane.fabric import (
    ACROSS_TRACK,
    CONFLICT_PRICE,
    DOWN_TRACK,
    NOBODY,
    PINS,
    PORT_SHIFT,
    SLOTS,
    TRACK_PRICE,
    Fabric,
    add_end,
    degree,
    distance,
    is_straight,
    occupy,
    overused,
    price,
    set_state,
    state_of,
    step,
    undo,
)
from minesmith.placement.plane.routing import (
    UNLIMITED,
    cut,
    make_room_inline,
    reconnect,
    signature,
    signature_at,
)

# A site's history grows once in so many moves at it. Any faster, and a conflict is solved by making several.
_HISTORY_RARITY = 4
# Of 16 moves, so many are made at a conflict, and the others anywhere.
_FOCUS = 13
# Dangling wire is taken away only after routing, so a move may pass its limit by this much until then.
_ALLOWANCE = 6 * TRACK_PRICE
_NO_PORT = 1 << 20


@inner
def _claim(fabric: Fabric, number: int, change: int) -> None:
    """Put a gate's claims on the sites, or take them off."""
    gate = fabric.gates[number]
    pose = fabric.poses[gate.pose]
    for position in range(pose.first_claim, pose.last_claim):
        claim = fabric.claims[position]
        occupy(fabric, gate.site + claim.dx + claim.dy * fabric.state.stride, wide(claim.tracks), change)
    fabric.state.cost += change * pose.price
    fabric.sites[gate.site].gate = number if change > 0 else NOBODY


@inner
def _clear(fabric: Fabric, index: int, depth: int) -> None:
    """Cut every net off a site."""
    site = fabric.sites[index]
    for slot in range(SLOTS):
        if site.states[slot]:
            cut(fabric, index, wide(site.nets[slot]), depth)


@inner
def _price_ports(fabric: Fabric, number: int) -> None:
    """Estimate the wire from each side of a gate's site to the nearest loose end of each pin's net."""
    state, sites, gate = fabric.state, fabric.sites, fabric.gates[number]
    for pin in range(PINS):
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
            outlook = fabric.outlooks[pin, side]
            outlook.cost, outlook.facing = cost, facing


@inner
def _drop(fabric: Fabric, number: int, index: int) -> None:
    """Put a gate on a clear site, in the pose that looks best, and list its pins as loose ends."""
    state, gate = fabric.state, fabric.gates[number]
    gate.site = index
    _price_ports(fabric, number)
    least, passing = UNLIMITED, below(state, 4 * TRACK_PRICE) if state.wired else -_NO_PORT
    for candidate in range(gate.first_pose, gate.last_pose):
        pose = fabric.poses[candidate]
        cost = pose.price + below(state, 4)
        for pin in range(PINS):
            ports = wide(pose.ports[pin])
            if is_straight(ports):
                cost -= passing if _branches(fabric, wide(gate.nets[pin])) else -_NO_PORT
            while ports and gate.nets[pin] != NOBODY:
                side = degree((ports & -ports) - 1)
                ports &= ports - 1
                outlook = fabric.outlooks[pin, side]
                cost += outlook.cost
                if outlook.facing != _NO_PORT and outlook.facing != signature(gate, pose, pin, side):
                    cost += 2 * CONFLICT_PRICE
        if cost < least:
            # The first claim is the gate's own site.
            for position in range(pose.first_claim + 1, pose.last_claim):
                claim = fabric.claims[position]
                site = fabric.sites[index + claim.dx + claim.dy * state.stride]
                cost += (price(site, ACROSS_TRACK) + price(site, DOWN_TRACK)) >> 1
        if cost < least:
            least, gate.pose = cost, candidate
    state.work += gate.last_pose - gate.first_pose
    _claim(fabric, number, 1)
    for pin in range(PINS):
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
def _move_gate(fabric: Fabric, number: int) -> None:
    """Put a gate in another pose or on a site nearby. A gate that stands there takes its place."""
    state, sites = fabric.state, fabric.sites
    source = wide(fabric.gates[number].site)
    reach = 1 + below(state, 3) * below(state, 3) // 2
    dx, dy = below(state, 2 * reach + 1) - reach, below(state, 2 * reach + 1) - reach
    target = source + dx + dy * state.stride
    if sites[target].wall:
        return
    depth = 1 + reach + below(state, 3)
    for index in (source, target):
        _clear(fabric, index, depth)
    for index in (source, target):
        if sites[index].gate != NOBODY:
            lifted = fabric.lifted[state.lifted]
            lifted.gate, lifted.site = sites[index].gate, index
            lifted.pose = fabric.gates[lifted.gate].pose
            state.lifted += 1
            _claim(fabric, wide(lifted.gate), -1)
    for position in range(state.lifted):
        _drop(fabric, wide(fabric.lifted[position].gate), source if position else target)


@inner
def _put_back(fabric: Fabric) -> None:
    """Return the gates that a move lifted to their sites and poses."""
    for position in range(fabric.state.lifted):
        _claim(fabric, wide(fabric.lifted[position].gate), -1)
    for position in range(fabric.state.lifted):
        lifted = fabric.lifted[position]
        fabric.gates[lifted.gate].site, fabric.gates[lifted.gate].pose = lifted.site, lifted.pose
        _claim(fabric, wide(lifted.gate), 1)


@inner
def _begin_move(fabric: Fabric, index: int, wires: int) -> None:
    """Leave loose ends at a site: `wires` times in 16 by cutting a wire, else by moving a gate nearby."""
    state, sites = fabric.state, fabric.sites
    state.ends = state.journal = state.lifted = 0
    state.work += 20
    site, first = sites[index], below(state, SLOTS)
    for offset in range(SLOTS if below(state, 16) < wires else 0):
        slot = (first + offset) % SLOTS
        if site.states[slot] and not site.states[slot] >> PORT_SHIFT:
            cut(fabric, index, wide(site.nets[slot]), 3 << below(state, 4))
            return
    for tries in range(12):
        reach = (tries + 3) // 4
        dx, dy = below(state, 2 * reach + 1) - reach, below(state, 2 * reach + 1) - reach
        number = wide(sites[index + dx + dy * state.stride].gate)
        if number != NOBODY and (tries or below(state, 4)):
            _move_gate(fabric, number)
            return


@inner
def _recheck_links(fabric: Fabric) -> None:
    """A move looks only at the wires that it touched, and may have straightened a longer one."""
    for gate in fabric.gates:
        for pin in range(PINS):
            if gate.nets[pin] != NOBODY:
                fabric.state.journal = 0
                make_room_inline(fabric, wide(gate.site), wide(gate.nets[pin]))
    fabric.state.work += PINS * len(fabric.gates)


@inner
def _drop_conflict(fabric: Fabric, position: int) -> None:
    fabric.sites[fabric.conflicts[position]].listed = 0
    fabric.state.conflicts -= 1
    fabric.conflicts[position] = fabric.conflicts[fabric.state.conflicts]


@inner
def _wire_up(fabric: Fabric) -> bool:
    """Pose every gate on its site, facing the others of its nets, and route every net, overuse or not."""
    state, gates, members, starts = fabric.state, fabric.gates, fabric.net_gates, fabric.net_starts
    for number in range(len(gates)):
        state.ends = state.journal = 0
        for pin in range(PINS):
            net = wide(gates[number].nets[pin])
            if net != NOBODY:
                for position in range(starts[net], min(starts[net + 1], starts[net] + 8)):
                    if members[position] != number:
                        add_end(fabric, wide(gates[members[position]].site), net)
        _drop(fabric, number, wide(gates[number].site))
    for net in range(len(starts) - 1):
        state.ends = state.journal = 0
        for position in range(starts[net], starts[net + 1]):
            add_end(fabric, wide(gates[members[position]].site), net)
        if not reconnect(fabric, state.cost + UNLIMITED):
            return False
    return True


@entry
def anneal(fabric: Fabric, until: int, _sources: int = SOURCES) -> bool:
    """Make moves until no site is overused, which gives True, or until the count of work reaches `until`.

    A fabric that is not yet wired is wired up instead, and False means that this failed. One entry does
    both, since each would compile the router anew.
    """
    state = fabric.state
    fabric = Fabric(
        state,
        borrowed(fabric.sites),
        borrowed(fabric.gates),
        borrowed(fabric.poses),
        borrowed(fabric.claims),
        borrowed(fabric.conflicts),
        borrowed(fabric.ends),
        borrowed(fabric.journal),
        borrowed(fabric.lifted),
        borrowed(fabric.heap),
        borrowed(fabric.tree),
        borrowed(fabric.outlooks),
        borrowed(fabric.net_gates),
        borrowed(fabric.net_starts),
    )
    if not state.wired:
        return _wire_up(fabric)
    while state.work < until:
        if not state.conflicts and state.work >= state.stir_until:
            _recheck_links(fabric)
            if not state.conflicts:
                return True
        if state.conflicts and below(state, 16) < _FOCUS:
            position = below(state, state.conflicts)
            index, wires = wide(fabric.conflicts[position]), 8
            if not overused(state, fabric.sites[index]):
                _drop_conflict(fabric, position)
                continue
            fabric.sites[index].history += below(state, _HISTORY_RARITY) == 0
        else:
            index, wires = wide(fabric.gates[below(state, len(fabric.gates))].site), 4
            index += step(state, below(state, 4)) * below(state, 2)
        limit = state.cost + tolerance(state, state.temperature)
        _begin_move(fabric, index, wires)
        if not (reconnect(fabric, limit + _ALLOWANCE) and state.cost <= limit):
            undo(fabric)
            _put_back(fabric)
    return False
