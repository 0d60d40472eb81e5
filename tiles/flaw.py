"""A way in which a tile breaks a hypothesis of the composition lemma."""

from typing import NamedTuple

from minesmith.grids.tiling import Cell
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


class UnsoundTile(MinesmithError):
    """A tile that no theorem can use."""

    def __init__(self, flaw: Flaw, file: str | None = None) -> None:
        super().__init__(str(flaw), file)
        self.args = flaw, file
        self.flaw = flaw
