"""A board and its manifest, as two files side by side."""

import os
from pathlib import Path

from minesmith.grids.board import Board
from minesmith.grids.board_file import board_bytes, read_unchecked_board
from minesmith.grids.layout_file import layout_bytes, layout_path, read_layout
from minesmith.grids.tiling import Grid
from minesmith.manifests.construction import Construction
from minesmith.manifests.from_json import ManifestDocument
from minesmith.manifests.manifest import Manifest
from minesmith.manifests.to_json import manifest_text
from minesmith.support.errors import InputError
from minesmith.support.limits import MAX_CELLS, MAX_FILE_BYTES, check_limit
from minesmith.support.reading import PathLike, display_name, read_text
from minesmith.support.writing import write_files

_SUFFIX = ".manifest.json"


def manifest_path(board_path: PathLike) -> Path:
    """Where a board's manifest stands.

    >>> manifest_path("adder.v2.mine.gz").name
    'adder.v2.manifest.json'
    """
    name = os.fspath(board_path)
    if name == "-":
        raise InputError("a board with a manifest needs a file name, since the manifest stands beside it")
    for suffix in (".gz", ".mine"):
        if name.lower().endswith(suffix):
            name = name[: -len(suffix)]
    return Path(name + _SUFFIX)


def save(construction: Construction, path: PathLike) -> None:
    """Write the board to `path`, and beside it its manifest and any hidden layout: all of them, or none."""
    _refuse_manifest_name(path)
    files: dict[PathLike, str | bytes] = {
        path: board_bytes(construction.board),
        manifest_path(path): manifest_text(construction),
    }
    _refuse_unreadable(construction.board, files)
    if construction.hidden_layout is not None:
        if os.path.abspath(layout_path(path)) == os.path.abspath(path):
            raise InputError("this is a layout's name: give the board's", display_name(path))
        files[layout_path(path)] = layout_bytes(construction.hidden_layout)
    write_files(files)


def load(path: PathLike) -> Construction:
    """The board at `path`, with the manifest beside it, and a solvable board's layout if that is there.

    Only their grids and sizes are compared. The verifier's `belonging` compares the rest.
    """
    _refuse_manifest_name(path)
    document = manifest_beside(path)
    board = read_unchecked_board(path, document and document.carried_grid)
    if document is None:
        cause = f"no such file: it is the manifest that {display_name(path)} needs"
        raise InputError(cause, str(manifest_path(path)))
    manifest = document.manifest(board)
    has_layout = manifest.kind == "solvable" and os.path.exists(layout_path(path))
    return Construction(board, manifest, read_layout(layout_path(path)) if has_layout else None)


def manifest_beside(board_path: PathLike) -> ManifestDocument | None:
    """The manifest's file beside a board, if there is one."""
    beside = manifest_path(board_path)
    return ManifestDocument(read_text(beside), str(beside)) if os.path.isfile(beside) else None


def carried_grid(board_path: PathLike) -> Grid | None:
    """The user's grid in the manifest beside a board, if there is such a manifest and it has one."""
    document = manifest_beside(board_path)
    return document and document.carried_grid


def read_manifest(path: Path, board: Board) -> Manifest:
    return ManifestDocument(read_text(path), str(path)).manifest(board)


def _refuse_unreadable(board: Board, files: dict[PathLike, str | bytes]) -> None:
    """Hold what is written to the limits of what is read."""
    for path, content in files.items():
        check_limit(board.cells.size, MAX_CELLS, "cells", display_name(path))
        check_limit(len(content), MAX_FILE_BYTES, "bytes", display_name(path))


def _refuse_manifest_name(path: PathLike) -> None:
    if os.fspath(path).lower().endswith(_SUFFIX):
        raise InputError("this is a manifest's name: give the board's", display_name(path))
