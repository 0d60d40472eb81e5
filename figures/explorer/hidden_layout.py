"""The layout file beside a game, which its page hides and plays."""

import os

from minesmith.figures.subjects import Subject
from minesmith.grids.board import Board, layout_fault
from minesmith.grids.layout_file import layout_path, read_layout
from minesmith.grids.rule import Mask
from minesmith.manifests.construction import Construction
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike


def layout_beside(path: PathLike, subject: Subject) -> Mask | None:
    """The layout that was dealt with the board read from `path`, if there is one.

    Of the constructions only `solvable` is dealt one. The others' games are meant to be random.
    """
    if isinstance(subject, Construction) and subject.manifest.kind == "solvable":
        subject = subject.board
    if not isinstance(subject, Board) or not os.path.isfile(path) or not layout_path(path).is_file():
        return None
    layout = read_layout(layout_path(path))
    if fault := layout_fault(subject, layout):
        warn(
            f"the page deals its own mines, since these do not fit the board: {fault}", str(layout_path(path))
        )
        return None
    return layout
