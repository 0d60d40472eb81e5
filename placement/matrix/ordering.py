"""Ordering the bars from top to bottom so that few nets are alive at once."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from minesmith.placement.logic.bars import Matrix
from minesmith.support.progress import Progress

_FORCE_ROUNDS = 40
_SIFT_WINDOW = 60


def cut_profile(taps: Sequence[Sequence[int]], order: Sequence[int]) -> list[int]:
    """How many nets touch or pass each bar."""
    rank = {bar: place for place, bar in enumerate(order)}
    change = [0] * (len(order) + 1)
    for bars in taps:
        places = [rank[bar] for bar in bars]
        change[min(places)] += 1
        change[max(places) + 1] -= 1
    return list(accumulate(change[:-1]))


def good_order(matrix: Matrix, steps: int) -> list[int]:
    """The best of a few cheap orders, improved by sifting for about so many steps."""
    taps = matrix.bars_of_nets()
    ports = [index for index, bar in enumerate(matrix.bars) if bar.kind == "port"]
    if ports:
        return ports + [index for index in range(len(matrix.bars)) if index not in ports]

    progress = Progress("ordering gates")

    def cost(order: list[int]) -> int:
        progress.update("comparing orders")
        return sum(width * width for width in cut_profile(taps, order))

    starts = [list(range(len(matrix.bars))), _depth_first(matrix, taps)]
    starts += [min(_force(taps, start), key=cost) for start in starts]
    starts = sorted(starts, key=cost)[:2]
    return min((_sifted(matrix, taps, start, steps // len(starts)) for start in starts), key=cost)


def _depth_first(matrix: Matrix, taps: Sequence[Sequence[int]]) -> list[int]:
    """Each bar just after the gates that feed it."""
    driver = {bar.pins[0].net: index for index, bar in enumerate(matrix.bars) if bar.kind in ("and", "xor")}
    roots = [
        index
        for index, bar in enumerate(matrix.bars)
        if driver.get(bar.pins[0].net) != index or len(taps[bar.pins[0].net]) == 1
    ]
    # Every build comes this way, and loading networkx would take a tenth of a small one's time.
    order: list[int] = []
    seen: set[int] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        index, fed = stack.pop()
        if fed:
            order.append(index)
        elif index not in seen:
            seen.add(index)
            stack.append((index, True))
            stack += [
                (driver[pin.net], False) for pin in reversed(matrix.bars[index].pins) if pin.net in driver
            ]
    return order


def _force(taps: Sequence[Sequence[int]], order: list[int]) -> Iterator[list[int]]:
    """Orders from the FORCE heuristic: each bar moves to the mean of its nets' centres, again and again.

    A short net pulls hardest.
    """
    sizes = np.array([len(bars) for bars in taps])
    nets = np.repeat(np.arange(len(taps)), sizes)
    bars = np.concatenate([np.array(bars) for bars in taps])
    pull = 1 / sizes[nets]
    ranks = np.argsort(order)
    for round_ in range(1, _FORCE_ROUNDS + 1):
        centres = np.bincount(nets, ranks[bars]) / sizes
        moved = np.argsort(np.bincount(bars, pull * centres[nets]) / np.bincount(bars, pull), kind="stable")
        ranks = np.argsort(moved)
        if round_ % 10 == 0:
            yield moved.tolist()


def _sifted(matrix: Matrix, taps: Sequence[Sequence[int]], order: list[int], steps: int) -> list[int]:
    """Sifting: slide each bar to the nearby place where the nets are shortest, until none moves."""
    order = list(order)
    rank = np.argsort(order).tolist()
    nets = [[pin.net for pin in bar.pins if len(taps[pin.net]) > 1] for bar in matrix.bars]
    first = [min(bars, key=rank.__getitem__) for bars in taps]
    last = [max(bars, key=rank.__getitem__) for bars in taps]

    def swap(place: int) -> int:
        """Exchange two neighbours, and return how much longer the nets get."""
        upper, lower = order[place], order[place + 1]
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
        rank[lower], rank[upper] = place, place + 1
        return growth

    # A narrow window lets a long circuit have several whole passes: one wide spot would widen all of it.
    window = min(max(steps // (16 * len(order)), 6), _SIFT_WINDOW)
    improved, progress = True, Progress("ordering gates")
    while improved:
        improved = False
        for bar in list(order):
            start = rank[bar]
            low, high = max(start - window, 0), min(start + window, len(order) - 1)
            steps -= 2 * (high - low)
            if steps < 0:
                return order
            progress.update("sifting")
            growth = sum(swap(place - 1) for place in range(start, low, -1))
            growths = list(accumulate((swap(place) for place in range(low, high)), initial=growth))
            best = low + growths.index(min(growths))
            for place in range(high, best, -1):
                swap(place - 1)
            improved |= min(growths) < 0
    return order
