"""A board together with its claim."""

from dataclasses import dataclass

from minesmith.grids.board import Board
from minesmith.manifests.manifest import Manifest
from minesmith.support.notebook import Pictured


@dataclass(frozen=True)
class Construction(Pictured):
    """A board and its manifest, as `reduce` and `load` return them."""

    board: Board
    manifest: Manifest
