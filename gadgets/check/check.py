"""The gadget checker. It works from the picture's numbers alone, and tests all else that a file says."""

import re
import time
from collections import Counter
from collections.abc import Iterable

from minesmith.circuits.relation import MAX_PORTS, Relation, relation_text
from minesmith.gadgets.check.constraints import SECONDS
from minesmith.gadgets.check.embedding import row_text
from minesmith.gadgets.check.layouts import MAX_PATTERNS, Layouts
from minesmith.gadgets.check.mine_count import check_mine_count
from minesmith.gadgets.check.open_field import OpenField
from minesmith.gadgets.check.ports import check_ports, check_wires
from minesmith.gadgets.check.report import GadgetCheck, GadgetReport
from minesmith.gadgets.check.self_evidence import check_self_evidence, check_unfolding
from minesmith.gadgets.check.silence import check_silence
from minesmith.gadgets.check.theorems import BALANCED, CHECK_FOR, NEEDS, PEEK
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import keeps, minus
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.support.progress import warn
from minesmith.support.text import counted

_LONGEST_RELATION = 200
# The checker fills the field out to two periods of a wire.
MAX_WIRE_REACH = 500
PROPERTIES = (
    "relation",
    "parsimony",
    "mine count",
    "self-evidence",
    "silence",
    "unfolding",
    "labels",
    "ports",
)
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
    balanced |= "balance" in required
    if balanced:
        required.add("mine count")
    if unfolding or "unfolding" in required:
        unfolding, required = True, required | {"unfolding"}
    field = OpenField(gadget)
    layouts = Layouts(field, time.monotonic() + seconds)
    relation = layouts.relation
    checks = [check_relation(layouts)]
    formula, exact, reason = None, True, "there is no layout"
    if layouts.rows:
        mine_count, formula = check_mine_count(layouts, balanced)
        checks += [check_parsimony(layouts), mine_count, check_self_evidence(layouts)]
        checks += [check_silence(layouts), check_labels(layouts)]
        if unfolding is not False:
            checks.append(check_unfolding(field, layouts))
        if cut := check_wires(field, layouts):
            # The layouts were listed for whole wires. They exist, but there may be others.
            exact = not field.sees_wires
            checks = [check for check in checks if (exact if check.name == "relation" else not check.ok)]
            formula, reason = None, "it rests on the wires, and one is at fault"
        checks.append(cut or check_ports(field, layouts))
    if not layouts.complete:
        checks = [check for check in checks if not check.ok or check.name in _NEED_NO_LIST]
        formula, exact, reason = None, False, f"a group of cells has over {MAX_PATTERNS:,} patterns"
    examples = {row: found.base & gadget.picture for row, found in layouts.rows.items()}
    verdicts = _verdicts(checks, reason, required, unfolding is not False)
    if gadget.relation is None:
        _warn_of_constant_ports(gadget, relation)
    return GadgetReport(gadget, verdicts, relation, layouts.count, exact, formula, examples)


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


def _verdicts(
    checks: list[GadgetCheck], reason: str, required: set[str], with_unfolding: bool
) -> tuple[GadgetCheck, ...]:
    """A verdict for each property, in order. `reason` says why those without a check are not decided."""
    verdicts = {name: GadgetCheck(name, None, f"not decided: {reason}") for name in PROPERTIES}
    verdicts |= {check.name: check for check in checks}
    if not with_unfolding:
        del verdicts["unfolding"]
    return tuple(check._replace(required=name in required) for name, check in verdicts.items())


def _warn_of_constant_ports(gadget: Gadget, relation: Relation) -> None:
    """Name the ports that have one value in every row, as they do when a wire was overlooked."""
    columns = zip(relation.ports, zip(*relation.rows, strict=True), strict=False)
    fixed = [f"{name} = {values[0]}" for name, values in columns if len(set(values)) == 1]
    if fixed:
        advice = "if that is not meant, declare `ports`, or show more of each wire"
        warn(f"the numbers of {gadget.name} hold a port constant ({', '.join(fixed)}): {advice}")


def _refuse_malformed(gadget: Gadget) -> None:
    """Raise InputError for a gadget, made in Python, that leaves nothing to check."""
    names = [port.name for port in gadget.ports]
    check_limit(len(names), MAX_PORTS, "ports")
    kinds = Counter([*gadget.numbers, *gadget.flags, *gadget.covered])
    wires, codes = [port.wire for port in gadget.ports if port.wire], len(gadget.rule.clues)
    faults = {
        "it has no cells": not kinds,
        "a cell is of two kinds": any(times > 1 for times in kinds.values()),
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


def check_relation(layouts: Layouts) -> GadgetCheck:
    """Whether the rows that have a layout are the declared ones."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    found, declared = layouts.relation, gadget.relation
    numbers = "numbers and forbidden patterns" if gadget.rule.forbids else "numbers"
    if not found.rows:
        clash = embedding.clash(None, layouts.deadline)
        detail = f"there is no layout: the {numbers} at {embedding.places(clash)} cannot all hold"
        return layouts.fault("relation", detail, clash)
    text = relation_text(found)
    if len(text) > _LONGEST_RELATION:
        text = f"a truth table of {len(found.rows):,} rows"
    if declared is None:
        return GadgetCheck("relation", True, f"{text}, worked out from the numbers")
    order = [declared.ports.index(name) for name in found.ports]
    wanted = {tuple(row[index] for index in order) for row in declared.rows}
    if (row := min(set(found.rows) - wanted, default=None)) is not None:
        detail = f"the {numbers} give {text}: they allow {row_text(gadget, row)}, against the header"
        return layouts.fault(
            "relation", detail, (port.cell for port in gadget.ports), [layouts.rows[row].base]
        )
    if (row := min(wanted - set(found.rows), default=None)) is not None:
        clash = embedding.clash(row, layouts.deadline)
        detail = (
            f"the {numbers} give {text}: those at {embedding.places(clash)} rule out {row_text(gadget, row)}"
        )
        return layouts.fault("relation", detail, clash)
    return GadgetCheck("relation", True, f"{text}, as declared")


def check_parsimony(layouts: Layouts) -> GadgetCheck:
    """Whether each row has one layout."""
    embedding = layouts.embedding
    crowded = {row: found for row, found in layouts.rows.items() if found.groups}
    if not crowded:
        detail = f"{counted(layouts.count, 'layout')}, one for each row of the relation"
        return GadgetCheck("parsimony", True, detail)
    loose = {cell for found in crowded.values() for group in found.groups for cell in group}
    idle = loose.difference(*(constraint.cells for _, constraint in embedding.constraints()))
    row, found = next(iter(crowded.items()))
    group, patterns = next(iter(found.groups.items()))
    other = found.base - group | next(mines for mines in patterns if mines != found.base & group)
    bound, rows = "" if layouts.complete else "at least ", len(layouts.rows)
    detail = (
        f"{bound}{_large(layouts.count)} layouts for {counted(rows, 'row')} of the relation; "
        f"{row_text(embedding.gadget, row)} has {bound}{_large(found.count)}. "
        f"The ports do not decide {counted(len(loose), 'cell')}: {embedding.places(loose)}"
    )
    if idle:
        detail += f"; {'all' if len(idle) == len(loose) else len(idle)} of them touch no number"
    return layouts.fault("parsimony", detail, loose, [found.base, other])


def _large(count: int) -> str:
    return f"{count:,}" if count < 10**30 else f"2^{count.bit_length() - 1} or more"


def check_labels(layouts: Layouts) -> GadgetCheck:
    """Cells with one letter agree, primed ones disagree, and a port's name means that port."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    first: dict[str, tuple[Cell, bool]] = {port.name: (port.cell, False) for port in gadget.ports}
    for cell in embedding.covered:
        letter, primed = gadget.covered[cell]
        other, other_primed = first.setdefault(letter, (cell, primed))
        layout = layouts.disagreement(cell, other, primed != other_primed) if letter else None
        if layout is not None:
            claim = "opposite" if primed != other_primed else "equal"
            detail = (
                f"the letter {letter} makes {embedding.places({cell, other})} {claim}, but they need not be"
            )
            if cell == other:
                detail = f"the cell of port {letter}, {gadget.place(cell)}, is labelled as its complement"
            return layouts.fault("labels", detail, [cell, other], [layout])
    labelled = any(label.letter for label in gadget.covered.values())
    return GadgetCheck("labels", True, "they hold in every layout" if labelled else "there are none")
