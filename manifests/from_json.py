"""A manifest from JSON text. Every type and index is checked, so that users of it need not."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict

from minesmith.grids.board import Board
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS, parse_grid
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_from
from minesmith.manifests.manifest import Manifest, Peek, Shape
from minesmith.manifests.ranges import ManifestFault, check_ranges, check_source
from minesmith.manifests.schema import FORMAT, Heading, ManifestBody, Version
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.numerals import probability
from minesmith.support.reading import quoted

Schema = TypeVar("Schema")


def parse_manifest(text: str, board: Board, name: str = "<manifest>") -> Manifest:
    """The manifest in a file's text, which must fit the board's grid, rule and size."""
    return ManifestDocument(text, name).manifest(board)


class ManifestDocument:
    """A manifest's text, parsed once and only when asked. Its board is read with what it carries."""

    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name

    @cached_property
    def carried_grid(self) -> Grid | None:
        """The user's grid that the manifest carries, if any."""
        # Most manifests carry none, and a large one takes seconds to parse.
        if '"grid_file"' not in self._text:
            return None
        with self._faults_placed():
            lines = self._heading.grid_file
            try:
                return None if lines is None else parse_grid("\n".join(lines))
            except InputError as error:
                raise ManifestFault("grid_file", f"at its line {error.line}: {error.cause}") from None

    @cached_property
    def carried_rule(self) -> Rule | None:
        """The rule that the manifest carries, if a part of it is the user's."""
        return self._rule if '"rule_files"' in self._text else None

    def manifest(self, board: Board) -> Manifest:
        with self._faults_placed():
            self._check_belongs(board)
            body = _typed(self._top, ManifestBody)
            converted: dict[str, Any] = {
                "grid": board.grid,
                "rule": self._rule,
                "shapes": tuple(Shape(**asdict(shape)) for shape in body.shapes),
                "peeks": tuple(Peek(**asdict(peek)) for peek in body.peeks),
                "bets": body.bets and (body.bets.on_zero, body.bets.on_one),
            }
            manifest = Manifest(**asdict(body) | converted)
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
        version = _typed(top, Version).format
        if version > FORMAT:
            cause = f"it is {version}, but this release reads up to {FORMAT}: upgrade minesmith"
            raise ManifestFault("format", cause)
        return top

    @cached_property
    def _heading(self) -> Heading:
        return _typed(self._top, Heading)

    @cached_property
    def _rule(self) -> Rule:
        with self._faults_placed():
            heading = self._heading
            grid = self.carried_grid or BUILT_IN_GRIDS.get(heading.grid)
            if grid is None:
                raise ManifestFault("grid", "it is not built in, and the manifest has no `grid_file`")
            try:
                return rule_from(heading.rules, ["\n".join(lines) for lines in heading.rule_files], grid)
            except InputError as error:
                if error.line is None:
                    raise ManifestFault("rules", error.cause) from None
                raise ManifestFault("rule_files", f"at its line {error.line}: {error.cause}") from None

    def _check_belongs(self, board: Board) -> None:
        heading = self._heading
        for key, claimed, actual in (
            ("grid", heading.grid, board.grid.name),
            ("rules", heading.rules, board.rule.name),
            ("width", heading.width, board.width),
            ("height", heading.height, board.height),
        ):
            if claimed != actual:
                cause = f"it is {claimed!r}, but the board's is {actual!r}"
                raise ManifestFault(key, f"{cause}: the manifest belongs to another board")
        if self._rule.grid != board.grid:
            raise ManifestFault("grid", "it has the name of the board's grid, but other cells or neighbours")
        if self._rule != board.rule:
            raise ManifestFault("rules", "it has the name of the board's rule, but is another rule")

    @contextmanager
    def _faults_placed(self) -> Iterator[None]:
        try:
            yield
        except ManifestFault as fault:
            raise InputError(str(fault), self._name, self._line_of(fault.place)) from None

    def _line_of(self, place: str) -> int:
        """The line of a place's top-level key: of all keys so spelt, it is the least indented."""
        top_key = re.split(r"\W", place)[0]
        keys = re.finditer(rf'^([ \t]*)"{top_key}"', self._text, re.MULTILINE)
        key = min(keys, key=lambda match: len(match[1]), default=None)
        return self._text.count("\n", 0, key.start()) + 1 if key else 1


def _typed(top: Any, schema: type[Schema]) -> Schema:
    try:
        return msgspec.convert(top, schema, dec_hook=_chance)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause, *place = str(error).rsplit(" - at `$.", 1)
        raise ManifestFault("".join(place).rstrip("`"), cause[:1].lower() + cause[1:]) from None


def _chance(_: type, value: object) -> Fraction:
    """A fraction, which is the one type in the schema that msgspec does not know."""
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
