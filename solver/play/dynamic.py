"""Best play by dynamic programming on arrays. It suits generated boards: many layouts, and few guesses.

Moves with the same safe set are one guess, since the first makes the rest safe. For each set of
guesses survived, all the positions that it can lead to are valued at once.

A cell is a best move exactly when some best strategy wins only layouts in which the cell is safe:
such a strategy loses nothing by opening it first. So one pass finds every best move, silent or not.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minesmith.solver.budget import Budget
from minesmith.solver.count.constraints import Ints
from minesmith.solver.deduce.bitboard import to_flags
from minesmith.solver.play.game import Probe, observations

_TRANSPOSED_BYTES = 1 << 22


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
        packed = np.zeros((len(self._rows), (len(candidates) + 7) // 8), np.uint8)
        step = max(1, _TRANSPOSED_BYTES // (8 * len(self._rows)))
        for start in range(0, packed.shape[1], step):
            self._budget.tick("listing the moves")
            block = np.zeros((min(step, packed.shape[1] - start), len(self._rows)), np.uint8)
            for index, safe in enumerate(candidates[8 * start : 8 * (start + step)]):
                block[index >> 3] |= self._flags(safe).view(np.uint8) << (index & 7)
            packed[:, start : start + step] = block.T
        return np.array([int.from_bytes(row.tobytes(), "little") for row in packed], object)

    def _positions(self, made: int, rows: Ints, seen: Ints) -> _Positions:
        """The positions after the guesses in `made`. `rows` survive them, and `seen` tells those apart."""
        self._budget.tick(f"{len(self._known):,} sets of guesses valued")
        _, first, position = np.unique(seen, return_index=True, return_inverse=True)
        won, best = np.zeros(len(first), np.int64), np.zeros(len(first), object)
        # With no guess left to make, the player bets on one layout.
        last = np.flatnonzero(self._safe_guesses[rows] == made.bit_count())
        won[position[last]] = 1
        np.bitwise_or.at(best, position[last], self._safe_candidates[rows[last]])
        for guess, safe in enumerate(self._safe):
            after = made | 1 << guess
            if after == made:
                continue
            if after not in self._known:
                kept = np.flatnonzero(safe[rows])
                if len(kept) == 0:
                    continue
                refined = position[kept] * len(self._rows) + self._seen[guess][rows[kept]]
                self._known[after] = self._positions(after, rows[kept], refined)
            outcomes = self._known[after]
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
