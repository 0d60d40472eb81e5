"""Placing and routing: from logic to the smallest drawing that the effort allows.

There are two methods. The gate matrix wins on a few gates and on formulas whose clauses all read the same
variables; placing in the plane wins on the rest. Each gives a cheap estimate, and those decide which runs.
All budgets count steps, never seconds, so the same input gives the same board on any machine.
"""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Protocol

from minesmith.placement.finish.floorplan import Floorplan, PlacerOptions
from minesmith.placement.finish.room import Pitch
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.matrix.search import MatrixSearch

# A search rarely halves its estimate, so one this far over the limit is refused at once.
_HOPELESS = 2
_UNEVEN_SHARE = 4
# For each effort, the fewest gates for which it pays to load the plane's compiled code.
_PLANE_GATES = (inf, 5, 4, 2)
# With more gates than this only one method runs: the matrix, if it has at most so many nets alive at once.
_MANY_GATES = 5_000
_RIBBON_NETS = 6
# With fewer gates than this, estimates say little and both methods are quick.
_FEW_GATES = 32


class _RunningMethod(Protocol):
    """A method at work on one circuit."""

    # The cells that it may get down to at best, and those that it is likely to.
    estimate: int
    expected: int

    def best(self) -> Floorplan | None: ...


def smallest_floorplan(
    logics: Sequence[TiedCircuit], pitch: Pitch, options: PlacerOptions
) -> tuple[int, Floorplan]:
    """The index of the best of some equivalent logics, and its floorplan."""
    matrices = {index: MatrixSearch(logic, pitch, options) for index, logic in enumerate(logics)}
    gates = min(len(logic.circuit.gates) for logic in logics)
    ribbon = gates > _MANY_GATES and any(search.width <= _RIBBON_NETS for search in matrices.values())
    large = gates >= _PLANE_GATES[options.effort] and not ribbon
    planes = _plane_searches(logics, pitch, options) if large else {}
    searches = sorted([*_promising(matrices), *_promising(planes)[:1]], key=lambda item: item[1].expected)
    # Estimates count sites, of which uneven pieces may fill very little.
    expected = searches[0][1].expected // (_UNEVEN_SHARE if pitch.is_uneven else 1)
    if expected > _HOPELESS * options.limits.max_cells:
        options.limits.check_cells(expected, "about ")
    found: list[tuple[int, Floorplan]] = []

    def best() -> tuple[int, Floorplan]:
        return min(found, key=lambda item: options.rank(item[1]))

    def fits() -> bool:
        return bool(found) and options.rank(best()[1])[0] == 1

    def may_win(search: _RunningMethod) -> bool:
        return gates < _FEW_GATES or (gates <= _MANY_GATES and search.estimate < best()[1].cells)

    for index, search in searches:
        if not fits() or (options.effort and may_win(search)):
            found += [(index, floorplan)] if (floorplan := search.best()) else []
    if not fits() and not large:
        for index, search in _promising(_plane_searches(logics, pitch, options))[:1]:
            found += [(index, floorplan)] if (floorplan := search.best()) else []
    index, floorplan = best()
    options.limits.check(floorplan.bounds.width, floorplan.bounds.height)
    return index, floorplan


def _plane_searches(
    logics: Sequence[TiedCircuit], pitch: Pitch, options: PlacerOptions
) -> dict[int, _RunningMethod]:
    """A search for each logic that the plane can take. A composite gadget's ports need the matrix's edge."""
    if logics[0].ports:
        return {}
    from minesmith.placement.plane.search import plane_search

    searches = (plane_search(logic, pitch, options) for logic in logics)
    return {index: search for index, search in enumerate(searches) if search}


def _promising(searches: Mapping[int, _RunningMethod]) -> list[tuple[int, _RunningMethod]]:
    """The search with the least estimate, then any that come close, since estimates are rough."""
    ranked = sorted(searches.items(), key=lambda item: item[1].estimate)
    return [item for item in ranked if item[1].estimate * 10 <= ranked[0][1].estimate * 11]
