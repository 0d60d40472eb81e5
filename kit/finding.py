"""From a relation to a checked gadget: by search, or else by composing the catalogue's."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

from minesmith.circuits.relation import Relation
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.finder import Finder
from minesmith.gadgets.search.named import named_relation, shifted
from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.search.request import command_line
from minesmith.gadgets.search.runner import Runner
from minesmith.gadgets.search.sites import Setting
from minesmith.gadgets.search.space import Wishes, box_text, properties_of, refuse_senseless, search_space
from minesmith.gadgets.standard import SIDES, has_standard
from minesmith.grids.grid import Grid
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_named
from minesmith.grids.rules.number_sets import Numbers, parse_numbers
from minesmith.support.errors import InputError, LimitError
from minesmith.support.reading import PathLike
from minesmith.tiles.search.crossings import crossing_for
from minesmith.tiles.search.find import require_connected, why_no_peek
from minesmith.tiles.search.topology import is_two_colourable

# About a minute of search, in conflicts.
_WORK_BEFORE_COMPOSING = 600_000

Ending = Literal["found", "smallest", "composed", "impossible", "not found", "timeout", "interrupted"]


@dataclass(frozen=True, kw_only=True)
class FindOptions(Wishes, SearchOptions):
    """The flags of `minesmith gadget find`."""

    grid: Grid | str | None = None
    rules: Rule | PathLike | None = None
    numbers: Numbers | None = None
    name: str | None = None
    ports: Sequence[str] | None = None
    smallest: bool = False
    compose: bool | None = None
    seconds: float = 600
    # A file for the results of the searches, from which a second call carries on.
    journal: PathLike | None = None


class Found(NamedTuple):
    """How a search ended, and a `statement` of what is proved.

    After "timeout" and "interrupted" the gadget is the best so far.
    """

    gadget: Gadget | None
    outcome: Ending
    statement: str
    # With `smallest`: no gadget in the boxes that the statement names has fewer cells.
    lower_bound: int = 0


def find_gadget(
    relation: str | Relation,
    *,
    keep: Callable[[Gadget], None] = lambda gadget: None,
    **flags: Annotated[Any, FindOptions],
) -> Found:
    """A checked gadget for a relation: a name such as "splitter", a formula, or a truth table.

    The `flags` are the fields of `FindOptions`. `keep` is called with each better gadget.
    Raises LimitError if the time runs out before there is any.

    >>> found = find_gadget("junction", grid="hex", size=3, smallest=True)
    >>> found.outcome, found.gadget.relation.rows
    ('smallest', ((0, 0, 1), (0, 1, 0), (1, 0, 0)))
    """
    asked = FindOptions(**flags)
    rule = rule_named(asked.rules, asked.grid)
    setting = Setting(rule, None if asked.numbers is None else parse_numbers(asked.numbers))
    usual_name, relation, implied = _resolved(relation, asked.ports)
    name, options = asked.name or usual_name, replace(asked, **(implied | asked.given()))
    composable = asked.compose is not False and _composition_suits(setting, asked, usual_name, implied)
    if asked.compose and not composable:
        raise InputError(
            "a composed gadget is balanced, and can be given no shape and no other property"
            if rule.is_plain and has_standard(rule.grid)
            else f"the {rule.grid.name} grid has no catalogue to compose a gadget from under this rule"
        )
    if asked.compose or (composable and len(relation.ports) > len(SIDES)):
        return _composed(relation, rule, name, keep, "")
    refuse_senseless(relation, options)
    require_connected(rule, asked.grid)
    if options.peek and is_two_colourable(rule):
        raise InputError(f"a peek cannot be found on the {rule.grid.name} grid: {why_no_peek(rule)}")
    runner = Runner(options, options.journal)
    try:
        if (crossing := crossing_for(setting, properties_of(options), runner)) is None:
            return Found(None, "not found", "an incomplete search found no wires that can end and turn")
        if usual_name == "shifter" and options.shift is None:
            options = replace(options, shift=shifted(crossing))
        finder = Finder(search_space(crossing, relation, options), name, runner, keep)
        if composable and (why := _short_search(finder)):
            return _composed(relation, rule, name, keep, why)
        if not composable and not finder.find():
            return _nothing(finder)
    except TimeoutError:
        raise LimitError(
            f"the search timed out after {options.seconds:g} s with no gadget: raise --seconds or --jobs"
        ) from None
    return _shrunk(finder) if options.smallest else _best(finder, "found", "")


def _resolved(relation: str | Relation, ports: Sequence[str] | None) -> tuple[str, Relation, dict[str, Any]]:
    """A default name, the relation, and the wishes that its name implies."""
    name, implied = "gadget", dict[str, Any]()
    if isinstance(relation, str):
        name, relation, implied = named_relation(relation, ports)
    if not relation.rows or not relation.ports:
        raise InputError("a gadget needs a relation with at least one port and one row")
    return name, relation, implied


def _composition_suits(setting: Setting, asked: Wishes, name: str, implied: dict[str, Any]) -> bool:
    """Whether a composed gadget would do: it is balanced, and has the shape that the placer gives it."""
    has_catalogue = setting.rule.is_plain and setting.numbers is None and has_standard(setting.rule.grid)
    is_any_shape = asked.given().keys() <= {"weights", "balanced"} and implied.keys() <= {"sides"}
    return has_catalogue and is_any_shape and not any(asked.weights or ()) and name != "shifter"


def _short_search(finder: Finder) -> str | None:
    """Search for half the time at most, which leaves the rest for composing. Says why if it fails."""
    runner, half = finder.runner, finder.runner.options.seconds / 2
    deadline, runner.deadline = runner.deadline, min(runner.deadline, time.time() + half)
    try:
        return None if finder.find(_WORK_BEFORE_COMPOSING) else "a short search found none in one piece; "
    except TimeoutError:
        return f"the search timed out after {half:g} s; "
    finally:
        runner.deadline = deadline


def _best(finder: Finder, outcome: Ending, remark: str) -> Found:
    assert finder.best is not None
    request, gadget, cells = finder.best
    what = (
        "changes to the background"
        if request.crossing.setting.background.has_flags
        else "flags and covered cells"
    )
    statement = f"{cells} {what} in a {box_text(request.box)} box{remark}"
    return Found(gadget, outcome, statement, min(finder.lower_bound, cells))


def _shrunk(finder: Finder) -> Found:
    assert finder.best is not None
    wishes = finder.space.wishes
    largest = finder.space.request.box if wishes.size or wishes.box else finder.best.request.box
    outcome: Ending = "found"
    why = "the search for fewer found none, but is not complete for this request"
    try:
        finder.shrink(largest)
    except TimeoutError:
        outcome, why = (
            "timeout",
            f"shrinking timed out after {finder.runner.options.seconds:g} s, so fewer may do",
        )
    except KeyboardInterrupt:
        outcome, why = "interrupted", "shrinking was interrupted, so fewer may do"
    boxes = "that box" if wishes.box else f"any box of up to {box_text(largest)}"
    space = (
        f"in {boxes}, with these straight wires on its axes and on {'those' if wishes.sides else 'any'} sides"
    )
    if finder.lower_bound >= finder.best.cells:
        return _best(finder, "smallest", f"; checked refutations prove it the smallest {space}")
    bound = f"; checked refutations prove that none has fewer than {finder.lower_bound} {space}"
    return _best(finder, outcome, f"; {why}{bound if finder.lower_bound else ''}")


def _nothing(finder: Finder) -> Found:
    space = finder.space
    sides = "those" if space.wishes.sides else "any"
    where = f"a {box_text(space.request.box)} box, with these straight wires on its axes and on {sides} sides"
    if finder.proved_none():
        return Found(None, "impossible", f"a complete search proved that no such gadget fits {where}")
    return Found(None, "not found", f"an incomplete search found no such gadget in {where}")


def _composed(relation: Relation, rule: Rule, name: str, keep: Callable[[Gadget], None], why: str) -> Found:
    from minesmith.placement.auto.relation_gadget import composed_gadget

    command = command_line(rule, relation, compose=True)
    gadget = replace(composed_gadget(relation, rule.grid, name), relation=relation, notes={"found": command})
    keep(check_gadget(gadget, balanced=True, unfolding=False).require())
    cells = len(gadget.flags) + len(gadget.covered)
    return Found(
        gadget, "composed", f"{why}composed from the catalogue, with {cells:,} flags and covered cells"
    )
