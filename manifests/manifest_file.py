"""A board and its manifest, as two files side by side."""

import os
from pathlib import Path

from minesmith.grids.board_file import BoardOptions, board_bytes, read_board_with
from minesmith.grids.layout_file import layout_bytes, layout_path, read_layout
from minesmith.grids.rule import Rule
from minesmith.manifests.construction import Construction
from minesmith.manifests.json_text import ManifestDocument, manifest_text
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
    # What is written is held to the limits of what is read.
    check_limit(construction.board.cells.size, MAX_CELLS, "cells", display_name(path))
    for name, content in files.items():
        check_limit(len(content), MAX_FILE_BYTES, "bytes", display_name(name))
    if construction.hidden_layout is not None:
        if os.path.abspath(layout_path(path)) == os.path.abspath(path):
            raise InputError("this is a layout's name: give the board's", display_name(path))
        files[layout_path(path)] = layout_bytes(construction.hidden_layout)
    write_files(files, ["board", "manifest", "layout"])


def load(path: PathLike) -> Construction:
    """The board at `path`, with the manifest beside it, and a solvable board's layout if that is there.

    Only their grids and sizes are compared. The verifier's `belonging` compares the rest.
    """
    _refuse_manifest_name(path)
    document = manifest_beside(path)
    board = read_board_with(path, BoardOptions(), carried(document), checks_numbers=False)
    if document is None:
        cause = f"no such file: it is the manifest that {display_name(path)} needs"
        raise InputError(cause, str(manifest_path(path)))
    manifest = document.manifest(board)
    has_layout = manifest.kind == "solvable" and os.path.exists(layout_path(path))
    return Construction(board, manifest, read_layout(layout_path(path)) if has_layout else None)


def manifest_beside(board_path: PathLike) -> ManifestDocument | None:
    """The manifest's file beside a board, if there is one."""
    beside = manifest_path(board_path)
    return ManifestDocument(read_text(beside, "manifest"), str(beside)) if os.path.isfile(beside) else None


def carried(document: ManifestDocument | None) -> Rule | None:
    """The manifest's rule, if it or its grid is a user's, so that a board's header cannot give it alone."""
    return None if document is None else document.carried()


def _refuse_manifest_name(path: PathLike) -> None:
    if os.fspath(path).lower().endswith(_SUFFIX):
        raise InputError("this is a manifest's name: give the board's", display_name(path))
