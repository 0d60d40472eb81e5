"""The rule of a game on one grid: what a safe cell may show, and which patterns of mines are forbidden."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.constraint import Constraint, WeightedSum, pattern_of, table_of
from minesmith.grids.grid import MAX_DEGREE, Cell, Grid, Periodic, cells_in_block, in_reading_order
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.windows import neighbour_counts, window_patterns

# A cell of a board is one byte: one of these three, or else the *code* of its clue.
BLANK = 252
COVERED = 253
FLAG = 254

PLAIN = "plain"

# What an open cell shows. A number is a tuple of one.
Clue = tuple[int, ...]
Cells = NDArray[np.uint8]
Mask = NDArray[np.bool_]


class ClueTable(NamedTuple):
    """The steps to the cells that one kind of cell sees, and for each pattern there the codes it may show."""

    steps: tuple[Cell, ...]
    shown: tuple[frozenset[int], ...]


class Ban(NamedTuple):
    """Forbidden patterns round one kind of cell: `allowed` is the table of the others, on `steps`.

    It applies where the cells at the steps `inside` are on the board, and those at `outside` are not.
    `steps` includes the former.
    """

    steps: tuple[Cell, ...]
    allowed: int
    inside: tuple[Cell, ...] = ()
    outside: tuple[Cell, ...] = ()

    def applies(self, x: Any, y: Any, bounds: Rectangle | None) -> Any:
        """Whether it holds of a cell of this board, or of the endless grid. Arrays give an array."""
        if bounds is None:
            return not self.outside
        result = True
        for steps, wanted in ((self.inside, True), (self.outside, False)):
            for dx, dy in steps:
                result = result & (bounds.holds(x + dx, y + dy) == wanted)
        return result


@dataclass(frozen=True, repr=False)
class Rule(Periodic):
    """A rule as tables, one of clues and any number of bans for each cell of its period.

    A layout gives each open cell a clue that it may show, gives every safe cell something to show, and
    breaks no ban. Cells off the board hold no mine. `rule_named` makes a rule from its name or file.

    >>> from minesmith.grids.rules.named import rule_named
    >>> liar = rule_named("liar")
    >>> sorted(liar.shows((5, 5), {(4, 4), (6, 5)})), len(liar.clue((5, 5), 0).patterns)
    ([1, 3], 8)
    """

    grid: Grid
    name: str
    # A multiple of the grid's.
    period: Cell
    # The clue of each code. If all clues are small numbers, each is its own code.
    clues: tuple[Clue, ...]
    tables: tuple[ClueTable, ...]
    bans: tuple[tuple[Ban, ...], ...]
    # The rule in its author's words, which nothing checks.
    description: str = field(default="", compare=False)
    # The texts of the `.rules` files that it needs and that are not built in.
    sources: tuple[str, ...] = field(default=(), compare=False)
    # For each cell of the period, a number from 0 by which a figure tells the cells that the rule does.
    shades: tuple[int, ...] = field(default=(), compare=False)

    def __hash__(self) -> int:
        return hash((self.grid, self.name))

    def __repr__(self) -> str:
        return f"<Rule {self.name} on {self.grid.name}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # Pretty-printers would otherwise list the tables.
        printer.text(repr(self))

    @property
    def is_plain(self) -> bool:
        return self.name == PLAIN

    @cached_property
    def counts_neighbours(self) -> bool:
        """Whether every clue is the count of the cell's neighbours, whatever else is forbidden."""
        return self.clues == _NUMBERS and all(
            table == _count_table(self.grid.offsets(*cell))
            for cell, table in zip(self.kinds, self.tables, strict=True)
        )

    @cached_property
    def forbids(self) -> bool:
        """Whether some mines are no layout even of a covered board."""
        return any(self.all_bans)

    def is_same_game(self, other: "Rule") -> bool:
        """Whether both have the same neighbours and tables, whatever their names and periods."""
        cells = cells_in_block(*np.lcm(self.period, other.period).tolist())
        return (
            self.grid.has_neighbours_of(other.grid)
            and self.clues == other.clues
            and all(self._laws(cell) == other._laws(cell) for cell in cells)
        )

    # Clues as text

    def clue_text(self, code: int) -> str:
        """A clue as boards and pictures write it, such as `3` or `1+2`."""
        return "+".join(map(str, self.clues[code]))

    def clue_code(self, text: str) -> int | None:
        """The code of a written clue, or None if the rule has no such clue."""
        return self._codes.get(text)

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {self.clue_text(code): code for code in range(len(self.clues))}

    # Kinds of cell, and what they read

    def shade(self, cell: Cell) -> int:
        """0 for an ordinary cell, 1 for a coloured one, and more if the rule tells more kinds apart."""
        return self.shades[self.kind(*cell)] if self.shades else 0

    def keeps(self, step: Cell) -> bool:
        """Whether sliding everything by this step keeps the grid and the rule."""
        return self.grid.parity(step) == self.grid.parity((0, 0)) and all(
            self._laws((x, y)) == self._laws((x + step[0], y + step[1])) for x, y in self.kinds
        )

    def _laws(self, cell: Cell) -> tuple[ClueTable, frozenset[Ban]]:
        return self.tables[self.kind(*cell)], frozenset(self.bans[self.kind(*cell)])

    def sees(self, cell: Cell) -> list[Cell]:
        """The cells on which its clue depends, in reading order."""
        return _at(cell, self.tables[self.kind(*cell)].steps)

    def seen_by(self, cell: Cell) -> list[Cell]:
        """The cells whose clues depend on it, in reading order."""
        return _at(cell, self._seen_by[self.kind(*cell)])

    def near(self, cell: Cell) -> list[Cell]:
        """The other cells that it reads or is read by, in a clue or a ban, in reading order."""
        return _at(cell, self._near[self.kind(*cell)])

    @cached_property
    def reach(self) -> Cell:
        """How many columns and rows away a near cell can be."""
        steps = [(0, 0), *(step for own in self._near for step in own)]
        return max(dx for dx, _ in steps), max(dy for _, dy in steps)

    @cached_property
    def _seen_by(self) -> list[list[Cell]]:
        return self._reversed([table.steps for table in self.tables])

    @cached_property
    def _near(self) -> list[list[Cell]]:
        reads = [
            set(table.steps).union(*((*ban.steps, *ban.outside) for ban in bans)) - {(0, 0)}
            for table, bans in zip(self.tables, self.bans, strict=True)
        ]
        return [
            in_reading_order(own.union(back)) for own, back in zip(reads, self._reversed(reads), strict=True)
        ]

    def _reversed(self, steps: Iterable[Iterable[Cell]]) -> list[list[Cell]]:
        """For each kind, the steps back along those that lead to it."""
        back: list[set[Cell]] = [set() for _ in self.kinds]
        for (x, y), own in zip(self.kinds, steps, strict=True):
            for dx, dy in own:
                back[self.kind(x + dx, y + dy)].add((-dx, -dy))
        return list(map(in_reading_order, back))

    # One cell

    def shows(self, cell: Cell, mines: Container[Cell]) -> frozenset[int]:
        """The codes that a cell may show if it is safe."""
        return self.tables[self.kind(*cell)].shown[pattern_of(self.sees(cell), mines)]

    def weights(self, cell: Cell) -> tuple[int, ...] | None:
        """The weight of each cell that it sees, if its code is their weighted sum plus a constant."""
        return self._weights[self.kind(*cell)]

    @cached_property
    def _weights(self) -> list[tuple[int, ...] | None]:
        return [_weights(table) for table in self.tables]

    def clue(self, cell: Cell, code: int) -> Constraint:
        """What an open cell's clue says of the cells that it sees."""
        key = self.kind(*cell), code
        if key not in self._clue_tables:
            shown = self.tables[key[0]].shown
            weights = self.weights(cell)
            equation = None if weights is None else WeightedSum(weights, code - min(shown[0]))
            self._clue_tables[key] = table_of([code in codes for codes in shown]), equation
        return Constraint(tuple(self.sees(cell)), *self._clue_tables[key])

    @cached_property
    def _clue_tables(self) -> dict[tuple[int, int], tuple[int, WeightedSum | None]]:
        return {}

    def forbidden(self, cell: Cell, bounds: Rectangle | None = None) -> list[Constraint]:
        """What must hold round a cell, open or not: its bans, and that it has something to show if safe.

        `bounds` is the board, if the grid is not endless. Cells off it are then left out.
        """
        bans = [ban for ban in self.all_bans[self.kind(*cell)] if ban.applies(*cell, bounds)]
        constraints = [Constraint(tuple(_at(cell, ban.steps)), ban.allowed) for ban in bans]
        if bounds is None:
            return constraints
        return [one.given({at: 0 for at in one.cells if not bounds.holds(*at)}) for one in constraints]

    @cached_property
    def all_bans(self) -> list[tuple[Ban, ...]]:
        """The bans of each kind, with one against being safe where the cell has nothing to show."""
        every = []
        for (steps, shown), bans in zip(self.tables, self.bans, strict=True):
            speechless = Ban((*steps, (0, 0)), table_of([*shown, *[True] * len(shown)]))
            every.append(bans if all(shown) else (*bans, speechless))
        return every

    # A whole board

    @cached_property
    def clue_sets(self) -> tuple[frozenset[int], ...]:
        """The sets of codes that some pattern gives. Under the plain rule, set k is {k}."""
        return tuple(sorted({codes for table in self.tables for codes in table.shown}, key=sorted))

    def outcomes(self, layout: Mask) -> NDArray[Any]:
        """For each cell, the index in `clue_sets` of what it may show if it is safe."""
        if self.counts_neighbours:
            return neighbour_counts(self.grid, layout)
        outcomes = window_patterns(layout, self.period, [table.steps for table in self.tables])
        for (x, y), indices in zip(self.kinds, self._outcome_tables, strict=True):
            view = outcomes[y :: self.period[1], x :: self.period[0]]
            view[...] = indices[view]
        return outcomes

    @cached_property
    def _outcome_tables(self) -> list[NDArray[np.uint16]]:
        index = {codes: number for number, codes in enumerate(self.clue_sets)}
        return [np.array([index[codes] for codes in table.shown], np.uint16) for table in self.tables]

    def numbers(self, layout: Mask) -> Cells:
        """For each cell, the least code that it may show if it is safe; BLANK if there is none."""
        if self.counts_neighbours:
            return self.outcomes(layout)
        least = np.array([min(codes, default=BLANK) for codes in self.clue_sets], np.uint8)
        return least[self.outcomes(layout)]

    def contradicted(self, cells: Cells, layout: Mask) -> Mask:
        """The cells whose clue the layout does not give."""
        if self.counts_neighbours:
            return (cells < BLANK) & (self.outcomes(layout) != cells)
        wrong = np.ones((len(self.clue_sets), FLAG + 1), bool)
        wrong[:, BLANK:] = False
        for index, codes in enumerate(self.clue_sets):
            wrong[index, sorted(codes)] = False
        return wrong[self.outcomes(layout), cells]

    def broken(self, layout: Mask) -> Mask:
        """The cells round which the layout breaks something that `forbidden` lists."""
        height, width = layout.shape
        broken = np.zeros((height, width), bool)
        columns, rows = self.period
        for kind, (x, y) in enumerate(self.kinds):
            ys, xs = np.ogrid[y:height:rows, x:width:columns]
            for ban in self.all_bans[kind]:
                steps = [ban.steps if other == kind else () for other in range(len(self.kinds))]
                patterns = window_patterns(layout, self.period, steps)[y::rows, x::columns]
                is_banned = np.array([not ban.allowed >> one & 1 for one in range(1 << len(ban.steps))])
                applies = ban.applies(xs, ys, Rectangle(0, 0, width, height))
                broken[y::rows, x::columns] |= is_banned[patterns] & applies
        return broken


_NUMBERS = tuple((number,) for number in range(MAX_DEGREE + 1))


@cache
def plain_rule(grid: Grid) -> Rule:
    """Ordinary Minesweeper: a number counts its neighbours' mines, and nothing is forbidden."""
    tables = tuple(map(_count_table, grid.steps))
    description = "A number counts the mines among the cell's neighbours."
    return Rule(grid, PLAIN, grid.period, _NUMBERS, tables, ((),) * len(tables), description)


@cache
def _count_table(steps: tuple[Cell, ...]) -> ClueTable:
    counts = [frozenset(number) for number in _NUMBERS]
    return ClueTable(steps, tuple(counts[pattern.bit_count()] for pattern in range(1 << len(steps))))


def _weights(table: ClueTable) -> tuple[int, ...] | None:
    if any(len(codes) != 1 for codes in table.shown):
        return None
    codes = [min(codes) for codes in table.shown]
    weights = tuple(codes[1 << index] - codes[0] for index in range(len(table.steps)))
    sums = codes[:1]
    for weight in weights:
        sums += [total + weight for total in sums]
    return weights if sums == codes else None


def _at(cell: Cell, steps: Iterable[Cell]) -> list[Cell]:
    x, y = cell
    return [(x + dx, y + dy) for dx, dy in steps]
