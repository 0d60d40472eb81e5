"""A rule's tables in the form in which the verifier uses them: a weighted sum, and a look-up by its value.

Any table has this form, since weights 1, 2, 4, ... make the sum the pattern itself. A table that depends only
on the count of mines gets the weight 1 throughout, so that the forms round a plain number cancel.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, Ban, Mask, Rule
from minesmith.solver.unfold.padded import OUTSIDE, padded_rows

# The two outcomes of a ban. A sum that no pattern gives is BROKEN too. Later outcomes are sets of clues.
BROKEN, KEPT = 0, 1
# The reading of no cell, which says that a sum is 0.
ZERO = 0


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
        outcome_of = {codes: outcome for outcome, codes in enumerate(rule.clue_sets, KEPT + 1)}
        self._numbers = {Reading((), (), (KEPT,)): ZERO}
        # For each kind of cell, the reading of its clue, and those of its bans.
        self.of_clues = [
            self._number(steps, [outcome_of[codes] for codes in shown]) for steps, shown in rule.tables
        ]
        self.of_bans = [[self._number(ban.steps, _verdicts(ban)) for ban in bans] for bans in rule.all_bans]
        self.all = list(self._numbers)
        self.weights = padded_rows([reading.weights or (0,) for reading in self.all], np.int16)
        # Each reading's outcomes stand between two that are BROKEN.
        rows = [(BROKEN, *reading.outcomes, BROKEN) for reading in self.all]
        self._outcomes = padded_rows(rows, np.int32)
        self._fits = np.zeros((len(self.clue_sets), OUTSIDE + 1), np.bool_)
        self._fits[KEPT] = self._fits[KEPT:, BLANK:] = True
        for outcome, codes in enumerate(self.clue_sets):
            self._fits[outcome, sorted(codes)] = True

    def outcome(self, readings: Any, sums: Any, scale: int = 1) -> NDArray[np.int32]:
        """The outcome of sums that are given times the scale."""
        if scale != 1:
            sums = np.where(sums % scale, -1, sums // scale)
        return self._outcomes[readings, np.clip(sums + 1, 0, self._outcomes.shape[1] - 1)]

    def hold(self, readings: Any, states: Any, sums: Any, scale: int = 1) -> Mask:
        """Whether the sums keep the bans, or give the clues of cells in these states."""
        return self._fits[self.outcome(readings, sums, scale), states]

    def _number(self, steps: tuple[Cell, ...], outcomes: Sequence[int]) -> int:
        by_count = tuple(outcomes[(1 << count) - 1] for count in range(len(steps) + 1))
        if all(outcome == by_count[pattern.bit_count()] for pattern, outcome in enumerate(outcomes)):
            reading = Reading(steps, (1,) * len(steps), by_count)
        else:
            reading = Reading(steps, tuple(1 << index for index in range(len(steps))), tuple(outcomes))
        return self._numbers.setdefault(reading, len(self._numbers))


@lru_cache(maxsize=16)
def readings_of(rule: Rule) -> Readings:
    return Readings(rule)


def _verdicts(ban: Ban) -> list[int]:
    return [KEPT if ban.allowed >> pattern & 1 else BROKEN for pattern in range(1 << len(ban.steps))]
