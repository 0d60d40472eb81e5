"""What can be drawn, and how it is named on a command line."""

import contextlib
import os

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.circuits.readers.aiger import BINARY_MARK
from minesmith.circuits.source import parse_source, read_source
from minesmith.figures.board.view import Position
from minesmith.gadgets.files.gadget_file import parse_gadget
from minesmith.grids.board import Board, layout_fault
from minesmith.grids.board_file import BoardOptions, parse_board, read_board_with
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.grids.layout_file import MBF_SUFFIXES, layout_path, read_layout
from minesmith.grids.rule import Mask
from minesmith.grids.rules.named import rule_named
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest_file import load, manifest_path
from minesmith.placement.manual.assembly import Assembly
from minesmith.solver.games.generate import Game
from minesmith.support.errors import InputError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike, decode_text, display_name, read_bytes, suffix_of
from minesmith.tiles.named import gadget_named, shipped_gadget

Subject = Position | Assembly | Circuit | Formula
Drawable = Subject | Game | PathLike

_BOARD_SUFFIXES = (".mine", *MBF_SUFFIXES)
_PLAIN_SUFFIXES = ("", ".txt")
_AS_WRITTEN = BoardOptions()


def subject_of(given: object, typed: BoardOptions = _AS_WRITTEN) -> Subject:
    """What a caller means by a subject, a game or a name.

    A name is tried as a file, as a shipped gadget or tile (`and`, `hex:and`), and as an expression.
    """
    if isinstance(given, Game):
        return given.board
    if isinstance(given, Subject):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"cannot draw a {type(given).__name__}: give a board, a gadget or a circuit")
    name = os.fspath(given)
    if name == "-" or os.path.isfile(name):
        return _from_file(name, typed)
    if name.lower().rpartition(":")[0] in BUILT_IN_GRIDS:
        return gadget_named(name, rules=typed.rules)
    gadget = shipped_gadget(rule_named(typed.rules, typed.grid), name.lower())
    if gadget is not None:
        return gadget
    try:
        return read_source(given)
    except InputError as error:
        if error.cause.startswith("no such file") and not suffix_of(name):
            raise InputError("no such file, and no such gadget (see `minesmith gadget list`)", name) from None
        raise


def _from_file(name: str, typed: BoardOptions) -> Subject:
    """A board comes with its manifest if it has one, unless an option says how it was typed."""
    suffix, grid, rules = suffix_of(name), typed.grid, typed.rules
    if suffix in (".gadget", ".tile"):
        return gadget_named(name, grid=grid, rules=rules)
    as_saved = name != "-" and (typed.mines, typed.dot, typed.star) == (None, None, None)
    if as_saved and suffix in _BOARD_SUFFIXES + _PLAIN_SUFFIXES and manifest_path(name).exists():
        return load(name)
    if suffix in _BOARD_SUFFIXES:
        return read_board_with(name, typed)
    # Standard input can be read only once.
    data, shown = read_bytes(name), display_name(name)
    if suffix not in _PLAIN_SUFFIXES or BINARY_MARK.match(data):
        return parse_source(data, shown)
    text = decode_text(data, shown)
    if text.lstrip().lower().startswith("format:"):
        return parse_gadget(text, shown, grid=grid, rules=rules)
    try:
        return parse_board(
            text, shown, grid=grid, mines=typed.mines, dot=typed.dot, star=typed.star, rules=rules
        )
    except InputError:
        with contextlib.suppress(InputError):
            return parse_source(data, shown)
        with contextlib.suppress(InputError):
            return parse_gadget(text, shown, grid=grid, rules=rules)
        raise


def dealt_layout(given: Drawable, subject: Subject) -> Mask | None:
    """The layout that was dealt with a game, or that lies beside its file.

    Of the constructions only `solvable` is dealt one. The others' games are meant to be random.
    """
    if not isinstance(given, str | os.PathLike):
        return given.layout if isinstance(given, Game) else None
    if isinstance(subject, Construction) and subject.manifest.kind == "solvable":
        subject = subject.board
    if not isinstance(subject, Board) or not os.path.isfile(given):
        return None
    if not (beside := layout_path(given)).is_file():
        return None
    layout = read_layout(beside)
    if fault := layout_fault(subject, layout):
        warn(f"the page deals its own mines, since these do not fit the board: {fault}", str(beside))
        return None
    return layout
