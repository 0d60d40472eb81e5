"""From a grid's neighbours alone to a universal tile set."""

import time
from contextlib import suppress

from minesmith.gadgets.standard import has_standard
from minesmith.grids.tiling import Grid
from minesmith.support.errors import InputError, LimitError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike
from minesmith.support.text import listed
from minesmith.tiles.images import with_images
from minesmith.tiles.search.axes import Strand
from minesmith.tiles.search.composing import Composite, in_one_frame
from minesmith.tiles.search.pieces import TileSpec
from minesmith.tiles.search.proposing import Settings
from minesmith.tiles.search.runner import Runner
from minesmith.tiles.search.schedule import Draft, Scheduler
from minesmith.tiles.search.topology import count_components, is_two_colourable
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import Tile, TileSet, wire_tile

SECONDS = 900
# The easiest come first, so that a frame which is too small is soon given up.
_NEEDED = [
    "terminal-s",
    "constant-s",
    "curve-ne",
    "curve-nw",
    "curve-es",
    "curve-ws",
    "splitter-nse",
    "inverter-we",
    "junction-wes",
]
_PEEK = "peek-we"
# Diagrams can stand in for these, but make much larger boards.
_OPTIONAL = ["splitter-nsw", "and-wes", "adder-wes"]
_CROSSOVER = "crossover-wens"
# For how many more rounds a peek is looked for, once the other tiles are there.
_ROUNDS_FOR_A_PEEK = 2


def _specs(names: list[str]) -> list[TileSpec]:
    return [TileSpec.of_kind(name) for name in names]


def require_connected(grid: Grid) -> None:
    parts = count_components(grid)
    if parts != 1:
        raise InputError(
            f"the {grid.name} grid falls apart into {parts or 'infinitely many'} separate components, each a "
            "game of its own: describe one of them as a grid"
        )


def why_no_peek(grid: Grid) -> str:
    """Why a set that the search gave for a connected grid has no peek."""
    if is_two_colourable(grid):
        return (
            "none can exist, since the grid is two-colourable: numbers link only cells of one colour, and an "
            "opened cell sees only the other"
        )
    return "the search found none, which does not show that there is none"


def find_tiles(
    grid: Grid,
    folder: PathLike | None = None,
    *,
    numbers: int | None = None,
    seed: int = 0,
    effort: int = 1,
    seconds: float = SECONDS,
    jobs: int = 1,
    scheduler: str | None = None,
) -> TileSet:
    """A universal tile set for a grid, with a peek if one is found. The same seed gives the same set.

    No cell shows more than `numbers`. `effort` is how many turns go to optional tiles, and to making all
    simpler. A second run with the same `folder` carries on from the first. Raises
    LimitError, naming the missing tiles, if the time runs out before the set is universal.
    """
    if not seconds > 0:
        raise InputError("the time limit must be positive")
    require_connected(grid)
    search = Scheduler(grid, Settings(numbers, seed), Runner(folder, time.time() + seconds, jobs, scheduler))
    needed = _specs(_NEEDED)
    wanted = needed if is_two_colourable(grid) else _specs([*_NEEDED, _PEEK])
    try:
        draft = _first_draft(search, needed, wanted)
        # A grid with no catalogue builds all its boards from tiles, and so gains most by a small crossover.
        optional = _OPTIONAL if has_standard(grid) else [*_OPTIONAL, _CROSSOVER]
        search.add_optional(draft, _specs(optional), effort)
        search.simplify(draft, effort)
    except TimeoutError:
        drafts = sorted(search.drafts(), key=lambda one: (len(one.lacks(needed)), len(one.lacks(wanted))))
        if not drafts or drafts[0].lacks(needed):
            raise LimitError(_timed_out(drafts, seconds, folder)) from None
        draft = drafts[0]
        warn(
            f"the search timed out after {seconds:g} s with a universal set; more time may give a better one"
        )
    return _tile_set(draft)


def find_tile(
    grid: Grid,
    spec: TileSpec,
    *,
    numbers: int | None = None,
    seed: int = 0,
    effort: int = 0,
    seconds: float = SECONDS,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Tile:
    """One tile, on the wires of the grid's shipped set if it has one. Raises TimeoutError at the limit."""
    require_connected(grid)
    if spec.peek and is_two_colourable(grid):
        raise InputError(f"the {grid.name} grid has no peek: {why_no_peek(grid)}")
    shipped = shipped_tiles(grid, numbers)
    strands = [Strand(*period, shipped.frame.collar) for period in shipped.frame.periods] if shipped else []
    runner = Runner(None, time.time() + seconds, jobs, scheduler)
    search = Scheduler(grid, Settings(numbers, seed), runner, strands)
    draft = _first_draft(search, [spec], [spec])
    with suppress(TimeoutError):
        search.simplify(draft, effort)
    return in_one_frame(draft.frame, [draft.found[spec]]).tiles[0]


def _first_draft(search: Scheduler, needed: list[TileSpec], wanted: list[TileSpec]) -> Draft:
    """The first that has all that is wanted, or failing that soon, the first with all that is needed."""
    fallback, last_round = None, 0
    for round_, draft in search.turns(wanted):
        if not draft.lacks(wanted):
            return draft
        if fallback is None and not draft.lacks(needed):
            fallback, last_round = draft, round_ + _ROUNDS_FOR_A_PEEK
        if fallback is not None and round_ > last_round:
            return fallback
    raise AssertionError


def _timed_out(drafts: list[Draft], seconds: float, folder: PathLike | None) -> str:
    lacking = [name for name in _NEEDED if not drafts or drafts[0].lacks(_specs([name]))]
    missing = listed(lacking if drafts else ["wire-we", "wire-ns", *lacking])
    advice = "raise --seconds or --jobs" + (
        "" if folder is None else ", and the next run carries on from here"
    )
    return (
        f"the search timed out after {seconds:g} s with these tiles missing: {missing}. "
        f"That does not show the variant to be easy: {advice}"
    )


def _tile_set(draft: Draft) -> TileSet:
    """A draft's tiles in one frame, with all their turned and mirrored images."""
    frame = draft.frame
    wires = [wire_tile(frame, axis) for axis in (0, 1)]
    whole = with_images(
        TileSet(frame, (*wires, *(core for core, fittings in draft.found.values() if not fittings)))
    )
    roles = {tile.role for tile in whole.tiles}
    tiles = [*whole.tiles, *(tile for tile in draft.derived.values() if tile.role not in roles)]
    composed = [composite for composite in draft.found.values() if composite.fittings]
    if not composed:
        return TileSet(frame, tuple(tiles))
    return in_one_frame(frame, [*(Composite(tile, {}) for tile in tiles), *composed])
