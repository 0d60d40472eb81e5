"""The search for a set of tiles with given properties: turns among backgrounds, wires and frames."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import product

from minesmith.gadgets.search.proposing import FIRST_WORK, Effort
from minesmith.gadgets.search.runner import Runner, SearchResult
from minesmith.gadgets.search.schedule import Schedule
from minesmith.gadgets.search.sites import Candidate, Setting
from minesmith.support.progress import Progress, log
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.images import images
from minesmith.tiles.search.axes import Axes, WirePair
from minesmith.tiles.search.backgrounds import backgrounds
from minesmith.tiles.search.pieces import TileSearch, TileSpec
from minesmith.tiles.search.wire_hunt import WireHunt
from minesmith.tiles.search.wires import has_properties, sound_frame
from minesmith.tiles.tile import Tile

# The cells by which a frame may exceed the least size.
_GROWTHS = (0, 2, 4, 6, 8, 10, 14)
# The rounds from one background to the next, while the first has wires.
_BACKGROUND_ROUNDS = 3
# A frame waits a round for each so many cells, since boards grow with it.
_CELLS_A_ROUND = 200


@dataclass(eq=False)
class PartialSet:
    """The tiles found so far in one frame."""

    axes: Axes
    pair: WirePair
    frame: TileFrame
    # The seed of its first try at each tile.
    seed: int
    found: dict[TileSpec, Tile] = field(default_factory=dict)
    # The specs that an image of a tile in `found` meets.
    derived: dict[TileSpec, Tile] = field(default_factory=dict)
    # The specs that more work in this frame would not find, and how often each was searched for.
    exhausted: set[TileSpec] = field(default_factory=set)
    tries: dict[TileSpec, int] = field(default_factory=dict)
    # Whether the last tile that was not found lacked only room, and whether a larger frame was found.
    is_cramped: bool = False
    has_grown: bool | None = None

    def lacks(self, specs: Sequence[TileSpec]) -> list[TileSpec]:
        return [spec for spec in specs if spec not in self.found and spec not in self.derived]

    @property
    def area(self) -> int:
        return self.frame.width * self.frame.height


class SetSearch:
    """Its methods raise TimeoutError at the runner's deadline."""

    def __init__(
        self, setting: Setting, properties: frozenset[str], runner: Runner, least_side: int = 0
    ) -> None:
        self._least_area = least_side**2
        self.properties, self._setting, self._runner = properties, setting, runner
        self.hunts: list[WireHunt] = []
        self.partials: list[PartialSet] = []
        self._backgrounds = backgrounds(setting, properties, runner.deadline)
        self._schedule = Schedule[PartialSet | WireHunt | None]()
        # None stands for taking up another background.
        self._schedule.add(None, 0)
        self._progress = Progress("searching for tiles")

    @property
    def is_over(self) -> bool:
        """Whether nothing is left to try."""
        return not self._schedule

    def run(
        self,
        specs: Sequence[TileSpec],
        work: int | None,
    ) -> PartialSet | None:
        """Take turns until a partial set has all these tiles, or this much more work is done."""
        limit = math.inf if work is None else self._runner.work + work
        for candidate, _ in self._schedule:
            if candidate is None:
                self._add_background()
            elif isinstance(candidate, WireHunt):
                self._add_pairs(candidate)
            elif self._take_turn(candidate, specs):
                return candidate
            if self._runner.work >= limit:
                break
        return None

    def _add_background(self) -> None:
        if (background := next(self._backgrounds, None)) is None:
            self._schedule.drop(None)
            return
        axes = Axes(self._setting._replace(background=background))
        self.hunts.append(WireHunt(axes, self.properties, self._runner))
        self._schedule.add(self.hunts[-1], 0)
        self._schedule.postpone(None, _BACKGROUND_ROUNDS * len(self.hunts))

    def _add_pairs(self, hunt: WireHunt) -> None:
        self._progress.update(f"wires on the background {hunt.axes.setting.background}")
        pairs, limit = hunt.more_pairs(), self._runner.work + FIRST_WORK
        while not (pairs or hunt.is_over or self._runner.work > limit):
            pairs = hunt.more_pairs()
        for delay, pair in enumerate(pairs):
            log.debug("wires on %s, %s: %s", hunt.axes.setting.background, sorted(self.properties), pair)
            self._add_frame(hunt.axes, pair, delay)
        if hunt.is_over:
            self._schedule.drop(hunt)
        else:
            self._schedule.postpone(hunt, max(len(pairs) - 1, 0) if pairs else 1)

    def _add_frame(self, axes: Axes, pair: WirePair, delay: int) -> bool:
        """Enter the smallest sound frame of these wires that is new. False if there is none."""
        sizes = [partial.area for partial in self.partials if (partial.axes, partial.pair) == (axes, pair)]
        for growth in _GROWTHS:
            is_new = max(sizes, default=self._least_area - 1) < axes.area(pair, growth)
            if is_new and (frame := sound_frame(axes, self.properties, pair, growth)):
                self.partials.append(PartialSet(axes, pair, frame, self._runner.options.seed + len(sizes)))
                self._schedule.add(self.partials[-1], delay + self.partials[-1].area // _CELLS_A_ROUND)
                return True
        return False

    def _take_turn(self, partial: PartialSet, specs: Sequence[TileSpec]) -> bool:
        """Look for what a partial set lacks, up to the first tile that is not found. True if none is left."""
        if not (missed := self.find_each(partial, specs, stop_early=True)):
            return True
        is_hopeless = missed[0] in partial.exhausted
        # Wires that have given no tile of several signals promise less, and least if they gave none at all.
        doubt = (
            0
            if any(len(spec.rows) > 2 and not spec.peek for spec in partial.found)
            else 1 + (not partial.found)
        )
        if partial.has_grown is None:
            delay = 1 + doubt // 2 if partial.is_cramped else 2 + doubt
            partial.has_grown = self._add_frame(partial.axes, partial.pair, delay)
        if is_hopeless or (doubt and partial.is_cramped and partial.has_grown):
            self._schedule.drop(partial)
        else:
            self._schedule.postpone(partial, partial.tries[missed[0]] - 2 + doubt)
        return False

    def find_each(self, partial: PartialSet, specs: Sequence[TileSpec], stop_early: bool) -> list[TileSpec]:
        """Search for the tiles that a partial set lacks. Returns those tried and not found."""
        lacking, missed = partial.lacks(specs), []
        # The test is made as late as may be, since a tile's images spare searches.
        searches = (self._search(partial, spec) for spec in lacking if partial.lacks([spec]))
        with closing(self._runner.results(searches)) as results:
            for search, result in results:
                if not partial.lacks([search.spec]):
                    continue
                if tile := self._taken(partial, search, result):
                    self._add_tile(partial, search.spec, tile, specs)
                else:
                    missed.append(search.spec)
                size, done = (
                    f"{partial.frame.width}x{partial.frame.height}",
                    len(specs) - len(partial.lacks(specs)),
                )
                self._progress.update(f"{done} of {len(specs)} tiles of {size}")
                if missed and stop_early:
                    break
        return missed

    def _search(self, partial: PartialSet, spec: TileSpec, fewer_than: int | None = None) -> TileSearch:
        """Each try at a tile has a seed of its own, and every second one twice the work."""
        tries = partial.tries.get(spec, 0)
        # A tile of one signal is found soon if its wires are good for anything.
        work = FIRST_WORK if len(spec.rows) > 2 else FIRST_WORK // 3
        effort = Effort(work << tries // 2, partial.seed + tries)
        return TileSearch(partial.axes, self.properties, partial.frame, spec, effort, fewer_than)

    def _taken(self, partial: PartialSet, search: TileSearch, result: SearchResult) -> Tile | None:
        partial.tries[search.spec] = partial.tries.get(search.spec, 0) + 1
        partial.is_cramped = result.cramped
        if result.exhausted:
            partial.exhausted.add(search.spec)
        tile, name = search.tile(result), search.spec.name
        outcome = "found" if tile else "none" if result.exhausted else "not found"
        log.debug("%s in %s: %s", name, partial.frame, outcome)
        return tile

    def _add_tile(self, partial: PartialSet, spec: TileSpec, tile: Tile, wanted: Sequence[TileSpec]) -> None:
        """Take a tile, and those of its images that meet other wanted specs."""
        partial.found[spec] = tile
        if others := [other for other in partial.lacks(wanted) if len(other.rows) == len(spec.rows)]:
            for image, other in product(list(images(tile)), others):
                is_wanted = other not in partial.derived and other.is_met_by(image)
                if is_wanted and has_properties(image, self.properties, self._setting.numbers):
                    partial.derived[other] = image

    def simplify(self, partial: PartialSet, turn: int) -> None:
        """Look for fewer flags and covered cells in each tile."""
        effort = Effort(FIRST_WORK // 4, self._runner.options.seed + turn)
        searches = [
            TileSearch(partial.axes, self.properties, partial.frame, spec, effort, _cells_used(tile))
            for spec, tile in partial.found.items()
        ]
        for done, (search, result) in enumerate(self._runner.results(searches), 1):
            self._progress.update(f"simplifying tile {done} of {len(searches)}, in turn {turn + 1}")
            if tile := search.tile(result):
                partial.found[search.spec] = tile


def _cells_used(tile: Tile) -> int:
    return Candidate((tuple(tile.flags),), tuple(tile.covered)).cells_used(
        tile.frame.cells, tile.frame.background
    )
