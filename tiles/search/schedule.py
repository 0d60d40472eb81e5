"""Which searches to run: the wires, then their pairs in growing frames, with ever more work for each.

Work is counted by the SAT solver and results are taken in order, so the tiles depend on neither the clock
nor the number of workers.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, product

from minesmith.grids.tiling import Grid
from minesmith.support.progress import Progress
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.images import images
from minesmith.tiles.lemma import check_tile
from minesmith.tiles.search.axes import Axes, Strand, times
from minesmith.tiles.search.composing import Composite, fitting_choices, hub_specs
from minesmith.tiles.search.pieces import TileSearch, TileSpec
from minesmith.tiles.search.proposing import Settings
from minesmith.tiles.search.runner import Runner, SearchResult
from minesmith.tiles.search.wires import WireSearch, cost, is_repeated, sound_frame, turned_south
from minesmith.tiles.tile import Tile

# Work is in conflicts. This much takes a few seconds.
_FIRST_WORK = 30_000
_WIRE_WORK = 6_000
# The cells by which a frame may exceed the least size.
_GROWTHS = (0, 2, 4, 6, 10, 14)
# From which round on each range of periods, in steps of the axis, and of widths is tried for wires.
_WIRE_RANGES = {0: (5, (2, 4)), 3: (8, (3, 6)), 6: (12, (5, 8)), 9: (12, (4, 8))}
# Composing triples a tile's side, so a frame's first turns go to tiles in one piece.
_TURNS_BEFORE_COMPOSING = 2
_FITTING_CHOICES = 4


@dataclass
class PartialSet:
    """The tiles found so far in one frame."""

    frame: TileFrame
    found: dict[TileSpec, Composite] = field(default_factory=dict)
    # The specs that an image of a tile in `found` meets.
    derived: dict[TileSpec, Tile] = field(default_factory=dict)
    # The specs that more work in this frame would not find.
    exhausted: set[TileSpec] = field(default_factory=set)
    turns: int = 0
    # How many searches ran out of work. A late turn that adds none shows the frame to be hopeless.
    unfinished: int = 0
    is_hopeless: bool = False

    def lacks(self, specs: Sequence[TileSpec]) -> list[TileSpec]:
        return [spec for spec in specs if spec not in self.found and spec not in self.derived]

    def miss(self, spec: TileSpec, result: SearchResult) -> None:
        if result.exhausted:
            self.exhausted.add(spec)
        else:
            self.unfinished += 1

    def add(self, spec: TileSpec, tile: Tile, wanted: Sequence[TileSpec]) -> None:
        """Take a tile, and those of its images that meet other wanted specs."""
        self.found[spec] = Composite(tile, {})
        if others := [other for other in self.lacks(wanted) if len(other.rows) == len(spec.rows)]:
            for image, other in product(list(images(tile)), others):
                if other not in self.derived and other.is_met_by(image) and not check_tile(image):
                    self.derived[other] = image


class Scheduler:
    """Its methods raise TimeoutError at the runner's deadline."""

    def __init__(
        self, grid: Grid, settings: Settings, runner: Runner, strands: Sequence[Strand] = ()
    ) -> None:
        """`strands`, if given, are the only pair of wires to try."""
        self._axes, self._settings, self._runner = Axes(grid), settings, runner
        self._pairs: list[Sequence[Strand]] = [strands] if strands else []
        self._wire_ranges = {} if strands else _WIRE_RANGES
        self._partials: dict[tuple[int, int], PartialSet | None] = {}
        self._progress = Progress(f"searching the {grid.name} grid")

    def partials(self) -> list[PartialSet]:
        return [partial for partial in self._partials.values() if partial is not None]

    def turns(self, specs: Sequence[TileSpec]) -> Iterator[tuple[int, PartialSet]]:
        """Give partial sets turns, until all are hopeless. After each turn, yield the round and the set.

        A partial set's first round is later for a worse pair of wires and for a larger frame.
        """
        for round_ in count():
            if round_ in self._wire_ranges:
                self._find_pairs(*self._wire_ranges[round_], _WIRE_WORK << round_ // 3)
            places = product(range(len(self._pairs)), range(len(_GROWTHS)))
            active = [self._partial(*place) for place in sorted(places, key=sum) if sum(place) <= round_]
            hopeful = [partial for partial in active if partial and not partial.is_hopeless]
            if not hopeful and round_ >= max(*_WIRE_RANGES, len(self._pairs) + len(_GROWTHS)):
                return
            for partial in hopeful:
                if not partial.is_hopeless:
                    self._take_turn(partial, specs)
                    yield round_, partial

    def keep_wires_of(self, partial: PartialSet) -> None:
        """Give up every other pair of wires."""
        [kept] = (pair for (pair, _), other in self._partials.items() if other is partial)
        self._wire_ranges = {}
        for pair, size in product(range(len(self._pairs)), range(len(_GROWTHS))):
            if pair != kept and (other := self._partials.setdefault((pair, size), None)):
                other.is_hopeless = True

    def _find_pairs(self, longest: int, widths: tuple[int, ...], work: int) -> None:
        """Add pairs of wires, the cheapest first. A symmetry may give the second wire from the first."""
        eastward = self._find_wires(0, longest, widths, work)
        pairs = [(one, other) for one in eastward if (other := turned_south(self._axes, one))]
        if len(pairs) < len(eastward) or self._pairs:
            pairs += product(eastward, self._find_wires(1, longest, widths, work))
        pairs.sort(key=lambda pair: sum(cost(self._axes, axis, strand) for axis, strand in enumerate(pair)))
        # Pairs that share a wire tend to fail together, so each wire is used once, if that leaves any.
        fresh: list[Sequence[Strand]] = []
        for pair in pairs:
            if not any(pair[axis] == other[axis] for other in (*self._pairs, *fresh) for axis in (0, 1)):
                fresh.append(pair)
        self._pairs += fresh or [pair for pair in pairs if pair not in self._pairs][:1]

    def _find_wires(self, axis: int, longest: int, widths: tuple[int, ...], work: int) -> list[Strand]:
        steps = [times(factor, self._axes.steps[axis]) for factor in range(1, longest + 1)]
        searches = [WireSearch(self._axes, axis, step, widths, work, self._settings) for step in steps]
        strands = []
        for search, result in self._runner.results(searches):
            self._progress.update(f"wires running {('east', 'south')[axis]}, of period {search.step[axis]}")
            if (strand := search.strand(result)) and not is_repeated(self._axes, axis, strand):
                strands.append(strand)
        return strands

    def _partial(self, pair: int, size: int) -> PartialSet | None:
        """None if the frame is that of a smaller size too, or its wires do not hold in it."""
        if (pair, size) not in self._partials:
            frame = sound_frame(self._axes, self._pairs[pair], _GROWTHS[size])
            is_new = all(partial.frame != frame for partial in self.partials())
            self._partials[pair, size] = PartialSet(frame) if frame and is_new else None
        return self._partials[pair, size]

    def _take_turn(self, partial: PartialSet, specs: Sequence[TileSpec]) -> None:
        """Look for what a partial set lacks, up to the first tile that is not found."""
        work, unfinished = _FIRST_WORK << partial.turns // 2, partial.unfinished
        may_compose = partial.turns >= _TURNS_BEFORE_COMPOSING
        while missed := self._find_each(partial, specs, work, stop_early=True):
            if not (may_compose and missed[0].is_balanced and self._compose(partial, missed[0], work)):
                break
        partial.turns += 1
        partial.is_hopeless = may_compose and partial.unfinished == unfinished

    def _find_each(
        self, partial: PartialSet, specs: Sequence[TileSpec], work: int, stop_early: bool
    ) -> list[TileSpec]:
        """Search in one piece for the tiles that a partial set lacks. Returns those tried and not found."""
        lacking, missed = partial.lacks(specs), []
        # The test is made as late as may be, since a tile's images spare searches.
        searches = (self._search(partial, spec, work) for spec in lacking if partial.lacks([spec]))
        with closing(self._runner.results(searches)) as results:
            for search, result in results:
                if not partial.lacks([search.spec]):
                    continue
                if tile := search.tile(result):
                    partial.add(search.spec, tile, specs)
                else:
                    missed.append(search.spec)
                    partial.miss(search.spec, result)
                size = f"{partial.frame.width}x{partial.frame.height}"
                self._progress.update(
                    f"{len(specs) - len(partial.lacks(specs))} of {len(specs)} tiles of {size}"
                )
                if missed and stop_early:
                    break
        return missed

    def _search(self, partial: PartialSet, spec: TileSpec, work: int) -> TileSearch:
        """Each turn has a seed of its own. An exhausted search gets no work."""
        settings = self._settings._replace(seed=self._settings.seed + partial.turns)
        return TileSearch(partial.frame, spec, 0 if spec in partial.exhausted else work, settings)

    def _compose(self, partial: PartialSet, spec: TileSpec, work: int) -> bool:
        """Add a tile as a hub with fittings, if those are found."""
        for hub_spec in hub_specs(spec):
            if hub := self._find_part(partial, hub_spec, work):
                for choice in fitting_choices(spec, hub)[:_FITTING_CHOICES]:
                    fittings = {}
                    for side, fitting_spec in choice.items():
                        if not (fitting := self._find_part(partial, fitting_spec, work)):
                            break
                        fittings[side] = fitting
                    else:
                        partial.found[spec] = Composite(hub, fittings)
                        return True
        return False

    def _find_part(self, partial: PartialSet, spec: TileSpec, work: int) -> Tile | None:
        [(search, result)] = self._runner.results([self._search(partial, spec, work)])
        if (tile := search.tile(result)) is None:
            partial.miss(spec, result)
        self._progress.update(f"composing a tile from parts of {partial.frame.width}x{partial.frame.height}")
        return tile

    def add_optional(self, partial: PartialSet, specs: Sequence[TileSpec], turns: int) -> None:
        """Give tiles that a set can do without so many turns."""
        for turn in range(turns):
            self._find_each(partial, specs, _FIRST_WORK << turn // 2, stop_early=False)
            partial.turns += 1

    def simplify(self, partial: PartialSet, turns: int) -> None:
        """Look for fewer flags and covered cells in each tile that is in one piece, with so many seeds."""
        for turn in range(turns):
            settings = self._settings._replace(seed=self._settings.seed + turn)
            searches = [
                TileSearch(partial.frame, spec, _FIRST_WORK, settings, len(tile.flags) + len(tile.covered))
                for spec, (tile, fittings) in partial.found.items()
                if not fittings
            ]
            for done, (search, result) in enumerate(self._runner.results(searches), 1):
                self._progress.update(f"simplifying tile {done} of {len(searches)}, in turn {turn + 1}")
                if tile := search.tile(result):
                    partial.found[search.spec] = Composite(tile, {})
