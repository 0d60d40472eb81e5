"""The keys of a manifest's file and their types, which msgspec checks. Other keys are passed over."""

from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct, field

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Quantifier
from minesmith.circuits.relation import Row
from minesmith.grids.grid import Cell
from minesmith.grids.rule import PLAIN
from minesmith.manifests.manifest import FreeWire, Kind, Options, Part, Promise

# A release that reads only format 1 would take any board for a plain one, so another rule needs format 2.
PLAIN_FORMAT = 1
FORMAT = 2

# Sums of two such numbers fit the 32-bit arrays that hold coordinates.
_Distance = Annotated[int, Meta(gt=-(1 << 30), lt=1 << 30)]
_Offsets = tuple[tuple[_Distance, _Distance], ...]


class Version(Struct):
    """All that a file of any format is sure to have."""

    format: Annotated[int, Meta(ge=1)]


class Heading(Struct):
    """The board that a manifest is for. A user's grid and rules come as the lines of their files."""

    grid: str
    width: int
    height: int
    grid_file: list[str] | None = None
    rules: str = PLAIN
    rule_files: list[list[str]] = []


class ShapeEntry(Struct):
    name: str
    body: _Offsets
    ports: _Offsets
    rows: tuple[Row, ...]
    covered: _Offsets
    layouts: tuple[Row, ...]


class PeekEntry(Struct):
    guard: int
    shown: int
    cells: tuple[Cell, Cell]


class Bets(Struct):
    on_zero: Cell = field(name="0")
    on_one: Cell = field(name="1")


class ManifestBody(Struct):
    """The claim and its hints, under the names of `Manifest`'s fields."""

    kind: Kind
    inputs: dict[str, Cell]
    outputs: dict[str, Cell]
    version: str
    options: Options
    free_wires: tuple[FreeWire, ...]
    ties: tuple[int, ...]
    peeks: tuple[PeekEntry, ...]
    netlist: Circuit
    steps: tuple[tuple[int, int], ...]
    shapes: tuple[ShapeEntry, ...]
    parts: tuple[Part, ...]
    source: Circuit | None = None
    prefix: tuple[Quantifier, ...] = ()
    named_peeks: tuple[tuple[str, str], ...] = ()
    guesses: int | None = None
    bets: Bets | None = None
    target: Cell | None = None
    settled: tuple[Cell, ...] = ()
    start: Cell | None = None
    first_click_chance: Fraction | None = None
    waived: tuple[Promise, ...] = ()
