"""A board together with its claim."""

from dataclasses import dataclass

from minesmith.grids.board import Board
from minesmith.manifests.manifest import Manifest
from minesmith.support.notebook import Pictured


@dataclass(frozen=True)
class Construction(Pictured):
    board: Board
    manifest: Manifest
