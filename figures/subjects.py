"""What can be drawn, and how it is named on a command line."""

import contextlib
import os
from pathlib import Path

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Formula
from minesmith.circuits.readers.aiger import BINARY_MARK
from minesmith.circuits.source import parse_source, read_source
from minesmith.figures.board.view import Position
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.files.gadget_file import parse_gadget, read_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.board_file import BoardOptions, parse_board, read_board_with
from minesmith.grids.grid_file import BUILT_IN_GRIDS, grid_named
from minesmith.grids.layout_file import MBF_SUFFIXES
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_named
from minesmith.manifests.manifest_file import load, manifest_path
from minesmith.placement.manual.assembly import Assembly
from minesmith.solver.games.generate import Game
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, decode_text, display_name, read_bytes, suffix_of
from minesmith.tiles.named import block_named, read_tile
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import KINDS

Subject = Position | Assembly | Circuit | Formula

_BOARD_SUFFIXES = (".mine", *MBF_SUFFIXES)
_PLAIN_SUFFIXES = ("", ".txt")
_AS_WRITTEN = BoardOptions()


def subject_of(given: object, typed: BoardOptions = _AS_WRITTEN) -> Subject:
    """What a caller means by a name, a game or a subject. `typed` says how to read a board."""
    if isinstance(given, str | os.PathLike):
        return _read(given, typed)
    if isinstance(given, Game):
        return given.board
    if not isinstance(given, Subject):
        raise InputError(f"cannot draw a {type(given).__name__}: give a board, a gadget or a circuit")
    return given


def _read(source: PathLike, typed: BoardOptions) -> Subject:
    """Read a file, a shipped gadget or tile (`and`, `hex:and`), or an expression, tried in that order.

    A board comes with its manifest if it has one.
    """
    name = os.fspath(source)
    if name == "-" or os.path.isfile(name):
        return _from_file(name, typed)
    prefix, _, gadget = name.lower().rpartition(":")
    if not prefix or prefix in BUILT_IN_GRIDS:
        tiling = grid_named(prefix or typed.grid or "square")
        rule = rule_named(typed.rules, tiling)
        if (found := _shipped(rule, gadget)) is not None:
            return found
        if prefix:
            names = ", ".join((catalogue(tiling) if rule.is_plain else ()) or _tile_kinds(rule))
            raise InputError(f"no gadget {gadget!r}; the {prefix} grid has {names}")
    try:
        return read_source(source)
    except InputError as error:
        if error.cause.startswith("no such file") and not suffix_of(name):
            raise InputError("no such file, and no such gadget (see `minesmith gadget list`)", name) from None
        raise


def _shipped(rule: Rule, name: str) -> Gadget | None:
    """The gadget of this name in the grid's catalogue, or else in the rule's tile set."""
    if rule.is_plain and name in (gadgets := catalogue(rule.grid, variants=True)):
        return gadgets[name]
    if name.partition("-")[0] in KINDS and (tile_set := shipped_tiles(rule)):
        return block_named(tile_set, name)
    return None


def _tile_kinds(rule: Rule) -> list[str]:
    """The kinds of block in a rule's tile set. Only a peek cannot be made of the others."""
    tile_set = shipped_tiles(rule)
    has_peek = tile_set is not None and any(tile.peeks for tile in tile_set.tiles)
    return [kind for kind in KINDS if kind != "peek" or has_peek]


def _from_file(name: str, typed: BoardOptions) -> Subject:
    suffix, grid = suffix_of(name), typed.grid
    if suffix == ".gadget":
        return read_gadget(name, grid=grid, rules=typed.rules)
    if suffix == ".tile":
        return read_tile(Path(name))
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
        return parse_gadget(text, shown, grid=grid, rules=typed.rules)
    try:
        return parse_board(
            text, shown, grid=grid, mines=typed.mines, dot=typed.dot, star=typed.star, rules=typed.rules
        )
    except InputError:
        with contextlib.suppress(InputError):
            return parse_source(data, shown)
        with contextlib.suppress(InputError):
            return parse_gadget(text, shown, grid=grid, rules=typed.rules)
        raise
