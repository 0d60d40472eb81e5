"""Local proofs. SAT finds a few conditions that prove a fact; it then holds wherever those recur."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from minesmith.grids.constraint import Constraint
from minesmith.grids.rule import Mask
from minesmith.solver.unfold.clues import Places
from minesmith.support.sat import new_solver
from minesmith.verifier.conditions import Conditions, Keys
from minesmith.verifier.sat_time import SatTime

_MAX_CONDITIONS = 20_000
_GROWTH = 1.3
_COMPARED_AT_ONCE = 1 << 14


@dataclass(frozen=True)
class Lemma:
    """Conditions that leave some cells round an anchor no values but the allowed ones."""

    # Their keys, less that of the anchor's clue, and the numbers of what they say.
    offsets: Keys
    remainders: Keys

    def applies(self, conditions: Conditions, anchors: Places) -> Mask:
        """At which anchors the same is said of the same cells."""
        alive, compared = np.arange(len(anchors)), 0
        while alive.size and compared < len(self.offsets):
            some = slice(compared, compared + 1 + _COMPARED_AT_ONCE // len(alive))
            keys = anchors[alive, None] * conditions.layers + self.offsets[some]
            # The first and last keys lie in the margin, and say nothing.
            found = conditions.remainder_numbers(keys.clip(0, conditions.reading_of.size - 1).ravel())
            alive = alive[(found.reshape(keys.shape) == self.remainders[some]).all(axis=1)]
            compared = some.stop
        applies = np.zeros(len(anchors), np.bool_)
        applies[alive] = True
        return applies


class StrayLayout(NamedTuple):
    """A layout of the conditions near some cells that gives them values that are not allowed."""

    values: list[int]
    # The mines of that layout, nearest first.
    mines: list[int]


def prove(
    conditions: Conditions,
    anchor: int,
    places: list[int],
    allowed: Sequence[Sequence[int]],
    sat_time: SatTime,
) -> Lemma | StrayLayout:
    """Show that unknown cells take one of the allowed lists of values, in a window that grows at need."""
    with new_solver() as solver:
        window = _Window(conditions, solver, sat_time)
        variables = [window.variable(place) for place in places]
        for values in allowed:
            solver.add_clause(
                [-_DENIED, *(-v if value else v for v, value in zip(variables, values, strict=True))]
            )
        while True:
            more = window.grow()
            if (core := window.consistent_core(set(places))) is not None:
                keys = np.array(core, np.int64)
                return Lemma(keys - anchor * conditions.layers, conditions.remainder_numbers(keys))
            if not more:
                mines = [place for place, variable in window.variables.items() if variable in window.model]
                return StrayLayout([int(variable in window.model) for variable in variables], mines)


# True when the cells take none of the allowed values.
_DENIED = 1


class _Window:
    """Conditions in a solver, each behind a switch."""

    def __init__(self, conditions: Conditions, solver: Any, sat_time: SatTime) -> None:
        self._conditions, self._solver, self._sat_time = conditions, solver, sat_time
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
        """Add rings of conditions. Returns whether there may be more to add."""
        target = len(self._switches) * _GROWTH
        while len(self._switches) <= target and self._expanded < len(self.variables):
            edge = list(self.variables)[self._expanded :]
            self._expanded, on_edge = len(self.variables), set(edge)
            near = self._conditions.keys_near(np.array(edge))
            for key, remainder, places in self._conditions.constraints(near):
                if key not in self._switches and not on_edge.isdisjoint(places):
                    self._add(key, remainder, places)
        return self._expanded < len(self.variables) and len(self._switches) < _MAX_CONDITIONS

    def _add(self, key: int, remainder: Constraint, places: list[int]) -> None:
        self._subjects[key] = places
        cells = [self.variable(place) for place in places]
        self._switches[key] = switch = self._fresh()
        for clause in remainder.clauses(cells):
            self._solver.add_clause([-switch, *clause])

    def consistent_core(self, own: set[int]) -> list[int] | None:
        """Conditions that prove the fact and do not contradict each other, as clashing ties would."""
        core = self._lean_core(list(self._switches), own)
        if core is None or self._holds(core):
            return core
        for suspect in reversed(core):
            other = self._lean_core([key for key in self._switches if key != suspect], own)
            if other is not None and self._holds(other):
                return other
        return None

    def _lean_core(self, keys: list[int], own: set[int]) -> list[int] | None:
        """Conditions that prove the fact. Few see other cells, since those tend to differ elsewhere."""
        strangers = {key: len(set(self._subjects[key]) - own) for key in keys}
        core = self._core(sorted(keys, key=strangers.__getitem__))
        if core is None:
            self.model = set(self._solver.get_model())
            return None
        for key in reversed(core):
            if strangers[key] and key in core:
                smaller = self._core([other for other in core if other != key])
                core = core if smaller is None else smaller
        return core

    def _core(self, keys: list[int]) -> list[int] | None:
        if self._holds(keys, _DENIED):
            return None
        needed = set(self._solver.get_core() or ())
        return [key for key in keys if self._switches[key] in needed]

    def _holds(self, keys: list[int], *more: int) -> bool:
        return self._sat_time.solve(self._solver, [*more, *map(self._switches.__getitem__, keys)])
