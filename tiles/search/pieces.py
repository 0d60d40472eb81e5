"""The search for one tile in a given frame. A tile is asked for by its name, such as `curve-ne`.

It must have each port in phase and be balanced, which makes it hard to find in one piece. A *hub* with
any phases and any affine mine count is far easier. So is *mending* one of its arms, with the rest held still.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from operator import xor

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.theorems import BALANCED, PEEK, SELF_EVIDENT
from minesmith.gadgets.search.clue_clauses import clue_circuits
from minesmith.gadgets.search.proposing import Effort, Proposer
from minesmith.gadgets.search.runner import Search, SearchResult
from minesmith.gadgets.search.sites import Candidate, Demands, Site
from minesmith.gadgets.weights import port_dependence, row_balances
from minesmith.gadgets.wire import WireCells
from minesmith.support.errors import InputError
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.search.axes import Axes
from minesmith.tiles.search.tile_sites import TileSites
from minesmith.tiles.search.wires import SWAPS_A_ROUND
from minesmith.tiles.tile import KINDS, LETTERS, Tile, make_tile, role_of

# The placer takes these with any of their ports negated, which makes them easier to find. Each
# gate is harder than the one before it.
GATES = ("crossover-wens", "and-wes", "and-wse", "adder-wes")
# The sizes of the core, in which covered cells may lie. On square cells they are discs.
_CORES = (9, 13, 21, 29, 45, 69, 97, 145, 221)
_WINDOWS = (13, 29)
_HUBS_A_CORE = 4
# In a peek's core of more than so many cells, only so many may depend on both ports.
_MIXED_CORE, _MIXED_CELLS = 21, 5
_WATCHING_SHARE = Fraction(3, 8)


def sides_of(name: str) -> tuple[int, ...]:
    return tuple(map(LETTERS.index, name.partition("-")[2]))


def rows_of(name: str) -> tuple[Row, ...]:
    return KINDS[name.partition("-")[0]]


def serves_as(name: str, tile: Tile) -> bool:
    """Whether a tile has these sides and rows, with its ports in any order."""
    sides = sides_of(name)
    negations = product((0, 1) if name in GATES else (0,), repeat=len(sides))
    forms = ([tuple(map(xor, row, flips)) for row in rows_of(name)] for flips in negations)
    return any(tile.role == role_of(sides, rows, name.startswith(PEEK)) for rows in forms)


def tile_in(solution: Candidate | None, name: str, axes: Axes, frame: TileFrame) -> Tile | None:
    """The tile in a solution, if it is the one that is named, and the lemma's checker accepts it."""
    if solution is None or len(solution.layouts) != len(rows_of(name)):
        return None
    try:
        tile = make_tile(frame, sides_of(name), solution.layouts, solution.covered, solution.peeks)
    except InputError:
        return None
    if tile.kind is None:
        tile = replace(tile, name=f"{name}-negated")
    return tile if serves_as(name, tile) and axes.accepts(tile) else None


@dataclass(frozen=True, repr=False)
class TileSearch(Search):
    """A search for a tile. With `fewer_than`, for the simplest one with fewer cells in use."""

    name: str
    axes: Axes
    frame: TileFrame
    work: int
    seed: int = 0
    fewer_than: int | None = None

    def __repr__(self) -> str:
        frame = self.frame
        return repr((vars(self), frame.shear, frame.collar, frame.wires))

    def run(self, deadline: float) -> SearchResult:
        """Where the rule allows it, the quicker search that keeps sums comes first."""
        work = 0
        for keeps_sums in (True, False) if self._may_keep_sums() else (False,):
            run = _TileRun(self, keeps_sums, deadline)
            found = run.tile() if self.fewer_than is None else run.simplest(self.fewer_than)
            work += run.work
            if found or not run.is_exhausted:
                return SearchResult(found, False, work, run.has_hub)
        return SearchResult(None, True, work, cramped=True)

    @property
    def is_lenient(self) -> bool:
        """Every fourth seed goes without the shortcuts that could hide all tiles."""
        return self.seed % 4 == 3

    def _line(self, axis: int) -> WireCells:
        return {**self.frame.wires[axis], **self.frame.beyond(axis), **self.frame.beyond(axis + 2)}

    def _may_keep_sums(self) -> bool:
        """Whether some clue follows from a sum that it does not show, and the wires keep each such sum."""
        rule, circuits = self.frame.rule, clue_circuits(self.frame.rule)
        for axis, wire in enumerate(self.frame.periods):
            levels = self._line(axis)
            for cell in {watcher for one in wire.cells for watcher in rule.seen_by(one)} - levels.keys():
                terms = zip(rule.sees(cell), circuits[rule.kind(*cell)].weights or (), strict=False)
                if sum(weight * {0: -1, 1: 1, None: 0}[levels.get(seen)] for seen, weight in terms):
                    return False
        return not self.is_lenient and any(one.weights and not one.is_sum for one in circuits)

    def least_watchers(self) -> int:
        """A share of a cell's watchers, but no more than the wires have. One less if it is lenient."""
        rule, proves_flags = self.frame.rule, SELF_EVIDENT in self.axes.properties
        least = round(_WATCHING_SHARE * min(len(rule.seen_by(cell)) for cell in rule.kinds))
        for axis, wire in enumerate(self.frame.periods):
            cells = (cell for cell, level in wire.cells.items() if level is not None or proves_flags)
            closed = self._line(axis).keys()
            least = min(least, *(len(rule.seen_by(cell) - closed) for cell in cells))
        return max(least - self.is_lenient, 0)


class _TileRun:
    """The many small searches of one `TileSearch`, which share its work."""

    def __init__(self, search: TileSearch, keeps_sums: bool, deadline: float) -> None:
        self._search, self._deadline = search, deadline
        self._limit = search.work
        self._rows = rows_of(search.name)
        self._is_peek = search.name.startswith(PEEK)
        self._sites = TileSites(search.axes, search.frame, sides_of(search.name), self._rows)
        watchers = search.least_watchers()
        self._demands = Demands(
            self._rows, peek=self._is_peek, keeps_sums=keeps_sums, least_watchers=watchers
        )
        self._phase = None if search.name in GATES else 0
        self._balance = (0,) * len(self._sites.sides)
        self.work = 0
        # No core holds a hub, so more work would find nothing.
        self.is_exhausted = True
        self.has_hub = False

    def tile(self) -> Candidate | None:
        """A tile of one signal is soon found in one piece. Any other is tried so last, if it is no gate."""
        if len(self._rows) <= 2 and (found := self._in_one_piece()):
            return found
        if found := next(filter(None, map(self._mended, self._hubs())), None):
            return found
        is_worth_it = (len(self._rows) == 3 or self._is_peek) and self.has_hub
        return self._in_one_piece() if is_worth_it else None

    def simplest(self, fewer_than: int) -> Candidate | None:
        self.is_exhausted, best = False, None
        for site in self._growing(self._phase, self._limit):
            fixed = len(set(site.own).difference(site.free, site.flags))
            with self._proposer(site, self._balance, self._limit) as proposer:
                if found := proposer.fewest(fewer_than - 1 - fixed):
                    best = found
                    fewer_than = fixed + found.cells_used(site.room, site.setting.background)
            self.work += proposer.work
        return best

    def _growing(self, phase: int | None, limit: int) -> Iterator[Site]:
        """Ever larger cores, until the work passes a limit."""
        # For variety, odd seeds move the core away from the wires, where there is more room.
        blank_sides = set(range(4)).difference(self._sites.sides)
        cells = self._sites.outwards(blank_sides if self._search.seed % 2 else ())
        for size in sorted({min(size, len(cells)) for size in _CORES}):
            if self.work >= limit:
                self.is_exhausted = False
                return
            if site := self._sites.hub(cells[:size], phase):
                # A peek's two wires only touch, so most of its cells can be left to one of them.
                is_apart = self._is_peek and size > _MIXED_CORE and not self._search.is_lenient
                yield self._sites.apart(site, cells[:_MIXED_CELLS]) if is_apart else site

    def _proposer(self, site: Site, weights: tuple[int | None, ...] | None, work: int) -> Proposer:
        effort = Effort(work, self._search.seed, SWAPS_A_ROUND)
        proposer = Proposer(site, self._demands._replace(weights=weights), effort, self._deadline)
        has_only_sums = all(circuit.is_sum for circuit in clue_circuits(site.setting.rule))
        if not (self._demands.least_watchers and has_only_sums):
            # Ruling out at once that a cell is inverted alone spares rounds.
            for cell, mine in product(filter(site.free.get, site.free), (False, True)):
                proposer.strays.rule_out({cell: mine})
        return proposer

    def _next(self, proposer: Proposer) -> Candidate | None:
        before, found = proposer.work, proposer.find()
        self.work += proposer.work - before
        return found

    def _first(self, sites: Iterable[Site], weights: tuple[int | None, ...], work: int) -> Candidate | None:
        """A solution on the first site that gives one within so much work."""
        for site in sites:
            with self._proposer(site, weights, work) as proposer:
                if found := self._next(proposer):
                    return found
        return None

    def _in_one_piece(self) -> Candidate | None:
        half = self._limit // 2
        return self._first(self._growing(self._phase, self.work + half), self._balance, half)

    def _hubs(self) -> Iterator[Candidate]:
        """A few from each core. A peek is the same with a port negated, and a constant has none to mend."""
        limit = self.work + self._limit
        for site in self._growing(0 if self._is_peek or len(self._rows) == 1 else None, limit):
            with self._proposer(site, None, limit - self.work) as proposer:
                for _ in range(_HUBS_A_CORE):
                    hub = self._next(proposer)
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
        weights: list[int | None] = [None] * len(hub.phases)
        ports = range(len(weights))
        for port in sorted(ports, key=lambda port: port_dependence(self._rows, port)[1 + port]):
            weights[port] = 0
            if self._phase not in (None, hub.phases[port]) or not self._has_weights(hub, weights):
                sites = (self._sites.window(hub, port, size, self._phase) for size in _WINDOWS)
                if (mended := self._first(sites, tuple(weights), self._limit // 8)) is None:
                    return None
                hub = mended
        return hub

    def _has_weights(self, hub: Candidate, weights: list[int | None]) -> bool:
        counts = [len(mines.intersection(self._search.frame.cells)) for mines in hub.layouts]
        return BALANCED not in self._search.axes.properties or all(
            total is None or sum(factor * counts[row] for row, factor in terms.items()) == total
            for terms, total in row_balances(self._rows, weights)
        )
