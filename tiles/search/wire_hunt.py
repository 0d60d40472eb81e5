"""Ever more pairs of wires on one background, the short and narrow ones first."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from minesmith.gadgets.search.proposing import Effort
from minesmith.gadgets.search.runner import Runner
from minesmith.gadgets.wire import Wire
from minesmith.tiles.search.axes import Axes, WirePair, times
from minesmith.tiles.search.wires import WireSearch, cost, is_sound, southward_images

_WORK = 4000
_SHAPES_A_TURN = 6
_LONGEST, _WIDEST = 12, 8
# A wire that needs the clue just beyond a tile's edge needs a collar of two steps, and so larger tiles.
_COLLAR_PRICES = {1: 1, 2: 2}


class _StripSize(NamedTuple):
    price: int
    # In steps of the axis.
    period: int
    band: range
    collar: int


class _KnownWire(NamedTuple):
    wire: Wire
    collar: int


class WireHunt:
    """Each call of `more_pairs` tries a few more shapes of wire."""

    def __init__(self, axes: Axes, properties: frozenset[str], runner: Runner) -> None:
        self.axes, self._properties, self._runner = axes, properties, runner
        self._shapes = [self._shapes_along(axis) for axis in (0, 1)]
        # The wires of each axis that no symmetry gave a partner, and all shapes that have a wire.
        self._single: tuple[list[_KnownWire], list[_KnownWire]] = [], []
        self._filled: set[tuple[int, int, range]] = set()
        self._is_symmetric = False
        self.is_over = False
        self.wires = 0

    def _shapes_along(self, axis: int) -> Iterator[_StripSize]:
        along, across = self.axes.steps[axis][axis], self.axes.steps[1 - axis][1 - axis]
        periods, widths = range(1, max(_LONGEST // along, 2) + 1), range(1, _WIDEST + 1)
        shapes = [
            _StripSize(
                (period * along + 1) * (width + 1) * price, period, range(first, first + width), collar
            )
            for period, width, first, (collar, price) in product(
                periods, widths, range(across), _COLLAR_PRICES.items()
            )
        ]
        return iter(sorted(shapes, key=lambda shape: shape.price))

    def more_pairs(self) -> list[WirePair]:
        """The new pairs, the cheapest first. A symmetry may give the second wire from the first."""
        pairs = []
        for wire, collar in self._more_wires(0):
            images = dict.fromkeys(southward_images(self.axes, wire))
            sound = (image for image in images if is_sound(self.axes, self._properties, 1, image, collar))
            if image := next(sound, None):
                self._is_symmetric = True
                pairs.append(WirePair((wire, image), collar))
            else:
                pairs += self._paired(0, _KnownWire(wire, collar))
        if self._single[0] or not self._is_symmetric and self.wires:
            for found in self._more_wires(1):
                pairs += self._paired(1, found)
        return sorted(pairs, key=lambda pair: cost(self.axes, pair))

    def _paired(self, axis: int, new: _KnownWire) -> list[WirePair]:
        """A wire with the other axis's first, and with its wire of the same rank."""
        rank, others = len(self._single[axis]), self._single[1 - axis]
        self._single[axis].append(new)
        partners: Sequence[_KnownWire] = others if rank == 0 else [*others[:1], *others[rank : rank + 1]]
        couples = ((other, new) if axis else (new, other) for other in partners)
        return [WirePair((east.wire, south.wire), max(east.collar, south.collar)) for east, south in couples]

    def _more_wires(self, axis: int) -> Iterator[_KnownWire]:
        shapes = [*islice(self._shapes[axis], _SHAPES_A_TURN)]
        self.is_over = self.is_over or not shapes
        effort = Effort(_WORK, self._runner.options.seed)
        searches = [
            WireSearch(
                self.axes, self._properties, axis, times(period, self.axes.steps[axis]), band, collar, effort
            )
            for _, period, band, collar in shapes
            if (axis, period * self.axes.steps[axis][axis], band) not in self._filled
        ]
        for search, result in self._runner.results(searches):
            if result.solution is not None:
                self._filled.add((axis, search.step[axis], search.band))
            if wire := search.wire(result):
                self.wires += 1
                yield _KnownWire(wire, search.collar)
