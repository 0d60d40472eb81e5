"""A way in which a tile breaks a hypothesis of the composition lemma."""

from typing import NamedTuple

from minesmith.gadgets.check.embedding import in_reading_order
from minesmith.gadgets.check.report import Counterexample, GadgetCheck
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import MinesmithError

# The hypothesis that every theorem needs: the tile fits the others, and forces its relation.
SOUND = "sound"


class Flaw(NamedTuple):
    """`lacks` is `SOUND` or a property of boards. Cells count from the top left of the tile's picture."""

    tile: str
    lacks: str
    cell: Cell
    detail: str
    # The mines of each layout that shows it.
    layouts: tuple[tuple[Cell, ...], ...] = ()

    def __str__(self) -> str:
        return f"tile {self.tile}, cell {self.cell[0]},{self.cell[1]}: {self.detail}"


def flaw_of(name: str, lacks: str, check: GadgetCheck, bounds: Rectangle) -> Flaw:
    """A failed check of a gadget, with its cells counted from the corner of a picture."""
    cells, layouts, _ = check.counterexample or Counterexample(())
    inside = (in_reading_order(cell for cell in layout if bounds.holds(*cell)) for layout in layouts)
    mines = tuple(tuple(map(bounds.local, layout)) for layout in inside)
    return Flaw(
        name, lacks, bounds.local(cells[0]) if cells else (0, 0), f"{check.name}: {check.detail}", mines
    )


class UnsoundTile(MinesmithError):
    """A tile that no theorem can use."""

    def __init__(self, flaw: Flaw, file: str | None = None) -> None:
        super().__init__(str(flaw), file)
        self.args = flaw, file
        self.flaw = flaw
