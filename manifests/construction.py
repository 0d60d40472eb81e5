"""A board together with its claim."""

from dataclasses import dataclass

from minesmith.grids.board import Board
from minesmith.manifests.manifest import Manifest


@dataclass(frozen=True)
class Construction:
    board: Board
    manifest: Manifest
