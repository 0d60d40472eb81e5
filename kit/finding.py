"""From a relation to a checked gadget: by search, or else by composing the catalogue's."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from minesmith.circuits.relation import Relation
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.search.finder import Finder, Found
from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.search.request import command_line
from minesmith.gadgets.search.runner import Runner, SearchResult
from minesmith.gadgets.search.sites import Setting
from minesmith.gadgets.search.wishes import IMPLIED, Wishes, named_relation
from minesmith.gadgets.standard import SIDES, has_standard
from minesmith.grids.grid import Grid
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_named
from minesmith.grids.rules.number_sets import Numbers, parse_numbers
from minesmith.support.errors import InputError, LimitError
from minesmith.support.reading import PathLike
from minesmith.tiles.search.find import crossing_for
from minesmith.tiles.search.topology import is_two_colourable, require_connected, why_no_peek

# For each unit of effort, about a minute of search, in conflicts.
_WORK_BEFORE_COMPOSING = 600_000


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
    setting = Setting(rule, None if asked.numbers is None else parse_numbers(asked.numbers), asked.properties)
    kind = "gadget"
    if isinstance(relation, str):
        kind, relation = named_relation(relation, asked.ports)
    if not relation.rows or not relation.ports:
        raise InputError("a gadget needs a relation with at least one port and one row")
    options = replace(asked, **(IMPLIED.get(kind, {}) | asked.given()))

    def kept(gadget: Gadget) -> Gadget:
        keep(named := replace(gadget, name=asked.name or kind))
        return named

    may_compose = _may_compose(setting, asked, kind)
    if asked.compose or (may_compose and len(relation.ports) > len(SIDES)):
        return _composed(relation, rule, kept, "")
    options.refuse_senseless(relation)
    require_connected(rule, asked.grid)
    if options.peek and is_two_colourable(rule):
        raise InputError(f"a peek cannot be found on the {rule.grid.name} grid: {why_no_peek(rule)}")
    runner = Runner(SearchResult, options, options.journal)
    try:
        if (crossing := crossing_for(setting, runner)) is None:
            return Found(None, "not found", "an incomplete search found no wires that can end and turn")
        if kind == "shifter" and options.shift is None:
            options = replace(options, shift=crossing.least_shift)
        finder = Finder(options.request(crossing, relation), options, runner, kept)
        found = _short_search(finder) if may_compose else finder.find()
    except TimeoutError:
        cause = f"the search timed out after {options.seconds:g} s with no gadget: raise --seconds or --jobs"
        raise LimitError(cause) from None
    if found.gadget is None and may_compose:
        return _composed(relation, rule, kept, f"{found.statement}; ")
    return finder.shrink() if found.gadget and options.smallest else found


def _may_compose(setting: Setting, asked: FindOptions, kind: str) -> bool:
    """Whether a composed gadget would do: it is balanced, and has the shape that the placer gives it."""
    rule = setting.rule
    has_catalogue = rule.is_plain and has_standard(rule.grid)
    is_any_shape = asked.given().keys() <= {"weights", "balanced"} and not any(asked.weights or ())
    is_any_kind = IMPLIED.get(kind, {}).keys() <= {"sides"} and kind != "shifter"
    suits = has_catalogue and is_any_shape and is_any_kind and setting.numbers is None
    if asked.compose and not has_catalogue:
        raise InputError(
            f"the {rule.grid.name} grid has no catalogue to compose a gadget from under this rule"
        )
    if asked.compose and not suits:
        raise InputError("a composed gadget is balanced, and can be given no shape and no other property")
    return suits and asked.compose is not False


def _short_search(finder: Finder) -> Found:
    """Search for half the time at most, which leaves the rest for composing."""
    runner, half = finder.runner, finder.runner.options.seconds / 2
    deadline = runner.deadline
    runner.deadline = min(runner.deadline, time.time() + half)
    try:
        found = finder.find(runner.options.effort * _WORK_BEFORE_COMPOSING)
        return found if found.gadget else found._replace(statement="a short search found none in one piece")
    except TimeoutError:
        return Found(None, "timeout", f"the search timed out after {half:g} s")
    finally:
        runner.deadline = deadline


def _composed(relation: Relation, rule: Rule, kept: Callable[[Gadget], Gadget], why: str) -> Found:
    from minesmith.placement.relation_gadget import composed_gadget

    notes = {"found": command_line(rule, relation, compose=True)}
    gadget = replace(composed_gadget(relation, rule.grid, "gadget"), relation=relation, notes=notes)
    gadget = kept(check_gadget(gadget, balanced=True, unfolding=False).require())
    cells = len(gadget.flags) + len(gadget.covered)
    statement = f"{why}composed from the catalogue, with {cells:,} flags and covered cells"
    return Found(gadget, "composed", statement)
