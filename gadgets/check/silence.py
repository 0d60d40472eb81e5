"""Silence: what the covered cells would show. A peek's two cells must tell, and no others may."""

from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import Counterexample, GadgetCheck, Layout
from minesmith.grids.tiling import Cell

_NAME = "silence"


def check_silence(layouts: Layouts) -> GadgetCheck:
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    covered = [
        *embedding.covered,
        *(cell for cell, (_, value) in embedding.stubs.items() if value is not None),
    ]
    judged = [cell for cell in covered if not embedding.sees_unknown(cell)]
    leaks = [cell for cell in judged if cell not in gadget.peeks and len(layouts.shown_by(cell)) > 1]
    if leaks:
        return _leak_fault(layouts, leaks)
    for value, cell in enumerate(gadget.peeks):
        if fault := _peek_fault(layouts, cell, value):
            return fault
    unjudged = ", not counting those on the open rim" if len(judged) < len(covered) else ""
    if not gadget.peeks:
        return GadgetCheck(_NAME, True, f"no covered cell can show two numbers{unjudged}")
    guard, secret = (port.name for port in gadget.ports[:2])
    places = " and ".join(map(gadget.place, gadget.peeks))
    return GadgetCheck(
        _NAME, True, f"only {places} tell{unjudged}: they show {secret} to one who knows {guard}"
    )


def _leak_fault(layouts: Layouts, leaks: list[Cell]) -> GadgetCheck:
    embedding, (first, *others) = layouts.embedding, leaks
    shown, place = sorted(layouts.shown_by(first).items()), embedding.gadget.place(first)
    detail = f"{place} can show {' or '.join(str(number) for number, _ in shown)}"
    if others:
        detail += f"; also leaking: {embedding.places(others)}"
    examples = tuple(layout for _, layout in shown[:2])
    captions = tuple(f"{layouts.caption(layout)}: {place} shows {number}" for number, layout in shown[:2])
    return GadgetCheck(_NAME, False, detail, Counterexample(embedding.drawn(leaks), examples, captions))


def _peek_fault(layouts: Layouts, cell: Cell, value: int) -> GadgetCheck | None:
    """A peek cell must be safe just when the guard has this value, and then show the second port."""
    embedding, gadget = layouts.embedding, layouts.embedding.gadget
    (guard, secret), name = gadget.ports[:2], f"the peek cell {gadget.place(cell)}"
    if embedding.sees_unknown(cell):
        return layouts.fault(_NAME, f"{name} is on the open rim, so its number is unknown", [cell])
    if (layout := layouts.disagreement(guard.cell, cell, bool(value))) is not None:
        return layouts.fault(
            _NAME, f"{name} is not safe exactly when {guard.name} is {value}", [cell], [layout]
        )
    shown: tuple[dict[int, Layout], dict[int, Layout]] = {}, {}
    for row, found in layouts.rows.items():
        shown[row[1]].update(found.sums(gadget.grid.neighbours(cell), safe=cell))
    if len(shown[0]) != 1 or len(shown[1]) != 1 or shown[0].keys() == shown[1].keys():
        detail = f"{name} does not show one number for {secret.name}=0 and another for {secret.name}=1"
        return layouts.fault(_NAME, detail, [cell], [*shown[0].values(), *shown[1].values()])
    return None
