"""Placing and routing: from logic to the smallest drawing that the effort allows.

All budgets count steps, never seconds, so the same input gives the same board on any machine.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, Box, Standard
from minesmith.gadgets.stock import Stock
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.auto.annealing import shaken, squeezed
from minesmith.placement.auto.arrangement import Arrangement, greedy_arrangement
from minesmith.placement.auto.compaction import Drawing, compacted, transposed
from minesmith.placement.auto.fitting import fit
from minesmith.placement.auto.matrix import Matrix, TiedCircuit, matrix_of
from minesmith.placement.auto.ordering import cut_profile, good_order
from minesmith.placement.auto.pin_uses import PinKind, PinUse, relation_for
from minesmith.placement.auto.plan import cheapest_detour, plan_for
from minesmith.placement.auto.sketch import sketch_of
from minesmith.placement.auto.stamping import bounds_of
from minesmith.support.errors import LimitError
from minesmith.support.limits import MAX_CELLS
from minesmith.support.progress import Progress

# What each effort multiplies the budgets by.
_WORK = (0, 1, 5, 25)
MAX_EFFORT = len(_WORK) - 1
# Squeezing rarely halves an estimate, so one this far over the limit is refused at once.
_HOPELESS = 2
_QUICK_CELLS = 1_000_000


class PlacerOptions(NamedTuple):
    """How hard the placer tries, whether the board must unfold from one click, and its limit."""

    effort: int = 1
    unfolds: bool = False
    max_cells: int = MAX_CELLS


@dataclass(frozen=True)
class Floorplan:
    """A drawing, the board's rectangle round it, and the circuit that its gates compute."""

    drawing: Drawing
    bounds: Rectangle
    netlist: Circuit
    # The netlist's literal for each node of the logic that has one.
    images: dict[int, int]

    @property
    def cells(self) -> int:
        return self.bounds.width * self.bounds.height


def smallest_floorplan(
    logics: Sequence[TiedCircuit],
    standard: Standard,
    stock: Stock,
    options: PlacerOptions,
    progress: Progress,
) -> tuple[int, Floorplan]:
    """The index of the best of some equivalent logics, and its floorplan."""
    searches = [_MatrixSearch(logic, standard, stock, options, progress) for logic in logics]
    least = min(search.estimate for search in searches)
    _refuse_past(least, _HOPELESS * options.max_cells, options)
    ranked = sorted(range(len(searches)), key=lambda index: searches[index].estimate)
    # The estimates are rough, so a close second is worth drawing too, unless that takes long.
    close = [index for index in ranked if searches[index].estimate * 10 <= least * 11]
    tried = close[:1] if least > _QUICK_CELLS * _WORK[options.effort] else close
    index, floorplan = min(
        ((index, searches[index].best()) for index in tried), key=lambda item: item[1].cells
    )
    _refuse_past(floorplan.cells, options.max_cells, options)
    return index, floorplan


def _refuse_past(cells: int, bound: int, options: PlacerOptions) -> None:
    if cells > bound:
        raise LimitError(
            f"the board would have about {cells:,} cells, "
            f"over the limit of {options.max_cells:,}: raise --max-cells"
        )


class _MatrixSearch:
    """The search for one circuit's gate matrix. Its `estimate` of the cells comes cheaply, before `best`."""

    def __init__(
        self, logic: TiedCircuit, standard: Standard, stock: Stock, options: PlacerOptions, progress: Progress
    ) -> None:
        self._logic, self._standard, self._stock = logic, standard, stock
        self._options, self._progress = options, progress
        self._work, self._rng = _WORK[options.effort], random.Random(0)
        self._matrix = self._matrix_for_stock()
        self._bars = len(self._matrix.bars)
        progress.update(f"ordering {self._bars:,} gates")
        self._order = good_order(self._matrix, self._work * min(2_000 * self._bars, 1_500_000))
        progress.update(f"ordered {self._bars:,} gates")
        width = max(cut_profile(self._matrix.bars_of_nets(), self._order))
        # A small gadget with its share of the rim, in about three rows for every four bars.
        self.estimate = width * self._bars * len(standard.cells_in(Box(3, 3, 2, 2))) * 3 // 4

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
            key=lambda item: item[1].cells,
        )
        for _ in range(0 if self._logic.ports else drawings):
            nearby = shaken(matrix, arrangement, rng)
            if (
                nearby is not None
                and nearby != arrangement
                and (floorplan := self._drawn(nearby)).cells <= best.cells
            ):
                arrangement, best = nearby, floorplan
        return best

    def _drawn(self, arrangement: Arrangement) -> Floorplan:
        self._progress.update(f"drawing {arrangement.tiles:,} tiles")
        sketch = sketch_of(plan_for(self._matrix, arrangement, self._stock), self._logic.circuit.inputs)
        fit(sketch, self._stock)
        self._progress.update("compacting")
        drawing = compacted(sketch, self._standard, self._options.unfolds)
        floorplans = [
            Floorplan(
                one, bounds_of(one, self._standard, 1 + self._options.unfolds), sketch.netlist, sketch.images
            )
            for one in (drawing, transposed(drawing))
        ]
        return min(floorplans, key=lambda floorplan: (floorplan.cells, floorplan.bounds.height))
