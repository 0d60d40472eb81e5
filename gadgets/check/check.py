"""The gadget checker. It works from the picture's numbers alone, and tests all else that a file says."""

import time
from collections import Counter

from minesmith.circuits.relation import Relation
from minesmith.circuits.relation_text import MAX_PORTS, relation_text
from minesmith.gadgets.check.layouts import MAX_PATTERNS, Layouts
from minesmith.gadgets.check.mine_count import check_mine_count
from minesmith.gadgets.check.ports import check_ports
from minesmith.gadgets.check.report import Counterexample, GadgetCheck, GadgetReport
from minesmith.gadgets.check.self_evidence import check_self_evidence, check_unfolding
from minesmith.gadgets.check.silence import check_silence
from minesmith.gadgets.check.surroundings import Scene, clashing_numbers, in_reading_order, row_text
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.wires import place_in
from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit

SECONDS = 120
_LONGEST_RELATION = 200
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


def check_gadget(
    gadget: Gadget, *, balanced: bool = False, unfolding: bool | None = None, seconds: float = SECONDS
) -> GadgetReport:
    """Prove or refute each of a gadget's properties.

    The mine count must be affine in the ports, or with `balanced` constant. Unfolding is only reported,
    unless `unfolding` is True, which requires it, or False, which leaves it out.

    >>> from minesmith.gadgets.catalogue import catalogue
    >>> report = check_gadget(catalogue("square")["and"])
    >>> report.ok, report.layouts, report["relation"].detail
    (True, 4, 'c = a & b, as declared')
    """
    _refuse_malformed(gadget)
    deadline = time.monotonic() + seconds
    layouts = Layouts(Scene(gadget), deadline)
    relation = Relation(tuple(port.name for port in gadget.ports), tuple(layouts.rows))
    checks, formula = [_check_relation(layouts, relation, deadline)], None
    if layouts.rows:
        mine_count, formula = check_mine_count(layouts, balanced)
        checks += [_check_parsimony(layouts), mine_count, check_self_evidence(layouts, deadline)]
        checks += [check_silence(layouts), _check_labels(layouts), check_ports(layouts)]
        checks += [] if unfolding is False else [check_unfolding(layouts)]
    decided = {check.name: check for check in checks}
    if not layouts.complete:
        formula = None
        decided = {
            name: c for name, c in decided.items() if not c.ok or name in ("relation", "self-evidence")
        }
    reason = f"a group of cells has over {MAX_PATTERNS:,} patterns" if layouts.rows else "there is no layout"
    ordered = (
        decided.get(name, GadgetCheck(name, None, f"not decided: {reason}"))._replace(
            required=name != "unfolding" or bool(unfolding)
        )
        for name in PROPERTIES
        if name != "unfolding" or unfolding is not False
    )
    examples = {row: found.base & layouts.scene.picture for row, found in layouts.rows.items()}
    return GadgetReport(gadget, tuple(ordered), relation, layouts.count, layouts.complete, formula, examples)


def _refuse_malformed(gadget: Gadget) -> None:
    """Faults of a gadget made in Python that leave nothing to check."""
    names = [port.name for port in gadget.ports]
    check_limit(len(names), MAX_PORTS, "ports")
    kinds = Counter([*gadget.numbers, *gadget.flags, *gadget.covered])
    faults = {
        "it has no cells": not kinds,
        "a cell is of two kinds": any(times > 1 for times in kinds.values()),
        "two ports have one name": len(set(names)) < len(names),
        "a port's cell is not covered": any(port.cell not in gadget.covered for port in gadget.ports),
        "its relation is not on its ports": gadget.relation
        and sorted(gadget.relation.ports) != sorted(names),
        "a peek needs two ports and two covered cells": gadget.peeks
        and (len(names) < 2 or len(gadget.peeks) != 2 or not set(gadget.peeks) <= set(gadget.covered)),
    }
    for cause in filter(faults.get, faults):
        raise InputError(f"gadget {gadget.name} cannot be checked: {cause}")


def _check_relation(layouts: Layouts, found: Relation, deadline: float) -> GadgetCheck:
    scene, declared = layouts.scene, layouts.scene.gadget.relation
    if not found.rows:
        clash = clashing_numbers(scene, None, deadline)
        detail = f"there is no layout: the numbers at {scene.places(clash)} cannot all hold"
        return GadgetCheck("relation", False, detail, Counterexample(clash))
    text = relation_text(found)
    if len(text) > _LONGEST_RELATION:
        text = f"a truth table of {len(found.rows):,} rows"
    if declared is None:
        return GadgetCheck("relation", True, f"{text}, worked out from the numbers")
    order = [declared.ports.index(name) for name in found.ports]
    wanted = {tuple(row[index] for index in order) for row in declared.rows}
    for row in sorted(set(found.rows) - wanted):
        detail = f"the numbers give {text}: they allow {row_text(scene.gadget, row)}, against the header"
        cells = tuple(port.cell for port in scene.gadget.ports)
        example = Counterexample(cells, (layouts.rows[row].base,), (row_text(scene.gadget, row),))
        return GadgetCheck("relation", False, detail, example)
    for row in sorted(wanted - set(found.rows)):
        clash = clashing_numbers(scene, row, deadline)
        detail = (
            f"the numbers give {text}: those at {scene.places(clash)} rule out {row_text(scene.gadget, row)}"
        )
        return GadgetCheck("relation", False, detail, Counterexample(clash))
    return GadgetCheck("relation", True, f"{text}, as declared")


def _check_parsimony(layouts: Layouts) -> GadgetCheck:
    scene = layouts.scene
    crowded = {row: found for row, found in layouts.rows.items() if found.groups}
    if not crowded:
        detail = f"{layouts.count:,} layout{'s' * (layouts.count > 1)}, one for each row of the relation"
        return GadgetCheck("parsimony", True, detail)
    loose = {cell for found in crowded.values() for group in found.groups for cell in group}
    idle = [cell for cell in loose if not any(near in scene.numbers for near in scene.grid.neighbours(cell))]
    row, found = next(iter(crowded.items()))
    group, patterns = next(iter(found.groups.items()))
    other = found.base - group | next(mines for mines in patterns if mines != found.base & group)
    bound, rows = "" if layouts.complete else "at least ", len(layouts.rows)
    detail = (
        f"{bound}{_large(layouts.count)} layouts for {rows} row{'s' * (rows > 1)} of the relation; "
        f"{row_text(scene.gadget, row)} has {bound}{_large(found.count)}. "
        f"The ports do not decide {len(loose)} cell{'s' * (len(loose) > 1)}: {scene.places(loose)}"
    )
    if idle:
        detail += f"; {'all' if len(idle) == len(loose) else len(idle)} of them touch no number"
    example = Counterexample(in_reading_order(loose), (found.base, other), (row_text(scene.gadget, row),) * 2)
    return GadgetCheck("parsimony", False, detail, example)


def _large(count: int) -> str:
    return f"{count:,}" if count < 10**30 else f"2^{count.bit_length() - 1} or more"


def _check_labels(layouts: Layouts) -> GadgetCheck:
    """Cells with one letter agree, primed ones disagree, and a port's name means that port."""
    scene, gadget = layouts.scene, layouts.scene.gadget
    first: dict[str, tuple[Cell, bool]] = {port.name: (port.cell, False) for port in gadget.ports}
    for cell in scene.covered:
        letter, primed = gadget.covered[cell]
        other, other_primed = first.setdefault(letter, (cell, primed))
        layout = layouts.disagreement(cell, other, primed != other_primed) if letter else None
        if layout is not None:
            claim = "opposite" if primed != other_primed else "equal"
            detail = f"the letter {letter} makes {scene.places({cell, other})} {claim}, but they need not be"
            if cell == other:
                detail = (
                    f"the cell of port {letter}, {place_in(scene.frame, cell)}, is labelled as its complement"
                )
            example = Counterexample(in_reading_order({cell, other}), (layout,), (layouts.caption(layout),))
            return GadgetCheck("labels", False, detail, example)
    labelled = any(label.letter for label in gadget.covered.values())
    return GadgetCheck("labels", True, "they hold in every layout" if labelled else "there are none")
