"""The search for a gate matrix: order the bars, arrange and squeeze them, then climb on the true area."""

import random

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.finish.compaction import compacted
from minesmith.placement.finish.fitting import fit
from minesmith.placement.finish.floorplan import Floorplan, PlacerOptions
from minesmith.placement.finish.room import Pitch
from minesmith.placement.logic.bars import Matrix, TiedCircuit, matrix_of
from minesmith.placement.logic.pin_uses import PinKind, PinUse, relation_for
from minesmith.placement.matrix.annealing import shaken, squeezed
from minesmith.placement.matrix.arrangement import Arrangement, greedy_arrangement
from minesmith.placement.matrix.ordering import cut_profile, good_order
from minesmith.placement.matrix.plan import cheapest_detour, plan_for
from minesmith.placement.matrix.sketching import sketch_of
from minesmith.support.progress import Progress


class MatrixSearch:
    """The search for one circuit's gate matrix. Its `estimate` of the cells comes cheaply, before `best`."""

    def __init__(self, logic: TiedCircuit, pitch: Pitch, options: PlacerOptions) -> None:
        self._logic, self._room, self._stock = logic, pitch.room, pitch.stock
        progress = Progress("placing")
        self._options, self._progress = options, progress
        self._work, self._rng = options.work, random.Random(0)
        self._matrix = self._matrix_for_stock()
        self._bars = len(self._matrix.bars)
        progress.update(f"ordering {self._bars:,} gates")
        self._order = good_order(self._matrix, self._work * min(2_000 * self._bars, 1_500_000))
        progress.update(f"ordered {self._bars:,} gates")
        # The most nets that are alive at a time.
        self.width = max(cut_profile(self._matrix.bars_of_nets(), self._order))
        # A column for each net that is alive and a few for the ends, in about seven rows for ten bars.
        columns, rows = pitch.cells
        self.estimate = (2 * self.width + 5) * self._bars * columns * rows * 7 // 20
        self.expected = self.estimate * 5 // 4

    def _matrix_for_stock(self) -> Matrix:
        def can(kind: PinKind, *along: int) -> bool:
            return cheapest_detour(self._stock, PinUse(kind, along), (NORTH,)) is not None

        wide = can("and in", WEST, EAST) and can("and in", EAST, WEST) and can("and out", WEST, EAST)
        matrix = matrix_of(self._logic, wide, can("clause", WEST) or can("clause", EAST))

        def lets_pass(kind: PinKind) -> bool:
            return bool(self._stock.matches(relation_for(PinUse(kind, (WEST, EAST)), (NORTH, SOUTH))))

        for index, bar in enumerate(matrix.bars):
            if bar.kind == "xor" and not lets_pass("xor"):
                matrix.cramped[index] = [pin.net for pin in bar.pins]
            elif bar.kind == "and" and not wide and not lets_pass("and out"):
                matrix.cramped[index] = [bar.pins[0].net]
        return matrix

    def best(self) -> Floorplan:
        """Arrange greedily, squeeze, then climb on the true area, which depends on the pieces that fit."""
        matrix, rng, bars = self._matrix, self._rng, self._bars
        tries = 1 + min(6 * self._work, 20_000 // bars)
        # A composite gadget's ports must stay on top.
        orders = [self._order] if self._logic.ports else [self._order, self._order[::-1]]
        starts = [greedy_arrangement(matrix, orders[turn % len(orders)], rng) for turn in range(tries)]
        starts.sort(key=lambda start: start.tiles)
        if not self._logic.ports:
            moves = self._work * min(15 * bars * bars, 150_000)
            for smaller in squeezed(matrix, starts[0], moves, rng):
                self._progress.update(f"squeezed to {smaller.tiles:,} tiles")
                starts.insert(0, smaller)
        # Drawing takes time in step with the tiles.
        drawings = self._work * min(2 * bars, 3_000 // (starts[0].tiles + 150))
        arrangement, best = min(
            ((start, self._drawn(start)) for start in starts[: 1 + drawings // 3]),
            key=lambda item: self._options.rank(item[1]),
        )
        for _ in range(0 if self._logic.ports else drawings):
            nearby = shaken(matrix, arrangement, rng)
            if (
                nearby is not None
                and nearby != arrangement
                and self._options.rank(floorplan := self._drawn(nearby)) <= self._options.rank(best)
            ):
                arrangement, best = nearby, floorplan
        return best

    def _drawn(self, arrangement: Arrangement) -> Floorplan:
        self._progress.update(f"drawing {arrangement.tiles:,} tiles")
        sketch = sketch_of(plan_for(self._matrix, arrangement, self._stock), self._logic.circuit.inputs)
        fit(sketch, self._stock)
        drawing = compacted(sketch, self._room)
        floorplans = [
            Floorplan(one, self._room.bounds(one), sketch.netlist, sketch.images)
            for one in self._room.images(drawing)
        ]
        return min(floorplans, key=lambda floorplan: (self._options.rank(floorplan), floorplan.bounds.height))
