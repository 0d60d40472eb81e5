"""The search for a set of tiles with given properties: turns among backgrounds, wires and frames."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import product

from minesmith.gadgets.check.theorems import PEEK
from minesmith.gadgets.search.proposing import FIRST_WORK
from minesmith.gadgets.search.runner import Runner, Schedule, SearchResult
from minesmith.gadgets.search.sites import Candidate
from minesmith.support.progress import Progress
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.images import images, with_images
from minesmith.tiles.search.axes import Axes, WirePair
from minesmith.tiles.search.backgrounds import backgrounds
from minesmith.tiles.search.pieces import TileSearch, rows_of, serves_as, tile_in
from minesmith.tiles.search.wires import WireHunt
from minesmith.tiles.tile import Tile, TileSet, blank_tile, wire_tile

# The cells by which a frame may exceed the least size.
GROWTHS = (0, 2, 4, 6, 8, 10, 14)
# The rounds from one background to the next, while the first has wires.
_BACKGROUND_ROUNDS = 3
# A frame waits a round for each so many cells, since boards grow with it.
_CELLS_A_ROUND = 200


@dataclass(eq=False)
class PartialSet:
    """The tiles found so far in one frame, by the names under which they were asked for."""

    axes: Axes
    pair: WirePair
    frame: TileFrame
    # The seed of its first try at each tile.
    seed: int
    found: dict[str, Tile] = field(default_factory=dict)
    # Images of those tiles.
    derived: dict[str, Tile] = field(default_factory=dict)
    # How often each tile was searched for.
    tries: Counter[str] = field(default_factory=Counter)
    # Whether a larger frame was found, once one was looked for.
    has_grown: bool | None = None

    def lacks(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name not in self.found and name not in self.derived]

    def add(self, name: str, tile: Tile, wanted: Sequence[str]) -> None:
        """Take a tile, and those of its images that are wanted too."""
        self.found[name] = tile
        others = [other for other in self.lacks(wanted) if len(rows_of(other)) == len(tile.rows)]
        for image, other in product(images(tile) if others else (), others):
            if other not in self.derived and serves_as(other, image) and self.axes.accepts(image):
                self.derived[other] = image

    def search(self, name: str) -> TileSearch:
        """Each try at a tile has a seed of its own, and every second one twice the work."""
        tries = self.tries[name]
        # A tile of one signal is found soon if its wires are good for anything.
        work = FIRST_WORK if len(rows_of(name)) > 2 else FIRST_WORK // 3
        return TileSearch(name, self.axes, self.frame, work << tries // 2, self.seed + tries)

    def tile_set(self) -> TileSet:
        """Its tiles and its wires, with all their turned and mirrored images."""
        wires = [wire_tile(self.frame, axis) for axis in (0, 1)]
        tiles = (*wires, *self.found.values())
        whole = with_images(TileSet(self.frame, tiles, self.axes.numbers))
        roles = {tile.role for tile in whole.tiles}
        others = [tile for tile in self.derived.values() if tile.role not in roles]
        return replace(whole, tiles=(*whole.tiles, *others))


class SetSearch:
    """Its methods raise TimeoutError at the runner's deadline."""

    def __init__(self, axes: Axes, runner: Runner[SearchResult], least_side: int = 0) -> None:
        self.axes = axes
        self.runner = runner
        self._least_area = least_side**2
        self.hunts: list[WireHunt] = []
        self.partials: list[PartialSet] = []
        self._backgrounds = backgrounds(axes, runner.deadline)
        self._schedule = Schedule[PartialSet | WireHunt | None]()
        # None stands for taking up another background.
        self._schedule.add(None, 0)
        self._progress = Progress("searching for tiles")

    @property
    def is_over(self) -> bool:
        """Whether nothing is left to try."""
        return not self._schedule.players

    def run(self, names: Sequence[str], work: float = math.inf) -> PartialSet | None:
        """Take turns until a partial set has all these tiles, or this much more work is done."""
        limit = self.runner.work + work
        for player, _ in self._schedule:
            if player is None:
                wait = self._add_background()
            elif isinstance(player, WireHunt):
                wait = self._add_pairs(player)
            elif missed := self.find_each(player, names, stop_early=True):
                [(name, result)] = missed.items()
                wait = self._after_missing(player, name, result)
            else:
                return player
            self._schedule.postpone(player, wait)
            if self.runner.work >= limit:
                break
        return None

    # Each of these three gives the rounds that its player then waits, or None if it gets no more turns.

    def _add_background(self) -> int | None:
        if (background := next(self._backgrounds, None)) is None:
            return None
        self.hunts.append(WireHunt(replace(self.axes, background=background), self.runner))
        self._schedule.add(self.hunts[-1], 0)
        return _BACKGROUND_ROUNDS * len(self.hunts)

    def _add_pairs(self, hunt: WireHunt) -> int | None:
        self._progress.update(f"wires on the background {hunt.axes.background}")
        pairs = hunt.more_pairs()
        limit = self.runner.work + FIRST_WORK
        while not (pairs or hunt.is_over or self.runner.work > limit):
            pairs = hunt.more_pairs()
        for delay, pair in enumerate(pairs):
            self.add_frame(hunt.axes, pair, delay)
        if hunt.is_over:
            return None
        return len(pairs) - 1 if pairs else 1

    def _after_missing(self, partial: PartialSet, name: str, result: SearchResult) -> int | None:
        # Wires that have given no tile of several signals promise less, and least if they gave none at all.
        has_logic = any(len(rows_of(one)) > 2 and not one.startswith(PEEK) for one in partial.found)
        doubt = 0 if has_logic else 1 if partial.found else 2
        if partial.has_grown is None:
            delay = 1 + doubt // 2 if result.cramped else 2 + doubt
            partial.has_grown = self.add_frame(partial.axes, partial.pair, delay)
        is_hopeless = result.exhausted or (doubt and result.cramped and partial.has_grown)
        return None if is_hopeless else partial.tries[name] - 2 + doubt

    def add_frame(self, axes: Axes, pair: WirePair, delay: int) -> bool:
        """Enter the smallest sound frame of these wires that is new. False if there is none."""
        areas = [len(one.frame.cells) for one in self.partials if (one.axes, one.pair) == (axes, pair)]
        least = max(areas) + 1 if areas else self._least_area
        for growth in GROWTHS:
            area = axes.area(pair, growth)
            if area >= least and (frame := axes.frame(pair, growth)):
                partial = PartialSet(axes, pair, frame, self.runner.options.seed + len(areas))
                if self.enter(partial, delay + area // _CELLS_A_ROUND):
                    return True
        return False

    def enter(self, partial: PartialSet, delay: int) -> bool:
        """Give a partial set turns, if the lemma holds of its blank and straight tiles."""
        axes, frame = partial.axes, partial.frame
        is_sound = axes.holds_wires(frame) and axes.accepts(blank_tile(frame))
        if is_sound:
            self.partials.append(partial)
            self._schedule.add(partial, delay)
        return is_sound

    def find_each(
        self, partial: PartialSet, names: Sequence[str], stop_early: bool
    ) -> dict[str, SearchResult]:
        """Search for the tiles that a partial set lacks. Returns those tried and not found."""
        missed, frame = {}, partial.frame
        # The test is made as late as may be, since a tile's images spare searches.
        searches = (partial.search(name) for name in names if partial.lacks([name]))
        with closing(self.runner.results(searches)) as results:
            for search, result in results:
                name = search.name
                if not partial.lacks([name]):
                    continue
                partial.tries[name] += 1
                if tile := tile_in(result.solution, name, partial.axes, frame):
                    partial.add(name, tile, names)
                else:
                    missed[name] = result
                done = len(names) - len(partial.lacks(names))
                self._progress.update(f"{done} of {len(names)} tiles of {frame.width}x{frame.height}")
                if missed and stop_early:
                    break
        return missed

    def simplify(self, partial: PartialSet, turn: int) -> None:
        """Look for fewer flags and covered cells in each tile."""
        axes, frame = partial.axes, partial.frame
        seed = self.runner.options.seed + turn
        searches = []
        for name, tile in partial.found.items():
            used = Candidate((tile.flags,), frozenset(tile.covered)).cells_used(frame.cells, frame.background)
            searches.append(TileSearch(name, axes, frame, FIRST_WORK // 4, seed, used))
        for done, (search, result) in enumerate(self.runner.results(searches), 1):
            self._progress.update(f"simplifying tile {done} of {len(searches)}, in turn {turn + 1}")
            if simpler := tile_in(result.solution, search.name, axes, frame):
                partial.found[search.name] = simpler
