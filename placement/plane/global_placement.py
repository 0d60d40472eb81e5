"""Rough positions for the gates: multilevel annealing of wire length, then spreading by congestion."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import isqrt
from typing import NamedTuple

import numpy as np

from minesmith.placement.plane.compiled import Array
from minesmith.placement.plane.gates import PlaneCircuit
from minesmith.placement.plane.wire_length import CONTROL, EMPTY, MEASURED_NET, SLOTTED_GATE, Slots, sweep
from minesmith.support.progress import Progress

# Clustering stops at so many clusters, which are annealed from a random start.
_COARSEST = 60
# A larger net reaches everywhere in any case. It is left out, since each move would have to measure it.
_LARGEST_NET = 64
_TEMPERATURES = 40
_SPREADING_ROUNDS = 4

# Nets as their gates, each with how many nets there are on just those.
_Nets = Counter[tuple[int, ...]]


class Region(NamedTuple):
    """The shape to fill: its width over its height, and 1 if each row starts half a step further west."""

    aspect: Fraction
    shear: int

    def sides(self, area: int) -> tuple[int, int]:
        """The columns and rows of a rectangle of this shape with at least this area."""
        height = min(max(isqrt(int(area / self.aspect)), 1), area)
        return -(-area // height), height


def steiner_factor(pins: int) -> int:
    """Sixteen times the ratio of a net's shortest tree to its half perimeter, for random pins."""
    return max(16, 5 + isqrt(42 * pins))


class RoughPlacement:
    """The gates' order in the plane, and the share of the area that each needs with the wire round it."""

    def __init__(self, circuit: PlaneCircuit, region: Region, moves: int, rng: random.Random) -> None:
        nets = circuit.nets
        gates = len(circuit.bars)
        self.circuit, self._region = circuit, region
        self._places = multilevel_places(gates, nets, region, moves, rng)
        # In 256ths of a site: what a gate claims, and half a site for a bend at each pin.
        own = 256 * np.array([len(poses[0].claims) for poses in circuit.poses])
        own += [128 * len(bar.nets) for bar in circuit.bars]
        self._areas = own
        # The sites at which gates and wires would fill every track. Wires grow with the floor, so iterate.
        self.sites = int(own.sum()) // 256
        for _ in range(_SPREADING_ROUNDS if nets else 0):
            width, height, places = self.spread_over(self.sites)
            low, high, factors = _net_boxes(places, nets)
            share = self._areas * (256 * width * height) // int(self._areas.sum())
            wanted = own + share * _wire_density(places, low, high, factors) // 512
            self._areas = (3 * wanted + wanted.sum() // gates) // 4
            lengths = (high - low).sum(axis=1) - 1
            self.sites = int(own.sum()) // 256 + int(lengths @ factors) // 32

    def spread_over(self, slots: int) -> tuple[int, int, Array]:
        """The columns and rows of at least so many slots, and each gate's place among them."""
        width, height = self._region.sides(max(slots, len(self._places) * 9 // 8 + 1))
        return width, height, spread(self._places, self._areas, width, height)


def multilevel_places(
    gates: int, nets: Sequence[Sequence[int]], region: Region, moves: int, rng: random.Random
) -> Array:
    """A column and row for each gate, after about so many moves for each on each level."""
    levels = [(gates, Counter(tuple(sorted(net)) for net in nets if 1 < len(net) <= _LARGEST_NET))]
    parents = []
    while levels[-1][0] > _COARSEST:
        parent = _clusters(*levels[-1], rng)
        merged: _Nets = Counter()
        for net, count in levels[-1][1].items():
            if len(members := {parent[gate] for gate in net}) > 1:
                merged[tuple(sorted(members))] += count
        parents.append(parent)
        levels.append((max(parent) + 1, merged))
    count = levels[-1][0]
    places = np.array([rng.sample(range(count), count), range(count)]).T
    places = _annealed(places, levels[-1][1], region, 2 * moves, rng, hot=True)
    for (_, level), parent in zip(levels[-2::-1], parents[::-1], strict=True):
        places = _annealed(places[parent], level, region, moves, rng, hot=False)
    return places


def _clusters(count: int, nets: _Nets, rng: random.Random) -> list[int]:
    """Heavy-edge matching: each gate's cluster, of itself and the neighbour that it shares most with."""
    touching = defaultdict(list)
    for net, copies in nets.items():
        if len(net) <= 16:
            for gate in net:
                touching[gate].append((net, 720 * copies // (len(net) - 1)))
    parent = [EMPTY] * count
    clusters = 0
    single = None
    for gate in rng.sample(range(count), count):
        if parent[gate] != EMPTY:
            continue
        shared: dict[int, int] = defaultdict(int)
        for net, weight in touching[gate]:
            for other in net:
                shared[other] += weight
        shared.pop(gate, 0)
        partner = max(
            (other for other in shared if parent[other] == EMPTY), key=shared.__getitem__, default=None
        )
        if partner is not None:
            parent[partner] = clusters
        elif shared and rng.random() < 0.5:
            # Without this, the leaves of a star would take a level each.
            parent[gate] = parent[max(shared, key=shared.__getitem__)]
            continue
        elif not shared and single is not None:
            parent[gate], single = single, None
            continue
        elif not shared:
            single = clusters
        parent[gate] = clusters
        clusters += 1
    return parent


def _annealed(near: Array, nets: _Nets, region: Region, moves: int, rng: random.Random, hot: bool) -> Array:
    """Anneal from the order of some places. The share of moves that are kept steers the temperature."""
    count = len(near)
    width, height = region.sides(count + count // 8 + 1)
    places = spread(near, np.ones(count, np.int64), width, height)
    holders = np.full(width * height, EMPTY, np.int32)
    holders[places[:, 1] * width + places[:, 0]] = range(count)
    sizes = np.array([len(net) for net in nets], np.int64)
    net_gates = np.array([gate for net in nets for gate in net], np.int64)
    factors = np.array([steiner_factor(len(net)) * copies for net, copies in nets.items()], np.int64)
    control = np.array([(rng.getrandbits(60), width, height, region.shear, 1, 0)], CONTROL)[0]
    slots = Slots(
        control=control,
        holders=holders,
        gates=_stretches(np.bincount(net_gates, minlength=count), SLOTTED_GATE),
        nets=_stretches(sizes, MEASURED_NET),
        net_gates=net_gates,
        gate_nets=np.repeat(np.arange(len(nets)), sizes)[np.argsort(net_gates, kind="stable")],
    )
    slots.gates["x"], slots.gates["y"] = places.T
    slots.nets["factor"] = factors
    temperature = max(int(factors @ sizes) // count, 16) * (4 if hot else 1)
    repeats = max(moves // _TEMPERATURES, 1)
    progress = Progress("placing gates")
    for left in range(_TEMPERATURES, -1, -1):
        progress.update(f"{count:,} clusters, {left} temperatures left")
        control["temperature"] = temperature if left else 0
        control["reach"] = 1 + (3 if hot else 2) * left // _TEMPERATURES
        kept = 1000 * sweep(slots, repeats) // (repeats * count)
        wanted = 20 + (330 if hot else 200) * left // _TEMPERATURES
        sixteenths = 16 * (wanted + 50) // (kept + 50)
        sixteenths = min(max(sixteenths, 12), 20)
        temperature = max(temperature * sixteenths // 16, 4)
    return np.column_stack((slots.gates["x"], slots.gates["y"])).astype(np.int64)


def _stretches(sizes: Array, record: np.dtype[np.void]) -> Array:
    """Records that each have a stretch of a list, of these sizes in turn."""
    records = np.zeros(len(sizes), record)
    starts = _starts(sizes)
    records["first"] = starts[:-1]
    records["last"] = starts[1:]
    return records


def _starts(sizes: Array) -> Array:
    return np.append(0, np.cumsum(sizes))


def spread(near: Array, areas: Array, width: int, height: int) -> Array:
    """A slot for each point, by recursive bisection that keeps their order and evens out `areas`."""
    count = len(near)
    # Each point's rectangle, as its first and last columns and rows. All of one level are halved at once.
    low = np.zeros((count, 2), np.int64)
    high = np.tile((width, height), (count, 1))
    everyone = np.arange(count)
    while (high - low).max() > 1:
        size = high - low
        axis = (size[:, 1] > size[:, 0]).astype(np.int64)
        group = low[:, 1] * width + low[:, 0]
        order = np.lexsort((near[everyone, 1 - axis], near[everyone, axis], group))
        _, first, inverse, members = np.unique(
            group[order], return_index=True, return_inverse=True, return_counts=True
        )
        before = _starts(areas[order])
        total = (before[first + members] - before[first])[inverse]
        middle = 2 * (before[:-1] - before[first][inverse]) + areas[order]
        axis = axis[order]
        length = size[order, axis]
        across = size[order, 1 - axis]
        half = length // 2
        rank = everyone - first[inverse]
        # A point goes by its share of the area, but neither half may get more points than it has slots.
        upper = (middle * length > 2 * total * half) | (rank >= half * across)
        upper &= members[inverse] - rank <= (length - half) * across
        cut = low[order, axis] + half
        low[order[upper], axis[upper]] = cut[upper]
        high[order[~upper], axis[~upper]] = cut[~upper]
    return low


def _net_boxes(places: Array, nets: Sequence[Sequence[int]]) -> tuple[Array, Array, Array]:
    """For each net: the corners of the rectangle round its gates, and its Steiner factor."""
    sizes = np.array([len(net) for net in nets], np.int64)
    points = places[[gate for net in nets for gate in net]]
    starts = _starts(sizes)[:-1]
    factors = np.array([steiner_factor(size) for size in sizes.tolist()], np.int64)
    return np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts), factors


def _wire_density(places: Array, low: Array, high: Array, factors: Array) -> Array:
    """RUDY: the wire over each gate's slot, in 256ths, if each net is spread evenly over its rectangle."""
    size = high - low + 1
    density = 16 * factors * (size.sum(axis=1) - 2) // size.prod(axis=1)
    corners = np.zeros(places.max(axis=0) + 2, np.int64)
    edges = (low, 1), (high + 1, -1)
    for (xs, across), (ys, down) in product(edges, edges):
        np.add.at(corners, (xs[:, 0], ys[:, 1]), across * down * density)
    return corners.cumsum(axis=0).cumsum(axis=1)[places[:, 0], places[:, 1]]
