"""What a search is given and what it gives: a site of fixed and free cells, demands on it, and a solution."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES
from minesmith.gadgets.from_rows import framed, sketched
from minesmith.gadgets.gadget import Case, Gadget
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Rule

ALL_PROPERTIES = frozenset(BOARD_PROPERTIES)
# The limit on changes round a cell with which searches are tried first. It loses few pictures.
MOST_CHANGES = 2


@dataclass(frozen=True, repr=False)
class Setting:
    """A game, what stands where no gadget does, and the properties that gadgets must have."""

    rule: Rule
    # All that a safe cell may show. None is any.
    numbers: frozenset[int] | None = None
    # Balanced stands for a mine count that is affine in the ports.
    properties: frozenset[str] = ALL_PROPERTIES
    background: Background = EMPTY

    def __repr__(self) -> str:
        """All that tells settings apart, whatever their names."""
        rule = self.rule
        tables = [(table.steps, [*map(sorted, table.shown)]) for table in rule.tables]
        numbers = None if self.numbers is None else sorted(self.numbers)
        game = rule.period, rule.grid.steps, rule.clues, tables, rule.bans, numbers
        return repr((game, sorted(self.properties), str(self.background)))


class Stub(NamedTuple):
    """A port's wire, as far as the search may not change it."""

    # Each cell with the value of the port that makes it a mine, or with None if it is a flag.
    cells: Mapping[Cell, int | None]
    # A covered one of them, by which the port is read.
    mouth: Cell
    # 1 exchanges the values. None leaves that to the search.
    phase: int | None = 0


class Symmetry(NamedTuple):
    """A map of the cells, and the row to which it takes each row."""

    cells: Mapping[Cell, Cell]
    rows: Sequence[int]


@dataclass(frozen=True)
class Site:
    """The cells of a picture in the making. A cell that nothing here makes a mine or free is open."""

    setting: Setting
    stubs: Sequence[Stub]
    # The cells that the search makes open or a flag, each with whether it may be covered instead.
    free: Mapping[Cell, bool]
    # The cells that a picture's size counts: the free ones, and any of stubs.
    room: Sequence[Cell]
    # The cells that the clues must force into a row, and the cells whose clues may be used for that.
    own: Sequence[Cell]
    watched: Sequence[Cell]
    # The cells whose clues could change from row to row, and the cells whose mines are counted.
    showing: Sequence[Cell]
    counted: Sequence[Cell]
    # The forbidden patterns that the rows must avoid, which may be used for the forcing too.
    bans: Sequence[Constraint] = ()
    # Further flags, and further covered cells with their value in each row.
    flags: Collection[Cell] = ()
    fixed: Mapping[Cell, Row] = field(default_factory=dict)
    # Free cells that may depend on only one port, each with that port.
    follows: Mapping[Cell, int] = field(default_factory=dict)
    # Cells that are whatever a free cell is, as along a wire.
    copies: Mapping[Cell, Cell] = field(default_factory=dict)
    # Groups of cells beyond `own`. The clues must force some covered cell of each to agree with the row.
    ties: Sequence[Sequence[Cell]] = ()
    # The cells that may be a peek's telling cells.
    telling: Sequence[Cell] = ()
    symmetries: Sequence[Symmetry] = ()
    # A flag stays one even where it could be open.
    keeps_flags: bool = False


class Demands(NamedTuple):
    """What a picture must do. It always has one layout for each row, and no other."""

    rows: tuple[Row, ...]
    # The mines that each port's being 1 adds. None, for one or for all, is any whole number.
    weights: tuple[int | None, ...] | None = None
    # Two cells show the second port to one who knows the first.
    peek: bool = False
    # The rest make the search quicker, and incomplete.
    # Between two rows, at most so many of the cells that a clue sees gain a mine.
    most_changes: int | None = MOST_CHANGES
    # Where a clue follows from a sum, as a count modulo 3 does, the sum itself stays the same.
    keeps_sums: bool = False
    # So many open cells see each free cell that needs a proof. Few such pictures have stray layouts.
    least_watchers: int = 0


@dataclass(frozen=True)
class Candidate:
    """A picture that meets its demands."""

    # The mines of each row.
    layouts: tuple[frozenset[Cell], ...]
    # All its covered cells, and a peek's two telling ones.
    covered: frozenset[Cell] = frozenset()
    peeks: tuple[Cell, ...] = ()
    # The phase of each stub.
    phases: tuple[int, ...] = ()

    def cells_used(self, cells: Iterable[Cell], background: Background) -> int:
        """How many of these cells differ from the background."""
        mines = self.layouts[0]
        return sum(cell in self.covered or (cell in mines) != background.is_mine(cell) for cell in cells)

    def drawn(self, bare: Gadget, rows: Sequence[Row], room: Set[Cell], shown: Collection[Cell]) -> Gadget:
        """The picture of its cells in some room, with the game and the ports of a gadget."""
        cases = map(Case, rows, (mines & room for mines in self.layouts))
        bare = replace(bare, numbers={}, peeks=self.peeks)
        return framed(sketched(bare, cases, self.covered & room, room), shown)


def varying(layouts: Sequence[frozenset[Cell]]) -> frozenset[Cell]:
    """The cells that are mines in just some layouts."""
    return frozenset.union(*layouts) - frozenset.intersection(*layouts)


def bans_within(rule: Rule, cells: Collection[Cell]) -> list[Constraint]:
    """The forbidden patterns of these cells that read no other."""
    bans = (ban for cell in sorted(cells) for ban in rule.forbidden(cell)) if rule.forbids else ()
    return [ban for ban in bans if all(cell in cells for cell in ban.cells)]
