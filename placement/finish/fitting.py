"""Choosing a piece for each station, so that wires meet in phase and each signal's weights cancel.

A wire's *phase* is 0 where its level is its node, and 1 where it is the node's negation. A signal's wires
form a tree, and one pass of dynamic programming over it finds the cheapest choice. An inverter or ballast
goes in only where no choice of pieces will do. A gate lies on several trees: each narrows its matches in
turn, and the trees with the least freedom go first. Equal subtrees, which are common, are solved once.
"""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.standard import EAST, STEPS, WEST
from minesmith.placement.finish.sketch import Station, StraightWire
from minesmith.placement.supply.lattice import Lattice
from minesmith.placement.supply.stock import CROSSING, Match, bulk, joining
from minesmith.support.errors import InputError
from minesmith.support.progress import Progress

# How many sums of weights a subtree keeps. Those far from 0 would need ballast anyway, at about this price.
_KEPT_SUMS = 5
_WEIGHT_PRICE = 12
# An inline piece that has no station of its own pushes whole rows or columns apart.
_INLINE_FACTOR = 3
_REMEMBERED = 4096


class _Fork(NamedTuple):
    """A station of a signal's tree: its ports on that, the one towards the root, and the others' wires."""

    station: Station
    ports: tuple[int, ...]
    back: int | None
    wires: dict[int, StraightWire]


class _Choice(NamedTuple):
    """The cheapest way found to fit a subtree, and the choices that it builds on."""

    cost: int
    parts: tuple["_Choice", ...] = ()
    # If the subtree begins with a station: the matches that are left to it, the cheapest first.
    matches: tuple[Match, ...] = ()
    # If it begins with a wire: the change of phase and the weight that inline pieces must give.
    flip: int = 0
    weight: int = 0


# Choices by the sum of their weights.
_Table = dict[int, _Choice]


@dataclass(frozen=True, eq=False)
class _Subtree:
    """A table for each phase at which the subtree begins."""

    tables: tuple[_Table, ...]


def fit(sketch: list[Station], lattice: Lattice) -> tuple[list[Station], list[Station]]:
    """Set every station's piece and levels. Returns those that are needed, and the new ones among them."""
    stations = [station for station in sketch if station.relation is not CROSSING]
    members: dict[int, list[Station]] = defaultdict(list)
    for station in stations:
        station.matches = station.matches or lattice.stock.matches(station.relation)
        if not station.matches:
            raise InputError("no gadget in stock can serve as a terminal, curve or splitter of this circuit")
        if _shows_own_guard(station):
            station.matches = station.matches[:1]
        for node in dict.fromkeys(literal // 2 for literal in station.signals):
            members[node].append(station)

    def freedom(node: int) -> int:
        return sum(len(set(station.signals)) == 1 for station in members[node])

    wires: dict[StraightWire, _Choice] = {}
    progress = Progress("fitting gadgets")
    for done, node in enumerate(sorted(members, key=freedom)):
        progress.update(f"signal {done:,} of {len(members):,}")
        wires |= _fit_tree(lattice, _tree(members[node][0], node))
    for station in stations:
        station.piece, phases, _ = station.matches[0]
        ports = zip(station.relation.sides, station.signals, phases, strict=True)
        station.levels = {side: literal ^ phase for side, literal, phase in ports}
    inline = [station for wire, choice in wires.items() for station in _lay(lattice, wire, choice)]
    idle = {station for station in stations if station.optional and _is_idle(station.matches[0])}
    for station in idle:
        side = min(station.links)
        station.links[side ^ 2].join(side, station.links[side])
    return [station for station in sketch if station not in idle] + inline, inline


def _shows_own_guard(station: Station) -> bool:
    """Such a peek's two wires are on one tree, where they are chosen apart."""
    return station.relation.peek and station.signals[0] // 2 == station.signals[1] // 2


def _is_idle(match: Match) -> bool:
    """Whether a straight piece does no more than plain wire."""
    return match.phases[0] == match.phases[1] and not sum(match.weights)


def _tree(root: Station, node: int) -> list[_Fork]:
    """The stations that carry a node, breadth first."""
    tree = []
    pending: list[tuple[Station, int | None]] = [(root, None)]
    for station, back in pending:
        ports = tuple(port for port, literal in enumerate(station.signals) if literal // 2 == node)
        if _shows_own_guard(station):
            ports = ports[:1] if back == 0 else ports[1:]
        wires = {}
        for port in ports:
            side = station.relation.sides[port]
            if port != back and side in station.links:
                wire = wires[port] = station.wire(side)
                pending.append((wire.end, wire.end.relation.sides.index(side ^ 2)))
        tree.append(_Fork(station, ports, back, wires))
    return tree


def _fit_tree(lattice: Lattice, tree: list[_Fork]) -> dict[StraightWire, _Choice]:
    """Narrow the matches of a tree's stations. Returns the choice for each of its wires."""
    solved: deque[_Subtree] = deque()
    for station, ports, back, wires in reversed(tree):
        below = []
        for port, wire in reversed(wires.items()):
            below.append((port, _along(lattice, wire.side, len(wire.crossings), solved.popleft())))
        negated = station.signals[ports[0]] & 1
        solved.append(_at(lattice, station.matches, ports, negated, back, tuple(reversed(below))))
    # What is left of the weights is cancelled on the first wire. A composite gadget's port may have none.
    first = next(iter(tree[0].wires.values()), None)
    side = first.side if first else EAST
    table = solved.pop().tables[0]

    def cost(total: int) -> int:
        ballast, _ = _inline(lattice, side, 0, 0, -total)
        return table[total].cost + ballast

    total = min(table, key=cost)
    choices = deque([table[total]])
    chosen: dict[StraightWire, _Choice] = {}
    for fork in tree:
        choice = choices.popleft()
        fork.station.matches = choice.matches
        chosen.update(zip(fork.wires.values(), choice.parts, strict=True))
        choices += (part.parts[0] for part in choice.parts)
    if first:
        chosen[first] = chosen[first]._replace(weight=chosen[first].weight - total)
    return chosen


@lru_cache(_REMEMBERED)
def _at(
    lattice: Lattice,
    matches: tuple[Match, ...],
    ports: tuple[int, ...],
    negated: int,
    back: int | None,
    below: tuple[tuple[int, _Subtree], ...],
) -> _Subtree:
    """The subtree that begins with a station, at the port `back`, given those at its other ports."""

    @cache
    def joined(phases: Row) -> _Table:
        table = {0: _Choice(0)}
        for (_, subtree), phase in zip(below, phases, strict=True):
            table = _cheapest(
                (total + more, _Choice(choice.cost + part.cost, (*choice.parts, part)))
                for (total, choice), (more, part) in product(table.items(), subtree.tables[phase].items())
            )
        return table

    offers: tuple[list[tuple[int, _Choice]], ...] = [], []
    for phases, weight, price, group in _effects(lattice, matches, ports, negated):
        for total, choice in joined(tuple(phases[port] for port, _ in below)).items():
            offer = total + weight, _Choice(choice.cost + price, choice.parts, group)
            offers[0 if back is None else phases[back]].append(offer)
    return _Subtree(tuple(map(_pruned, offers)))


@lru_cache(_REMEMBERED)
def _effects(
    lattice: Lattice, matches: tuple[Match, ...], ports: tuple[int, ...], negated: int
) -> list[tuple[dict[int, int], int, int, tuple[Match, ...]]]:
    """Matches grouped by their phases and total weight on some ports, as the node sees them, with a price."""
    groups = defaultdict(list)
    for match in sorted(matches, key=lambda one: lattice.price(one.piece)):
        phases = tuple((port, match.phases[port] ^ negated) for port in ports)
        groups[phases, (1 - 2 * negated) * sum(match.weights[port] for port in ports)].append(match)
    return [
        (dict(phases), weight, lattice.price(group[0].piece), tuple(group))
        for (phases, weight), group in groups.items()
    ]


@lru_cache(_REMEMBERED)
def _along(lattice: Lattice, side: int, crossings: int, below: _Subtree) -> _Subtree:
    """The subtree that begins with a wire towards a side, given the one at its end."""
    has_ballast = any(any(match.weights) for match in lattice.stock.matches(joining(WEST, EAST)))
    offers: tuple[list[tuple[int, _Choice]], ...] = [], []
    weights = (0, 1, -1) if has_ballast else (0,)
    for phase, flip, weight in product((0, 1), (0, 1), weights):
        cost, _ = _inline(lattice, side, phase, flip, weight)
        arriving, crossed = lattice.crossed(side, phase ^ flip, crossings)
        for total, choice in below.tables[arriving].items():
            offer = total + crossed + weight, _Choice(choice.cost + cost, (choice,), (), flip, weight)
            offers[phase].append(offer)
    return _Subtree(tuple(map(_pruned, offers)))


def _cheapest(offers: Iterable[tuple[int, _Choice]]) -> _Table:
    table: _Table = {}
    for total, choice in offers:
        if total not in table or choice.cost < table[total].cost:
            table[total] = choice
    return table


def _pruned(offers: Iterable[tuple[int, _Choice]]) -> _Table:
    table = _cheapest(offers)
    totals = sorted(table, key=lambda total: table[total].cost + _WEIGHT_PRICE * abs(total))
    return {total: table[total] for total in totals[:_KEPT_SUMS]}


@lru_cache(_REMEMBERED)
def _inline(lattice: Lattice, side: int, phase: int, flip: int, weight: int) -> tuple[int, list[Match]]:
    """The cheapest row of inverters and ballast with this effect on a wire, by Dijkstra's method."""
    matches = lattice.stock.matches(joining(side ^ 2, side))
    # A cost, the phase and weight so far, and the indices of the matches that give them.
    queue: list[tuple[int, tuple[int, int], tuple[int, ...]]] = [(0, (phase, 0), ())]
    seen = set()
    while queue:
        cost, state, path = heapq.heappop(queue)
        if state == (phase ^ flip, weight):
            return _INLINE_FACTOR * cost, [matches[index] for index in path]
        if state not in seen and abs(state[1]) <= abs(weight) + 4:
            seen.add(state)
            for index, (piece, phases, weights) in enumerate(matches):
                if phases[0] == state[0]:
                    after = phases[1], state[1] + sum(weights)
                    heapq.heappush(queue, (cost + bulk(piece), after, (*path, index)))
    raise InputError("the stock lacks an inverter or ballast that the circuit needs")


def _lay(lattice: Lattice, wire: StraightWire, choice: _Choice) -> list[Station]:
    """Give a wire a station for each of its inline pieces, and its crossings their piece and levels."""
    start = wire.start
    side = wire.side
    level = wire.start.levels[wire.side]
    _, matches = _inline(lattice, side, level & 1, choice.flip, choice.weight)
    x, y = start.spot
    dx, dy = STEPS[side]
    inline: list[Station] = []
    for number in range(1, len(matches) + 1):
        share = Fraction(number, 2 * len(matches) + 1)
        spot = x + dx * share, y + dy * share
        station = Station(spot, joining(side ^ 2, side), jut=start.jut)
        before = inline[-1] if inline else start
        station.join(side, before.links[side])
        before.join(side, station)
        inline.append(station)
    crossovers = [lattice.crossover] * len(wire.crossings)
    passed = zip([*inline, *wire.crossings], matches + crossovers, strict=True)
    for station, (piece, phases, _) in passed:
        entry = station.relation.sides.index(side ^ 2)
        leaving = station.relation.sides.index(side)
        station.piece, station.levels[side ^ 2] = piece, level
        level = station.levels[side] = level ^ phases[entry] ^ phases[leaving]
    return inline
