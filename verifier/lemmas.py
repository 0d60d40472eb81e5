"""Local proofs. SAT finds a few numbers that prove a fact; it then holds wherever those numbers recur."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from minesmith.grids.board import Mask
from minesmith.solver.unfold.clues import Clues, Places, distinct
from minesmith.support.cardinality import exactly
from minesmith.support.sat import new_solver
from minesmith.verifier.sat_time import SatTime

_MAX_CLUES = 20_000
_GROWTH = 1.3


@dataclass(frozen=True)
class Lemma:
    """Numbers, as offsets from an anchor, that leave some cells no values but the allowed ones."""

    anchor: int
    offsets: list[int]

    def applies(self, clues: Clues, anchors: Places) -> Mask:
        """At which anchors the same numbers speak of the same cells."""
        alive = np.arange(len(anchors))
        for offset in self.offsets:
            model = self.anchor + offset
            places = np.clip(anchors[alive] + offset, 0, clues.cells.size - 1)
            same = (clues.unknown[places] == clues.unknown[model]) & (clues.need[places] == clues.need[model])
            alive = alive[same & clues.speaks(places) & (clues.parity(places) == clues.parity(model))]
        applies = np.zeros(len(anchors), np.bool_)
        applies[alive] = True
        return applies


class StrayLayout(NamedTuple):
    """A layout of the numbers near some cells that gives them values that are not allowed."""

    values: list[int]
    # The mines of that layout, nearest first.
    mines: list[int]


def prove(
    clues: Clues, anchor: int, places: list[int], allowed: Sequence[Sequence[int]], sat_time: SatTime
) -> Lemma | StrayLayout:
    """Show that unknown cells take one of the allowed lists of values, in a window that grows at need."""
    with new_solver() as solver:
        window = _NumberWindow(clues, solver, sat_time)
        variables = [window.variable(place) for place in places]
        for values in allowed:
            solver.add_clause(
                [-_DENIED, *(-v if value else v for v, value in zip(variables, values, strict=True))]
            )
        while True:
            more = window.grow()
            if (core := window.consistent_core(set(places))) is not None:
                return Lemma(anchor, [clue - anchor for clue in core])
            if not more:
                mines = [place for place, variable in window.variables.items() if variable in window.model]
                return StrayLayout([int(variable in window.model) for variable in variables], mines)


# True when the cells take none of the allowed values.
_DENIED = 1


class _NumberWindow:
    """Numbers in a solver, each behind a switch."""

    def __init__(self, clues: Clues, solver: Any, sat_time: SatTime) -> None:
        self._clues, self._solver, self._sat_time = clues, solver, sat_time
        self.variables: dict[int, int] = {}
        self.model: set[int] = set()
        self._switches: dict[int, int] = {}
        self._subjects: dict[int, list[int]] = {}
        self._expanded = 0

    def variable(self, place: int) -> int:
        return self.variables.setdefault(place, self._fresh())

    def _fresh(self) -> int:
        return _DENIED + 1 + len(self.variables) + len(self._switches)

    def grow(self) -> bool:
        """Add rings of numbers. Returns whether there may be more to add."""
        target = len(self._switches) * _GROWTH
        while len(self._switches) <= target and self._expanded < len(self.variables):
            near = distinct(self._clues.around(np.array(list(self.variables)[self._expanded :])))
            self._expanded = len(self.variables)
            for clue in near[self._clues.speaks(near)].tolist():
                if clue not in self._switches:
                    self._add(clue)
        return self._expanded < len(self.variables) and len(self._switches) < _MAX_CLUES

    def _add(self, clue: int) -> None:
        self._subjects[clue] = self._clues.subjects(clue)
        cells = [self.variable(place) for place in self._subjects[clue]]
        self._switches[clue] = switch = self._fresh()
        for clause in exactly(cells, int(self._clues.need[clue])):
            self._solver.add_clause([-switch, *clause])

    def consistent_core(self, own: set[int]) -> list[int] | None:
        """Numbers that prove the fact and do not contradict each other, as clashing ties would."""
        core = self._lean_core(list(self._switches), own)
        if core is None or self._holds(core):
            return core
        for suspect in reversed(core):
            other = self._lean_core([clue for clue in self._switches if clue != suspect], own)
            if other is not None and self._holds(other):
                return other
        return None

    def _lean_core(self, clues: list[int], own: set[int]) -> list[int] | None:
        """Numbers that prove the fact. Few of them see other cells, since those tend to differ elsewhere."""
        strangers = {clue: len(set(self._subjects[clue]) - own) for clue in clues}
        core = self._core(sorted(clues, key=strangers.__getitem__))
        if core is None:
            self.model = set(self._solver.get_model())
            return None
        for clue in reversed(core):
            if strangers[clue] and clue in core:
                smaller = self._core([other for other in core if other != clue])
                core = core if smaller is None else smaller
        return core

    def _core(self, clues: list[int]) -> list[int] | None:
        if self._holds(clues, _DENIED):
            return None
        needed = set(self._solver.get_core() or ())
        return [clue for clue in clues if self._switches[clue] in needed]

    def _holds(self, clues: list[int], *more: int) -> bool:
        return self._sat_time.solve(self._solver, [*more, *map(self._switches.__getitem__, clues)])
