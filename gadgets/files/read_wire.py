"""The wire that a picture shows twice over where it leaves, on any grid and under any rule."""

from collections.abc import Iterable

from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.motions import keeps, minus, plus
from minesmith.gadgets.standard import WEST, leaving_picture
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell

# How many cells of a letter, from the edge inwards, are tried as the twin of the outermost.
_MOST_TWINS = 24


def shown_wire(gadget: Gadget, letter: str, side: int) -> Wire | None:
    """The last period in the picture of a wire with this letter, if the one before it is the same.

    Its unprimed cells have level 1. Like all that a picture leaves unsaid, it is a guess for the checker.
    """
    axis, sign = side % 2, 1 if side < WEST else -1
    lettered = [cell for cell, label in gadget.covered.items() if letter and label.letter == letter]
    lettered.sort(key=lambda cell: (-sign * cell[axis], cell))
    for twin in lettered[1 : 1 + _MOST_TWINS]:
        step = minus(lettered[0], twin)
        is_straight = step[axis] and (axis or not step[1])
        may_repeat = is_straight and keeps(gadget.rule, gadget.background, step)
        if may_repeat and (wire := _last_period(gadget, lettered[0], step)):
            return wire
    return None


def _last_period(gadget: Gadget, tip: Cell, step: Cell) -> Wire | None:
    """The wire round `tip` whose next period leaves the picture, if its cells and clues are copies."""

    def word(cell: Cell) -> Label | int | None:
        return gadget.covered.get(cell, gadget.numbers.get(cell))

    def last_near(cells: Iterable[Cell]) -> set[Cell]:
        nearby = {near for cell in cells for near in (cell, *gadget.rule.near(cell))}
        return {cell for cell in nearby & gadget.picture if not gadget.bounds.holds(*plus(cell, step))}

    def is_background(cell: Cell) -> bool:
        return cell in (gadget.flags if cell in gadget.background else gadget.numbers)

    period, found = set[Cell](), last_near([tip]) & {tip}
    while found != period:
        period, found = found, {cell for cell in last_near(last_near(found)) if not is_background(cell)}
    labels = {cell: gadget.covered[cell] for cell in period.intersection(gadget.covered)}
    twins = {cell: minus(cell, step) for cell in last_near(period)}
    if len({label.letter for label in labels.values()}) != 1 or any(
        twin not in gadget.picture or word(twin) != word(cell) for cell, twin in twins.items()
    ):
        return None
    levels = {cell: int(not label.primed) for cell, label in labels.items()}
    cells: dict[Cell, int | None] = {**levels, **dict.fromkeys(period & gadget.flags)}
    return Wire(step, dict(sorted(cells.items())), frozenset(period.difference(cells)))


def port_on_shown_wire(gadget: Gadget, name: str, cell: Cell, side: int) -> Port | None:
    """The port at a cell, if the picture shows a wire with that cell's letter leaving by a side."""
    letter, primed = gadget.covered[cell]
    if (wire := shown_wire(gadget, letter, side)) is None:
        return None
    return leaving_picture(gadget.grid, Port(name, cell, wire.negated(primed), side), gadget.bounds)
