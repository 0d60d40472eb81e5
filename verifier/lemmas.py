"""Local proofs. SAT finds a few conditions that prove a fact; it then holds wherever those recur."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import cell_name
from minesmith.grids.rule import COVERED, FLAG
from minesmith.solver.unfold.clues import Places, batches
from minesmith.support.progress import Progress
from minesmith.support.sat import new_solver
from minesmith.support.text import counted, listed
from minesmith.verifier.conditions import Conditions, Integers
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.wording import Refusal

_MAX_CONDITIONS = 20_000
_GROWTH = 1.3
_MINES_SHOWN = 24
_COMPARED_AT_ONCE = 1 << 14
# The variable that is true when the cells take none of the allowed values.
_DENIED = 1


class StrayLayout(Exception):
    """A layout of the conditions near an anchor that is not allowed. Its `mines` come nearest first."""

    def __init__(self, anchor: int, mines: list[int]) -> None:
        self.anchor = anchor
        self.mines = mines


def lemmas(
    conditions: Conditions,
    anchors: Places,
    offsets: Places,
    allowed: Sequence[Sequence[int]],
    sat_time: SatTime,
) -> Iterator[tuple[Integers, Integers]]:
    """Show that at each anchor the unknown cells at `offsets` take one of the allowed lists of values.

    Each lemma is the indices of some anchors, and the keys that it uses, less that of the anchor's clue.
    """
    left = np.arange(len(anchors))
    while left.size:
        anchor = int(anchors[left[0]])
        with new_solver() as solver:
            core = _Window(conditions, solver, sat_time).prove(anchor, (anchor + offsets).tolist(), allowed)
        keys = np.array(core, np.int64) - anchor * conditions.layers
        alike = _alike(conditions, anchors[left], keys)
        yield left[alike], keys
        left = np.delete(left, alike)


def _alike(conditions: Conditions, anchors: Places, offsets: Integers) -> Integers:
    """The indices of the anchors round which these conditions say the same as round the first."""
    alive = np.arange(len(anchors))
    compared = 0
    while len(alive) > 1 and compared < len(offsets):
        some = slice(compared, compared + 1 + _COMPARED_AT_ONCE // len(alive))
        keys = anchors[alive, None] * conditions.layers + offsets[some]
        # The first and last keys lie in the margin, and say nothing.
        said = conditions.remainder_numbers(keys.clip(0, conditions.reading_of.size - 1).ravel())
        said = said.reshape(keys.shape)
        alive = alive[(said == said[0]).all(axis=1)]
        compared = some.stop
    return alive


def check_evidence(board: Board, sat_time: SatTime) -> str:
    """Every flag follows from the clues and the bans."""
    conditions = Conditions(board, board.cells >= COVERED)
    progress = Progress("proving flags")
    flags = np.flatnonzero(conditions.cells == FLAG)
    _follow(conditions, flags, progress)
    for alike in _by_surroundings(conditions, flags[conditions.unknown[flags]]):
        alike = alike[conditions.unknown[alike]]
        # These are proved without each other. If one helped the next, no lemma would fit a second time.
        try:
            for proved, _ in lemmas(conditions, alike, np.array([0]), [[1]], sat_time):
                progress.update(f"by SAT, near {cell_name(conditions.cell(alike[proved[0]]))}")
        except StrayLayout as stray:
            mines = listed(cell_name(conditions.cell(place)) for place in stray.mines[:_MINES_SHOWN])
            detail = f"the numbers round this flag also hold with no mine under it (nearest mines: {mines})"
            raise Refusal(detail, conditions.cell(stray.anchor)) from None
        conditions.unknown[alike] = False
        _follow(conditions, alike, progress)
    bans = " and the forbidden patterns" if board.rule.forbids else ""
    return f"the numbers{bans} force {counted(len(flags), 'flag')}"


def _follow(conditions: Conditions, places: Places, progress: Progress) -> None:
    """Take as known each flag that one condition forces, starting from the conditions near these places."""
    while places.size:
        found = []
        for batch in batches(places):
            mines = conditions.forced(conditions.keys_at(conditions.grown(batch)), 1)
            found.append(mines[conditions.cells[mines] == FLAG])
            conditions.unknown[found[-1]] = False
            progress.update("by single conditions")
        places = np.concatenate(found)


def _by_surroundings(conditions: Conditions, flags: Places) -> list[Places]:
    """Flags in groups, within which a lemma has a fair chance to apply again."""
    keys = np.zeros(len(flags), np.int64)
    for batch in batches(np.arange(len(flags))):
        states = np.maximum(conditions.cells[conditions.around(flags[batch])], COVERED - 1) % 4
        # A key may overflow, which only puts two groups together.
        keys[batch] = states @ 5 ** np.arange(states.shape[1])
    order = keys.argsort(kind="stable")
    return np.split(flags[order], np.flatnonzero(np.diff(keys[order])) + 1)


class _Window:
    """Conditions in a solver, each behind a switch. It grows at need."""

    def __init__(self, conditions: Conditions, solver: Any, sat_time: SatTime) -> None:
        self._conditions = conditions
        self._solver = solver
        self._sat_time = sat_time
        self._variables: dict[int, int] = {}
        self._switches: dict[int, int] = {}
        # For each condition, how many cells it reads besides those of the fact.
        self._strangers: dict[int, int] = {}
        self._model: set[int] = set()

    def prove(self, anchor: int, places: list[int], allowed: Sequence[Sequence[int]]) -> list[int]:
        """The keys of conditions that leave the places no values but the allowed ones."""
        variables = [self._variable(place) for place in places]
        for values in allowed:
            clause = (-one if value else one for one, value in zip(variables, values, strict=True))
            self._solver.add_clause([-_DENIED, *clause])
        expanded = 0
        while True:
            target = len(self._switches) * _GROWTH
            while len(self._switches) <= target and (edge := list(self._variables)[expanded:]):
                expanded = len(self._variables)
                self._add_ring(set(edge), set(places))
            if (core := self._consistent_core()) is not None:
                return core
            if expanded == len(self._variables) or len(self._switches) >= _MAX_CONDITIONS:
                raise StrayLayout(anchor, [at for at, one in self._variables.items() if one in self._model])

    def _variable(self, place: int) -> int:
        return self._variables.setdefault(place, self._fresh())

    def _fresh(self) -> int:
        return _DENIED + 1 + len(self._variables) + len(self._switches)

    def _add_ring(self, edge: set[int], own: set[int]) -> None:
        conditions = self._conditions
        near = conditions.keys_at(conditions.grown(list(edge)))
        for key, remainder, places in conditions.constraints(near):
            if key not in self._switches and not edge.isdisjoint(places):
                cells = [self._variable(place) for place in places]
                self._strangers[key] = len(set(places) - own)
                self._switches[key] = switch = self._fresh()
                for clause in remainder.clauses(cells):
                    self._solver.add_clause([-switch, *clause])

    def _consistent_core(self) -> list[int] | None:
        """Conditions that prove the fact and do not contradict each other, as clashing ties would."""
        core = self._lean_core(list(self._switches))
        if core is None or self._holds(core):
            return core
        for suspect in reversed(core):
            other = self._lean_core([key for key in self._switches if key != suspect])
            if other is not None and self._holds(other):
                return other
        return None

    def _lean_core(self, keys: list[int]) -> list[int] | None:
        """Conditions that prove the fact. Few see other cells, since those tend to differ elsewhere."""
        core = self._core(sorted(keys, key=self._strangers.__getitem__))
        if core is None:
            self._model = set(self._solver.get_model())
            return None
        for key in reversed(core):
            if self._strangers[key] and key in core:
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
