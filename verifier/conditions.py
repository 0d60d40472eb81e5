"""All that a layout must meet, in flat arrays: each clue of the board, and each ban at each cell.

A *condition* is one of those. Its key is its place times `layers`, plus 0 for the clue or k for the cell's
k-th ban. So the keys of a plain board are its places.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import Board
from minesmith.grids.constraint import Constraint, table_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.solver.unfold.clues import Places, distinct
from minesmith.solver.unfold.padded import OUTSIDE, PaddedBoard, padded_rows
from minesmith.verifier.readings import ZERO, readings_of

Keys = NDArray[np.int64]

_MARGIN_STEPS = 4
_BAND = 1 << 20
# A reading has fewer cells than this, so a sum or a set of its cells fits as many bits.
_BITS = 16


class Conditions(PaddedBoard):
    """A board's conditions, and what they say of the cells that are `unknown`. Other flags are mines."""

    def __init__(self, board: Board, unknown: Mask) -> None:
        rule = board.rule
        columns, rows = (_MARGIN_STEPS * max(1, reach) for reach in rule.reach)
        super().__init__(board, (columns, rows))
        self.unknown = self.spread(unknown, False)
        self.readings = readings_of(rule)
        self.layers = 1 + max(map(len, rule.all_bans))
        self.reading_of = self._laid_out()
        # The cells of each reading. Short rows end in the place itself, with the weight 0.
        self._offsets = [self.offsets(reading.steps) for reading in self.readings.all]
        self.steps = padded_rows([offsets or [0] for offsets in self._offsets], np.int64)
        self._near = padded_rows(
            [self.offsets(rule.near(kind), kind) or [0] for kind in rule.kinds], np.int64
        )
        self._kinds = rule.kind(*self.coordinates(np.arange(rule.period[1] * self._width)))
        # What conditions say of unknown cells, by number. The cells are offsets from the condition's place.
        self.remainders = [Constraint((), 1)]
        self._numbers = {self.remainders[0]: 0}
        self._by_view: dict[int, int] = {}

    def around(self, places: Places) -> Places:
        """A row for each place: those that it reads or is read by, padded with the place itself."""
        return self._near[self._kinds[places % len(self._kinds)]] + places[:, None]

    def reading_at(self, place: int) -> int:
        """The reading of a cell's clue."""
        return int(self.reading_of[place * self.layers])

    def seen_from(self, place: int) -> list[int]:
        """The places that a cell's clue reads."""
        return [place + offset for offset in self._offsets[self.reading_at(place)]]

    def read_by(self, keys: Keys) -> Places:
        """A row for each condition: the places that it reads, in the order of its reading's weights."""
        places = self.steps.take(self.reading_of[keys], axis=0)
        places += (keys // self.layers)[:, None]
        return places

    def bands(self) -> Iterator[Keys]:
        """The keys in order, a band at a time, but for most of those that read no hidden cell and hold.

        The clue of a covered cell is among them, though it says nothing until the cell is opened.
        """
        steps, size = np.unique(self.steps).tolist(), _BAND // self.layers
        # The margin is wider than any step.
        first, last = self.place(0, 0), self.place(self.board.width, self.board.height - 1)
        for start in range(first, last, size):
            stop = min(start + size, last)
            states = self.cells[start + steps[0] : stop + steps[-1]]
            hidden = (states == COVERED) | (states == FLAG)
            wanted = self.cells[start:stop] != self._quiet_code
            for step in steps:
                wanted |= hidden[step - steps[0] :][: stop - start]
            keys = self._keys_at(start + np.flatnonzero(wanted))
            states = self.cells[keys // self.layers]
            yield keys[(keys % self.layers > 0) | ((states != BLANK) & (states != FLAG))]

    @cached_property
    def _quiet_code(self) -> int:
        """A clue at which every condition holds if there is no mine near, or else OUTSIDE."""
        readings, codes = np.ogrid[: len(self.steps), :BLANK]
        is_quiet = self.readings.hold(readings, codes, np.zeros_like(readings)).all(axis=0)
        return int(is_quiet.argmax()) if is_quiet.any() else OUTSIDE

    def remainder_numbers(self, keys: Keys) -> NDArray[np.int64]:
        """For each condition, the index in `remainders` of what it says of unknown cells: 0 for nothing."""
        readings, places = self.reading_of[keys], self.read_by(keys)
        weights = self.readings.weights[readings]
        is_unknown = self.unknown[places] & (weights != 0)
        unknown = is_unknown @ (1 << np.arange(places.shape[1]))
        known = np.where((self.cells[places] == FLAG) & ~is_unknown, weights, 0).sum(axis=1, dtype=np.int64)
        states = self.cells[keys // self.layers]
        views = ((readings.astype(np.int64) << _BITS | states) << _BITS | unknown) << _BITS | known
        different = distinct(views)
        numbers = np.array([self._remainder_number(view) for view in different.tolist()], np.int64)
        return numbers[different.searchsorted(views)]

    def constraints(self, keys: Keys) -> Iterator[tuple[int, Constraint, list[int]]]:
        """Each condition that says something of unknown cells: its key, what it says, and their places."""
        for key, number in zip(keys.tolist(), self.remainder_numbers(keys).tolist(), strict=True):
            if number:
                remainder, origin = self.remainders[number], key // self.layers
                yield key, remainder, [origin + dy * self._width + dx for dx, dy in remainder.cells]

    def forced(self, keys: Keys, mine: int) -> Places:
        """The unknown places that one of these conditions, by itself, makes mines (1) or safe (0)."""
        numbers = self.remainder_numbers(keys)
        different = distinct(np.append(numbers, 0))
        offsets = [self.offsets(_forced(self.remainders[one], mine)) for one in different.tolist()]
        rows = different.searchsorted(numbers)
        is_forced = padded_rows([[True] * len(some) for some in offsets], np.bool_)[rows]
        return distinct(((keys // self.layers)[:, None] + padded_rows(offsets, np.int64)[rows])[is_forced])

    def keys_near(self, places: Places) -> Keys:
        """The conditions that may read one of these places, in order."""
        return self._keys_at(distinct(np.append(places, self.around(places))))

    def _keys_at(self, places: Places) -> Keys:
        keys = (places[:, None] * self.layers + np.arange(self.layers)).ravel()
        return keys[self.reading_of[keys] != ZERO]

    def _remainder_number(self, view: int) -> int:
        if view not in self._by_view:
            parts = (view >> _BITS * place & (1 << _BITS) - 1 for place in (3, 2, 1, 0))
            remainder = self._remainder(*parts)
            # One with no unknown cell holds or fails whatever they are.
            if not remainder.cells or remainder.is_trivial:
                remainder = self.remainders[0]
            if remainder not in self._numbers:
                self._numbers[remainder] = len(self.remainders)
                self.remainders.append(remainder)
            self._by_view[view] = self._numbers[remainder]
        return self._by_view[view]

    def _remainder(self, reading: int, state: int, unknown: int, known: int) -> Constraint:
        steps, weights, _ = self.readings.all[reading]
        cells, sums = [], [known]
        for index, (step, weight) in enumerate(zip(steps, weights, strict=True)):
            if unknown >> index & 1:
                cells.append(step)
                sums += [total + weight for total in sums]
        return Constraint(tuple(cells), table_of(self.readings.hold(reading, state, np.array(sums)).tolist()))

    def _laid_out(self) -> NDArray[Any]:
        """The reading of each key. It is ZERO where there is no such condition."""
        board, rule, readings = self.board, self.board.rule, self.readings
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
