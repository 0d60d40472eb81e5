"""Ordering the bars from top to bottom so that few nets are alive at once, and giving all their tracks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np

from minesmith.circuits.walk import operands_first
from minesmith.placement.logic import Matrix
from minesmith.support.progress import Progress

_FORCE_ROUNDS = 40
_SIFT_WINDOW = 60
# How many rows above the last one a bar looks for a gap.
_GAP_ROWS = 200


class Arrangement(NamedTuple):
    """A column for each net and a row for each bar. Those that share a track do not overlap."""

    columns: tuple[int, ...]
    rows: tuple[int, ...]

    @property
    def sites(self) -> int:
        return (max(self.columns) + 1) * (max(self.rows) + 1)


def arranged(matrix: Matrix, order: Sequence[int], offsets: Sequence[float]) -> Arrangement:
    """Go down the bars. Each takes the first gap, and a new net a column at its offset from its partners."""
    columns = [-1] * len(matrix.taps)
    rows = [-1] * len(order)
    width = max(cut_profile(matrix, order))
    untapped = [len(bars) for bars in matrix.taps]
    # The free columns, each column's first row below the nets that have ended, and each row's taken bits.
    free = set(range(width))
    tops = [0] * width
    taken: dict[int, int] = defaultdict(int)

    def nearest_free(net: int) -> int:
        partners = [columns[other] for bar in matrix.taps[net] for other in matrix.bars[bar].nets]
        known = sorted(column for column in partners if column >= 0)
        target = (known[len(known) // 2] if known else width // 2) + offsets[net]
        return min(free, key=lambda column: abs(column - target))

    for index in order:
        nets = matrix.bars[index].nets
        for net in sorted(nets, key=untapped.__getitem__, reverse=True):
            if columns[net] < 0:
                columns[net] = nearest_free(net)
                free.remove(columns[net])
        own = [columns[net] for net in nets]
        bits = (2 << max(own)) - (1 << min(own))
        first = max(len(taken) - _GAP_ROWS, *(tops[column] for column in own))
        rows[index] = next(row for row in count(first) if not taken[row] & bits)
        taken[rows[index]] |= bits
        for net in nets:
            untapped[net] -= 1
            if not untapped[net]:
                free.add(columns[net])
                tops[columns[net]] = max(rows[bar] for bar in matrix.taps[net]) + 1
    return Arrangement(tuple(columns), tuple(rows))


def cut_profile(matrix: Matrix, order: Sequence[int]) -> list[int]:
    """How many nets touch or pass each bar."""
    rank = {bar: place for place, bar in enumerate(order)}
    change = [0] * (len(order) + 1)
    for bars in matrix.taps:
        places = [rank[bar] for bar in bars]
        change[min(places)] += 1
        change[max(places) + 1] -= 1
    return list(accumulate(change[:-1]))


def good_order(matrix: Matrix, steps: int) -> list[int]:
    """The best of a few cheap orders, improved by sifting for about so many steps."""
    progress = Progress("ordering gates")

    def cost(order: list[int]) -> int:
        progress.update("comparing orders")
        return sum(width * width for width in cut_profile(matrix, order))

    starts = [list(range(len(matrix.bars))), _depth_first(matrix)]
    starts += [min(_force(matrix.taps, start), key=cost) for start in starts]
    starts.sort(key=cost)
    return min((sifted(matrix, start, steps // 2) for start in starts[:2]), key=cost)


def _depth_first(matrix: Matrix) -> list[int]:
    """Each bar just after the gates that feed it."""
    driver = {bar.nets[0]: index for index, bar in enumerate(matrix.bars) if bar.is_gate}
    feeding = {index for net, index in driver.items() if len(matrix.taps[net]) > 1}

    def feeders(index: int) -> list[int]:
        return [driver[net] for net in matrix.bars[index].nets if driver.get(net, index) != index]

    roots = (index for index in range(len(matrix.bars)) if index not in feeding)
    return list(operands_first(roots, feeders))


def _force(taps: Sequence[Sequence[int]], order: list[int]) -> Iterator[list[int]]:
    """Orders from FORCE: each bar moves to the mean of its nets' centres, where short nets pull hardest."""
    sizes = np.array([len(bars) for bars in taps])
    nets = np.repeat(np.arange(len(taps)), sizes)
    bars = np.concatenate(taps)
    pull = 1 / sizes[nets]
    ranks = np.argsort(order)
    for round_ in range(1, _FORCE_ROUNDS + 1):
        centres = np.bincount(nets, ranks[bars]) / sizes
        means = np.bincount(bars, pull * centres[nets]) / np.bincount(bars, pull)
        moved = np.argsort(means, kind="stable")
        ranks = np.argsort(moved)
        if round_ % 10 == 0:
            yield moved.tolist()


def sifted(matrix: Matrix, order: list[int], steps: int) -> list[int]:
    """Sifting: slide each bar to the nearby place where the nets are shortest, until none moves."""
    order, rank = list(order), np.argsort(order).tolist()
    nets = [[net for net in bar.nets if len(matrix.taps[net]) > 1] for bar in matrix.bars]
    first = [min(bars, key=rank.__getitem__) for bars in matrix.taps]
    last = [max(bars, key=rank.__getitem__) for bars in matrix.taps]

    def swap(place: int) -> int:
        """Exchange two neighbours, and return how much longer the nets get."""
        upper = order[place]
        lower = order[place + 1]
        growth = 0
        for net in nets[upper]:
            if net in nets[lower]:
                first[net] = lower if first[net] == upper else first[net]
                last[net] = upper if last[net] == lower else last[net]
            else:
                growth += (last[net] == upper) - (first[net] == upper)
        for net in nets[lower]:
            if net not in nets[upper]:
                growth += (first[net] == lower) - (last[net] == lower)
        order[place], order[place + 1] = lower, upper
        rank[lower] = place
        rank[upper] = place + 1
        return growth

    # A narrow window lets a long circuit have several whole passes: one wide spot would widen all of it.
    window = min(max(steps // (16 * len(order)), 6), _SIFT_WINDOW)
    improved = True
    progress = Progress("ordering gates")
    while improved:
        improved = False
        for bar in list(order):
            start = rank[bar]
            low = max(start - window, 0)
            high = min(start + window, len(order) - 1)
            steps -= 2 * (high - low)
            if steps < 0:
                return order
            progress.update("sifting")
            growth = sum(swap(place - 1) for place in range(start, low, -1))
            growths = list(accumulate((swap(place) for place in range(low, high)), initial=growth))
            for place in range(high, low + growths.index(min(growths)), -1):
                swap(place - 1)
            improved |= min(growths) < 0
    return order
