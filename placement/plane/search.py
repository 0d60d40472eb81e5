"""The search in the plane: place roughly, route with room to spare, then shrink while the work lasts."""

import random
from fractions import Fraction
from functools import partial
from typing import Any

import networkx

from minesmith.placement.drawing import Floorplan
from minesmith.placement.logic import TiedCircuit
from minesmith.placement.options import PlacerOptions
from minesmith.placement.plane.fabric import FORBIDDEN
from minesmith.placement.plane.floor import Floor
from minesmith.placement.plane.gates import PlaneCircuit, plane_circuit
from minesmith.placement.plane.global_placement import Region, RoughPlacement, multilevel_places
from minesmith.placement.plane.regrouping import regrouped
from minesmith.placement.plane.shrinking import shrink
from minesmith.placement.plane.tracing import drawn
from minesmith.placement.supply.lattice import Lattice

# The work for each pair of gates of a small circuit. A unit is about a quarter of a step of the router.
_PAIR_WORK = 80_000
# Larger circuits get the least of these: so much work, and so much more for each gate.
_MOST_WORK = ((0, 2_200_000), (130_000_000, 350_000), (700_000_000, 2_000))
# The least work for each pair of gates in one run of a race.
_RUN_WORK, _MOST_RUNS = 9_000, 8
# The first floor has so many tenths of the sites that would just hold everything. Failing that, the next.
_SLACKS = (18, 28, 45, 80)
# With more gates than this, the work is too little to settle the tightest of those.
_HURRIED = 20_000
# What a crossing costs beyond its tracks, where compaction takes back what smaller pieces leave.
_CROSSING_PRICE = 16
# The least work for each gate that the first floor is given to settle.
_FIRST_WORK = 30_000
# Divided by the gates, these give the spare rough placements, and the stirs of a finished floor.
_START_GATES, _SPARE_STARTS = 3_000, 3
_STIR_GATES, _MOST_STIRS = 240, 12
_REPAIRS = 4
_COMPACTIONS = 5
# The most gates that are tested for a drawing with no crossing.
_MOST_PLANAR = 2_000
# How much larger a board of few gates, which may be read by eye, can be for the sake of having no crossing.
_PLANAR_ALLOWANCE = Fraction(21, 20)
_LEGIBLE = 32
_NEAR_MISS = Fraction(4, 3)
# A shape longer than this is followed only as far as its limits demand.
_LONGEST_SHAPE = 4


def plane_search(logic: TiedCircuit, lattice: Lattice, options: PlacerOptions) -> "PlaneSearch | None":
    """None if the stock lacks a piece, for which only the gate matrix knows a detour."""
    circuit = plane_circuit(logic, lattice)
    return circuit and PlaneSearch(circuit, options)


class PlaneSearch:
    """The search for one circuit. Its `estimate` of the cells comes cheaply, before `best`."""

    def __init__(self, circuit: PlaneCircuit, options: PlacerOptions) -> None:
        self._circuit = circuit
        self._options = options
        self._rng = random.Random(0)
        self._gates = gates = len(circuit.bars)
        work = max(options.work, 1)
        self._work = work * min(_PAIR_WORK * gates**2, *(fixed + each * gates for fixed, each in _MOST_WORK))
        self._moves = min(3_000 * work, work * 5_000_000 // gates + 120)
        # A small circuit has the moves to settle from a higher temperature.
        self._temperature = min(7 + 1_400 // gates, 24)
        self._site = circuit.lattice.site
        self._region = Region(Fraction(1), circuit.lattice.shear)
        self._rough = self._placed(circuit)
        self.estimate = self._rough.sites * self._site[0] * self._site[1] * 9 // 10
        if options.fit is not None:
            self._region = self._region._replace(aspect=self._aspect_to_fit(*options.fit))
            self._rough = self._placed(circuit)

    def _aspect_to_fit(self, width: int, height: int) -> Fraction:
        """The shape asked for, in sites, but no longer than need be if that is a very long one."""
        columns = Fraction(width, self._site[0])
        rows = Fraction(height, self._site[1])
        longest = max(
            Fraction(_LONGEST_SHAPE), 2 * self._rough.sites / max(min(columns, rows), Fraction(2)) ** 2
        )
        return min(max(columns / rows, 1 / longest), longest)

    def _placed(self, circuit: PlaneCircuit) -> RoughPlacement:
        return RoughPlacement(circuit, self._region, self._moves, self._rng)

    def _regrouped(self) -> RoughPlacement:
        """A new rough placement, for which the trees of gates are regrouped."""
        place = partial(multilevel_places, region=self._region, moves=self._moves, rng=self._rng)
        logic = regrouped(self._circuit.logic, place)
        return self._placed(plane_circuit(logic, self._circuit.lattice) or self._circuit)

    def _starts(self, count: int) -> list[RoughPlacement]:
        """So many rough placements: the most promising of a few more."""
        spare = min(_START_GATES // self._gates, _SPARE_STARTS)
        roughs = [self._regrouped() for _ in range(count - 1 + spare)]
        return sorted([self._rough, *roughs], key=lambda rough: rough.sites)[:count]

    def best(self) -> Floorplan[Any] | None:
        """The smallest floorplan, or a close one with no crossing. None if nothing could be routed."""
        rank = self._options.rank
        work = self._work
        effort = max(self._options.effort, 1)
        edges = [(gate, -1 - net) for net, gates in enumerate(self._circuit.nets) for gate in gates]
        is_planar = self._gates <= _MOST_PLANAR and networkx.is_planar(networkx.Graph(edges))
        planar = self._race([self._rough] * effort**2, work // 5, planar=True) if is_planar else None
        # Short runs differ much by luck, so as many are raced as can each get far enough to tell.
        runs = min(max(work // (_RUN_WORK * self._gates**2), 1), _MOST_RUNS * effort)
        best = self._race(self._starts(runs), work)
        for retry in (1, 2):
            # A near miss of the size asked for is worth longer runs, from roomier floors.
            if best and 1 < rank(best)[0] < _NEAR_MISS:
                again = self._race([self._placed(self._circuit)], work << retry, room=retry)
                best = min(best, again or best, key=rank)
        allowance = _PLANAR_ALLOWANCE if self._gates < _LEGIBLE else 1
        if planar and (best is None or rank(planar) <= (rank(best)[0], best.cells * allowance)):
            return planar
        return best

    def _race(
        self, roughs: list[RoughPlacement], work: int, planar: bool = False, room: int = 0
    ) -> Floorplan[Any] | None:
        """Shrink a floor for each placement. If there are several, the best goes on with half of the work."""
        rank = self._options.rank
        stirs = min(_STIR_GATES // self._gates, _MOST_STIRS)

        def shrunk(floor: Floor, until: int, stirs: int) -> Floorplan[Any]:
            shrink(floor, until, self._temperature, self._region.aspect, self._options.fit)
            return self._polished(floor, until // 16, stirs)

        share = work if len(roughs) == 1 else work // (2 * len(roughs))
        floors = filter(None, (self._first_floor(rough, share, planar, room) for rough in roughs))
        results = [(shrunk(floor, share, stirs // len(roughs)), floor) for floor in floors]
        if not results:
            return None
        best, floor = min(results, key=lambda result: rank(result[0]))
        return best if share == work else min(best, shrunk(floor, work // 2, stirs), key=rank)

    def _first_floor(self, rough: RoughPlacement, work: int, planar: bool, room: int) -> Floor | None:
        """A floor with no overuse, on which a crossing counts as overuse if it is to be `planar`.

        `room` is how many of the tightest sizes are not tried.
        """
        allowed = work // 4 if planar else max(work // 3, _FIRST_WORK * self._gates)
        room = max(room, self._gates > _HURRIED)
        price = FORBIDDEN if planar else _CROSSING_PRICE * rough.circuit.lattice.is_uneven
        for slack in _SLACKS[:-1] if planar else _SLACKS[room:]:
            # Gates start on every second site of every second row, so that none blocks another's port.
            columns, rows, places = rough.spread_over(rough.sites * slack // 40)
            floor = Floor(
                rough.circuit, 2 * columns + 1, 2 * rows + 1, 2 * places + 1, self._rng.getrandbits(60)
            )
            floor.heat(self._temperature)
            if floor.wire_up(price) and floor.settle(allowed):
                return floor
        return None

    def _polished(self, floor: Floor, work: int, stirs: int) -> Floorplan[Any]:
        """The best drawing of a floor, after it has had `work` to find sites for inline pieces that had none.

        On a small floor, what compaction gains depends on luck, so each stir that loses nothing is kept.
        """
        rounds, repairs = (1, 0) if self._gates > _HURRIED else (_COMPACTIONS, _REPAIRS)
        best, cramped = drawn(floor, rounds)
        for _ in range(repairs):
            if cramped and floor.reserve(cramped, work):
                repaired, cramped = drawn(floor, rounds)
                best = min(best, repaired, key=self._options.rank)
        for turn in range(stirs):
            before = floor.saved()
            floor.heat(self._temperature >> turn % 3)
            floor.stir(1_000 * self._gates)
            stirred, _ = drawn(floor, rounds)
            if self._options.rank(stirred) <= self._options.rank(best):
                best = stirred
            else:
                floor.restore(before)
        return best
