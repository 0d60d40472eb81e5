"""The BOARD argument of every command that needs no manifest."""

import contextlib
import os
from dataclasses import asdict
from typing import Any

import minesmith
from minesmith.commands.declaring import Flag, Outcome, Section
from minesmith.commands.flags import RULES, grid_flag
from minesmith.grids.board import Board, layout_fault
from minesmith.grids.board_file import BoardOptions, read_board_with
from minesmith.grids.layout_file import layout_path, read_layout
from minesmith.grids.rule import Mask
from minesmith.grids.symbols import DOT_MEANINGS, STAR_MEANINGS
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest_file import ManifestDocument, carried, manifest_beside, manifest_path
from minesmith.support.errors import InputError, LimitError
from minesmith.support.inputs import note_input
from minesmith.support.progress import warn
from minesmith.support.reading import display_name


class BoardFile:
    """A board's path and the way that it was typed. The files beside it are inputs too, even if unread."""

    def __init__(self, path: str, **typed: Any) -> None:
        self.path, self.typed = path, BoardOptions(**typed)
        self._manifest: ManifestDocument | None = None

    def read(self) -> Board:
        known = None
        if self.path != "-":
            note_input(manifest_path(self.path))
            note_input(layout_path(self.path))
            # A damaged manifest must not keep a board from being read.
            with contextlib.suppress(InputError):
                self._manifest = manifest_beside(self.path)
                known = carried(self._manifest)
        return read_board_with(self.path, self.typed, known)

    def layout(self, board: Board, named: str | None) -> Mask:
        """The layout that is named, or else the one beside the board. It must fit the board."""
        source = named or layout_path(self.path)
        if not named and not os.path.exists(source):
            raise InputError("no layout file lies beside it: name one with --layout", display_name(self.path))
        layout = read_layout(source)
        if fault := layout_fault(board, layout):
            raise InputError(f"the layout does not fit the board: {fault}", display_name(source))
        return layout

    def construction(self, board: Board, otherwise: str) -> Construction | None:
        """The board with any manifest beside it. A bad one gets a warning that ends in `otherwise`."""
        if self._manifest is None:
            return None
        # Most boards have no manifest, and need not wait for the verifier to load.
        from minesmith.verifier.belonging import check_belongs

        try:
            construction = Construction(board, self._manifest.manifest(board))
            check_belongs(construction, self.path)
        except InputError as error:
            warn(f"{error.cause}; {otherwise}", error.file, error.line)
            return None
        return construction


def no_layout(board: Board, data: dict[str, Any], limits: dict[str, Any]) -> Outcome:
    """The outcome for a position that is known to be impossible, with the cause."""
    from minesmith.solver.clash import Clash

    try:
        clash = minesmith.find_clash(board, **limits) or Clash((), False, "none fits the first click")
    except LimitError:
        clash = Clash((), False, "the limits were reached before the cause was found")
    return Outcome(data | {"clash": asdict(clash)}, f"no layout: {clash.reason}", 1)


DOT = Flag("--dot", "what . means", choices=DOT_MEANINGS)
TYPING = [
    grid_flag(),
    RULES,
    Flag("--mines N", "the mine total, flags included", type=int),
    DOT,
    Flag("--star", "what * means", choices=STAR_MEANINGS),
]
_PATH = Flag("BOARD", "a board file, or - for standard input", dest="path")
BOARD = Section("the board, and how it was typed", [_PATH, *TYPING], "file", BoardFile)
LAYOUT = Flag("--layout FILE", "where the mines are (default: the one beside BOARD)")
