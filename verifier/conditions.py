"""All that a layout must meet, in flat arrays: each clue of the board, and each ban at each cell.

A *condition* is one of those. Its key is its place times `layers`, plus 0 for the clue or k for the cell's
k-th ban. So the keys of a plain board are its places.

Each is judged by a *reading*: a weighted sum of cells, and a look-up by its value. Any table has this form,
since weights 1, 2, 4, ... make the sum the pattern itself. A table that depends only on the count of mines
gets the weight 1 throughout, so that the forms round a plain number cancel.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import Board
from minesmith.grids.constraint import Constraint, table_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Ban, Mask, Rule
from minesmith.solver.unfold.clues import Places, distinct
from minesmith.solver.unfold.padded import OUTSIDE, PaddedBoard, padded_rows

Integers = NDArray[np.int64]

# The reading of no cell, which says that a sum is 0.
ZERO = 0
# The two outcomes of a ban. A sum that no pattern gives is broken too. Later outcomes are sets of clues.
_BROKEN = 0
_KEPT = 1
_MARGIN_STEPS = 4
_BAND = 1 << 20
# A reading has fewer cells than this, so a sum or a set of its cells fits as many bits.
_BITS = 16


class Reading(NamedTuple):
    """The steps to some cells, a weight for a mine on each, and the outcome of each sum."""

    steps: tuple[Cell, ...]
    weights: tuple[int, ...]
    outcomes: tuple[int, ...]


class Readings:
    """The distinct readings of a rule, by number. Methods take arrays as well as single values."""

    def __init__(self, rule: Rule) -> None:
        # The codes that a cell may show at each outcome.
        self.clue_sets = [frozenset[int](), frozenset[int](), *rule.clue_sets]
        outcome_of = {codes: outcome for outcome, codes in enumerate(rule.clue_sets, _KEPT + 1)}
        self._numbers = {Reading((), (), (_KEPT,)): ZERO}
        # For each kind of cell, the reading of its clue, and those of its bans.
        self.of_clues = [
            self._number(steps, [outcome_of[one] for one in shown]) for steps, shown in rule.tables
        ]
        self.of_bans = [[self._number(ban.steps, _verdicts(ban)) for ban in bans] for bans in rule.all_bans]
        self.all = list(self._numbers)
        self.weights = padded_rows([reading.weights or (0,) for reading in self.all], np.int16)
        self._outcomes = padded_rows([(_BROKEN, *one.outcomes, _BROKEN) for one in self.all], np.int32)
        self._fits = np.zeros((len(self.clue_sets), OUTSIDE + 1), np.bool_)
        self._fits[_KEPT] = self._fits[_KEPT:, BLANK:] = True
        for outcome, codes in enumerate(self.clue_sets):
            self._fits[outcome, sorted(codes)] = True
        # A clue at which every condition holds if there is no mine near, or else OUTSIDE.
        is_quiet = self._fits[self._outcomes[:, 1], :BLANK].all(axis=0)
        self.quiet_code = int(is_quiet.argmax()) if is_quiet.any() else OUTSIDE

    def outcome(self, readings: Any, sums: Any, scale: int = 1) -> NDArray[np.int32]:
        """The outcome of sums that are given times the scale."""
        if scale != 1:
            sums = np.where(sums % scale, -1, sums // scale)
        return self._outcomes[readings, np.clip(sums + 1, 0, self._outcomes.shape[1] - 1)]

    def hold(self, readings: Any, states: Any, sums: Any, scale: int = 1) -> Mask:
        """Whether the sums keep the bans, or give the clues of cells in these states."""
        return self._fits[self.outcome(readings, sums, scale), states]

    def remainder(self, reading: int, state: int, unknown: int, known: int) -> Constraint:
        """What a condition says of the cells in the bit set `unknown`, where the others sum to `known`."""
        steps, weights, _ = self.all[reading]
        is_unknown = [unknown >> index & 1 for index in range(len(steps))]
        cells = tuple(compress(steps, is_unknown))
        unknown_weights = tuple(compress(weights, is_unknown))
        remainder = Constraint(cells, _table(self, reading, state, unknown_weights, known))
        # One with no unknown cell holds or fails whatever they are.
        return remainder if cells and not remainder.is_trivial else _NOTHING

    def _number(self, steps: tuple[Cell, ...], outcomes: Sequence[int]) -> int:
        by_count = tuple(outcomes[(1 << count) - 1] for count in range(len(steps) + 1))
        if all(outcome == by_count[pattern.bit_count()] for pattern, outcome in enumerate(outcomes)):
            reading = Reading(steps, (1,) * len(steps), by_count)
        else:
            reading = Reading(steps, tuple(1 << index for index in range(len(steps))), tuple(outcomes))
        return self._numbers.setdefault(reading, len(self._numbers))


_NOTHING = Constraint((), 1)
_readings_of = lru_cache(maxsize=16)(Readings)


@lru_cache(maxsize=1 << 14)
def _table(readings: Readings, reading: int, state: int, weights: tuple[int, ...], known: int) -> int:
    """The patterns, on cells with these weights, that meet a condition whose other cells sum to `known`."""
    sums = [known]
    for weight in weights:
        sums += [total + weight for total in sums]
    return table_of(readings.hold(reading, state, np.array(sums)).tolist())


def _verdicts(ban: Ban) -> list[int]:
    return [_KEPT if ban.allowed >> pattern & 1 else _BROKEN for pattern in range(1 << len(ban.steps))]


class Conditions(PaddedBoard):
    """A board's conditions, and what they say of the cells that are `unknown`. Other flags are mines."""

    def __init__(self, board: Board, unknown: Mask) -> None:
        rule = board.rule
        columns, rows = (_MARGIN_STEPS * max(1, reach) for reach in rule.reach)
        super().__init__(board, (columns, rows))
        self.unknown = self.spread(unknown, False)
        self.readings = _readings_of(rule)
        self.layers = 1 + max(map(len, rule.all_bans))
        self.reading_of = self._laid_out()
        # The cells of each reading. Short rows end in the place itself, with the weight 0.
        self._offsets = [self.offsets(reading.steps) for reading in self.readings.all]
        self._steps = padded_rows([offsets or [0] for offsets in self._offsets], np.int64)
        near = [self.offsets(rule.near(kind), kind) or [0] for kind in rule.kinds]
        self._near = padded_rows(near, np.int64)
        self._kinds = rule.kind(*self.coordinates(np.arange(rule.period[1] * self._width)))
        # What conditions say of unknown cells, by number. The cells are offsets from the condition's place.
        self._remainders = [_NOTHING]
        self._numbers = {_NOTHING: 0}
        self._by_view: dict[int, int] = {}

    def around(self, places: Places) -> Places:
        """A row for each place: those that it reads or is read by, padded with the place itself."""
        return self._near[self._kinds[places % len(self._kinds)]] + places[:, None]

    def grown(self, places: Any, steps: int = 1) -> Places:
        """The places within so many steps of one place or of some, in order."""
        for _ in range(steps):
            places = distinct(np.append(places, self.around(np.atleast_1d(places))))
        return places

    def reading_at(self, place: int) -> int:
        """The reading of a cell's clue."""
        return int(self.reading_of[place * self.layers])

    def seen_from(self, place: int) -> list[int]:
        """The places that a cell's clue reads."""
        return [place + offset for offset in self._offsets[self.reading_at(place)]]

    def read_by(self, keys: Integers) -> Places:
        """A row for each condition: the places that it reads, in the order of its reading's weights."""
        places = self._steps.take(self.reading_of[keys], axis=0)
        places += (keys // self.layers)[:, None]
        return places

    def keys_at(self, places: Places) -> Integers:
        keys = (places[:, None] * self.layers + np.arange(self.layers)).ravel()
        return keys[self.reading_of[keys] != ZERO]

    def bands(self) -> Iterator[Integers]:
        """The keys in order, a band at a time, but for most of those that read no hidden cell and hold.

        The clue of a covered cell is among them, though it says nothing until the cell is opened.
        """
        steps = np.unique(self._steps).tolist()
        size = _BAND // self.layers
        # The margin is wider than any step.
        first = self.place(0, 0)
        last = self.place(self.board.width, self.board.height - 1)
        for start in range(first, last, size):
            stop = min(start + size, last)
            states = self.cells[start + steps[0] : stop + steps[-1]]
            hidden = (states == COVERED) | (states == FLAG)
            wanted = self.cells[start:stop] != self.readings.quiet_code
            for step in steps:
                wanted |= hidden[step - steps[0] :][: stop - start]
            keys = self.keys_at(start + np.flatnonzero(wanted))
            states = self.cells[keys // self.layers]
            yield keys[(keys % self.layers > 0) | ((states != BLANK) & (states != FLAG))]

    def remainder_numbers(self, keys: Integers) -> Integers:
        """For each condition, a number for what it says of unknown cells: 0 for nothing."""
        readings = self.reading_of[keys]
        places = self.read_by(keys)
        weights = self.readings.weights[readings]
        is_unknown = self.unknown[places] & (weights != 0)
        unknown = is_unknown @ (1 << np.arange(places.shape[1]))
        is_mine = (self.cells[places] == FLAG) & ~is_unknown
        known = np.where(is_mine, weights, 0).sum(axis=1, dtype=np.int64)
        states = self.cells[keys // self.layers]
        views = ((readings.astype(np.int64) << _BITS | states) << _BITS | unknown) << _BITS | known
        different = distinct(views)
        numbers = np.array([self._remainder_number(view) for view in different.tolist()], np.int64)
        return numbers[different.searchsorted(views)]

    def constraints(self, keys: Integers) -> Iterator[tuple[int, Constraint, list[int]]]:
        """Each condition that says something of unknown cells: its key, what it says, and their places."""
        for key, number in zip(keys.tolist(), self.remainder_numbers(keys).tolist(), strict=True):
            if number:
                remainder = self._remainders[number]
                origin = key // self.layers
                yield key, remainder, [origin + dy * self._width + dx for dx, dy in remainder.cells]

    def forced(self, keys: Integers, mine: int) -> Places:
        """The unknown places that one of these conditions, by itself, makes mines (1) or safe (0)."""
        numbers = self.remainder_numbers(keys)
        different = distinct(np.append(numbers, 0))
        offsets = [self.offsets(_forced(self._remainders[one], mine)) for one in different.tolist()]
        rows = different.searchsorted(numbers)
        is_forced = padded_rows([[True] * len(some) for some in offsets], np.bool_)[rows]
        places = (keys // self.layers)[:, None] + padded_rows(offsets, np.int64)[rows]
        return distinct(places[is_forced])

    def _remainder_number(self, view: int) -> int:
        if view not in self._by_view:
            fields = ((view >> _BITS * place) % (1 << _BITS) for place in (3, 2, 1, 0))
            remainder = self.readings.remainder(*fields)
            if remainder not in self._numbers:
                self._numbers[remainder] = len(self._remainders)
                self._remainders.append(remainder)
            self._by_view[view] = self._numbers[remainder]
        return self._by_view[view]

    def _laid_out(self) -> NDArray[Any]:
        """The reading of each key. It is ZERO where there is no such condition."""
        board = self.board
        rule = board.rule
        readings = self.readings
        layers = np.zeros((self.layers, self.cells.size), np.min_scalar_type(len(readings.all)))
        columns, rows = rule.period
        for kind, (x, y) in enumerate(rule.kinds):
            clues, *bans = (self.cropped(layer)[y::rows, x::columns] for layer in layers)
            clues[...] = readings.of_clues[kind]
            ys, xs = np.ogrid[y : board.height : rows, x : board.width : columns]
            for layer, ban, reading in zip(bans, rule.all_bans[kind], readings.of_bans[kind], strict=False):
                layer[...] = np.where(ban.applies(xs, ys, board.bounds), reading, ZERO)
        return layers.T.ravel()


@lru_cache(maxsize=1 << 14)
def _forced(remainder: Constraint, mine: int) -> list[Cell]:
    """The cells with this value in all its patterns. One that has no pattern would prove anything."""
    if not remainder.allowed:
        return []
    return [cell for cell in remainder.cells if not remainder.given({cell: 1 - mine}).allowed]
