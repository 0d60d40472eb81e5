"""The gadget checker. It works from the picture's numbers alone, and tests all else that a file says."""

import re
from collections.abc import Iterable

import numpy as np

from minesmith.circuits.relation import MAX_PORTS, Relation
from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.layouts import MAX_PATTERNS, Layouts
from minesmith.gadgets.check.ports import check_ports, check_wires
from minesmith.gadgets.check.properties import (
    check_labels,
    check_mine_count,
    check_parsimony,
    check_relation,
    check_self_evidence,
    check_silence,
)
from minesmith.gadgets.check.report import GadgetCheck, GadgetReport
from minesmith.gadgets.check.solver import SECONDS
from minesmith.gadgets.check.theorems import BALANCED, CHECK_FOR, NEEDS, PEEK
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import cells_in, keeps, minus, plus
from minesmith.grids.board import Board, cells_of
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.support.progress import warn

# The checker fills the field out to two periods of a wire.
MAX_WIRE_REACH = 500
PROPERTIES = ("relation", *CHECK_FOR.values(), "unfolding", "labels", "ports")
# These are proved by the solver, so they stand even if the layouts are too many to list.
_NEED_NO_LIST = ("relation", "self-evidence")


def check_gadget(
    gadget: Gadget,
    *,
    balanced: bool = False,
    unfolding: bool | None = None,
    require: Iterable[str] | None = None,
    seconds: float = SECONDS,
) -> GadgetReport:
    """Prove or refute each of a gadget's properties.

    The mine count must be affine in the ports, or with `balanced` constant. Unfolding is only reported,
    unless `unfolding` is True, which requires it, or False, which leaves it out. `require` names the
    properties that decide `ok`, or theorems for those that they need. The relation and the ports always do.

    >>> from minesmith.gadgets.catalogue import catalogue
    >>> report = check_gadget(catalogue("square")["and"])
    >>> report.ok, report.layouts, report["relation"].detail
    (True, 4, 'c = a & b, as declared')
    """
    _refuse_malformed(gadget)
    required = required_checks(require)
    if balanced := balanced or "balance" in required:
        required.add("mine count")
    if unfolding:
        required.add("unfolding")
    names = [name for name in PROPERTIES if name != "unfolding" or unfolding is not False or name in required]
    field = OpenField(gadget, seconds)
    layouts = Layouts(field)
    checks = [check_relation(layouts)]
    formula, exact, reason = None, True, "there is no layout"
    if layouts.rows:
        mine_count, formula = check_mine_count(layouts, balanced)
        checks += [check_parsimony(layouts), mine_count, check_self_evidence(layouts)]
        checks += [check_silence(layouts), check_labels(layouts)]
        if "unfolding" in names:
            checks.append(_check_unfolding(field, layouts))
        if cut := check_wires(field, layouts):
            # The layouts were listed for whole wires. If a clue sees one, there may be others.
            exact = all(field.beyond.keys().isdisjoint(one.cells) for _, one in field.constraints)
            checks = [check for check in checks if (exact if check.name == "relation" else not check.ok)]
            formula, reason = None, "it rests on the wires, and one is at fault"
        checks.append(cut or check_ports(field, layouts))
    if layouts.unlisted:
        checks = [check for check in checks if not check.ok or check.name in _NEED_NO_LIST]
        formula, exact, reason = None, False, f"a group of cells has over {MAX_PATTERNS:,} patterns"
    verdicts = {name: GadgetCheck(name, None, f"not decided: {reason}") for name in names}
    verdicts |= {check.name: check for check in checks}
    judged = tuple(check._replace(required=name in required) for name, check in verdicts.items())
    examples = {row: found.base & gadget.picture for row, found in layouts.rows.items()}
    if gadget.relation is None:
        _warn_of_constant_ports(gadget, layouts.relation)
    return GadgetReport(gadget, judged, layouts.relation, layouts.count, exact, formula, examples)


def required_checks(words: Iterable[str] | None) -> set[str]:
    """The checks that some names of properties or theorems ask for, and "balance" for a constant count."""
    if words is None:
        return set(PROPERTIES) - {"unfolding"}
    meanings = {name.replace(" ", "-"): [name] for name in (*PROPERTIES, "balance")}
    meanings |= {adjective: [name] for adjective, name in CHECK_FOR.items()} | {BALANCED: ["balance"]}
    meanings |= {
        theorem: [CHECK_FOR[need] for need in needs if need != PEEK] for theorem, needs in NEEDS.items()
    }
    required = {"relation", "ports"}
    for word in [words] if isinstance(words, str) else words:
        if (key := re.sub(r"[\s_]+", "-", word.strip().lower())) not in meanings:
            choices = ", ".join([*(name.replace(" ", "-") for name in PROPERTIES), "balance", *NEEDS])
            raise InputError(f"cannot require {word!r}: choose from {choices}")
        required.update(meanings[key])
    return required


def _warn_of_constant_ports(gadget: Gadget, relation: Relation) -> None:
    """Name the ports that have one value in every row, as they do when a wire was overlooked."""
    columns = zip(relation.ports, zip(*relation.rows, strict=True), strict=False)
    fixed = [f"{name} = {values[0]}" for name, values in columns if len(set(values)) == 1]
    if fixed:
        advice = "if that is not meant, declare `ports`, or show more of each wire"
        warn(f"the numbers of {gadget.name} hold a port constant ({', '.join(fixed)}): {advice}")


def _refuse_malformed(gadget: Gadget) -> None:
    """Raise InputError for a gadget, made in Python, that leaves nothing to check."""
    names = gadget.port_names
    check_limit(len(names), MAX_PORTS, "ports")
    cells = [*gadget.numbers, *gadget.flags, *gadget.covered]
    wires, codes = [port.wire for port in gadget.ports if port.wire], len(gadget.rule.clues)
    faults = {
        "it has no cells": not cells,
        "a cell is of two kinds": len(gadget.picture) < len(cells),
        "two ports have one name": len(set(names)) < len(names),
        "a port's cell is not covered": any(port.cell not in gadget.covered for port in gadget.ports),
        "a clue is none of its rule's": any(
            not 0 <= code < codes and code != BLANK for code in gadget.numbers.values()
        ),
        "a wire does not repeat with the grid, the rule and the background": not all(
            any(wire.step) and keeps(gadget.rule, gadget.background, wire.step) for wire in wires
        ),
        "a wire has no covered cell": any(set(wire.cells.values()) <= {None} for wire in wires),
        f"a wire starts or repeats over {MAX_WIRE_REACH:,} cells away": any(
            max(map(abs, (*port.wire.step, *minus(cell, port.cell)))) > MAX_WIRE_REACH
            for port in gadget.ports
            if port.wire
            for cell in (*port.wire.cells, *port.wire.opened)
        ),
        "its relation is not on its ports": gadget.relation
        and sorted(gadget.relation.ports) != sorted(names),
        "a row of its relation is not a bit for each port": gadget.relation
        and any(len(row) != len(names) or not set(row) <= {0, 1} for row in gadget.relation.rows),
        "a peek needs two ports and two covered cells": gadget.peeks
        and (len(names) < 2 or len(gadget.peeks) != 2 or not set(gadget.peeks) <= set(gadget.covered)),
    }
    if cause := next(filter(faults.get, faults), None):
        raise InputError(f"gadget {gadget.name} cannot be checked: {cause}")


def _check_unfolding(field: OpenField, layouts: Layouts) -> GadgetCheck:
    """Whether a player who has opened the field all around can open the picture by local reasoning."""
    from minesmith.solver.unfold.unfold import unfold

    gadget, name = field.gadget, "unfolding"
    if not gadget.is_plain:
        return GadgetCheck(name, None, "not decided: only plain boards are opened from one click")
    if gadget.has_open_rim:
        return GadgetCheck(name, None, "not decided: what lies outside an open rim is unknown")
    # The player may also come to open a covered cell that is always safe.
    safe = [cell for cell in field.covered if layouts.never_a_mine(cell)]
    beside = field.outside([*field.covered, *gadget.flags, *field.beyond])
    states = dict.fromkeys([*beside, *field.covered, *field.beyond], COVERED)
    states.update(layouts.steady_clues([*beside, *safe]))
    states.update(field.numbers)
    states.update(dict.fromkeys(field.given, FLAG))
    whole = field.field.aligned(gadget.grid)
    cells = np.full((whole.height, whole.width), COVERED, np.uint8)
    given = np.ones(cells.shape, np.bool_)
    for cell in cells_in(field.field.grown_by_steps(gadget.grid, -1)):
        x, y = whole.local(cell)
        cells[y, x] = states.get(cell, 0)
        given[y, x] = cell not in gadget.picture
    unfolding = unfold(Board(gadget.grid, cells, None), given)
    unsettled = (plus(whole.corner, cell) for cell in cells_of(unfolding.stuck))
    if stuck := [cell for cell in unsettled if cell not in gadget.covered]:
        return layouts.fault(
            name, f"local reasoning from outside never reaches {gadget.places(stuck)}", stuck
        )
    return GadgetCheck(name, True, "local reasoning from outside reaches every number and flag")
