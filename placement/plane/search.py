"""The search in the plane: place roughly, route with room to spare, then shrink while the work lasts."""

import random
from fractions import Fraction

import numpy as np

from minesmith.gadgets.standard import Standard
from minesmith.placement.finish.compaction import compacted
from minesmith.placement.finish.fitting import fit
from minesmith.placement.finish.floorplan import Floorplan, PlacerOptions
from minesmith.placement.finish.room import room_for
from minesmith.placement.finish.stamping import bounds_of
from minesmith.placement.finish.stock import Stock
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.plane.blocks import PlaneBlocks, blocks_of
from minesmith.placement.plane.fabric import FORBIDDEN
from minesmith.placement.plane.floor import Floor
from minesmith.placement.plane.global_placement import Region, RoughPlacement
from minesmith.placement.plane.tracing import sketch_of_floor

# The work for each gate of a small circuit. A unit is about a quarter of a step of the router's search.
_GATE_WORK = 500_000
# The first floor has so many tenths of the sites that would just hold everything. Failing that, the next.
_SLACKS = (18, 28, 45, 80)
# With more gates than this, the work is too little to settle the tightest of those.
_HURRIED = 20_000
# An inline piece that has no site of its own pushes whole rows or columns apart.
_INLINE_FACTOR = 3
# The least work for each gate that the first floor is given to settle.
_FIRST_WORK = 30_000
_STIRS = 6
# How much larger a board may be for the sake of having no crossing.
_PLANAR_ALLOWANCE = Fraction(21, 20)
_NEAR_MISS = Fraction(4, 3)
# A shape longer than this is followed only as far as its limits demand.
_LONGEST_SHAPE = 4


def plane_search(
    logic: TiedCircuit, standard: Standard, stock: Stock, options: PlacerOptions
) -> "PlaneSearch | None":
    """None if the stock lacks a piece, for which only the gate matrix knows a detour."""
    blocks = blocks_of(logic, stock, room_for(standard, options.unfolds))
    return None if blocks is None else PlaneSearch(blocks, options)


class PlaneSearch:
    """The search for one circuit. Its `estimate` of the cells comes cheaply, before `best`."""

    def __init__(self, blocks: PlaneBlocks, options: PlacerOptions) -> None:
        self._blocks, self._options, self._rng = blocks, options, random.Random(0)
        gates, work = len(blocks.bars), max(options.work, 1)
        self._work = work * min(_GATE_WORK * gates, 60_000_000 + 150_000 * gates, 300_000_000 + 3_000 * gates)
        # A higher effort gives both more runs and longer ones.
        self._runs = max(options.effort, 1)
        self._moves = min(3_000 * work, work * 5_000_000 // gates + 120)
        # A small circuit has the moves to settle from a higher temperature.
        self._temperature = min(5 + 700 // gates, 24)
        self._site = blocks.pitch.cells
        self._aspect = Fraction(1)
        self._rough = self._placed()
        self.estimate = self._rough.sites * self._site[0] * self._site[1] * 9 // 10
        self.expected = self.estimate * 6 // 5
        if options.fit is not None:
            self._aspect = self._aspect_to_fit(*options.fit)
            self._rough = self._placed()

    def _aspect_to_fit(self, width: int, height: int) -> Fraction:
        """The shape asked for, in sites, but no longer than need be if that is a very long one."""
        columns, rows = Fraction(width, self._site[0]), Fraction(height, self._site[1])
        longest = max(
            Fraction(_LONGEST_SHAPE), 2 * self._rough.sites / max(min(columns, rows), Fraction(2)) ** 2
        )
        return min(max(columns / rows, 1 / longest), longest)

    def _placed(self) -> RoughPlacement:
        region = Region(self._aspect, self._blocks.pitch.room.shear)
        return RoughPlacement(self._blocks, region, self._moves, self._rng)

    def best(self) -> Floorplan | None:
        """The smallest floorplan, or a close one with no crossing. None if nothing could be routed."""
        rank, work = self._options.rank, self._work // self._runs
        planar = self._run(self._rough, work // 2, planar=True) if self._blocks.planar else None
        if planar and self._runs == 1 and rank(planar) <= (1, self.estimate):
            return planar
        found = [self._run(self._placed() if run else self._rough, work) for run in range(self._runs)]
        best = min(filter(None, found), key=rank, default=None)
        for retry in (1, 2):
            # A near miss of the size asked for is worth longer runs, from roomier floors.
            if best and 1 < rank(best)[0] < _NEAR_MISS:
                best = min(best, self._run(self._placed(), work << retry, room=retry) or best, key=rank)
        if planar and (best is None or rank(planar) <= (rank(best)[0], best.cells * _PLANAR_ALLOWANCE)):
            return planar
        return best

    def _run(self, rough: RoughPlacement, work: int, planar: bool = False, room: int = 0) -> Floorplan | None:
        floor, gates = self._first_floor(rough, work, planar, room), len(self._blocks.bars)
        if floor is None:
            return None
        self._shrink(floor, work)
        found = [self._drawn(floor)]
        # On a small floor, what compaction gains depends on luck at the edges.
        for _ in range(0 if planar else min(300 // gates, _STIRS)):
            if floor.stir(2_000 * gates):
                found.append(self._drawn(floor))
        return min(found, key=self._options.rank)

    def _first_floor(self, rough: RoughPlacement, work: int, planar: bool, room: int) -> Floor | None:
        """A floor with no overuse, on which a crossing counts as overuse if it is to be `planar`.

        `room` is how many of the tightest sizes are not tried.
        """
        allowed = work // 4 if planar else max(work // 3, _FIRST_WORK * len(self._blocks.bars))
        room = max(room, len(self._blocks.bars) > _HURRIED)
        for slack in _SLACKS[:-1] if planar else _SLACKS[room:]:
            # Gates start on every second site of every second row, so that none blocks another's port.
            columns, rows, places = rough.spread_over(rough.sites * slack // 40)
            floor = Floor(self._blocks, 2 * columns + 1, 2 * rows + 1, 2 * places + 1, self._rng)
            floor.heat(self._temperature)
            if floor.wire_up(FORBIDDEN if planar else 0) and floor.settle(allowed):
                return floor
        return None

    def _shrink(self, floor: Floor, work: int) -> None:
        patience, batch = (
            work // (30 if len(self._blocks.bars) < 100 else 16),
            max(floor.width, floor.height) // 40 + 1,
        )
        while floor.work < work and floor.width * floor.height > 1:
            axis, lines = self._lines(floor, batch)
            floor.heat(self._temperature - self._temperature * floor.work // (3 * work))
            if not floor.take_out(axis, lines, min(patience, work - floor.work)):
                patience += patience // 2
                batch = max(batch // 2, 1)

    def _lines(self, floor: Floor, batch: int) -> tuple[int, list[int]]:
        """An axis, and up to `batch` lightly used lines that are spread along it."""
        options = []
        for axis in self._axes(floor):
            across, length = (floor.height, floor.width) if axis else (floor.width, floor.height)
            loads = [(load + 1) * (16 + self._rng.randrange(6)) for load in floor.line_loads(axis).tolist()]
            parts = np.array_split(np.arange(len(loads)), min(batch, across // 8 + 1))
            lines = [min(part.tolist(), key=loads.__getitem__) for part in parts]
            options.append((Fraction(sum(loads[line] for line in lines), len(lines) * length), axis, lines))
        return min(options)[1:]

    def _axes(self, floor: Floor) -> list[int]:
        """The axes along which a floor may shrink next, if it is to get or keep the shape asked for."""
        sizes = floor.width, floor.height
        axes = [axis for axis in (0, 1) if sizes[axis] > 1]
        limits = self._options.fit
        if limits is None:
            return axes
        # One site more allows for what compaction cannot avoid.
        over = [axis for axis in axes if (sizes[axis] + 1) * self._site[axis] > limits[axis]]
        if over:
            return [
                max(
                    over,
                    key=lambda axis: Fraction(sizes[axis] * self._site[axis] + 1, limits[axis]),
                )
            ]
        shape = Fraction(floor.width, floor.height) / self._aspect
        return [axis for axis in axes if (1 / shape if axis else shape) * 10 > 9] or axes

    def _drawn(self, floor: Floor) -> Floorplan:
        blocks, room = self._blocks, self._blocks.pitch.room
        sketch = sketch_of_floor(floor)
        fit(sketch, blocks.stock, blocks.pitch.price, _INLINE_FACTOR)
        drawing = compacted(sketch, room, room.shear)
        return Floorplan(drawing, bounds_of(drawing, room), sketch.netlist, sketch.images)
