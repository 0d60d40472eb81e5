"""From the lines of `.rules` files to a rule's tables on one grid."""

from collections.abc import Callable, Hashable, Sequence
from itertools import groupby, product
from math import atan2, gcd, lcm
from typing import Any, TypeVar

from minesmith.grids.constraint import all_patterns, table_of
from minesmith.grids.grid import MAX_DEGREE, Cell, Grid, cells_in_block
from minesmith.grids.rule import BLANK, Ban, Clue, ClueTable, Rule, plain_rule
from minesmith.grids.rules.expression import PlacedExpression, Question
from minesmith.grids.rules.rule_file import RuleFile, RuleLine
from minesmith.support.errors import InputError, errors_at
from minesmith.support.limits import check_limit

MAX_CELLS_READ = 13
MAX_KINDS = 144
# Steps of evaluation for all of a rule's tables, which take a few seconds.
MAX_WORK = 10_000_000

_Value = TypeVar("_Value", bound=Hashable)
_Steps = tuple[Cell, ...]


def tabulated(files: Sequence[RuleFile], grid: Grid, name: str) -> Rule:
    """The rule that all these files state together. At most one of them has a `clue` line."""
    clue = next((file.clue for file in files if file.clue), None)
    forbids = [line for file in files for line in file.forbids]
    lines = [*filter(None, [clue]), *forbids]
    own_period = _common_period([(1, 1), *map(_period_read, lines)])
    period = _common_period([own_period, grid.period])
    check_limit(period[0] * period[1], MAX_KINDS, "cells in the period of the rule and the grid together")
    kinds = cells_in_block(*period)
    windows = _windows(lines, grid, kinds)
    if clue is None:
        plain = plain_rule(grid)
        clues, tables = plain.clues, tuple(plain.tables[grid.kind(*cell)] for cell in kinds)
    else:
        with errors_at(clue.file, clue.number):
            clues, tables = _coded([windows[0][cell].clue_table() for cell in kinds])
    bans = tuple(
        tuple(dict.fromkeys(ban for line in windows[bool(clue) :] for ban in line[cell].bans()))
        for cell in kinds
    )
    rule = Rule(grid, name, period, clues, tables, bans)
    return Rule(grid, name, period, clues, tables, bans, shades=_shades(rule, own_period, lines))


def _common_period(periods: Sequence[Cell]) -> Cell:
    return lcm(*(columns for columns, _ in periods)), lcm(*(rows for _, rows in periods))


def _period_read(line: RuleLine) -> Cell:
    """After how many columns and rows a line means the same again, the grid aside."""
    names = line.expression.names
    own = (line.period[0] if "x" in names else 1, line.period[1] if "y" in names else 1)
    return _common_period([own, (2, 2)]) if "coloured" in names else own


def _shades(rule: Rule, own_period: Cell, lines: Sequence[RuleLine]) -> tuple[int, ...]:
    columns, rows = own_period
    reads_place = any({"x", "y"} & line.expression.names for line in lines)
    if own_period == (2, 2) and (not reads_place or rule.keeps((1, 1))):
        return tuple((x + y) % 2 for x, y in rule.kinds)
    return tuple(y % rows * columns + x % columns for x, y in rule.kinds)


def _windows(lines: Sequence[RuleLine], grid: Grid, kinds: Sequence[Cell]) -> list[dict[Cell, "_LineAtCell"]]:
    """Each line at each cell. Their cost is added up before any is worked out."""
    windows, work = [], 0
    for line in lines:
        reads_grid = {"count", "coloured", "runs"} & line.expression.names
        columns, rows = _common_period([_period_read(line), grid.period if reads_grid else (1, 1)])
        with errors_at(line.file, line.number):
            distinct = {cell: _LineAtCell(line, grid, cell) for cell in cells_in_block(columns, rows)}
            work += sum(window.work for window in distinct.values())
            check_limit(work, MAX_WORK, "steps to work out the rule's tables")
        windows.append({(x, y): distinct[x % columns, y % rows] for x, y in kinds})
    return windows


class _LineAtCell:
    """One line at one cell of the period: the cells that it reads, and its value for each pattern."""

    def __init__(self, line: RuleLine, grid: Grid, cell: Cell) -> None:
        self._line, self._grid, self._cell = line, grid, cell
        self._formula = PlacedExpression(
            line.expression, (cell[0] % line.period[0], cell[1] % line.period[1])
        )
        questions = dict.fromkeys(self._formula.questions)
        self._asked_inside = tuple(q[1] for q in questions if isinstance(q, tuple) and q[0] == "inside")
        reads = {q: self._read_by(q) for q in questions if isinstance(q, str) or q[0] == "mine"}
        self._steps = tuple(sorted(set().union(*reads.values()), key=lambda step: step[::-1]))
        if (size := len({*self._steps, *self._asked_inside})) > MAX_CELLS_READ:
            cause = f"it reads {size} cells on the {grid.name} grid, and a line may read {MAX_CELLS_READ}"
            raise InputError(cause)
        self._bits = {q: [self._steps.index(step) for step in steps] for q, steps in reads.items()}
        self._rims = _rims(self._asked_inside)
        self._bans: list[Ban] | None = None
        cost = line.expression.size + sum(map(len, reads.values()))
        self.work = cost * len(self._rims) << len(self._steps)

    def _read_by(self, question: Question) -> Sequence[Cell]:
        neighbours = self._grid.offsets(*self._cell)
        if question == "coloured":
            return [step for step in neighbours if (sum(self._cell) + sum(step)) % 2]
        if question == "runs":
            return _ring(self._grid, self._cell)
        return neighbours if isinstance(question, str) else [question[1]]

    def _values(self, meaning: Callable[[Any], _Value], safe: Sequence[Cell]) -> tuple[_Steps, list[_Value]]:
        """The steps that matter and each pattern's value, where `safe` cells hold no mine or are absent."""
        answers: dict[Question, Any] = {("inside", s): int(s not in safe) for s in self._asked_inside}
        steps = [step for step in self._steps if step not in safe]
        patterns = [0]
        for step in steps:
            patterns += [pattern | 1 << self._steps.index(step) for pattern in patterns]
        values = []
        for pattern in patterns:
            for question, bits in self._bits.items():
                mines = [pattern >> bit & 1 for bit in bits]
                answers[question] = _runs(mines) if question == "runs" else sum(mines)
            try:
                values.append(meaning(self._formula(answers)))
            except InputError as error:
                at = [f"{dx},{dy}" for bit, (dx, dy) in enumerate(self._steps) if pattern >> bit & 1]
                where = f"with mines at the steps {' '.join(at)}" if at else "with no mine near"
                raise InputError(f"{where}, {error.cause}", self._line.file, self._line.number) from None
        return _trimmed(steps, values)

    def clue_table(self) -> tuple[_Steps, list[frozenset[Clue]]]:
        return self._values(_clues_in, safe=[(0, 0)])

    def bans(self) -> list[Ban]:
        if self._bans is None:
            self._bans = []
            for outside in self._rims:
                steps, verdicts = self._values(lambda value: not value, safe=outside)
                inside = tuple(step for step in self._asked_inside if step not in (*outside, (0, 0)))
                # A window spans the cells that must be on the board, so that a picture holds them too.
                for step in inside:
                    if step not in steps:
                        steps, verdicts = (*steps, step), verdicts * 2
                if table_of(verdicts) != all_patterns(len(steps)):
                    self._bans.append(Ban(steps, table_of(verdicts), inside, outside))
        return self._bans


def _rims(steps: Sequence[Cell]) -> list[_Steps]:
    """Each set of these steps that can be the ones that lead off a rectangular board."""
    xs, ys = ({0, *(step[axis] for step in steps)} for axis in (0, 1))
    across, down = (
        [(low, high) for low in sorted(along) for high in sorted(along) if low <= 0 <= high]
        for along in (xs, ys)
    )
    rims = (
        tuple((dx, dy) for dx, dy in steps if not (left <= dx <= right and top <= dy <= bottom))
        for (left, right), (top, bottom) in product(across, down)
    )
    return sorted(set(rims))


def _trimmed(steps: Sequence[Cell], values: list[_Value]) -> tuple[_Steps, list[_Value]]:
    """A table without the cells that make no difference to it."""
    kept = list(steps)
    for index in reversed(range(len(steps))):
        safe = [value for pattern, value in enumerate(values) if not pattern >> index & 1]
        if safe == [value for pattern, value in enumerate(values) if pattern >> index & 1]:
            values = safe
            del kept[index]
    return tuple(kept), values


def _ring(grid: Grid, cell: Cell) -> list[Cell]:
    """The steps to a cell's neighbours in their order round it."""
    x, y = grid.centre(cell)

    def direction(near: Cell) -> float:
        dx, dy = grid.centre(near)[0] - x, grid.centre(near)[1] - y
        return atan2(dy // gcd(dx, dy), dx // gcd(dx, dy))

    ring = sorted(grid.neighbours(cell), key=direction)
    for before, after in zip(ring, ring[1:] + ring[:1], strict=True):
        if direction(before) == direction(after) or after not in grid.neighbours(before):
            raise InputError(f"`runs` does not fit the {grid.name} grid: a cell's neighbours form no ring")
    return [(near[0] - cell[0], near[1] - cell[1]) for near in ring]


def _runs(ring: list[int]) -> tuple[int, ...]:
    """
    >>> _runs([1, 0, 1, 0, 1, 1]), _runs([1, 1, 1]), _runs([0, 0])
    ((1, 3), (3,), ())
    """
    start = ring.index(0) if 0 in ring else 0
    return tuple(sorted(len(list(run)) for mine, run in groupby(ring[start:] + ring[:start]) if mine))


def _clues_in(value: Any) -> frozenset[Clue]:
    """What a `clue` line's value lets a cell show."""
    clues = set()
    for one in value if isinstance(value, frozenset) else [value]:
        numbers = one if isinstance(one, tuple) else (one,)
        if not all(isinstance(number, int) for number in numbers):
            raise InputError("it is no number, tuple of numbers or set of those")
        if min(numbers, default=0) >= 0:
            clues.add(tuple(map(int, numbers)) or (0,))
    return frozenset(clues)


def _coded(
    tables: Sequence[tuple[_Steps, list[frozenset[Clue]]]],
) -> tuple[tuple[Clue, ...], tuple[ClueTable, ...]]:
    """The clues in the order of their codes, and the tables with codes in place of clues."""
    sets = {clues for _, shown in tables for clues in shown}
    clues = sorted(set().union(*sets))
    check_limit(len(clues), BLANK, "different clues")
    if all(len(clue) == 1 and clue[0] < BLANK for clue in clues):
        clues = [(number,) for number in range(max([(MAX_DEGREE,), *clues])[0] + 1)]
    codes = {some: frozenset(map(clues.index, some)) for some in sets}
    return tuple(clues), tuple(
        ClueTable(steps, tuple(map(codes.__getitem__, shown))) for steps, shown in tables
    )
