"""Silence: what the covered cells would show. A peek's two cells must tell, and no others may."""

from collections.abc import Iterator

from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import Counterexample, GadgetCheck, Layout
from minesmith.gadgets.wires import place_in
from minesmith.grids.tiling import Cell

_NAME = "silence"


def check_silence(layouts: Layouts) -> GadgetCheck:
    scene, gadget = layouts.scene, layouts.scene.gadget
    judged = [cell for cell in scene.covered if not (scene.open_rim and scene.outside([cell]))]

    def shown(cell: Cell) -> dict[int, Layout]:
        return layouts.sums(scene.grid.neighbours(cell), safe=cell)

    leaks = tuple(cell for cell in judged if cell not in gadget.peeks and len(shown(cell)) > 1)
    if leaks:
        numbers = dict(sorted(shown(leaks[0]).items()))
        place, pair = place_in(scene.frame, leaks[0]), {n: numbers[n] for n in [*numbers][:2]}
        detail = f"{place} can show {' or '.join(map(str, numbers))}"
        detail += f"; also leaking: {scene.places(leaks[1:])}" * (len(leaks) > 1)
        captions = tuple(f"{layouts.caption(layout)}: {place} shows {n}" for n, layout in pair.items())
        return GadgetCheck(_NAME, False, detail, Counterexample(leaks, tuple(pair.values()), captions))
    if gadget.peeks:
        for detail, cell, examples in _peek_faults(layouts):
            captions = tuple(map(layouts.caption, examples))
            return GadgetCheck(_NAME, False, detail, Counterexample((cell,), examples, captions))
        guard, secret = (port.name for port in gadget.ports[:2])
        places = " and ".join(place_in(scene.frame, cell) for cell in gadget.peeks)
        return GadgetCheck(_NAME, True, f"only {places} tell: they show {secret} to one who knows {guard}")
    unjudged = ", not counting those on the open rim" * (len(judged) < len(scene.covered))
    return GadgetCheck(_NAME, True, f"no covered cell can show two numbers{unjudged}")


def _peek_faults(layouts: Layouts) -> Iterator[tuple[str, Cell, tuple[Layout, ...]]]:
    scene, gadget = layouts.scene, layouts.scene.gadget
    guard, secret = gadget.ports[:2]
    for value, cell in enumerate(gadget.peeks):
        name = f"the peek cell {place_in(scene.frame, cell)}"
        if (layout := layouts.disagreement(guard.cell, cell, bool(value))) is not None:
            yield f"{name} is not safe exactly when {guard.name} is {value}", cell, (layout,)
        shown: tuple[dict[int, Layout], dict[int, Layout]] = {}, {}
        for row, found in layouts.rows.items():
            shown[row[1]].update(found.sums(scene.grid.neighbours(cell), safe=cell))
        if len(shown[0]) != 1 or len(shown[1]) != 1 or shown[0].keys() == shown[1].keys():
            detail = f"{name} does not show one number for {secret.name}=0 and another for {secret.name}=1"
            yield detail, cell, (*shown[0].values(), *shown[1].values())
