"""Silence: what the covered cells would show. A peek's two cells must tell, and no others may."""

from functools import partial

from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import Counterexample, GadgetCheck, Layout
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Rule

_NAME = "silence"


def check_silence(layouts: Layouts) -> GadgetCheck:
    """Whether each covered cell has one set of clues in all layouts where it is safe, but for a peek's."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    covered = [*embedding.covered, *embedding.stubs]
    judged = [cell for cell in covered if not embedding.sees_unknown(cell)]
    leaks = [cell for cell in judged if cell not in gadget.peeks and len(layouts.shown_by(cell)) > 1]
    if fault := _leak_fault(layouts, leaks) if leaks else peek_fault(layouts):
        return fault
    unjudged = ", not counting those on the open rim" if len(judged) < len(covered) else ""
    if not gadget.peeks:
        return GadgetCheck(_NAME, True, f"no covered cell can show two numbers{unjudged}")
    guard, secret = (port.name for port in gadget.ports[:2])
    places = " and ".join(map(embedding.place, gadget.peeks))
    return GadgetCheck(
        _NAME, True, f"only {places} tell{unjudged}: they show {secret} to one who knows {guard}"
    )


def _clues_text(rule: Rule, codes: frozenset[int]) -> str:
    return "/".join(map(rule.clue_text, sorted(codes)))


def _leak_fault(layouts: Layouts, leaks: list[Cell]) -> GadgetCheck:
    embedding, (first, *others) = layouts.embedding, leaks
    found, place = layouts.shown_by(first), embedding.place(first)
    shown = [(_clues_text(embedding.rule, codes), found[codes]) for codes in sorted(found, key=sorted)]
    detail = f"{place} can show {' or '.join(clues for clues, _ in shown)}"
    if others:
        detail += f"; also leaking: {embedding.places(others)}"
    examples = tuple(layout for _, layout in shown[:2])
    captions = tuple(f"{layouts.caption(layout)}: {place} shows {clues}" for clues, layout in shown[:2])
    return GadgetCheck(_NAME, False, detail, Counterexample(embedding.drawn(leaks), examples, captions))


def peek_fault(layouts: Layouts) -> GadgetCheck | None:
    """Each peek cell must be safe for just one value of the guard, and then show the second port."""
    faults = (
        _telling_fault(layouts, cell, value) for value, cell in enumerate(layouts.embedding.gadget.peeks)
    )
    return next(filter(None, faults), None)


def _telling_fault(layouts: Layouts, cell: Cell, value: int) -> GadgetCheck | None:
    embedding, rule = layouts.embedding, layouts.embedding.rule
    (guard, secret), name = embedding.gadget.ports[:2], f"the peek cell {embedding.place(cell)}"
    if embedding.sees_unknown(cell):
        return layouts.fault(_NAME, f"{name} is on the open rim, so its number is unknown", [cell])
    if (layout := layouts.disagreement(guard.cell, cell, bool(value))) is not None:
        return layouts.fault(
            _NAME, f"{name} is not safe exactly when {guard.name} is {value}", [cell], [layout]
        )
    shown: tuple[dict[frozenset[int], Layout], ...] = {}, {}
    for row, found in layouts.rows.items():
        shown[row[1]].update(found.outcomes(rule.sees(cell), partial(rule.shows, cell), safe=cell))
    if len(shown[0]) != 1 or len(shown[1]) != 1 or frozenset.intersection(*shown[0], *shown[1]):
        detail = f"{name} does not show one number for {secret.name}=0 and another for {secret.name}=1"
        return layouts.fault(_NAME, detail, [cell], [*shown[0].values(), *shown[1].values()])
    return None
