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
from minesmith.tiles.search.schedule import PartialSet, Scheduler
from minesmith.tiles.search.topology import count_components, is_two_colourable
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import Tile, TileSet, wire_tile

SECONDS = 900
_CURVES = ["curve-ne", "curve-nw", "curve-es", "curve-ws"]
# The easiest come first, so that a frame which is too small is soon given up.
_NEEDED = ["terminal-s", "constant-s", *_CURVES, "splitter-nse", "inverter-we", "junction-wes"]
_PEEK = "peek-we"
# Diagrams can stand in for these, but make much larger boards.
_OPTIONAL = ["terminal-n", "splitter-nsw", "and-wes", "adder-wes"]
_CROSSOVER = "crossover-wens"
# For how many more rounds a peek is looked for on the same wires, once the other tiles are there.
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
            "none can exist between the wires of one circuit, since the grid is two-colourable: numbers link "
            "only cells of one colour, and an opened cell sees only the other"
        )
    return "the search found none, which does not show that there is none"


def find_tiles(
    grid: Grid,
    folder: PathLike | None = None,
    *,
    numbers: int | None = None,
    seed: int = 0,
    effort: int = 1,
    peek: bool = True,
    seconds: float = SECONDS,
    jobs: int = 1,
    scheduler: str | None = None,
) -> TileSet:
    """A universal tile set for a grid, with a `peek` if one is found. The same seed gives the same set.

    No cell shows more than `numbers`. `effort` is how many turns go to optional tiles, and to making all
    simpler. A second run with the same `folder` carries on from the first. Raises LimitError, naming the
    missing tiles, if the time runs out before the set is universal.
    """
    if not seconds > 0:
        raise InputError("the time limit must be positive")
    if effort < 0:
        raise InputError("the effort cannot be negative")
    require_connected(grid)
    search = Scheduler(grid, Settings(numbers, seed), Runner(folder, time.time() + seconds, jobs, scheduler))
    needed = _specs(_NEEDED)
    wanted = _specs([*_NEEDED, _PEEK]) if peek and not is_two_colourable(grid) else needed
    try:
        if (partial := _first_complete(search, needed, wanted)) is None:
            raise LimitError(f"the search ran out of wires and tile sizes {_missing(search)}")
        # A grid with no catalogue builds all its boards from tiles, and so gains most by a small crossover.
        search.add_optional(
            partial, _specs(_OPTIONAL if has_standard(grid) else [*_OPTIONAL, _CROSSOVER]), effort
        )
        search.simplify(partial, effort)
    except TimeoutError:
        timed_out = f"the search timed out after {seconds:g} s"
        if (partial := _fullest(search)) is None or partial.lacks(needed):
            resuming = "" if folder is None else ", and the next run carries on from here"
            raise LimitError(f"{timed_out} {_missing(search)}: raise --seconds or --jobs{resuming}") from None
        warn(f"{timed_out} with a universal set; more time may give a better one")
    return _tile_set(partial)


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
) -> Tile | None:
    """One tile, on the wires of the grid's shipped set if it has one.

    None if the search runs out of frames to try, and TimeoutError if it runs out of time.
    """
    require_connected(grid)
    if spec.peek and is_two_colourable(grid):
        raise InputError(f"a peek cannot be found on the {grid.name} grid: {why_no_peek(grid)}")
    shipped = shipped_tiles(grid, None if numbers is None else frozenset(range(numbers + 1)))
    strands = (
        [Strand(period.step, period.cells, shipped.frame.collar) for period in shipped.frame.periods]
        if shipped
        else []
    )
    runner = Runner(None, time.time() + seconds, jobs, scheduler)
    search = Scheduler(grid, Settings(numbers, seed), runner, strands)
    if (partial := _first_complete(search, [spec], [spec])) is None:
        return None
    with suppress(TimeoutError):
        search.simplify(partial, effort)
    return in_one_frame(partial.frame, [partial.found[spec]]).tiles[0]


def _first_complete(search: Scheduler, needed: list[TileSpec], wanted: list[TileSpec]) -> PartialSet | None:
    """The first that has all that is wanted, or failing that soon, the first with all that is needed."""
    fallback, last_round = None, 0
    for round_, partial in search.turns(wanted):
        if not partial.lacks(wanted):
            return partial
        if fallback is None and not partial.lacks(needed):
            fallback, last_round = partial, round_ + _ROUNDS_FOR_A_PEEK
            search.keep_wires_of(partial)
        if fallback is not None and round_ > last_round:
            break
    return fallback


def _fullest(search: Scheduler) -> PartialSet | None:
    needed, peek = _specs(_NEEDED), _specs([_PEEK])
    return min(
        search.partials(),
        key=lambda partial: (len(partial.lacks(needed)), len(partial.lacks(peek))),
        default=None,
    )


def _missing(search: Scheduler) -> str:
    if (partial := _fullest(search)) is None:
        names = ["wire-we", "wire-ns", *_NEEDED]
    else:
        names = [name for name in _NEEDED if partial.lacks(_specs([name]))]
    return f"with these tiles missing: {listed(names)}. That does not show the variant to be easy"


def _tile_set(partial: PartialSet) -> TileSet:
    """A partial set's tiles in one frame, with all their turned and mirrored images."""
    frame = partial.frame
    wires = [wire_tile(frame, axis) for axis in (0, 1)]
    whole = with_images(
        TileSet(frame, (*wires, *(hub for hub, fittings in partial.found.values() if not fittings)))
    )
    roles = {tile.role for tile in whole.tiles}
    tiles = [*whole.tiles, *(tile for tile in partial.derived.values() if tile.role not in roles)]
    composed = [composite for composite in partial.found.values() if composite.fittings]
    if not composed:
        return TileSet(frame, tuple(tiles))
    return in_one_frame(frame, [*(Composite(tile, {}) for tile in tiles), *composed])
