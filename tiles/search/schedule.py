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
from minesmith.tiles.search.composing import Composite, core_specs, fitting_choices
from minesmith.tiles.search.pieces import TileSearch, TileSpec
from minesmith.tiles.search.proposing import Settings
from minesmith.tiles.search.runner import Runner
from minesmith.tiles.search.wires import WireSearch, cost, is_repeated, sound_frame, turned_south
from minesmith.tiles.tile import Tile

# Work is in conflicts. This much takes a few seconds.
_FIRST_WORK = 30_000
_WIRE_WORK = 6_000
# The cells by which a frame may exceed the least size.
_GROWTHS = (0, 2, 4, 6, 10, 14)
# From which round on each range of periods, in steps of the axis, and of widths is tried for wires.
_WIRE_RANGES = {0: (5, (2, 4)), 3: (8, (3, 6)), 6: (12, (5, 8))}
# Composing triples a tile's side, so a frame's first turns go to tiles in one piece.
_TURNS_BEFORE_COMPOSING = 2
_FITTING_CHOICES = 4


@dataclass
class Draft:
    """The tiles found so far in one frame."""

    frame: TileFrame
    found: dict[TileSpec, Composite] = field(default_factory=dict)
    # The specs that an image of a tile in `found` meets.
    derived: dict[TileSpec, Tile] = field(default_factory=dict)
    # The specs that more work in this frame would not find.
    exhausted: set[TileSpec] = field(default_factory=set)
    turns: int = 0

    def lacks(self, specs: Sequence[TileSpec]) -> list[TileSpec]:
        return [spec for spec in specs if spec not in self.found and spec not in self.derived]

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
        self._drafts: dict[tuple[int, int], Draft | None] = {}
        self._progress = Progress(f"searching the {grid.name} grid")

    def drafts(self) -> list[Draft]:
        """Those that have had a turn."""
        return [draft for draft in self._drafts.values() if draft is not None]

    def turns(self, specs: Sequence[TileSpec]) -> Iterator[tuple[int, Draft]]:
        """Work on one draft after another, for ever. After each turn, give the round and the draft.

        A draft's first round is later for a worse pair of wires and for a larger frame.
        """
        for round_ in count():
            if round_ in self._wire_ranges:
                self._find_pairs(*self._wire_ranges[round_], _WIRE_WORK << round_ // 3)
            elif not self._pairs and round_ > max(_WIRE_RANGES):
                self._find_pairs(*_WIRE_RANGES[max(_WIRE_RANGES)], _WIRE_WORK << round_ // 3)
            places = product(range(len(self._pairs)), range(len(_GROWTHS)))
            active = [self._draft(*place) for place in sorted(places, key=sum) if sum(place) <= round_]
            for draft in filter(None, active):
                self._take_turn(draft, specs)
                yield round_, draft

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

    def _draft(self, pair: int, size: int) -> Draft | None:
        """None if the frame is that of a smaller size too, or its wires do not hold in it."""
        if (pair, size) not in self._drafts:
            frame = sound_frame(self._axes, self._pairs[pair], _GROWTHS[size])
            is_new = all(draft.frame != frame for draft in self.drafts())
            self._drafts[pair, size] = Draft(frame) if frame and is_new else None
        return self._drafts[pair, size]

    def _take_turn(self, draft: Draft, specs: Sequence[TileSpec]) -> None:
        """Look for what a draft lacks, up to the first tile that is not found."""
        work = _FIRST_WORK << draft.turns // 2
        while missed := self._find_each(draft, specs, work, stop_early=True):
            if (
                draft.turns < _TURNS_BEFORE_COMPOSING
                or not missed[0].is_balanced
                or not self._compose(draft, missed[0], work)
            ):
                break
        draft.turns += 1

    def _find_each(
        self, draft: Draft, specs: Sequence[TileSpec], work: int, stop_early: bool
    ) -> list[TileSpec]:
        """Search in one piece for the tiles that a draft lacks. Returns those tried and not found."""
        lacking, missed = draft.lacks(specs), []
        # The test is made as late as may be, since a tile's images spare searches.
        searches = (self._search(draft, spec, work) for spec in lacking if draft.lacks([spec]))
        with closing(self._runner.results(searches)) as results:
            for search, result in results:
                if not draft.lacks([search.spec]):
                    continue
                if tile := search.tile(result):
                    draft.add(search.spec, tile, specs)
                else:
                    missed.append(search.spec)
                    if result.exhausted:
                        draft.exhausted.add(search.spec)
                size = f"{draft.frame.width}x{draft.frame.height}"
                self._progress.update(
                    f"{len(specs) - len(draft.lacks(specs))} of {len(specs)} tiles of {size}"
                )
                if missed and stop_early:
                    break
        return missed

    def _search(self, draft: Draft, spec: TileSpec, work: int) -> TileSearch:
        """Each turn has a seed of its own. An exhausted search gets no work."""
        settings = self._settings._replace(seed=self._settings.seed + draft.turns)
        return TileSearch(draft.frame, spec, 0 if spec in draft.exhausted else work, settings)

    def _compose(self, draft: Draft, spec: TileSpec, work: int) -> bool:
        """Add a tile as a core with fittings, if those are found."""
        for core_spec in core_specs(spec):
            if core := self._find_part(draft, core_spec, work):
                for choice in fitting_choices(spec, core)[:_FITTING_CHOICES]:
                    fittings = {}
                    for side, fitting_spec in choice.items():
                        if not (fitting := self._find_part(draft, fitting_spec, work)):
                            break
                        fittings[side] = fitting
                    else:
                        draft.found[spec] = Composite(core, fittings)
                        return True
        return False

    def _find_part(self, draft: Draft, spec: TileSpec, work: int) -> Tile | None:
        [(search, result)] = self._runner.results([self._search(draft, spec, work)])
        if result.exhausted:
            draft.exhausted.add(spec)
        self._progress.update(f"composing a tile from parts of {draft.frame.width}x{draft.frame.height}")
        return search.tile(result)

    def add_optional(self, draft: Draft, specs: Sequence[TileSpec], turns: int) -> None:
        """Give tiles that a set can do without so many turns."""
        for turn in range(turns):
            self._find_each(draft, specs, _FIRST_WORK << turn // 2, stop_early=False)
            draft.turns += 1

    def simplify(self, draft: Draft, turns: int) -> None:
        """Look for fewer flags and covered cells in each tile that is in one piece, with so many seeds."""
        for turn in range(turns):
            settings = self._settings._replace(seed=self._settings.seed + turn)
            searches = [
                TileSearch(draft.frame, spec, _FIRST_WORK, settings, len(tile.flags) + len(tile.covered))
                for spec, (tile, fittings) in draft.found.items()
                if not fittings
            ]
            for done, (search, result) in enumerate(self._runner.results(searches), 1):
                self._progress.update(f"simplifying tile {done} of {len(searches)}, in turn {turn + 1}")
                if tile := search.tile(result):
                    draft.found[search.spec] = Composite(tile, {})
