"""From a relation to a checked gadget: by search, or else by composing the catalogue's."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from minesmith.circuits.relation import Relation
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.named import named_relation
from minesmith.gadgets.search.request import command_line
from minesmith.gadgets.search.schedule import Finder, box_text
from minesmith.gadgets.search.space import search_space
from minesmith.gadgets.standard import SIDES, has_standard
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import grid_named
from minesmith.support.errors import InputError, LimitError

SECONDS = 600
# About a minute of search, in the SAT solver's propagations.
_WORK_BEFORE_COMPOSING = 200_000_000
_TURNS_FOR_SMALLEST = 3

Ending = Literal["found", "smallest", "composed", "impossible", "not found", "timeout", "interrupted"]


class Found(NamedTuple):
    """How a search ended, and a `statement` of what is proved.

    After "timeout" and "interrupted" the gadget is the best so far.
    """

    gadget: Gadget | None
    outcome: Ending
    statement: str


def find_gadget(
    relation: str | Relation,
    *,
    grid: Grid | str = "square",
    name: str | None = None,
    ports: Sequence[str] | str | None = None,
    sides: Sequence[str] | str | None = None,
    size: int | tuple[int, int] | None = None,
    box: Sequence[int] | None = None,
    phases: Sequence[int | None] | None = None,
    weights: Sequence[int | None] | None = None,
    balanced: bool = False,
    peek: bool = False,
    unfolds: bool = False,
    deep: bool = False,
    shift: tuple[int, int] | None = None,
    cells: int | None = None,
    symmetry: str | None = None,
    changes: int | None = None,
    numbers: int | None = None,
    seed: int = 0,
    smallest: bool = False,
    compose: bool | None = None,
    seconds: float = SECONDS,
    jobs: int = 1,
    scheduler: str | None = None,
    keep: Callable[[Gadget], None] = lambda gadget: None,
) -> Found:
    """A checked gadget for a relation: a name such as "splitter", a formula, or a truth table.

    The options are the flags of `minesmith gadget find`; `numbers` is the K of `--numbers 0-K`.
    `keep` is called with each better gadget.
    Raises LimitError if the time runs out before there is any.

    >>> found = find_gadget("junction", grid="hex", size=3, smallest=True)
    >>> found.outcome, found.gadget.relation.rows
    ('smallest', ((0, 0, 1), (0, 1, 0), (1, 0, 0)))
    """
    grid = grid_named(grid)
    usual_name, relation, implied = _resolved(relation, ports, grid)
    name = name or usual_name
    if not seconds > 0:
        raise InputError("the time limit must be positive")
    settings = _given(
        sides=None if sides is None else _side_numbers(sides),
        size=(size, size) if isinstance(size, int) else size,
        box=box,
        phases=phases,
        weights=_weights(weights, balanced, relation),
        peek=peek,
        unfolds=unfolds or deep,
        deep=deep,
        shift=shift,
        most_cells=cells,
        symmetry=symmetry,
        most_changes=changes,
        most_number=numbers,
    )
    if numbers is not None and numbers < 1:
        raise InputError("the numbers must go up to 1 at least")
    if not has_standard(grid):
        if compose:
            raise InputError(f"the {grid.name} grid has no catalogue to compose a gadget from")
        # A tile's ports are the levels of its wires, so a name's phases go without saying.
        settings = {key: value for key, value in implied.items() if key != "phases"} | settings
        options = {
            "seed": seed,
            "effort": _TURNS_FOR_SMALLEST * smallest,
            "jobs": jobs,
            "scheduler": scheduler,
        }
        return _from_tile(grid, name, relation, settings, keep, seconds, options)
    composable = compose is not False and _composition_suits(settings, implied)
    if compose and not composable:
        raise InputError("a composed gadget is balanced, and can be given no shape and no other property")
    if compose or (composable and len(relation.ports) > len(SIDES)):
        return _composed(relation, grid, name, keep, "")
    space = search_space(grid, relation, **(implied | settings), seed=seed)
    finder = Finder(space, name, time.time() + seconds, jobs, scheduler, keep)
    if composable:
        if why := _short_search(finder, seconds):
            return _composed(relation, grid, name, keep, why)
    elif not _full_search(finder, seconds):
        return _nothing(finder)
    return _shrunk(finder, seconds) if smallest else _best(finder, "found", "")


def _resolved(
    relation: str | Relation, ports: Sequence[str] | None, grid: Grid
) -> tuple[str, Relation, dict[str, Any]]:
    """A default name, the relation, and the settings that its name implies."""
    name, implied = "gadget", dict[str, Any]()
    if isinstance(relation, str):
        name, relation, implied = named_relation(relation, ports, grid)
    if not relation.rows or not relation.ports:
        raise InputError("a gadget needs a relation with at least one port and one row")
    return name, relation, implied


def _weights(
    weights: Sequence[int | None] | None, balanced: bool, relation: Relation
) -> Sequence[int | None] | None:
    if balanced and weights is not None:
        raise InputError("balanced means that every weight is 0: give one or the other")
    return (0,) * len(relation.ports) if balanced else weights


def _given(**options: Any) -> dict[str, Any]:
    """The options that were set, with lists as tuples, since a request is hashed."""
    return {
        key: tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else value
        for key, value in options.items()
        if value is not None and value is not False
    }


def _composition_suits(settings: Mapping[str, Any], implied: Mapping[str, Any]) -> bool:
    """Whether a composed gadget would do: it is balanced, and has the shape that the placer gives it."""
    return (
        settings.keys() <= {"weights"}
        and not any(settings.get("weights", ()))
        and implied.keys() <= {"sides"}
    )


def _short_search(finder: Finder, seconds: float) -> str | None:
    """Search for half the time at most, which leaves the rest for composing. Says why if it fails."""
    deadline = finder.deadline
    finder.deadline = min(deadline, time.time() + seconds / 2)
    try:
        return None if finder.find(_WORK_BEFORE_COMPOSING) else "a short search found none in one piece; "
    except TimeoutError:
        return f"the search timed out after {seconds / 2:g} s; "
    finally:
        finder.deadline = deadline


def _full_search(finder: Finder, seconds: float) -> bool:
    try:
        return finder.find()
    except TimeoutError:
        raise _timed_out(seconds) from None


def _timed_out(seconds: float) -> LimitError:
    return LimitError(f"the search timed out after {seconds:g} s with no gadget: raise --seconds or --jobs")


def _from_tile(
    grid: Grid,
    name: str,
    relation: Relation,
    settings: Mapping[str, Any],
    keep: Callable[[Gadget], None],
    seconds: float,
    options: Mapping[str, Any],
) -> Found:
    from minesmith.finding_tiles import gadget_from_tile

    try:
        gadget = gadget_from_tile(grid, name, relation, settings, seconds=seconds, **options)
    except TimeoutError:
        raise _timed_out(seconds) from None
    if gadget is None:
        return Found(None, "not found", "an incomplete search found no such gadget")
    keep(gadget)
    return Found(
        gadget, "found", f"{len(gadget.flags) + len(gadget.covered)} flags and covered cells, wires included"
    )


def _side_numbers(sides: Sequence[str]) -> tuple[int, ...]:
    for side in sides:
        if side.lower() not in SIDES:
            raise InputError(f"unknown side {side!r}: choose from {', '.join(SIDES)}")
    return tuple(SIDES.index(side.lower()) for side in sides)


def _best(finder: Finder, outcome: Ending, remark: str) -> Found:
    assert finder.best is not None
    request, gadget = finder.best
    return Found(
        gadget, outcome, f"{finder.cells} flags and covered cells in a {box_text(request.box)} box{remark}"
    )


def _shrunk(finder: Finder, seconds: float) -> Found:
    try:
        if finder.shrink():
            return _best(
                finder, "smallest", "; a complete search proved it the smallest in that box, on those sides"
            )
    except TimeoutError:
        return _best(finder, "timeout", f"; shrinking timed out after {seconds:g} s, so fewer may do")
    except KeyboardInterrupt:
        return _best(finder, "interrupted", "; shrinking was interrupted, so fewer may do")
    return _best(finder, "found", "; the search for fewer found none, but is not complete for this request")


def _nothing(finder: Finder) -> Found:
    space = finder.space
    where = f"a {box_text(space.request.box)} box, on {'any' if space.any_sides else 'those'} sides"
    if finder.proved_none():
        return Found(None, "impossible", f"a complete search proved that no such gadget fits {where}")
    return Found(None, "not found", f"an incomplete search found no such gadget in {where}")


def _composed(relation: Relation, grid: Grid, name: str, keep: Callable[[Gadget], None], why: str) -> Found:
    from minesmith.placement.auto.relation_gadget import composed_gadget

    command = command_line(grid, relation, compose=True)
    gadget = replace(composed_gadget(relation, grid, name), relation=relation, notes={"found": command})
    keep(check_gadget(gadget, balanced=True, unfolding=False).require())
    cells = len(gadget.flags) + len(gadget.covered)
    return Found(
        gadget, "composed", f"{why}composed from the catalogue, with {cells:,} flags and covered cells"
    )
