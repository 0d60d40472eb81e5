"""A manifest as JSON text, one top-level key to a line, and back.

The keys are the fields of `Manifest`, whose types msgspec checks. Other keys are passed over.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec.structs import astuple

from minesmith.circuits.circuit import Circuit
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS, grid_text, is_built_in, parse_grid
from minesmith.grids.rule import PLAIN, Rule, plain_rule
from minesmith.grids.rules.named import rule_from
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Peek, Shape
from minesmith.manifests.ranges import ManifestFault, check_ranges, check_source
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.exact import exact_text
from minesmith.support.numerals import probability
from minesmith.support.reading import quoted

# A release that reads only format 1 would take any board for a plain one, so another rule needs format 2.
_PLAIN_FORMAT = 1
_FORMAT = 2

Schema = TypeVar("Schema")


def manifest_text(construction: Construction) -> str:
    """The content of a construction's manifest file."""
    manifest, board = construction.manifest, construction.board
    options = {name: value for name, value in vars(manifest.options).items() if value is not None}
    options["fix"] = {name: int(bit) for name, bit in manifest.options.fix.items()}
    summary = {
        "format": _PLAIN_FORMAT if manifest.rule.is_plain else _FORMAT,
        "kind": manifest.kind,
        "grid": manifest.grid.name,
        "rules": None if manifest.rule.is_plain else manifest.rule.name,
        "width": board.width,
        "height": board.height,
        "inputs": dict(manifest.inputs),
        "outputs": dict(manifest.outputs),
        "guesses": manifest.guesses,
        "bets": manifest.bets and dict(enumerate(manifest.bets)),
        "target": manifest.target,
        "start": manifest.start,
        "first_click_chance": manifest.first_click_chance,
        "waived": manifest.waived or None,
        "version": manifest.version,
        "options": options,
    }
    evidence = {
        "grid_file": None if is_built_in(manifest.grid) else grid_text(manifest.grid).splitlines(),
        "rule_files": [text.split("\n") for text in manifest.rule.sources] or None,
        "prefix": manifest.prefix or None,
        "named_peeks": manifest.named_peeks or None,
        "settled": manifest.settled or None,
        "free_wires": manifest.free_wires,
        "ties": manifest.ties,
        "peeks": [peek._asdict() for peek in manifest.peeks],
        "source": manifest.source,
        "netlist": manifest.netlist,
        "steps": manifest.steps,
        "shapes": [shape._asdict() for shape in manifest.shapes],
        "parts": manifest.parts,
    }
    lines = _lines(summary, (", ", ": ")) + _lines(evidence, (",", ":"))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _lines(entries: dict[str, Any], separators: tuple[str, str]) -> list[str]:
    encoder = json.JSONEncoder(separators=separators, default=_plain)
    return [f' "{key}": {encoder.encode(value)}' for key, value in entries.items() if value is not None]


def _plain(value: Any) -> object:
    """Circuits, fractions, and the integers that come out of arrays."""
    if isinstance(value, Circuit):
        return {"inputs": value.inputs, "gates": value.gates, "outputs": value.outputs}
    return exact_text(value) if isinstance(value, Fraction) else value.__index__()


class _Version(msgspec.Struct):
    """All that a file of any format is sure to have."""

    format: Annotated[int, msgspec.Meta(ge=1)]


class _Heading(msgspec.Struct):
    """The board that a manifest is for. A user's grid and rules come as the lines of their files."""

    grid: str
    width: int
    height: int
    grid_file: list[str] | None = None
    rules: str = PLAIN
    rule_files: list[list[str]] = []


# Tuples that the file writes as objects.
_Shape, _Peek = (
    msgspec.defstruct(kind.__name__, list(kind.__annotations__.items())) for kind in (Shape, Peek)
)


class _Bets(msgspec.Struct):
    on_zero: Cell = msgspec.field(name="0")
    on_one: Cell = msgspec.field(name="1")


class _JsonKeys(msgspec.Struct):
    """The keys that differ from `Manifest`'s fields: by their types, or in that a file must have them."""

    shapes: list[_Shape]  # type: ignore[valid-type]
    peeks: list[_Peek]  # type: ignore[valid-type]
    version: Any
    options: Any
    ties: Any
    steps: Any
    bets: _Bets | None = None


class ManifestDocument:
    """A manifest's text, parsed once and only when asked. Its board is read with what it carries."""

    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name

    def carried(self) -> Rule | None:
        """Its rule, if that or its grid is a user's, so that a board's header cannot give it alone."""
        # Most manifests carry neither, and a large one takes seconds to parse.
        if '"grid_file"' not in self._text and '"rule_files"' not in self._text:
            return None
        with self._faults_placed():
            if self._heading.rule_files:
                return self._rule
            return None if self._heading.grid_file is None else plain_rule(self._grid)

    def manifest(self, board: Board) -> Manifest:
        """The manifest, which must fit the board's grid, rule and size. Every type and index is checked."""
        with self._faults_placed():
            self._check_belongs(board)
            body = _typed(self._top, _JsonKeys)
            converted = {
                "grid": board.grid,
                "rule": self._rule,
                "source": self._top.get("source"),
                "shapes": list(map(astuple, body.shapes)),
                "peeks": list(map(astuple, body.peeks)),
                "bets": body.bets and astuple(body.bets),
            }
            manifest = _typed(self._top | converted, Manifest)
            check_source(manifest)
            check_ranges(manifest, board)
        return manifest

    @cached_property
    def _top(self) -> Any:
        try:
            top = json.loads(self._text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            raise InputError(f"damaged or truncated JSON: {error.msg}", self._name, error.lineno) from None
        except (RecursionError, ValueError):
            raise ManifestFault("", "damaged JSON: a list is too deep or a number too long") from None
        version = _typed(top, _Version).format
        if version > _FORMAT:
            cause = f"it is {version}, but this release reads up to {_FORMAT}: upgrade minesmith"
            raise ManifestFault("format", cause)
        return top

    @cached_property
    def _heading(self) -> _Heading:
        return _typed(self._top, _Heading)

    @cached_property
    def _grid(self) -> Grid:
        if self._heading.grid_file is not None:
            try:
                return parse_grid("\n".join(self._heading.grid_file))
            except InputError as error:
                raise ManifestFault("grid_file", f"at its line {error.line}: {error.cause}") from None
        if self._heading.grid not in BUILT_IN_GRIDS:
            raise ManifestFault("grid", "it is not built in, and the manifest has no `grid_file`")
        return BUILT_IN_GRIDS[self._heading.grid]

    @cached_property
    def _rule(self) -> Rule:
        heading, grid = self._heading, self._grid
        try:
            return rule_from(heading.rules, ["\n".join(lines) for lines in heading.rule_files], grid)
        except InputError as error:
            if error.line is None:
                raise ManifestFault("rules", error.cause) from None
            raise ManifestFault("rule_files", f"at its line {error.line}: {error.cause}") from None

    def _check_belongs(self, board: Board) -> None:
        own = {
            "grid": board.grid.name,
            "rules": board.rule.name,
            "width": board.width,
            "height": board.height,
        }
        for key, actual in own.items():
            if (claimed := getattr(self._heading, key)) != actual:
                cause = f"it is {claimed!r}, but the board's is {actual!r}"
                raise ManifestFault(key, f"{cause}: the manifest belongs to another board")
        if self._grid != board.grid:
            raise ManifestFault("grid", "it has the name of the board's grid, but other cells or neighbours")
        if self._rule != board.rule:
            raise ManifestFault("rules", "it has the name of the board's rule, but is another rule")

    @contextmanager
    def _faults_placed(self) -> Iterator[None]:
        """Give a fault the line of its top-level key: of all keys so spelt, that is the least indented."""
        try:
            yield
        except ManifestFault as fault:
            top_key = re.split(r"\W", fault.place)[0]
            keys = re.finditer(rf'^([ \t]*)"{top_key}"', self._text, re.MULTILINE)
            key = min(keys, key=lambda match: len(match[1]), default=None)
            line = self._text.count("\n", 0, key.start()) + 1 if key else 1
            raise InputError(str(fault), self._name, line) from None


def _typed(top: Any, schema: type[Schema]) -> Schema:
    try:
        return msgspec.convert(top, schema, dec_hook=_chance)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause, *place = str(error).rsplit(" - at `$.", 1)
        raise ManifestFault("".join(place).rstrip("`"), cause[:1].lower() + cause[1:]) from None


def _chance(_: type, value: object) -> Fraction:
    """A fraction, which is the one type in a file that msgspec does not know."""
    try:
        return probability(value if isinstance(value, str) else "")
    except MinesmithError:
        raise ValueError('expected a probability such as "1/3"') from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An object, refused if a key is repeated: a person might read one value and the verifier the other."""
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ManifestFault("", f"the manifest gives the key {quoted(key)} twice")
    return entries
