"""Making an arrangement smaller: take out a row or a column, then anneal until nothing overlaps.

Nets and bars are alike here. Each is a segment on a track, and reaches from the first to the last
track of the segments that it meets. The cost is their length, plus a price on each overlap and detour.
"""

import random
from collections.abc import Iterable, Iterator

from minesmith.placement.logic.bars import Matrix
from minesmith.placement.matrix.arrangement import Arrangement, dense

# For each pair of segments that overlap, and for each tile that they share. A tile of length costs 1.
_CLASH_PRICE = 24
_OVERLAP_PRICE = 3
# For each gate that needs a detour, with a column of its own.
_DETOUR_PRICE = 14


class _Annealer:
    """Simulated annealing of segments on tracks.

    Segments are numbered nets first, then bars. Axis 0 holds the columns and axis 1 the rows.
    """

    def __init__(self, matrix: Matrix, start: Arrangement, rng: random.Random) -> None:
        self.rng = rng
        self.nets = len(matrix.nodes)
        self.meets = [[self.nets + bar for bar in bars] for bars in matrix.bars_of_nets()]
        self.meets += [[pin.net for pin in bar.pins] for bar in matrix.bars]
        # For each segment, the cramped bars whose need for a detour it can change.
        self.sways: list[set[int]] = [set() for _ in self.meets]
        self.hosts = {self.nets + bar: nets for bar, nets in matrix.cramped.items()}
        for bar, hosts in self.hosts.items():
            for segment in (*self.meets[bar], *(other for net in hosts for other in self.meets[net])):
                self.sways[segment].add(bar)
        self.reset(start)

    def detours(self, bars: Iterable[int]) -> int:
        """How many of these cramped bars have no host that lies in their middle and ends there."""
        track, low, high = self.track, self.low, self.high
        return sum(
            not any(
                low[bar] < track[net] < high[bar] and track[bar] in (low[net], high[net])
                for net in self.hosts[bar]
            )
            for bar in bars
        )

    def reset(self, arrangement: Arrangement) -> None:
        self.track = arrangement.columns + arrangement.rows
        self._index()

    def _index(self) -> None:
        self.low = [min(self.track[other] for other in others) for others in self.meets]
        self.high = [max(self.track[other] for other in others) for others in self.meets]
        sizes = max(self.track[: self.nets]) + 1, max(self.track[self.nets :]) + 1
        self.members: list[list[list[int]]] = [[[] for _ in range(size)] for size in sizes]
        for segment, track in enumerate(self.track):
            self.members[segment >= self.nets][track].append(segment)

    def arrangement(self) -> Arrangement:
        return Arrangement(dense(self.track[: self.nets]), dense(self.track[self.nets :]))

    def clashing(self) -> list[int]:
        found = set()
        for members in (members for axis in self.members for members in axis):
            ordered = sorted(members, key=self.low.__getitem__)
            for one, other in zip(ordered, ordered[1:], strict=False):
                if self.low[other] <= self.high[one]:
                    found |= {one, other}
        return sorted(found)

    def remove_track(self, axis: int) -> None:
        """Merge a lightly used track into a neighbour."""
        tracks = self.members[axis]
        candidates = sorted(self.rng.sample(range(len(tracks)), min(len(tracks), 12)))
        gone = min(candidates, key=lambda t: sum(self.high[s] - self.low[s] + 2 for s in tracks[t]))
        for segment in range(self.nets, len(self.track)) if axis else range(self.nets):
            self.track[segment] -= self.track[segment] >= max(gone, 1)
        self._index()

    def anneal(self, moves: int, coolness: int, focus: list[int]) -> None:
        """Try so many moves, half of them at or next to the segments in `focus`.

        A move that costs 1 more is taken with the chance 1 - coolness/16.
        """
        # Ratios of whole numbers, so that no machine's `exp` changes a board.
        odds = [(16 - coolness) ** rise / 16**rise for rise in range(60)]
        for _ in range(moves):
            segment = self._pick(focus)
            source, target = self.track[segment], self._target(segment)
            in_way = self._displaced(segment, target)
            if in_way is None:
                continue
            change = self._shift(segment, target) + sum(self._shift(one, source) for one in in_way)
            if change > 0 and (change >= len(odds) or self.rng.random() >= odds[change]):
                for one in in_way:
                    self._shift(one, target)
                self._shift(segment, source)

    def _any(self, segments: list[int]) -> int:
        return segments[int(self.rng.random() * len(segments))]

    def _pick(self, focus: list[int]) -> int:
        chance = self.rng.random
        if focus and chance() < 0.5:
            segment = self._any(focus)
            return self._any(self.meets[segment]) if chance() < 0.5 else segment
        return int(chance() * len(self.track))

    def _target(self, segment: int) -> int:
        """A track near the segment's own, or near that of a segment which it is joined to."""
        centre = self.track[self._any(self.meets[self._any(self.meets[segment])])]
        return centre + int((self.rng.random() - 0.5) * (6 if self.rng.random() < 0.7 else 40))

    def _displaced(self, segment: int, target: int) -> list[int] | None:
        """The segments that change places with one that moves. None if the move is not worth a try."""
        lines, low, high = self.members[segment >= self.nets], self.low, self.high
        if target == self.track[segment] or not 0 <= target < len(lines):
            return None
        in_way = [one for one in lines[target] if low[one] <= high[segment] and high[one] >= low[segment]]
        if len(in_way) > 2:
            return None
        return [] if self.rng.random() < 0.15 else in_way

    def _price(self, segment: int, line: list[int], first: int, last: int) -> int:
        """The cost of a segment that reaches from `first` to `last`, on a track with these members."""
        low, high, total = self.low, self.high, last - first
        for other in line:
            if low[other] <= last and high[other] >= first and other != segment:
                total += _CLASH_PRICE + _OVERLAP_PRICE * (min(last, high[other]) - max(first, low[other]))
        return total

    def _shift(self, segment: int, target: int) -> int:
        """Move a segment, and return the change of cost."""
        track, low, high, price = self.track, self.low, self.high, self._price
        lines, across = self.members[segment >= self.nets], self.members[segment < self.nets]
        source, first, last = track[segment], low[segment], high[segment]
        change = price(segment, lines[target], first, last) - price(segment, lines[source], first, last)
        swayed = self.sways[segment]
        if swayed:
            change -= _DETOUR_PRICE * self.detours(swayed)
        lines[source].remove(segment)
        lines[target].append(segment)
        track[segment] = target
        for other in self.meets[segment]:
            before, after = low[other], high[other]
            if not (before < source < after and before <= target <= after):
                tracks = [track[one] for one in self.meets[other]]
                first, last = min(tracks), max(tracks)
                if first != before or last != after:
                    line = across[track[other]]
                    change += price(other, line, first, last) - price(other, line, before, after)
                    low[other], high[other] = first, last
        return change + _DETOUR_PRICE * self.detours(swayed) if swayed else change


def squeezed(matrix: Matrix, start: Arrangement, moves: int, rng: random.Random) -> Iterator[Arrangement]:
    """Arrangements without overlap, none larger than the one before, found in about so many moves."""
    annealer = _Annealer(matrix, start, rng)
    batch = 2 * len(annealer.track)
    # A move looks at every segment on a track, so long tracks get fewer moves.
    moves //= 1 + len(matrix.nodes) // len(annealer.members[0]) // 40
    best, patience, axis = start, 6, 1
    while moves >= batch:
        if len(annealer.members[axis]) > 1:
            annealer.remove_track(axis)
        clashing = annealer.clashing()
        for spent in range(patience):
            if not clashing or moves <= 0:
                break
            annealer.anneal(batch, 5 + 8 * spent // patience, clashing)
            moves -= batch
            clashing = annealer.clashing()
        moves -= batch // 4
        if clashing:
            patience += patience // 4
            axis ^= 1
        else:
            best = annealer.arrangement()
            yield best
        annealer.reset(best)


def shaken(matrix: Matrix, start: Arrangement, rng: random.Random) -> Arrangement | None:
    """A nearby arrangement that is no larger, or None if the shake left an overlap."""
    annealer = _Annealer(matrix, start, rng)
    annealer.anneal(min(2 * len(annealer.track), 60), 6, [])
    return None if annealer.clashing() else annealer.arrangement()
