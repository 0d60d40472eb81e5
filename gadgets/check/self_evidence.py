"""The properties that draw on the open field around a gadget: self-evidence and unfolding."""

from collections.abc import Iterable

from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.report import Counterexample, GadgetCheck
from minesmith.gadgets.check.surroundings import MARGIN, Constraints, in_reading_order
from minesmith.grids.tiling import Cell


def _field_numbers(layouts: Layouts, cells: Iterable[Cell]) -> dict[Cell, int]:
    """The numbers that safe cells would show, where they are the same in every layout."""
    scene = layouts.scene
    if scene.open_rim or not layouts.complete:
        return {}
    shown = {cell: layouts.sums(scene.grid.neighbours(cell)) for cell in cells}
    return {cell: min(numbers) for cell, numbers in shown.items() if len(numbers) == 1}


def check_self_evidence(layouts: Layouts, deadline: float) -> GadgetCheck:
    scene, name = layouts.scene, "self-evidence"
    flags = in_reading_order(scene.gadget.flags)
    if not flags:
        return GadgetCheck(name, True, "there are no flags")
    numbers = _field_numbers(layouts, in_reading_order(scene.outside(flags))) | scene.numbers
    with Constraints(scene, numbers, deadline, trust_flags=False) as constraints:
        doubtful = in_reading_order(constraints.varying(frozenset(flags), flags))
        if not doubtful:
            return GadgetCheck(name, True, f"every flag follows from the numbers ({len(flags)} in all)")
        layout = constraints.layout([-constraints.variable[doubtful[0]]])
    assert layout is not None
    caption = f"{layouts.caption(layout)}: no mine at {scene.places(set(flags) - layout)}"
    detail = f"the numbers do not prove the flag{'s' * (len(doubtful) > 1)} at {scene.places(doubtful)}"
    return GadgetCheck(name, False, detail, Counterexample(doubtful, (layout,), (caption,)))


def check_unfolding(layouts: Layouts) -> GadgetCheck:
    """Whether a player who has opened the field all around can open the picture by local reasoning."""
    import numpy as np

    from minesmith.grids.board import COVERED, FLAG, Board, cells_of
    from minesmith.solver.unfold.unfold import unfold

    scene, name = layouts.scene, "unfolding"
    if scene.open_rim:
        return GadgetCheck(name, None, "not decided: what lies outside an open rim is unknown")
    known = scene.frame.grown_by_steps(scene.grid, MARGIN - 1)
    whole = scene.frame.grown_by_steps(scene.grid, MARGIN)
    # An even corner keeps every cell's neighbours as they are.
    left, top = whole.x & ~1, whole.y & ~1
    cells = np.full((whole.bottom - top, whole.right - left), COVERED, np.uint8)
    cells[known.y - top : known.bottom - top, known.x - left : known.right - left] = 0
    near = scene.outside([*scene.covered, *scene.gadget.flags, *scene.onward])
    # The player may also come to open a covered cell that is always safe.
    safe = [cell for cell in scene.covered if 1 not in layouts.sums([cell])]
    values = dict.fromkeys([*near, *scene.covered], COVERED) | _field_numbers(layouts, [*near, *safe])
    values |= scene.numbers
    values |= {cell: FLAG if value is None else COVERED for cell, (_, value) in scene.onward.items()}
    given = np.ones(cells.shape, np.bool_)
    for (x, y), value in (values | dict.fromkeys(scene.gadget.flags, FLAG)).items():
        if known.holds(x, y):
            cells[y - top, x - left] = value
            given[y - top, x - left] = (x, y) not in scene.picture
    unfolding = unfold(Board(scene.grid, cells, None), given)
    unsettled = ((x + left, y + top) for x, y in cells_of(unfolding.stuck))
    stuck = tuple(cell for cell in unsettled if cell not in scene.gadget.covered)
    if stuck:
        detail = f"local reasoning from outside never reaches {scene.places(stuck)}"
        return GadgetCheck(name, False, detail, Counterexample(stuck))
    return GadgetCheck(name, True, "local reasoning from outside reaches every number and flag")
