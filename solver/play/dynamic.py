"""Best play by dynamic programming on arrays. It suits generated boards: many layouts, and few guesses.

Moves with the same safe set are one guess, since the first makes the rest safe. For each set of
guesses survived, all the positions that it can lead to are valued at once.

A cell is a best move exactly when some best strategy wins only layouts in which the cell is safe:
such a strategy loses nothing by opening it first. So one pass finds every best move, silent or not.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minesmith.solver.bits import Ints, equal_rows, members, to_flags
from minesmith.solver.budget import Budget
from minesmith.solver.play.game import Probe, observations


class _Positions(NamedTuple):
    """For each position: one of its layouts, W, and its best candidates as the bits of an int."""

    sample: Ints
    won: Ints
    best: Ints


class GuessTable:
    """The game on a set of layouts, which are numbered afresh."""

    def __init__(self, layouts: int, moves: Sequence[Probe], budget: Budget) -> None:
        self._budget = budget
        self._width = layouts.bit_length()
        self._rows = np.flatnonzero(to_flags(layouts, self._width))
        self._guesses: dict[int, list[Probe]] = {}
        for move in moves:
            if move.tells_apart(layouts):
                self._guesses.setdefault(layouts & move.safe, []).append(move)
        self._free = self._guesses.pop(layouts, [])
        self._safe_guesses = np.zeros(len(self._rows), np.int64)
        for safe in self._guesses:
            self._safe_guesses += self._flags(safe)

    def is_small(self) -> bool:
        """Whether the table is worth filling.

        Work is 2^k for a layout with k safe guesses. A pspace board has 4^k layouts or more.
        """
        return 4 ** int(self._safe_guesses.max()) <= len(self._rows)

    def solve(self, candidates: Sequence[int]) -> tuple[int, list[bool]]:
        """W, and which of the candidates, each a first move's safe set, reach it."""
        self._safe = [self._flags(safe) for safe in self._guesses]
        self._seen = [observations(moves, self._rows) for moves in self._guesses.values()]
        self._safe_candidates = self._by_layout(candidates)
        self._known: dict[int, _Positions] = {}
        start = self._positions(0, np.arange(len(self._rows)), observations(self._free, self._rows))
        best = np.bitwise_and.reduce(start.best)
        return int(start.won.sum()), to_flags(best, len(candidates)).tolist()

    def _flags(self, layouts: int) -> Ints:
        return to_flags(layouts, self._width)[self._rows]

    def _by_layout(self, candidates: Sequence[int]) -> Ints:
        """For each layout, the candidates that are safe in it."""
        self._budget.require(len(candidates) * len(self._rows) // 2)
        packed = np.zeros(((len(candidates) + 7) // 8, len(self._rows)), np.uint8)
        for index, safe in self._budget.ticking(enumerate(candidates), "listing the moves"):
            packed[index >> 3] |= self._flags(safe).view(np.uint8) << (index & 7)
        return np.array([int.from_bytes(column.tobytes(), "little") for column in packed.T], object)

    def _positions(self, made: int, rows: Ints, seen: Ints) -> _Positions:
        """The positions after the guesses in `made`. `rows` survive them, and `seen` tells those apart."""
        self._budget.tick(f"{len(self._known):,} sets of guesses valued")
        first, position = equal_rows([seen], len(seen))
        won = np.zeros(len(first), np.int64)
        best = np.zeros(len(first), object)
        # With no guess left to make, the player bets on one layout.
        last = np.flatnonzero(self._safe_guesses[rows] == made.bit_count())
        won[position[last]] = 1
        np.bitwise_or.at(best, position[last], self._safe_candidates[rows[last]])
        for guess in members(~made & (1 << len(self._safe)) - 1):
            after = made | 1 << guess
            if after not in self._known and (kept := np.flatnonzero(self._safe[guess][rows])).size:
                refined = position[kept] * len(self._rows) + self._seen[guess][rows[kept]]
                self._known[after] = self._positions(after, rows[kept], refined)
            if outcomes := self._known.get(after):
                _improve(won, best, position[rows.searchsorted(outcomes.sample)], outcomes)
        return _Positions(rows[first], won, best)


def _improve(won: Ints, best: Ints, origin: Ints, outcomes: _Positions) -> None:
    """Take one guess into account. Each of its outcomes arises from the position in `origin`."""
    order = np.argsort(origin, kind="stable")
    starts = np.flatnonzero(np.diff(origin[order], prepend=-1))
    positions = origin[order[starts]]
    totals = np.add.reduceat(outcomes.won[order], starts)
    agreed = np.bitwise_and.reduceat(outcomes.best[order], starts)
    equal, better = totals == won[positions], totals > won[positions]
    best[positions[equal]] |= agreed[equal]
    best[positions[better]] = agreed[better]
    won[positions[better]] = totals[better]
