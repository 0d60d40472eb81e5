"""From a rule alone to a universal tile set, with as many properties as the search can reach."""

from dataclasses import dataclass, replace
from itertools import count, cycle, islice
from pathlib import Path

from minesmith.gadgets.check.theorems import BALANCED, NEEDS, PEEK, SELF_EVIDENT, SILENT
from minesmith.gadgets.search.crossing import Crossing, standard_crossing
from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.search.runner import JOURNAL, Runner, SearchResult
from minesmith.gadgets.search.sites import ALL_PROPERTIES, Setting
from minesmith.gadgets.standard import has_standard
from minesmith.grids.rule import Rule
from minesmith.grids.rules.easy import why_easy
from minesmith.support.errors import InputError, LimitError, MinesmithError
from minesmith.support.progress import log, warn
from minesmith.support.reading import PathLike
from minesmith.support.text import listed
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.search.axes import Axes
from minesmith.tiles.search.leads import follow_leads
from minesmith.tiles.search.partial_sets import PartialSet, SetSearch
from minesmith.tiles.search.pieces import GATES
from minesmith.tiles.search.topology import is_two_colourable
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet

# Wires that can end and turn are likely to suit other gadgets too.
_TRIAL = ("terminal-s", "curve-ne")
# Those that most often fail come early, so that a wire which leads nowhere is soon given up.
_NEEDED = (
    *_TRIAL,
    "junction-wes",
    "splitter-nse",
    "inverter-we",
    "curve-nw",
    "curve-es",
    "curve-ws",
    "constant-s",
)
# Diagrams can stand in for all of these, but make much larger boards.
_TURNED = (
    *("terminal-n", "terminal-w", "terminal-e", "constant-n", "constant-w", "constant-e"),
    *("inverter-ns", "inverter-ne", "inverter-nw", "inverter-es", "inverter-ws"),
    *("splitter-nsw", "splitter-wes", "splitter-wen", "junction-wen", "junction-nse", "junction-nsw"),
)
_TURNED_PEEKS = ("peek-we", "peek-ew", "peek-ns")
# A peek on any sides will do. These get so much work in turn: six turns for each unit of effort, or else two.
_PEEKS = ("peek-we", "peek-ns", "peek-ew", "peek-wn")
_PEEK_WORK = 100_000
ALL_TILES = (*_NEEDED, *_PEEKS, *_TURNED, *GATES)

# The properties are given up in this order, since no theorem needs the first, and most need the last.
_GIVEN_UP = (SELF_EVIDENT, BALANCED, SILENT)
_STAGES = tuple(ALL_PROPERTIES.difference(_GIVEN_UP[:dropped]) for dropped in range(len(_GIVEN_UP) + 1))
# A pass gives these stages so much work, and each later pass twice as much. The weakest stage has an early
# turn, since it is by far the quickest, and so leaves a theorem however soon the time runs out.
_PASS = ((0, 200_000), (3, 200_000), (0, 600_000), (1, 400_000), (2, 300_000), (3, 100_000))


@dataclass(frozen=True, kw_only=True)
class TileOptions(SearchOptions):
    """What a search for a tile set asks for.

    The effort is the turns that go to optional tiles. Later ones also make all tiles simpler.
    """

    # Keep all that this theorem needs. Look for a peek only if it needs one, but then until the time is over.
    theorem: str | None = None
    # Ask for just these and parsimony, and give up none. None at all is the quickest.
    properties: frozenset[str] | None = None
    # The least side of a tile. Larger tiles have room for gates in one piece.
    least_side: int = 0
    # A limit on the work until the set is universal, in conflicts. One search may run past it.
    work: int | None = None

    @property
    def needs_peek(self) -> bool:
        return PEEK in NEEDS[self.theorem or "np"]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.theorem not in (None, *NEEDS):
            raise InputError(f"a theorem is one of {', '.join(NEEDS)}")


class EasyVariant(MinesmithError):
    """The variant's tables cannot express the relations of a universal set."""


class Attempt:
    """A search for a tile set in which no safe cell shows other `numbers`. Finding none shows nothing.

    A second one with the same `folder` carries on from the first.
    """

    def __init__(
        self, rule: Rule, numbers: frozenset[int] | None, options: TileOptions, folder: PathLike | None = None
    ) -> None:
        self._options = options
        self.runner = Runner(SearchResult, options, None if folder is None else Path(folder, JOURNAL))
        kept = ALL_PROPERTIES.intersection(NEEDS[options.theorem or "np"])
        stages = [stage for stage in _STAGES if kept <= stage]
        if options.properties is not None:
            stages = [options.properties | kept | _STAGES[-1]]
        self._searches = [
            SetSearch(Axes(rule, numbers, one), self.runner, options.least_side) for one in stages
        ]
        # The best universal set so far.
        self.best: PartialSet | None = None

    def run(self) -> None:
        """Raises TimeoutError when the time is over."""
        follow_leads(self._searches[0], ALL_TILES)
        if search := self._find_universal():
            self.improve(search)

    def _find_universal(self) -> SetSearch | None:
        """Look for ever more properties, until the end of the first pass that finds a set."""
        turns = [(stage, share) for stage, share in _PASS if stage < len(self._searches)]
        total = sum(share for _, share in turns)
        limit, best = self._options.work, len(self._searches)
        for doublings in count():
            for stage, share in turns:
                work = share << doublings if limit is None else limit * share // total
                if stage < best and (partial := self._searches[stage].run(_NEEDED, work)):
                    best, self.best = stage, partial
            if self.best or limit is not None or all(search.is_over for search in self._searches):
                break
        return self._searches[best] if self.best else None

    def improve(self, search: SetSearch) -> None:
        """Give the best set a peek, in its frame or another, then optional tiles, and then simpler ones."""
        options, axes = self._options, search.axes
        assert self.best is not None
        # A peek serves only the theorems on play.
        is_wanted = (options.needs_peek or not options.theorem) and axes.properties >= {BALANCED, SILENT}
        is_possible = is_wanted and not is_two_colourable(axes.rule)
        if is_possible and search.find_each(self.best, _PEEKS[:1], stop_early=True):
            turns = None if options.needs_peek else max(6 * options.effort, 2)
            for peek in islice(cycle(_PEEKS), turns):
                if (other := search.run([peek, *_NEEDED], _PEEK_WORK)) or search.is_over:
                    self.best = other or self.best
                    break
        peeks = _TURNED_PEEKS if self.best.found.keys() & _PEEKS else ()
        for _ in range(options.effort):
            search.find_each(self.best, [*_TURNED, *peeks, GATES[0]], stop_early=False)
            search.find_each(self.best, GATES[1:], stop_early=True)
        for turn in range(options.effort - 1):
            search.simplify(self.best, turn)

    @property
    def missing(self) -> str:
        """The tiles that the fullest partial set lacks."""
        lacking = (partial.lacks(_NEEDED) for search in self._searches for partial in search.partials)
        fewest = min(lacking, key=len, default=["wire-we", "wire-ns", *_NEEDED])
        return listed(fewest)

    @property
    def tried(self) -> str:
        hunts = [hunt for search in self._searches for hunt in search.hunts]
        backgrounds = len({hunt.axes.background for hunt in hunts})
        wires = sum(hunt.wires for hunt in hunts)
        frames = sum(len(search.partials) for search in self._searches)
        last = [search for search in self._searches if search.hunts or search.is_over][-1:]
        dropped = [name for search in last for name in _GIVEN_UP if name not in search.axes.properties]
        asked = f"; in the end the tiles needed not be {listed(dropped)}" if dropped else ""
        return f"Tried: backgrounds {backgrounds}, wires {wires}, frames {frames}{asked}."


def find_tiles(
    rule: Rule, numbers: frozenset[int] | None, options: TileOptions, folder: PathLike | None = None
) -> TileSet:
    """The tile set of an `Attempt`. Raises LimitError, naming the missing tiles, if there is none."""
    if reason := why_easy(rule, numbers):
        raise EasyVariant(f"without a counter this variant is in P, so no set of tiles exists. {reason}")
    attempt = Attempt(rule, numbers, options, folder)
    ending, advice = "the search ended", ""
    try:
        attempt.run()
    except TimeoutError:
        ending = f"the search timed out after {options.seconds:g} s"
        advice = ": raise --seconds"
        if folder is not None:
            advice += ", and the next run carries on from here"
        if attempt.best and options.needs_peek and not attempt.best.found.keys() & _PEEKS:
            cause = f"{ending} with all tiles but a peek, which {options.theorem} needs"
            raise LimitError(f"{cause}. {attempt.tried}") from None
        if attempt.best:
            warn(f"{ending} with a universal set; more time may give a better one")
    if attempt.best is None:
        cause = f"{ending} with these tiles missing: {attempt.missing}. {attempt.tried}"
        raise LimitError(f"{cause} That does not show the variant to be easy{advice}")
    return attempt.best.tile_set()


def tiles_for(
    rule: Rule, numbers: frozenset[int] | None, options: TileOptions, folder: PathLike | None = None
) -> TileSet:
    """The shipped set, unless there is none, or it does not prove a theorem that another set might."""
    shipped, theorem = shipped_tiles(rule, numbers), options.theorem or "np"
    # Every shipped set is parsimonious.
    if shipped and (theorem in ("np", "count") or check_tiles(shipped).theorems[theorem]):
        return shipped
    if shipped and options.needs_peek and is_two_colourable(rule):
        return shipped
    if options.theorem:
        cause = (
            f"the kit's tiles give no {theorem} board" if shipped else "the kit has no tiles for this game"
        )
        log.info("%s: searching for some; `prove --search -o DIR` would keep them, for --tiles DIR", cause)
    return find_tiles(rule, numbers, options, folder)


def crossing_for(setting: Setting, runner: Runner[SearchResult]) -> Crossing | None:
    """The wires between which `gadget find` searches: a catalogue's, a shipped set's, or new ones."""
    rule = setting.rule
    if rule.is_plain and has_standard(rule.grid) and standard_crossing(setting).keeps_to_numbers():
        return standard_crossing(setting)
    axes = Axes(rule, setting.numbers, setting.properties)
    shipped = shipped_tiles(rule, setting.numbers)
    source = shipped if shipped and axes.holds_wires(shipped.frame) else SetSearch(axes, runner).run(_TRIAL)
    if source is None:
        return None
    axes = replace(axes, background=source.frame.background)
    east, south = axes.doubled_crossing(source.frame)
    axes = replace(axes, centre=axes.cell(0, east // 2, south // 2))
    return Crossing(axes, source.frame.periods, axes, axes.centre)
