"""Best play by memoised branch and bound. It suits ordinary positions, which have many moves.

The value of a set of layouts is W, the number of them that best play wins. Each search is given a
floor: it returns W if that is above the floor, and otherwise a bound between W and the floor.
"""

import sys
from collections.abc import Sequence

import numpy as np

from minesmith.solver.bits import to_bits, to_flags
from minesmith.solver.budget import Budget
from minesmith.solver.play.game import Probe, observations

_ENTRY_BYTES = 200
_BYTES_BETWEEN_TICKS = 1 << 20


def search(
    layouts: int, moves: Sequence[Probe], candidates: Sequence[int], budget: Budget
) -> tuple[int, list[bool]]:
    """The most that one of the candidates wins, and which do. A candidate is a first move's safe set."""
    rows = np.flatnonzero(to_flags(layouts, layouts.bit_length()))
    # Of layouts that no move tells apart at most one is won, so they count as one. This tightens the bounds.
    kinds = observations(moves, rows)

    def merged(some: int) -> int:
        return to_bits(np.bincount(kinds[to_flags(some, layouts.bit_length())[rows]]) > 0)

    moves = [Probe(merged(safe), tuple(map(merged, outcomes))) for safe, outcomes in moves]
    survivors = list(map(merged, candidates))
    tree = _Tree(int(kinds.max()), budget)
    values = {0: 0}
    best = 1
    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(depth + 4 * len(moves))
    try:
        for safe in sorted(dict.fromkeys(filter(None, survivors)), key=int.bit_count, reverse=True):
            values[safe] = tree.won(safe, safe.bit_count(), moves, best - 1)
            best = max(best, values[safe])
    finally:
        sys.setrecursionlimit(depth)
    return best, [values[safe] == best for safe in survivors]


class _Tree:
    """The game tree, with a memo of bounds on W."""

    def __init__(self, width: int, budget: Budget) -> None:
        # For a set of layouts: an upper bound on W, and whether it is W itself.
        self._known: dict[int, tuple[int, bool]] = {}
        self._budget = budget
        entry_bytes = _ENTRY_BYTES + width // 7
        self._capacity = budget.bytes // entry_bytes
        self._tick_every = max(1, _BYTES_BETWEEN_TICKS // entry_bytes)
        self._searched = 0

    def won(self, layouts: int, size: int, moves: Sequence[Probe], floor: int) -> int:
        bound, exact = self._known.get(layouts, (size, False))
        if exact or bound <= floor:
            return bound
        self._searched += 1
        if self._searched % self._tick_every == 0:
            self._budget.tick(f"{self._searched:,} positions searched")
            if len(self._known) > self._capacity:
                self._known.clear()
        parts, guesses = _sort_out(layouts, moves)
        if len(parts) > 1:
            value = self._total(parts, size, guesses, floor)
        else:
            value = self._best_guess(layouts, guesses, floor, bound)
        self._known[layouts] = (value, value > floor)
        return value

    def _best_guess(self, layouts: int, guesses: Sequence[Probe], floor: int, bound: int) -> int:
        best = 1
        tried: list[int] = []
        ranked = [((safe := layouts & move.safe).bit_count(), safe, move.outcomes) for move in guesses]
        for size, safe, outcomes in sorted(ranked, key=lambda guess: -guess[0]):
            if size <= max(best, floor) or best >= bound:
                return best if best >= bound else max(best, size)
            # A guess that makes an earlier guess safe is no better than that one.
            if not any(safe & earlier == safe for earlier in tried):
                tried.append(safe)
                parts = [part for outcome in outcomes if (part := safe & outcome)]
                best = max(best, self._total(parts, size, guesses, max(best, floor)))
        return best

    def _total(self, parts: Sequence[int], total: int, moves: Sequence[Probe], floor: int) -> int:
        """The sum of W over the parts. `total` starts as their size, and falls as each is bounded."""
        unsettled = []
        for part in parts:
            if (size := part.bit_count()) > 1:
                bound, exact = self._known.get(part, (size, False))
                total -= size - bound
                if not exact:
                    unsettled.append([size, bound, part])
        unsettled.sort(reverse=True)
        if len(unsettled) > 1:
            # Asking whether a part is won outright is cheap, and the answers often refute the move.
            for entry in unsettled:
                size, bound, part = entry
                if bound == size and total > floor:
                    entry[1] = self.won(part, size, moves, size - 1)
                    total -= size - entry[1]
        for size, bound, part in unsettled:
            if total <= floor:
                break
            total += self.won(part, size, moves, floor - total + bound) - bound
        return total


def _sort_out(layouts: int, moves: Sequence[Probe]) -> tuple[list[int], list[Probe]]:
    """The parts that the safe moves split the layouts into, and the other moves that are not silent."""
    parts = [layouts]
    guesses = []
    for move in moves:
        safe = layouts & move.safe
        if safe == layouts:
            parts = [part for whole in parts for outcome in move.outcomes if (part := whole & outcome)]
        elif safe:
            for outcome in move.outcomes:
                if shown := safe & outcome:
                    if shown != safe:
                        guesses.append(move)
                    break
    return parts, guesses
