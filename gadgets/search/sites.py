"""What a search is given and what it gives: a site of fixed and free cells, demands on it, and a solution."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Rule

ALL_PROPERTIES = frozenset(BOARD_PROPERTIES)


class Setting(NamedTuple):
    """A rule, the numbers that safe cells may show (None for any), and what stands where no gadget does."""

    rule: Rule
    numbers: frozenset[int] | None = None
    background: Background = EMPTY

    def key(self) -> object:
        """Plain data that tells settings apart, whatever their names."""
        rule = self.rule
        tables = [(table.steps, [*map(sorted, table.shown)]) for table in rule.tables if not rule.is_plain]
        numbers = None if self.numbers is None else sorted(self.numbers)
        return rule.period, rule.grid.steps, rule.clues, tables, rule.bans, numbers, str(self.background)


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
    # Balanced stands for a mine count that is affine in the ports, with these weights.
    properties: frozenset[str] = ALL_PROPERTIES
    # The mines that each port's being 1 adds. None, for one or for all, is any whole number.
    weights: tuple[int | None, ...] | None = None
    # Two cells show the second port to one who knows the first.
    peek: bool = False
    # At most so many cells of the room differ from the background.
    most_cells: int | None = None
    # The rest make the search quicker, and incomplete.
    # Between two rows, at most so many of the cells that a clue sees gain a mine.
    most_changes: int | None = None
    # Where a clue follows from a sum, as a count modulo 3 does, the sum itself stays the same.
    keeps_sums: bool = False
    # So many open cells see each free cell that needs a proof. Few such pictures have stray layouts.
    least_watchers: int = 0


class Candidate(NamedTuple):
    """A picture that meets its demands."""

    # The mines of each row.
    layouts: tuple[tuple[Cell, ...], ...]
    # Cells that are covered even if they never change, and a peek's two telling cells.
    covered: tuple[Cell, ...] = ()
    peeks: tuple[Cell, ...] = ()
    # The phase of each stub.
    phases: tuple[int, ...] = ()

    def cells_used(self, cells: Iterable[Cell], background: Background) -> int:
        """How many of these cells differ from the background."""
        layouts, covered = [*map(set, self.layouts)], set(self.covered)
        return sum(
            cell in covered or any((cell in mines) != background.is_mine(cell) for mines in layouts)
            for cell in cells
        )


def bans_within(rule: Rule, cells: Collection[Cell]) -> list[Constraint]:
    """The forbidden patterns of these cells that read no other."""
    bans = (ban for cell in sorted(cells) for ban in rule.forbidden(cell)) if rule.forbids else ()
    return [ban for ban in bans if all(cell in cells for cell in ban.cells)]
