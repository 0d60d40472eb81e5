"""Giving each net a column and each bar a row."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from minesmith.placement.logic.bars import Matrix
from minesmith.placement.matrix.ordering import cut_profile


@dataclass(frozen=True)
class Arrangement:
    """A column for each net and a row for each bar. Those that share a track do not overlap."""

    columns: list[int]
    rows: list[int]

    @property
    def tiles(self) -> int:
        return (max(self.columns) + 1) * (max(self.rows) + 1)


def dense(tracks: Sequence[int]) -> list[int]:
    """Rows or columns numbered again in the same order, with no gaps."""
    places = {track: place for place, track in enumerate(sorted(set(tracks)))}
    return [places[track] for track in tracks]


def greedy_arrangement(matrix: Matrix, order: Sequence[int], rng: random.Random) -> Arrangement:
    """Go down the bars, give each new net the free column nearest its partners, then lift the bars."""
    taps = matrix.bars_of_nets()
    width = max(cut_profile(taps, order))
    untapped = [len(bars) for bars in taps]
    columns = [-1] * len(taps)
    free = set(range(width))
    floor = [0] * width
    rows = [0] * len(order)
    for index in order:
        nets = [pin.net for pin in matrix.bars[index].pins]
        for net in nets:
            if columns[net] < 0:
                partners = [columns[pin.net] for bar in taps[net] for pin in matrix.bars[bar].pins]
                known = sorted(column for column in partners if column >= 0)
                target = (known[len(known) // 2] if known else rng.randrange(width)) + rng.random() - 0.5
                columns[net] = min(free, key=lambda column, target=target: abs(column - target))  # type: ignore[misc]
                free.remove(columns[net])
        low, high = min(columns[net] for net in nets), max(columns[net] for net in nets) + 1
        rows[index] = max(floor[low:high])
        floor[low:high] = [rows[index] + 1] * (high - low)
        for net in nets:
            untapped[net] -= 1
            if not untapped[net]:
                free.add(columns[net])
    return Arrangement(columns, rows)
