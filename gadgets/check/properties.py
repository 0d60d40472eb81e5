"""The checks that hold a gadget and a tile alike to its relation, its labels and the four properties."""

from collections.abc import Sequence
from functools import partial

from minesmith.circuits.relation import Row, relation_text
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import GadgetCheck
from minesmith.gadgets.check.solver import Layout
from minesmith.gadgets.gadget import row_text
from minesmith.gadgets.weights import formula_text, whole_fit
from minesmith.grids.grid import Cell, in_reading_order
from minesmith.support.text import counted

_LONGEST_RELATION = 200


def check_relation(layouts: Layouts) -> GadgetCheck:
    """Whether the rows that have a layout are the declared ones."""
    gadget = layouts.gadget
    found = layouts.relation
    declared = layouts.gadget.relation
    fault = partial(layouts.fault, "relation")
    numbers = "numbers and forbidden patterns" if gadget.rule.forbids else "numbers"
    if not found.rows:
        clash = layouts.embedding.clash(None)
        return fault(f"there is no layout: the {numbers} at {gadget.places(clash)} cannot all hold", clash)
    text = relation_text(found)
    if len(text) > _LONGEST_RELATION:
        text = f"a truth table of {len(found.rows):,} rows"
    if declared is None:
        return GadgetCheck("relation", True, f"{text}, worked out from the numbers")
    order = [declared.ports.index(name) for name in found.ports]
    wanted = {tuple(row[index] for index in order) for row in declared.rows}
    for row in sorted(set(found.rows) - wanted):
        detail = f"the {numbers} give {text}: they allow {row_text(gadget, row)}, against the header"
        return fault(detail, (port.cell for port in gadget.ports), [layouts.rows[row].base])
    for row in sorted(wanted - set(found.rows)):
        clash = layouts.embedding.clash(row)
        cause = f"those at {gadget.places(clash)} rule out {row_text(gadget, row)}"
        return fault(f"the {numbers} give {text}: {cause}", clash)
    return GadgetCheck("relation", True, f"{text}, as declared")


def check_labels(layouts: Layouts) -> GadgetCheck:
    """Cells with one letter agree, primed ones disagree, and a port's name means that port."""
    gadget = layouts.gadget
    first = {port.name: (port.cell, False) for port in gadget.ports}
    labelled = [cell for cell in layouts.embedding.covered if gadget.covered[cell].letter]
    for cell in labelled:
        letter, primed = gadget.covered[cell]
        other, other_primed = first.setdefault(letter, (cell, primed))
        if (layout := layouts.disagreement(cell, other, primed != other_primed)) is not None:
            claim = "opposite" if primed != other_primed else "equal"
            detail = f"the letter {letter} makes {gadget.places({cell, other})} {claim}, but they need not be"
            if cell == other:
                detail = f"the cell of port {letter}, {gadget.place(cell)}, is labelled as its complement"
            return layouts.fault("labels", detail, [cell, other], [layout])
    return GadgetCheck("labels", True, "they hold in every layout" if labelled else "there are none")


def check_parsimony(layouts: Layouts) -> GadgetCheck:
    """Whether each row has one layout."""
    crowded = {row: found for row, found in layouts.rows.items() if found.groups}
    if not crowded:
        detail = f"{counted(layouts.count, 'layout')}, one for each row of the relation"
        return GadgetCheck("parsimony", True, detail)
    loose = {cell for found in crowded.values() for group in found.groups for cell in group}
    idle = loose.difference(*(constraint.cells for _, constraint in layouts.embedding.constraints))
    row, found = next(iter(crowded.items()))
    group, patterns = next(iter(found.groups.items()))
    other = found.base - group | next(mines for mines in patterns if mines != found.base & group)
    bound = "at least " if layouts.unlisted else ""
    rows = len(layouts.rows)
    detail = (
        f"{bound}{_large(layouts.count)} layouts for {counted(rows, 'row')} of the relation; "
        f"{row_text(layouts.gadget, row)} has {bound}{_large(found.count)}. "
        f"The ports do not decide {counted(len(loose), 'cell')}: {layouts.gadget.places(loose)}"
    )
    if idle:
        detail += f"; {'all' if len(idle) == len(loose) else len(idle)} of them touch no number"
    return layouts.fault("parsimony", detail, loose, [found.base, other])


def _large(count: int) -> str:
    return f"{count:,}" if count < 10**30 else f"2^{count.bit_length() - 1} or more"


def check_mine_count(layouts: Layouts, balanced: bool) -> tuple[GadgetCheck, tuple[int, ...] | None]:
    """Whether the count is constant, or else a whole affine function of the ports; and that function."""
    gadget, ends = layouts.gadget, layouts.embedding.period_ends
    own = gadget.flags.union(gadget.covered, ends)

    def fault(detail: str, shown: Sequence[Layout]) -> GadgetCheck:
        cells = (frozenset.union(*shown) - frozenset.intersection(*shown)).intersection(gadget.covered)
        notes = [f"{len(one & own)} mines" for one in shown]
        return layouts.fault("mine count", detail, cells, shown, notes)

    counts = {}
    for row, found in layouts.rows.items():
        counts[row], most = (len(one & own) for one in found.extremes())
        if counts[row] < most:
            detail = f"neither constant nor affine: {counts[row]} to {most} with {row_text(gadget, row)}"
            return fault(detail, found.extremes()), None
    formula, deciding = whole_fit(counts)
    if formula is None:
        rows = _unfit_rows({row: counts[row] for row in deciding})
        listed = ", ".join(f"{counts[row]} with {row_text(gadget, row)}" for row in rows)
        shown = [layouts.rows[row].base for row in rows]
        return fault(f"neither constant nor affine with whole weights: {listed}", shown), None
    # The formula is for the picture alone, unless the cells beyond it change the weights.
    added = {len(found.base.intersection(ends)) for found in layouts.rows.values()}
    note = f", with {counted(len(ends), 'cell')} beyond the picture, to cut the wires after whole periods"
    if len(added) == 1:
        formula, note = (formula[0] - added.pop(), *formula[1:]), ""
    shape = "affine" if any(formula[1:]) else "constant"
    detail = f"{shape}: {formula_text(formula, gadget.port_names)}{note}"
    if balanced and shape == "affine":
        ordered = [layouts.rows[row].base for row in sorted(counts, key=counts.__getitem__)]
        return fault(f"not constant, but {detail}", [ordered[0], ordered[-1]]), formula
    return GadgetCheck("mine count", True, detail), formula


def _unfit_rows(counts: dict[Row, int]) -> list[Row]:
    """A minimal part of some rows whose counts no formula fits."""
    for row in list(counts):
        rest = {other: count for other, count in counts.items() if other != row}
        if whole_fit(rest)[0] is None:
            counts = rest
    return list(counts)


def check_self_evidence(layouts: Layouts) -> GadgetCheck:
    """Whether the clues prove the flags, with every flag and wire unknown."""
    gadget = layouts.gadget
    flags = layouts.embedding.flags
    name = "self-evidence"
    if not flags:
        return GadgetCheck(name, True, "there are no flags")
    with layouts.embedding.solver(layouts.all_clues, assuming="nothing") as solver:
        doubtful = in_reading_order(solver.varying(frozenset(flags), flags))
        if not doubtful:
            return GadgetCheck(
                name, True, f"every flag follows from the numbers ({len(gadget.flags)} in all)"
            )
        layout = solver.layout([solver.literal(doubtful[0], False)])
    assert layout is not None
    detail = f"the numbers do not prove the flag{'s' * (len(doubtful) > 1)} at {gadget.places(doubtful)}"
    note = f"no mine at {gadget.places(set(flags) - layout)}"
    return layouts.fault(name, detail, doubtful, [layout], [note])


def check_silence(layouts: Layouts) -> GadgetCheck:
    """Whether each covered cell has one set of clues in all layouts where it is safe, but for a peek's."""
    embedding, gadget = layouts.embedding, layouts.gadget
    covered = [*embedding.covered, *embedding.stubs]
    judged = [cell for cell in covered if not embedding.sees_unknown(cell)]
    silent = (cell for cell in judged if cell not in gadget.peeks)
    if leaks := [cell for cell in silent if len(layouts.shown_by(cell)) > 1]:
        return _leak_fault(layouts, leaks)
    unjudged = ", not counting those on the open rim" if len(judged) < len(covered) else ""
    detail = f"no covered cell can show two numbers{unjudged}"
    if gadget.peeks:
        guard, secret, *_ = gadget.port_names
        places = " and ".join(map(gadget.place, gadget.peeks))
        detail = f"only {places} tell{unjudged}: they show {secret} to one who knows {guard}"
    return peek_fault(layouts) or GadgetCheck("silence", True, detail)


def _leak_fault(layouts: Layouts, leaks: list[Cell]) -> GadgetCheck:
    gadget, (first, *others) = layouts.gadget, leaks
    found = layouts.shown_by(first)
    place = gadget.place(first)
    sets = sorted(found, key=sorted)
    texts = ["/".join(map(gadget.rule.clue_text, sorted(codes))) for codes in sets]
    detail = f"{place} can show {' or '.join(texts)}"
    if others:
        detail += f"; also leaking: {gadget.places(others)}"
    notes = [f"{place} shows {text}" for text in texts[:2]]
    return layouts.fault("silence", detail, leaks, map(found.__getitem__, sets[:2]), notes)


def peek_fault(layouts: Layouts) -> GadgetCheck | None:
    """Each peek cell must be safe for just one value of the guard, and then show the second port."""
    gadget = layouts.gadget
    rule = layouts.gadget.rule
    fault = partial(layouts.fault, "silence")
    for value, cell in enumerate(gadget.peeks):
        guard, secret, *_ = gadget.ports
        name = f"the peek cell {gadget.place(cell)}"
        if layouts.embedding.sees_unknown(cell):
            return fault(f"{name} is on the open rim, so its number is unknown", [cell])
        if (layout := layouts.disagreement(guard.cell, cell, bool(value))) is not None:
            return fault(f"{name} is not safe exactly when {guard.name} is {value}", [cell], [layout])
        shown: tuple[dict[frozenset[int], Layout], ...] = {}, {}
        for row, found in layouts.rows.items():
            shown[row[1]].update(found.outcomes(rule.sees(cell), partial(rule.shows, cell), safe=cell))
        if len(shown[0]) != 1 or len(shown[1]) != 1 or frozenset.intersection(*shown[0], *shown[1]):
            detail = f"{name} does not show one number for {secret.name}=0 and another for {secret.name}=1"
            return fault(detail, [cell], [*shown[0].values(), *shown[1].values()])
    return None
