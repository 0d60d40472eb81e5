"""From the lines of `.rules` files to a rule's tables on one grid."""

import ast
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, product
from math import atan2, gcd, lcm
from typing import Any, TypeVar

from minesmith.grids.constraint import table_of
from minesmith.grids.grid import MAX_DEGREE, Cell, Grid, cell_name, cells_in_block, in_reading_order
from minesmith.grids.rule import BLANK, Ban, Clue, ClueTable, Rule, plain_rule
from minesmith.grids.rules.expression import NEIGHBOUR_NAMES, PlacedExpression, Question
from minesmith.grids.rules.rule_file import RuleLine
from minesmith.support.errors import InputError, errors_at
from minesmith.support.limits import check_limit

MAX_CELLS_READ = 13
MAX_KINDS = 144
# Steps of evaluation for all of a rule's tables, which take a few seconds.
MAX_WORK = 10_000_000

_Value = TypeVar("_Value", bound=Hashable)
_Steps = tuple[Cell, ...]


def tabulated(clue: RuleLine | None, forbids: Sequence[RuleLine], grid: Grid, name: str = "") -> Rule:
    """The rule that these lines state together."""
    lines = [clue, *forbids] if clue else forbids
    own_period = _common_period(*map(_period_read, lines))
    period = _common_period(own_period, grid.period)
    check_limit(period[0] * period[1], MAX_KINDS, "cells in the period of the rule and the grid together")
    kinds = cells_in_block(*period)
    placed = list(_placed(lines, grid, kinds))
    if clue is None:
        plain = plain_rule(grid)
        clues = plain.clues
        tables = tuple(plain.tables[grid.kind(*cell)] for cell in kinds)
    else:
        with errors_at(clue.file, clue.number):
            shown = [at.values(_clues_in, safe=[(0, 0)]) for at in placed.pop(0).values()]
            clues, tables = _coded(shown)
    bans = []
    for cell in kinds:
        distinct = dict.fromkeys(ban for line in placed for ban in line[cell].bans)
        bans.append(tuple(distinct))
    rule = Rule(grid, name, period, clues, tables, tuple(bans))
    reads_place = any(line.uses("x", "y") for line in lines)
    if own_period == (2, 2) and (not reads_place or rule.keeps((1, 1))):
        return replace(rule, shades=tuple((x + y) % 2 for x, y in kinds))
    columns, rows = own_period
    return replace(rule, shades=tuple(y % rows * columns + x % columns for x, y in kinds))


def _common_period(*periods: Cell) -> Cell:
    return lcm(*(columns for columns, _ in periods)), lcm(*(rows for _, rows in periods))


def _period_read(line: RuleLine) -> Cell:
    """After how many columns and rows a line means the same again, the grid aside."""
    columns = line.period[0] if line.uses("x") else 1
    rows = line.period[1] if line.uses("y") else 1
    return _common_period((columns, rows), (2, 2) if line.uses("coloured") else (1, 1))


def _placed(lines: Sequence[RuleLine], grid: Grid, kinds: list[Cell]) -> Iterator[dict[Cell, "_LineAtCell"]]:
    """Each line at each cell. Their cost is added up before any is worked out."""
    work = 0
    for line in lines:
        grid_period = grid.period if line.uses(*NEIGHBOUR_NAMES) else (1, 1)
        columns, rows = _common_period(_period_read(line), grid_period)
        with errors_at(line.file, line.number):
            distinct = {cell: _LineAtCell(line, grid, cell) for cell in cells_in_block(columns, rows)}
            work += sum(at.work for at in distinct.values())
            check_limit(work, MAX_WORK, "steps to work out the rule's tables")
        yield {(x, y): distinct[x % columns, y % rows] for x, y in kinds}


class _LineAtCell:
    """One line at one cell of the period: the cells that it reads, and its value for each pattern."""

    def __init__(self, line: RuleLine, grid: Grid, cell: Cell) -> None:
        self._line = line
        place = cell[0] % line.period[0], cell[1] % line.period[1]
        self._formula = PlacedExpression(line.tree, place)
        questions = dict.fromkeys(self._formula.questions)
        self._asked_inside = [step for name, step in questions if name == "inside"]
        self._reads = {one: _read_by(one, grid, cell) for one in questions if one[0] != "inside"}
        self._steps = in_reading_order(set().union(*self._reads.values()))
        if (size := len({*self._steps, *self._asked_inside})) > MAX_CELLS_READ:
            raise InputError(
                f"it reads {size} cells on the {grid.name} grid, and a line may read {MAX_CELLS_READ}"
            )
        operations = sum(isinstance(node, ast.expr) for node in ast.walk(line.tree))
        cost = operations + sum(map(len, self._reads.values()))
        self.work = cost * len(_rims(self._asked_inside)) << len(self._steps)

    def values(self, meaning: Callable[[Any], _Value], safe: Sequence[Cell]) -> tuple[_Steps, list[_Value]]:
        """The steps that matter and each pattern's value, where `safe` cells hold no mine or are absent."""
        answers: dict[Question, Any] = {
            ("inside", step): int(step not in safe) for step in self._asked_inside
        }
        steps = [step for step in self._steps if step not in safe]
        bits = {step: 1 << index for index, step in enumerate(steps)}
        masks = {question: sum(bits.get(step, 0) for step in read) for question, read in self._reads.items()}
        values = []
        for pattern in range(1 << len(steps)):
            for question, mask in masks.items():
                if question[0] == "runs":
                    ring = self._reads[question]
                    answers[question] = _runs([pattern & bits.get(step, 0) > 0 for step in ring])
                else:
                    answers[question] = (pattern & mask).bit_count()
            try:
                values.append(meaning(self._formula(answers)))
            except InputError as error:
                mines = [cell_name(step) for step in steps if pattern & bits[step]]
                where = f"mines at the steps {' '.join(mines)}" if mines else "no mine near"
                raise InputError(f"with {where}, {error.cause}", self._line.file, self._line.number) from None
        return _trimmed(steps, values)

    @cached_property
    def bans(self) -> list[Ban]:
        bans = []
        for outside in _rims(self._asked_inside):
            steps, verdicts = self.values(lambda value: not value, safe=outside)
            inside = tuple(step for step in self._asked_inside if step not in (*outside, (0, 0)))
            # A ban spans the cells that must be on the board, so that a picture holds them too.
            unread = tuple(step for step in inside if step not in steps)
            if not all(verdicts):
                bans.append(Ban(steps + unread, table_of(verdicts * 2 ** len(unread)), inside, outside))
        return bans


def _read_by(question: Question, grid: Grid, cell: Cell) -> Sequence[Cell]:
    name, step = question
    if name == "coloured":
        return [near for near in grid.offsets(*cell) if (sum(cell) + sum(near)) % 2]
    if name == "runs":
        return _ring(grid, cell)
    return grid.offsets(*cell) if name == "count" else [step]


def _rims(steps: Sequence[Cell]) -> list[_Steps]:
    """Each set of these steps that can be the ones that lead off a rectangular board."""
    xs, ys = ({0, *(step[axis] for step in steps)} for axis in (0, 1))
    rims = (
        tuple((dx, dy) for dx, dy in steps if not (left <= dx <= right and top <= dy <= bottom))
        for left, right, top, bottom in product(xs, xs, ys, ys)
        if left <= 0 <= right and top <= 0 <= bottom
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


def _runs(ring: Sequence[int]) -> tuple[int, ...]:
    """
    >>> _runs([1, 0, 1, 0, 1, 1]), _runs([1, 1, 1]), _runs([0, 0])
    ((1, 3), (3,), ())
    """
    start = ring.index(0) if 0 in ring else 0
    runs = groupby([*ring[start:], *ring[:start]])
    return tuple(sorted(len(list(run)) for mine, run in runs if mine))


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
    tables: list[tuple[_Steps, list[frozenset[Clue]]]],
) -> tuple[tuple[Clue, ...], tuple[ClueTable, ...]]:
    """The clues in the order of their codes, and the tables with codes in place of clues."""
    sets = {clues for _, shown in tables for clues in shown}
    clues = sorted(set().union(*sets))
    check_limit(len(clues), BLANK, "different clues")
    if all(len(clue) == 1 and clue[0] < BLANK for clue in clues):
        clues = [(number,) for number in range(max([(MAX_DEGREE,), *clues])[0] + 1)]
    codes = {some: frozenset(map(clues.index, some)) for some in sets}
    coded = (ClueTable(steps, tuple(codes[some] for some in shown)) for steps, shown in tables)
    return tuple(clues), tuple(coded)
