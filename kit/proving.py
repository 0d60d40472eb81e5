"""`prove`: from a grid to its hardness theorems, in a folder that a referee can check."""

from dataclasses import replace
from pathlib import Path

from minesmith.checkers import tile_set as referee
from minesmith.grids.rule import Rule
from minesmith.grids.rules.numbers import Numbers
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import grid_named
from minesmith.placement.textbook.loading import load_tiles
from minesmith.support.errors import InputError, MinesmithError
from minesmith.support.progress import warn
from minesmith.support.reading import PathLike
from minesmith.support.text import listed
from minesmith.support.writing import check_folder, write_folder
from minesmith.tiles.blocks import diagrams_text
from minesmith.tiles.files import tile_files
from minesmith.tiles.lemma import TileReport, check_tiles
from minesmith.tiles.search.find import SECONDS, find_tiles, why_no_peek
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet


def prove(
    grid: Grid | str | None = None,
    folder: PathLike | None = None,
    *,
    numbers: Numbers | None = None,
    gadgets: PathLike | None = None,
    tiles: TileSet | PathLike | None = None,
    search: bool = False,
    seed: int = 0,
    effort: int = 1,
    seconds: float = SECONDS,
    jobs: int = 1,
    scheduler: str | None = None,
) -> TileReport:
    """Check a tile set against the composition lemma, and say which theorems follow.

    The set is `tiles`, or else the grid's own, or else one that is searched for; `search` asks for a new
    one in any case. The gadgets in the folder `gadgets` take the places of its tiles. No cell may show
    more than `numbers`. If NP-hardness follows, `folder` gets the tiles, `check.py` and `theorem.tex`.

    >>> prove("hex")
    <TileReport hex: proves np, count, inference, solvable, pp, pspace>
    """
    grid = None if grid is None else grid_named(grid)
    if folder is not None:
        check_folder(folder)
    if search and tiles is not None:
        raise InputError("give tiles or search for them, not both")

    def found(rule: Rule, wanted: frozenset[int] | None) -> TileSet:
        most = None if wanted is None else max(wanted)
        shipped = None if search else shipped_tiles(rule, wanted)
        return shipped or find_tiles(
            rule.grid,
            folder,
            numbers=most,
            seed=seed,
            effort=effort,
            seconds=seconds,
            jobs=jobs,
            scheduler=scheduler,
        )

    tile_set = load_tiles(grid, tiles=tiles, gadgets=gadgets, numbers=numbers, source=found)
    report = check_tiles(tile_set)
    if tiles is None:
        report = replace(report, no_peek=why_no_peek(tile_set.grid))
    if not report:
        return report
    files = _checked_files(report)
    if folder is None:
        return report
    from minesmith.figures.theorem.section import section_files

    written = write_folder(folder, {**files, **section_files([report])})
    if stale := sorted(path.name for path in Path(folder, "tiles").glob("*.tile") if path not in written):
        warn(f"these older files are no part of the proof: {listed(stale, 8)}", str(Path(folder, "tiles")))
    return replace(report, files=tuple(written))


def _checked_files(report: TileReport) -> dict[str, str]:
    """The stand-alone checker and its inputs, once it has accepted them too."""
    proved = [theorem for theorem, holds in report.theorems.items() if holds]
    files = tile_files(report.tile_set, [*report.properties, *proved])
    files |= {"diagrams.txt": diagrams_text(report.tile_set), "check.py": Path(referee.__file__).read_text()}
    try:
        list(referee.check(files.__getitem__))
    except referee.Fault as fault:
        raise MinesmithError(
            f"check.py refuses tiles that minesmith accepts, so nothing is proved: {fault}"
        ) from None
    return files
