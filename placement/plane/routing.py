"""Cutting wires, joining their loose ends again by A* search, and keeping room on those that run straight.

A curve or a splitter can change a wire's phase and cancel its weight, and plain wire cannot. So a straight
wire between two ports that disagree needs a whole site for an inverter or ballast.
"""

from typing import Any

from minesmith.placement.plane.compiled import Array, inner, wide
from minesmith.placement.plane.fabric import (
    INLINE,
    NOBODY,
    PORT_SHIFT,
    SIDE_BITS,
    TRACK_PRICE,
    WEST_EAST,
    Fabric,
    add_end,
    degree,
    distance,
    is_straight,
    price,
    set_state,
    sharing_price,
    slot_of,
    state_of,
    step,
    tracks_of,
)

UNLIMITED = 1 << 30
# A wire may stray so many sites from the rectangle between its ends.
_STRAY = 6
# A little over the least price of a step, which makes the search much narrower and hardly worse.
_ESTIMATE = TRACK_PRICE + 1
_EXPANDED = -1
# A key of the heap is an estimate of the whole cost, above so many bits for the site and the axis.
_NODE_BITS = 32


@inner
def cut(fabric: Fabric, index: int, net: int, depth: int) -> None:
    """Take a net off a site, and up to `depth` sites further along each wire, as far as a pin or a branch."""
    bits = state_of(fabric.sites[index], net)
    set_state(fabric, index, net, 0)
    for first_side in range(4):
        here, side, left = index, first_side, depth
        while bits >> first_side & 1:
            here += step(fabric.state, side)
            rest = state_of(fabric.sites[here], net) & ~INLINE & ~(1 << (side ^ 2))
            if rest >> PORT_SHIFT or degree(rest) != 1 or not left:
                set_state(fabric, here, net, rest)
                add_end(fabric, here, net)
                break
            set_state(fabric, here, net, 0)
            side, left = degree(rest - 1), left - 1


@inner
def reconnect(fabric: Fabric, limit: int) -> bool:
    """Join all loose ends, and take away what is left dangling. Gives up once the cost passes `limit`."""
    state, ends, count = fabric.state, fabric.ends, fabric.state.ends
    # Pins are listed last, and make the smallest trees to start from.
    for last in range(count - 1, -1, -1):
        end = ends[last]
        if (
            end.state != NOBODY
            and state_of(fabric.sites[end.site], end.net)
            and not _join_net(fabric, last, limit)
        ):
            return False
    position = 0
    while position < state.ends:
        index, net = wide(ends[position].site), wide(ends[position].net)
        bits = state_of(fabric.sites[index], net)
        if not bits >> PORT_SHIFT and degree(bits) == 1:
            cut(fabric, index, net, UNLIMITED)
        position += 1
    for position in range(state.ends):
        make_room_inline(fabric, wide(ends[position].site), wide(ends[position].net))
    return True


@inner
def _join_net(fabric: Fabric, last: int, limit: int) -> bool:
    """Grow a tree from one loose end until it holds the net's earlier ones, which are marked as done."""
    state, sites, ends = fabric.state, fabric.sites, fabric.ends
    net, root = wide(ends[last].net), wide(ends[last].site)
    state.stamp += 1
    size, first = 0, 0
    while ends[first].net != net:
        first += 1
    for position in range(last - 1, first - 1, -1):
        end = ends[position]
        if end.net != net:
            continue
        end.state = NOBODY
        while state_of(sites[end.site], net) and sites[end.site].joined != state.stamp:
            if root != NOBODY:
                size, root = _grow(fabric, net, root, size), NOBODY
                continue
            root = _search(fabric, net, wide(end.site), size, limit - state.cost)
            if root == NOBODY:
                return False
            if position == first:
                # No other part was left, so the rest of the net need not be walked.
                break
    return True


@inner
def _grow(fabric: Fabric, net: int, root: int, size: int) -> int:
    """Add to the tree all that is connected to a site. Returns the tree's new size."""
    state, sites, tree = fabric.state, fabric.sites, fabric.tree
    tree[size], sites[root].joined = root, state.stamp
    done, size = size, size + 1
    while done < size:
        here = tree[done]
        bits = state_of(sites[here], net)
        for side in range(4):
            if bits >> side & 1 and sites[here + step(state, side)].joined != state.stamp:
                tree[size] = here + step(state, side)
                sites[tree[size]].joined = state.stamp
                size += 1
        done += 1
        state.work += 1
    return size


@inner
def _attaching(site: Any, bits: int, side: int) -> int:
    """What it costs to lead a wire out of a site of the net by one more side."""
    if bits >> side & 1:
        return UNLIMITED
    if bits >> PORT_SHIFT:
        return 0 if bits >> PORT_SHIFT >> side & 1 else UNLIMITED
    if degree(bits) == 3:
        return UNLIMITED
    return 0 if tracks_of(bits) >> (side & 1) & 1 else price(site, side & 1)


@inner
def _search(fabric: Fabric, net: int, goal: int, size: int, budget: int) -> int:
    """Lay the cheapest wire from the tree towards a goal, as far as the first other part of the net.

    Returns the site where it arrives. The search's nodes are a site with the axis by which it is entered.
    """
    state, sites, tree, heap = fabric.state, fabric.sites, fabric.tree, fabric.heap
    state.searches += 1
    target, nearest = sites[goal], sites[tree[0]]
    for position in range(size):
        if distance(sites[tree[position]], target) < distance(nearest, target):
            nearest = sites[tree[position]]
    span, pending, position = distance(nearest, target), 0, 0
    while position < size or pending:
        # Sites of the tree are expanded first, then the heap's nodes.
        if position < size:
            here, axis, cost = wide(tree[position]), NOBODY, 0
            position += 1
            if distance(sites[here], target) > span + _STRAY:
                continue
        else:
            key, pending = _pop(heap, pending), pending - 1
            here, axis = (key & (1 << _NODE_BITS) - 1) >> 1, key & 1
            cost = sites[here].cost[axis]
            if state_of(sites[here], net):
                _lay(fabric, net, here, axis)
                return here
            if cost == _EXPANDED:
                continue
            # A node keeps its way back once it is expanded, so no wire can cross itself.
            sites[here].cost[axis] = _EXPANDED
        state.work += 4
        for side in range(4):
            there = here + step(state, side)
            site, turn = sites[there], side & 1
            if site.wall or site.joined == state.stamp:
                continue
            slot, rest = slot_of(site, net), distance(site, target)
            if slot == NOBODY or rest + distance(site, nearest) > span + 2 * _STRAY:
                continue
            if axis == NOBODY:
                total = _attaching(sites[here], state_of(sites[here], net), side)
            elif side == sites[here].back[axis]:
                continue
            else:
                total = cost if turn == axis else cost + price(sites[here], turn)
            if site.states[slot]:
                total, rest = total + _attaching(site, wide(site.states[slot]), side ^ 2), 0
            else:
                total += price(site, turn) + sharing_price(state, site)
            better = site.seen[turn] != state.searches or total < site.cost[turn]
            if better and total < UNLIMITED and total <= budget and pending < len(heap):
                site.seen[turn], site.cost[turn] = state.searches, total
                site.back[turn], site.back_axis[turn] = side ^ 2, axis
                _push(heap, pending, total + _ESTIMATE * rest << _NODE_BITS | there << 1 | turn)
                pending += 1
    return NOBODY


@inner
def _lay(fabric: Fabric, net: int, here: int, axis: int) -> None:
    """Follow the search's steps back from where it arrived, and put the wire there."""
    sites, onward = fabric.sites, 0
    add_end(fabric, here, net)
    while axis != NOBODY:
        side = wide(sites[here].back[axis])
        set_state(fabric, here, net, state_of(sites[here], net) & ~INLINE | onward | 1 << side)
        here, axis, onward = here + step(fabric.state, side), sites[here].back_axis[axis], 1 << (side ^ 2)
    set_state(fabric, here, net, state_of(sites[here], net) & ~INLINE | onward)
    add_end(fabric, here, net)


@inner
def _push(heap: Array, size: int, key: int) -> None:
    while size and heap[size - 1 >> 1] > key:
        heap[size], size = heap[size - 1 >> 1], size - 1 >> 1
    heap[size] = key


@inner
def _pop(heap: Array, size: int) -> int:
    least, key, place, child = heap[0], heap[size - 1], 0, 1
    while child < size - 1:
        if heap[child + 1] < heap[child]:
            child += 1
        if key <= heap[child]:
            break
        heap[place], place, child = heap[child], child, 2 * child + 1
    heap[place] = key
    return least


@inner
def _pin_of(gate: Any, net: int) -> int:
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
    return signature(gate, fabric.poses[gate.pose], _pin_of(gate, net), side)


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
    pin = _pin_of(gate, net)
    return gate.reserving[pin] != 0 and not fabric.poses[gate.pose].ports[pin] & (1 << side) - 1
