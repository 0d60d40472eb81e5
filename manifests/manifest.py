"""What a board claims to be. The verifier treats all of it as hints to be checked.

Three circuits appear. `source` is the user's. The construction rewrites it over the free wires,
and `netlist` is that rewrite, simplified: the gates that stand on the board. A literal is one of
`netlist` unless it says otherwise.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.formula import Quantifier
from minesmith.circuits.relation import Row
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rule import Rule, plain_rule
from minesmith.support.version import VERSION

# "custom": a circuit with the user's own ties and peeks. "assembled": gadgets placed by hand.
Kind = Literal["np", "count", "pp", "pspace", "inference", "solvable", "custom", "assembled"]
# What a board promises beyond computing its circuit.
Promise = Literal["parsimonious", "balanced", "self-evident", "silent"]


class Shape(NamedTuple):
    """A gadget in one orientation. Cells are offsets from a part's origin."""

    name: str
    # Its covered cells and flags. Covered cells that belong to no part are plain wire.
    body: tuple[Cell, ...]
    # For each port, a covered cell that is a mine exactly when the port is 1. It lies in the body
    # or on the wire that the port joins, where two parts may name one cell.
    ports: tuple[Cell, ...]
    # A row stands once for each of its layouts, so only once on a parsimonious board.
    rows: tuple[Row, ...]
    # The cells of the body that are covered, and for each row which of them are mines.
    covered: tuple[Cell, ...]
    layouts: tuple[Row, ...]

    def cases(self, signals: tuple[int, ...]) -> list[frozenset[int]]:
        """For each row, the literals that are true when a part with these signals is in it."""
        return [
            frozenset(signal ^ value ^ 1 for signal, value in zip(signals, row, strict=True))
            for row in self.rows
        ]


class Part(NamedTuple):
    """A shape on the board."""

    shape: int
    x: int
    y: int
    # The literal at each port.
    signals: tuple[int, ...]
    # The node that the part computes from its other ports. Node 0 is computed by a constant.
    gate: int | None = None
    # A literal that the part forces to 1: a port, or a function of the ports.
    tie: int | None = None

    @property
    def origin(self) -> Cell:
        return self.x, self.y


class Peek(NamedTuple):
    """Two telling cells. `cells[v]` is safe exactly when `guard` is v, and its number then gives `shown`."""

    guard: int
    shown: int
    cells: tuple[Cell, Cell]


class FreeWire(NamedTuple):
    """The role of one input of the netlist."""

    role: Literal["input", "choice", "share", "coin", "result share", "switch", "gate", "mask"]
    # The user's variable. None for a variant's extra variable, the last coin and its shares, and the switch.
    # For a gate's wire, its node in the source with the fixed inputs put in; for a mask, its check's index.
    variable: str | None = None
    # For a share: which bit of the variable's number n it is a share of, from the lowest.
    bit: int = 0
    # For a share: which choice sees it, counted from 0. None if a constant's peek shows it.
    holder: int | None = None


@dataclass(frozen=True)
class Options:
    """The options that made the board."""

    fix: Mapping[str, int] = field(default_factory=dict)
    output: str | None = None
    predict: bool = False
    switch: bool = False
    one_click: bool = False
    first_click: Fraction | None = None
    effort: int = 1
    # The names of the user's own gadgets, where they stand in for the catalogue's.
    gadgets: tuple[str, ...] = ()
    # Whether the board is the textbook matrix of tiles, gate for gate.
    textbook: bool = False
    # Whether it is any arrangement of tiles. A release that had only textbook ones does not say so.
    tiled: bool = False

    @property
    def is_of_tiles(self) -> bool:
        return self.tiled or self.textbook


@dataclass(frozen=True, repr=False)
class Manifest:
    """A board's claim, and the hints from which the verifier proves it."""

    kind: Kind
    grid: Grid
    inputs: Mapping[str, Cell]
    outputs: Mapping[str, Cell]
    # None only for an assembled board, which then claims just its parts' relations.
    source: Circuit | None
    # For an assembled board it has one input for each net, and no gates.
    netlist: Circuit
    free_wires: tuple[FreeWire, ...]
    shapes: tuple[Shape, ...]
    parts: tuple[Part, ...]
    ties: tuple[int, ...] = ()
    peeks: tuple[Peek, ...] = ()
    # Pairs (node of `source`, literal) that are equal whatever the free wires are, ties aside, in the
    # order of the nodes. Each can be proved locally from the earlier ones.
    steps: tuple[tuple[int, int], ...] = ()
    prefix: tuple[Quantifier, ...] = ()
    # A custom board's peeks, as (guard, shown) names of inputs or outputs of `source`.
    named_peeks: tuple[tuple[str, str], ...] = ()
    options: Options = field(default_factory=Options)
    guesses: int | None = None
    bets: tuple[Cell, Cell] | None = None
    start: Cell | None = None
    # With `--first-click`: the exact share of the cells that are zeros from which the position unfolds.
    first_click_chance: Fraction | None = None
    version: str = VERSION
    # The promises that the board does not make, since its gadgets do not keep them.
    waived: tuple[Promise, ...] = ()
    # For inference: the covered cell that can be a mine exactly when f is satisfiable, and the cells that
    # were opened or flagged because they are forced. The parts describe the board with those covered.
    target: Cell | None = None
    settled: tuple[Cell, ...] = ()
    # The grid's plain rule, unless another is given.
    rule: Rule = cast(Rule, None)

    def __post_init__(self) -> None:
        if self.rule is None:
            object.__setattr__(self, "rule", plain_rule(self.grid))

    @property
    def masks(self) -> list[int]:
        """The netlist's input nodes that are masks."""
        return [node for node, wire in enumerate(self.free_wires, 1) if wire.role == "mask"]

    def __repr__(self) -> str:
        return f"<Manifest: {self.kind} on {self.grid.name}, {len(self.parts)} parts>"
