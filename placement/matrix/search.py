"""The search for a gate matrix: order the bars, arrange them greedily, and climb from the best."""

import random
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from minesmith.gadgets.standard import EAST, NORTH, WEST
from minesmith.placement.drawing import Floorplan
from minesmith.placement.finish.compaction import compactions
from minesmith.placement.finish.fitting import fit
from minesmith.placement.logic import Bar, TiedCircuit, matrix_of
from minesmith.placement.matrix.arrangement import Arrangement, arranged, cut_profile, good_order
from minesmith.placement.matrix.pin_uses import PinKind, PinUse, cheapest_detour
from minesmith.placement.matrix.sketching import ChainedCircuit, sketch_of
from minesmith.placement.options import PlacerOptions
from minesmith.placement.supply.lattice import Lattice
from minesmith.support.progress import Progress


class _Plan(NamedTuple):
    """What decides an arrangement: the order of the bars, and each net's offset from its partners."""

    order: list[int]
    offsets: list[float]


class MatrixSearch:
    """The search for one circuit's gate matrix. Its `estimate` of the cells comes cheaply, before `best`."""

    def __init__(self, logic: TiedCircuit, lattice: Lattice, options: PlacerOptions) -> None:
        def can(kind: PinKind, *along: int) -> bool:
            return cheapest_detour(lattice.stock, PinUse(kind, along), (NORTH,), False) is not None

        self._logic = logic
        self._lattice = lattice
        self._options = options
        self._rng = random.Random(0)
        chains = can("and in", WEST, EAST) and can("and in", EAST, WEST)
        clauses = can("clause", WEST) or can("clause", EAST)
        self._matrix = matrix = matrix_of(logic, chains and can("and out", WEST, EAST), clauses)
        # A wire has two ends.
        for net, (first, *others) in enumerate(matrix.taps):
            if not others and len(matrix.bars[first].nets) == 1:
                matrix.add(Bar("terminal", matrix.bars[first].literals, nets=[net]))
        bars = len(matrix.bars)
        self._order = good_order(matrix, options.work * min(400 * bars, 1_500_000))
        # The most nets that are alive at a time.
        self.width = max(cut_profile(matrix, self._order))
        # A column for each net that is alive and a few for the ends, in about seven rows for ten bars.
        columns, rows = lattice.site
        self.estimate = (2 * self.width + 5) * bars * columns * rows * 7 // 20

    def best(self) -> Floorplan[Any]:
        """Climb on the number of sites, then on the true area, which depends on the pieces that fit."""
        matrix = self._matrix
        work = self._options.work
        rng = self._rng
        bars = len(self._order)
        drawn = lru_cache(maxsize=64)(self._drawn)

        def sites(plan: _Plan) -> int:
            return self._arranged(plan).sites

        def rank(plan: _Plan) -> tuple[Fraction, int]:
            return self._options.rank(drawn(self._arranged(plan)))

        plans = []
        for turn in range(1 + min(3 + 9 * work, 20_000 // bars)):
            order = self._order[::-1] if turn % 2 else self._order
            scatter = self.width if turn >= 4 else 1
            plans.append(_Plan(order, [scatter * (rng.random() - 0.5) for _ in matrix.taps]))
        plans.sort(key=sites)
        plans.insert(0, self._climbed(plans[0], work * min(bars * bars, 150_000 // bars), sites))
        # Drawing takes time in step with the sites.
        drawings = work * min(30 + 6 * bars, 6_000 // (sites(plans[0]) + 100))
        start = min(plans[: 1 + drawings // 3], key=rank)
        return drawn(self._arranged(self._climbed(start, drawings, rank)))

    def _climbed(self, plan: _Plan, tries: int, measure: Callable[[_Plan], Any]) -> _Plan:
        """Move a bar or a net so many times, and keep each move that does no harm."""
        rng = self._rng
        progress = Progress("placing")
        least = measure(plan)
        for turn in range(tries):
            progress.update(f"move {turn:,} of {tries:,}")
            order = list(plan.order)
            offsets = list(plan.offsets)
            if turn % 2:
                place = rng.randrange(len(order))
                order.insert(max(place + rng.randint(-8, 8), 0), order.pop(place))
            else:
                offsets[rng.randrange(len(offsets))] = (rng.random() - 0.5) * self.width
            if (value := measure(_Plan(order, offsets))) <= least:
                plan = _Plan(order, offsets)
                least = value
        return plan

    def _arranged(self, plan: _Plan) -> Arrangement:
        # A composite gadget's ports must stay on top.
        order = sorted(plan.order, key=lambda bar: self._matrix.bars[bar].kind != "port")
        return arranged(self._matrix, order, plan.offsets)

    def _drawn(self, arrangement: Arrangement) -> Floorplan[Any]:
        lattice = self._lattice
        netlist = ChainedCircuit(self._logic.circuit.inputs)
        sketch, _ = fit(sketch_of(self._matrix, arrangement, lattice.stock, netlist), lattice)
        pieces, runs = next(compactions(sketch, lattice))
        images = self._logic.traced(netlist.images)
        floorplans = lattice.images(Floorplan(pieces, runs, lattice.bounds(pieces), netlist.build(), images))
        return min(floorplans, key=lambda floorplan: (self._options.rank(floorplan), floorplan.bounds.height))
