"""Placing and routing: from logic to the smallest floorplan that the effort allows.

There are two methods. The gate matrix wins on long thin circuits and on formulas whose clauses all read the
same variables; the plane wins on the rest. Each gives a cheap estimate, and those decide which runs.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import inf
from typing import Any, Protocol

from minesmith.circuits.circuit import conjuncts
from minesmith.circuits.simplify.optimise import optimise
from minesmith.placement.drawing import Floorplan
from minesmith.placement.logic import TiedCircuit
from minesmith.placement.matrix.search import MatrixSearch
from minesmith.placement.options import PlacerOptions
from minesmith.placement.supply.lattice import Lattice

# A search rarely halves its estimate, so one this far over the limit is refused at once.
_HOPELESS = 2
_UNEVEN_SHARE = 4
# For each effort, the fewest gates for which it pays to load the plane's compiled code.
_PLANE_GATES = (inf, 5, 4, 2)
# With fewer gates than this, the plane is quick and often far below its estimate.
_FEW_GATES = 32
# With more gates than this only one method runs: the matrix, if it has at most so many nets alive at once.
_MANY_GATES = 5_000
_RIBBON_NETS = 6
# From so many gates on, only the simplified circuit is placed.
_ONE_LOGIC_GATES = 20_000


class _Method(Protocol):
    """A method at work on one circuit."""

    # The cells that it may get down to at best. It is likely to need a quarter more.
    estimate: int

    def best(self) -> Floorplan[Any] | None: ...


def place(logic: TiedCircuit, lattice: Lattice, options: PlacerOptions) -> Floorplan[Any]:
    """A floorplan whose layouts are the assignments of the logic's inputs that meet its ties."""
    logics = list(simplified(logic, options.effort))
    matrices = [MatrixSearch(one, lattice, options) for one in logics]
    gates = min(len(one.circuit.gates) for one in logics)
    ribbon = gates > _MANY_GATES and any(search.width <= _RIBBON_NETS for search in matrices)
    large = gates >= _PLANE_GATES[options.effort] and not ribbon
    planes = _plane_search(logics, lattice, options) if large else []
    searches = sorted([*_promising(matrices), *planes], key=lambda search: search.estimate)
    # Estimates count sites, of which uneven pieces may fill very little.
    share = _UNEVEN_SHARE if lattice.is_uneven else 1
    expected = searches[0].estimate * 5 // (4 * share)
    if expected > _HOPELESS * options.max_cells:
        options.check_cells(expected, "about ")
    found: list[Floorplan[Any]] = []

    def fits() -> bool:
        return any(options.rank(floorplan)[0] == 1 for floorplan in found)

    def may_win(search: _Method) -> bool:
        cells = min(found, key=options.rank).cells
        if gates < _FEW_GATES:
            return search in planes or search.estimate < share * cells
        return gates <= _MANY_GATES and search.estimate < cells

    for search in searches:
        if not fits() or (options.effort and may_win(search)):
            found += filter(None, [search.best()])
    if not fits() and not large:
        found += filter(None, (search.best() for search in _plane_search(logics, lattice, options)))
    best = min(found, key=options.rank)
    options.check(best.bounds.width, best.bounds.height)
    return best


def simplified(logic: TiedCircuit, effort: int) -> Iterator[TiedCircuit]:
    """The logic as given and simplified. Fewer gates can mean longer wires, so both are worth a try."""
    # Tying an AND's inputs instead saves the gate and its wires.
    logic = replace(logic, ties=conjuncts(logic.circuit, logic.ties))
    seen = []
    for strength in sorted({0, effort}) if len(logic.circuit.gates) < _ONE_LOGIC_GATES else [effort]:
        circuit, images = optimise(logic.circuit, [*logic.wired, *logic.ties], strength)
        if circuit.gates not in seen:
            seen.append(circuit.gates)
            yield logic.mapped(circuit, {old: new for old, new in enumerate(images) if new is not None})


def _plane_search(logics: list[TiedCircuit], lattice: Lattice, options: PlacerOptions) -> list[_Method]:
    """The most promising search, if there is one. A composite gadget's ports need the matrix's edge."""
    if logics[0].ports:
        return []
    from minesmith.placement.plane.search import plane_search

    return _promising(filter(None, (plane_search(logic, lattice, options) for logic in logics)))[:1]


def _promising(searches: Iterable[_Method]) -> list[_Method]:
    """The search with the least estimate, then any that come close, since estimates are rough."""
    ranked = sorted(searches, key=lambda search: search.estimate)
    return [search for search in ranked if search.estimate * 10 <= ranked[0].estimate * 11]
