"""Placing and routing: from logic to the smallest drawing that the effort allows."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from minesmith.support.limits import MAX_CELLS

from minesmith.circuits.circuit import Circuit
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, Standard
from minesmith.gadgets.stock import Stock, bulk
from minesmith.placement.arrangement import Arrangement, greedy_arrangement
from minesmith.placement.compaction import Drawing, compacted, transposed
from minesmith.placement.fitting import fit
from minesmith.placement.matrix import Logic, Matrix, matrix_of
from minesmith.placement.needs import Task, need_for
from minesmith.placement.ordering import good_order
from minesmith.placement.plan import cheapest_fix, plan_for
from minesmith.placement.sketch import sketch_of
from minesmith.placement.stamping import Frame, frame_for


@dataclass(frozen=True)
class Layout:
    drawing: Drawing
    frame: Frame
    netlist: Circuit
    # The netlist's literal for each node of the logic that has one.
    images: dict[int, int]

    @property
    def cells(self) -> int:
        return self.frame.width * self.frame.height


class Goal(NamedTuple):
    effort: int = 1
    unfolds: bool = False
    max_cells: int = MAX_CELLS


def lay_out(logics, standard, stock, goal):
    def can(job, *along):
        return cheapest_fix(stock, Task(job, along), (NORTH,)) is not None

    wide = can("and in", WEST, EAST) and can("and in", EAST, WEST) and can("and out", WEST, EAST)
    out = []
    for index, logic in enumerate(logics):
        matrix = matrix_of(logic, wide, can("clause", WEST) or can("clause", EAST))
        order = good_order(matrix, 300_000)
        arrangement = min(
            (greedy_arrangement(matrix, order, random.Random(s)) for s in range(5)), key=lambda a: a.tiles
        )
        out.append((index, _realised(logic, matrix, arrangement, standard, stock, goal.unfolds)))
    return min(out, key=lambda item: item[1].cells)


def _realised(logic, matrix, arrangement, standard, stock, corridors) -> Layout:
    sketch = sketch_of(plan_for(matrix, arrangement, stock), logic.circuit.inputs)
    fit(sketch, stock)
    drawing = compacted(sketch, standard, corridors)
    layouts = [
        Layout(one, frame_for(one, standard, 1 + corridors), sketch.netlist, sketch.images)
        for one in (drawing, transposed(drawing))
    ]
    return min(layouts, key=lambda layout: (layout.cells, layout.frame.height))
