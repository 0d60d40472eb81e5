"""From a rule alone to a universal tile set, with as many properties as the search can reach."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, cycle, islice, product, takewhile
from pathlib import Path
from typing import NamedTuple

from minesmith.gadgets.check.theorems import BALANCED, NEEDS, PEEK, SELF_EVIDENT, SILENT
from minesmith.gadgets.search.options import SearchOptions
from minesmith.gadgets.search.runner import Runner
from minesmith.gadgets.search.sites import ALL_PROPERTIES, Setting
from minesmith.grids.grid import Grid
from minesmith.grids.rule import Rule
from minesmith.grids.rules.easy import why_easy
from minesmith.support.errors import InputError, LimitError, MinesmithError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike
from minesmith.support.text import listed
from minesmith.tiles.images import with_images
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.search.axes import Axes, WirePair
from minesmith.tiles.search.partial_sets import PartialSet, SetSearch
from minesmith.tiles.search.pieces import TileSpec
from minesmith.tiles.search.topology import count_components, is_two_colourable
from minesmith.tiles.tile import TileSet, wire_tile

JOURNAL = "search.json"
# Those that most often fail come early, so that a wire which leads nowhere is soon given up.
_NEEDED = (
    *("terminal-s", "curve-ne", "junction-wes", "splitter-nse", "inverter-we"),
    *("curve-nw", "curve-es", "curve-ws", "constant-s"),
)
_PEEK = "peek-we"
# Diagrams can stand in for all of these, but make much larger boards.
_TURNED = (
    *("terminal-n", "terminal-w", "terminal-e", "constant-n", "constant-w", "constant-e"),
    *("inverter-ns", "inverter-ne", "inverter-nw", "inverter-es", "inverter-ws"),
    *("splitter-nsw", "splitter-wes", "splitter-wen", "junction-wen", "junction-nse", "junction-nsw"),
)
_TURNED_PEEKS = ("peek-ew", "peek-ns")
# The placer takes these with any of their ports negated, which makes them easier to find. Each
# gate is harder than the one before it.
_GATES = ("crossover-wens", "and-wes", "and-wse", "adder-wes")

# The properties are given up in this order, since no theorem needs the first, and most need the last.
_GIVEN_UP = (SELF_EVIDENT, BALANCED, SILENT)
_STAGES = tuple(ALL_PROPERTIES.difference(_GIVEN_UP[:dropped]) for dropped in range(len(_GIVEN_UP) + 1))
FOR_NP = _STAGES[-1]
# A pass gives these stages so much work, and each later pass twice as much. The weakest stage has an early
# turn, since it is by far the quickest, and so leaves a theorem however soon the time runs out.
_PASS = ((0, 200_000), (3, 200_000), (0, 600_000), (1, 400_000), (2, 300_000), (3, 100_000))
# A peek on any sides will do. These get so much work in turn: six turns for each unit of effort, or else two.
_PEEKS = (_PEEK, "peek-ns", "peek-ew", "peek-wn")
_PEEK_WORK = 100_000


@dataclass(frozen=True, kw_only=True)
class TileOptions(SearchOptions):
    """What a search for a tile set asks for, and how much it may do."""

    # The turns that go to optional tiles. Later ones also make all simpler. It multiplies the work on a peek.
    effort: int = 1
    peek: bool = True
    # Keep all that this theorem needs. Look for a peek only if it needs one, but then until the time is over.
    theorem: str | None = None
    # Ask for just these, and give up none. `FOR_NP` is the quickest, and still proves np and count.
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
        if self.effort < 0:
            raise InputError("the effort cannot be negative")
        if self.theorem not in (None, *NEEDS):
            raise InputError(f"a theorem is one of {', '.join(NEEDS)}")


class EasyVariant(MinesmithError):
    """The variant's tables cannot express the relations of a universal set."""


class Attempt(NamedTuple):
    """How a search for a tile set ended. Finding none shows nothing about the variant."""

    # Universal, or None. `check_tiles` says which theorems it proves.
    tile_set: TileSet | None
    # The tiles that the fullest partial set lacks, and a sentence on what was tried.
    missing: tuple[str, ...]
    tried: str
    work: int
    # Only then does the result depend on the clock.
    timed_out: bool = False


def attempt(
    rule: Rule,
    numbers: frozenset[int] | None = None,
    options: TileOptions | None = None,
    folder: PathLike | None = None,
) -> Attempt:
    """Search for a tile set under a rule, in which no safe cell shows other `numbers`.

    A second run with the same `folder` carries on from the first.
    """
    options = options or TileOptions()
    require_connected(rule)
    runner = Runner(options, None if folder is None else Path(folder, JOURNAL))
    kept = ALL_PROPERTIES.intersection(NEEDS[options.theorem or "np"])
    stages = [stage for stage in _STAGES if kept <= stage]
    if options.properties is not None:
        stages = [options.properties | kept | FOR_NP]
    searches = [SetSearch(Setting(rule, numbers), stage, runner, options.least_side) for stage in stages]
    best, timed_out = None, True
    with suppress(TimeoutError):
        for partial in _ever_better(searches, options):
            best = partial
        timed_out = False
    if best is not None:
        return Attempt(_tile_set(best), (), _tried(searches), runner.work, timed_out)
    return Attempt(None, _missing(searches), _tried(searches), runner.work, timed_out)


def find_tiles(
    rule: Rule,
    numbers: frozenset[int] | None = None,
    options: TileOptions | None = None,
    folder: PathLike | None = None,
) -> TileSet:
    """The tile set of an `attempt`. Raises LimitError, naming the missing tiles, if there is none."""
    if reason := why_easy(rule, numbers):
        raise EasyVariant(f"without a counter this variant is in P, so no set of tiles exists. {reason}")
    options = options or TileOptions()
    tile_set, missing, tried, _, timed_out = attempt(rule, numbers, options, folder)
    ending = f"timed out after {options.seconds:g} s" if timed_out else "ended"
    if tile_set is None:
        advice = ": raise --seconds or --jobs" if timed_out else ""
        resuming = ", and the next run carries on from here" if timed_out and folder is not None else ""
        raise LimitError(
            f"the search {ending} with these tiles missing: {listed(missing)}. {tried} "
            f"That does not show the variant to be easy{advice}{resuming}"
        )
    if timed_out and options.needs_peek and not any(tile.peeks for tile in tile_set.tiles):
        raise LimitError(
            f"the search {ending} with all tiles but a peek, which {options.theorem} needs. {tried}"
        )
    if timed_out:
        warn(f"the search {ending} with a universal set; more time may give a better one")
    return tile_set


def extended(tile_set: TileSet, options: TileOptions) -> TileSet:
    """A universal set with what more is found in its frame: a peek, and tiles that make boards smaller."""
    frame, properties = tile_set.frame, frozenset(check_tiles(tile_set).properties)
    axes = Axes(Setting(frame.rule, tile_set.numbers, frame.background))
    partial = PartialSet(axes, WirePair(frame.periods, frame.collar), frame, options.seed)
    gates = [TileSpec.of_kind(name, any_phases=True) for name in _GATES]
    for spec, tile in product(
        [*_specs([*_NEEDED, *_PEEKS, *_TURNED, *_TURNED_PEEKS]), *gates], tile_set.tiles
    ):
        if spec.is_met_by(tile):
            partial.found.setdefault(spec, tile)
    search = SetSearch(axes.setting, properties, Runner(options))
    with suppress(TimeoutError):
        if _wants_peek(search, partial, options):
            search.find_each(partial, _specs([_PEEK]), stop_early=True)
        _add_optional(search, partial, options)
    return _tile_set(partial)


def require_connected(rule: Rule, grid: Grid | str | None = None) -> None:
    """Refuse a grid that falls apart, as it was given. Under another rule the search tries all the same."""
    if rule.is_plain and (parts := count_components(rule)) != 1:
        lines = [line for line, reach in zip(("column", "row"), rule.reach, strict=True) if not reach]
        why = f", since no step leads from one {lines[0]} to another" if lines else ""
        raise InputError(
            f"the {rule.grid.name} grid falls apart into {parts or 'infinitely many'} separate components"
            f"{why}. Each is a game of its own: describe one of them as a grid, or add steps that join them",
            grid if isinstance(grid, str) else None,
        )


def why_no_peek(rule: Rule) -> str:
    """Why a set that the search gave has no peek."""
    if is_two_colourable(rule):
        return (
            "none can exist between the wires of one circuit, since the grid is two-colourable: numbers link "
            "only cells of one colour, and an opened cell sees only the other"
        )
    return "the search found none, which does not show that there is none"


def _specs(names: Sequence[str]) -> list[TileSpec]:
    return [TileSpec.of_kind(name) for name in names]


def _ever_better(searches: Sequence[SetSearch], options: TileOptions) -> Iterator[PartialSet]:
    """Universal sets with ever more properties, until the end of the first pass that finds one."""
    turns = [(stage, work) for stage, work in _PASS if stage < len(searches)]
    best: tuple[int, PartialSet] | None = None
    for doublings in count():
        for stage, share in turns:
            if best is None or stage < best[0]:
                scaled = (options.work or 0) * share // sum(work for _, work in turns)
                work = share << doublings if options.work is None else scaled
                if partial := searches[stage].run(_specs(_NEEDED), work):
                    best = stage, partial
                    yield partial
        if best or options.work is not None or all(search.is_over for search in searches):
            break
    if best:
        yield from _improved(searches[best[0]], best[1], options)


def _improved(search: SetSearch, partial: PartialSet, options: TileOptions) -> Iterator[PartialSet]:
    """A set with a peek, in this frame or another. It then gains optional tiles, and simpler ones."""
    if _wants_peek(search, partial, options) and search.find_each(partial, _specs([_PEEK]), stop_early=True):
        names = islice(cycle(_PEEKS), None if options.needs_peek else max(6 * options.effort, 2))
        tries = (
            search.run(_specs([name, *_NEEDED]), _PEEK_WORK)
            for name in takewhile(lambda _: not search.is_over, names)
        )
        partial = next(filter(None, tries), partial)
    yield partial
    _add_optional(search, partial, options)
    for turn in range(options.effort - 1):
        search.simplify(partial, turn)


def _wants_peek(search: SetSearch, partial: PartialSet, options: TileOptions) -> bool:
    """A peek serves only the theorems on play."""
    return (
        (options.needs_peek if options.theorem else options.peek)
        and search.properties >= {BALANCED, SILENT}
        and not is_two_colourable(partial.frame.rule)
    )


def _add_optional(search: SetSearch, partial: PartialSet, options: TileOptions) -> None:
    turned = _specs(
        [*_TURNED, *(() if not any(spec.peek for spec in partial.found) else (_PEEK, *_TURNED_PEEKS))]
    )
    crossover, *gates = (TileSpec.of_kind(name, any_phases=True) for name in _GATES)
    for _ in range(options.effort):
        search.find_each(partial, [*turned, crossover], stop_early=False)
        search.find_each(partial, gates, stop_early=True)


def _missing(searches: Sequence[SetSearch]) -> tuple[str, ...]:
    lacking = (
        tuple(name for name in _NEEDED if partial.lacks(_specs([name])))
        for search in searches
        for partial in search.partials
    )
    return min(lacking, key=len, default=("wire-we", "wire-ns", *_NEEDED))


def _tried(searches: Sequence[SetSearch]) -> str:
    hunts = [hunt for search in searches for hunt in search.hunts]
    counts = {
        "backgrounds": len({hunt.axes.setting.background for hunt in hunts}),
        "wires": sum(hunt.wires for hunt in hunts),
        "frames": sum(len(search.partials) for search in searches),
    }
    last = [search for search in searches if search.hunts or search.is_over][-1:]
    dropped = [name for search in last for name in _GIVEN_UP if name not in search.properties]
    asked = f"; in the end the tiles needed not be {listed(dropped)}" if dropped else ""
    return f"Tried: {', '.join(f'{name} {number}' for name, number in counts.items())}{asked}."


def _tile_set(partial: PartialSet) -> TileSet:
    """A partial set's tiles in one frame, with all their turned and mirrored images."""
    frame, numbers = partial.frame, partial.axes.setting.numbers
    wires = [wire_tile(frame, axis) for axis in (0, 1)]
    whole = with_images(TileSet(frame, (*wires, *partial.found.values()), numbers))
    roles = {tile.role for tile in whole.tiles}
    return replace(whole, tiles=(*whole.tiles, *(t for t in partial.derived.values() if t.role not in roles)))
