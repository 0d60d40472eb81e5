"""A manifest from JSON text. Every type and index is checked, so that users of it need not."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args, get_type_hints

from minesmith.circuits.circuit import Circuit, Gate, Operator
from minesmith.circuits.formula import Formula, Quantifier
from minesmith.grids.board import Board
from minesmith.grids.tiling import Cell, Grid
from minesmith.grids.tilings import BUILT_IN_GRIDS, parse_grid
from minesmith.manifests.fields import Field, FieldError
from minesmith.manifests.manifest import FreeWire, Kind, Manifest, Options, Part, Peek, Promise, Shape
from minesmith.manifests.to_json import FORMAT
from minesmith.support.errors import InputError
from minesmith.support.reading import quoted

_OPERATORS = get_args(Operator)
_QUANTIFIERS = get_args(get_type_hints(Quantifier)["kind"])
_ROLES = get_args(get_type_hints(FreeWire)["role"])


def parse_manifest(text: str, board: Board, name: str = "<manifest>") -> Manifest:
    """The manifest in a file's text, which must fit the board's grid and size."""
    with _document(text, name) as top:
        _check_belongs(top, board)
        return _ManifestReader(top, board).manifest()


def parse_carried_grid(text: str, name: str) -> Grid | None:
    """The user's grid that a manifest carries, if any. Its board cannot be read without it."""
    # Most manifests carry none, and a large one takes seconds to parse.
    if '"grid_file"' not in text:
        return None
    with _document(text, name) as top:
        return top.get("grid_file").maybe(_grid)


@contextmanager
def _document(text: str, name: str) -> Iterator[Field]:
    """A manifest's JSON, of a known format. A fault found in the block is placed on its line."""
    try:
        top = Field(json.loads(text, object_pairs_hook=_without_repeats))
        version = top["format"].integer(start=1)
        if version > FORMAT:
            top["format"].refuse(f"is {version}, but this release reads format {FORMAT}: upgrade minesmith")
        yield top
    except json.JSONDecodeError as error:
        raise InputError(f"damaged or truncated JSON: {error.msg}", name, error.lineno) from None
    except FieldError as error:
        raise InputError(str(error), name, _line_of(error.path, text)) from None
    except (RecursionError, ValueError):
        raise InputError("damaged JSON: a list is too deep or a number too long", name, 1) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An object, refused if a key is repeated: a person might read one value and the verifier the other."""
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise FieldError((), f"gives the key {quoted(key)} twice")
    return entries


def _line_of(path: tuple[str | int, ...], text: str) -> int:
    """The line of a path's top-level key: of all keys so spelt, it is the least indented."""
    keys = re.finditer(rf'^([ \t]*)"{path[0]}"', text, re.MULTILINE) if path else ()
    key = min(keys, key=lambda match: len(match[1]), default=None)
    return text.count("\n", 0, key.start()) + 1 if key else 1


def _grid(field: Field) -> Grid:
    try:
        return parse_grid("\n".join(field.each(Field.text)))
    except InputError as error:
        field.refuse(f"is no grid, at its line {error.line}: {error.cause}")


def _check_belongs(top: Field, board: Board) -> None:
    grid = top.get("grid_file").maybe(_grid) or BUILT_IN_GRIDS[top["grid"].one_of(BUILT_IN_GRIDS)]
    top["grid"].one_of([grid.name])
    top["width"].integer()
    top["height"].integer()
    for key, actual in (("grid", board.grid.name), ("width", board.width), ("height", board.height)):
        if top[key].value != actual:
            top[key].refuse(
                f"is {top[key].value}, but the board's is {actual}: the manifest belongs to another board"
            )
    if grid != board.grid:
        top["grid"].refuse("has the name of the board's grid, but other cells or neighbours")


class _ManifestReader:
    """Takes a manifest's fields, with cells held to the board and literals to the netlist."""

    def __init__(self, top: Field, board: Board) -> None:
        self.top = top
        self.board = board
        self.source = top.get("source").maybe(_circuit)
        self.netlist = _circuit(top["netlist"])

    def manifest(self) -> Manifest:
        top = self.top
        kind = top["kind"].one_of(get_args(Kind))
        if self.source is None and kind != "assembled":
            top.get("source").refuse("is missing")
        shapes = top["shapes"].each(_shape)
        return Manifest(
            kind=kind,
            grid=self.board.grid,
            inputs=top["inputs"].named(self.cell),
            outputs=top["outputs"].named(self.cell),
            source=self.source,
            netlist=self.netlist,
            free_wires=top["free_wires"].each(_free_wire),
            shapes=shapes,
            parts=self.parts(top["parts"], shapes),
            ties=top["ties"].each(self.literal),
            peeks=top["peeks"].each(self.peek),
            steps=top["steps"].each(self.step),
            prefix=self.prefix(top.get("prefix", [])),
            named_peeks=top.get("named_peeks", []).each(lambda names: names.pair(Field.text)),
            options=_options(top["options"]),
            guesses=top.get("guesses").maybe(Field.integer),
            bets=top.get("bets").maybe(lambda bets: (self.cell(bets["0"]), self.cell(bets["1"]))),
            target=top.get("target").maybe(self.cell),
            settled=top.get("settled", []).each(self.cell),
            start=top.get("start").maybe(self.cell),
            first_click_chance=top.get("first_click_chance").maybe(Field.chance),
            version=top["version"].text(),
            waived=top.get("waived", []).each(lambda promise: promise.one_of(get_args(Promise))),
        )

    def cell(self, field: Field) -> Cell:
        x, y = field.items(2)
        return x.integer(self.board.width), y.integer(self.board.height)

    def literal(self, field: Field) -> int:
        return field.integer(2 * self.netlist.node_count)

    def peek(self, field: Field) -> Peek:
        return Peek(
            self.literal(field["guard"]), self.literal(field["shown"]), field["cells"].pair(self.cell)
        )

    def step(self, field: Field) -> tuple[int, int]:
        node, literal = field.items(2)
        return node.integer(self.source.node_count if self.source else 0), self.literal(literal)

    def prefix(self, field: Field) -> tuple[Quantifier, ...]:
        prefix = field.each(_quantifier)
        # A fixed input may be left out, so the prefix is checked against its own variables.
        variables = tuple(dict.fromkeys(quantifier.variable for quantifier in prefix))
        if not set(variables) <= set(self.source.inputs if self.source else ()):
            field.refuse("names a variable that is no input of `source`")
        try:
            return Formula(prefix, Circuit(variables, (), ())).prefix
        except InputError as error:
            field.refuse(f"is wrong: {error.cause}")

    def parts(self, field: Field, shapes: tuple[Shape, ...]) -> tuple[Part, ...]:
        """The parts. There can be 500,000, so each is checked in one expression."""
        if type(field.value) is not list:
            field.refuse("must be a list")
        origins = [shape.origins(self.board.width, self.board.height) for shape in shapes]
        nodes = self.netlist.node_count
        parts: list[Part] = []
        for entry in field.value:
            shape, x, y, signals, gate, tie = entry if type(entry) is list and len(entry) == 6 else [None] * 6
            if not (
                type(shape) is type(x) is type(y) is int
                and 0 <= shape < len(shapes)
                and x in origins[shape][0]
                and y in origins[shape][1]
                and type(signals) is list
                and len(signals) == len(shapes[shape].ports)
                and all(type(signal) is int and 0 <= signal < 2 * nodes for signal in signals)
                and (gate is None or (type(gate) is int and 0 <= gate < nodes))
                and (tie is None or (type(tie) is int and 0 <= tie < 2 * nodes))
            ):
                Field(entry, (*field.path, len(parts))).refuse(
                    "must be [shape, x, y, a literal for each port, gate, tie], within the board and netlist"
                )
            parts.append(Part(shape, x, y, tuple(signals), gate, tie))
        return tuple(parts)


def _circuit(field: Field) -> Circuit:
    try:
        return Circuit(
            field["inputs"].each(Field.text), field["gates"].each(_gate), field["outputs"].each(_output)
        )
    except InputError as error:
        field.refuse(f"is wrong: {error.cause}")


def _gate(field: Field) -> Gate:
    operator, left, right = field.items(3)
    return Gate(operator.one_of(_OPERATORS), left.integer(), right.integer())


def _output(field: Field) -> tuple[str, int]:
    name, literal = field.items(2)
    return name.text(), literal.integer()


def _quantifier(field: Field) -> Quantifier:
    kind, variable, chance = field.items(3)
    return Quantifier(kind.one_of(_QUANTIFIERS), variable.text(), chance.chance())


def _free_wire(field: Field) -> FreeWire:
    role, variable, bit, holder = field.items(4)
    return FreeWire(
        role.one_of(_ROLES), variable.maybe(Field.text), bit.integer(), holder.maybe(Field.integer)
    )


def _shape(field: Field) -> Shape:
    body, ports, covered = (
        field[key].each(lambda cell: cell.pair(Field.offset)) for key in ("body", "ports", "covered")
    )
    rows = field["rows"].each(lambda row: row.each(Field.bit, len(ports)))
    layouts = field["layouts"].each(lambda row: row.each(Field.bit, len(covered)))
    return Shape(field["name"].text(), body, ports, rows, covered, layouts)


def _options(field: Field) -> Options:
    return Options(
        fix=field.get("fix", {}).named(Field.bit),
        output=field.get("output").maybe(Field.text),
        predict=field.get("predict", False).flag(),
        switch=field.get("switch", False).flag(),
        one_click=field.get("one_click", False).flag(),
        first_click=field.get("first_click").maybe(Field.chance),
        effort=field.get("effort", Options.effort).integer(),
        gadgets=field.get("gadgets", []).each(Field.text),
        textbook=field.get("textbook", False).flag(),
    )
