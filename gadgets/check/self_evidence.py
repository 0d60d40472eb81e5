"""The properties that draw on the open field around a gadget: self-evidence and unfolding."""

from minesmith.gadgets.check.embedding import in_reading_order
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.open_field import OpenField
from minesmith.gadgets.check.report import Counterexample, GadgetCheck


def check_self_evidence(layouts: Layouts) -> GadgetCheck:
    """Whether the clues prove the flags, with every flag and wire unknown."""
    embedding, name = layouts.embedding, "self-evidence"
    flags = embedding.flags
    if not flags:
        return GadgetCheck(name, True, "there are no flags")
    with embedding.solver(layouts.deadline, layouts.all_clues, assuming="nothing") as solver:
        doubtful = in_reading_order(solver.varying(frozenset(flags), flags))
        if not doubtful:
            drawn = len(embedding.gadget.flags)
            return GadgetCheck(name, True, f"every flag follows from the numbers ({drawn} in all)")
        layout = solver.layout([solver.literal(doubtful[0], False)])
    assert layout is not None
    caption = f"{layouts.caption(layout)}: no mine at {embedding.places(set(flags) - layout)}"
    detail = f"the numbers do not prove the flag{'s' * (len(doubtful) > 1)} at {embedding.places(doubtful)}"
    return GadgetCheck(name, False, detail, Counterexample(embedding.drawn(doubtful), (layout,), (caption,)))


def check_unfolding(embedding: OpenField, layouts: Layouts) -> GadgetCheck:
    """Whether a player who has opened the field all around can open the picture by local reasoning."""
    import numpy as np

    from minesmith.grids.board import Board, cells_of
    from minesmith.grids.rule import COVERED, FLAG
    from minesmith.solver.unfold.unfold import unfold

    gadget, name = embedding.gadget, "unfolding"
    if not gadget.is_plain:
        return GadgetCheck(name, None, "not decided: only plain boards are opened from one click")
    if gadget.has_open_rim:
        return GadgetCheck(name, None, "not decided: what lies outside an open rim is unknown")
    opened = embedding.field.grown_by_steps(gadget.grid, -1)
    whole = embedding.field.aligned(gadget.grid)
    # The player may also come to open a covered cell that is always safe.
    safe = [cell for cell in embedding.covered if layouts.never_a_mine(cell)]
    beside = embedding.outside([*embedding.covered, *gadget.flags, *embedding.beyond])
    values = dict.fromkeys([*beside, *embedding.covered, *embedding.beyond], COVERED)
    values |= {**layouts.steady_clues([*beside, *safe]), **embedding.numbers}
    values |= dict.fromkeys(embedding.given, FLAG)
    cells = np.full((whole.height, whole.width), COVERED, np.uint8)
    given = np.ones(cells.shape, np.bool_)
    for row in opened.rows():
        for cell in row:
            x, y = whole.local(cell)
            cells[y, x], given[y, x] = values.get(cell, 0), cell not in gadget.picture
    unfolding = unfold(Board(gadget.grid, cells, None), given)
    unsettled = ((x + whole.x, y + whole.y) for x, y in cells_of(unfolding.stuck))
    stuck = tuple(cell for cell in unsettled if cell not in gadget.covered)
    if stuck:
        detail = f"local reasoning from outside never reaches {embedding.places(stuck)}"
        return GadgetCheck(name, False, detail, Counterexample(stuck))
    return GadgetCheck(name, True, "local reasoning from outside reaches every number and flag")
