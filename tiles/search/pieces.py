"""The search for one tile in a given frame.

A tile must have each port in phase and be balanced, which makes it hard to find in one piece. A *hub* with
any phases and any affine mine count is far easier. So is *mending* one of its arms, with the rest held still.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from operator import xor
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.theorems import BALANCED, SELF_EVIDENT
from minesmith.gadgets.search.clue_clauses import clue_circuits
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.proposing import MOST_CHANGES, Effort, Proposer
from minesmith.gadgets.search.refinement import StrayLayouts
from minesmith.gadgets.search.runner import SearchResult
from minesmith.gadgets.search.sites import Candidate, Demands, Site
from minesmith.gadgets.weights import port_dependence, row_balances
from minesmith.support.errors import InputError
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.search.axes import Axes
from minesmith.tiles.search.tile_sites import TileSites
from minesmith.tiles.search.wires import SWAPS_A_ROUND, has_properties
from minesmith.tiles.tile import KINDS, Tile, kind_of, make_tile, role_of, side_letters

# The sizes of the core, in which covered cells may lie. On square cells they are discs.
_CORES = (9, 13, 21, 29, 45, 69, 97, 145, 221)
_WINDOWS = (13, 29)
_HUBS_A_CORE = 4
# In a peek's core of more than so many cells, only so many may depend on both ports.
_MIXED_CORE, _MIXED_CELLS = 21, 5
_WATCHING_SHARE = Fraction(3, 8)


class TileSpec(NamedTuple):
    """What a tile must do."""

    sides: tuple[int, ...]
    rows: tuple[Row, ...]
    peek: bool = False
    # Any port may be negated.
    any_phases: bool = False

    @classmethod
    def of_kind(cls, name: str, any_phases: bool = False) -> "TileSpec":
        """The tile with a name such as `curve-ne`."""
        kind, _, letters = name.partition("-")
        return cls(tuple(map("eswn".index, letters)), KINDS[kind], kind == "peek", any_phases)

    @property
    def name(self) -> str:
        return f"{kind_of(self.sides, self.rows, self.peek)}-{side_letters(self.sides)}"

    def negations(self) -> Iterator[Row]:
        """Each way to negate its ports that it allows, as 1 for a port that is."""
        return product((0, 1) if self.any_phases else (0,), repeat=len(self.sides))

    def is_met_by(self, tile: Tile) -> bool:
        """Whether a tile has these sides and rows, with its ports in any order."""
        forms = ([tuple(map(xor, row, flips)) for row in self.rows] for flips in self.negations())
        return any(tile.role == role_of(self.sides, rows, self.peek) for rows in forms)


class TileSearch(NamedTuple):
    """A search for a tile. With `fewer_than`, for the simplest one with fewer cells in use."""

    axes: Axes
    properties: frozenset[str]
    frame: TileFrame
    spec: TileSpec
    effort: Effort
    fewer_than: int | None = None

    def key(self) -> object:
        frame = self.frame
        shape = frame.width, frame.height, frame.shear, frame.collar, frame.wires
        return self.axes.setting.key(), sorted(self.properties), shape, *self[3:]

    def run(self, deadline: float) -> SearchResult:
        """Where the rule allows it, the quicker search that keeps sums comes first."""
        spec, work = self.spec, 0
        sites = TileSites(self.axes, self.frame, spec.sides, spec.rows)
        has_sums = any(one.weights and not one.is_sum for one in clue_circuits(self.frame.rule))
        for keeps_sums in (
            (True, False) if has_sums and not self.is_lenient and self._wires_keep_sums() else (False,)
        ):
            demands = Demands(
                spec.rows,
                self.properties,
                peek=spec.peek,
                most_changes=MOST_CHANGES,
                keeps_sums=keeps_sums,
                least_watchers=self._least_watchers(),
            )
            run = _TileRun(self, sites, demands, deadline)
            found = run.tile() if self.fewer_than is None else run.simplest(self.fewer_than)
            work += run.work
            if found or not run.is_exhausted:
                return SearchResult(found, False, work, run.has_hub)
        return SearchResult(None, True, work, cramped=True)

    @property
    def is_lenient(self) -> bool:
        """Every fourth seed goes without the shortcuts that could hide all tiles."""
        return self.effort.seed % 4 == 3

    def _wires_keep_sums(self) -> bool:
        rule, frame = self.frame.rule, self.frame
        for axis, wire in enumerate(frame.periods):
            levels = {**frame.wires[axis], **frame.beyond(axis), **frame.beyond(axis + 2)}
            for cell in {watcher for one in wire.cells for watcher in rule.seen_by(one)} - levels.keys():
                terms = zip(
                    rule.sees(cell), clue_circuits(rule)[rule.kind(*cell)].weights or (), strict=False
                )
                if sum(weight * {0: -1, 1: 1, None: 0}[levels.get(seen)] for seen, weight in terms):
                    return False
        return True

    def _least_watchers(self) -> int:
        """A share of a cell's watchers, but no more than the wires have. One less if it is lenient."""
        rule = self.axes.setting.rule
        least = round(_WATCHING_SHARE * min(len(rule.seen_by(cell)) for cell in rule.kinds))
        for axis, wire in enumerate(self.frame.periods):
            closed = {*self.frame.wires[axis], *self.frame.beyond(axis), *self.frame.beyond(axis + 2)}
            cells = (
                c for c, level in wire.cells.items() if level is not None or SELF_EVIDENT in self.properties
            )
            least = min(least, *(len(set(rule.seen_by(cell)) - closed) for cell in cells))
        return max(least - (self.is_lenient), 0)

    def tile(self, result: SearchResult) -> Tile | None:
        """The tile in a result, if the lemma's checker accepts it and it meets the spec."""
        spec, found = self.spec, result.solution
        if found is None or len(found.layouts) != len(spec.rows):
            return None
        try:
            tile = make_tile(self.frame, spec.sides, found.layouts, found.covered, found.peeks)
        except InputError:
            return None
        if tile.kind is None:
            tile = replace(tile, name=f"{spec.name}-negated")
        return (
            tile
            if spec.is_met_by(tile) and has_properties(tile, self.properties, self.axes.setting.numbers)
            else None
        )


@dataclass
class _TileRun:
    """The many small searches of one `TileSearch`, which share its work."""

    search: TileSearch
    sites: TileSites
    demands: Demands
    deadline: float
    work: int = 0
    # No core holds a hub, so more work would find nothing.
    is_exhausted: bool = True
    has_hub: bool = False

    @property
    def _limit(self) -> int:
        assert self.search.effort.work is not None
        return self.search.effort.work

    def tile(self) -> Candidate | None:
        """A tile of one signal is soon found in one piece. Any other is tried so last, if it is no gate."""
        rows = len(self.sites.rows)
        if rows <= 2 and (found := self._in_one_piece(self._limit // 2)):
            return found
        if found := next(filter(None, map(self._mended, self._hubs(self.work + self._limit))), None):
            return found
        is_worth_it = (rows == 3 or self.search.spec.peek) and self.has_hub
        return self._in_one_piece(self.work + self._limit // 2) if is_worth_it else None

    def simplest(self, fewer_than: int) -> Candidate | None:
        self.is_exhausted, best = False, None
        for site in self._growing(self._phase, self._limit):
            fixed = len(set(site.own).difference(site.free, site.flags))
            with self._proposer(site, self._balance, self._limit) as proposer:
                if found := proposer.fewest(fewer_than - 1 - fixed):
                    best, fewer_than = found, fixed + found.cells_used(site.room, site.setting.background)
            self.work += proposer.work
        return best

    @property
    def _phase(self) -> int | None:
        return None if self.search.spec.any_phases else 0

    @property
    def _balance(self) -> tuple[int | None, ...]:
        return (0,) * len(self.sites.sides)

    def _growing(self, phase: int | None, limit: int) -> Iterator[Site]:
        """Ever larger cores, until the work passes a limit."""
        # For variety, odd seeds move the core away from the wires, where there is more room.
        cells = self.sites.outwards(
            set(range(4)).difference(self.sites.sides) if self.search.effort.seed % 2 else ()
        )
        for size in sorted({min(size, len(cells)) for size in _CORES}):
            if self.work >= limit:
                self.is_exhausted = False
                return
            if site := self.sites.hub(cells[:size], phase):
                # A peek's two wires only touch, so most of its cells can be left to one of them.
                is_apart = self.search.spec.peek and size > _MIXED_CORE and not self.search.is_lenient
                yield self.sites.apart(site, cells[:_MIXED_CELLS]) if is_apart else site

    def _proposer(self, site: Site, weights: tuple[int | None, ...] | None, work: int) -> Proposer:
        encoding = Encoding(site, self.demands._replace(weights=weights))
        strays = StrayLayouts(encoding, SWAPS_A_ROUND)
        if not self.demands.least_watchers or not all(one.is_sum for one in clue_circuits(encoding.rule)):
            strays.rule_out_lone_swaps()
        return Proposer(encoding, [strays], Effort(work, self.search.effort.seed), self.deadline)

    def _solved(self, site: Site, weights: tuple[int | None, ...], work: int) -> Candidate | None:
        with self._proposer(site, weights, work) as proposer:
            found = proposer.find()
        self.work += proposer.work
        return found

    def _in_one_piece(self, limit: int) -> Candidate | None:
        sites = self._growing(self._phase, limit)
        return next(
            filter(None, (self._solved(site, self._balance, self._limit // 2) for site in sites)), None
        )

    def _hubs(self, limit: int) -> Iterator[Candidate]:
        """A few from each core. A peek is the same with a port negated, and a constant has none to mend."""
        spec = self.search.spec
        for site in self._growing(0 if spec.peek or len(spec.rows) == 1 else None, limit):
            with self._proposer(site, None, limit - self.work) as proposer:
                self.work += proposer.work
                for _ in range(_HUBS_A_CORE):
                    before = proposer.work
                    hub = proposer.find()
                    self.work += proposer.work - before
                    self.is_exhausted &= hub is None and not proposer.is_spent
                    if hub is None:
                        break
                    self.has_hub = True
                    yield hub
                    if self.work >= limit:
                        break
                    proposer.exclude(hub)

    def _mended(self, hub: Candidate) -> Candidate | None:
        """The hub with each arm put right in turn. A port that follows from earlier ones has no weight."""
        rows, weights = self.sites.rows, list[int | None]([None] * len(hub.phases))
        for port in sorted(range(len(weights)), key=lambda port: port_dependence(rows, port)[1 + port]):
            weights[port] = 0
            is_in_phase = self.search.spec.any_phases or not hub.phases[port]
            if not (is_in_phase and self._has_weights(hub, weights)):
                sites = (self.sites.window(hub, port, size, self._phase) for size in _WINDOWS)
                tries = (self._solved(site, tuple(weights), self._limit // 8) for site in sites)
                if (mended := next(filter(None, tries), None)) is None:
                    return None
                hub = mended
        return hub

    def _has_weights(self, hub: Candidate, weights: list[int | None]) -> bool:
        counts = [len(set(self.search.frame.cells).intersection(mines)) for mines in hub.layouts]
        return BALANCED not in self.demands.properties or all(
            total is None or sum(factor * counts[row] for row, factor in terms.items()) == total
            for terms, total in row_balances(self.sites.rows, weights)
        )
