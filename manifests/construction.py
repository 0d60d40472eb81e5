"""A board together with its claim."""

from dataclasses import dataclass, field, replace

from minesmith.grids.board import Board
from minesmith.grids.rule import COVERED, Mask
from minesmith.manifests.manifest import Manifest
from minesmith.support.notebook import Pictured


@dataclass(frozen=True)
class Construction(Pictured):
    """A board and its manifest, as `reduce` and `load` return them.

    A solvable board also has the `hidden_layout` that it is played against.
    """

    board: Board
    manifest: Manifest
    hidden_layout: Mask | None = field(default=None, repr=False, compare=False)

    def unsettled(self) -> "Construction":
        """The board as its parts describe it: with an inference board's settled cells covered again."""
        if not self.manifest.settled:
            return self
        cells = self.board.cells.copy()
        xs, ys = zip(*self.manifest.settled, strict=True)
        cells[ys, xs] = COVERED
        return replace(self, board=replace(self.board, cells=cells))
